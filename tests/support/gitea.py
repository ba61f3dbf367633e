"""A real Gitea on loopback, below the path /git, shared by a test process. Each test makes its own organisation."""

import os
import secrets
import subprocess
from contextlib import ExitStack, contextmanager, suppress

import httpx
import pytest

from codeheat.guardian import guarded
from support.programs import program
from support.servers import eventually, free_port

TOKEN_VARIABLE = "CODEHEAT_TOKEN_127_0_0_1"
PAGE_SIZE = 3

_CONFIG = """
RUN_MODE = prod
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/git/
LOCAL_ROOT_URL = http://127.0.0.1:{port}/git/
USE_SUB_URL_PATH = true
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2
DISABLE_QUERY_AUTH_TOKEN = true
[api]
MAX_RESPONSE_ITEMS = {page_size}
[repository]
DISABLE_MIGRATIONS = true
[cron.update_checker]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[actions]
ENABLED = false
[mirror]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[log]
LEVEL = Warn
"""


class Gitea:
    """`url` is its front page. `token` is that of the user `ann`, who owns all that is made here."""

    def __init__(self, url, token, serve):
        self.url, self.token = url, token
        self._serve, self._running = serve, ExitStack()
        self._client = httpx.Client(
            base_url=f"{url}/api/v1", headers={"Authorization": f"token {token}"}, trust_env=False, timeout=60
        )

    def start(self):
        self._running.enter_context(self._serve(self._is_up))

    def stop(self):
        self._running.close()

    @contextmanager
    def outage(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    def _is_up(self):
        with suppress(httpx.TransportError):
            return self._client.get("/version").is_success

    def api(self, method, path, **body):
        response = self._client.request(method, path, json=body or None)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def organisation(self, name):
        """Make one, and give its address."""
        self.api("POST", "/orgs", username=name)
        return f"{self.url}/{name}"

    def create(self, full_name, repo=None, *, private=False, topics=()):
        """Make the repository OWNER/NAME, with the commits of a `Repo`."""
        owner, name = full_name.split("/")
        self.api(
            "POST", "/user/repos" if owner == "ann" else f"/orgs/{owner}/repos", name=name, private=private
        )
        if topics:
            self.api("PUT", f"/repos/{full_name}/topics", topics=list(topics))
        if repo:
            self.push(full_name, repo)

    def push(self, full_name, repo):
        login = f"http.extraHeader=Authorization: token {self.token}"
        repo.git("-c", login, "push", "-q", "--force", f"{self.url}/{full_name}.git", "main")
        eventually(lambda: not self.api("GET", f"/repos/{full_name}")["empty"])

    def change(self, full_name, **fields):
        """As `name="till"` or `archived=True`."""
        self.api("PATCH", f"/repos/{full_name}", **fields)


@pytest.fixture(scope="session")
def gitea_server(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("gitea"), free_port()
    (folder / "app.ini").write_text(_CONFIG.format(port=port, page_size=PAGE_SIZE))
    command = [program("gitea"), "--work-path", str(folder), "--config", str(folder / "app.ini")]
    env = {"PATH": os.environ["PATH"], "HOME": str(folder)}

    def run(*arguments):
        done = subprocess.run([*command, *arguments], env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run("migrate")
    ann = ("--username", "ann", "--email", "ann@example.com", "--password", secrets.token_hex())
    run("admin", "user", "create", *ann, "--must-change-password=false")
    token = run("admin", "user", "generate-access-token", *ann[:2], "--scopes", "all", "--raw").split()[-1]

    @contextmanager
    def serve(is_up):
        with (folder / "log").open("ab") as log:
            options = {"stdin": subprocess.PIPE, "stdout": log, "stderr": log, "start_new_session": True}
            with subprocess.Popen(guarded([*command, "web"]), env=env, **options) as web:
                eventually(lambda: is_up() or web.poll() is not None)
                assert web.poll() is None, (folder / "log").read_text()
                yield

    server = Gitea(f"http://127.0.0.1:{port}/git", token, serve)
    server.start()
    yield server
    server.stop()


@pytest.fixture
def gitea(gitea_server, monkeypatch):
    """The server, with its token in the environment."""
    monkeypatch.setenv(TOKEN_VARIABLE, gitea_server.token)
    return gitea_server
