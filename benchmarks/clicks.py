"""What people wait for, measured in Chromium: start-up, clicks, and a class of twenty browsers.

    python -m benchmarks.clicks [start] [clicks] [compare] [class] [compile]

A click is timed in the browser, from the release of the button or key until the script has ended and
every figure has been painted. `compile` starts with an empty numba cache, and is not run by default.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import networkx as nx
from playwright.sync_api import Browser, sync_playwright

from benchmarks.harness import print_table
from tests.browser.driver import IDLE, TIMEOUT, Dashboard, launch_chromium, serve

REPEATS = 5
CLASS_SIZE = 20

Actions = Callable[[Dashboard], Iterator[tuple[str, list[float]]]]  # each one's name and milliseconds

_STOPWATCH = f"""() => {{
    window.timed = new Promise((resolve, reject) => {{
        setTimeout(reject, 15000, new Error("The page did not answer."));
        const app = document.querySelector('[data-testid=stApp]');
        let start, ran = false;
        for (const kind of ['pointerup', 'keydown']) {{
            addEventListener(kind, (event) => (start ??= event.timeStamp), {{ capture: true, once: true }});
        }}
        const observer = new MutationObserver(() => (ran = true));
        observer.observe(app, {{ attributeFilter: ['data-test-script-state'] }});
        const check = () => {{
            if (!ran || !({IDLE})()) return requestAnimationFrame(check);
            observer.disconnect();
            setTimeout(() => resolve(performance.now() - start));  // after this frame's paint
        }};
        check();
    }});
}}"""


def timed(dashboard: Dashboard, action: Callable[[], object]) -> float:
    """Milliseconds from an action's release to the finished page."""
    dashboard.page.evaluate(_STOPWATCH)
    action()
    milliseconds = dashboard.page.evaluate("window.timed")
    dashboard.wait()
    return milliseconds


def timed_click(dashboard: Dashboard, figure: str, x: float, y: float) -> float:
    mouse = dashboard.page.mouse
    mouse.move(*dashboard.pixel(figure, x, y))
    dashboard.page.wait_for_timeout(100)
    mouse.down()
    dashboard.page.wait_for_timeout(50)
    return timed(dashboard, mouse.up)


def timed_function(dashboard: Dashboard, title: str) -> float:
    box = dashboard.widget("first").locator("input")
    box.click()
    box.fill(title)
    option = dashboard.page.get_by_role("option", name=title, exact=True).first
    option.hover()
    return timed(dashboard, option.click)


def interactions(dashboard: Dashboard) -> Iterator[tuple[str, list[float]]]:
    """Every click goes to a new place, so that no finished figure is simply reused."""
    spots = [(0.93 - 0.1 * i, 0.45 + 0.11 * i) for i in range(REPEATS)]

    def clicks(figure: str, places: list[tuple[float, float]] = spots) -> list[float]:
        return [timed_click(dashboard, figure, *place) for place in places]

    yield "Click a cell", clicks("betti1")
    dashboard.press("Slice")
    yield "Release the slice line", clicks("plane", [(0.5, y) for y in (0.3, 0.4, 0.7, 0.6, 0.55)])
    bars = [trace for trace in dashboard.traces("barcode") if trace["type"] == "bar"][-1]
    middles = [
        (base + length / 2, y) for base, length, y in zip(bars["base"], bars["x"], bars["y"], strict=True)
    ]
    yield "Click a bar", clicks("barcode", middles[:REPEATS])
    dashboard.press("Algebra")
    yield "Move a cell of the rank", clicks("betti1")
    dashboard.go("EMP surfaces")
    yield "Click a row", clicks("surface0")
    dashboard.go("GRIL")
    yield "Release the worm", clicks("plane")
    dashboard.go("Bifiltration").press("Grid")
    titles = ["Closeness", "PageRank", "Katz centrality", "Betweenness", "Heat kernel signature"]
    yield "Choose a new function", [timed_function(dashboard, title) for title in titles]


def comparisons(dashboard: Dashboard) -> Iterator[tuple[str, list[float]]]:
    def step_up(setting: str) -> list[float]:
        button = dashboard.widget(setting).get_by_test_id("stNumberInputStepUp")
        return [timed(dashboard, button.click) for _ in range(REPEATS)]

    yield "Click a slice", [timed_click(dashboard, "distances", 0.1 + 0.15 * i, 0.5) for i in range(REPEATS)]
    yield "Choose another graph B", step_up("v_graph")
    slider = dashboard.press("Noise").slide("v_noise", "Home").widget("v_noise").get_by_role("slider")
    yield (
        "Move the noise slider",
        [timed(dashboard, partial(slider.press, "ArrowRight")) for _ in range(REPEATS)],
    )
    yield "Make a new draw of noise", step_up("v_draw")


