"""Figures fitted to a journal, and the report's two parts."""

import re
from dataclasses import replace

import pytest
from matplotlib.colors import to_hex
from matplotlib.text import Text
from PIL import Image
from pypdf import PdfReader

from mipgui.data.simulation import simulate
from mipgui.figures.fonts import fonts_with
from mipgui.figures.layout.page import lay_out
from mipgui.figures.style import LIGHT, legend_entries
from mipgui.figures.theme import is_latin
from mipgui.report.lettered import legend_text, panels_of, write_lettered
from mipgui.report.looks import Looks
from mipgui.report.results import report_sections, write_pdf
from mipgui.report.sections import cards, sections
from mipgui.report.sections.taxa.table import FEATURE
from mipgui.study.appearance import Appearance, FigureEdits
from tests.report import studies
from tests.report.studies import exhibits_of, only, whole


def finished(key, appearance):
    study = studies.clear()
    looks = replace(Looks.for_comparison(study), appearance=appearance)
    figure = looks.draw(exhibits_of(study)[key], LIGHT)
    lay_out(figure)
    return figure


def test_a_figure_takes_its_width_size_labels_and_hidden_curves():
    plain = finished("classify-roc", Appearance())
    last = legend_entries(plain)[1][1]
    edits = FigureEdits("Mine", "False alarms", "Found", 85, (last.partition(":")[0],))
    figure = finished("classify-roc", Appearance(font_size=6, edits={"classify-roc": edits}))
    axes = figure.axes[0]
    assert figure.get_figwidth() * 25.4 == pytest.approx(85)
    assert (figure.get_suptitle(), axes.get_xlabel(), axes.get_ylabel()) == ("Mine", "False alarms", "Found")
    assert axes.xaxis.label.get_fontsize() == pytest.approx(plain.axes[0].xaxis.label.get_fontsize() * 6 / 9)
    assert last not in [each.get_text() for each in figure.legends[0].get_texts()]
    assert sum(not line.get_visible() for line in axes.lines) == 1


def test_a_groups_colour_holds_in_every_figure():
    for key in ("biomarkers-coefficients", "data-depth"):
        figure = finished(key, Appearance(colours={studies.CASE: "#123456"}))
        colours = {to_hex(c) for each in figure.axes[0].collections for c in each.get_facecolor()}
        assert "#123456" in colours and LIGHT.group(1) not in colours, key


def test_a_long_name_is_never_cut():
    texts = [each.get_text() for each in finished("biomarkers-coefficients", Appearance()).findobj(Text)]
    assert any("UCG-014" in each for each in texts) and not any("…" in each for each in texts)


@pytest.mark.parametrize(
    ("label", "italic"),
    [("Blautia (ASV 3)", True), ("Blautia obeum", True), ("Lachnospiraceae", False), ("Healthy", False)],
)
def test_genera_and_species_are_italic(label, italic):
    assert is_latin(label, frozenset({"Blautia"})) == italic


def test_the_lettered_figure_is_two_columns_wide_and_has_its_legend(tmp_path):
    study = studies.clear()
    looks, panels = Looks.for_comparison(study), panels_of(sections(study), ["classify-roc", "data-depth"])
    write_lettered(panels, looks, tmp_path / "a.tiff")
    with Image.open(tmp_path / "a.tiff") as image:
        assert round(image.width / image.info["dpi"][0] * 25.4) == 174
    assert re.findall(r"\(([A-Z])\) ", legend_text(panels, looks, study.records)) == ["A", "B"]
    related = replace(study.records[0], units=7)
    assert legend_text(panels, looks, [related]).endswith("come from 7 independent replicates.")


def test_each_number_at_a_glance_stands_in_the_table_that_its_card_names():
    study = studies.clear()
    for name, card in cards(study).items():
        table = exhibits_of(study)[card.source].numbers
        values = table.select_dtypes("number").to_numpy().ravel()
        written = {text for each in values for text in (f"{each:.2f}", f"{each:.1%}")}
        if name == "taxa":
            written = {str(((table["q"] <= 0.05) & (table["Rank"] == FEATURE)).sum())}
        assert card.number in written, name


def test_the_main_part_has_at_most_eight_pages(tmp_path):
    write_pdf(
        whole(only(studies.clear(), "classify", "biomarkers", "transfer")), tmp_path / "a.pdf", studies.here()
    )
    pdf = PdfReader(tmp_path / "a.pdf")
    starts = {each.title: pdf.get_destination_page_number(each) for each in pdf.outline}
    assert list(starts) == ["Results", "Methods", "Supplement"] and starts["Supplement"] <= 8
    assert min(len(page.extract_text()) for page in pdf.pages[:-1]) > 500


def test_the_main_part_opens_as_a_paper_does_and_the_supplement_repeats_less(tmp_path):
    write_pdf(whole(only(studies.clear(), "explore", "taxa")), tmp_path / "a.pdf", studies.here())
    pages = PdfReader(tmp_path / "a.pdf").pages
    main, supplement = " ".join(page.extract_text() for page in pages).split("Supplement\n", 1)
    opening = (
        "Table 1 The cohort's characteristics",
        "Figure 1 Composition",
        "Figure 2 Diversity",
        "Study design",
    )
    assert all(words in main for words in opening)
    assert "Supplementary methods" in supplement and "Volcano plot" not in main + supplement
    assert "Cauchy combination test" in main and "STORMS checklist. Nature" in " ".join(supplement.split())


def test_the_three_checklists_are_in_the_report():
    titles = " ".join(each.title for each in report_sections(whole(studies.noise()))[-1].exhibits)
    assert all(each in titles for each in ("DOME", "TRIPOD+AI", "STORMS"))
    answers = report_sections(whole(studies.noise()))[-1].exhibits[1].numbers.set_index("Topic")["Answer"]
    assert "weights them equally" in answers["Class imbalance"]


@pytest.mark.skipif(not fonts_with("病"), reason="The system has no Chinese font")
def test_chinese_names_print(tmp_path):
    cohort = simulate(0, 8, 8, 20, 2.0)
    cohort = replace(cohort, metadata=cohort.metadata.replace({"case": "病人", "control": "健康"}))
    study = studies.run({"ours": cohort}, ("classify",), names=("病人", "健康"), classify={"others": ()})
    figure = Looks.for_comparison(study).figure(exhibits_of(study)["data-depth"]).draw(LIGHT)
    lay_out(figure)
    named = [each for each in figure.findobj(Text) if "病人" in each.get_text()]
    assert named and all(fonts_with("病")[0].name in each.get_fontfamily() for each in named)
    write_pdf(whole(study), tmp_path / "a.pdf", studies.here())
    assert "病人" in PdfReader(tmp_path / "a.pdf").pages[0].extract_text()
