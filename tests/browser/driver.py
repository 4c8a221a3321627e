"""Starting the dashboard and driving it in Chromium, for the tests and the benchmarks."""

import base64
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlencode, urlsplit

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

ROOT = Path(__file__).parents[2]
TIMEOUT = 120_000  # the first visit may have to wait for the compiler
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
SETTLED = """() => document.querySelector('[data-testid=stApp]')?.dataset.testScriptState === 'notRunning'
    && document.querySelector('[data-testid=stMainBlockContainer] [data-testid=stElementContainer]')
    && !document.querySelector('[data-drawn=no], [data-stale=true], [data-testid=stSkeleton]')
    && !document.querySelector('[class*=st-key-plot-]:not(:has(.emp-figure))')"""
IDLE = f"() => ({SETTLED})() && !document.querySelector('[data-testid=stProgress]')"
# Timers fire in order however busy the machine is, so this one ends after a slider's 200 ms debounce.
AFTER_DEBOUNCE = "() => new Promise(done => requestAnimationFrame(() => setTimeout(done, 210)))"


def launch_chromium(playwright):
    on_path = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    return playwright.chromium.launch(
        executable_path=next(on_path, None), args=[*OFFLINE, "--enable-unsafe-swiftshader"]
    )


@contextmanager
def serve(log, script="app.py", port=0, **environment):
    """The dashboard on a loopback port, by default a free one. Yields its `url`, `port` and `process`."""
    environment = {"EMP_STORE_DIR": str(Path(log).with_name("store"))} | environment  # never the user's own
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind(("127.0.0.1", port))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "streamlit", "run", str(script), f"--server.port={port}"]
    command += ["--server.address=127.0.0.1", "--server.headless=true", "--browser.gatherUsageStats=false"]
    with open(log, "w") as output:
        process = subprocess.Popen(
            command, cwd=ROOT, env=os.environ | environment, stdout=output, stderr=output
        )
    try:
        while not _listens(port):
            assert process.poll() is None, Path(log).read_text()
            time.sleep(0.02)
        yield SimpleNamespace(url=f"http://127.0.0.1:{port}", port=port, process=process)
    finally:
        process.kill()
        process.wait()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _unpack_array(value):
    if "bdata" not in value:
        return value
    shape = [int(size) for size in str(value.get("shape", -1)).split(",")]
    return np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"]).reshape(shape).tolist()


class Reruns:
    """Follows the socket, since the page looks idle from sending a request until the server takes it up."""

    def __init__(self):
        self.owed = self.whole = self.begun = False
        self.changes = 0

    def follow(self, socket):
        if socket.url.endswith("/emp-live"):
            return
        self.owed = False
        socket.on("framesent", self.sent)
        socket.on("framereceived", self.received)

    def sent(self, frame):
        message = BackMsg.FromString(frame)
        if message.HasField("rerun_script") and not message.rerun_script.is_auto_rerun:
            self.owed, self.whole = True, not message.rerun_script.fragment_id
            self.begun = not self.whole
            self.changes += 1

    def received(self, frame):
        message = ForwardMsg.FromString(frame)
        self.begun |= message.HasField("new_session")
        if message.HasField("script_finished") and self.owed and self.begun:
            polled = self.whole and message.script_finished == ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY
            self.owed = polled or message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
            self.changes += 1


