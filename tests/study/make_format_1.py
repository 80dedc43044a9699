"""Make format-1.mipgui, which every later version must open: ``python -m tests.study.make_format_1``.

Once format 1 is in users' hands, a test that fails on that file calls for a migration, not for this script.
"""

from pathlib import Path

from mipgui.data.simulation import simulate
from mipgui.study.saved import save_study
from tests.report.studies import EVERY_ANALYSIS, SMALL_GRID, run

PATH = Path(__file__).with_name("format-1.mipgui")

if __name__ == "__main__":
    cohorts = {
        "simulated_a": simulate(0, 24, 24, 50, 1.8, prefix="A"),
        "simulated_b": simulate(1, 16, 16, 50, 1.8, prefix="B", read_length=150),
    }
    origin = "Simulated by mipgui."
    save_study(run(cohorts, EVERY_ANALYSIS, origin=origin, folder="study", compare=SMALL_GRID), PATH)
