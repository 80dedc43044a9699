"""Studies in which every id, personal value and folder is marked, and a search of files for the marks."""

import base64
import io
import re
import zipfile
from dataclasses import replace
from functools import cache

from PIL import Image
from pypdf import PdfReader
from scipy.sparse import csr_array

from mipgui.analyses.registry import ANALYSES
from mipgui.data.cohort import Source
from mipgui.data.reading import FileReading, Reading
from mipgui.data.simulation import simulate
from mipgui.design.choices import Choices
from mipgui.design.measurement.outcome import AsNumber
from mipgui.design.two_groups.outcome import Sides
from mipgui.errors import InputError
from mipgui.study.cohort_settings import CohortSettings
from mipgui.study.comparison import Comparison
from mipgui.study.inputs import NEW_SAMPLES, Input
from mipgui.study.new_samples import scored
from mipgui.study.run import check_analysis
from mipgui.study.settings import Settings
from mipgui.study.study import Study
from tests.outcomes import SEVERAL, with_outcomes
from tests.report.studies import SMALL_GRID
from tests.simulated import finish

KINDS = {
    "two groups": Choices("diagnosis", Sides(("case",), ("control",))),
    "several groups": SEVERAL,
    "a number": Choices("age", AsNumber(True)),
}
FOLDER = "/home/ZQXJWann/ZQXJWward"
AGES = ["11.3719", *(f"{20 + 2 * at + at**0.5 % 1:.3f}7" for at in range(2, 30)), "103.7137"]
# Every id holds ZQXJW. The two extreme ages are also sought as they would be rounded.
_VALUES = "|".join([*map(re.escape, AGES), r"\d\d\.3719", r"103\.71?", r"11\.372?"])
MARKS = re.compile(rf"ZQXJW|zqxjw|(?<![\d.])(?:{_VALUES})(?!\d)|1987-06-\d\d".encode())


def marked(seed, name):
    """With a duplicate, a shallow sample, a blank, a rare category, a limit among numbers, and dates."""
    cohort = with_outcomes(simulate(seed, 15, 15, 30, 3.0), seed=seed)
    samples = (*(f"{name}ZQXJW{row:02d}" for row in range(29)), f"blank_{name}ZQXJW")
    counts = cohort.counts.toarray()
    counts[1], counts[2] = counts[0], counts[2] // 40
    order = cohort.metadata["pH"].astype(float).rank(method="first").to_numpy(int)
    ages = [AGES[at - 1] for at in order]
    metadata = cohort.metadata.drop(columns="subject").assign(
        age=ages,
        patient=[f"ZQXJW{name}{chr(65 + row // 26)}{chr(65 + row % 26)}" for row in [0, *range(29)]],
        operation=["ZQXJWtransplant" if row == 7 else ("hip", "knee")[row % 2] for row in range(30)],
        crp=["<10.3719" if row == 8 else f"{30 + row * 7 % 30}.3719" for row in range(30)],
        born=[f"1987-06-{1 + row * 11 % 30:02d}" for row in range(30)],
    )
    return replace(
        cohort,
        counts=csr_array(counts),
        samples=samples,
        metadata=metadata.set_axis(list(samples)),
        notes=("ZQXJWlost has a row in the sheet, but no counts.",),
        sources=(Source(f"{samples[0]}.kreport", f"{seed:064x}", f"The counts of {samples[0]}."),),
    )


def _input(seed, name):
    cohort = marked(seed, name)
    settings = CohortSettings(
        name,
        (f"{FOLDER}/{name}/{cohort.sources[0].name}", f"/mnt/ZQXJWshare/{name}.xlsx"),
        Reading({f"{name}.xlsx": FileReading(rename=(f"ZQXJWtypo={cohort.samples[3]}",))}),
        origin=f"Denoised from {FOLDER}/{name}, without {cohort.samples[4]}.",
        edits={"operation": {cohort.samples[9]: "ZQXJWedited"}},
        read_as={"crp": {"<10.3719": 10.3719}},
    )
    return Input(settings, cohort)


def _choices(kind, cohort):
    patients = tuple(dict.fromkeys(cohort.metadata["patient"]))
    outcome = cohort.metadata[KINDS[kind].outcome]
    return replace(
        KINDS[kind],
        subject=("patient",),
        covariates=("crp", "operation"),
        exclude=(cohort.samples[5],),
        keep={"patient": patients[:10] + patients[11:]},
        together=((cohort.samples[12], cohort.samples[13]),),
        assigned={cohort.samples[6]: outcome.iloc[6]},
    )


def _can_run(comparison, analysis):
    try:
        check_analysis(comparison, analysis)
    except InputError:
        return False
    return True


@cache
def study(kind):
    """Every registered analysis that takes this kind of outcome, in three cohorts, with new samples."""
    inputs = tuple(_input(seed, name) for seed, name in enumerate(("ours", "theirs", "third")))
    settings = Settings(choices=tuple(_choices(kind, each.cohort) for each in inputs))
    first, second = (feature.id for feature in inputs[0].cohort.features[:2])
    changes = {
        "compare": {**SMALL_GRID, "levels": ("genus",)},
        "classify": {"repeats": 1},
        "ratios": {"defined": {"Ours": {"of": (first,), "over": (second,)}}},
        "biomarkers": {"runs": 2},
    }
    for analysis, own in changes.items():
        settings = settings.with_options(analysis, replace(settings.options_for(analysis), **own))
    new = Input(CohortSettings(NEW_SAMPLES, (f"{FOLDER}/new.tsv",)), marked(9, "new"))
    comparison = Comparison(inputs, settings, new=new)
    analyses = tuple(name for name in ANALYSES if _can_run(comparison, name))
    return Study((scored(finish(replace(comparison, settings=replace(settings, analyses=analyses)))),))


def unpacked(name, content):
    """A file's bytes, and all that is packed within them. Pixels and a drawing's coordinates are no text."""
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.namelist():
                yield from unpacked(member, archive.read(member))
    elif content.startswith(b"%PDF"):
        reader = PdfReader(io.BytesIO(content))
        yield repr((reader.metadata, reader.outline)).encode()
        yield from (page.extract_text().encode() for page in reader.pages)
    elif content.startswith(b"\x89PNG"):
        yield repr(Image.open(io.BytesIO(content)).text).encode()
    elif name.endswith(".html"):
        for place, part in enumerate(re.split(rb"base64,([^\"]+)", content)):
            yield from unpacked("", base64.b64decode(part) if place % 2 else part)
    elif name.endswith(".svg"):
        yield re.sub(rb' (?:d|x|y|transform|width|height|viewBox)="[^"]*"|base64,[^"]*', b"", content)
    else:
        yield content


def leaks(paths):
    """Each file that holds a mark, with the text around the first."""
    found = {}
    for path in paths:
        for part in (path.name.encode(), *unpacked(path.name, path.read_bytes())):
            if mark := MARKS.search(part):
                found[path.name] = part[max(mark.start() - 70, 0) : mark.end() + 30]
    return found
