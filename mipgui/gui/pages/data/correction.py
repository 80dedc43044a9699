"""The start of a file, over the choices that correct how it is read."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QWidget

from mipgui.data.load import ExaminedFile
from mipgui.data.reading import FileReading
from mipgui.gui.widgets.layouts import boxed, column
from mipgui.gui.widgets.option_form import OptionForm
from mipgui.gui.widgets.table_view import TableView
from mipgui.options import options_of

_FOR_ANY_FILE = ("role", "samples_in", "id_column")


def correction(
    file: ExaminedFile, corrected: FileReading, correct: Callable[[FileReading], object]
) -> QWidget:
    """``corrected`` holds the user's corrections so far, and ``correct`` is called with each further one."""
    preview = TableView(f"The start of {file.name}", most_rows=6, sortable=False)
    preview.show_rows([], file.preview)
    holds_no_counts = file.reading.role in ("metadata", "taxonomy", "sequences") and not file.problem
    form = OptionForm(
        corrected, _FOR_ANY_FILE if holds_no_counts else None, _choices(file, corrected), columns=3
    )
    form.edited.connect(correct)
    return boxed(column(*[preview] * bool(file.preview), form, spacing=12))


def _choices(file: ExaminedFile, corrected: FileReading) -> dict[str, Mapping[str, str]]:
    """Each option's choices, where the one that leaves it to the program says what was decided."""
    choices = {key: each.choices for key, each in options_of(FileReading).items() if each.choices}
    choices["id_column"] = {"": "Recognise", **{name: name for name in file.id_columns if name}}
    for key, offered in choices.items():
        automatic, decided = getattr(FileReading(), key), getattr(file.reading, key)
        if getattr(corrected, key) == automatic != decided and decided in offered:
            choices[key] = {**offered, automatic: f"{offered[decided]} (recognised)"}
    return choices
