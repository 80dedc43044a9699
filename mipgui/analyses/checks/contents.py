"""Checks for samples and features that do not belong in the table."""

from dataclasses import replace
from itertools import compress

import numpy as np

from mipgui.analyses.checks.check import Check
from mipgui.data.copies import copy_codes
from mipgui.data.phrases import counted, listed
from mipgui.data.taxa import has_taxonomy, is_organelle
from mipgui.design.blanks import named_blanks, named_standards, signs_of_blanks
from mipgui.design.cleaning import NOTABLE_ORGANELLES
from mipgui.design.dataset import Dataset
from mipgui.design.relatives import overlap_of
from mipgui.stats.diversity import SHALLOW

_SHOWN = 6


def duplicates(dataset: Dataset) -> Check:
    """Samples that have the same counts as another of their cohort."""
    codes = copy_codes(dataset.cohort)
    if codes.max() < 0:
        return Check("duplicates", "ok", "No duplicate samples", "No two samples have the same counts.")
    sets = [np.flatnonzero(codes == code) for code in range(codes.max() + 1)]
    # Where the copies disagree in label, there is no telling which is right.
    spare = np.zeros(len(codes), dtype=bool)
    for rows in sets:
        spare[rows[1:] if _agree(dataset, rows) else rows] = True
    names = [" = ".join(dataset.cohort.samples[row] for row in rows) for rows in sets]
    text = (
        f"These have exactly the same counts: {listed(names, _SHOWN)}. They are never split between training "
        "and testing, but count more than once. Keep one of each, or none where their labels disagree."
    )
    return _leaving_out(Check("duplicates", "warning", "Duplicate samples", text), dataset, spare)


def overlap(dataset: Dataset, discovery: Dataset) -> list[Check]:
    """A test cohort's samples that the discovery cohort holds too, or whose subjects it holds."""
    found, key = overlap_of(dataset, discovery), f"duplicates:{discovery.name}"
    if not found.known.any():
        return [
            Check(key, "ok", f"No overlap with {discovery.name}", "No sample resembles one of its samples.")
        ]
    kinds = {
        "The same samples are there": found.copies,
        "Their subjects or relatives are there": found.relatives,
    }
    text = " ".join(f"{words}: {_named(dataset, which)}." for words, which in kinds.items() if which.any())
    text += " What trained a model cannot test it, so they are not scored."
    title = f"{counted(found.known.sum(), 'sample')} known from {discovery.name}"
    return [_leaving_out(Check(key, "warning", title, text), dataset, found.known)]


def shallow_samples(dataset: Dataset) -> list[Check]:
    """Samples with far fewer reads than is usual in their cohort."""
    if dataset.cohort.measure != "counts":
        return []
    depths = dataset.cohort.depths
    limit = SHALLOW * np.median(depths)
    shallow = depths < limit
    if not shallow.any():
        text = f"The shallowest has {depths.min():,.0f} reads; the median is {np.median(depths):,.0f}."
        return [Check("shallow", "ok", "No sample is unusually shallow", text)]
    text = (
        f"Under {limit:,.0f} reads, a tenth of the median: {_named(dataset, shallow)}. Such samples miss "
        "rarer bacteria and may have failed, so consider leaving them out."
    )
    title = counted(shallow.sum(), "very shallow sample")
    return [_leaving_out(Check("shallow", "warning", title, text), dataset, shallow)]


def blanks(dataset: Dataset) -> Check:
    """Samples whose name or metadata says that they are a blank or a mock community."""
    blank = named_blanks(dataset.cohort) | named_standards(dataset.cohort)
    if not blank.any() and (named := np.any(signs_of_blanks(dataset.cohort), axis=0)).any():
        text = (
            f"Named like a blank: {_named(dataset, named)}. So many were taken for an arm of the study. If "
            "they held no DNA, leave them out."
        )
        return _leaving_out(Check("blanks", "note", "Many are named like blanks", text), dataset, named)
    if not blank.any():
        return Check("blanks", "ok", "No blanks or mock communities", "No sample in use is named like one.")
    text = (
        f"Named like a blank or a mock community, yet counted in a group: {_named(dataset, blank)}. "
        "Laboratory controls are easy to tell from real samples and distort the result, so leave them out."
    )
    return _leaving_out(Check("blanks", "warning", "Blanks or mock communities", text), dataset, blank)


def organelles(dataset: Dataset) -> list[Check]:
    """Mitochondria and chloroplasts among the features."""
    cohort = dataset.cohort
    if not has_taxonomy(cohort.features):
        return []
    reads = cohort.counts.sum(axis=0)
    found = np.array([is_organelle(feature) for feature in cohort.features]) & (reads > 0)
    if dataset.cleaning.organelles and dataset.choices.drop_organelles is None:
        text = "They came from the host or its food, not from bacteria. Keep them if you are studying them."
        keeping = replace(dataset.choices, drop_organelles=False)
        return [
            Check(
                "organelles", "note", "Mitochondria and chloroplasts are removed", text, "Keep them", keeping
            )
        ]
    if not found.any():
        text = "They are removed." if dataset.cleaning.organelles else "The taxonomy names none."
        return [Check("organelles", "ok", "No mitochondria or chloroplasts", text)]
    share = reads[found].sum() / reads.sum()
    amount = f"{share:.1%}" if share >= 0.001 else "under 0.1%"
    text = (
        f"{counted(found.sum(), 'feature')} with {amount} of the reads came from the host or its food, not "
        "from bacteria, and could be picked as a biomarker. Remove them unless you are studying them."
    )
    fix = replace(dataset.choices, drop_organelles=True)
    title = "Mitochondria or chloroplasts"
    return [
        Check(
            "organelles",
            "warning" if share >= NOTABLE_ORGANELLES else "note",
            title,
            text,
            "Remove them",
            fix,
        )
    ]


def _agree(dataset: Dataset, rows: np.ndarray) -> bool:
    return not dataset.design.has_outcome or len(set(dataset.outcome.values[rows])) == 1


def _named(dataset: Dataset, picked: np.ndarray) -> str:
    return listed(compress(dataset.cohort.samples, picked), _SHOWN)


def _leaving_out(check: Check, dataset: Dataset, picked: np.ndarray) -> Check:
    """The check with a remedy that leaves these samples out, unless that would empty a group."""
    if picked.all() or (dataset.design.has_outcome and not dataset.outcome.take(~picked).sizes.all()):
        return check
    fix = replace(
        dataset.choices, exclude=(*dataset.choices.exclude, *compress(dataset.cohort.samples, picked))
    )
    return replace(check, fix_label=f"Leave out {counted(picked.sum(), 'sample')}", fix=fix)
