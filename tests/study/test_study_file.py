import pytest

from mipgui.analyses.search import PUBLISHED_SEARCH
from mipgui.errors import InputError
from mipgui.preprocess.recipe import Recipe
from mipgui.study.study_file import parse_settings, read_settings, settings_text

COHORT = '[[cohort]]\nname = "ours"\nfiles = ["t.tsv"]\noutcome = "dx"\ncase = ["CD"]\ncontrol = ["HC"]\n'


def read(tmp_path, text):
    (tmp_path / "study.toml").write_text(text, encoding="utf-8")
    return read_settings(tmp_path / "study.toml")


def test_tables_override_the_preset(tmp_path):
    settings = read(
        tmp_path, f'preset = "published"\n{COHORT}[preprocess]\nlevel = "family"\n[biomarkers]\nruns = 3'
    )
    assert settings.recipe == Recipe("family", "sub-pca", "log", min_prevalence=0.01)
    assert vars(settings.options_for("biomarkers")) == {**vars(PUBLISHED_SEARCH), "runs": 3}
    assert settings.options_for("classify").headline == "svm"
    assert settings.chosen == ("classify", "biomarkers")
    assert settings.cohorts[0].files == (str((tmp_path / "t.tsv").resolve()),)


def test_values_may_be_written_as_people_write_them(tmp_path):
    text = '\ufeff[[cohort]]\nfiles = "t.tsv"\ncase = 1\ncontrol = [0]\nsubject = "cage"\nkeep = { day = 49 }'
    groups = read(tmp_path, text).cohorts[0].groups
    assert (groups.case, groups.control, groups.subject, groups.keep) == (
        ("1",),
        ("0",),
        ("cage",),
        {"day": ("49",)},
    )


def test_settings_survive_being_written(tmp_path):
    reading = '[cohort.reading]\nrepair_ids = true\n[cohort.reading.files."t.tsv"]\nsamples_in = "rows"\n'
    settings = read(tmp_path, f'seed = 7\n{COHORT}subject = []\nassigned = {{ "=1" = "CD" }}\n{reading}')
    again = parse_settings(settings_text(settings), "copy")
    assert (again.seed, again.cohorts, again.chosen) == (7, settings.cohorts, settings.chosen)
    assert again.cohorts[0].groups.subject == ()
    assert again.cohorts[0].reading.files["t.tsv"].samples_in == "rows"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"sede = 1\n{COHORT}", "unknown key 'sede'"),
        (f'{COHORT}subjet = "x"', "unknown key 'subjet'"),
        (f"{COHORT}[preprocess]\nlevle = 1", "unknown key 'levle'"),
        (f'{COHORT}[preprocess]\nlevel = "tribe"', "cannot be 'tribe'"),
        (f"{COHORT}[preprocess]\nmin_prevalence = 5", "between 0"),
        (f'{COHORT}[biomarkers]\nruns = "ten"', "wrong kind"),
        (f'{COHORT}[cohort.reading.files."t.tsv"]\nrol = "x"', "unknown key 'rol'"),
        (f'analyses = ["clasify"]\n{COHORT}', "no analysis 'clasify'"),
        (f'analyses = ["transfer"]\n{COHORT}', "needs a second"),
        (f"analyses = []\n{COHORT}", "is empty"),
        (f"preprocess = 3\n{COHORT}", "must be a table"),
        (COHORT * 2, "two cohorts are named 'ours'"),
        ("[cohort]\nname = 'x'", "two brackets"),
        ("seed = ", "not valid TOML"),
        ("", "names no cohort"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"study.toml.*{cause}"):
        read(tmp_path, text)
