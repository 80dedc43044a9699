"""What was taken out of a cohort before any analysis, in words."""

from collections.abc import Sequence

import pandas as pd

from mipgui.data.phrases import counted, listed
from mipgui.design.dataset import Dataset
from mipgui.report.exhibits import TableExhibit
from mipgui.report.phrases import joined, paragraph
from mipgui.stats.contaminants import FEWEST_BLANKS, THRESHOLD


def cleaning_text(dataset: Dataset) -> str:
    """For the methods; "" where nothing was removed."""
    choices, cleaning, kinds = dataset.choices, dataset.cleaning, []
    if cleaning.organelles:
        kinds.append("mitochondria and chloroplasts")
    if choices.remove_taxa:
        kinds.append(joined(choices.remove_taxa))
    if choices.remove_contaminants:
        names = [suspect.feature.name for suspect in cleaning.suspects]
        kinds.append(
            f"{counted(len(names), 'likely contaminant')}, found in at least {FEWEST_BLANKS} of the "
            f"{len(cleaning.blanks)} blanks and more prevalent in them than in the samples (one-sided "
            f"Fisher's mid-p below {THRESHOLD:g}, after Davis et al., 2018)"
            + (f", namely {listed(names, 10)}" if names else "")
        )
    removed = f"{counted(cleaning.features, 'feature')} with {cleaning.share:.2%} of the reads"
    return paragraph(
        f"Cleaning removed {removed}: {'; '.join(kinds)}." if kinds else "",
        f"A sample needed at least {choices.min_reads:,} reads." if choices.min_reads else "",
        f"The table was rarefied once, without replacement, to {choices.rarefy_to:,} reads a sample, leaving "
        "out any sample with fewer."
        if choices.rarefy_to
        else "",
    )


def contaminant_table(datasets: Sequence[Dataset]) -> TableExhibit:
    rows = [
        (dataset.name, one.feature.name, one.feature.id, one.in_blanks, one.in_samples, 100 * one.share)
        for dataset in datasets
        if dataset.choices.remove_contaminants
        for one in dataset.cleaning.suspects
    ]
    return TableExhibit(
        key="data-contaminants",
        title="Contaminants that were removed",
        caption="Features that are more prevalent in the blanks than in the samples.",
        how_to_read="Reagents bring bacteria of soil and water. One that belongs in your samples, and holds "
        "many of their reads, more likely splashed into the blanks.",
        numbers=pd.DataFrame(
            rows, columns=["Cohort", "Feature", "Id", "In blanks", "In samples", "% of reads"]
        ),
        unprinted=("Id",),
    )


def offer_text(dataset: Dataset) -> str:
    """That the blanks point at contaminants which are still in the table, or ""."""
    cleaning = dataset.cleaning
    if not cleaning.suspects or dataset.choices.remove_contaminants:
        return ""
    suspects = counted(len(cleaning.suspects), "likely contaminant")
    return (
        f"Its {len(cleaning.blanks)} blanks point at {suspects}, still in the table: see Cleaning in the "
        "Explore step, or set remove_contaminants."
    )
