"""Saving and opening a study. Every member is read into declared types, so opening one runs nothing in it."""

from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
from scipy.sparse import csr_array

import mipgui
from mipgui.analyses.cohort_record import CohortRecord
from mipgui.analyses.predict import Prediction
from mipgui.analyses.registry import ANALYSES
from mipgui.data.cohort import Cohort, Feature, Source
from mipgui.data.lineage import Lineage
from mipgui.errors import InputError
from mipgui.study.cohort_settings import CohortSettings
from mipgui.study.comparison import Comparison, Finished
from mipgui.study.derived import Derived
from mipgui.study.inputs import NEW_SAMPLES, Input
from mipgui.study.new_samples import with_new_samples
from mipgui.study.storage import paths, schema
from mipgui.study.storage.archive import DAMAGE, Archive, read_archive, write_archive
from mipgui.study.storage.migrations import migrated
from mipgui.study.storage.schema import FORMAT, RECORDS, SETTINGS, cohort_member, result_member
from mipgui.study.study import Study
from mipgui.study.study_file import parse_study, study_text
from mipgui.study.toml_values import parse_toml

SUFFIX = ".mipgui"
# The member that holds the new samples' data, and what stands among the analyses' names for their scores.
_NEW_SAMPLES, _SCORES = "new-samples.msgpack", "scores"


def save_study(study: Study, path: Path, private: bool = False) -> None:
    """Write the study whole, or raise InputError and leave ``path`` as it was.

    A ``private`` copy, which never leaves this computer, keeps the whole paths of its files.
    """
    folder = path.absolute().parent
    shared = study.with_inputs(Input(paths.portable(given.settings, folder)) for given in study.inputs)
    members = {}
    if new := study.first.new:
        shared = with_new_samples(shared, Input(paths.portable(new.settings, folder)))
        members[_NEW_SAMPLES] = schema.encode(_stored_cohort(new))
    members[SETTINGS] = study_text(study if private else shared).encode()
    for index, each in enumerate(study.inputs):
        members[cohort_member(index)] = schema.encode(_stored_cohort(each))
    listed = []
    for index, comparison in enumerate(study.comparisons):
        finished, current = dict(comparison.finished), tuple(comparison.results)
        if comparison.checked and comparison.checked.fingerprint == comparison.data_fingerprint:
            finished[RECORDS], current = comparison.checked, (*current, RECORDS)
        if comparison.scores and comparison.prediction:
            finished[_SCORES], current = comparison.scores, (*current, _SCORES)
        listed.append(schema.StoredComparison(tuple(finished), current))
        for name, done in finished.items():
            stored = schema.StoredResult(
                done.fingerprint,
                schema.parts_of(done.result),
                done.revision,
                dict(done.versions),
                dict(done.parameters),
            )
            members[result_member(index, name)] = schema.encode(stored)
    manifest = msgspec.to_builtins(schema.Manifest(tuple(listed)))
    write_archive(Archive(FORMAT, mipgui.__version__, manifest, members), path)


def open_study(path: Path) -> Study:
    """The study in a saved file. Raises InputError where the file is newer, damaged or something else."""
    try:
        return _study(migrated(read_archive(path, FORMAT)), path)
    except DAMAGE as error:
        raise InputError(
            f"{path}: is damaged, or is not a saved mipgui study. If it was copied or downloaded, fetch it "
            "again; otherwise open a backup, or start from the original tables."
        ) from error


def _study(archive: Archive, path: Path) -> Study:
    manifest = msgspec.convert(archive.manifest, schema.Manifest)
    try:
        study = parse_study(parse_toml(archive.members[SETTINGS].decode(), str(path)), str(path))
    except InputError as error:
        if archive.written_by == mipgui.__version__:
            raise
        raise InputError(
            f"{error} It was saved by mipgui {archive.written_by}; open it with that."
        ) from error
    study = study.with_inputs(
        _input(paths.located(each.settings, path.absolute().parent), archive.members[cohort_member(at)])
        for at, each in enumerate(study.inputs)
    )
    if new := study.first.new:
        settings = paths.located(new.settings, path.absolute().parent)
        study = with_new_samples(study, _input(settings, archive.members[_NEW_SAMPLES]))
    notes: list[str] = []
    pairs = enumerate(zip(study.comparisons, manifest.comparisons, strict=True))
    comparisons = [_with_results(each, index, stored, archive, notes) for index, (each, stored) in pairs]
    return Study(tuple(comparisons), tuple(notes))


