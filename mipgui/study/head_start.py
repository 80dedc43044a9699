"""The start of a command, which has no user's pauses to hide its imports in."""

from concurrent.futures import Future
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from mipgui.data.cohort import Cohort
from mipgui.errors import InputError
from mipgui.jobs import Workers
from mipgui.study.cohort_settings import located, parse_cohort
from mipgui.study.toml_values import read_toml, tables_in
from mipgui.study.warming import warm_up

_TO_DRAW = ("mipgui.report.results", "matplotlib.backends.backend_pdf", "matplotlib.backends.backend_svg")


def start_for_one_run(workers: Workers, study_file: Path, draws: bool) -> dict[str, Cohort]:
    """Get the workers ready, and give by name the cohorts that they could read in the meantime."""
    if not workers.can_be_copies:
        workers.warm(warm_up)
        return {}
    workers.start_as_copies()
    reading = _start_reading(study_file, workers) if study_file.is_file() else {}  # A pipe is read once.
    for module in _TO_DRAW if draws else ():
        import_module(module)
    warm_up()
    read = {name: cohort.result() for name, cohort in reading.items() if not cohort.exception()}
    workers.start_as_copies()
    return read


def _start_reading(study_file: Path, workers: Workers) -> dict[str, Future[Cohort]]:
    """Whatever is wrong with the file, or with a cohort, is left to be met when the study is opened."""
    with suppress(InputError, OSError, ValueError):
        tables = enumerate(tables_in(read_toml(study_file).get("cohort", []), "cohort", ""), 1)
        cohorts = [located(parse_cohort(table, number, ""), study_file) for number, table in tables]
        return {cohort.name: workers.submit(cohort.read) for cohort in cohorts}
    return {}
