"""Writing a study's report: alone, with all else that may be shared, or with the samples' data too."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path

import msgspec

import mipgui
from mipgui.data.phrases import joined
from mipgui.errors import InputError
from mipgui.files import write_atomically
from mipgui.jobs import Job
from mipgui.report.document import Report, chapters
from mipgui.report.exhibits import FigureExhibit, Section
from mipgui.report.export import csv_bytes, table_files
from mipgui.report.feature_ids import feature_ids
from mipgui.report.folder import NUMBERS, SAVED, ResultsFolder
from mipgui.report.html import html_bytes
from mipgui.report.identities import Identities
from mipgui.report.italics import latin_names
from mipgui.report.looks import Looks
from mipgui.report.methods import cited_in, methods_ris, methods_sections, methods_text
from mipgui.report.pdf.pages import fitted, pdf_bytes
from mipgui.report.phrases import cohort_name
from mipgui.report.placing import HEADINGS
from mipgui.report.rendering import INLAID, Drawn, render
from mipgui.report.rerun import printed_settings
from mipgui.report.sections import PRESENTATIONS, cautions, sections
from mipgui.report.sharing import for_sharing
from mipgui.report.side_by_side import side_by_side
from mipgui.study.comparison import Comparison
from mipgui.study.run import figures_of_merit
from mipgui.study.standings import standings
from mipgui.study.study import Study
from mipgui.study.study_file import study_text

_SECONDS_A_FIGURE = 0.3
_SETTINGS = "study.toml"
FOR_SHARING = "for-sharing"
NUMBERS_ALONE = (NUMBERS,)
EVERYTHING = (
    SAVED,
    NUMBERS,
    _SETTINGS,
    "report.html",
    "report.pdf",
    "figures/",
    "tables/",
    f"{FOR_SHARING}/",
)
"""The names that a folder of results needs for itself."""

_Figures = Mapping[str, Drawn]


def write_html(study: Study, path: Path, job: Job) -> None:
    """Write the report as one self-contained page."""
    write_atomically(path, html_bytes(_drawn_document(study, "png", job)))


def write_pdf(study: Study, path: Path, job: Job) -> None:
    """Write the report as A4 pages."""
    write_atomically(path, pdf_bytes(_drawn_document(study, INLAID, job)))


def write_for_sharing(study: Study, folder: Path, job: Job) -> None:
    """Write the report, the figures, and the tables of taxa and statistics."""
    ResultsFolder(folder).write(_shared_files(study, report_sections(study), _own_files(study), job))


def write_results(study: Study, folder: Path | ResultsFolder, job: Job) -> None:
    """Write everything, with what may be shared in a folder of its own as well.

    The study is costly to lose, so it is kept whatever becomes of the drawing.
    """
    if isinstance(folder, Path):
        folder = ResultsFolder(folder)
    with ThreadPoolExecutor(1) as thread:
        saving = thread.submit(folder.keep_study, study)
        made, texts = report_sections(study), _own_files(study)
        shared = _shared_files(study, made, texts, job)
    files = {
        **shared,
        **{f"{FOR_SHARING}/{name}": content for name, content in shared.items()},
        SAVED: saving.result().read_bytes(),
        NUMBERS: numbers_bytes(study),
        _SETTINGS: study_text(study.spelled_out).encode(),
        **_tables(made),
        **texts,
    }
    if scores := [section for section in made if section.is_personal]:
        files["new-samples.html"] = page_bytes("Scores of new samples", scores)
    folder.write(files)


def page_bytes(title: str, made: Sequence[Section]) -> bytes:
    """Sections with no figures, as a page of their own."""
    document = Report(title, _dated(), (), (), chapters(made, {}), (), "", "")
    return html_bytes(document.with_main(document.leading_keys))


def shared_sections(study: Study) -> tuple[Section, ...]:
    """The report's sections, as they may be passed on."""
    return for_sharing(report_sections(study), Identities(study.comparisons))


def _shared_files(
    study: Study, made: Sequence[Section], texts: Mapping[str, bytes], job: Job
) -> dict[str, bytes]:
    identities = Identities(study.comparisons)
    shared = for_sharing(made, identities)
    figures = _draw(shared, ("png", "svg", INLAID), job)
    document = _document(study, shared, figures, identities)
    drawn = [exhibit for section in made for exhibit in section.exhibits if exhibit.key in figures]
    ids = feature_ids(study.inputs, drawn)
    return {
        "report.html": html_bytes(document),
        "report.pdf": pdf_bytes(document),
        **{
            f"figures/{key}.{kind}": each.files[kind]
            for key, each in figures.items()
            for kind in ("png", "svg")
        },
        **({"figures/feature-ids.csv": csv_bytes(ids)} if len(ids) else {}),
        **_tables(shared),
        **{name: identities.masked(text.decode()).encode() for name, text in texts.items()},
    }


