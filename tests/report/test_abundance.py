from types import SimpleNamespace

import numpy as np
import pytest

from mipgui.design.many_groups.outcome import among
from mipgui.figures.panel import FLOOR
from mipgui.report.abundance import _levels, _PanelIn
from tests.outcomes import SEVERAL, dataset_for


def test_a_cohort_that_lacks_a_group_has_its_levels_under_the_groups_that_it_has():
    discovery = dataset_for(SEVERAL).outcome
    _, outcome = among(discovery, [0, 2])
    abundance = SimpleNamespace(shares=np.where(outcome.strata, 0.2, 0.1))
    levels = _levels(
        _PanelIn(SimpleNamespace(cohort="theirs", outcome=outcome), [abundance]), discovery
    ).levels
    assert levels[:, 0] == pytest.approx([10 + FLOOR, np.nan, 20 + FLOOR], nan_ok=True)
