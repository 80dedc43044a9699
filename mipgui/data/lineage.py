"""A feature's place in the taxonomy."""

from typing import NamedTuple

RANKS = ("kingdom", "phylum", "class", "order", "family", "genus", "species")


class Lineage(NamedTuple):
    """One clean name for each of ``RANKS``; an unnamed rank, or a placeholder such as "uncultured", is ""."""

    names: tuple[str, ...] = ("",) * len(RANKS)

    def down_to(self, rank: str) -> "Lineage":
        """This lineage with every rank below ``rank`` unnamed."""
        kept = RANKS.index(rank) + 1
        return Lineage(self.names[:kept] + ("",) * (len(RANKS) - kept))

    @property
    def depth(self) -> int:
        """How many ranks lead down to the deepest named one; 0 where nothing is named."""
        depth = len(self.names)
        while depth and not self.names[depth - 1]:
            depth -= 1
        return depth

    @property
    def taxon(self) -> str:
        """The deepest name, a species with its genus; "" where nothing is named."""
        genus, species = self.names[-2:]
        if species and not species.startswith(genus) and not (species[0].isupper() and " " in species):
            return f"{genus} {species}"
        return self.names[self.depth - 1]

    def text(self, rank: str | None = None) -> str:
        """``k__Bacteria;p__Firmicutes;c__``, down to ``rank`` or else to the deepest named rank."""
        count = RANKS.index(rank) + 1 if rank else self.depth
        return ";".join(f"{RANKS[index][0]}__{self.names[index]}" for index in range(count))
