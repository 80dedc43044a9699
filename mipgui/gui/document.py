"""The study that is open, while the user is still putting it together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from mipgui.data.cohort import Cohort
from mipgui.data.grouping import group_cohort
from mipgui.data.groups import Grouped, Groups
from mipgui.data.load import Examined, examine
from mipgui.data.suggestion import suggest_groups
from mipgui.errors import InputError
from mipgui.gui.tasks import Task
from mipgui.study.settings import CohortSettings, Settings
from mipgui.study.study import Study


@dataclass(eq=False)
class Draft:
    """A cohort at any stage, from having no files to being ready for analysis.

    Attributes
    ----------
    examined : None where the data came from a saved study and its files have not been read here
    unread : whether its files, or how to read them, changed and the result is not yet in
    problem : why it has no groups, where it has data
    suggested : the groups that the program last proposed, which it may propose anew
    """

    settings: CohortSettings
    task: Task
    cohort: Cohort | None = None
    examined: Examined | None = None
    grouped: Grouped | None = None
    unread: bool = False
    problem: str = ""
    suggested: Groups | None = None

    @property
    def is_empty(self) -> bool:
        return not self.settings.files and self.cohort is None


class Document(QObject):
    """Holds the choices, and keeps the cohorts read and grouped to match them.

    ``study`` is None while any cohort's files are being read or cannot be. A test cohort that has no files
    yet is no part of it.
    """

    changed = Signal()
    """Anything that a page might show."""
    edited = Signal()
    """The user changed a choice."""

    def __init__(self, parent: QObject, source: Study, name: str, path: Path | None = None) -> None:
        """``source`` may have no cohorts' data yet, which is then read from the files that it names."""
        super().__init__(parent)
        self.name, self.path = name, path
        self.modified = False
        self.settings = source.settings
        self.study: Study | None = None
        self._finished = source.finished
        self.drafts = [Draft(each, Task(self)) for each in source.settings.cohorts]
        for draft, cohort in zip(self.drafts, source.cohorts, strict=False):
            draft.cohort = cohort
        for draft in self.drafts:
            self._prepare(draft, reread=draft.cohort is None)
        if not self.drafts:
            self.drafts.append(Draft(CohortSettings("Cohort 1"), Task(self)))
        self.current = self.drafts[0]
        self._assemble()

    @property
    def used(self) -> list[Draft]:
        return [self.drafts[0], *(draft for draft in self.drafts[1:] if not draft.is_empty)]

    def data_obstacle(self) -> str:
        """Why the user cannot go past the Data page, or ""."""
        for draft in self.used:
            if draft.is_empty:
                return f"Add the files of “{draft.settings.name}” to go on."
            if draft.unread:
                return "Reading the files…"
            if draft.cohort is None:
                return f"The files of “{draft.settings.name}” need attention."
        return ""

    def groups_obstacle(self) -> str:
        """Why the user cannot go past the Groups page, or ""."""
        lacking = [draft for draft in self.used if draft.grouped is None]
        if not lacking or self.data_obstacle():
            return self.data_obstacle()
        if not lacking[0].problem:
            return "Sorting the samples into groups…"
        return f"Choose the groups of “{lacking[0].settings.name}” to go on."

    def select(self, draft: Draft) -> None:
        self.current = draft
        self.changed.emit()

    def set_settings(self, settings: Settings) -> None:
        """Change any choice that is not about one cohort."""
        if settings != self.settings:
            self.settings = settings
            self._edit()

    def set_cohort(self, draft: Draft, settings: CohortSettings) -> None:
        earlier, draft.settings = draft.settings, settings
        if settings != earlier:
            self._prepare(draft, (settings.files, settings.reading) != (earlier.files, earlier.reading))
            self._edit()

    def set_groups(self, draft: Draft, groups: Groups) -> None:
        self.set_cohort(draft, replace(draft.settings, groups=groups))

    def add_files(self, draft: Draft, paths: Sequence[Path]) -> None:
        files = dict.fromkeys((*draft.settings.files, *(str(path.absolute()) for path in paths)))
        self.set_cohort(draft, replace(draft.settings, files=tuple(files)))

    def reread(self, draft: Draft) -> None:
        self._prepare(draft, reread=True)
        self._edit()

    def add_cohort(self) -> None:
        taken = {draft.settings.name for draft in self.drafts}
        name = next(name for number in count(len(taken) + 1) if (name := f"Cohort {number}") not in taken)
        self.drafts.append(Draft(CohortSettings(name), Task(self)))
        self.select(self.drafts[-1])

    def remove_cohort(self, draft: Draft) -> None:
        draft.task.cancel()
        self.drafts.remove(draft)
        self.current = self.drafts[0]
        self._edit()

    def make_discovery(self, draft: Draft) -> None:
        self.drafts.sort(key=lambda each: each is not draft)
        self._edit()

    def adopt_results(self, study: Study) -> None:
        """Take in a run's results. Each is shown only while the choices that it came from still stand."""
        self._finished = {**self._finished, **study.finished}
        self.modified = True
        self._assemble()

    def _edit(self) -> None:
        self.modified = True
        self.edited.emit()
        self._assemble()

    def _assemble(self) -> None:
        self.settings = replace(self.settings, cohorts=tuple(draft.settings for draft in self.used))
        cohorts = tuple(draft.cohort for draft in self.used if draft.cohort is not None)
        study = Study(self.settings, cohorts, self._finished)
        if len(cohorts) < len(self.used):
            self.study = None
        elif self.study is None or _contents(self.study) != _contents(study):
            self.study = study
        self.changed.emit()

    def _prepare(self, draft: Draft, reread: bool) -> None:
        if reread:
            draft.cohort = draft.grouped = None
            draft.unread = bool(draft.settings.files)
            draft.problem = ""
        draft.task.cancel()
        if draft.is_empty:
            draft.examined = None
        elif draft.unread or draft.cohort is not None:
            draft.task.start(
                partial(_prepared, replace(draft)), partial(self._take, draft), partial(self._fail, draft)
            )

    def _take(self, draft: Draft, prepared: Draft) -> None:
        vars(draft).update(vars(prepared))
        self._assemble()

    def _fail(self, draft: Draft, message: str) -> None:
        examined = Examined((), problem=message) if draft.unread else draft.examined
        self._take(draft, replace(draft, examined=examined, unread=False, grouped=None, problem=message))


def _contents(study: Study) -> tuple[object, ...]:
    return study.settings, study.cohorts, id(study.finished)


def _prepared(draft: Draft) -> Draft:
    """Read and group a copy of a draft, in the background."""
    settings = draft.settings
    if draft.unread:
        draft.examined = examine([Path(name) for name in settings.files], settings.reading)
        draft.cohort, draft.unread = draft.examined.cohort, False
        if draft.cohort is not None and settings.groups in (Groups(), draft.suggested):
            draft.suggested = suggest_groups(draft.cohort)
            draft.settings = settings = replace(settings, groups=draft.suggested)
    if draft.cohort is not None:
        try:
            draft.grouped, draft.problem = group_cohort(settings.name, draft.cohort, settings.groups), ""
        except InputError as error:
            draft.grouped, draft.problem = None, str(error)
    return draft
