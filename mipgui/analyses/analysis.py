"""What every analysis is given, and what it declares about itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from mipgui.analyses.eligibility import has_enough_units
from mipgui.data.groups import Grouped
from mipgui.data.taxa import has_taxonomy
from mipgui.jobs import Job
from mipgui.preprocess.recipe import PUBLISHED_RECIPE, RECOMMENDED_RECIPE, Recipe

PRESET_RECIPES = {"recommended": RECOMMENDED_RECIPE, "published": PUBLISHED_RECIPE}


@dataclass(frozen=True)
class Plan:
    """The data and the choices that the analyses share.

    ``earlier`` holds the results of those analyses named in ``Analysis.after`` that were chosen.
    """

    cohorts: tuple[Grouped, ...]
    recipe: Recipe = RECOMMENDED_RECIPE
    seed: int = 0
    preset: str = "recommended"
    earlier: Mapping[str, Any] = field(default_factory=dict)

    @property
    def discovery(self) -> Grouped:
        return self.cohorts[0]

    def usable_cohorts(self, test_cohorts_too: bool) -> tuple[list[Grouped], tuple[str, ...]]:
        """The cohorts to cross-validate by taxon, and the names of those too small or with no taxonomy."""
        usable, skipped = [self.discovery], []
        for cohort in self.cohorts[1:] if test_cohorts_too else ():
            if has_enough_units(cohort) and has_taxonomy(cohort.cohort.features):
                usable.append(cohort)
            else:
                skipped.append(cohort.name)
        return usable, tuple(skipped)


@dataclass(frozen=True)
class Analysis:
    """An analysis, as the study, the window and the command line see it.

    Attributes
    ----------
    name : its key in a study file and in ``results.json``
    presets : its options, a frozen dataclass, under each preset
    run : computes the result, a frozen dataclass of plain values, of the type ``result_type``
    estimate : about how many seconds ``run`` takes on one core
    figures_of_merit : the result's entry in ``results.json``
    after : the analyses whose results it builds on, where they are chosen too
    refusal : why it cannot be run on this plan with these options, or ""
    fewest_cohorts : how many cohorts it needs
    uses_recipe, uses_test_cohorts : whether a change to these, given its options, outdates its result
    """

    name: str
    title: str
    help: str
    presets: Mapping[str, Any]
    result_type: type
    run: Callable[[Plan, Any, Job], Any]
    estimate: Callable[[Plan, Any], float]
    figures_of_merit: Callable[[Any], dict[str, Any]]
    default: bool = False
    after: tuple[str, ...] = ()
    refusal: Callable[[Plan, Any], str] = lambda plan, options: ""
    fewest_cohorts: int = 1
    uses_recipe: Callable[[Any], bool] = lambda options: False
    uses_test_cohorts: Callable[[Any], bool] = lambda options: False
