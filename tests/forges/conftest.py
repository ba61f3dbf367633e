import pytest
import yaml

from codeheat.pipeline.plan import plan_run
from support.hosts import hosting


@pytest.fixture
def github(tmp_path):
    with hosting("github", tmp_path / "github") as host:
        host.acme = {"org": f"{host.url}/acme", "forge": "github"}
        yield host


@pytest.fixture
def planned(data):
    """Plans a run of a list of these entries."""

    def plan(*entries, sources=(), **options):
        data.mkdir(exist_ok=True)
        (data / "repos.yaml").write_text(yaml.safe_dump(list(entries)))
        return plan_run(sources, data=data, **options)

    return plan
