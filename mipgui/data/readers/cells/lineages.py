"""Each database's spelling of a lineage, read into one."""

import re
from collections.abc import Iterable
from functools import lru_cache

from mipgui.data.lineage import RANKS, Lineage
from mipgui.data.readers.cells.words import SPREADSHEET_ERROR

_LETTERS = {rank[0]: index for index, rank in enumerate(RANKS)} | {"d": 0, "sk": 0}
_PREFIX = re.compile(r"(?:D_(\d+)__|(sk|[a-z])(?:__|:)|([dkpcofgs])_(?=[A-Z\[]|$))\s*", re.ASCII)
# R turns the separators in a column name into dots, and SINTAX uses commas.
_BEFORE_PREFIX = re.compile(r"[.,/\s]+(?=(?:[dkpcofgst]|D_\d+)?__|[dkpcofgs]:)")
_CONFIDENCE = re.compile(r"\s*\(\d+(?:[.,]\d+)?%?\)$")
_PLACEHOLDER = re.compile(
    r"(?:^|[ _])(?:un(?:cultured|classified|identified|assigned|known|annotated|mapped)|metagenome"
    r"|no[ _]?rank)(?:$|[ _.(])"
    r"|^(?:n/?a|nan|none|null|others?|ambiguous[ _]taxa|incertae[ _]sedis|bacterium|no[ _]blast[ _]hit"
    r"|not[ _]assigned|multi-affiliation|[-_?.]*)$"
    r"|(?:^|[ _])spp?\.?$|_(?:phy|cls|ord|fam|gen)_incertae_sedis$|(?-i:_X+$)",
    re.IGNORECASE,
)
_ROOTS = {"root", "cellular organisms", "cellular_organisms"}
# NCBI has a kingdom between the domain and the phylum, and RDP gives each name's rank after it.
_NOT_A_RANK = re.compile(
    r"[A-Z][a-z]+ati|(?:Bacteria|Archaea)_none|rootrank|domain|phylum|class|order|family|genus"
)
_AFTER_DOMAIN = re.compile(r"(?:Bacteria|Archaea)(\s*[,>/]\s*|[._])[A-Z][a-z]")
_LISTED = re.compile(r"""['"],\s*u?['"]""")


def split_lineage(text: str) -> list[str]:
    """The ranks of a lineage as they are spelled, from the top."""
    if text.startswith(("['", '["', "[u'")):
        text = _LISTED.sub(";", text.strip("[]").removeprefix("u"))
    text = text.rpartition(";tax=")[2].rstrip(";") if ";tax=" in text else text
    if ";" in text:
        # FUNGuild and UNITE put the best hit's fields, between bars, before the lineage.
        top, rest = text.split(";", 1)
        parts = [top.rpartition("|")[2], *rest.split(";")]
    elif "|" in text:
        parts = text.split("|")
    elif start := _AFTER_DOMAIN.match(text):
        # The separator may also stand within the last names.
        parts = text.split(start[1], len(RANKS) - 2 if start[1] in "._" else -1)
    else:
        parts = _BEFORE_PREFIX.split(text)
    return [part.strip(" \t'\"") for part in parts]


def parse_lineage(text: str) -> Lineage:
    """A lineage in one cell. Ranks without a prefix are taken to run down from the kingdom."""
    parts = [part for part in split_lineage(text) if not _NOT_A_RANK.fullmatch(part)]
    while parts and _CONFIDENCE.sub("", parts[0]).lower() in _ROOTS:
        del parts[0]
    return lineage_of(enumerate(parts))


def lineage_of(ranked: Iterable[tuple[int, str]]) -> Lineage:
    """A lineage from (position in ``RANKS``, name) pairs. A name's own prefix overrules its position."""
    names = [""] * len(RANKS)
    for position, spelled in ranked:
        stated, name = clean_name(spelled)
        rank = position if stated is None else stated
        if rank < len(RANKS) and not names[rank]:
            names[rank] = name
    genus, species = names[-2:]
    if genus and species.startswith(genus):
        names[-1] = genus + species.removeprefix(genus).replace("_", " ") if species != genus else ""
    else:
        names[-1] = species.replace("_", " ")
    return Lineage(tuple(names))


@lru_cache(maxsize=1 << 15)
def clean_name(spelled: str) -> tuple[int | None, str]:
    """The rank that a name's prefix states, if it has one, and the bare name; "" for a placeholder."""
    name = _CONFIDENCE.sub("", spelled).strip(" '\"")
    rank = None
    if prefix := _PREFIX.match(name):
        rank = int(prefix[1]) if prefix[1] else _LETTERS.get(prefix[2] or prefix[3], len(RANKS))
        name = name[prefix.end() :].strip('"')
    return rank, "" if _PLACEHOLDER.search(name) or SPREADSHEET_ERROR.fullmatch(name) else name
