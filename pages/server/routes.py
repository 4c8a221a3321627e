"""What the web server adds to Streamlit: static files, checks on requests and a warm start."""

import gc
import os
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache
from importlib import import_module
from importlib.metadata import version

from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from emp_core import progress
from pages.server import closing, garbage, head, live, origins, owner, retention, tokens
from pages.server.web import STATIC, base_url, live_url, static_url

_ASK_BEFORE_REUSE = {"cache-control": "no-cache"}  # the scripts' names do not change with an upgrade


def routes(default_page: str) -> list[BaseRoute]:
    """The component's scripts, the copy of plotly.js that comes with the plotly package, and frames."""

    def to_root(request: Request) -> Response:
        return RedirectResponse(f"{base_url()}/?{request.url.query}")

    return [
        Route(f"{base_url()}/{default_page}", to_root),  # Streamlit serves it at the root only
        Route(f"{static_url()}/plotly/plotly.min.js", _plotly_js),
        Route(head.started_url(), lambda request: Response(head.STARTED)),
        Mount(static_url(), _own_scripts),
        WebSocketRoute(live_url(), live.Frames().serve),
    ]


def middleware() -> list[Middleware]:
    """Outermost first."""
    layers = (origins.own_pages_only, tokens.read_from_socket, head.extend_pages, _uncompressed)
    return [Middleware(layer) for layer in layers]


def _plotly_js(request: Request) -> Response:
    headers = _ASK_BEFORE_REUSE | {"etag": f'"plotly-{version("plotly")}"'}
    if headers["etag"] in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    return Response(_plotly_source(), headers=headers, media_type="text/javascript")


@cache
def _plotly_source() -> bytes:
    from plotly.offline import get_plotlyjs

    return get_plotlyjs().encode()


async def _own_scripts(scope: Scope, receive: Receive, send: Send) -> None:
    async def send_with_header(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message).update(_ASK_BEFORE_REUSE)
        await send(message)

    await StaticFiles(directory=STATIC)(scope, receive, send_with_header)


def _uncompressed(app: ASGIApp) -> ASGIApp:
    """Compressing plotly.js stalls every visitor."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"].startswith(static_url()):
            del MutableHeaders(scope=scope)["accept-encoding"]
        await app(scope, receive, send)

    return serve


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """Load the kernels while the first browser is still loading its scripts."""
    # While a job computes, a click's thread must wait for its turn hundreds of times. Python's usual turn
    # of 5 ms would add up to seconds.
    sys.setswitchinterval(0.0005)
    # POT would import torch, which takes seconds and which the dashboard never uses.
    os.environ.setdefault("POT_BACKEND_DISABLE_PYTORCH", "1")
    threading.Thread(target=_warm_up, daemon=False).start()
    retention.start()
    owner.open_browser()
    yield


def _warm_up() -> None:
    with suppress(progress.Stopped), progress.watch(lambda fraction, text: closing.stop_if_closing()):
        _load_kernels()


def _load_kernels() -> None:
    gc.disable()  # nearly all that imports and the compiler make stays, and looking took a fifth of the time
    try:
        warmup = import_module("pages.server.warmup")
        view = warmup.first_page()
    finally:
        gc.enable()
    garbage.collect()
    warmup.other_pages(view)
    garbage.collect()