def _with_results(
    comparison: Comparison, index: int, stored: schema.StoredComparison, archive: Archive, notes: list[str]
) -> Comparison:
    """The comparison with each result that can be read, and in ``notes`` a sentence on each other."""
    finished = {}
    # The cohorts' records come first, since every other fingerprint holds the designs that they settled on.
    for name in sorted(dict.fromkeys(stored.finished), key=lambda name: name != RECORDS):
        try:
            done = _finished(name, archive.members[result_member(index, name)])
        except DAMAGE as error:
            title = ANALYSES[name].title if name in ANALYSES else NEW_SAMPLES if name == _SCORES else name
            cause = "it is damaged" if isinstance(error, KeyError) else str(error)
            notes.append(
                f"{comparison.name}: the result of '{title}' cannot be read ({cause}). Run it again."
            )
            continue
        if name == RECORDS and name in stored.current:
            comparison = comparison.with_designs(record.settled for record in done.result)
        if name in stored.current and name != _SCORES:
            # A later version with one more option takes other fingerprints, and must still show the result.
            now = comparison.data_fingerprint if name == RECORDS else comparison.fingerprint(name)
            done = replace(done, fingerprint=now)
        finished[name] = done
    checked, scores = finished.pop(RECORDS, None), finished.pop(_SCORES, None)
    comparison = replace(comparison, finished=finished, checked=checked)
    if scores is None or comparison.new is None:
        return comparison
    return replace(comparison, scores=replace(scores, fingerprint=comparison.scores_fingerprint))


def _finished(name: str, content: bytes) -> Finished:
    stored = msgspec.msgpack.decode(content, type=schema.StoredResult)
    kind = {RECORDS: tuple[CohortRecord, ...], _SCORES: Prediction}.get(name) or ANALYSES[name].result_type
    return Finished(
        stored.fingerprint,
        schema.result_from(stored.result, kind),
        stored.revision,
        stored.versions,
        stored.parameters,
    )


def _stored_cohort(given: Input) -> schema.StoredCohort:
    cohort = given.read or given.cohort
    return schema.StoredCohort(
        values=cohort.counts.data.astype("<f8").tobytes(),
        columns=cohort.counts.indices.astype("<i8").tobytes(),
        row_starts=cohort.counts.indptr.astype("<i8").tobytes(),
        samples=cohort.samples,
        features=tuple(
            schema.StoredFeature(
                feature.id, feature.name, feature.lineage.names, feature.sequence, feature.rank
            )
            for feature in cohort.features
        ),
        metadata={str(column): tuple(cells) for column, cells in cohort.metadata.items()},
        measure=cohort.measure,
        sources=tuple(
            schema.StoredSource(source.name, source.sha256, source.summary) for source in cohort.sources
        ),
        notes=cohort.notes,
        tree=cohort.tree,
        tables=cohort.tables,
        derived=msgspec.convert(given.derived, schema.StoredDerived, from_attributes=True),
        factor_levels=dict(cohort.factor_levels),
    )


def _input(settings: CohortSettings, content: bytes) -> Input:
    stored = msgspec.msgpack.decode(content, type=schema.StoredCohort)
    return Input(settings, _cohort(stored), msgspec.convert(stored.derived, Derived, from_attributes=True))


def _cohort(stored: schema.StoredCohort) -> Cohort:
    values = np.frombuffer(stored.values, "<f8").astype(float)
    columns, row_starts = (
        np.frombuffer(positions, "<i8").copy() for positions in (stored.columns, stored.row_starts)
    )
    counts = csr_array((values, columns, row_starts), shape=(len(stored.samples), len(stored.features)))
    counts.check_format()  # SciPy's compiled code trusts the positions.
    return Cohort(
        counts=counts,
        samples=stored.samples,
        features=tuple(
            Feature(feature.id, feature.name, Lineage(feature.lineage), feature.sequence, feature.rank)
            for feature in stored.features
        ),
        metadata=pd.DataFrame(stored.metadata, index=list(stored.samples), dtype=object),
        measure=stored.measure,
        sources=tuple(Source(source.name, source.sha256, source.summary) for source in stored.sources),
        notes=stored.notes,
        tree=stored.tree,
        tables=stored.tables,
        factor_levels=stored.factor_levels,
    )
