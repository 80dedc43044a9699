"""A run of DADA2, in the words of a paper's methods section."""

from mipgui.reads.denoise import Denoised
from mipgui.reads.settings import MIN_OVERLAP, TRUNC_Q


def methods_text(denoised: Denoised) -> str:
    """The versions and every setting that shaped the table."""
    plan = denoised.plan
    survey, trimming = plan.survey, plan.trimming

    def for_each_end(values: tuple[int, int]) -> str:
        return " and ".join(map(str, values[: len(survey.ends)]))

    kind = "Paired" if survey.paired else "Single-end"
    sentences = [f"{kind} reads were processed with DADA2 {plan.r.dada2_version} in R {plan.r.version}."]
    if survey.primers.staggered:
        names = " and ".join(primer.name for primer in survey.primers.ends if primer)
        sentences.append(
            f"Reads were first oriented and cut to start at primer {names}, allowing one mismatch, "
            "and discarded where it was not found."
        )
    merged = f"pairs were merged (minOverlap {MIN_OVERLAP}, overhangs trimmed), " if survey.paired else ""
    sentences += [
        f"They were filtered and trimmed (trimLeft {for_each_end(trimming.trim_left)}, "
        f"truncLen {for_each_end(trimming.trunc_len)}, maxN 0, maxEE {trimming.max_errors:g}, "
        f"truncQ {TRUNC_Q}, PhiX removed).",
        f"Error rates were learnt, ASVs were inferred for each sample, {merged}and chimeras were removed "
        f"by consensus, giving {denoised.summary}",
    ]
    if plan.reference:
        sentences.append(
            "Taxonomy was assigned with DADA2's naive Bayesian classifier (minBoot 50, both strands) "
            f"against {plan.reference.name}."
        )
    return " ".join(sentences)