class Dashboard:
    """One visitor's browser. `page` is Playwright's; every action waits for the page to answer."""

    def __init__(self, browser, url, size=(1280, 720), theme="light", touch=False, patience=TIMEOUT):
        self.url, self.patience = url, patience
        viewport = {"width": size[0], "height": size[1]}
        self.context = browser.new_context(viewport=viewport, color_scheme=theme, has_touch=touch)
        self.context.set_default_timeout(30_000)
        self.page = self.context.new_page()
        self.errors, self.reruns = [], Reruns()
        self.page.on("websocket", self.reruns.follow)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", self._check_request)

    def _check_request(self, request):
        if request.url.startswith("http") and not request.url.startswith(self.url):
            self.errors.append(f"A request left the server: {request.url}")

    def problems(self):
        """Script errors, requests to other hosts, and crashes shown on the page."""
        crashes = self.page.get_by_test_id("stException").or_(self.page.get_by_text("Something went wrong"))
        return self.errors + crashes.all_inner_texts()

    def close(self):
        self.context.close()

    def open(self, page="", **settings):
        self.page.goto(f"{self.url}/{page}?{urlencode(settings)}")
        return self.wait()

    def wait(self, jobs=True):
        """Until every rerun asked for has ended and is drawn. With `jobs`, progress bars must be gone too."""
        deadline = time.monotonic() + self.patience / 1000
        while time.monotonic() < deadline:
            before = self.reruns.changes
            self.page.evaluate(AFTER_DEBOUNCE)
            self.page.wait_for_function(IDLE if jobs else SETTLED, timeout=self.patience)
            if not self.reruns.owed and self.reruns.changes == before:
                return self
        raise TimeoutError("The server did not finish a rerun.")

    def reload(self, jobs=True):
        self.page.reload()
        return self.wait(jobs)

    @property
    def settings(self):
        return dict(parse_qsl(urlsplit(self.page.url).query))

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    def go(self, title, jobs=True):
        """Switch to another page through the menu."""
        self.page.get_by_test_id("stTopNavLink").filter(has_text=title, visible=True).first.click()
        return self.wait(jobs)

    def press(self, label, jobs=True):
        """Click a button, a segment, a tab or a toggle by its text."""
        controls = self.page.locator("button, label, summary, [role=tab]").filter(visible=True)
        controls.filter(has=self.page.get_by_text(label, exact=True)).first.click()
        return self.wait(jobs)

    def upload(self, *paths):
        """Load files on the Data page."""
        self.open("data").page.locator("input[type=file]").first.set_input_files(paths)
        self.page.wait_for_url("**data=own-**", timeout=self.patience)
        return self.wait()

    def options(self, setting):
        """What a selectbox offers first."""
        self.widget(setting).locator("input").click()
        self.page.get_by_role("option").first.wait_for()
        offered = self.page.get_by_role("option").all_inner_texts()
        self.page.keyboard.press("Escape")
        return offered

    def widget(self, setting):
        return self.page.locator(f".st-key-setting-{setting}")

    def select(self, setting, option, jobs=True):
        self.widget(setting).locator("input").click()
        self.widget(setting).locator("input").fill(option)
        self.page.get_by_role("option", name=option, exact=True).first.click()
        return self.wait(jobs)

    def type(self, setting, value):
        self.widget(setting).locator("input").fill(str(value))
        self.page.keyboard.press("Enter")
        return self.wait()

    def slide(self, setting, key):
        """Press a key, such as `End` or `ArrowRight`, on a slider."""
        self.widget(setting).get_by_role("slider").press(key)
        return self.wait()

    def figure(self, key):
        return self.page.locator(f".st-key-plot-{key}")

    def traces(self, key):
        """A figure's traces, as Plotly holds them."""
        spec = self.figure(key).locator(".emp-plot").evaluate("plot => JSON.stringify(plot.data)")
        return json.loads(spec, object_hook=_unpack_array)

    def pixel(self, key, x, y):
        """Where a point, in a figure's own coordinates, is in the window."""
        self.figure(key).scroll_into_view_if_needed()
        script = """(plot, [x, y]) => {
            const { xaxis, yaxis } = plot._fullLayout, { left, top } = plot.getBoundingClientRect();
            return [left + xaxis._offset + xaxis.d2p(x), top + yaxis._offset + yaxis.d2p(y)];
        }"""
        return self.figure(key).locator(".emp-plot").evaluate(script, [x, y])

    def click(self, key, x, y):
        self.page.mouse.move(*self.pixel(key, x, y))
        self.page.wait_for_timeout(100)  # Plotly reports a click only on a point that is hovered
        self.page.mouse.down()
        self.page.mouse.up()
        return self.wait()

    def drag(self, key, start, end):
        self.page.mouse.move(*self.pixel(key, *start))
        self.page.mouse.down()
        self.page.mouse.move(*self.pixel(key, *end), steps=4)
        return self.release()

    def hold(self, key, start, end):
        """Drag without letting go, until the linked figures have followed."""
        self.page.mouse.move(*self.pixel(key, *start))
        self.page.mouse.down()
        self.page.evaluate("window.followed = false; addEventListener('emp-frame', () => (followed = true))")
        self.page.mouse.move(*self.pixel(key, *end))
        self.page.wait_for_function("followed", timeout=self.patience)
        return self

    def release(self):
        self.page.mouse.up()
        return self.wait()

    def download(self, key, kind):
        """The bytes of a figure's PNG, SVG or CSV."""
        with self.page.expect_download() as download:
            self.figure(key).get_by_role("button", name=kind).click()
        return Path(download.value.path()).read_bytes()
