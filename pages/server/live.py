"""The light route beside Streamlit's rerun, which answers while something is being dragged.

A page offers a `Follower` under a secret ticket that only its own tab is told. The route knows nothing
of figures: `pages.widgets.frames` makes the answers.
"""

import asyncio
import json
import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response

from emp_core import progress
from emp_core.errors import InputError
from pages.server import priority

_log = logging.getLogger("emp_explorer")
_MOST_BYTES = 4096
_QUICK_SECONDS, _SLOW_SECONDS = 0.1, 2.0


@dataclass(eq=False)
class Follower:
    """`answer` turns a request's JSON into a frame's. It runs on a thread, and makes no `st.*` call."""

    answer: Callable[[dict[str, Any]], str]
    is_busy: bool = False
    is_slow: bool = False


followers = WeakValueDictionary[str, Follower]()  # by ticket, for as long as their page holds them


@dataclass
class _Lane:
    """Frames take turns in order of arrival. One that outlasts its turn goes on beside the next."""

    seconds: float
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def run(self, work: Callable[[], Response]) -> Response:
        async with self.turn:
            running = asyncio.create_task(run_in_threadpool(work))
            await asyncio.wait([running], timeout=self.seconds)
        return await running


class Frames:
    """Each follower has one frame under way at most, so taking turns is fair and nothing piles up.

    Slow frames have a lane of their own, so that a large graph holds up nobody with a small one.
    """

    def __init__(self) -> None:
        self._quick, self._slow = _Lane(_QUICK_SECONDS), _Lane(_SLOW_SECONDS)

    async def serve(self, request: Request) -> Response:
        try:
            asked = await _read(request)
            follower = followers.get(asked["ticket"])
        except (ValueError, TypeError, KeyError, RecursionError, ClientDisconnect):
            return PlainTextResponse("This is not a request for a frame.", 400)
        if follower is None:
            return PlainTextResponse("No open page has this ticket.", 404)
        if follower.is_busy:
            return PlainTextResponse("The last frame is still being made.", 429)
        follower.is_busy, abandoned = True, threading.Event()
        leaving = asyncio.ensure_future(request.receive())  # all that can follow the body is a disconnect
        leaving.add_done_callback(lambda _: abandoned.set())
        try:
            lane = self._slow if follower.is_slow else self._quick
            return await lane.run(lambda: _frame(follower, asked, abandoned))
        finally:
            follower.is_busy = False
            leaving.cancel()


async def _read(request: Request) -> Any:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MOST_BYTES:
            raise ValueError("too long")
    return json.loads(body)


def _frame(follower: Follower, asked: dict[str, Any], abandoned: threading.Event) -> Response:
    def heed(fraction: float, text: str) -> None:
        if abandoned.is_set():
            raise progress.Stopped

    priority.claim(priority.FRAME_SECONDS)
    started = time.thread_time()
    try:
        with progress.watch(heed):
            progress.report(0.0)
            frame = follower.answer(asked)
        return Response(frame, media_type="application/json", headers={"cache-control": "no-store"})
    except progress.Stopped:
        return Response(status_code=204)
    except InputError as error:
        return PlainTextResponse(str(error), 422)
    except Exception:
        _log.exception("Unexpected error in a frame")
        return PlainTextResponse("Something went wrong. The details are in the server's log.", 500)
    finally:
        follower.is_slow = time.thread_time() - started > _QUICK_SECONDS
