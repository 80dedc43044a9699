"""Writing a study's report, alone or in a folder with all its figures and tables."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial
from itertools import takewhile
from pathlib import Path

import msgspec

import mipgui
from mipgui.errors import InputError
from mipgui.files import make_folder, write_atomically
from mipgui.jobs import Job
from mipgui.report.document import Document, chapters
from mipgui.report.dome import dome_table
from mipgui.report.exhibits import FigureExhibit, Section
from mipgui.report.export import csv_bytes, render, table_files
from mipgui.report.html import html_bytes
from mipgui.report.methods import methods_paragraphs, references
from mipgui.report.panel import panel_fasta, panel_table
from mipgui.report.pdf import pdf_bytes
from mipgui.report.phrases import cohort_name, joined
from mipgui.report.sections import answer, sections
from mipgui.study.run import figures_of_merit
from mipgui.study.saved import save_study
from mipgui.study.settings import Settings
from mipgui.study.study import Study
from mipgui.study.study_file import settings_text

_CONTENTS = ".mipgui-contents"
_OWN_NAME = re.compile(r"(figures/|tables/)?[a-z0-9-]+\.(png|svg|csv|fasta)")
_SHORT_LIST = re.compile(r"\[\n((?: +.{1,20},\n){1,6})\]")
_RERUN = (
    "Save this text as study.toml, in the folder that its file names start from, and open it in mipgui or "
    "run “mipgui run study.toml -o results”. The same files, settings and versions give the same numbers."
)

_Figures = Mapping[str, Mapping[str, bytes]]


def write_html(study: Study, path: Path, job: Job) -> None:
    """Write the report as one self-contained page."""
    write_atomically(path, html_bytes(_drawn_document(study, job)))


def write_pdf(study: Study, path: Path, job: Job) -> None:
    """Write the report as A4 pages."""
    write_atomically(path, pdf_bytes(_drawn_document(study, job)))


def write_results(study: Study, folder: Path, job: Job) -> None:
    """Write everything into a folder: first what would be costly to lose, then what takes time to draw."""
    for each in (folder, folder / "figures", folder / "tables"):
        make_folder(each)
    save_study(study, folder / "study.mipgui")
    write_atomically(
        folder / "results.json", msgspec.json.format(msgspec.json.encode(figures_of_merit(study)))
    )
    write_atomically(folder / "study.toml", settings_text(study.settings).encode())
    made = report_sections(study)
    figures = _draw(made, ("png", "svg"), job)
    document = _document(study, made, figures)
    files = {
        "report.html": html_bytes(document),
        "report.pdf": pdf_bytes(document),
        **{f"figures/{key}.{kind}": each[kind] for key, each in figures.items() for kind in each},
        **{f"tables/{name}": csv_bytes(frame) for name, frame in table_files(made).items()},
        **_panel_files(study),
    }
    for name, content in files.items():
        write_atomically(folder / name, content)
    _replace_contents(folder, list(files))


def report_sections(study: Study) -> tuple[Section, ...]:
    """The window's sections, and the methods."""
    if not study.results:
        raise InputError("There is nothing to report for the present choices. Run the analyses first.")
    methods = Section(
        "methods", "Methods", "", methods_paragraphs(study), (dome_table(study),), answers=False
    )
    return (*sections(study), methods)


def _drawn_document(study: Study, job: Job) -> Document:
    made = report_sections(study)
    return _document(study, made, _draw(made, ("png",), job))


def _draw(made: Sequence[Section], formats: Sequence[str], job: Job) -> _Figures:
    exhibits = [each for section in made for each in section.exhibits if isinstance(each, FigureExhibit)]
    job.expect(0.4 * len(exhibits) / max(job.workers.count, 1))
    drawn = job.map("Drawing the figures", [partial(render, each.draw, formats) for each in exhibits])
    return {exhibit.key: files for exhibit, files in zip(exhibits, drawn, strict=True)}


def _document(study: Study, made: tuple[Section, ...], figures: _Figures) -> Document:
    discovery, today = study.grouped[0], date.today()
    cohorts = joined(cohort_name(study, each.name) for each in study.grouped)
    methods = made[-1]
    return Document(
        title=f"Microbiome report: {discovery.case_name} against {discovery.control_name}",
        subtitle=f"{cohorts} · {today.day} {today:%B %Y} · mipgui {mipgui.__version__}",
        answer=answer(study, made),
        chapters=chapters(made, {key: files["png"] for key, files in figures.items()}),
        references=references([*methods.summary, *(each.caption for each in methods.exhibits)]),
        rerun=_RERUN,
        study_file=_SHORT_LIST.sub(_on_one_line, settings_text(_without_folders(study.settings))),
    )


def _on_one_line(items: re.Match[str]) -> str:
    return f"[{' '.join(line.strip() for line in items[1].splitlines()).removesuffix(',')}]"


def _without_folders(settings: Settings) -> Settings:
    """The settings with paths from the files' common folder, since a report is passed on to others."""
    paths = {name: re.split(r"[\\/]", name) for cohort in settings.cohorts for name in cohort.files}
    levels = zip(*(parts[:-1] for parts in paths.values()), strict=False)
    common = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    cohorts = [
        replace(c, files=tuple("/".join(paths[name][common:]) for name in c.files)) for c in settings.cohorts
    ]
    return replace(settings, cohorts=tuple(cohorts))


def _panel_files(study: Study) -> dict[str, bytes]:
    found = study.results.get("biomarkers")
    files = (
        {"panel.csv": csv_bytes(panel_table(found)), "panel.fasta": panel_fasta(study, found).encode()}
        if found
        else {}
    )
    return {name: content for name, content in files.items() if content}


def _replace_contents(folder: Path, names: list[str]) -> None:
    """Remove what an earlier run wrote here and this one did not, which would pass for a current result."""
    with suppress(OSError):
        for name in set((folder / _CONTENTS).read_text(encoding="ascii", errors="replace").split()) - set(
            names
        ):
            if _OWN_NAME.fullmatch(name):
                (folder / name).unlink(missing_ok=True)
    write_atomically(folder / _CONTENTS, "\n".join(names).encode())
