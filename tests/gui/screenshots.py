"""Comparing the window with stored images, and making the manual's pictures.

Set MIPGUI_RENEW_IMAGES=1 to write both anew.
"""

import os
from pathlib import Path

import numpy as np
from PIL import Image, ImageQt
from scipy.ndimage import uniform_filter

from tests.gui.user import settle

ROOT = Path(__file__).parents[2]
STORED = Path(__file__).with_name("images")
MANUAL = ROOT / "docs" / "images"
FAILURES = ROOT / "build" / "screenshots"
RENEW = bool(os.environ.get("MIPGUI_RENEW_IMAGES"))

# Font engines shade the edges of letters differently. Averaging over a few pixels evens that out, and
# leaves anything that has moved, appeared or gone.
BLUR_PIXELS = 5
LEAST_DIFFERENCE = 48
MOST_PIXELS = 60


def picture(widget):
    return ImageQt.fromqpixmap(widget.grab()).convert("RGB")


def differing(first, second):
    """Where two pictures differ to the eye."""
    if first.size != second.size:
        return np.ones(second.size[::-1], dtype=bool)
    difference = np.asarray(first, dtype=np.float32) - np.asarray(second, dtype=np.float32)
    blurred = uniform_filter(difference, (BLUR_PIXELS, BLUR_PIXELS, 1))
    return np.abs(blurred).max(axis=2) > LEAST_DIFFERENCE


def compare(expected, actual, name, folder=FAILURES):
    """Fail where the pictures differ, leaving the actual one and a difference image in ``folder``."""
    wrong = differing(expected, actual)
    if wrong.sum() > MOST_PIXELS:
        marked = np.asarray(actual) // 3 + 170
        marked[wrong] = (220, 0, 0)
        folder.mkdir(parents=True, exist_ok=True)
        actual.save(folder / f"{name}.png")
        Image.fromarray(marked).save(folder / f"{name}-difference.png")
        raise AssertionError(
            f"{name}: {wrong.sum()} pixels differ; see {folder / name}-difference.png. "
            "If the change is meant, run the tests with MIPGUI_RENEW_IMAGES=1."
        )


def check(widget, name):
    if RENEW:
        _write(picture(widget).quantize(dither=Image.Dither.NONE), STORED / f"{name}.png")
    else:
        with Image.open(STORED / f"{name}.png") as stored:
            compare(stored.convert("RGB"), picture(widget), name)


def illustrate(widget, name):
    if RENEW:
        settle()
        _write(picture(widget), MANUAL / f"{name}.png")


def _write(image, path):
    path.parent.mkdir(exist_ok=True)
    image.save(path, optimize=True)
