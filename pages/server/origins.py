"""Who may talk to the server: only its own pages, under a name that it was told to answer to."""

import logging
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

_log = logging.getLogger(__name__)


def own_pages_only(app: ASGIApp) -> ASGIApp:
    """Streamlit checks only its socket, and lets in pages from any port of this computer."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await app(scope, receive, send)
        headers = MutableHeaders(scope=scope)
        host = headers.get("host", "")
        typed = headers.get("x-forwarded-host", host).split(",")[0].strip()  # a proxy may have changed `host`
        refusal = _unknown_name(host) or _unknown_name(typed)
        refusal = refusal or _other_origin(headers.get("origin"), typed, scope["scheme"])
        if refusal is None:
            headers["host"] = typed
            await app(scope, receive, send)
        elif scope["type"] == "websocket":
            _log.warning(refusal)  # a browser does not show why a socket was refused
            await WebSocketClose()(scope, receive, send)
        else:
            await PlainTextResponse(refusal, status_code=403)(scope, receive, send)

    return serve


def _unknown_name(host: str) -> str | None:
    """A site can point its own name at this computer, and its pages would then count as the server's."""
    try:
        name = (urlsplit(f"//{host}").hostname or "").rstrip(".")
    except ValueError:
        name = host
    allowed = st.get_option("server.allowedHosts") or ["*"]
    if any(fnmatchcase(name, pattern.lower().rstrip(".")) for pattern in allowed):
        return None
    return f"EMP Explorer does not answer to the name {name!r}. To allow it, start it with --allow-host NAME."


def _other_origin(origin: str | None, host: str, scheme: str) -> str | None:
    """Browsers name the page behind every socket, upload and request that a script can read."""
    own = [f"https://{host}"]
    if scheme in ("http", "ws"):  # a proxy in front may still speak HTTPS
        own.append(f"http://{host}")
    if origin is None or origin in own:
        return None
    return (
        f"EMP Explorer at {host!r} refused a page from {origin!r}. "
        "If that is your proxy, make it pass on the Host header, with its port."
    )
