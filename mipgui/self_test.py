"""Proof that an installed copy works: each library that it carries is made to do its real job once."""

import bz2
import gzip
import logging
import lzma
import os
import sys
import tempfile
import time
import traceback
import zipfile
from collections.abc import Callable
from dataclasses import replace
from logging.handlers import BufferingHandler
from pathlib import Path
from unittest.mock import patch

import h5py
import numpy as np
import pandas as pd
import rdata
from scipy.sparse import csr_array

from mipgui import __version__
from mipgui.analyses.predict import predict
from mipgui.archive import rehearsal
from mipgui.data.load import load_cohort
from mipgui.data.reading import FileReading, Reading
from mipgui.design.choices import Choices
from mipgui.design.suggestion import definitions_for
from mipgui.jobs import Job, Workers
from mipgui.learn.models import CLASSIFIERS
from mipgui.locations import EXAMPLE, resource
from mipgui.model_file.archive import read_model
from mipgui.model_file.export import export_model
from mipgui.model_file.trial import try_model
from mipgui.reads.rehearsal import rehearse as rehearse_denoising
from mipgui.reads.taxonomy import METHODS, name_sequences
from mipgui.reads.tree import tree_of
from mipgui.report.export import write_workbook
from mipgui.report.lettered import panels_of, write_lettered
from mipgui.report.looks import Looks
from mipgui.report.results import report_sections, write_results
from mipgui.report.sections import sections
from mipgui.stats.phylogeny import read_branches
from mipgui.study.comparison import Comparison
from mipgui.study.opening import load_study
from mipgui.study.run import figures_of_merit, run_study
from mipgui.study.settings import Settings
from mipgui.study.storage.saved import open_study, save_study
from mipgui.study.study import Study
from mipgui.study.warming import warm_up
from mipgui.system_check import window_problem

_STUDY = "étude.mipgui"
_PATIENCE_SECONDS = 300


class _Failed(Exception):
    """A check gave a wrong answer."""


def run() -> int:
    """Print a line for each check, and give 0 if all pass."""
    print(f"mipgui {__version__} self-test", flush=True)
    with (
        tempfile.TemporaryDirectory(prefix="mipgui ", ignore_cleanup_errors=True) as name,
        Workers(2) as workers,
    ):
        workers.warm(warm_up)
        checks = (
            _read_formats,
            _read_tree_and_text,
            _name_and_build_tree,
            _download,
            _denoise,
            _analyse,
            _analyse_other_outcomes,
            _write_report,
            _share_model,
            _open_window,
        )
        failures = 0
        for check in checks:
            try:
                print(f"ok      {check(Path(name), workers)}", flush=True)
            except Exception:
                print(f"FAILED  {traceback.format_exc()}", flush=True)
                failures += 1
    print("The self-test failed." if failures else "The self-test passed.")
    return int(failures > 0)


def _require(holds: object, failure: str) -> None:
    if not holds:
        raise _Failed(failure)


def _read_formats(folder: Path, workers: Workers) -> str:
    table = pd.read_csv(resource("example", "simulated_a", "counts.tsv"), sep="\t", index_col=0).iloc[
        :40, :12
    ]
    files = _write_formats(table, folder)
    for path in files:
        cohort = load_cohort([path])
        ids = [feature.id for feature in cohort.features]
        read = pd.DataFrame(cohort.counts.toarray().T, index=ids, columns=list(cohort.samples))
        _require(np.array_equal(read.reindex_like(table), table), f"{path.name} was misread.")
    return f"read {', '.join(path.suffix for path in files)}"


