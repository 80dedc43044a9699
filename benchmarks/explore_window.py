"""How quickly the Explore step redraws, and what it takes at 5,000 samples.

Run it on a quiet machine. With no display, set QT_QPA_PLATFORM=offscreen.
"""

import resource
import statistics
import tempfile
import time
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.cohorts import files_of, groups_of
from benchmarks.window import longest_pause
from mipgui.data.cohort import Cohort
from mipgui.data.load import load_cohort
from mipgui.gui.app import make_application
from mipgui.gui.steps import EXPLORE
from mipgui.gui.widgets.controls import Choice
from mipgui.gui.window import Window
from mipgui.jobs import Workers
from mipgui.study.cohort_settings import CohortSettings
from mipgui.study.comparison import Comparison
from mipgui.study.inputs import Input
from mipgui.study.settings import Settings
from mipgui.study.study import Study
from tests.gui.user import User, settle, until, use_home
from tests.stats.vegan.oracle import random_tree

_CHANGES = (
    ("Composition", "Rank", ("phylum", "class", "order", "family", "species", "feature")),
    ("Composition", "Group by", ("", "Read depth") * 3),
    ("Diversity", "Group by", ("", "Read depth") * 3),
    ("Rarefaction", "Colour by", ("", "Read depth") * 3),
    ("Ordination", "Colour by", ("", "Read depth") * 3),
)


def _open(user: User, name: str, cohort: Cohort) -> None:
    inputs = (Input(CohortSettings(name), cohort),)
    study = Study((Comparison(inputs, Settings(choices=(groups_of(name),))),))
    user.window.keeper._replace(lambda wizard: study, name)
    settle()


def _redraw(user: User, box: Choice, value: str) -> tuple[float, float]:
    """Seconds on the clock and of CPU, from a choice to its picture."""
    panel = user.window.page.panel
    before, wall, cpu = panel.figure.image, time.perf_counter(), time.process_time()
    box.set_value(value)
    box.edited.emit(value)
    until(lambda: panel.figure.image is not before)
    took = time.perf_counter() - wall, time.process_time() - cpu
    settle()
    return took


def redraws(user: User) -> None:
    _open(user, "pd_wallen1", load_cohort(files_of("pd_wallen1")))
    user.step("Explore")
    for tab, control, values in _CHANGES:
        user.tab(tab)
        box = user.control(control)
        walls, cpus = zip(
            *(_redraw(user, box, each) for each in values if box.findData(each) >= 0), strict=True
        )
        print(
            f"{tab}, {control}: median {statistics.median(walls):.3f} s, longest {max(walls):.3f} s "
            f"(CPU {statistics.median(cpus):.3f} and {max(cpus):.3f})"
        )


def _five_thousand() -> Cohort:
    """Samples of ibs_agp drawn again and again, each time with a random half of their reads, and a tree."""
    source, rng = load_cohort(files_of("ibs_agp")), np.random.default_rng(0)
    drawn = source.take_samples(rng.integers(len(source.samples), size=5000))
    drawn.counts.data = rng.binomial(drawn.counts.data.astype(int), 0.5).astype(float)
    drawn.counts.eliminate_zeros()
    names = tuple(f"s{number}" for number in range(5000))
    related = sorted(source.features, key=lambda each: each.lineage)
    tree = random_tree([each.id for each in related], rng)
    return replace(drawn, samples=names, metadata=drawn.metadata.set_axis(names), tree=tree)


def large(user: User) -> None:
    cohort = _five_thousand()
    _open(user, "ibs_agp", cohort)
    start, cpu = time.perf_counter(), time.process_time()
    pauses = [longest_pause(partial(user.window.go, EXPLORE))]
    print(
        f"5,000 samples: drawn in {time.perf_counter() - start:.1f} s (CPU {time.process_time() - cpu:.1f})"
    )
    tabs = user.window.page.tabs
    pauses += [longest_pause(partial(tabs.setCurrentIndex, index)) for index in range(1, tabs.count())]
    print("Longest pause on each tab:", ", ".join(f"{each:.2f} s" for each in pauses))
    print(f"Most memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        use_home(home)
        make_application()
        window = Window(Workers(0))
        window.resize(1280, 720)
        window.show()
        window.prepare()
        settle()
        redraws(User(window))
        large(User(window))
        window.keeper.close()
