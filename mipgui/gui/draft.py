"""A cohort while the user is still putting it together."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os.path import isfile
from pathlib import Path

from mipgui.data.cohort import Cohort
from mipgui.data.load import Examined, examine
from mipgui.design.choices import Choices
from mipgui.design.common import paired_by_order
from mipgui.design.dataset import Dataset
from mipgui.design.questions import SettledDesign
from mipgui.design.suggestion import suggest_choices
from mipgui.design.value_questions import ValueQuestion, questions_on_chosen
from mipgui.errors import InputError
from mipgui.files import checksum
from mipgui.gui.tasks import Task
from mipgui.jobs import Job, Progress, Workers
from mipgui.study.cohort_settings import CohortSettings
from mipgui.study.inputs import Input

_CLEANING = (
    "exclude",
    "min_reads",
    "rarefy_to",
    "remove_taxa",
    "remove_contaminants",
    "blanks",
    "drop_organelles",
)


@dataclass(eq=False)
class Draft:
    """A cohort at any stage, from having no files to being ready for analysis.

    Attributes
    ----------
    choices, dataset : in the comparison that is being shown
    examined : None where the data came from a saved study and its files have not been read here
    unread : whether its files, or how to read them, changed and the result is not yet in
    problem : why it has no dataset, where it has data
    suggested : the choices that the program last proposed, which it may propose anew
    is_cohort : false for the new samples, which are only read
    tried : the checksum of each file when it was last read here, whatever came of that
    """

    input: Input
    choices: Choices
    task: Task
    examined: Examined | None = None
    dataset: Dataset | None = None
    unread: bool = False
    problem: str = ""
    suggested: Choices | None = None
    is_cohort: bool = True
    tried: Mapping[str, str] = field(default_factory=dict)

    @property
    def settings(self) -> CohortSettings:
        return self.input.settings

    @property
    def cohort(self) -> Cohort | None:
        return self.input.cohort if self.input.read else None

    @property
    def value_questions(self) -> list[ValueQuestion]:
        if self.dataset is not None:
            return self.dataset.value_questions
        return questions_on_chosen(self.cohort, self.choices) if self.cohort and self.problem else []

    @property
    def is_empty(self) -> bool:
        return not self.settings.files and self.cohort is None

    @property
    def checksums(self) -> dict[str, str]:
        """Those of its files as they were read, by path."""
        if self.examined is not None or self.cohort is None:
            return {name: self.tried[name] for name in self.settings.files if name in self.tried}
        # A saved study lists its sources by name alone, in the order of its files.
        sources, by_path = list(self.cohort.sources), {}
        for name in self.settings.files:
            if source := next((source for source in sources if source.name == Path(name).name), None):
                sources.remove(source)
                by_path[name] = source.sha256
        return by_path

    def obstacle_to_reading(self) -> str:
        """Why reading its files again would lose the data that the study holds, or ""."""
        missing = [name for name in self.settings.files if not isfile(name)]  # noqa: PTH113
        if self.cohort is None or not missing:
            return ""
        return (
            f"The data of “{self.settings.name}” is safe in the study, but {missing[0]} is not on this "
            "computer, so its files cannot be read again."
        )


def names_obstacle(drafts: Sequence[Draft]) -> str:
    """Why the cohorts' groups cannot be matched, or "". Their order was only proposed, so it cannot tell."""
    datasets = [draft.dataset for draft in drafts if draft.dataset and draft.dataset.design.has_outcome]
    for test in datasets[1:]:
        if not test.choices.other_disease and paired_by_order(datasets[0].outcome, test.outcome):
            return f"Give the groups of “{test.name}” the names that they have in “{datasets[0].name}”."
    return ""


def prepared(
    draft: Draft, design: SettledDesign | None, progress: Callable[[Progress], None], stop: threading.Event
) -> Draft:
    """Read a copy of a draft's files and make its dataset, in the background."""
    if draft.unread:
        draft.tried = {name: checksum(Path(name)) or "" for name in draft.settings.files}
        draft.examined = examine([Path(name) for name in draft.settings.files], draft.settings.reading)
        draft.input, draft.unread = replace(draft.input, read=draft.examined.cohort), False
        _derive(draft, stop)
        if draft.is_cohort and draft.cohort is not None:
            suggest(draft, draft.cohort)
    else:
        _derive(draft, stop)
    if draft.is_cohort and draft.cohort is not None:
        try:
            draft.dataset, draft.problem = draft.input.dataset(draft.choices, design), ""
        except InputError as error:
            draft.dataset, draft.problem = None, str(error)
    return draft


def _derive(draft: Draft, stop: threading.Event) -> None:
    """Make the names and the tree that its settings ask for. Without them, files just read give no cohort."""
    if draft.input.read is None:
        return
    try:
        with Workers() as workers:
            draft.input = draft.input.loaded(Job(workers, stop=stop))
    except InputError as error:
        if draft.examined is None:
            raise
        draft.examined = replace(draft.examined, cohort=None, problem=str(error))
        draft.input = replace(draft.input, read=None)


def suggest(draft: Draft, cohort: Cohort) -> None:
    """Propose choices, unless the user has made some beyond cleaning the table."""
    if _cleaned_as(draft.choices, Choices()) in (Choices(), draft.suggested):
        draft.suggested = suggest_choices(cohort)
        draft.choices = _cleaned_as(draft.suggested, draft.choices)


def _cleaned_as(choices: Choices, other: Choices) -> Choices:
    return replace(choices, **{name: getattr(other, name) for name in _CLEANING})