def _write_formats(table: pd.DataFrame, folder: Path) -> list[Path]:
    """The same table, features in rows, in every binary format."""
    files = {
        suffix: folder / f"table.{suffix}" for suffix in ("biom", "qza", "xlsx", "rds", "gz", "bz2", "xz")
    }
    with h5py.File(files["biom"], "w") as biom:
        biom["observation/ids"], biom["sample/ids"] = list(table.index), list(table.columns)
        for part in ("data", "indices", "indptr"):
            values = getattr(csr_array(table.to_numpy().T), part)
            biom.create_dataset(f"sample/matrix/{part}", data=values, compression="gzip")
    with zipfile.ZipFile(files["qza"], "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("table/metadata.yaml", "type: FeatureTable[Frequency]\n")
        archive.write(files["biom"], "table/data/feature-table.biom")
    table.to_excel(files["xlsx"], engine="xlsxwriter")
    rdata.write_rds(files["rds"], table.set_axis(table.index.astype(object)).astype(float))
    text = table.to_csv(sep="\t").encode()
    for suffix, packer in {"gz": gzip, "bz2": bz2, "xz": lzma}.items():
        files[suffix].write_bytes(packer.compress(text))
    return list(files.values())


def _analyse(folder: Path, workers: Workers) -> str:
    example = load_study(EXAMPLE).first
    settings = replace(
        example.settings, analyses=example.settings.chosen, choices=example.settings.choices[:2]
    )
    lighter: dict[str, dict[str, object]] = {
        "classify": {"others": tuple(CLASSIFIERS), "repeats": 1},
        "biomarkers": {"runs": 2},
        "transfer": {"random_panels": 0},
    }
    for name, changes in lighter.items():
        settings = settings.with_options(name, replace(settings.options_for(name), **changes))
    usual = replace(example, settings=settings, inputs=example.inputs[:2])
    study = run_study(Study((usual,)), Job(workers))
    merit = figures_of_merit(study)
    _require(merit["classify"]["signal"], "The signal that is planted in the example was not found.")
    _require(merit["taxa"]["differing"], "The taxa that differ in the example were not found.")
    save_study(study, folder / _STUDY)
    _require(figures_of_merit(open_study(folder / _STUDY)) == merit, "The saved study came back changed.")
    auc = merit["classify"]["auc"]
    return f"ran {', '.join(merit)} on {workers.count} workers (AUC {auc:.3f}), and saved the study"


def _analyse_other_outcomes(folder: Path, workers: Workers) -> str:
    example = load_study(EXAMPLE).first
    for column in ("subtype", "pH"):
        definition = definitions_for(example.inputs[0].cohort.variables[column])[0]
        settings = Settings(analyses=("classify", "taxa"), choices=(Choices(column, definition),))
        study = run_study(Study((Comparison(example.inputs[:1], settings),)), Job(workers))
        _require(figures_of_merit(study)["classify"]["signal"], f"The signal of {column} was not found.")
    return "predicted three groups, and a number"


def _read_tree_and_text(folder: Path, workers: Workers) -> str:
    lengths = read_branches("(a:1,b:2,c:10);", ["a", "b", "c"]).lengths
    _require(np.isclose(lengths.sum(), 13), "A tree was misread.")
    sheet = folder / "sheet.csv"
    sheet.write_text("sample,диагноз\nSimA0001,здоровый человек\nSimA0002,больной человек\n", "cp1251")
    reading = Reading(files={sheet.name: FileReading(encoding="cp1251")})
    cohort = load_cohort([resource("example", "simulated_a", "counts.tsv"), sheet], reading)
    _require("диагноз" in cohort.metadata, "Cyrillic text was misread.")
    return "read a tree, and a sheet in a Windows encoding"


def _download(folder: Path, workers: Workers) -> str:
    arrived = rehearsal.rehearse(folder / "reads")
    _require(arrived == (rehearsal.READS, rehearsal.DIAGNOSIS), "A download came back changed.")
    return "downloaded a run from a server on this computer, and resumed it after a cut"


def _name_and_build_tree(folder: Path, workers: Workers) -> str:
    features = [
        feature for feature in load_study(EXAMPLE).inputs[0].cohort.features if feature.lineage.depth > 5
    ]
    lineages = [feature.lineage.down_to("genus") for feature in features]
    ids, sequences = [feature.id for feature in features], [feature.sequence for feature in features]
    reference = folder / "reference.fa.gz"
    entries = (
        f">{';'.join(lineage.names)}\n{sequence}\n"
        for lineage, sequence in zip(lineages, sequences, strict=True)
    )
    reference.write_bytes(gzip.compress("".join(entries).encode()))
    # The user's own trained classifiers stay as they are.
    with patch.dict(os.environ, MIPGUI_CACHE_DIR=str(folder)):
        for method, title in METHODS.items():
            named = name_sequences(sequences, reference, method, Job(workers))
            _require(named == lineages, f"{title} misnamed the sequences that it was trained on.")
    _require(
        read_branches(tree_of(ids, sequences, Job(workers)), ids).placed.all(), "The tree lacks some tips."
    )
    return f"named {len(ids)} sequences by {' and '.join(METHODS.values())}, and built their tree"


def _denoise(folder: Path, workers: Workers) -> str:
    genera, denoised = rehearse_denoising(folder / "made-up reads", Job(workers))
    _require(set(denoised.counts.index) == set(genera), "Denoising did not give the true sequences.")
    named = denoised.taxonomy is not None and denoised.taxonomy["Genus"].to_dict() == genera
    _require(named, "The sequences were given the wrong names.")
    _require(all(sequence in denoised.tree for sequence in genera), "The tree lacks some sequences.")
    return f"denoised made-up reads to their {len(genera)} true sequences, named them and built their tree"


def _write_report(folder: Path, workers: Workers) -> str:
    study, results = open_study(folder / _STUDY), folder / "results"
    write_results(study, results, Job(workers))
    panels = panels_of(sections(study.first), ())
    write_lettered(panels, Looks.for_comparison(study.first), results / "lettered.tiff")
    write_workbook(report_sections(study), results / "tables.xlsx")
    written = {path.suffix for path in results.rglob("*.*") if path.stat().st_size}
    missing = {".html", ".pdf", ".png", ".tiff", ".svg", ".csv", ".xlsx", ".json"} - written
    _require(not missing, f"Nothing was written as {', '.join(missing)}.")
    return "drew the figures, and wrote the report and the tables"


def _share_model(folder: Path, workers: Workers) -> str:
    study, path = open_study(folder / _STUDY), folder / "model.mipmodel"
    written, new = export_model(study, study.first, path).model, study.inputs[1].cohort
    model = read_model(path).model
    scores = predict(model, new).headline.columns["score"]
    _require(scores == predict(written, new).headline.columns["score"], "The model file gave other scores.")
    performance = try_model(model, study.inputs[1], study.first.settings.choices[1]).performance
    _require(performance.verdict.signal, "The model file did not hold in the example's second cohort.")
    return f"wrote a model file, and tested it in another cohort (AUC {performance.estimate.value:.3f})"


def _open_window(folder: Path, workers: Workers) -> str:
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    _require(not (problem := window_problem()), str(problem))
    from PySide6.QtCore import QSettings
    from PySide6.QtGui import QPixmap

    from mipgui.gui.app import make_application
    from mipgui.gui.steps import STEPS
    from mipgui.gui.widgets.figure_view import FigureView
    from mipgui.gui.widgets.tabs import Tabs
    from mipgui.gui.window import Window

    # The user's own list of recent studies and window size stay as they are.
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    application = make_application()
    errors = BufferingHandler(capacity=1000)
    errors.setLevel(logging.ERROR)
    logging.getLogger().addHandler(errors)
    sys.excepthook = lambda kind, error, trace: logging.error("In the window", exc_info=error)
    window = Window(workers)
    window.show()
    window.keeper.open(folder / _STUDY)
    _settle(application.processEvents)
    for step, name in enumerate(STEPS):
        window.go(step)
        _settle(application.processEvents)
        _require(window.step == step, f"The {name} page did not open. {window.problem.text()}")
    window.page.findChildren(Tabs)[0].setCurrentIndex(1)
    _settle(application.processEvents)
    drawn = any(view.image is not None for view in window.page.findChildren(FigureView))
    window.close()
    _settle(application.processEvents)
    _require(not errors.buffer, "\n".join(map(errors.format, errors.buffer)))
    _require(drawn, "The Results page shows no figure.")
    _require(not QPixmap(str(resource("icon.svg"))).isNull(), "The window's icons cannot be drawn.")
    return f"opened the window ({application.platformName()}) on every page"


def _settle(process_events: Callable[[], None]) -> None:
    """Let the window work until it has been idle for a moment."""
    from mipgui.gui.tasks import all_idle

    deadline, quiet = time.monotonic() + _PATIENCE_SECONDS, 0
    while quiet < 10:
        _require(time.monotonic() < deadline, "The window never finished its work.")
        process_events()
        time.sleep(0.01)
        quiet = quiet + 1 if all_idle() else 0
