"""Adding cohorts and their files, and correcting how the files are read."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from mipgui.data.groups import Groups
from mipgui.data.load import Examined, ExaminedFile
from mipgui.data.reading import ROLES, FileReading, Reading
from mipgui.gui.controls import Text
from mipgui.gui.correction import correction
from mipgui.gui.document import Document, Draft
from mipgui.gui.files import ask, choose_files
from mipgui.gui.option_form import OptionForm
from mipgui.gui.pages.page import Forward, Page
from mipgui.gui.parts import (
    Fold,
    Notice,
    Part,
    Tabs,
    badge,
    boxed,
    button,
    card,
    column,
    label,
    refill,
    row,
    rule,
)
from mipgui.gui.reads_dialog import ReadsDialog
from mipgui.gui.steps import GROUPS

_FORMATS = (
    "A count table, its taxonomy and a sheet of samples, in any order and as you received them: QIIME 2, "
    "DADA2, BIOM, mothur, MetaPhlAn, Kraken, Excel, CSV and more."
)
_DISCOVERY = "The classifier and the biomarkers are learned from this cohort."
_TEST = "Kept apart, to test what was learned from the discovery cohort."
_MOST_IDS_LISTED = 200
_MOST_FILES_LISTED = 8


class DataPage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._shown: object = None
        self._unfolded = ""
        self.tabs = Tabs("Cohorts")
        self.tabs.currentChanged.connect(lambda index: document.select(document.drafts[index]))
        self.name = Text("Cohort name")
        self.name.setFixedWidth(220)
        self.name.setMaxLength(60)
        self.name.edited.connect(self._rename)
        self._purpose = label(role="muted")
        self._promote = button(
            "Make it the discovery cohort", lambda: document.make_discovery(self._draft), "quiet"
        )
        self._remove = button("Remove cohort", self._remove_cohort, "quiet")
        self.refusal, self.summary = Notice(), Notice()
        self._files = column(spacing=12)
        about = row(
            label("Name", "strong", wrap=False), self.name, self._purpose, self._promote, self._remove
        )
        body = column(about, self.refusal, self.summary, self._files, None, spacing=12)
        self._add = button(
            "Add a test cohort", document.add_cohort, tip="Another study of the same two groups."
        )
        purpose = "Add your files. A second cohort is optional, and shows whether the result holds elsewhere."
        self.lay_out("Data", purpose, body, self._add, tabs=self.tabs)

    @property
    def _draft(self) -> Draft:
        return self._document.current

    def refresh(self) -> None:
        drafts, draft = self._document.drafts, self._draft
        self.tabs.set_names(
            cohort_names(drafts, lambda d: d.cohort or d.unread or d.is_empty), drafts.index(draft)
        )
        self.name.set_value(draft.settings.name)
        self._purpose.setText(_DISCOVERY if draft is drafts[0] else _TEST)
        self._promote.setVisible(draft is not drafts[0])
        self._remove.setVisible(len(drafts) > 1)
        shown = (draft, id(draft.examined), draft.settings.files, draft.unread)
        if shown != self._shown:
            self._shown = shown
            self.refusal.say("")
            self._show_summary(draft)
            refill(self._files, self._parts(draft))

    def forward(self) -> Forward:
        return self.next_step(GROUPS, self._document.data_obstacle())

    def add_files(self, paths: Sequence[Path]) -> None:
        """A folder stands for the files in it."""
        listed = [sorted(path.glob("[!.]*")) if path.is_dir() else [path] for path in paths]
        if paths and self._has_its_files():
            self._document.add_files(
                self._draft, [each for part in listed for each in part if not each.is_dir()]
            )

    def _has_its_files(self) -> bool:
        """Whether the cohort can be read again. If not, trying would lose the data that the study holds."""
        draft = self._draft
        missing = [name for name in draft.settings.files if not Path(name).is_file()]
        if draft.cohort is None or not missing:
            return True
        self.refusal.say(
            f"This cohort's data is safe in the study, but {missing[0]} is not on this computer, so its "
            "files cannot be changed. To use other files, add a cohort and remove this one.",
            "warning",
        )
        return False

    def _change(self, **changes: Any) -> None:
        if self._has_its_files():
            self._document.set_cohort(self._draft, replace(self._draft.settings, **changes))

    def _reread(self) -> None:
        if self._has_its_files():
            self._document.reread(self._draft)

    def _rename(self, name: str) -> None:
        draft = self._draft
        taken = any(each.settings.name == name for each in self._document.drafts if each is not draft)
        self.refusal.say(
            f"Another cohort is already named “{name}”. Give each its own name." if taken else ""
        )
        if name and not taken:
            self._document.set_cohort(draft, replace(draft.settings, name=name))
        self.name.set_value(draft.settings.name)

    def _remove_cohort(self) -> None:
        draft = self._draft
        question, detail = f"Remove “{draft.settings.name}” from the study?", "Its files are not touched."
        if draft.is_empty or ask(self, question, detail, ["Remove", "Cancel"]) == "Remove":
            self._document.remove_cohort(draft)

    def _denoise(self) -> None:
        dialog = ReadsDialog(self)
        if dialog.exec():
            files = tuple(map(str, dialog.files))
            settings = replace(self._draft.settings, files=files, reading=Reading(), origin=dialog.methods)
            self._document.set_cohort(self._draft, settings)
        dialog.deleteLater()

    def _show_summary(self, draft: Draft) -> None:
        examined, reading = draft.examined, draft.settings.reading
        if draft.unread:
            self.summary.say("Reading the files…", "plain")
        elif examined is not None:
            actions = {}
            if examined.repairs and not reading.repair_ids:
                actions["Repair the ids"] = partial(self._change, reading=replace(reading, repair_ids=True))
            self.summary.say(
                examined.problem or examined.summary, "problem" if examined.problem else "good", actions
            )
        elif draft.cohort is not None:
            size = f"{len(draft.cohort.samples):,} samples and {len(draft.cohort.features):,} features"
            reread = {"Read the files again": self._reread}
            self.summary.say(f"{size}, held in the saved study.", "good", reread)
        else:
            self.summary.say("")

    def _parts(self, draft: Draft) -> list[Part]:
        if draft.is_empty:
            return [self._drop_zone(large=True)]
        examined = draft.examined
        if examined is None and draft.cohort is not None:
            lines = [partial(_file_line, each.name, each.summary) for each in draft.cohort.sources]
        else:
            found = sorted(examined.files if examined else (), key=lambda file: not file.problem)
            paths = set(map(Path, draft.settings.files))
            unseen = paths - {file.path for file in found}
            lines = [partial(self._file, file) for file in found if file.path in paths]
            lines += [partial(self._unread_file, path) for path in sorted(unseen)]
        parts = _ruled(lines[:_MOST_FILES_LISTED])
        if rest := lines[_MOST_FILES_LISTED:]:
            clear = button("Remove all", partial(self._keep_files, ()), "quiet")
            more = Fold(f"{len(rest):,} more", lambda: boxed(column(*_ruled(rest), spacing=8)))
            parts += [rule(), more, row(None, clear)]
        return [card(*parts, spacing=8), *self._joining(draft), self._drop_zone(large=False)]

    def _keep_files(self, files: tuple[str, ...]) -> None:
        # With no file left, nothing that was said about them should bind the next ones.
        afresh = {"reading": Reading(), "groups": Groups(), "origin": ""}
        self._change(files=files, **({} if files else afresh))

    def _remove_button(self, path: Path) -> QWidget:
        others = tuple(each for each in self._draft.settings.files if Path(each) != path)
        made = button("Remove", partial(self._keep_files, others), "quiet")
        made.setAccessibleName(f"Remove {path.name}")
        return made

    def _unread_file(self, path: Path) -> QWidget:
        return _file_line(path.name, "", self._remove_button(path))

    def _file(self, file: ExaminedFile) -> QWidget:
        role = file.reading.role
        tone = "problem" if file.problem else "plain" if role in ("auto", "ignore") else "good"
        names = {**ROLES, "auto": "Not recognised", "ignore": "Not used"}
        corrected = self._draft.settings.reading.files.get(file.name, FileReading())
        fold = Fold(
            "Preview and correct", partial(correction, file, corrected, partial(self._correct, file.name))
        )
        fold.set_open(file.name == self._unfolded)
        line = _file_line(file.name, file.summary, badge(names[role], tone), self._remove_button(file.path))
        repeated = self._draft.examined is not None and file.problem == self._draft.examined.problem
        return boxed(column(line, Notice().say("" if repeated else file.problem), fold, spacing=2))

    def _correct(self, name: str, corrected: FileReading) -> None:
        reading = self._draft.settings.reading
        files = {
            key: each for key, each in {**reading.files, name: corrected}.items() if each != FileReading()
        }
        self._unfolded = name
        self._change(reading=replace(reading, files=files))

    def _joining(self, draft: Draft) -> list[Part]:
        """What reading left over or repaired, and the choices that bear on it."""
        examined, reading = draft.examined or Examined(()), draft.settings.reading
        parts: list[Part] = [label(note, "muted") for note in (draft.cohort.notes if draft.cohort else ())]
        for title, ids in {
            "Samples with counts but no metadata": examined.only_in_table,
            "Metadata rows with no counts": examined.only_in_metadata,
            "Ids that differ only in how they were saved": [
                f"{a} → {b}" for a, b in examined.repairs.items()
            ],
            "Ids used more than once": examined.duplicates,
        }.items():
            if ids:
                listed = ", ".join(ids[:_MOST_IDS_LISTED]) + ", …" * (len(ids) > _MOST_IDS_LISTED)
                parts.append(Fold(f"{title} ({len(ids):,})", partial(label, listed)))
        offered = {"repair_ids": examined.repairs, "duplicates": examined.duplicates}
        relevant = [
            key for key, ids in offered.items() if ids or getattr(reading, key) != getattr(Reading(), key)
        ]
        if relevant:
            form = OptionForm(reading, relevant, columns=2)
            form.edited.connect(lambda edited: self._change(reading=edited))
            parts.append(form)
        return [card(label("How the files were joined", "strong"), *parts, spacing=6)] if parts else []

    def _drop_zone(self, large: bool) -> QWidget:
        title = "Add a count table, taxonomy or sample sheet"
        choose = button("Choose files…", lambda: self.add_files(choose_files(self, title)), "primary" * large)
        if not large:
            return boxed(row(label("Drop more files here", "muted"), choose, margin=12), "drop")
        texts = [label("Drop your files here", "title"), label(_FORMATS, "muted")]
        for text in texts:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = row(None, choose, button("Start from FASTQ files…", self._denoise), None)
        return boxed(column(*texts, buttons, spacing=16, margin=80), "drop")


def cohort_names(drafts: Sequence[Draft], is_sound: Callable[[Draft], object]) -> list[str]:
    """The cohorts' tabs, which say which is the discovery cohort and which need attention."""
    return [
        draft.settings.name
        + " (discovery)" * (draft is drafts[0] and len(drafts) > 1)
        + " – needs attention" * (not is_sound(draft))
        for draft in drafts
    ]


def _ruled(lines: Sequence[Callable[[], QWidget]]) -> list[Part]:
    parts: list[Part] = [part for make in lines for part in (rule(), make())]
    return parts[1:]


def _file_line(name: str, summary: str, *beside: Part) -> QWidget:
    return boxed(
        column(row(label(name, "strong"), *beside), *[label(summary, "muted")] * bool(summary), spacing=0)
    )
