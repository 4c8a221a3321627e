"""What the web server adds to Streamlit: static files, the visitor's cookie and a warm start."""

import os
import secrets
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from importlib.resources import files

from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection, Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pages.server.web import COOKIE, STATIC, base_url, static_url


def routes(default_page: str) -> list[BaseRoute]:
    """The component's scripts, and the copy of plotly.js that comes with the plotly package."""

    def to_root(request: Request) -> Response:
        return RedirectResponse(f"{base_url()}/?{request.url.query}")

    return [
        Route(f"{base_url()}/{default_page}", to_root),  # Streamlit serves it at the root only
        Mount(f"{static_url()}/plotly", StaticFiles(directory=str(files("plotly") / "package_data"))),
        Mount(static_url(), StaticFiles(directory=STATIC)),
    ]


def middleware() -> list[Middleware]:
    return [Middleware(_with_page_headers)]


def _with_page_headers(app: ASGIApp) -> ASGIApp:
    """With the page, a browser learns which scripts to fetch early, and gets its private token.

    The token is a cookie, so links never carry it, and scripts cannot read it.
    """

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await app(scope, receive, send)
        if scope["path"].startswith(static_url()):
            del MutableHeaders(scope=scope)["accept-encoding"]  # compressing plotly.js stalls every visitor
            return await app(scope, receive, _always_revalidated(send))

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html") or message["status"] == 304:
                    _add_page_headers(headers, HTTPConnection(scope))
            await send(message)

        await app(scope, receive, send_with_headers)

    return serve


def _always_revalidated(send: Send) -> Send:
    """The scripts' names do not change with an upgrade, so a browser must ask before it reuses its copy."""

    async def send_with_header(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message)["cache-control"] = "no-cache"
        await send(message)

    return send_with_header


def _add_page_headers(headers: MutableHeaders, request: HTTPConnection) -> None:
    if COOKIE not in request.cookies:
        cookie = f"{COOKIE}={secrets.token_urlsafe(24)}; Path=/; HttpOnly; SameSite=Lax"
        headers.append("set-cookie", cookie + "; Secure" * (request.url.scheme == "https"))
    headers.append("link", f"<{static_url()}/plotly/plotly.min.js>; rel=preload; as=script")
    for script in STATIC.glob("*.js"):
        headers.append("link", f"<{static_url()}/{script.name}>; rel=modulepreload")


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """Load the kernels while the first browser is still loading its scripts."""
    # A click gives up the interpreter hundreds of times, and beside a busy job waits this long each time.
    sys.setswitchinterval(0.0005)
    # POT would import torch, which takes seconds and which the dashboard never uses.
    os.environ.setdefault("POT_BACKEND_DISABLE_PYTORCH", "1")
    threading.Thread(target=lambda: import_module("pages.server.warmup").warm_up(), daemon=True).start()
    yield
