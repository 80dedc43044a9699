"""Every choice that a study holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from mipgui.analyses.analysis import PRESET_RECIPES
from mipgui.analyses.registry import ANALYSES
from mipgui.data.groups import Groups
from mipgui.data.reading import Reading
from mipgui.options import option
from mipgui.preprocess.recipe import Recipe


@dataclass(frozen=True)
class CohortSettings:
    """One cohort's files and the choices made about them.

    ``origin`` is a sentence for the methods text on how the table was made, where mipgui made it.
    """

    name: str
    files: tuple[str, ...] = ()
    reading: Reading = field(default_factory=Reading)
    groups: Groups = field(default_factory=Groups)
    origin: str = ""


@dataclass(frozen=True)
class Settings:
    """A study's choices. The first cohort is the discovery cohort.

    ``analyses`` is None until the user picks some, and ``options`` holds only what they have changed:
    read these through ``chosen`` and ``options_for``.
    """

    seed: int = option(
        0, "Random seed", "The same seed, data and choices give the same results.", limits=(0, 2**32 - 1)
    )
    preset: str = option(
        "recommended",
        "Preset",
        "Recommended holds the settings that did best on held-out data. Published follows the two papers.",
        {"recommended": "Recommended", "published": "Published"},
    )
    analyses: tuple[str, ...] | None = None
    cohorts: tuple[CohortSettings, ...] = ()
    recipe: Recipe = field(default_factory=Recipe)
    options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def chosen(self) -> tuple[str, ...]:
        """The analyses to run, leaving out any that needs more cohorts than there are."""
        names = {name for name, each in ANALYSES.items() if each.default}
        if self.analyses is not None:
            names = set(self.analyses)
        if "classify" in names and self.options_for("classify").picked_by_compare:
            names.add("compare")
        cohorts = max(len(self.cohorts), 1)
        return tuple(name for name in ANALYSES if name in names and ANALYSES[name].fewest_cohorts <= cohorts)

    def options_for(self, analysis: str) -> Any:
        """An analysis's options: the user's, or else the preset's."""
        return self.options.get(analysis, ANALYSES[analysis].presets[self.preset])

    def with_options(self, analysis: str, options: Any) -> "Settings":
        return replace(self, options={**self.options, analysis: options})

    def with_preset(self, preset: str) -> "Settings":
        """These settings with the recipe and every analysis's options put back to a preset's."""
        return replace(self, preset=preset, recipe=PRESET_RECIPES[preset], options={})

    def with_compared_recipe(self, recipe: Recipe, classifier: str) -> "Settings":
        """These settings with a row of the recipe comparison as the headline, marked as picked."""
        picked = replace(self.options_for("classify"), headline=classifier, picked_by_compare=True)
        analyses = tuple(dict.fromkeys(("classify", *self.chosen)))
        return replace(self, recipe=recipe, analyses=analyses).with_options("classify", picked)
