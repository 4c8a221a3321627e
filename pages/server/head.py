"""What the server adds to the head of Streamlit's page: scripts that must run or load before it."""

import json
import secrets
from html import escape
from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.responses import HTMLResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from emp_core.export.policy import Policy
from pages.server import tokens
from pages.server.web import STATIC, base_url, static_url

STARTED = secrets.token_hex(8)  # tells this run of the server from the next


def started_url() -> str:
    return f"{base_url()}/emp-started"


def _additions() -> bytes:
    folder = escape(static_url())
    facts = {"server": started_url(), "started": STARTED, "savesWork": Policy.from_environment().days != 0}
    tags = [
        f"<script>window.empServer = {json.dumps(facts)}</script>",
        f"<script>{Path(__file__).with_name('connection.js').read_text(encoding='utf-8')}</script>",
        f"<script>{tokens.SCRIPT.read_text(encoding='utf-8')}</script>",
        f"<script>{(STATIC / 'browser.js').read_text(encoding='utf-8')}</script>",
        f'<link rel="preload" as="script" href="{folder}/plotly/plotly.min.js">',
        *(f'<link rel="modulepreload" href="{folder}/{script.name}">' for script in STATIC.glob("*.js")),
        f'<script type="module" src="{folder}/figure.js"></script>',  # starts Plotly while the server works
    ]
    return "\n".join(tags).encode()


def extend_pages(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "GET":
            return await app(scope, receive, send)
        request = MutableHeaders(scope=scope)
        if "text/html" not in request.get("accept", ""):
            return await app(scope, receive, send)
        for name in ("accept-encoding", "if-none-match", "if-modified-since"):  # to get the page as text
            del request[name]
        page: bytearray | None = None

        async def collect_page(message: Message) -> None:
            nonlocal page
            if message["type"] == "http.response.start" and _is_page(message):
                page = bytearray()
            elif page is None:
                await send(message)
            else:
                page += message.get("body", b"")

        await app(scope, receive, collect_page)
        if page is not None:
            extended = bytes(page).replace(b"</head>", _additions() + b"</head>", 1)
            await HTMLResponse(extended, headers={"cache-control": "no-cache"})(scope, receive, send)

    return serve


def _is_page(start: Message) -> bool:
    """A report is HTML too, but comes as a download."""
    headers = MutableHeaders(scope=start)
    is_html = headers.get("content-type", "").startswith("text/html")
    return start["status"] == 200 and is_html and "content-disposition" not in headers
