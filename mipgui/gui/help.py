"""The Help menu's windows."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QTextBrowser, QWidget

from mipgui import __version__
from mipgui.gui.log import log_text
from mipgui.gui.parts import Part, button, column, label, logo, row
from mipgui.locations import resource

_ABOUT = (
    "From 16S microbiome tables to a classifier and a tested biomarker panel.",
    "It brings together the MIPMLP preprocessing steps and recursive ensemble feature selection (REFS). "
    "A study's report lists the papers to cite.",
    "Your data stays on this computer: the window never uses the network.",
    "Free software under the MIT licence. It uses Qt through PySide6, under the LGPL, and the Inter font, "
    "under the SIL Open Font Licence.",
)


def show_guide(parent: QWidget, step: str) -> None:
    """The help on one step."""
    text = QTextBrowser()
    text.setAccessibleName(f"Help on {step}")
    text.document().setDocumentMargin(18)
    text.setMarkdown(resource("help", f"{step.lower()}.md").read_text(encoding="utf-8"))
    _show(parent, f"Help: {step}", text).resize(640, 560)


def show_about(parent: QWidget) -> None:
    heading = row(
        logo(56), column(label("mipgui", "title"), label(f"Version {__version__}", "muted"), spacing=0)
    )
    heading.setSpacing(14)
    _show(parent, "About mipgui", column(heading, *map(label, _ABOUT), None, spacing=14)).resize(460, 360)


def show_log(parent: QWidget) -> None:
    text = QPlainTextEdit(log_text(), readOnly=True)
    text.setAccessibleName("Log")
    note = label(
        "Paste this into a bug report. It may name your files and samples, so read it first.", "muted"
    )
    copy = button("Copy", lambda: QGuiApplication.clipboard().setText(text.toPlainText()))
    _show(parent, "Log", column(note, text), copy).resize(760, 480)


def _show(parent: QWidget, title: str, content: Part, *buttons: QWidget) -> QDialog:
    dialog = QDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    close = button("Close", dialog.close, "primary")
    dialog.setLayout(column(content, row(None, *buttons, close), spacing=14, margin=20))
    dialog.show()
    return dialog
