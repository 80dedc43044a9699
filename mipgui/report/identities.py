"""What in a study points at one person, and taking it out of text.

Most text quotes no sample, and loses only what cannot be anything but an id. Text that is known to quote
ids and cells, such as a check's, also loses those that look like any number or word.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PureWindowsPath

from mipgui.analyses.cohort_record import CohortRecord
from mipgui.analyses.explore.table_one import FEWEST_HOLDERS
from mipgui.data.phrases import short
from mipgui.design.evidence import words
from mipgui.study.comparison import Comparison
from mipgui.study.inputs import Input

GAP = "[…]"

# A number with its decimals or thousands is one word, so that the id 12 is not found in 0.12.
_WORD = re.compile(r"[^\W_]+(?:(?<=\d)(?:\.\d+|,\d{3}(?!\d)))*")
_GAPS = re.compile(rf"'?{re.escape(GAP)}'?(?:(?:, | = | and | to )'?{re.escape(GAP)}'?)*")
_SENTENCE_END = re.compile(r"(?<=[.?]) ")
_NUMBER = re.compile(r"[\d.,]+(?:[eE][-+]?\d+)?")
_SHORTEST_ID, _SHORTEST_SERIAL = 4, 7
# These speak only of counts and of columns, and a count may well equal a numbered sample's id.
_COUNTING_CHECKS = ("size", "balance", "test_cohorts", "depth", "organelles", "batch", "covariates")


class Phrases:
    """Many short texts, which are found where they stand as whole words."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts: set[str] = set()
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for text in texts:
            if parts := list(_WORD.finditer(text)):
                self._texts.add(_core(text))
                self._lengths[parts[0][0]].add(len(parts))

    def masked(self, text: str) -> str:
        """The text with `GAP` in place of each phrase, or of each list of them."""
        parts, kept, end = list(_WORD.finditer(text)), [], 0
        for at, first in enumerate(parts):
            for length in sorted(self._lengths.get(first[0], ()), reverse=True):
                last = parts[min(at + length, len(parts)) - 1]
                if first.start() >= end and text[first.start() : last.end()] in self._texts:
                    kept += [text[end : first.start()], GAP]
                    end = last.end()
        return _GAPS.sub(GAP, "".join(kept) + text[end:]) if kept else text

    def occur_in(self, text: str) -> bool:
        return self.masked(text) != text


class Identities:
    """A study's sample ids, its subjects' ids, the cells that few people have, and the user's folders."""

    def __init__(self, comparisons: Sequence[Comparison]) -> None:
        given = (*comparisons[0].inputs, comparisons[0].new)
        inputs = [each for each in given if each and each.read]
        records = [record for each in comparisons if each.results for record in each.records]
        self.samples = frozenset(sample for each in inputs for sample in each.cohort.samples)
        self._cells: dict[str, set[str]] = defaultdict(set)
        subjects: set[str] = set()
        for each in inputs:
            units = {name for record in records for name in record.sources("unit", "too_few")}
            for column, cells, are_ids in _personal_cells(each, units):
                self._cells[column] |= cells
                subjects |= cells if are_ids else set()
        self.ids = Phrases(self.samples | subjects)
        cells = set[str]().union(*self._cells.values())
        self._unmistakable = Phrases(
            filter(_is_unmistakable, (self.samples | cells) - _names(inputs, records))
        )
        self._replacements = dict.fromkeys(_folders(filter(None, given)), GAP)
        for text in (text for record in records for text in _quoting(record)):
            for sentence, masked in self._by_sentence(text):
                if masked != sentence:
                    self._replacements[sentence] = masked

    def masked(self, text: str) -> str:
        """Any of the study's text, as it may be passed on."""
        for private in sorted(filter(text.__contains__, self._replacements), key=len, reverse=True):
            text = text.replace(private, self._replacements[private])
        return self._unmistakable.masked(text)

    def is_personal(self, column: str, values: Iterable[str]) -> bool:
        """Whether any of these values of a column is an id, or is one that few people have."""
        return not self._cells[column].isdisjoint(values)

    def _by_sentence(self, text: str) -> Iterator[tuple[str, str]]:
        """Cells are looked for only in text that names their column."""
        named = [column for column in self._cells if re.search(rf"(?<!\w){re.escape(column)}(?!\w)", text)]
        quoted = self.samples.union(*(self._cells[column] for column in named)) - self._cells.keys()
        phrases = Phrases(form for each in quoted for form in (each, short(each)))
        return ((sentence, phrases.masked(sentence)) for sentence in _SENTENCE_END.split(text))


def _personal_cells(given: Input, units: set[str]) -> Iterator[tuple[str, set[str], bool]]:
    """Each column, with its personal cells in every spelling, and whether it is one of ids."""
    assert given.read is not None
    cohort = given.cohort
    own_units = [name for name in cohort.metadata.columns if name in units]
    people = max((cohort.metadata[name] for name in own_units), key=lambda ids: ids.nunique(), default=None)
    for name, variable in cohort.variables.items():
        are_ids = name in units or words.names_only(words.INDIVIDUAL, name) or words.mentions("id", name)
        holders = defaultdict(set)
        levels = [(*variable.levels, "")[code] for code in variable.codes]
        for cells in (cohort.metadata[name], levels, given.read.metadata.get(name, ())):
            for row, cell in enumerate(cells):
                holders[cell].add(row if people is None else people.iat[row] or row)
        few = {cell for cell, rows in holders.items() if cell and (are_ids or len(rows) < FEWEST_HOLDERS)}
        yield name, few, are_ids


def _core(text: str) -> str:
    """From its first word to its last, which is all of it that is looked for."""
    parts = list(_WORD.finditer(text))
    return text[parts[0].start() : parts[-1].end()] if parts else ""


def _is_unmistakable(text: str) -> bool:
    """Whether it cannot be a word or a figure of the report's own."""
    text = _core(text)
    if _NUMBER.fullmatch(text):
        return text.isdecimal() and len(text) >= _SHORTEST_SERIAL
    return len(text) >= _SHORTEST_ID and any(map(str.isdecimal, text))


def _names(inputs: Sequence[Input], records: Sequence[CohortRecord]) -> set[str]:
    """What the study calls its cohorts, columns, features and groups."""
    names = {name for record in records if record.samples for name in record.samples.names}
    for each in inputs:
        names |= {each.name, *each.cohort.metadata.columns, *(one.id for one in each.cohort.features)}
    return names


def _folders(inputs: Iterable[Input]) -> set[str]:
    """Those that hold the study's files, and the folders above them that are deep enough to be someone's."""
    paths = {name for each in inputs for name in (*each.settings.files, each.settings.reference)}
    ends = ((path, [at.start() for at in re.finditer(r"[\\/]", path)]) for path in paths)
    return {path[:end] for path, at in ends if PureWindowsPath(path).root for end in at[2:]}


def _quoting(record: CohortRecord) -> Iterator[str]:
    """A cohort's text that may quote ids and cells."""
    yield from (check.text for check in record.checks if check.key.split(":")[0] not in _COUNTING_CHECKS)
    yield from (finding.evidence for finding in record.findings)
    yield from (question.ask for question in record.questions)
    yield from (step.reason for step in record.left_out if " other than " in step.reason)
