"""The study that is open, while the user is still putting it together."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from mipgui.data.cohort import Cohort
from mipgui.data.cohort_name import UNNAMED, name_from_files
from mipgui.data.load import Examined
from mipgui.design.choices import Choices
from mipgui.design.suggestion import suggest_choices
from mipgui.files import checksum
from mipgui.gui.draft import Draft, names_obstacle, prepared, suggest
from mipgui.gui.history import History
from mipgui.gui.tasks import Task
from mipgui.study.appearance import Appearance
from mipgui.study.cohort_settings import CohortSettings
from mipgui.study.comparison import Comparison
from mipgui.study.inputs import NEW_SAMPLES, Input
from mipgui.study.new_samples import with_scores
from mipgui.study.settings import Settings
from mipgui.study.study import Study


@dataclass(frozen=True)
class _State:
    """All that undo brings back. Each draft stands beside a copy of it as it then was."""

    drafts: list[tuple[Draft, Draft]]
    comparisons: dict[int, Comparison]
    choices: dict[tuple[int, Draft], Choices]
    shown: int


class Document(QObject):
    """Holds the choices, and keeps the cohorts read and their datasets made to match them.

    ``study`` is None while any cohort's files are being read or cannot be. A test cohort that has no files
    yet is no part of it, nor are new samples that cannot be read. Those that can are scored unasked.
    """

    changed = Signal()
    """Anything that a page might show."""
    edited = Signal()
    """The user changed a choice."""

    def __init__(self, parent: QObject, source: Study, name: str, path: Path | None = None) -> None:
        """``source`` may have no cohorts' data yet, which is then read from the files that it names."""
        super().__init__(parent)
        self.name, self.path, self.notes = name, path, source.notes
        self.modified = False
        self.history: History[_State] = History()
        self.study: Study | None = None
        pairs = zip(source.inputs, source.first.settings.choices, strict=True)
        self.drafts = [Draft(given, choices, Task(self)) for given, choices in pairs]
        # Each comparison keeps its key while it is renamed, deleted and brought back.
        self._keys = count()
        self._comparisons = {next(self._keys): comparison for comparison in source.comparisons}
        self._shown = next(iter(self._comparisons))
        # Until a comparison has been shown with a new cohort, it follows the shown one's choices for that.
        self._choices = {
            (key, draft): choices
            for key, comparison in self._comparisons.items()
            for draft, choices in zip(self.drafts, comparison.settings.choices, strict=True)
        }
        new = source.first.new or Input(CohortSettings(NEW_SAMPLES))
        self.new_samples = Draft(new, Choices(), Task(self), is_cohort=False)
        self.scoring_problem = ""
        self._scoring = Task(self)
        for draft in self.every_draft:
            self._prepare(draft, reread=draft.cohort is None)
        if not self.drafts:
            self.drafts.append(Draft(Input(CohortSettings("Cohort 1")), Choices(), Task(self)))
        self.current = self.drafts[0]
        self._assemble()

    @property
    def every_draft(self) -> list[Draft]:
        return [*self.drafts, self.new_samples]

    @property
    def scoring(self) -> bool:
        """Whether scores of the new samples are on their way."""
        awaited = self.study is not None and any(
            comparison.awaits_scores for comparison in self.study.comparisons
        )
        return self.new_samples.unread or (awaited and not self.scoring_problem)

    @property
    def used(self) -> list[Draft]:
        return [self.drafts[0], *(draft for draft in self.drafts[1:] if not draft.is_empty)]

    @property
    def settings(self) -> Settings:
        """Those of the comparison that is being shown."""
        return self._comparisons[self._shown].settings

    @property
    def comparison(self) -> Comparison | None:
        """The one that is being shown, where there is a ``study``."""
        return self.study.comparisons[self.shown] if self.study else None

    @property
    def comparisons(self) -> list[Comparison]:
        return list(self._comparisons.values())

    @property
    def shown(self) -> int:
        return list(self._comparisons).index(self._shown)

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
        lacking = [draft for draft in self.used if draft.dataset is None]
        if not lacking or self.data_obstacle():
            return self.data_obstacle()
        if not lacking[0].problem:
            return "Sorting the samples into groups…"
        return f"Choose the groups of “{lacking[0].settings.name}” to go on."

    def questions_obstacle(self) -> str:
        """Why a run has to wait for the user's answers, or ""."""
        asking = [draft for draft in self.used if draft.dataset and draft.dataset.awaits_answers]
        about = f" about “{asking[0].settings.name}”" if asking and len(self.used) > 1 else ""
        return (
            f"Answer the questions{about} on the Groups page first." if asking else names_obstacle(self.used)
        )

    def select(self, draft: Draft) -> None:
        self.current = draft
        self.changed.emit()

    def set_settings(self, settings: Settings) -> None:
        """Change any of the shown comparison's choices that is not about one cohort."""
        if settings != self.settings:
            self.change_comparison(settings=settings)

    def set_cohort(self, draft: Draft, settings: CohortSettings) -> None:
        earlier = draft.settings
        if settings == earlier:
            return
        settings = self._named(draft, settings)
        before, draft.input = draft.cohort, replace(draft.input, settings=settings)
        if settings.edits != earlier.edits and before is not None and draft.cohort is not None:
            self._follow_edits(draft, before, draft.cohort)
        if not settings.files and earlier.files:
            # With no file left, nothing that was said about them should bind the next ones.
            draft.choices = Choices()
            for key in self._comparisons:
                self._choices.pop((key, draft), None)
        self._prepare(draft, (settings.files, settings.reading) != (earlier.files, earlier.reading))
        self._edit(draft)

    def take_cohort(self, draft: Draft, settings: CohortSettings, cohort: Cohort) -> None:
        """Give a draft data that was made elsewhere, without reading its files."""
        draft.input = replace(draft.input, settings=self._named(draft, settings), read=cohort)
        draft.examined, draft.dataset, draft.unread = None, None, False
        self._prepare(draft, reread=False)
        self._edit(draft)

    def _named(self, draft: Draft, settings: CohortSettings) -> CohortSettings:
        """A cohort that the user has not named takes the name of its first files."""
        if draft.settings.files or not settings.files or not UNNAMED.fullmatch(settings.name):
            return settings
        name, taken = (
            name_from_files(settings.files) or settings.name,
            [other.settings.name for other in self.drafts if other is not draft],
        )
        return replace(settings, name=_unused(name, taken) if name in taken else name)

    def take_inputs(self, inputs: Mapping[Draft, Input]) -> None:
        """Give drafts the same data with other names or another tree, as one step that can be undone."""
        for draft, given in inputs.items():
            draft.input, draft.dataset = given, None
            self._prepare(draft, reread=False)
        self._edit()

    def set_choices(self, draft: Draft, choices: Choices) -> None:
        if choices != draft.choices:
            draft.choices = choices
            self._prepare(draft, reread=False)
            self._edit()

    def add_files(self, draft: Draft, paths: Sequence[Path]) -> None:
        """A file that is chosen again is read again, since it may have been mended."""
        files = tuple(dict.fromkeys((*draft.settings.files, *(str(path.absolute()) for path in paths))))
        if files == draft.settings.files:
            self.reread(draft)
        else:
            self.set_cohort(draft, replace(draft.settings, files=files))

    def reread(self, draft: Draft) -> None:
        self._prepare(draft, reread=True)
        self._edit(draft)

    def add_cohort(self) -> None:
        name = _unused("Cohort", [draft.settings.name for draft in self.drafts])
        self.drafts.append(Draft(Input(CohortSettings(name)), Choices(), Task(self)))
        self.history.record(self._state)
        self.current = self.drafts[-1]
        self._assemble()

    def add_made_cohort(self, settings: CohortSettings, examined: Examined, choices: Choices) -> Draft:
        """Add a cohort whose files have been read, in the place of one that has none yet if there is one."""
        draft = next((draft for draft in self.drafts if draft.is_empty), None)
        if draft is None:
            self.drafts.append(draft := Draft(Input(settings), choices, Task(self)))
        taken = [other.settings.name for other in self.drafts if other is not draft]
        if settings.name in taken:
            settings = replace(settings, name=_unused(settings.name, taken))
        draft.choices = choices
        self._choices |= {(key, draft): choices for key in self._comparisons}
        draft.input, draft.examined = Input(settings, examined.cohort), examined
        draft.tried = {name: checksum(Path(name)) or "" for name in settings.files}
        self._prepare(draft, reread=False)
        self._edit(draft)
        return draft

    def remove_cohort(self, draft: Draft) -> None:
        draft.task.cancel()
        self.drafts.remove(draft)
        self.current = self.drafts[0]
        self._edit()

    def make_discovery(self, draft: Draft) -> None:
        self.drafts.sort(key=lambda other: other is not draft)
        self._edit()

    def show_comparison(self, index: int) -> None:
        self._show(list(self._comparisons)[index])
        self._assemble()

    def add_comparison(self, duplicate: bool) -> None:
        """A copy of the shown comparison's choices, or a fresh start; either has no results."""
        name = _unused("Comparison", [comparison.name for comparison in self.comparisons])
        shared = Appearance().sharing(self._comparisons[self._shown].appearance)
        key, settings = next(self._keys), self.settings if duplicate else Settings()
        self._comparisons[key] = Comparison(settings=settings, name=name, appearance=shared)
        if not duplicate:
            self._choices |= {
                (key, draft): suggest_choices(draft.cohort) for draft in self.drafts if draft.cohort
            }
        self._show(key)
        self._edit()

    def change_comparison(self, **changes: object) -> None:
        """Change the shown comparison's fields, such as its name."""
        self._comparisons[self._shown] = replace(self._comparisons[self._shown], **changes)  # type: ignore[arg-type]
        self._edit()

    def delete_comparison(self) -> None:
        index = self.shown
        del self._comparisons[self._shown]
        self._show(list(self._comparisons)[max(index - 1, 0)])
        self._edit()

    def adopt_results(self, study: Study) -> None:
        """Take in a run's results. Each is shown only while the choices that it came from still stand."""
        run = {comparison.name: comparison for comparison in study.comparisons}
        for key, comparison in self._comparisons.items():
            if (done := run.get(comparison.name)) is not None:
                finished = {**comparison.finished, **done.finished}
                designs = {**comparison.designs, **done.designs}
                self._comparisons[key] = replace(
                    comparison, finished=finished, checked=done.checked, designs=designs
                )
        self.modified = True
        self._assemble()

    def set_appearance(self, appearance: Appearance) -> None:
        """Change how the shown comparison's figures look, which stops no run."""
        for key, comparison in self._comparisons.items():
            looks = appearance if key == self._shown else comparison.appearance.sharing(appearance)
            self._comparisons[key] = replace(comparison, appearance=looks)
        self.modified = True
        self.history.record(self._state)
        self._assemble()

    def undo(self) -> None:
        self._restore(self.history.undo(self._state))

    def redo(self) -> None:
        self._restore(self.history.redo(self._state))

    def _follow_edits(self, draft: Draft, before: Cohort, after: Cohort) -> None:
        """A typo may be all that kept the outcome from being guessed."""
        if draft.dataset is None:
            suggest(draft, after)
        draft.choices = draft.choices.following(before, after)
        for (key, other), choices in self._choices.items():
            if other is draft:
                self._choices[key, draft] = choices.following(before, after)

    def _restore(self, state: _State) -> None:
        for draft in self.every_draft:
            draft.task.cancel()
        for draft, then in state.drafts:
            vars(draft).update(vars(then))
            self._prepare(draft, reread=False)
        self._comparisons = {
            key: earlier.with_results_of(self._comparisons.get(key, earlier))
            for key, earlier in state.comparisons.items()
        }
        self.drafts = [draft for draft, _ in state.drafts if draft.is_cohort]
        self._choices, self._shown = dict(state.choices), state.shown
        self.current = self.current if self.current in self.drafts else self.drafts[0]
        self.modified = True
        self.edited.emit()
        self._assemble()

    def _show(self, key: int) -> None:
        self._shown = key
        for draft in self.drafts:
            choices = self._choices.get((key, draft), draft.choices)
            if choices != draft.choices:
                draft.choices, draft.dataset, draft.problem = choices, None, ""
                self._prepare(draft, reread=False)

    def _edit(self, draft: Draft | None = None) -> None:
        self.modified = True
        self.history.record(self._state)
        if draft is not self.new_samples:  # No run depends on them.
            self.edited.emit()
        self._assemble()

    def _assemble(self) -> None:
        inputs = tuple(draft.input for draft in self.used)
        new = self.new_samples.input if self.new_samples.cohort else None
        self._choices |= {(self._shown, draft): draft.choices for draft in self.drafts}
        for key, comparison in self._comparisons.items():
            choices = tuple(self._choices.get((key, draft), draft.choices) for draft in self.used)
            settings = replace(comparison.settings, choices=choices)
            if (inputs, settings, new) != (comparison.inputs, comparison.settings, comparison.new):
                self._comparisons[key] = replace(comparison, inputs=inputs, settings=settings, new=new)
        if any(given.read is None for given in inputs):
            self.study = None
        elif self.study is None or list(self.study.comparisons) != self.comparisons:
            self.study = Study(tuple(self.comparisons))
            self._score(self.study)
        drafts = [(draft, replace(draft)) for draft in self.every_draft]
        self._state = _State(drafts, dict(self._comparisons), dict(self._choices), self._shown)
        self.changed.emit()

    def _score(self, study: Study) -> None:
        self.scoring_problem = ""
        if any(comparison.awaits_scores for comparison in study.comparisons):
            self._scoring.start(partial(with_scores, study), self._take_scores, self._fail_to_score)
        else:
            self._scoring.cancel()

    def _take_scores(self, study: Study) -> None:
        scores = {comparison.name: comparison.scores for comparison in study.comparisons}
        for key, comparison in self._comparisons.items():
            self._comparisons[key] = replace(comparison, scores=scores.get(comparison.name))
        self.modified = True
        self._assemble()

    def _fail_to_score(self, message: str) -> None:
        self.scoring_problem = message
        self.changed.emit()

    def _prepare(self, draft: Draft, reread: bool) -> None:
        if reread:
            draft.input, draft.dataset, draft.problem = replace(draft.input, read=None), None, ""
            draft.unread = bool(draft.settings.files)
        draft.task.cancel()
        if draft.is_empty:
            draft.examined = None
        elif draft.unread or draft.cohort is not None:
            design = self._comparisons[self._shown].design_for(draft.input, draft.choices)
            draft.task.start_job(
                partial(prepared, replace(draft), design),
                partial(self._take, draft),
                partial(self._fail, draft),
            )

    def _take(self, draft: Draft, done: Draft) -> None:
        vars(draft).update(vars(done))
        self._assemble()

    def _fail(self, draft: Draft, message: str) -> None:
        examined = Examined((), problem=message) if draft.unread else draft.examined
        self._take(draft, replace(draft, examined=examined, unread=False, dataset=None, problem=message))


def _unused(noun: str, taken: Iterable[str]) -> str:
    taken = set(taken)
    return next(name for number in count(len(taken) + 1) if (name := f"{noun} {number}") not in taken)
