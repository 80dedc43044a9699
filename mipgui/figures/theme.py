"""The colours of every figure, and what a study asks of one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.colors import Colormap, LinearSegmentedColormap
from matplotlib.text import Text

from mipgui.figures.fonts import families_for, lacking_letters

_NAME = re.compile(r"(?:† )?([A-Z][A-Za-z-]+)([ _][\w./…-]+){0,3}( \(.*\))?")


@dataclass(frozen=True)
class Theme:
    """A figure's colours, and how it is fitted to a journal.

    Attributes
    ----------
    groups : the outcome's colours, the reference first, which mean nothing else
    width : in inches; 0 leaves it to the figure
    scale : of its type, against the usual size
    legend : where that goes; "" leaves it to the figure
    order : names of groups, in the order in which they are drawn
    italics : the names of genera
    """

    background: str
    text: str
    muted: str
    grid: str
    groups: tuple[str, ...]
    series: tuple[str, ...]
    width: float = 0.0
    scale: float = 1.0
    legend: str = ""
    order: tuple[str, ...] = ()
    italics: frozenset[str] = frozenset()

    @property
    def accent(self) -> str:
        """The colour of the result that a figure is about."""
        return self.series[0]

    def colour(self, index: int) -> str:
        return self.series[index % len(self.series)]

    def group(self, index: int) -> str:
        return self.groups[index % len(self.groups)]

    def in_order(self, names: Sequence[str]) -> list[int]:
        """The positions of these groups as they are drawn. Those that ``order`` lacks come last."""
        rank = {name: at for at, name in enumerate(self.order)}
        return sorted(range(len(names)), key=lambda at: rank.get(names[at], len(rank)))

    def choose_font(self, text: Text) -> None:
        """Italics for a genus or a species, and another font for letters that the usual one lacks."""
        if lacking := lacking_letters(text.get_text()):
            text.set_fontfamily(families_for(lacking))
        elif is_latin(text.get_text(), self.italics):
            text.set_fontstyle("italic")

    @property
    def diverging(self) -> Colormap:
        """From less than usual to more."""
        return LinearSegmentedColormap.from_list(
            "diverging", ["#2166ac", "#67a9cf", self.grid, "#ef8a62", "#b2182b"]
        )

    @property
    def greys(self) -> Colormap:
        return LinearSegmentedColormap.from_list("greys", ["#b8bec6", "#4a525c"])

    @property
    def ramp(self) -> Colormap:
        """From nothing to much."""
        return LinearSegmentedColormap.from_list("ramp", [self.background, self.accent, self.text])


# Hues from the colour-blind-safe palettes of Okabe and Ito and of Paul Tol.
LIGHT = Theme(
    background="#ffffff",
    text="#1f2933",
    muted="#6b7683",
    grid="#e6e9ed",
    groups=(
        "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#332288", "#999933", "#56b4e9",
        "#882255", "#555555", "#44aa99", "#994f00",
    ),
    series=("#00806b", "#e69f00", "#aa4499", "#56b4e9", "#332288", "#999933"),
)  # fmt: skip
DARK = Theme(
    background="#1e2329",
    text="#e6e9ed",
    muted="#9aa5b1",
    grid="#343c45",
    groups=(
        "#56b4e9", "#f08a3e", "#3cc9ae", "#dd8fc8", "#f0c850", "#9d92f0", "#b8b85a", "#bbddf5",
        "#e0607e", "#bbbbbb", "#8fdc7a", "#c9955c",
    ),
    series=("#3cc9ae", "#f0c850", "#dd8fc8", "#bbddf5", "#9d92f0", "#b8b85a"),
)  # fmt: skip


def is_latin(label: str, genera: frozenset[str]) -> bool:
    """Whether a label is a genus or a species, with or without a tag such as "(ASV 12)"."""
    name = _NAME.fullmatch(re.sub(r"(?<=[-_/])\n", "", label).replace("\n", " "))
    return name is not None and name[1] in genera
