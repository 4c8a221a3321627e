"""How closely figures follow a drag in Chromium, alone and among twenty visitors.

    python -m benchmarks.drags [alone] [crowd]

An update's lag runs from the pointer's event until the figures for that position have been painted.
"""

import json
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import networkx as nx
import numpy as np
from playwright.sync_api import Browser, sync_playwright
from websockets.sync.client import connect

from benchmarks.harness import print_table
from tests.browser.driver import Dashboard, launch_chromium, serve

SECONDS = 4
CLASS_SIZE = 20

# The page, its view, the figure that is dragged on, and the two points between which the pointer swings.
DRAGS = {
    "The slice line": ("Bifiltration", "Slice", "plane", (0.35, 0.75), (0.8, 0.3)),
    "A cell": ("Bifiltration", "Grid", "betti1", (0.4, 0.4), (0.98, 0.98)),
    "p or q": ("Bifiltration", "Algebra", "betti1", (0.98, 0.98), (0.4, 0.4)),
    "A surface's row": ("EMP surfaces", "", "surface0", (0.5, 0.1), (0.5, 0.98)),
    "The worm's center": ("GRIL", "", "plane", (0.4, 0.4), (0.95, 0.95)),
}
_RECORDER = """() => {
    window.lags = [];
    window.record ??= ({ detail }) => setTimeout(() => lags.push(performance.now() - detail.pointerTime));
    addEventListener('emp-frame', record);
}"""


def _swing(seconds: float) -> float:
    """From 0 to 1 and back, once a second."""
    return 1 - abs(1 - 2 * (seconds % 1))


def _network(folder: Path, n_nodes: int, seed: int = 0) -> Path:
    path = folder / f"network{n_nodes}-{seed}.graphml"
    nx.write_graphml(nx.powerlaw_cluster_graph(n_nodes, 3, 0.4, seed=seed), path)
    return path


def lags(
    dashboard: Dashboard, figure: str, start: tuple[float, float], end: tuple[float, float]
) -> list[float]:
    """Of every update, in milliseconds, while the pointer swings for `SECONDS`."""
    first, last = (np.array(dashboard.pixel(figure, *point)) for point in (start, end))
    dashboard.hold(figure, start, end).page.evaluate(_RECORDER)
    began = time.perf_counter()
    while (seconds := time.perf_counter() - began) < SECONDS:
        dashboard.page.mouse.move(*last + (first - last) * _swing(seconds))
    found = dashboard.page.evaluate("lags")
    dashboard.release()
    return found


def measure_alone(browser: Browser, folder: Path) -> None:
    rows = []
    with serve(folder / "log") as server:
        dashboard = Dashboard(browser, server.url).upload(_network(folder, 500)).go("Bifiltration")
        dashboard.page.wait_for_timeout(6_000)  # the server loads the other pages' kernels
        for name, (page, view, *drag) in DRAGS.items():
            dashboard.go(page)
            found = lags(dashboard.press(view) if view else dashboard, *drag)
            spread = np.percentile(found, [50, 95, 100])
            rows.append([name, f"{len(found) / SECONDS:.0f}", *(f"{each:.0f}" for each in spread)])
        dashboard.close()
    print_table(["500 nodes, 1,490 edges", "Updates a second", "Median lag, ms", "95%", "Longest"], rows)


def _waits(url: str, asked: dict[str, object]) -> list[float]:
    """Drag the line as a browser does, with one request under way. Milliseconds for each frame."""
    waits, began = [], time.perf_counter()
    with connect(url, proxy=None, max_size=None) as socket:
        while (now := time.perf_counter()) < began + 2 * SECONDS:
            value = {"angle": 45, "offset": round(0.3 * _swing(now) - 0.15, 3)}
            socket.send(json.dumps(asked | {"value": value}))
            assert "Barcode" in socket.recv()
            waits.append(1000 * (time.perf_counter() - now))
    return waits


def _first_request(visitor: Dashboard) -> tuple[str, dict[str, object]]:
    sent: list[tuple[str, str]] = []
    visitor.page.on(
        "websocket", lambda socket: socket.on("framesent", lambda text: sent.append((socket.url, text)))
    )
    visitor.hold("plane", (0.5, 0.5), (0.5, 0.6))
    return sent[0][0], json.loads(sent[0][1])


def measure_crowd(browser: Browser, folder: Path) -> None:
    """Each has a tab and a graph of their own. Twenty browsers painting would leave the server no core."""
    sizes = [60] * (CLASS_SIZE - 5) + [500] * 4 + [20_000]
    with serve(folder / "log") as server:
        visitors, requests = [], []
        for seed, size in enumerate(sizes):
            visitors.append(Dashboard(browser, server.url).upload(_network(folder, size, seed)))
            visitors[-1].go("Bifiltration").press("Slice")
            requests.append(_first_request(visitors[-1]))
        with ThreadPoolExecutor(CLASS_SIZE) as pool:
            waits = list(pool.map(lambda each: _waits(*each), requests))
        for each in visitors:
            each.close()
    rows = []
    for size in sorted(set(sizes)):
        own = [each for each, nodes in zip(waits, sizes, strict=True) if nodes == size]
        rates, every = [len(each) / (2 * SECONDS) for each in own], np.concatenate(own)
        wait = f"{statistics.median(every):.0f} ({every.max():.0f})"
        rows.append([f"{len(own)} with {size:,} nodes", f"{min(rates):.1f} to {max(rates):.1f}", wait])
    print_table(["All drag the line at once", "Frames a second each", "Median wait (longest), ms"], rows)


PARTS = {"alone": measure_alone, "crowd": measure_crowd}


def main() -> None:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = launch_chromium(playwright)
        for name in sys.argv[1:] or PARTS:
            PARTS[name](browser, Path(folder))


if __name__ == "__main__":
    main()