def _networks(folder: Path, count: int) -> list[Path]:
    paths = [folder / f"network{seed}.graphml" for seed in range(count)]
    for seed, path in enumerate(paths):
        nx.write_graphml(nx.powerlaw_cluster_graph(500, 3, 0.4, seed=seed), path)
    return paths


def _on_small_and_large(
    browser: Browser, folder: Path, actions: Actions, page: str, sample: str, uploads: list[Path]
) -> None:
    with serve(folder / "log") as server:
        dashboard = Dashboard(browser, server.url).open(page.lower(), data=sample)
        dashboard.page.wait_for_timeout(6_000)  # the server loads the other pages' kernels
        small = dict(actions(dashboard))
        dashboard.close()
        dashboard = Dashboard(browser, server.url).upload(*uploads).go(page)
        large = dict(actions(dashboard))
        dashboard.close()
    rows = ([name, _spread(small[name]), _spread(large[name])] for name in small)
    print_table(["Median (slowest), in ms", f"The sample {sample}", "500 nodes, 1,490 edges"], rows)


def measure_clicks(browser: Browser, folder: Path) -> None:
    _on_small_and_large(browser, folder, interactions, "Bifiltration", "hills", _networks(folder, 1))


def measure_compare(browser: Browser, folder: Path) -> None:
    _on_small_and_large(browser, folder, comparisons, "Compare", "cores", _networks(folder, REPEATS + 2))


def first_picture(browser: Browser, folder: Path, **environment: str) -> float:
    dashboard = Dashboard(browser, "")
    start = time.perf_counter()
    with serve(folder / "log", **environment) as server:
        dashboard.page.goto(server.url, wait_until="commit")
        dashboard.page.wait_for_selector("[data-drawn=yes] .main-svg", timeout=TIMEOUT)
        seconds = time.perf_counter() - start
        dashboard.close()
    return seconds


def measure_start(browser: Browser, folder: Path) -> None:
    seconds = statistics.median(first_picture(browser, folder) for _ in range(3))
    print(f"\nServer start to the first picture, with an empty browser cache: {seconds:.1f} s")


def measure_compile(browser: Browser, folder: Path) -> None:
    seconds = first_picture(browser, folder, NUMBA_CACHE_DIR=str(folder / "numba"))
    print(f"\nThe very first start to the first picture, compiling included: {seconds:.1f} s")


def measure_class(browser: Browser, folder: Path) -> None:
    """Each pupil uploads a graph of their own, and all click while the teacher searches for pairs."""
    with serve(folder / "log") as server:
        pupils = []
        for number in range(CLASS_SIZE - 1):
            path = folder / f"pupil{number:02}.graphml"
            nx.write_graphml(nx.powerlaw_cluster_graph(60, 2, 0.4, seed=number), path)
            pupils.append(Dashboard(browser, server.url).upload(path).go("Bifiltration"))
        quiet = [timed_click(pupil, "betti1", 0.95, 0.95) for pupil in pupils]
        teacher = Dashboard(browser, server.url).open("pairs", data="digits")
        teacher.page.get_by_test_id("stMain").get_by_test_id("stBaseButton-primary").first.click()
        progress = teacher.page.get_by_test_id("stProgress")
        progress.wait_for()
        busy = [timed_click(pupil, "betti1", 0.6, 0.8) for pupil in pupils if progress.count()]
        problems = sum(len(each.problems()) for each in [*pupils, teacher])
        leaks = sum(
            [name for name in pupil.options("data") if "pupil" in name][1:] != [] for pupil in pupils
        ) + sum("pupil" in name for name in teacher.options("data"))
        for each in [*pupils, teacher]:
            each.close()
    rounds = {"No job": quiet, "During Find pairs on the digits": busy}
    rows = ([name, str(len(times)), _spread(times)] for name, times in rounds.items())
    print_table([f"{CLASS_SIZE} browsers", "Clicks", "Median (slowest), in ms"], rows)
    print(f"Errors: {problems}. Browsers that were offered another's data: {leaks}.")


def _spread(milliseconds: list[float]) -> str:
    return f"{statistics.median(milliseconds):.0f} ({max(milliseconds):.0f})"


PARTS = {
    "start": measure_start,
    "clicks": measure_clicks,
    "compare": measure_compare,
    "class": measure_class,
    "compile": measure_compile,
}


def main() -> None:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = launch_chromium(playwright)
        for name in sys.argv[1:] or ["start", "clicks", "compare", "class"]:
            PARTS[name](browser, Path(folder))


if __name__ == "__main__":
    main()
