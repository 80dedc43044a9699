"""Kernels are compiled once, and give the same numbers whether just compiled or loaded."""

import os
import subprocess
import sys

GROW = """
import numpy as np
from mipgui.learn.compiled.ensembles import grow_forests
from mipgui.learn.compiled.layout import sort_features
from mipgui.learn.trees import fit_forests

random = np.random.default_rng(0)
values = np.log1p(random.lognormal(2, 1, (300, 200)) * (random.random((300, 200)) < 0.2))
data, is_case = sort_features(values), np.arange(300) % 3 == 0
forests = fit_forests("extra-trees", data, is_case, np.ones((1, 300)), [values[:1]], 2000, 0)
print(sum(grow_forests.stats.cache_hits.values()), forests.importances.tobytes().hex())
"""


def test_the_first_run_after_installing_equals_the_later_ones(tmp_path):
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
    first, second = (
        subprocess.check_output([sys.executable, "-c", GROW], env=environment, text=True).split()
        for _ in range(2)
    )
    assert (first[0], second[0]) == ("0", "1")
    assert first[1] == second[1]
