"""Other servers on 127.0.0.1: an unrelated site, and a reverse proxy."""

import socket
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


class _Quiet(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass


class _Site(_Quiet):
    def do_GET(self):
        self.server.received.append(str(self.headers))
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<h1>Another site</h1>")


class _Proxy(_Quiet):
    """Passes on one request a connection, or a whole WebSocket, and only under its base path."""

    rbufsize = 0  # so that the body is still in the socket after the headers are read

    def forward(self):
        self.server.received.append(self.path)
        if not self.path.startswith(self.server.base_path):
            return self.send_error(404)
        target = urlsplit(self.server.target)
        headers = dict(self.headers)
        if self.server.renames_host:
            headers |= {"X-Forwarded-Host": headers["Host"], "Host": target.netloc}
        if "Upgrade" not in headers:
            headers["Connection"] = "close"
        lines = [self.requestline, *(f"{name}: {value}" for name, value in headers.items()), "", ""]
        with socket.create_connection((target.hostname, target.port)) as upstream:
            upstream.sendall("\r\n".join(lines).encode("latin-1"))
            threading.Thread(target=_copy, args=(self.connection, upstream), daemon=True).start()
            _copy(upstream, self.connection)

    do_GET = do_PUT = do_DELETE = forward


def _copy(source, sink):
    with suppress(OSError):
        while chunk := source.recv(2**16):
            sink.sendall(chunk)
        sink.shutdown(socket.SHUT_WR)


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def _running(handler, **settings):
    with _Server(("127.0.0.1", 0), handler) as server:
        vars(server).update(settings, received=[], url=f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def other_site():
    """Yields a server with its `url`, and the headers that it `received`."""
    return _running(_Site)


def proxy(target, base_path, renames_host):
    """Yields a server with its `url`, and the paths that it `received`."""
    return _running(_Proxy, target=target, base_path=base_path, renames_host=renames_host)