def _tables(made: Sequence[Section]) -> dict[str, bytes]:
    return {f"tables/{name}": csv_bytes(frame) for name, frame in table_files(made).items()}


def _dated() -> str:
    today = date.today()
    return f"{today.day} {today:%B %Y} · mipgui {mipgui.__version__}"


def numbers_bytes(study: Study) -> bytes:
    """What ``results.json`` holds."""
    return msgspec.json.format(msgspec.json.encode(figures_of_merit(study)))


def report_sections(study: Study) -> tuple[Section, ...]:
    """For each reported comparison, the window's sections and the methods, after a table of them all."""
    if not study.reported:
        raise InputError("There is nothing to report for the present choices. Run the analyses first.")
    made, found = list(filter(None, [side_by_side(study)])), standings(study)
    for comparison in study.reported:
        own = sorted(sections(comparison, found.get(comparison.name)), key=lambda each: each.key != "data")
        looks = Looks.for_comparison(comparison)
        made += [_placed(each, comparison, study, looks) for each in (*own, *methods_sections(comparison))]
    return tuple(made)


def _prefix(comparison: Comparison, study: Study) -> str:
    """What keeps a comparison's keys and files apart from the first one's."""
    return "" if comparison is study.first else f"comparison-{study.comparisons.index(comparison) + 1}-"


def _placed(section: Section, comparison: Comparison, study: Study, looks: Looks) -> Section:
    """A section as the report has it. Only the first of several comparisons is told in the main part."""
    prefix, card = _prefix(comparison, study), section.card
    title = HEADINGS.get(section.key, section.title)
    finished = (looks.figure(each) if isinstance(each, FigureExhibit) else each for each in section.exhibits)
    return replace(
        section,
        key=prefix + section.key,
        title=f"{comparison.name}: {title}" if len(study.reported) > 1 else title,
        exhibits=tuple(replace(each, key=prefix + each.key) for each in finished),
        card=card and card.with_prefix(prefix),
        supplementary=section.supplementary or comparison is not study.reported[0],
    )


def _drawn_document(study: Study, format: str, job: Job) -> Report:
    identities = Identities(study.comparisons)
    shared = for_sharing(report_sections(study), identities)
    return _document(study, shared, _draw(shared, (format,), job), identities)


def _draw(made: Sequence[Section], formats: Sequence[str], job: Job) -> _Figures:
    exhibits = [each for section in made for each in section.exhibits if isinstance(each, FigureExhibit)]
    job.expect(_SECONDS_A_FIGURE * len(exhibits) / max(job.workers.count, 1))
    drawn = job.map("Drawing the figures", [partial(render, each.draw, formats) for each in exhibits])
    return {exhibit.key: files for exhibit, files in zip(exhibits, drawn, strict=True)}


def _document(study: Study, made: tuple[Section, ...], figures: _Figures, identities: Identities) -> Report:
    first = study.reported[0]
    cohorts = joined(cohort_name(first, each.name) for each in study.inputs)
    methods = [each for each in made if each.key.endswith("methods")]
    cited = cited_in([section for section in methods if not section.supplementary])
    samples = first.records[0].samples
    subject = samples.outcome.title if samples else first.inputs[0].name
    if len(study.reported) > 1:
        subject = f"{first.name}, the first of {len(study.reported)} comparisons"
    main = [each for each in made if not each.supplementary]
    rerun, study_file = printed_settings(study, identities)
    document = Report(
        title=f"Microbiome report: {subject}",
        subtitle=f"{cohorts} · {_dated()}",
        cards=tuple(each.card for each in main if each.card),
        cautions=cautions(main),
        chapters=chapters(made, figures),
        references=cited,
        rerun=rerun,
        study_file=study_file,
        further_references=tuple(work for work in cited_in(methods) if work not in cited),
        latin=latin_names(study.inputs),
    )
    return fitted(document)


def _own_files(study: Study) -> dict[str, bytes]:
    """Each comparison's text files: its methods, and what analyses add, such as the panel's sequences."""
    files: dict[str, bytes] = {}
    for comparison in study.reported:
        texts = {"methods.txt": methods_text(comparison).encode(), "references.ris": methods_ris(comparison)}
        for analysis, result in comparison.results.items():
            texts |= PRESENTATIONS[analysis].files(comparison, result)
        files |= {_prefix(comparison, study) + name: content for name, content in texts.items()}
    return files
