"""What a grid holds, judged first from itself and then beside the count table."""

from typing import NamedTuple

from mipgui.data.readers.annotation import describes_features, lineages_in, sequences_in
from mipgui.data.readers.cells import words
from mipgui.data.readers.cells.grid import ABSENT, NUMBER, Grid
from mipgui.data.readers.cells.words import share
from mipgui.data.readers.layouts import id_columns
from mipgui.data.readers.layouts.orientation import KnownIds
from mipgui.data.readers.layouts.records import best_overlap
from mipgui.data.readers.sheets import FASTA_HEADER, Counts

# A taxonomy may have a confidence for each rank, under any heading.
_MOST_NUMBERS_IN_A_TAXONOMY = 9
_FEWEST_UNKNOWN_FEATURES = 40
_SMALL_WORDS = {"the", "and", "with", "were", "was", "of", "in", "is", "are", "to", "for", "by"}


class Guess(NamedTuple):
    """A role, and whether the ids leave no doubt that the numbers are counts of microbes."""

    role: str
    sure: bool = False


def is_prose(grid: Grid) -> bool:
    """Whether this is a read-me or a paragraph of methods."""
    if grid.delimiter in ("", "\t") or max(grid.shape) > 500:
        return False
    text = " ".join(grid.cells().ravel()).split()
    is_ragged = 1 in grid.shape or (grid.tally[:, ABSENT] > 0).mean() > 0.3
    return is_ragged and sum(word in _SMALL_WORDS for word in text) > max(2, 0.08 * len(text))


def guess_role(grid: Grid) -> Guess:
    header = grid.row(0)
    if tuple(header) in (FASTA_HEADER, FASTA_HEADER[:2]):
        return Guess("sequences")
    numeric = _numeric_headings(grid)
    coded = share(words.is_feature_id, numeric)
    if coded >= 0.3 or sum(map(words.is_feature_id, numeric[:200])) > 1:
        return Guess("counts", sure=coded >= 0.5)
    texts = id_columns.columns_at(grid, id_columns.id_candidates(grid))
    samples = [heading for heading in numeric if not words.is_about_features(heading)]
    if _rows_are_features(header[0], texts):
        if samples and not all(each.startswith("Column ") for each in samples):
            return Guess("counts", sure=True)
        return Guess("taxonomy" if lineages_in(texts) or not sequences_in(texts) else "sequences")
    unexplained = [each for each in samples if words.has_digit(each) or not words.is_about_samples(each)]
    if sum(map(words.is_taxon, unexplained)) > 1 and share(words.is_taxon, unexplained) >= 0.3:
        return Guess("counts", sure=True)
    # A handful of measurements beside a group or an age is metadata.
    measured = len(unexplained) < _FEWEST_UNKNOWN_FEATURES and share(words.has_digit, unexplained) < 0.7
    if measured and any(words.is_about_samples(each) and not words.has_digit(each) for each in header[1:]):
        return Guess("metadata")
    if len(unexplained) > 1 and len(unexplained) >= 0.7 * (len(header) - 1):
        # MIPMLP's layout has its lineages in a last row.
        return Guess("counts", sure=share(words.is_lineage, grid.row(grid.shape[0] - 1)) > 0.5)
    return Guess("metadata")


def _numeric_headings(grid: Grid) -> list[str]:
    texts, numbers = set(id_columns.text_columns(grid)), grid.rows(slice(1, None)).column_tally[:, NUMBER]
    return [each for at, each in enumerate(grid.row(0)) if at and at not in texts and numbers[at]]


def _rows_are_features(corner: str, texts: list[tuple[str, list[str]]]) -> bool:
    ids = texts[id_columns.best_id_column(texts[:2])][1]
    # Samples are sometimes named with hashes, or SP1, SP2 and so on.
    if words.heads_samples(corner) and sum(words.is_about_samples(heading) for heading, _ in texts) > 1:
        return False
    if (
        share(words.is_feature_id, ids) > 0.5
        or words.heads_features(corner)
        or share(words.is_taxon, ids) >= 0.3
    ):
        return True
    return describes_features(texts) and not words.heads_samples(corner)


def role_beside(grid: Grid, guess: Guess, table: Counts, known: KnownIds) -> str:
    """A guess reconsidered by which ids the grid shares with the main count table."""
    header = set(grid.row(0))
    samples, features = set(table.samples), set(table.ids)
    of_samples, of_features = best_overlap(grid, samples), best_overlap(grid, features)
    enough = (grid.shape[0] - 1) / 2
    if guess.role == "counts":
        few = len(_numeric_headings(grid)) <= _MOST_NUMBERS_IN_A_TAXONOMY
        # Metadata may carry the shares of a few phyla.
        doubtful = not guess.sure or (few and len(id_columns.text_columns(grid)) > 1)
        if doubtful and of_samples > min(enough, len(samples) / 2) and len(header & features) < 2:
            return "metadata"
        if not guess.sure and len(header & samples) > len(samples) / 2 and not of_features:
            return "metadata"
        texts = id_columns.columns_at(grid, id_columns.id_candidates(grid))
        supplies = not any(lineage.depth for lineage in table.lineages) and lineages_in(texts)
        if supplies and few and of_features and not header & (samples | set(known.samples)):
            return "taxonomy"
        return "counts"
    if (
        len(header & features) > max(1, of_features)
        and sum(words.rank_of(each) is not None for each in grid.column(0)) > 1
    ):
        return "taxonomy"
    if of_samples > max(of_features, enough):
        return "metadata"
    if guess.role == "metadata" and of_features > max(of_samples, enough):
        texts = id_columns.columns_at(grid, id_columns.id_candidates(grid))
        return "taxonomy" if lineages_in(texts) and not words.heads_samples(grid.row(0)[0]) else "metadata"
    return guess.role
