"""The questions on a column's values, and the order of its times, on the Groups page and in the editor."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QGridLayout, QLayout, QLineEdit, QWidget

from mipgui.data.values.dates import date_text
from mipgui.data.values.doubts import ValueAnswer, ValueDoubt, all_as
from mipgui.data.values.numerals import numeral_of
from mipgui.data.variables import Variable
from mipgui.design.value_questions import ValueQuestion
from mipgui.gui.widgets.elements import button, label, set_tone
from mipgui.gui.widgets.layouts import Part, card, row
from mipgui.gui.widgets.order_list import OrderList
from mipgui.study.cohort_settings import CohortSettings

Answering = Callable[[str, ValueAnswer], object]
"""Is given the column and the answer."""

OTHER_READING = "Read the dates another way"
_BUTTONS_IN_A_ROW = 2


def with_answer(settings: CohortSettings, column: str, answer: ValueAnswer) -> CohortSettings:
    if answer.type:
        return replace(settings, types={**settings.types, column: answer.type})
    if answer.order:
        return replace(settings, order={**settings.order, column: answer.order})
    said = {**settings.read_as.get(column, {}), **answer.read_as}
    return replace(settings, read_as={**settings.read_as, column: said})


def value_card(question: ValueQuestion, answering: Answering) -> QWidget:
    column, doubt = question
    answer = partial(answering, column)
    parts = _choosing(doubt, answer) if doubt.cells else _ordering(question, answer)
    made = card(label(f"{column}: {doubt.ask}", "strong"), *parts, spacing=6)
    made.setProperty("role", "notice")
    set_tone(made, "warning")
    return made


def order_list(column: Variable, answering: Answering, most_rows: int = 8) -> OrderList:
    """A column's values, where each move is an answer."""
    values = OrderList(f"Order of {column.name}", most_rows)
    values.set_value(column.levels)
    values.edited.connect(lambda order: answering(column.name, ValueAnswer(order=order)))
    return values


def _choosing(doubt: ValueDoubt, answer: Callable[[ValueAnswer], object]) -> list[Part]:
    buttons = QGridLayout()
    for at, (name, chosen) in enumerate(doubt.answers.items()):
        buttons.addWidget(button(name, partial(answer, chosen)), *divmod(at, _BUTTONS_IN_A_ROW))
    return [buttons, _typing(doubt.cells, answer)] if len(doubt.cells) == 1 else [buttons]


def _typing(cells: tuple[str, ...], answer: Callable[[ValueAnswer], object]) -> QLayout:
    typed = QLineEdit(placeholderText="Or type what it stands for")
    typed.setAccessibleName(f"What {cells[0]} stands for")
    use = button("Use it", lambda: answer(all_as(cells, typed.text().strip())))
    use.setEnabled(False)
    typed.textChanged.connect(lambda text: use.setEnabled(bool(numeral_of(text) or date_text(text))))
    typed.returnPressed.connect(use.click)
    return row(typed, use)


def _ordering(question: ValueQuestion, answer: Callable[[ValueAnswer], object]) -> list[Part]:
    """Moves are no answer yet, since an order may take several."""
    (confirm, *_), orders = question.doubt.answers, [one.order for one in question.doubt.answers.values()]
    values = OrderList(f"Order of {question.column}", 6)
    values.set_value(orders[0])

    def show_next() -> None:
        orders.append(orders.pop(0))
        values.set_value(orders[0])

    buttons = [button(confirm, lambda: answer(ValueAnswer(order=values.value())))]
    if len(orders) > 1:
        buttons.append(button(OTHER_READING, show_next, "quiet"))
    return [label("Drag any that is out of place.", "muted"), values, row(*buttons, None)]
