"""Stores for `--store`: a real S3 server on loopback, and nights that use a store without Prefect.

No client ever sees the developer's own keys, profile or endpoint, and none asks a cloud's metadata address.
"""

import os
import subprocess
import uuid
from contextlib import suppress

import httpx
import pytest
from obstore.store import LocalStore, S3Store

from codeheat.guardian import guarded
from codeheat.pipeline.working_copy import working_copy
from support import pipeline
from support.programs import program
from support.servers import eventually, free_port

KEY, SECRET = "dummy-key", "dummy-secret"
NO_CLOUD = {
    "AWS_ACCESS_KEY_ID": KEY,
    "AWS_SECRET_ACCESS_KEY": SECRET,
    "AWS_ENDPOINT_URL": "http://127.0.0.1:1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
}


def pytest_configure(config):
    for variable in [name for name in os.environ if name.startswith("AWS_")]:
        del os.environ[variable]
    os.environ.update(NO_CLOUD)


class S3Server:
    """MinIO, which honours conditional writes. `stop` and `start` make an outage; the objects stay."""

    def __init__(self, folder):
        self._folder, self._port = folder, free_port()
        self.endpoint = f"http://127.0.0.1:{self._port}"
        (folder / "objects" / "results").mkdir(parents=True)
        self.start()

    def start(self):
        command = [program("minio"), "server", "--quiet", "--address", f"127.0.0.1:{self._port}"]
        command += ["--certs-dir", self._folder / "certs", self._folder / "objects"]
        env = {"MINIO_ROOT_USER": KEY, "MINIO_ROOT_PASSWORD": SECRET, "HOME": str(self._folder)}
        env |= dict.fromkeys(("MINIO_UPDATE", "MINIO_BROWSER", "MINIO_CALLHOME_ENABLE"), "off")
        with (self._folder / "log").open("ab") as log:
            self._process = subprocess.Popen(
                guarded(command),
                env=env,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        eventually(lambda: self._is_up() or self._process.poll() is not None)
        assert self._process.poll() is None, (self._folder / "log").read_text()

    def stop(self):
        self._process.communicate()

    def _is_up(self):
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.endpoint}/minio/health/cluster", trust_env=False).is_success


@pytest.fixture(scope="session")
def s3_server(tmp_path_factory):
    server = S3Server(tmp_path_factory.mktemp("s3"))
    yield server
    server.stop()


@pytest.fixture
def s3_store(s3_server, monkeypatch, tmp_path):
    """The URL of an empty store. This process, and the commands that it starts, reach it by the environment."""
    monkeypatch.setenv("AWS_ENDPOINT_URL", s3_server.endpoint)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user-cache"))
    return f"s3://results/{uuid.uuid4().hex}"


@pytest.fixture
def file_store(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user-cache"))
    return (tmp_path / "the store").as_uri()


def objects(url):
    """A client of the test's own, to look into a store and to meddle with it."""
    if url.startswith("file://"):
        return LocalStore.from_url(url, mkdir=True)
    return S3Store.from_url(url, client_options={"allow_http": True})


def versions(url):
    """The ETag of every object but the store's own records."""
    found = objects(url).list().collect()
    return {each["path"]: each["e_tag"] for each in found if not each["path"].startswith("_codeheat/")}


def in_place(url, folder):
    """Copy the tables as any other program would find them, to a folder that `rows` and `results` can read."""
    client = objects(url)
    for path in (path for path in versions(url) if path.startswith("tables/")):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(client.get(path).bytes())
    return folder


def night(store, data, *sources, **options):
    """`codeheat run --store`, as `support.pipeline.run`. Returns what it said of the store."""
    said = []
    with working_copy(store, data, said.append, said.append):
        pipeline.run(data, *sources, **options)
    return " ".join(said)
