import os

import pytest

from support.repos import ISOLATED, Repo

pytest_plugins = ["support.servers", "support.gitea", "support.stores"]

for variable in [name for name in os.environ if name.startswith("CODEHEAT_") or name == "COLUMNS"]:
    del os.environ[variable]
os.environ.update(ISOLATED)


@pytest.fixture
def repo(tmp_path):
    """An empty repository, whose project is named `shop`."""
    return Repo(tmp_path / "shop")


@pytest.fixture
def data(tmp_path):
    """The path for a data folder."""
    return tmp_path / "data"


@pytest.fixture(scope="session")
def workers():
    from codeheat.measuring.workers import Workers

    with Workers(2) as pool:
        yield pool


@pytest.fixture
def followed(repo, workers, tmp_path):
    """Follows the history of `repo`, or of another path. Calls with the same `cache` name share a cache."""
    from support.histories import follow_repo

    def call(path=repo, cache="cache", **options):
        return follow_repo(path, workers, tmp_path / cache, **options)

    return call
