"""git's own HTTP backend on loopback, behind a token."""

import base64
import os
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.repos import ISOLATED


class GitHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        encoded = self.headers.get("Authorization", "").removeprefix("Basic ")
        offered = base64.b64decode(encoded).decode()
        server.offered.append(offered)
        if server.outages:
            server.outages -= 1
            self._answer(503)
        elif server.token and server.token not in (offered, offered.partition(":")[2]):
            self._answer(401, ['WWW-Authenticate: Basic realm="git"'], f"{offered} is wrong".encode())
        elif server.redirect:
            self._answer(302, [f"Location: {server.redirect}{self.path}"])
        else:
            head, _, body = self._backend().partition(b"\r\n\r\n")
            self._answer(404 if b"Status: 404" in head else 200, head.decode().split("\r\n"), body)

    do_POST = do_GET

    def _backend(self):
        path, _, query = self.path.partition("?")
        env = ISOLATED | {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
        }
        request = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        return subprocess.run(["git", "http-backend"], input=request, env=env, capture_output=True).stdout

    def _answer(self, status, headers=(), body=b""):
        self.send_response(status)
        for header in headers:
            self.send_header(*header.split(": ", 1))
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def git_server(root, token=None, redirect=None, outages=0):
    """Serves the repositories in `root` at `server.url`. `server.offered` lists each request's credentials.

    `token` is the password of any user, or `USER:PASSWORD`.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), GitHandler) as server:
        server.root, server.token, server.redirect, server.outages = root, token, redirect, outages
        server.offered, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
