"""Starting and ending the program."""

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from mipgui import __version__
from mipgui.gui.log import start_log
from mipgui.gui.tasks import explain, wait_for_threads
from mipgui.gui.theme import apply_theme
from mipgui.gui.window import Window
from mipgui.jobs import Workers
from mipgui.locations import resource

# The window waits this long for a busy thread each time that it needs the interpreter, which is many times
# a repaint. Python's own 5 ms adds up to a visible pause.
_SWITCH_SECONDS = 0.0002


class _Application(QApplication):
    """macOS hands over a double-clicked study as an event, not as an argument."""

    file_opened = Signal(object)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(Path(event.file()))
        return super().event(event)


def open_window(study: Path | None = None) -> int:
    """Show the window, with a saved study or a study file if one is given, until the user closes it."""
    application = make_application()
    with Workers() as workers:
        window = Window(workers)
        sys.excepthook = lambda kind, error, traceback: window.complain(explain(error))
        if isinstance(application, _Application):
            application.file_opened.connect(window.keeper.open)
        window.show()
        application.processEvents()
        window.prepare()
        if study is not None:
            window.keeper.open(study)
        status = application.exec()
        wait_for_threads()
    return status


def make_application() -> QApplication:
    """The one application, named and dressed."""
    application = QApplication.instance() or _Application(sys.argv[:1])
    assert isinstance(application, QApplication)
    application.setOrganizationName("mipgui")
    application.setApplicationName("mipgui")
    application.setDesktopFileName("mipgui")
    application.setApplicationVersion(__version__)
    application.setWindowIcon(QIcon(str(resource("icon.png"))))
    application.styleHints().colorSchemeChanged.connect(lambda scheme: apply_theme())
    sys.setswitchinterval(_SWITCH_SECONDS)
    start_log()
    apply_theme()
    return application
