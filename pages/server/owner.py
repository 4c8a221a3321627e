"""The link by which the person who started a server of their own reaches their work from any browser.

A browser's token belongs to one port, which changes whenever the usual one is taken. The link has a code
that works once, since other users of the computer can see the address that a browser was started with.
"""

import os
import secrets
import socket
import threading
import time
import webbrowser

import streamlit as st

from emp_core.export.policy import OWNER_CODE, OWNER_LINK

SETTING = "owner"
_lock = threading.Lock()


def redeem(code: str) -> bool:
    with _lock:
        expected = os.environ.get(OWNER_CODE)
        is_right = bool(expected) and secrets.compare_digest(code.encode(), str(expected).encode())
        if is_right:
            del os.environ[OWNER_CODE]
        return is_right


def open_browser() -> None:
    """In Streamlit's place, if `emp serve` asked for it."""
    if link := os.environ.get(OWNER_LINK):
        address = (st.get_option("server.address"), st.get_option("server.port"))
        threading.Thread(target=_open_once_listening, args=(link, address), daemon=True).start()


def _open_once_listening(link: str, address: tuple[str, int]) -> None:
    while True:
        try:
            socket.create_connection(address).close()
        except OSError:
            time.sleep(0.02)
        else:
            webbrowser.open(link)
            return
