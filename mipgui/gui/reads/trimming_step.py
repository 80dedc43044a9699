"""The second step from FASTQ files: the trimming, the taxonomy reference and where the result goes."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Signal
from PySide6.QtWidgets import QWidget

from mipgui.errors import InputError
from mipgui.figures.reads import draw_quality
from mipgui.gui.dialogs import choose_file, choose_folder
from mipgui.gui.widgets.elements import button, label
from mipgui.gui.widgets.figure_view import FigureView
from mipgui.gui.widgets.layouts import card, column, row, scrolling
from mipgui.gui.widgets.notice import Notice
from mipgui.gui.widgets.option_form import OptionForm
from mipgui.options import options_of
from mipgui.reads.advice import cautions, findings, require_workable
from mipgui.reads.reference import require_reference
from mipgui.reads.saving import unused_folder
from mipgui.reads.settings import Trimming
from mipgui.reads.survey import Survey

_NO_REFERENCE = "None, so the ASVs will have no names. SILVA's DADA2 training set gives them."


class TrimmingStep(QWidget):
    """Starts at the suggested trimming. ``workable`` says whether a run could give anything."""

    changed = Signal()

    def __init__(self, survey: Survey, suggested: Trimming, folder: Path) -> None:
        super().__init__()
        self.survey = survey
        self.reference: Path | None = None
        self._suggested = suggested
        shown = [name for name in options_of(Trimming) if survey.paired or not name.endswith("reverse")]
        self.form = OptionForm(suggested, only=shown, columns=len(shown))
        self.form.edited.connect(self._advise)
        self.figure = FigureView("Quality by position", 250)
        self.notice, self._reference_notice = Notice(), Notice()
        self._findings = label(role="muted")
        self._restore = button("Use the suggestion", self._use_suggestion, "quiet")
        self.choose_reference = button("Taxonomy reference…", self._choose_reference)
        self._forget = button("Use none", partial(self._set_reference, None), "quiet")
        self._reference_name, self._output_name = label(role="muted"), label(role="muted")
        choose_output = button("Save in…", self._choose_output)
        choose_output.setFixedWidth(self.choose_reference.sizeHint().width())
        trimming = card(self.figure, self.form, row(self._findings, self._restore))
        self.setLayout(
            column(
                scrolling(column(trimming, None)),
                self.notice,
                row(self.choose_reference, self._reference_name, self._forget),
                self._reference_notice,
                row(choose_output, self._output_name),
            )
        )
        saved = Path(str(QSettings().value("reference", "")))
        self._set_reference(saved if saved.is_file() else None)
        self.save_under(folder)
        self._advise()

    @property
    def trimming(self) -> Trimming:
        return self.form.settings

    def save_under(self, folder: Path) -> None:
        self.output = unused_folder(folder)
        self._output_name.setText(str(self.output))

    def _use_suggestion(self) -> None:
        self.form.show_settings(self._suggested)
        self._advise()

    def _advise(self) -> None:
        self.figure.show_figure(partial(draw_quality, self.survey, self.trimming))
        self._restore.setVisible(self.trimming != self._suggested)
        try:
            require_workable(self.survey, self.trimming)
        except InputError as error:
            self.workable = False
            self._findings.setText("")
            self.notice.say(str(error))
        else:
            self.workable = True
            self._findings.setText(" ".join(findings(self.survey, self.trimming)))
            self.notice.say("\n".join(cautions(self.survey, self.trimming)), "warning")
        self.changed.emit()

    def _choose_reference(self) -> None:
        if path := choose_file(self, "Choose a DADA2 training set, such as SILVA 138"):
            try:
                require_reference(path)
            except InputError as error:
                self._reference_notice.say(str(error))
            else:
                self._set_reference(path)

    def _set_reference(self, path: Path | None) -> None:
        self.reference = path
        QSettings().setValue("reference", str(path or ""))
        self._reference_name.setText(path.name if path else _NO_REFERENCE)
        self._reference_notice.say("")
        self._forget.setVisible(path is not None)

    def _choose_output(self) -> None:
        if folder := choose_folder(self, "Choose where the tables go"):
            self.save_under(folder)
