"""Scoring new, unlabelled samples with each of a study's models."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mipgui.analyses.admission import Admission, Route, admit
from mipgui.analyses.model.model import Model, Voter
from mipgui.analyses.readout import Cell, Interpretation, read_out
from mipgui.analyses.scoring import ByRow
from mipgui.analyses.verdict import Verdict
from mipgui.data.cohort import Cohort, Feature
from mipgui.data.matching import has_sequences, lasting_ids
from mipgui.design.outcome import Outcome
from mipgui.learn.estimate import Estimate
from mipgui.learn.kinds import learner_of

REVISION = 2
NO_CALL = "no call"
BUILDS_ON = ("classify", "biomarkers", "across")
"""The analyses whose results `fit_model` takes from its plan, where they have been run."""


@dataclass(frozen=True)
class Scores:
    """What one model says of each new sample; None where it says nothing.

    Attributes
    ----------
    columns : the scores and ``"predicted"``, by heading
    rule : how predictions follow from scores; "" where no sample was scored
    verdict : the study's on this model, where it was cross-validated
    left_out : for a model of all cohorts, its mean figure with each cohort left out in turn
    """

    columns: dict[str, tuple[Cell, ...]]
    rule: str
    verdict: Verdict | None = None
    left_out: Estimate | None = None


@dataclass(frozen=True)
class Prediction:
    """The new samples' scores, in the order of their file.

    Attributes
    ----------
    routes, known, reads, fewest_reads : as in `Admission` and `Training`; reads may be None, for unknown
    rank : that of the names by which samples are matched, where their features are not
    seen : those samples that have the id of a training sample, which only a study can tell
    by_serial_number : whether nothing but ids such as "ASV1" can have matched the features
    readout : further columns that explain the headline's scores, such as probabilities
    lacking : the study's covariates that the new samples' files do not give
    further : those of "panel", "all cohorts" and "joint panel" that the study has made
    """

    classifier: str
    samples: tuple[str, ...]
    routes: tuple[Route, ...]
    known: tuple[float, ...]
    reads: tuple[int | None, ...]
    fewest_reads: int
    rank: str
    seen: tuple[str, ...]
    by_serial_number: bool
    headline: Scores
    readout: dict[str, tuple[Cell, ...]]
    lacking: tuple[str, ...]
    further: dict[str, Scores]


def predict(model: Model, new: Cohort) -> Prediction:
    """Score with the headline model, and with the further ones."""
    training, meaning = model.training, model.interpretation
    admission = admit(training, new)
    scores = model.headline.scores(training, admission)
    headline = _called(scores, new, admission, meaning.outcome, meaning.classifier)
    return Prediction(
        classifier=meaning.classifier,
        samples=new.samples,
        routes=tuple(admission.routes),
        known=tuple(admission.known.tolist()),
        reads=tuple(round(reads) if np.isfinite(reads) else None for reads in admission.reads.tolist()),
        fewest_reads=training.fewest_reads,
        rank=training.vocabulary.rank if training.vocabulary else "",
        seen=(),
        by_serial_number=any(map(_has_only_serial_numbers, (training.features, new.features))),
        headline=replace(headline, verdict=model.verdicts.get("headline")),
        readout=_readout(meaning, scores, admission, new),
        lacking=tuple(name for name in meaning.covariates if name not in new.variables),
        further=_further(model, admission, new),
    )


def _further(model: Model, admission: Admission, new: Cohort) -> dict[str, Scores]:
    further: dict[str, ByRow] = {}
    if model.panel:
        further["panel"] = model.panel.scores(model.training, admission)
    # Another cohort may know features that the discovery cohort does not.
    rows = np.flatnonzero(~np.isin(admission.routes, ("shallow", "sparse")))
    if model.voters:
        further["all cohorts"] = _by_all_cohorts(model.voters, new, rows)
    if model.joint_panel:
        rows = rows[admission.named[rows]]
        scores = model.joint_panel.scores(admission.table.take_samples(rows)) if len(rows) else ()
        further["joint panel"] = dict(zip(rows.tolist(), scores, strict=True))
    return {
        name: replace(
            _called(by_row, new, admission, model.interpretation.outcome, "recommended"),
            verdict=model.verdicts.get(name),
            left_out=model.left_out.get(name),
        )
        for name, by_row in further.items()
    }


def _by_all_cohorts(voters: Sequence[Voter], new: Cohort, rows: np.ndarray) -> ByRow:
    """For these rows, the mean of each cohort's own model that admits the sample, weighted by its size."""
    parts = [
        (voter.model.scores(voter.training, admit(voter.training, new)), voter.weight) for voter in voters
    ]
    means = {}
    for row in rows.tolist():
        if votes := [(scores[row], weight) for scores, weight in parts if row in scores]:
            scores, weights = zip(*votes, strict=True)
            means[row] = np.average(scores, axis=0, weights=weights)
    return means


def _readout(
    meaning: Interpretation, scores: ByRow, admission: Admission, new: Cohort
) -> dict[str, tuple[Cell, ...]]:
    """Only for the model on which it was calibrated, which is not the one that goes by names."""
    rows = np.flatnonzero(admission.routes == "features").tolist()
    if not rows:
        return {}
    columns = read_out(meaning, np.array([scores[row] for row in rows]), new.take_samples(rows)).columns
    return {name: _spread(cells, rows, new) for name, cells in columns.items()}


def _called(scores: ByRow, new: Cohort, admission: Admission, outcome: Outcome, model: str) -> Scores:
    if not scores:
        return Scores({name: (None,) * len(new.samples) for name in ("score", "predicted")}, "")
    calls = learner_of(outcome).calls(np.array(list(scores.values())), outcome, model)
    # A number has no score but its prediction, which therefore stays.
    withheld = ~admission.may_call[list(scores)] & bool(calls.scores)
    predicted: list[Cell] = list(calls.predicted)
    for place in np.flatnonzero(withheld):
        predicted[place] = NO_CALL
    columns = {**{name: each.tolist() for name, each in calls.scores.items()}, "predicted": predicted}
    return Scores({name: _spread(each, list(scores), new) for name, each in columns.items()}, calls.rule)


def _spread(cells: Sequence[Cell], rows: Sequence[int], new: Cohort) -> tuple[Cell, ...]:
    """The cells of these rows, among all the samples."""
    return tuple(map(dict(zip(rows, cells, strict=True)).get, range(len(new.samples))))


def _has_only_serial_numbers(features: Sequence[Feature]) -> bool:
    return not has_sequences(features) and not any(lasting_ids(features, named=False))
