"""From a study to the model that leaves it."""

from dataclasses import replace
from pathlib import Path

from mipgui.model_file.archive import SharedModel, write_model
from mipgui.model_file.card import card_of
from mipgui.report.identities import Identities
from mipgui.study.comparison import Comparison
from mipgui.study.new_samples import model_of
from mipgui.study.standings import lapses
from mipgui.study.study import Study


def export_model(study: Study, comparison: Comparison, path: Path) -> SharedModel:
    """Write the models with which one of a study's comparisons scores new samples."""
    model, masked = model_of(comparison), Identities(study.comparisons).masked
    card = card_of(comparison, model, lapses(study, comparison))
    verdicts = {
        name: replace(
            verdict, reason=masked(verdict.reason), cautions=tuple(map(masked, verdict.cautions)), within=()
        )
        for name, verdict in model.verdicts.items()
    }
    parts = tuple((heading, masked(text)) for heading, text in card.parts)
    shared = SharedModel(replace(card, parts=parts), replace(model, verdicts=verdicts))
    write_model(shared, path)
    return shared
