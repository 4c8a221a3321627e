"""A TU download that fails, hangs or is cut off, against a stand-in on 127.0.0.1."""

import socket
import socketserver
import struct
import threading
from contextlib import suppress

import pytest

from emp_core import InputError
from emp_core.data import downloads
from emp_core.progress import Stopped, watch
from pages.session import jobs
from tests.data.files import TU, zipped
from tests.pages.test_viewing_pages import opened

WHOLE = zipped(TU)
HALF = WHOLE[: len(WHOLE) // 2]
SIZED = b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n" % len(WHOLE)
CHUNKED = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n" % len(WHOLE)
# For each fault: what the server sends, what it does then, and what the message must say.
FAULTS = {
    "busy": (b"HTTP/1.1 503 Service Unavailable\r\n\r\n", "close", "Service Unavailable"),
    "endless redirect": (b"HTTP/1.1 302 Found\r\nLocation: /TOY.zip\r\n\r\n", "close", "redirect"),
    "no answer": (b"", "close", "without response"),
    "not HTTP": (b"220 ready\r\n", "close", "could not be downloaded"),
    "hangs at once": (b"", "hang", "timed out"),
    "hangs halfway": (SIZED + HALF, "hang", "timed out"),
    "cut off": (SIZED + HALF, "close", "cut off"),
    "cut off in a chunk": (CHUNKED + HALF, "close", "cut off"),
    "reset halfway": (SIZED + HALF, "reset", "reset"),
}
SOUND = (SIZED + WHOLE, "close")


class Handler(socketserver.BaseRequestHandler):
    def handle(self):
        self.request.recv(2**16)
        answer, ending = self.server.behavior
        self.request.sendall(answer)
        if ending == "hang":
            self.server.released.wait()
        elif ending == "drip":
            with suppress(OSError):
                while not self.server.released.wait(0.01):
                    self.request.sendall(b"x")
        elif ending == "reset":
            self.request.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.request.close()


@pytest.fixture
def mirror(monkeypatch, tmp_path):
    """Set its `behavior` to the bytes that it sends, and what it does then."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.released = threading.Event()
        monkeypatch.setenv("EMP_TU_URL", f"http://127.0.0.1:{server.server_address[1]}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("EMP_DATA_DIR", str(tmp_path))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named_leaves_nothing_and_a_second_try_works(mirror, tmp_path, monkeypatch, fault):
    *mirror.behavior, cause = FAULTS[fault]
    with monkeypatch.context() as impatient:
        if "hang" in mirror.behavior:
            impatient.setattr(downloads, "TIMEOUT", 0.2)
        with pytest.raises(InputError, match=cause) as refusal:
            downloads.fetch_collection("TOY")
    assert "TOY" in str(refusal.value)
    assert "\n" not in str(refusal.value)
    assert not list(tmp_path.iterdir())
    mirror.behavior = SOUND
    assert downloads.fetch_collection("TOY").read_bytes() == WHOLE


def test_a_server_that_is_down_is_named(mirror, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("EMP_TU_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(InputError, match=r"refused.*put TOY\.zip in"):
            downloads.fetch_collection("TOY")


def test_a_mirror_without_a_scheme_is_named(mirror, monkeypatch):
    monkeypatch.setenv("EMP_TU_URL", "127.0.0.1/zips")
    with pytest.raises(InputError, match="EMP_TU_URL"):
        downloads.fetch_collection("TOY")


def test_a_download_that_drips_for_ever_can_be_stopped(mirror, tmp_path):
    mirror.behavior, reports = (b"HTTP/1.1 200 OK\r\n\r\n", "drip"), []

    def stop_soon(fraction, text):
        reports.append(text)
        if len(reports) > 5:
            raise Stopped

    with watch(stop_soon), pytest.raises(Stopped):
        downloads.fetch_collection("TOY")
    assert not list(tmp_path.iterdir())


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def fetch(app):
    app.session_state["sample-list"] = True
    app.run().text_input("tu-name").set_value("TOY")
    press(app, "Fetch")


def test_the_page_keeps_its_data_through_a_cut_and_a_hang_and_then_fetches(mirror, monkeypatch):
    monkeypatch.setattr(jobs, "PATIENCE", 300)
    app = opened("data", data="house")
    chosen = lambda: app.selectbox("setting-data").value  # noqa: E731

    mirror.behavior = FAULTS["cut off"][:2]
    fetch(app)
    assert "cut off" in " ".join(each.value for each in [*app.error, *app.warning])
    assert chosen() == "house"

    mirror.behavior = FAULTS["hangs halfway"][:2]
    with monkeypatch.context() as impatient:
        impatient.setattr(jobs, "PATIENCE", 0.2)
        fetch(app)
        press(app, "Stop")
    assert "Stop" not in [button.label for button in app.button]
    assert chosen() == "house"

    mirror.behavior = SOUND
    fetch(app)
    assert chosen() == "tu:TOY"
