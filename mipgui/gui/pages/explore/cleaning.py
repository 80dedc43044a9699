"""Taking out taxa and contaminants, and an account of all that has been taken out."""

from dataclasses import dataclass
from functools import partial
from itertools import compress

from PySide6.QtWidgets import QLineEdit

from mipgui.data.cohort import Cohort
from mipgui.data.phrases import counted, listed
from mipgui.design.choices import Choices
from mipgui.design.cleaning import Suspect, blanks_of, shares_by_name, suspects_in, why_too_few
from mipgui.gui.pages.explore.explored import Explored
from mipgui.gui.pages.explore.panel import Panel
from mipgui.gui.tasks import Task
from mipgui.gui.widgets.controls import Choice, Switch, Ticks
from mipgui.gui.widgets.elements import label
from mipgui.gui.widgets.layouts import boxed, card, column, row
from mipgui.gui.widgets.table_view import TableView
from mipgui.options import options_of
from mipgui.stats.contaminants import FEWEST_BLANKS

_MOST_TAXA_LISTED = 60
_MOST_LEVELS = 30
_MUCH_OF_THE_READS = 0.1
"""Contaminants that hold more than this are more likely the samples' own, splashed into the blanks."""
_BY_NAME = "Those named like blanks"
_AS_GIVEN = "Those listed in the study"


@dataclass(frozen=True)
class _Offers:
    """What a cohort has to choose from, whatever is chosen.

    Attributes
    ----------
    taxa : each name's share of the reads, the greatest first
    markings : each "column: value" that could mark the blanks, as the choice that says so
    """

    taxa: dict[str, float]
    markings: dict[str, dict[str, tuple[str, ...]]]


class CleaningPanel(Panel):
    def __init__(self) -> None:
        super().__init__()
        declared = options_of(Choices)
        self._cohort: Cohort | None = None
        self._choices, self._offers = Choices(), _Offers({}, {})
        self._listing, self._suspecting = Task(self), Task(self)
        self._search = QLineEdit(
            placeholderText="Find a taxon at any rank, or a feature", clearButtonEnabled=True
        )
        self._search.setAccessibleName("Find a taxon")
        self._search.textChanged.connect(self._list_taxa)
        self.taxa = Ticks(declared["remove_taxa"].label, most_rows=10)
        self.taxa.edited.connect(lambda names: self.change(remove_taxa=tuple(sorted(names))))
        self.organelles = Switch(declared["drop_organelles"].label)
        self.organelles.edited.connect(lambda on: self.change(drop_organelles=on))
        self.blanks = Choice(declared["blanks"].label)
        self.blanks.edited.connect(self._mark_blanks)
        self.remove = Switch(declared["remove_contaminants"].label)
        self.remove.edited.connect(lambda on: self.change(remove_contaminants=on))
        self._found, self.suspects = label(), TableView("Likely contaminants", 7)
        self._offer = boxed(column(self.suspects, self.remove))
        help_line = label("Ticked taxa are removed from every analysis, and the methods say so.", "help")
        taxa = card(label("Taxa", "heading"), self._search, self.taxa, help_line, self.organelles)
        blanks = row(label("Blanks", "strong", wrap=False), self.blanks)
        blanks.setStretch(1, 1)
        contaminants = card(label("Contaminants", "heading"), blanks, self._found, self._offer)
        both = row(column(taxa, None), column(contaminants, None), spacing=12)
        both.setStretch(0, 2)
        both.setStretch(1, 3)
        self.setLayout(both)

    def show_explored(self, explored: Explored) -> None:
        cohort, self._choices = explored.given, explored.view.dataset.choices
        if cohort is not self._cohort:
            self._cohort, self._offers = cohort, _Offers({}, {})
            self._listing.start(partial(_offers, cohort), self._show_offers)
        self.organelles.set_value(explored.view.dataset.cleaning.organelles)
        self.remove.set_value(self._choices.remove_contaminants)
        self._show_offers(self._offers)
        self._suspecting.start(
            partial(_suspects, cohort, self._choices), lambda found: self._show_suspects(*found)
        )

    def _show_offers(self, offers: _Offers) -> None:
        self._offers, blanks = offers, self._choices.blanks
        self._list_taxa()
        marked = next((name for name, marking in offers.markings.items() if marking == blanks), _AS_GIVEN)
        chosen = _BY_NAME if blanks is None else marked
        self.blanks.set_choices({name: name for name in (_BY_NAME, *offers.markings, chosen)})
        self.blanks.set_value(chosen)

    def _list_taxa(self) -> None:
        """Those that are removed always come first, so that a search cannot lose them."""
        wanted, shares = self._search.text().strip().casefold(), self._offers.taxa
        matching = [name for name in shares if wanted in name.casefold()][:_MOST_TAXA_LISTED]
        names = (*self._choices.remove_taxa, *matching)
        self.taxa.set_choices(
            {name: f"{name}  ({shares[name]:.2%})" if name in shares else name for name in names}
        )
        self.taxa.set_value(self._choices.remove_taxa)

    def _mark_blanks(self, marking: str) -> None:
        if marking != _AS_GIVEN:
            self.change(blanks=self._offers.markings.get(marking), remove_contaminants=False)

    def _show_suspects(self, blanks: list[str], why_few: str, suspects: list[Suspect]) -> None:
        self._offer.setVisible(bool(suspects) or self._choices.remove_contaminants)
        self._found.setText(_finding(blanks, why_few, suspects))
        rows = [(each.feature.name, each.in_blanks, each.in_samples, 100 * each.share) for each in suspects]
        self.suspects.show_rows(["Feature", "In blanks", "In samples", "% of reads"], rows)


def _finding(blanks: list[str], why_few: str, suspects: list[Suspect]) -> str:
    if len(blanks) < FEWEST_BLANKS:
        return (
            f"Contaminants can be told with {FEWEST_BLANKS} or more blanks: samples that held no DNA. "
            f"{why_few} If you sequenced any, choose above what marks them."
        )
    found = f"{counted(len(blanks), 'blank')}: {listed(blanks, 3)}."
    if not suspects:
        return f"{found} No feature is clearly more prevalent in them than in the samples."
    share = sum(each.share for each in suspects)
    caution = " That is much: check that they are not the samples' own." if share > _MUCH_OF_THE_READS else ""
    return (
        f"{found} More prevalent in them than in the samples: {counted(len(suspects), 'feature')}, with "
        f"{share:.2%} of the samples' reads.{caution}"
    )


def _suspects(cohort: Cohort, choices: Choices) -> tuple[list[str], str, list[Suspect]]:
    is_blank = blanks_of(cohort, choices)
    why_few = why_too_few(cohort, choices) if is_blank.sum() < FEWEST_BLANKS else ""
    return list(compress(cohort.samples, is_blank)), why_few, suspects_in(cohort, is_blank)


def _offers(cohort: Cohort) -> _Offers:
    markings: dict[str, dict[str, tuple[str, ...]]] = {
        f"{name}: {level}": {name: (level,)}
        for name, variable in cohort.variables.items()
        if len(variable.levels) <= _MOST_LEVELS
        for level in variable.levels
        if FEWEST_BLANKS <= variable.has([level]).sum() <= len(cohort.samples) / 2
    }
    return _Offers(shares_by_name(cohort), markings)
