"""Choosing the analyses, and watching them run."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QProgressBar, QWidget

from mipgui.analyses.registry import ANALYSES
from mipgui.data.phrases import counted
from mipgui.figures.refs import draw_live_curves
from mipgui.gui.document import Document
from mipgui.gui.pages.page import Forward, Page
from mipgui.gui.runner import Runner
from mipgui.gui.steps import RESULTS
from mipgui.gui.tasks import Task
from mipgui.gui.widgets.controls import Switch
from mipgui.gui.widgets.elements import badge, button, label, set_tone
from mipgui.gui.widgets.figure_view import FigureView
from mipgui.gui.widgets.fold import Fold
from mipgui.gui.widgets.layouts import boxed, card, column, row, rule
from mipgui.gui.widgets.notice import Notice
from mipgui.gui.widgets.option_form import OptionForm
from mipgui.jobs import Progress
from mipgui.options import options_of
from mipgui.study.run import estimate_seconds
from mipgui.study.study import Study

_BAR_STEPS = 1000


class AnalysisRow(QWidget):
    """One analysis: its tick, its time or state, and its options."""

    def __init__(self, name: str, document: Document) -> None:
        super().__init__()
        self._name, self._document = name, document
        analysis = ANALYSES[name]
        self.tick = Switch(analysis.title)
        self.tick.setProperty("role", "heading")
        self.tick.setAccessibleDescription(analysis.help)
        self.tick.edited.connect(self._choose)
        self.state = badge()
        self._form: OptionForm | None = None
        under = column(label(analysis.help, "muted"), spacing=2)
        under.setContentsMargins(25, 0, 0, 0)
        if options_of(document.settings.options_for(name)):
            self.options = Fold("Options", self._make_form)
            under.addWidget(self.options)
        self.setLayout(column(row(self.tick, None, self.state), under, spacing=2))

    def refresh(self, study: Study, seconds: float | None) -> None:
        name = self._name
        possible = ANALYSES[name].fewest_cohorts <= len(study.cohorts)
        self.tick.setEnabled(possible)
        self.tick.set_value(name in study.settings.chosen)
        text, tone = "…" if seconds is None else _duration(seconds).capitalize(), "plain"
        if not possible:
            text = "Needs a test cohort"
        elif name in study.results:
            text, tone = "Done", "good"
        elif name in study.pending and name in study.finished:
            text, tone = f"Out of date · {text.lower()}", "warning"
        self.state.setText(text)
        set_tone(self.state, tone)
        if self._form is not None:
            self._form.show_settings(study.settings.options_for(name))

    def _make_form(self) -> QWidget:
        self._form = OptionForm(self._document.settings.options_for(self._name), columns=2)
        self._form.edited.connect(self._set_options)
        return self._form

    def _set_options(self, options: Any) -> None:
        self._document.set_settings(self._document.settings.with_options(self._name, options))

    def _choose(self, ticked: bool) -> None:
        settings = self._document.settings
        # Those that wait for a test cohort stay chosen, so that adding one later brings them in.
        defaults = [name for name, each in ANALYSES.items() if each.default]
        names = set(defaults if settings.analyses is None else settings.analyses) - {self._name}
        chosen = tuple(name for name in ANALYSES if name in names or (ticked and name == self._name))
        self._document.set_settings(replace(settings, analyses=chosen))
        self.tick.set_value(self._name in self._document.settings.chosen)


class RunPage(Page):
    edits_study = False

    def __init__(self, document: Document, runner: Runner) -> None:
        super().__init__()
        self._document, self._runner = document, runner
        self._estimating = Task(self)
        self._estimated: Study | None = None
        self._seconds: dict[str, float] = {}
        self.outcome = Notice()
        self.rows = {name: AnalysisRow(name, document) for name in ANALYSES}
        self._seed = OptionForm(document.settings, only=["seed"], columns=2)
        self._seed.edited.connect(
            lambda edited: document.set_settings(replace(document.settings, seed=edited.seed))
        )
        listed = [part for each in self.rows.values() for part in (each, rule())]
        self._choices = card(*listed, self._seed, spacing=8)
        self._cohorts = label(role="muted")
        self._progress = self._make_progress()
        body = column(self.outcome, self._progress, self._cohorts, self._choices, None, spacing=12)
        self.lay_out("Run", "Tick the analyses that you want. Those already ticked suit most studies.", body)
        runner.progressed.connect(self.show_progress)

    def refresh(self) -> None:
        study, runner = self._document.study, self._runner
        if study is None:
            return
        if runner.running and self._progress.isHidden():
            self.area.verticalScrollBar().setValue(0)
        if not runner.running:
            self.show_progress(Progress("Starting", 0.0))
            self.curves.hide()
            self.curves.show_message("")
        self._progress.setVisible(runner.running)
        self._choices.setEnabled(not runner.running)
        self._seed.show_settings(study.settings)
        self._show_outcome()
        self._show_cohorts()
        if study is not self._estimated and not runner.running:
            self._estimated = study
            self._estimating.start(partial(_estimates, study, runner.workers.count), self._take_estimates)
        for name, each in self.rows.items():
            each.refresh(study, self._seconds.get(name))

    def forward(self) -> Forward:
        study = self._document.study
        if self._runner.running:
            return Forward("Running…")
        if study is None or not study.settings.chosen:
            return Forward("Run", reason="Tick at least one analysis.")
        if not study.pending:
            return Forward("See the results", partial(self.step_wanted.emit, RESULTS))
        known = [self._seconds[name] for name in study.pending if name in self._seconds]
        return Forward("Run", self._runner.start, f"This will take {_duration(sum(known))}." if known else "")

    def show_progress(self, progress: Progress) -> None:
        self._stage.setText(f"{progress.label}…")
        self._bar.setValue(round(progress.fraction * _BAR_STEPS))
        left = f" · {_duration(progress.seconds_left)} left" if progress.seconds_left else ""
        self._left.setText(f"{progress.fraction:.0%} done{left}")
        if isinstance(progress.partial, tuple) and progress.partial:
            self.curves.show_figure(partial(draw_live_curves, progress.partial))
            self.curves.show()

    def _make_progress(self) -> QWidget:
        self._stage, self._left = label(role="heading"), label(role="muted")
        self._bar = QProgressBar(maximum=_BAR_STEPS, textVisible=False)
        self._bar.setAccessibleName("Progress")
        self.curves = FigureView("The biomarker search so far")
        heading = row(
            boxed(column(self._stage, self._left, spacing=2)), button("Cancel", self._runner.cancel)
        )
        heading.setStretch(0, 1)
        return card(heading, self._bar, self.curves)

    def _show_outcome(self) -> None:
        if self._runner.state == "cancelled":
            self.outcome.say("The run was cancelled. Any analysis that had finished is kept.", "warning")
        else:
            self.outcome.say(self._runner.problem)
        if self.outcome.text():
            self.area.verticalScrollBar().setValue(0)

    def _show_cohorts(self) -> None:
        lines = []
        for place, draft in enumerate(self._document.used):
            if (grouped := draft.grouped) is not None:
                cases = int(grouped.is_case.sum())
                sides = (
                    _side(cases, "case", grouped.case_name),
                    _side(len(grouped.is_case) - cases, "control", grouped.control_name),
                )
                lines.append(f"{grouped.name} ({'test' if place else 'discovery'}): {' and '.join(sides)}.")
        self._cohorts.setText("\n".join(lines))

    def _take_estimates(self, seconds: dict[str, float]) -> None:
        self._seconds = seconds
        self._document.changed.emit()


def _duration(seconds: float) -> str:
    """A rough time in words."""
    if seconds < 7.5:
        return "a few seconds"
    if seconds < 55:
        return f"about {5 * round(seconds / 5)} seconds"
    if seconds < 90:
        return "about a minute"
    return f"about {round(seconds / 60)} minutes" if seconds < 5400 else f"about {seconds / 3600:.1f} hours"


def _side(samples: int, side: str, name: str) -> str:
    says_no_more = name.casefold().removesuffix("s") == side
    return counted(samples, side) if says_no_more else f"{counted(samples, side)} ({name})"


def _estimates(study: Study, workers: int) -> dict[str, float]:
    possible = [name for name, each in ANALYSES.items() if each.fewest_cohorts <= len(study.cohorts)]
    return {name: estimate_seconds(study, name, workers) for name in possible}
