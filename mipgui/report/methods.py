"""The methods, short and in full, and the journals' checklists, filled in from each stored result."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

import mipgui
from mipgui.analyses.parameters import parameters
from mipgui.analyses.registry import ANALYSES
from mipgui.data.taxa import has_taxonomy
from mipgui.design.cleaning import removes_organelles
from mipgui.report.cleaning import cleaning_text
from mipgui.report.cohorts import group_sizes, sample_sizes
from mipgui.report.exhibits import Section, TableExhibit
from mipgui.report.phrases import classifier_name, paragraph
from mipgui.report.placing import HEADINGS
from mipgui.report.presenter import presenter_of
from mipgui.report.references import references, ris_bytes
from mipgui.report.sections import PRESENTATIONS
from mipgui.report.templates import fill
from mipgui.study.comparison import Comparison, Finished

_CHECKLISTS = {"dome": "DOME", "tripod": "TRIPOD+AI", "storms": "STORMS"}
_NEW_SAMPLES = "new-samples"
_MODEL = classifier_name("recommended").removeprefix("the ")

_Said = list[tuple[str, str]]
"""Texts, each after its subheading."""


def methods_text(comparison: Comparison) -> str:
    """The short methods and their references, ready to paste."""
    parts = _Methods(comparison).short()
    parts["References"] = "\n".join(references(parts.values()))
    return "\n\n".join(f"{subheading}\n\n{text}" for subheading, text in parts.items()) + "\n"


def methods_ris(comparison: Comparison) -> bytes:
    """The references of both the short and the full methods, for a reference manager."""
    return ris_bytes(cited_in(methods_sections(comparison)))


def methods_sections(comparison: Comparison) -> tuple[Section, Section]:
    """The short methods; and for the supplement the full ones, with the checklists that apply."""
    methods = _Methods(comparison)
    checklists = tuple(map(methods.checklist, _CHECKLISTS if methods.judging else ["storms"]))
    full = _section("full-methods", "Supplementary methods", methods.full())
    return _section("methods", "Methods", methods.short()), replace(
        full, exhibits=checklists, supplementary=True
    )


def cited_in(made: Sequence[Section]) -> tuple[str, ...]:
    """The works that these sections cite."""
    captions = [exhibit.caption for section in made for exhibit in section.exhibits]
    return references([*(text for section in made for text in section.summary), *captions])


def _section(key: str, title: str, parts: dict[str, str]) -> Section:
    return Section(key, title, "", tuple(parts.values()), (), answers=False, subheadings=tuple(parts))


class _Methods:
    """One comparison's passages. What is said of no single result follows the first that judges a model."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.finished = {name: comparison.finished[name] for name in comparison.results}
        self.judging = [name for name in self.finished if PRESENTATIONS[name].judges]
        leading = [self.finished[name] for name in (*self.judging, *self.finished)]
        self.facts = self._facts(leading[0] if leading else Finished("", None, 0, {}, parameters()))
        self.facts_of = {
            name: self._facts(done)
            | {"analysis": ANALYSES[name], "options": comparison.settings.options_for(name)}
            for name, done in self.finished.items()
        }
        if comparison.scores and comparison.prediction:
            self.facts_of[_NEW_SAMPLES] = self._facts(comparison.scores)
        self.passages = {name: fill(name, "any-analysis", **facts) for name, facts in self.facts_of.items()}
        self.study_facts = self._study_facts()
        self.passages = {"study": fill("study", **self.study_facts), **self.passages}

    def short(self) -> dict[str, str]:
        """A paragraph under each subheading. An analysis with no short template is told in full."""
        said = list(fill("short/study", **self.study_facts).topics.items())
        for name, facts in self.facts_of.items():
            topics = fill(f"short/{name}", "any-analysis", **facts).topics
            said += topics.items() or [(_title(name), self.passages[name].text)]
            if [name] == self.judging[:1]:
                said.append((said[-1][0], self.facts["kind"]["Measure, briefly"]))
        said += fill("short/software", **self.study_facts).topics.items()
        parts = _by_subheading(said)
        for subheading in _naming_the_model(said)[:1]:
            explained = f"{_MODEL} ({self.facts['kind']['Ensemble, briefly']})"
            parts[subheading] = parts[subheading].replace(_MODEL, explained, 1)
        return parts

    def full(self) -> dict[str, str]:
        said = [(_title(name), passage.text) for name, passage in self.passages.items()]
        if _naming_the_model(said):
            said.append(("The model", self.facts["kind"]["Ensemble"]))
        said += [("Statistics", self.said("Statistics")), ("Software", self.said("Software", "Reworded"))]
        return _by_subheading(said)

    def said(self, *topics: str) -> str:
        """What the passages say on these topics, each sentence once."""
        texts = (passage.topics.get(topic, "") for topic in topics for passage in self.passages.values())
        return paragraph(*dict.fromkeys(texts))

    def checklist(self, name: str) -> TableExhibit:
        """The template's text is the caption, and each topic a row, named "Topic" or "Part: Topic"."""
        filled = fill(f"checklists/{name}", **self.facts)
        rows = [(*topic.split(": "), answer) for topic, answer in filled.topics.items()]
        return TableExhibit(
            key=f"{name}-checklist",
            title=f"{_CHECKLISTS[name]} checklist",
            caption=filled.text,
            how_to_read="Journals may ask for this as a supplement. Only you can answer where it says "
            "“To add:”, and on how the study was conducted.",
            numbers=pd.DataFrame(rows, columns=["Part", "Topic", "Answer"][-len(rows[0]) :]),
            detail=True,
        )

    def _facts(self, done: Finished[object]) -> dict[str, Any]:
        """What every template is given. ``inputs`` and ``cohorts`` are those that some result rests on."""
        comparison, settings = self.comparison, self.comparison.settings
        several = any(ANALYSES[name].uses_test_cohorts(settings.options_for(name)) for name in self.finished)
        analysed = slice(None if several else 1)
        facts = {
            "result": done.result,
            "used": done.parameters,
            "results": comparison.results,
            "recipe": settings.recipe,
            "records": comparison.records,
            "cohorts": comparison.records[analysed],
            "inputs": comparison.inputs[analysed],
            "has_taxonomy": has_taxonomy(comparison.inputs[0].cohort.features),
            "figures": comparison.appearance.edits.values(),
            "said": self.said,
        }
        if samples := comparison.records[0].samples:
            kind = fill(f"outcomes/{samples.kind.replace(' ', '-')}", used=done.parameters)
            facts |= {"presenter": presenter_of(samples), "kind": {"text": kind.text, **kind.topics}}
        return facts

    def _study_facts(self) -> dict[str, Any]:
        comparison, versions = self.comparison, self._versions()
        current = versions[:1] == [f"mipgui {mipgui.__version__}"] and not comparison.of_earlier_versions
        return dict(
            judged=bool(self.judging),
            choices=comparison.settings.choices,
            removes_organelles=any(
                map(
                    removes_organelles,
                    (each.cohort for each in comparison.inputs),
                    comparison.settings.choices,
                )
            ),
            seed=comparison.settings.seed,
            cleaning=[cleaning_text(dataset) for dataset in comparison.datasets],
            versions=versions,
            reworded="" if current else mipgui.__version__,
            sample_sizes=sample_sizes,
            group_sizes=partial(group_sizes, comparison),
            **self.facts,
        )

    def _versions(self) -> list[str]:
        """Such as "NumPy 2.1/2.2", for mipgui and then each library."""
        used: dict[str, set[str]] = {}
        for done in self.finished.values():
            for library, version in done.versions.items():
                used.setdefault(library, set()).add(version)
        return [f"{library} {'/'.join(sorted(versions))}" for library, versions in used.items()]


def _title(passage: str) -> str:
    titles = HEADINGS | {"study": "Data and design", _NEW_SAMPLES: "New samples"}
    return titles.get(passage) or ANALYSES[passage].title


def _naming_the_model(said: _Said) -> list[str]:
    """The subheadings under which the recommended model is named, and so has to be explained."""
    return [subheading for subheading, text in said if _MODEL in text]


def _by_subheading(said: _Said) -> dict[str, str]:
    parts: dict[str, str] = {}
    for subheading, text in said:
        if text:
            parts[subheading] = paragraph(parts.get(subheading, ""), text)
    return parts
