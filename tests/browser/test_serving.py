"""Who gets to a visitor's data: other ports, other names, and a proxy with a base path."""

import http.client
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.browser.driver import Dashboard, serve
from tests.browser.neighbors import other_site, proxy

OPEN_SOCKET = """address => new Promise(answer => {
    const socket = new WebSocket(address.replace("http", "ws") + "/_stcore/stream", ["streamlit", "none"]);
    socket.onopen = () => answer("opened");
    socket.onerror = () => answer("refused");
})"""
OPEN_FRAMES = OPEN_SOCKET.replace('"/_stcore/stream", ["streamlit", "none"]', '"/emp-live"')
ROUTES = [
    ("GET", "/"),
    ("GET", "/gril"),
    ("GET", "/favicon.png"),
    ("GET", "/emp-static/style.css"),
    ("GET", "/emp-static/plotly/plotly.min.js"),
    ("GET", "/media/figure.png"),
    ("GET", "/_stcore/health"),
    ("GET", "/_stcore/host-config"),
    ("GET", "/_stcore/metrics"),
    ("GET", "/emp-started"),
    ("OPTIONS", "/_stcore/upload_file/session/file"),
    ("PUT", "/_stcore/upload_file/session/file"),
]


@pytest.fixture
def ring(tmp_path):
    path = tmp_path / "ring.csv"
    path.write_text("source,target\na,b\nb,c\nc,d\nd,a\n")
    return path


def has_upload(dashboard, key):
    return "not here" not in dashboard.open("data", data=key).text


def test_another_port_gets_neither_the_token_nor_the_socket(visit, server, ring):
    owner = visit().upload(ring)
    key, token = owner.settings["data"], owner.page.evaluate("localStorage.getItem('emp-token')")
    assert owner.page.evaluate(OPEN_SOCKET, server) == owner.page.evaluate(OPEN_FRAMES, server) == "opened"
    with other_site() as site:
        page = owner.context.new_page()
        page.goto(site.url)
        assert page.evaluate(OPEN_SOCKET, server) == page.evaluate(OPEN_FRAMES, server) == "refused"
        assert page.evaluate("localStorage.length") == 0
        assert token not in "".join(site.received)

        page.set_content(f'<iframe src="{server}/data?data={key}" width=1000 height=600></iframe>')
        page.frame_locator("iframe").get_by_text("not here").wait_for()
        page.close()

    other = visit()
    other.context.add_cookies(owner.context.cookies())  # all that the other port was sent
    assert not has_upload(other, key)
    assert has_upload(owner, key)

    owner.context.clear_cookies()  # as closing the browser does
    assert has_upload(owner, key)


def answer(server, method, path, **headers):
    connection = http.client.HTTPConnection(urlsplit(server).netloc, timeout=60)
    connection.request(method, path, headers=headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode(errors="replace")


@pytest.mark.parametrize(
    ("headers", "cause"),
    [
        ({"Host": "other.example"}, "--allow-host"),
        ({"Host": "other.example", "X-Forwarded-Host": "localhost"}, "--allow-host"),
        ({"X-Forwarded-Host": "other.example"}, "--allow-host"),
        ({"Host": "[broken"}, "--allow-host"),
        ({"Origin": "http://127.0.0.1:1"}, "refused a page"),
        ({"Origin": "null"}, "refused a page"),
    ],
)
def test_every_route_refuses_other_names_and_origins(server, headers, cause):
    for method, path in ROUTES:
        status, text = answer(server, method, path, **headers)
        assert (status, cause in text) == (403, True), path


@pytest.mark.parametrize("host", ["localhost:8501", "LOCALHOST", "127.0.0.1:80"])
def test_the_names_of_this_computer_are_answered(server, host):
    assert answer(server, "GET", "/_stcore/health", Host=host) == (200, "ok")


@pytest.fixture(scope="module")
def server_under_path(browser, tmp_path_factory):
    log = tmp_path_factory.mktemp("under-path") / "server.log"
    with serve(log, STREAMLIT_SERVER_BASE_URL_PATH="tools/emp") as running:
        yield running.url


@pytest.mark.parametrize("renames_host", [False, True])
def test_everything_works_behind_a_proxy_under_a_base_path(browser, server_under_path, ring, renames_host):
    with proxy(server_under_path, "/tools/emp", renames_host) as front:
        app = Dashboard(browser, f"{front.url}/tools/emp")
        try:
            app.upload(ring).go("Bifiltration").reload()
            assert "1 component, 1 cycle" in app.text
            assert app.page.url.startswith(app.url)
            assert app.download("complex", "CSV").count(b"\n") > 4

            app.open("bifiltration", data="karate").hold("betti1", (0.5, 0.5), (0.9, 0.9)).release().go(
                "GRIL"
            )
            with app.page.expect_download() as report:
                app.page.get_by_role("button", name="Report").click()
            assert f"{app.url}/gril?data=karate" in Path(report.value.path()).read_text(encoding="utf-8")
            assert not app.problems()
        finally:
            app.close()
        assert [path for path in front.received if not path.startswith("/tools/emp")] == []


def test_a_browser_asks_before_it_reuses_a_script(server):
    for path in ("/emp-static/figure.js", "/emp-static/plotly/plotly.min.js"):
        connection = http.client.HTTPConnection(urlsplit(server).netloc, timeout=60)
        connection.request("GET", path)
        with connection.getresponse() as first:
            assert first.headers["Cache-Control"] == "no-cache"
            assert answer(server, "GET", path, **{"If-None-Match": first.headers["ETag"]}) == (304, "")
