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
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from http import HTTPStatus
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.websockets import WebSocket, WebSocketDisconnect

from emp_core import progress
from emp_core.errors import InputError
from pages.server import priority

_log = logging.getLogger("emp_explorer")
_MOST_LETTERS = 4096
_QUICK_SECONDS, _SLOW_SECONDS = 0.1, 2.0


class Reply(NamedTuple):
    status: HTTPStatus
    frame: str = "null"  # as JSON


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

    async def run(self, work: Callable[[], Reply]) -> Reply:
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

    async def serve(self, socket: WebSocket) -> None:
        """Answer each message with a status and a frame. A request for each would double the lag."""
        await socket.accept()
        message = await socket.receive()
        while message["type"] == "websocket.receive":
            # Whatever comes next, a hang-up above all, means that this frame is no longer wanted.
            following, abandoned = asyncio.ensure_future(socket.receive()), threading.Event()
            following.add_done_callback(partial(_set, abandoned))
            status, frame = await self.reply(message.get("text") or "", abandoned)
            with suppress(WebSocketDisconnect, RuntimeError):  # it has hung up
                await socket.send_text(f'{{"status": {status}, "frame": {frame}}}')
            message = await following

    async def reply(self, text: str, abandoned: threading.Event) -> Reply:
        try:
            asked = json.loads(text if len(text) <= _MOST_LETTERS else "")
            follower = followers.get(asked["ticket"])
        except (ValueError, TypeError, KeyError, RecursionError):
            return Reply(HTTPStatus.BAD_REQUEST)
        if follower is None:
            return Reply(HTTPStatus.NOT_FOUND)
        if follower.is_busy:
            return Reply(HTTPStatus.TOO_MANY_REQUESTS)
        follower.is_busy = True
        try:
            lane = self._slow if follower.is_slow else self._quick
            return await lane.run(lambda: _frame(follower, asked, abandoned))
        finally:
            follower.is_busy = False


def _set(event: threading.Event, cause: object) -> None:
    event.set()


def _frame(follower: Follower, asked: dict[str, Any], abandoned: threading.Event) -> Reply:
    def heed(fraction: float, text: str) -> None:
        if abandoned.is_set():
            raise progress.Stopped

    priority.claim(priority.FRAME_SECONDS)
    started = time.thread_time()
    try:
        with progress.watch(heed):
            progress.report(0.0)
            return Reply(HTTPStatus.OK, follower.answer(asked))
    except progress.Stopped:
        return Reply(HTTPStatus.NO_CONTENT)
    except InputError:  # the run after the release says why
        return Reply(HTTPStatus.UNPROCESSABLE_ENTITY)
    except Exception:
        _log.exception("Unexpected error in a frame")
        return Reply(HTTPStatus.INTERNAL_SERVER_ERROR)
    finally:
        follower.is_slow = time.thread_time() - started > _QUICK_SECONDS
