"""The private token that a browser's uploads and jobs are kept under. The page's half is token.js."""

from pathlib import Path

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Receive, Scope, Send

SCRIPT = Path(__file__).with_name("token.js")
_PREFIX = "emp-token."
_HEADER = "x-emp-token"


def visitor_token() -> str | None:
    """The token of this session's browser. There is none in a frame, or where storage is blocked."""
    return st.context.headers.get(_HEADER) or None


def read_from_socket(app: ASGIApp) -> ASGIApp:
    """Move the token from the socket's protocols, which Streamlit reads by position, to a header."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            headers, protocols = MutableHeaders(scope=scope), scope.get("subprotocols", [])
            headers[_HEADER] = ""
            if protocols and protocols[-1].startswith(_PREFIX):
                headers[_HEADER] = protocols[-1].removeprefix(_PREFIX)
                headers["sec-websocket-protocol"] = ", ".join(protocols[:-1])
        await app(scope, receive, send)

    return serve
