"""New samples' scores."""

from collections import Counter

import pandas as pd

from mipgui.analyses.predict import NO_CALL, Prediction, Scores
from mipgui.data.matching import LEAST_SHARE
from mipgui.data.phrases import counted, listed
from mipgui.report import phrases
from mipgui.report.exhibits import Section, TableExhibit

KEY, TITLE = "prediction", "New samples"
NOT_SCORED = "not scored"

_NOTES = {
    "features": "",
    "names": "matched by name",
    "shallow": "too few reads",
    "unknown": "too few reads known",
    "sparse": "too few features",
}
# Each further model's title, and what it is.
_FURTHER = {
    "panel": ("Scores from the biomarker panel alone", "This model sees only the panel's bacteria."),
    "all cohorts": (
        "Scores from all cohorts",
        "The mean of a model from each cohort that knows the sample's features or taxa, weighted by size.",
    ),
    "joint panel": (
        "Scores from the panel of all cohorts",
        "This model sees only that panel's taxa, by name.",
    ),
}
LAPSED = "Do not rely on these scores: among so many comparisons, this one's signal could be luck."
_READOUT = "That treats the groups as equally common, while a probability allows for the prevalence."
_HOW_TO_READ = (
    "A score says what a sample resembles, and is no diagnosis. It depends on that sample alone. Samples "
    "from another laboratory or run can all shift one way, so their order is more trustworthy than the calls."
)


def prediction_table(prediction: Prediction) -> pd.DataFrame:
    """A row for each new sample, in the order of its file, with what every model says of it."""
    table = _main_table(prediction)
    for name, scores in prediction.further.items():
        table = table.join(_columns(scores).add_prefix(f"{name} "))
    return table


def prediction_section(prediction: Prediction, lapses: bool = False) -> Section:
    """Sentences on the scores and on how far to trust them, and a table for each model.

    ``lapses`` is whether the comparison's signal could be luck among the study's others.
    """
    headline = prediction.headline
    summary = phrases.paragraphs(
        phrases.paragraph(_tally(prediction), LAPSED if lapses else _trust(headline)),
        *refusals(prediction),
        _by_name(prediction),
        "Samples whose bacteria were named by another database get a score but no call. The databases' "
        "differences move all such scores one way, so compare them only with each other."
        if NO_CALL in headline.columns["predicted"]
        else "",
        f"To score with the covariates as well, add a sample sheet that gives {listed(prediction.lacking)}."
        if prediction.lacking and "features" in prediction.routes
        else "",
        "Ids such as ASV1 name the same bacteria only within one run of a pipeline: make sure that both "
        "tables come from one."
        if prediction.by_serial_number and "features" in prediction.routes
        else "",
        f"The model was trained on samples named {listed(prediction.seen, 5)}. If these are the same "
        "samples, their scores are too good."
        if prediction.seen
        else "",
    )
    rule = phrases.paragraph(headline.rule, _READOUT if _has_probabilities(prediction) else "")
    tables = [_exhibit("predictions", "Scores of the new samples", rule, _main_table(prediction))]
    for name, scores in prediction.further.items():
        numbers = _columns(scores)
        numbers.insert(0, "sample", prediction.samples)
        caption = phrases.paragraph(_FURTHER[name][1], scores.rule, _trust(scores))
        tables.append(
            _exhibit(f"predictions-{name.replace(' ', '-')}", _FURTHER[name][0], caption, numbers, True)
        )
    return Section(KEY, TITLE, "", summary, tuple(tables), answers=False, is_personal=True)


def refusals(prediction: Prediction) -> list[str]:
    """A sentence for each reason why samples got no score, with what would mend it."""
    reasons = {
        "shallow": f"with under {prediction.fewest_reads:,} reads. So few miss the rarer bacteria, which "
        "would push the score one way.",
        "unknown": f"with under {LEAST_SHARE:.0%} of the reads in features that the model knows. Both "
        "tables must cover the same part of the 16S gene and come with their sequences, or both must come "
        f"with a taxonomy{f' down to {prediction.rank}' if prediction.rank else ''}.",
        "sparse": "with under half as many features as any training sample. If the table was cut down to "
        "some features, use the whole one.",
    }
    return [
        f"No score is given to {counted(number, 'sample')} {reason}"
        for route, reason in reasons.items()
        if (number := prediction.routes.count(route))
    ]


def _has_probabilities(prediction: Prediction) -> bool:
    return any("prevalence" in name for name in prediction.readout)


def _columns(scores: Scores) -> pd.DataFrame:
    table = pd.DataFrame(scores.columns)
    if pd.api.types.is_numeric_dtype(table["predicted"]):
        return table
    return table.assign(predicted=table["predicted"].fillna(NOT_SCORED))


def _main_table(prediction: Prediction) -> pd.DataFrame:
    table = _columns(prediction.headline)
    table.insert(0, "sample", prediction.samples)
    table["share of reads known"] = prediction.known
    table = table.join(pd.DataFrame(prediction.readout, index=table.index))
    if any(each is not None for each in prediction.reads):
        table["reads"] = pd.array(prediction.reads, dtype="Int64")
    if any(notes := [_NOTES[route] for route in prediction.routes]):
        table["note"] = notes
    return table


def _exhibit(key: str, title: str, caption: str, numbers: pd.DataFrame, detail: bool = False) -> TableExhibit:
    caption = caption or "No sample could be scored."
    return TableExhibit(
        key=key, title=title, caption=caption, how_to_read=_HOW_TO_READ, numbers=numbers, detail=detail
    )


def _tally(prediction: Prediction) -> str:
    predicted = [each for each in prediction.headline.columns["predicted"] if each is not None]
    if not predicted:
        return "No new sample could be scored."
    numbers = [each for each in predicted if not isinstance(each, str)]
    if numbers:
        low, high = f"{min(numbers):.4g}", f"{max(numbers):.4g}"
        found = low if low == high else f"from {low} to {high}"
    else:
        found = phrases.joined(
            f"{number:,} with no call" if name == NO_CALL else f"{number:,} as {name}"
            for name, number in Counter(predicted).most_common()
        )
    model = phrases.capitalised(phrases.classifier_name(prediction.classifier))
    return f"{model} scored {counted(len(predicted), 'new sample')}: {found}."


def _by_name(prediction: Prediction) -> str:
    number = prediction.routes.count("names")
    return (
        f"The features of {counted(number, 'sample')} are not the study's, as happens with another 16S "
        f"region or pipeline. A second model, fitted to the study's taxa at {prediction.rank} level, scored "
        "them by name. The study's figures were not measured for it, so it gives no probabilities, and its "
        "calls can all lean one way: rely on the order of the scores."
        if number
        else ""
    )


def _trust(scores: Scores) -> str:
    verdict = scores.verdict
    if not scores.rule:
        return ""
    if left_out := scores.left_out:
        figure = f"{left_out.metric.name} was {phrases.estimate_text(left_out)}"
        found = f"With each cohort left out in turn, the mean {figure}."
        return found if left_out.above_chance else f"Do not rely on these scores. {found}"
    if verdict is None:
        return "This model has not been tested, so do not rely on these scores yet."
    if verdict.signal and not verdict.predicts:
        return "Do not rely on these scores: the study did not show that single samples can be told apart."
    if not verdict.signal:
        return f"Do not rely on these scores: in the discovery cohort, {phrases.without_signal(verdict)}."
    return (
        "The model rests on very few samples, so these scores are exploratory." if verdict.exploratory else ""
    )
