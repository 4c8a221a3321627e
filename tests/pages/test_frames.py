"""The route that answers a drag: what it gives, to whom, and in what order."""

import asyncio
import gc
import json
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from starlette.websockets import WebSocket

from emp_core import cache, plots, progress
from emp_core.analysis import slices
from emp_core.data.samples import samples
from pages.parts.bifiltration import any_slice, cells
from pages.server import garbage, live, priority
from pages.widgets import frames, tools


@pytest.fixture(scope="module")
def hills():
    sample = samples()["hills"]
    return plots.View.of(sample.load()[0], *sample.functions)


@pytest.fixture
def offer():
    held = []

    def offer(ticket, answer):
        held.append(live.Follower(answer))
        live.followers[ticket] = held[-1]
        return held[-1]

    return offer


def run(coroutine):
    """On a thread of its own: after a browser test, Playwright's event loop is running on this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


async def ask(route, body, leaves=None):
    """The status of one message's answer. The browser hangs up after it, or at the event `leaves`."""
    data = {"bytes": body} if isinstance(body, bytes) else {"text": json.dumps(body)}
    messages = [{"type": "websocket.receive", **data}, {"type": "websocket.connect"}]
    leaves, statuses = leaves or asyncio.Event(), []

    async def receive():
        if messages:
            return messages.pop()
        await leaves.wait()
        return {"type": "websocket.disconnect"}

    async def send(message):
        if message["type"] == "websocket.send":
            statuses.append(json.loads(message["text"])["status"])
            leaves.set()

    await route.serve(WebSocket({"type": "websocket"}, receive, send))
    return statuses[0]


def line_answer(view):
    return partial(frames.answer, tools.line(45, 0, print, follow=partial(any_slice.follow, view)).follow)


def test_a_frame_has_the_marks_of_the_figures_that_a_release_shows(hills):
    line = plots.Line(60.0, 0.07)
    frame = json.loads(line_answer(hills)({"value": {"angle": 60, "offset": 0.07}, "has": []}))
    step = slices.opening_step(hills, line)
    cell = slices.slice_of(hills, line).cells[step]
    released = {
        "barcode": plots.barcode(hills, line, step=step),
        "diagram": plots.diagram(hills, line),
        "complex": plots.subcomplex(hills, cell),
    }
    for key, figure in released.items():
        draft = frame[key]["spec"]
        seen = [trace for trace in figure.data if trace.marker.opacity != 0]
        drafted = [trace for trace in draft["data"] if trace["marker"].get("opacity") != 0]
        assert len(drafted) == len(seen) > 0
        for ours, theirs in zip(drafted, seen, strict=True):
            assert np.array_equal([ours["x"], ours["y"]], [theirs.x, theirs.y])
        assert [each.get("path") for each in draft["layout"]["shapes"]] == [
            each.path for each in figure.layout.shapes
        ]
    assert frame["complex"]["subtitle"] == hills.describe(cell)


def test_frames_leave_the_cache_alone_and_send_no_figure_twice(hills):
    answer, value = line_answer(hills), {"angle": 30, "offset": -0.11}
    slices.opening_step(hills, plots.Line())
    first = json.loads(answer({"value": value, "has": []}))
    assert (slices._slice.__wrapped__, hills.key, (plots.Line(30.0, -0.11),)) not in cache.results
    assert (slices._slice.__wrapped__, hills.key, (plots.Line(),)) in cache.results
    again = json.loads(answer({"value": value, "has": [first["complex"]["stamp"]]}))
    assert ["spec" in again[key] for key in ("barcode", "complex")] == [True, False]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"ticket": "line", "value": {"angle": 45, "offset": 0}, "has": []}, 200),
        ({"ticket": "other", "value": {"angle": 45, "offset": 0}, "has": []}, 404),
        ({"ticket": "line", "value": {"angle": 91, "offset": 0}, "has": []}, 422),
        ({"ticket": "line", "value": {"angle": 45, "offset": float("nan")}, "has": []}, 422),
        ({"ticket": "line", "value": {"angle": "steep"}, "has": []}, 422),
        ({"ticket": "cell", "value": {"cells": [[9, 9]]}, "has": []}, 200),
        ({"ticket": "cell", "value": {"cells": [[-1, 10]]}, "has": []}, 422),
        ({"ticket": "line"}, 422),
        ({"ticket": ["line"]}, 400),
        ({"ticket": "line", "more": "x" * 5000}, 400),
        ([], 400),
        (b"\xff", 400),
    ],
    ids=lambda each: str(each)[:60],
)
def test_only_a_ticket_and_a_usable_value_get_a_frame(hills, offer, body, status):
    offer("line", line_answer(hills))
    tool = tools.cell(hills.shape, None, print, partial(cells.follow, hills))
    offer("cell", partial(frames.answer, tool.follow))
    assert run(ask(live.Frames(), body)) == status


