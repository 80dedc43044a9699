import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from matplotlib.backend_bases import MouseEvent
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.text import Text

from mipgui.figures.depth import draw_depth
from mipgui.figures.hover import text_at
from mipgui.figures.layout.page import lay_out
from mipgui.figures.layout.plan import plan_of
from mipgui.figures.preview import draw_preview
from mipgui.figures.refs import draw_curves
from mipgui.figures.style import DARK, LIGHT, add_axes, name_rows, new_figure, shortened
from mipgui.learn.refs import Curve, mean_curve
from mipgui.preprocess.preview import preview
from mipgui.report.exhibits import FigureExhibit, TableExhibit
from tests.report import studies

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


def drawn(draw, theme=LIGHT):
    figure = draw(theme)
    lay_out(figure)
    FigureCanvasAgg(figure).draw()
    return figure


def hover(figure, x, y, panel=0):
    pixels = figure.axes[panel].transData.transform((x, y))
    return text_at(MouseEvent("motion_notify_event", figure.canvas, *pixels))


def every_drawing(study):
    for key, exhibit in studies.exhibits_of(study).items():
        if isinstance(exhibit, FigureExhibit):
            yield key, exhibit.draw
        elif isinstance(exhibit, TableExhibit) and exhibit.row_figure:
            shown = exhibit.row_figure.show([len(exhibit.numbers) - 1])
            if isinstance(shown, FigureExhibit):
                yield f"{key}, last row", shown.draw
    yield "preview", partial(draw_preview, preview(study.datasets[0], study.settings.recipe, 0))
    yield "depth", partial(draw_depth, study.datasets[0])


@pytest.mark.parametrize("study", [studies.clear, studies.one_feature])
@pytest.mark.thorough
def test_every_figure_fits_follows_the_dark_theme_and_is_freed(study):
    made = weakref.WeakValueDictionary()
    for key, draw in every_drawing(study()):
        figure = made[key] = drawn(draw, DARK)
        assert figure.bbox_inches.padded(0.02).count_contains(figure.get_tightbbox().get_points()) == 2, key
        assert figure.axes[0].get_position().width * figure.get_figwidth() > 0.7, key
        shown = [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]
        assert {to_hex(text.get_color()) for text in shown} <= {DARK.text, DARK.muted}, key
    del figure, shown
    gc.collect()
    assert list(made) == []


def test_users_text_stays_text():
    figure = drawn(
        partial(draw_preview, preview(studies.clear().datasets[0], studies.clear().settings.recipe, 0))
    )
    labels = figure.legends[0].get_texts()
    assert [each.get_text() for each in labels] == [f"{studies.CONTROL} (n = 18)", f"{studies.CASE} (n = 20)"]
    assert not any(each.get_parse_math() for each in labels)


def test_a_shortened_name_keeps_its_number():
    assert shortened(f"{studies.LONG_NAME} (ASV 1234)", 42).endswith("Neorhizobi… (ASV 1234)")
    assert len(shortened(studies.LONG_NAME, 42)) == 42


def test_a_long_list_of_possible_species_is_cut_short_in_a_row():
    axes = add_axes(new_figure(LIGHT, 2), LIGHT)
    name_rows(axes, ["Blautia obeum/luti/wexlerae", "Pseudomonas fragi/putida/syringae/helleri (ASV 3)"])
    assert plan_of(axes).names[axes.yaxis].texts == [
        "Blautia obeum/luti/wexlerae",
        "Pseudomonas fragi/putida/… (ASV 3)",
    ]


def test_cases_and_controls_keep_their_colours():
    result = studies.clear().results["biomarkers"]
    bars = studies.exhibits_of(studies.clear())["biomarkers-coefficients"].draw(LIGHT).axes[0].collections[0]
    rising = sum(each.coefficient > 0 for each in result.panel)
    expected = [LIGHT.group(1)] * rising + [LIGHT.group(0)] * (len(result.panel) - rising)
    assert [to_hex(colour) for colour in bars.get_facecolor()] == expected


def test_hovering_names_the_sample():
    cohort = studies.clear().datasets[0]
    figure = drawn(partial(draw_depth, cohort))
    dots = np.vstack([each.get_offsets() for each in figure.axes[0].collections])
    deepest = cohort.cohort.samples[cohort.cohort.depths.argmax()]
    assert hover(figure, *dots[dots[:, 1].argmax()]).splitlines()[0] == deepest
    assert hover(figure, -0.58, dots[:, 1].max() * 1.5) == ""


def test_hovering_names_the_taxon():
    study = studies.clear()
    exhibits, result = studies.exhibits_of(study), study.results["biomarkers"]
    top = max(result.panel, key=lambda each: each.coefficient)
    assert top.feature.name in hover(drawn(exhibits["biomarkers-coefficients"].draw), top.coefficient / 2, 0)
    heat_map = drawn(exhibits["biomarkers-heat-map"].draw)
    control = result.samples.ids[result.samples.values.index(False)]
    first = plan_of(heat_map).names[heat_map.axes[0].yaxis].texts[0]
    assert hover(heat_map, 0, 0).startswith(f"{control}\n{first}: ")


def test_hovering_names_the_threshold():
    roc = studies.noise().results["biomarkers"].performance.details.roc
    text = hover(drawn(studies.exhibits_of(studies.noise())["biomarkers-roc"].draw), roc.x[30], roc.y[30])
    assert f"{roc.thresholds[30]:.2f}: sensitivity {roc.y[30]:.2f}" in text


def test_the_refs_curve_has_the_held_out_curve_beside_it():
    curves = [
        Curve((4, 2, 1), (0.6, 0.9, 0.7), (0.5, 0.4, 0.6)),
        Curve((8, 2, 1), (0.4, 0.8, 0.7), (0.6, 0.4, 0.4)),
    ]
    assert mean_curve(curves).accuracy == pytest.approx((0.6, 0.85, 0.7))
    held_out, choosing = draw_curves(curves, curves, 2, (0.5, "Guessing"), "", LIGHT).axes[0].lines[:2]
    assert held_out.get_ydata() == pytest.approx((0.5, 0.4, 0.5))
    assert choosing.get_ydata() == pytest.approx((0.6, 0.85, 0.7))


def test_threads_draw_both_themes_at_once():
    def pixels(theme):
        return bytes(
            drawn(studies.exhibits_of(studies.clear())["classify-roc"].draw, theme).canvas.buffer_rgba()
        )

    alone = [pixels(LIGHT), pixels(DARK)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(pixels, [LIGHT, DARK] * 2)) == alone * 2
