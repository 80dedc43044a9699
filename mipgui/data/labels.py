"""Metadata values and column names as people type them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np

YES = {"yes", "y", "true", "1", "positive", "pos", "+"}
NO = {"no", "n", "false", "0", "negative", "neg", "-"}

# "None" and "NAT" are not among them: in a column of drugs or of tissues they are answers.
_MISSING = re.compile(
    r"[-?.]*|na|n/a|#n/a|<na>|n\.a\.?|nan|null|unknown|missing(:.*)?|unspecified|restrictedaccess|"
    r"not_?(applicable|collected|provided|available)"
)
_OPPOSITES = (
    (re.compile(r"-+"), re.compile(r"\++")),
    (re.compile(r"null"), re.compile(r"wt|wild[-_]?type|het(erozygous)?")),
)
# 2.000 may be two thousand.
_IDLE_ENDING = re.compile(r"^(-?\d+)\.(?!000$)0+$|(?<=[^\W\d])\.$")
_DECIMAL_COMMA = re.compile(r"^(-?0|-?\d+(?!,\d{3}$)),(?=\d+$)")
_TYPESET = str.maketrans("‘’“”–—", "''\"\"--")


def folded(value: str) -> str:
    """A value without what does not matter: case, spacing, curly marks, decimal mark, ".0", full stop."""
    plain = "".join(value.split())
    if not plain.isascii():
        plain = unicodedata.normalize("NFC", plain).translate(_TYPESET)
    if "," in plain:
        plain = _DECIMAL_COMMA.sub(r"\1.", plain)
    return _IDLE_ENDING.sub(r"\1", plain.casefold()) if plain.endswith(("0", ".")) else plain.casefold()


def is_missing(cell: str) -> bool:
    """Whether a cell is blank, or says that there is no value, as "NA" and "not collected" do."""
    return _MISSING.fullmatch(folded(cell)) is not None


def filled_spellings(cells: Iterable[str]) -> dict[str, str]:
    """The `spellings` of a column that are values. A dash or "null" is one where it has its opposite."""
    shown = spellings(cells)
    opposed = [value for value, opposite in _OPPOSITES if any(map(opposite.fullmatch, shown))]
    return {
        key: text
        for key, text in shown.items()
        if not is_missing(key) or any(value.fullmatch(key) for value in opposed)
    }


def folded_cells(cells: Iterable[str]) -> np.ndarray:
    """Each cell `folded`."""
    cells = list(cells)
    keys = {cell: folded(cell) for cell in set(cells)}
    return np.array([keys[cell] for cell in cells], dtype=object)


def spellings(cells: Iterable[str]) -> dict[str, str]:
    """The commonest spelling of each value that is not blank, by its `folded` form."""
    counts = Counter(" ".join(cell.split()) for cell in cells)
    commonest: dict[str, str] = {}
    for cell in sorted(counts.keys() - {""}, key=lambda cell: (-counts[cell], cell)):
        commonest.setdefault(folded(cell), cell)
    return commonest


def words_of(name: str) -> set[str]:
    """The words of a name, in lower case: "hostSubject_ID2" holds host, subject and id."""
    return set(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))
