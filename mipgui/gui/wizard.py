"""All that needs the scientific libraries. The window imports this in the background once it is shown."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from mipgui.gui.comparison_bar import ComparisonBar
from mipgui.gui.document import Document
from mipgui.gui.exports import Exports
from mipgui.gui.pages.data.page import DataPage
from mipgui.gui.pages.explore.page import ExplorePage
from mipgui.gui.pages.groups.page import GroupsPage
from mipgui.gui.pages.page import Page
from mipgui.gui.pages.preprocess import PreprocessPage
from mipgui.gui.pages.results.page import ResultsPage
from mipgui.gui.pages.run import RunPage
from mipgui.gui.public.arrivals import Arrivals
from mipgui.gui.public.strip import ArrivalStrip
from mipgui.gui.recovery import Recovery
from mipgui.gui.runner import Runner
from mipgui.gui.sheet.dialog import edit_sheet
from mipgui.gui.steps import DATA, EXPLORE, GROUPS, PREPROCESS, RESULTS, RUN
from mipgui.gui.watcher import FileWatcher
from mipgui.jobs import Workers
from mipgui.locations import EXAMPLE
from mipgui.study.opening import peek_study
from mipgui.study.study import Study


class Wizard(QObject):
    """An open study with its run, its exports and its pages, which are built when they are first shown."""

    def __init__(
        self,
        parent: QObject,
        source: Study,
        name: str,
        path: Path | None,
        workers: Workers,
        recovery: Recovery,
    ) -> None:
        super().__init__(parent)
        self.recovery = recovery
        self._furthest = DATA
        self.document = document = Document(self, source, name, path)
        self.runner = runner = Runner(document, workers, recovery)
        self.exports = exports = Exports(document, runner)
        self.arrivals = arrivals = Arrivals(document, runner)
        self.page_makers: dict[int, Callable[[], Page]] = {
            DATA: lambda: DataPage(document, arrivals),
            EXPLORE: lambda: ExplorePage(document, exports),
            GROUPS: lambda: GroupsPage(document),
            PREPROCESS: lambda: PreprocessPage(document, exports),
            RUN: lambda: RunPage(document, runner),
            RESULTS: lambda: ResultsPage(document, runner, exports),
        }

    def make_comparison_bar(self) -> ComparisonBar:
        return ComparisonBar(self.document)

    def make_file_watcher(self) -> FileWatcher:
        return FileWatcher(self.document, self.runner)

    def make_arrival_strip(self) -> ArrivalStrip:
        return ArrivalStrip(self.arrivals)

    def edit_sheet(self, parent: QWidget) -> None:
        edit_sheet(parent, self.document, self.document.current)

    def arrive_at(self, step: int) -> None:
        self._furthest = max(self._furthest, step)
        self.runner.warm_again()

    @property
    def first_step(self) -> int:
        """Where a study opens. The example's files need no checking, so it opens on its figures."""
        if self.reachable(RESULTS):
            return RESULTS
        files = self.document.drafts[0].settings.files
        return EXPLORE if files and Path(files[0]).is_relative_to(EXAMPLE.parent) else DATA

    def reachable(self, step: int) -> bool:
        document = self.document
        if step == RESULTS:
            return document.study is not None and any(each.finished for each in document.comparisons)
        if step == EXPLORE:
            return all(draft.unread or draft.cohort is not None for draft in document.used)
        return step <= DATA or not (
            document.data_obstacle() if step == GROUPS else document.groups_obstacle()
        )

    def mark(self, step: int) -> str:
        """How a step stands, for the list of steps."""
        shown = self.document.comparison
        if step < RUN:
            return "done" if step < self._furthest and self.reachable(step + 1) else ""
        if shown is None or not shown.finished:
            return ""
        if step == RESULTS and any(name in shown.finished for name in shown.pending):
            return "outdated"
        return "" if shown.pending else "done"


def read_study(path: Path) -> Study:
    """A saved study, or a study file's settings with the data still to be read."""
    return peek_study(path)


def example_study() -> Study:
    return peek_study(EXAMPLE)


def blank_study() -> Study:
    return Study()
