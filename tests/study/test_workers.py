"""Where the work runs, and in what order it ends, changes no result."""

import threading
from dataclasses import replace

import numpy as np
import pytest

from mipgui.analyses.classify import ClassifyOptions
from mipgui.analyses.cohorts.transfer import TransferOptions
from mipgui.analyses.grid import CompareOptions
from mipgui.analyses.ratios import RatioOptions
from mipgui.analyses.registry import ANALYSES
from mipgui.analyses.search import BiomarkerOptions
from mipgui.data.simulation import simulate
from mipgui.errors import InputError
from mipgui.jobs import Job, Workers
from mipgui.reads.rehearsal import rehearse
from mipgui.report.sections import cards
from mipgui.study.lanes import Lanes
from mipgui.study.run import run_study
from mipgui.study.study import Study
from tests.simulated import SIMULATED_GROUPS, comparison_of, finish, inline

OPTIONS = {
    "classify": ClassifyOptions(repeats=1),
    "biomarkers": BiomarkerOptions(runs=1),
    "transfer": TransferOptions(random_panels=1),
    "compare": CompareOptions(levels=("genus",), scales=("log",), merges=("sum",), reductions=("none",)),
}


def every_analysis():
    first, *others = (simulate(seed, 5, 5, 20, 2, prefix=f"S{seed}") for seed in range(3))
    acetate = np.random.default_rng(0).random(10).round(3).astype(str)
    first = replace(first, metadata=first.metadata.assign(acetate=acetate))
    ticked = tuple(name for name, analysis in ANALYSES.items() if not analysis.accompanies)
    ratio = RatioOptions({"r": {"of": (first.features[0].id,), "over": (first.features[1].id,)}})
    comparison = comparison_of(first, *others, analyses=ticked, options={**OPTIONS, "ratios": ratio})
    choices = (replace(SIMULATED_GROUPS, measurements=("acetate",)), SIMULATED_GROUPS, SIMULATED_GROUPS)
    return replace(comparison, settings=replace(comparison.settings, choices=choices))


def everything(job, folder):
    _, denoised = rehearse(folder, job)
    tables = (denoised.counts, denoised.taxonomy, denoised.kept)
    # As text, since a NaN equals nothing.
    results = {name: repr(result) for name, result in finish(every_analysis(), job).results.items()}
    return {**results, "reads": [*(table.to_csv() for table in tables), denoised.tree]}


@pytest.fixture(scope="module")
def in_place(tmp_path_factory):
    results = everything(inline(), tmp_path_factory.mktemp("in place") / "reads")
    assert results.keys() == {*ANALYSES, "reads"}
    return results


@pytest.mark.parametrize("count", [1, 2])
def test_every_result_is_identical_on_any_number_of_workers(in_place, count, tmp_path):
    with Workers(count) as workers:
        assert everything(Job(workers), tmp_path / "reads") == in_place


@pytest.mark.thorough
def test_every_result_is_identical_on_a_cluster_that_loses_a_worker(in_place, tmp_path):
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Workers(scheduler=cluster.scheduler_address) as workers:
        victims = [next(iter(cluster.workers.values())).process.process]

        def lose_a_worker(progress):
            if progress.fraction > 0 and victims:
                victims.pop().kill()

        assert everything(Job(workers, lose_a_worker), tmp_path / "reads") == in_place
        assert not victims


def test_the_draft_of_classify_has_its_final_card_and_is_never_kept():
    comparison = comparison_of(simulate(0, 5, 5, 20, 2), analyses=("classify",), options=OPTIONS)
    drafts, kept = [], []
    final = run_study(Study((comparison,)), inline(), kept.append, on_draft=drafts.append).first
    (draft,) = drafts
    assert draft.results["classify"].models == final.results["classify"].models[:1]
    assert cards(draft) == cards(final)
    assert [len(study.first.results["classify"].models) for study in kept] == [4]


def test_an_error_waits_for_the_work_that_comes_before_it():
    failed = threading.Event()

    def fail(job):
        failed.set()
        raise InputError("the second")

    with Workers(1) as workers, Lanes(Job(workers)) as lanes:
        lanes.start(0, lambda job: failed.wait() and "the first", 1)
        lanes.start(1, fail, 1)
        assert lanes.next_arrival().value == "the first"
        with pytest.raises(InputError, match="the second"):
            lanes.next_arrival()
