"""The listings of GitHub Enterprise Server and GitLab on loopback, as their API descriptions give them, and git."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from support.git_server import GitHandler

PAGE_SIZE = 2
TOKEN = "s3cret-token"
"""That of the user `ann`, who may see every private repository."""


class _Handler(GitHandler):
    def do_GET(self):
        if "/api/" not in self.path:
            return super().do_GET()
        host = self.server
        host.requests.append((self.path, self.headers.get("Authorization")))
        status, headers, body = host.interfere(len(host.requests)) or self._api()
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        kind = "text/html" if body.startswith(b"<") else "application/json"
        return self._answer(
            status, [f"{k}: {v}" for k, v in (headers | {"Content-Type": kind}).items()], body
        )

    def _api(self):
        host, url, login = self.server, urlsplit(self.path), self.headers.get("Authorization")
        if not url.path.startswith(f"{host.prefix}/api/{'v3' if host.forge == 'github' else 'v4'}/"):
            return 404, {}, b"<html>Not found</html>"
        if login not in (None, f"Bearer {TOKEN}"):
            return 401, {}, {"message": f"Bad credentials: {login}"}
        route, query = re.sub(".*?/api/v./", "", url.path), dict(parse_qsl(url.query))
        if route == "user":
            return 200, {}, {"login": "ann"}
        names = self._names(route, query, bool(login))
        if names is None:
            return 404, {}, {"message": "Not Found"}
        page = int(query.get("page", 1))
        has_more = page * PAGE_SIZE < len(names)
        headers = {"X-Next-Page": page + 1 if has_more else ""}
        if host.forge == "github":
            link = f"{host.links_to or host.url}{url.path}?{urlencode(query | {'page': page + 1})}"
            headers = {"Link": f'<{link}>; rel="next"'} if has_more else {}
        return 200, headers, [host.describe(name) for name in names[(page - 1) * PAGE_SIZE :][:PAGE_SIZE]]

    def _names(self, route, query, has_token):
        kind, owner, *_ = map(unquote, route.replace("user/repos", "own/ann").split("/"))
        host, owner = self.server, owner.lower()
        below = [name for name in host.repositories if name.lower().startswith(f"{owner}/")]
        if not below or (kind in ("orgs", "groups") and owner == "ann"):
            return None
        sees_private = has_token and (kind, host.forge) != ("users", "github")
        return [
            name
            for name in below
            if (sees_private or not host.repositories[name].get("private"))
            and (query.get("include_subgroups") == "true" or name.count("/") == owner.count("/") + 1)
        ]


class Host(ThreadingHTTPServer):
    """`requests` has the path and the login of each API request.

    `interfere` gets each request's number, and may give its status, headers and body.
    """

    token = redirect = outages = links_to = None

    def __init__(self, forge, root, prefix):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.forge, self.root, self.prefix = forge, root, prefix
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories, self.requests, self.offered, self._ids = {}, [], [], count(1)
        self.interfere = lambda number: None

    def add(self, name, repo=None, **fields):
        """`fields` are those of the host's own description."""
        self.repositories[name] = {"id": next(self._ids)} | fields
        if repo:
            repo.git("clone", "-q", "--bare", ".", str(self.root / f"{name}.git"))

    def rename(self, name, new):
        self.repositories = {new if key == name else key: value for key, value in self.repositories.items()}
        (self.root / f"{name}.git").rename(self.root / f"{new}.git")

    def delete(self, name):
        del self.repositories[name]
        if (path := self.root / f"{name}.git").exists():
            path.rename(self.root / f"deleted-{next(self._ids)}")

    def describe(self, name):
        page, ssh = f"{self.url}{self.prefix}/{name}", f"git@ssh.example.com:{name}.git"
        both = {"created_at": "2024-01-01T00:00:00Z", "topics": [], "archived": False}
        own = {"full_name": name, "html_url": page, "clone_url": f"{page}.git", "ssh_url": ssh, "fork": False}
        if self.forge == "gitlab":
            own = {"path_with_namespace": name, "web_url": page}
            own |= {"http_url_to_repo": f"{page}.git", "ssh_url_to_repo": ssh, "empty_repo": False}
        return both | own | self.repositories[name]


@contextmanager
def hosting(forge, root, prefix=""):
    with Host(forge, root, prefix) as host:
        threading.Thread(target=host.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()
