"""Every page on the largest inputs, in Chromium: that each finishes, and the server's peak memory.

    python -m benchmarks.pages [photograph] [rips]

Each input gets a fresh server, and one visitor who goes through the pages in turn. It needs Linux's /proc.
"""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import Browser, sync_playwright
from sklearn.datasets import load_sample_image

from benchmarks.families import noisy_circle
from benchmarks.harness import duration, print_table
from tests.browser.driver import Dashboard, launch_chromium, serve

PATIENCE = 1_800_000  # milliseconds for one page
STEPS = {  # a page of the menu, or a button on the page before
    "Bifiltration": Dashboard.go,
    "Slice": Dashboard.press,
    "Algebra": Dashboard.press,
    "EMP surfaces": Dashboard.go,
    "GRIL": Dashboard.go,
    "Compare": Dashboard.go,
    "Noise": Dashboard.press,
}


def photograph(folder: Path) -> Path:
    Image.fromarray(load_sample_image("china.jpg")).resize((1000, 1000)).save(folder / "china.png")
    return folder / "china.png"


def points(folder: Path) -> Path:
    coordinates = noisy_circle(2_000)[0].coordinates
    np.savetxt(folder / "points.csv", coordinates, delimiter=",", header="x,y", comments="")
    return folder / "points.csv"


INPUTS = {"photograph": (photograph, None), "rips": (points, "Rips distance")}


def usage(process: int) -> tuple[float, int]:
    """A process's CPU seconds, and its peak bytes so far."""
    folder = Path("/proc", str(process))
    ticks = (folder / "stat").read_text().rpartition(")")[2].split()[11:13]
    status = dict(line.split(":", 1) for line in (folder / "status").read_text().splitlines())
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), 1024 * int(status["VmHWM"].split()[0])


def tour(browser: Browser, name: str) -> Iterator[list[str]]:
    write, second = INPUTS[name]
    with tempfile.TemporaryDirectory() as folder, serve(Path(folder, "log"), EMP_DATA_DIR=folder) as server:
        dashboard = Dashboard(browser, server.url, patience=PATIENCE).upload(write(Path(folder)))
        if second:
            dashboard.select("second", second)
        uploaded = dashboard.settings["data"]
        assert uploaded.startswith("own-")
        before, peak = usage(server.process.pid)
        yield [name, "Data, with the start", "", duration(before), f"{peak / 2**20:,.0f} MB"]
        for step, take in STEPS.items():
            take(dashboard, step)
            assert dashboard.settings["data"] == uploaded
            assert not dashboard.problems()
            seconds, peak = usage(server.process.pid)
            drawn = dashboard.page.locator(".emp-figure:not(.emp-put-off)").count()
            refused = dashboard.page.get_by_test_id("stAlert").count()
            figures = f"{drawn}, and {refused} refused" if refused else str(drawn)
            yield [name, step, figures, duration(seconds - before), f"{peak / 2**20:,.0f} MB"]
            before = seconds
        dashboard.close()


if __name__ == "__main__":
    with sync_playwright() as playwright:
        chromium = launch_chromium(playwright)
        rows = (row for name in sys.argv[1:] or INPUTS for row in tour(chromium, name))
        print_table(["Input", "Page", "Figures", "Server's CPU time", "Peak memory so far"], rows)
