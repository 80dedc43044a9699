"""Writing a study's report, alone or in a folder with all its figures and tables."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path

import msgspec

import mipgui
from mipgui.errors import InputError
from mipgui.files import make_folder, write_atomically
from mipgui.jobs import Job
from mipgui.report.document import Document, chapters
from mipgui.report.dome import dome_table
from mipgui.report.exhibits import FigureExhibit, Section
from mipgui.report.export import csv_bytes, table_files
from mipgui.report.html import html_bytes
from mipgui.report.methods import methods_paragraphs, statistics_text
from mipgui.report.panel import panel_fasta, panel_table
from mipgui.report.pdf import pdf_bytes
from mipgui.report.phrases import cohort_name, joined
from mipgui.report.references import references
from mipgui.report.rendering import render
from mipgui.report.rerun import RERUN, printed_settings
from mipgui.report.sections import answer, sections
from mipgui.study.run import figures_of_merit
from mipgui.study.saved import save_study
from mipgui.study.study import Study
from mipgui.study.study_file import settings_text

_SECONDS_A_FIGURE = 0.3
_CONTENTS = ".mipgui-contents"
_OWN_NAME = re.compile(r"(figures/|tables/)?[a-z0-9-]+\.(png|svg|csv|fasta)")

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
    checklist = (dome_table(study),) if statistics_text(study) else ()
    methods = Section("methods", "Methods", "", methods_paragraphs(study), checklist, answers=False)
    return (*sections(study), methods)


def _drawn_document(study: Study, job: Job) -> Document:
    made = report_sections(study)
    return _document(study, made, _draw(made, ("png",), job))


def _draw(made: Sequence[Section], formats: Sequence[str], job: Job) -> _Figures:
    exhibits = [each for section in made for each in section.exhibits if isinstance(each, FigureExhibit)]
    job.expect(_SECONDS_A_FIGURE * len(exhibits) / max(job.workers.count, 1))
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
        rerun=RERUN,
        study_file=printed_settings(study.settings),
    )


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
        earlier = (folder / _CONTENTS).read_text(encoding="ascii", errors="replace").split()
        for name in set(earlier) - set(names):
            if _OWN_NAME.fullmatch(name):
                (folder / name).unlink(missing_ok=True)
    write_atomically(folder / _CONTENTS, "\n".join(names).encode())
