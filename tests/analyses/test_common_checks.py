"""Checks that every analysis must pass: for each kind of outcome and each design, with and without an effect.

Every combination goes through Explore, the exact test and Taxa. The analyses that fit models take each design
with the kinds in turn, or with every kind where MIPGUI_ALL_CHECKS is set.
"""

import os
from collections import Counter
from dataclasses import replace

import msgspec
import numpy as np
import pytest

from benchmarks.made_designs import KINDS, MAKERS, UNANSWERABLE, Draw, sequenced
from mipgui.analyses import taxa
from mipgui.analyses.classify import ClassifyOptions
from mipgui.analyses.difference import find_difference
from mipgui.analyses.explore.exploring import explore
from mipgui.analyses.search import BiomarkerOptions
from mipgui.analyses.taxon_tests import Taxa, compare_all
from mipgui.analyses.verdict import Verdict, judge_difference
from mipgui.design.making import make_dataset
from mipgui.study.run import figures_of_merit
from mipgui.study.study import Study
from tests.communities import community
from tests.simulated import comparison_of, finish

DESIGNS = [*MAKERS, *UNANSWERABLE]
PEOPLE = community(0, 300, features=32) + 1e-3
QUICK = {
    "classify": ClassifyOptions(headline="svm", others=(), repeats=1),
    "biomarkers": BiomarkerOptions(runs=1, panel_size=5),
}


def made(name, kind, planted):
    return sequenced(name, Draw(PEOPLE, kind, np.random.default_rng([planted, *name.encode()])), planted)


def intervals(plain):
    """Every record with a low and a high end, wherever it stands in a result."""
    if isinstance(plain, dict) and {"low", "high"} <= plain.keys():
        yield plain
    for part in (
        plain.values() if isinstance(plain, dict) else plain if isinstance(plain, list | tuple) else ()
    ):
        yield from intervals(part)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("planted", [False, True])
@pytest.mark.thorough
def test_the_tests_find_what_is_planted_and_nothing_else(kind, planted):
    claims = Counter()
    for name in DESIGNS:
        dataset = make_dataset(name, *made(name, kind, planted))
        verdict = judge_difference(dataset, find_difference(dataset, 0), Verdict("no_signal", "", False))
        explored, q = explore(dataset, 0), compare_all(dataset, Taxa.of(dataset.cohort.features), 0).q
        assert explored.confounded_with == dataset.design.confounded_with and np.isfinite(q).any()
        if name in UNANSWERABLE:
            # A third group, or a dose that differs a little, can still be compared within one batch.
            assert kind != "two groups" or (explored.confounded_with and not verdict.signal)
            continue
        assert not explored.confounded_with, name
        permanova = explored.ordinations["bray-curtis"]
        claims.update(classify=verdict.signal, taxa=bool((q <= 0.05).any()), explore=permanova.p <= 0.05)
        assert planted or permanova.r2 < 0.25, name
    # Of 18 studies with nothing planted, 4 or more false claims have a chance of 1%.
    assert all(count >= 14 if planted else count <= 3 for count in claims.values()), claims


def turns():
    every = bool(os.environ.get("MIPGUI_ALL_CHECKS"))
    return [
        (name, kind, planted)
        for place, name in enumerate(MAKERS)
        for turn, kind in enumerate(KINDS)
        for planted in (False, True)
        if every or (turn == place % 3 and planted == place // 3 % 2)
    ]


@pytest.mark.thorough
@pytest.mark.parametrize(("name", "kind", "planted"), turns())
def test_the_analyses_of_one_study_agree(name, kind, planted):
    (ours, choices), (theirs, _) = made(name, kind, planted), made(name, kind, not planted)
    comparison = comparison_of(ours, theirs, options=QUICK)
    done = finish(replace(comparison, settings=replace(comparison.settings, choices=(choices, choices))))
    figures = figures_of_merit(Study((done,)))
    classify, tested = figures["classify"], done.result(taxa.TaxaResult)
    assert list(tested.adjusted_for) == classify["allowed_for"]
    assert figures["design"]["cohort 0"]["samples"] == classify["samples"] == len(tested.samples.ids)
    assert classify["signal"] if planted else classify["difference_p"] > 0.005
    assert planted or not (classify["predicts"] or figures["biomarkers"]["predicts"])
    # Only one of the two cohorts holds an effect, so nothing can carry over.
    assert not figures["transfer"]["cohort 1"]["signal"]
    if "change_p" in classify:
        assert figures["taxa"]["time"]["change_p"] == classify["change_p"]
    assert all(ends["low"] < ends["high"] for ends in intervals(msgspec.to_builtins(done.results)))