def test_a_ticket_ends_with_the_page_that_held_it():
    live.followers["gone"] = live.Follower(json.dumps)
    assert run(ask(live.Frames(), {"ticket": "gone"})) == 404


def test_twenty_visitors_take_turns(offer, monkeypatch):
    monkeypatch.setattr(live, "_QUICK_SECONDS", 60)
    served = []
    for visitor in range(20):
        offer(str(visitor), lambda asked: served.append(int(asked["ticket"])) or "{}")

    async def drag(route, visitor):
        for _ in range(3):
            await ask(route, {"ticket": str(visitor)})

    async def crowd(route):
        await asyncio.gather(*(drag(route, visitor) for visitor in range(20)))

    run(crowd(live.Frames()))
    assert served == 3 * list(range(20))


def test_a_slow_frame_holds_up_nobody_is_not_queued_behind_and_stops_with_its_drag(offer):
    begun = threading.Event()

    def endless(asked):
        begun.set()
        while True:
            progress.report(0.0)
            time.sleep(0.005)

    offer("large", endless)
    offer("small", json.dumps)

    async def both(route):
        released = asyncio.Event()
        slow = asyncio.create_task(ask(route, {"ticket": "large"}, released))
        await asyncio.to_thread(begun.wait)
        meanwhile = [await ask(route, {"ticket": each}) for each in ("small", "large")]
        released.set()
        return [*meanwhile, await slow]

    assert run(both(live.Frames())) == [200, 429, 204]


@pytest.mark.parametrize(("seconds_between_clicks", "share"), [(0.05, 1 / 3), (3, 0.9)])
def test_a_search_stands_still_for_clicks_but_never_starves(monkeypatch, seconds_between_clicks, share):
    class Clock:
        def __init__(self):
            self.now, self.slept = 1000.0, 0.0
            self.clicks = list(np.arange(1000, 1300, seconds_between_clicks)[::-1])

        def monotonic(self):
            return self.now

        def work(self, seconds):
            end = self.now + seconds
            while self.clicks and self.clicks[-1] <= end:
                self.now = self.clicks.pop()
                priority.claim(priority.CLICK_SECONDS)
            self.now = end

        def sleep(self, seconds):
            self.slept += seconds
            self.work(seconds + 1e-9)

    clock = Clock()
    monkeypatch.setattr(priority, "time", clock)
    monkeypatch.setattr(priority, "_pause", priority._Pause())
    while clock.clicks:
        clock.work(0.001)
        priority.give_way()
    assert 1 - clock.slept / (clock.now - 1000) == pytest.approx(share, abs=0.03)


def test_what_the_automatic_collector_skips_is_still_collected_on_request():
    knot = live.Follower(json.dumps)
    knot.answer, watched = knot, weakref.ref(knot)
    try:
        garbage.collect()
        del knot
        gc.collect()
        assert watched() is not None
        garbage.collect()
        assert watched() is None
    finally:
        gc.unfreeze()
