"""Checks of a study's design: which samples belong together, and what could pass for the outcome."""

from dataclasses import replace

from mipgui.analyses.checks.check import Check, Level
from mipgui.data.phrases import counted, joined, listed
from mipgui.design.common import paired_by_order
from mipgui.design.dataset import Dataset
from mipgui.design.depth import READ_DEPTH, median_depths
from mipgui.design.limits import FEWEST_UNITS
from mipgui.design.model import Confounder
from mipgui.design.questions import answered
from mipgui.design.roles import Finding


def subjects(dataset: Dataset) -> list[Check]:
    """How samples are kept together, and where another reading would give another answer."""
    design, points = dataset.design, dataset.open_points
    checks = [_too_few(dataset, finding) for finding in design.findings if finding.role == "too_few"]
    checks += [
        Check("caution", "warning", "The answer rests on the design", text) for text in points.cautions
    ]
    if checks:
        return checks
    if design.linked_by:
        text = "They count as one, and are never split between training and testing."
        return [Check("subject", "ok", "Related samples stay together", text)]
    text = "If some are from one individual or cage, name the column that says so."
    return [Check("subject", "ok", "Samples are taken as independent", text)]


def read_depth(dataset: Dataset) -> Check:
    """Whether one group was sequenced more deeply."""
    medians = list(
        zip(median_depths(dataset.reads, dataset.design.strata), dataset.outcome.names, strict=True)
    )
    text = f"The median is {joined(f'{depth:,.0f} reads in {name}' for depth, name in medians[::-1])}."
    worked_out = dataset.reads.sum() != dataset.cohort.counts.sum()
    if worked_out:
        text += " The table holds shares, so this was worked out from their smallest values."
    if dataset.hides_depth and dataset.thinning is None:
        text = (
            "The table's shares are rounded too coarsely to show how deeply every sample was read, so Chao1 "
            "is left out. If you have the counts, use them."
        )
        return Check("depth", "note", "Read depth cannot be checked", text)
    if dataset.thinning is None:
        dismissed = READ_DEPTH in dataset.choices.dismissed
        title = "Read depth is set aside, as you chose" if dismissed else "No clear difference in read depth"
        return Check("depth", "ok", title, text)
    text += (
        f" Every sample is thinned to {dataset.thinning.depth:,} reads for the tests and models, so "
        "depth itself "
        "fakes nothing. But the groups may have been sequenced apart: if so, add the run to the sheet."
    )
    check = Check("depth", "warning", "Read depth goes with the outcome", text)
    fix = answered(dataset.choices, (READ_DEPTH,), "none")
    return replace(check, fix_label="The depths were alike", fix=fix) if worked_out else check


def confounders(dataset: Dataset) -> list[Check]:
    """A warning for each batch or time that goes with the outcome."""
    design = dataset.design
    if dataset.open_points.deciding:
        return []
    raised = [_confounder(dataset, each) for each in design.model.confounders if each.strata is not None]
    if raised or not design.batches:
        return raised
    text = f"No clear link between the outcome and {listed(batch.name for batch in design.batches)}."
    return [Check("batch", "ok", "Batches do not follow the outcome", text)]


def _too_few(dataset: Dataset, finding: Finding) -> Check:
    text = (
        f"It takes {FEWEST_UNITS} in each group to tell a group from its cages or subjects. More samples "
        "from the same ones will not help."
    )
    title = f"Too few cages or subjects: {finding.source} gives only {counted(finding.sets, 'unit')}"
    level: Level = "warning" if dataset.design.has_outcome and dataset.design.has_too_few else "ok"
    fix = answered(dataset.choices, (finding.source,), "none")
    return Check(f"batch:{finding.source}", level, title, text, "They are independent", fix)


def _confounder(dataset: Dataset, confounder: Confounder) -> Check:
    name = confounder.name
    if name in dataset.design.model.inseparable:
        title = f"{name} parts the samples just as the outcome does"
        text = (
            f"The outcome is confounded with {name}. Only new samples, with different outcomes side by "
            "side in "
            f"each {name}, can tell the two apart."
        )
    else:
        title = f"The outcome goes with {name}"
        text = f"It is spread unevenly over {name}, which every test allows for."
    return Check(f"batch:{name}", "warning", title, text)


def group_names(dataset: Dataset, discovery: Dataset) -> list[Check]:
    """For a test cohort whose groups have other names than the discovery cohort's."""
    if not (dataset.design.has_outcome and discovery.design.has_outcome):
        return []
    pairs = [f"{own} for {theirs}" for theirs, own in paired_by_order(discovery.outcome, dataset.outcome)]
    if not pairs:
        return []
    text = f"By their order, it takes {joined(pairs)}. Give the same group the same name in both cohorts."
    return [Check("group_names", "warning", f"Its groups are named unlike {discovery.name}'s", text)]
