"""An organisation on a real Gitea."""

import json

import httpx
import pytest

from codeheat.forges.links import site_of
from codeheat.pipeline.plan import plan_run
from support.gitea import PAGE_SIZE, TOKEN_VARIABLE
from support.pipeline import rows, run, write_list
from support.reports import all_text
from support.repos import function


@pytest.fixture
def shop(repo):
    owners = r"pay/.*\\.py @acme/pay"
    repo.commit({"pay/my price.py": function("price", 20), "CODEOWNERS": owners}, date="2024-01-01")
    return repo


def test_an_organisation_through_a_new_repository_a_rename_and_an_archive(gitea, shop, data):
    write_list(data / "repos.yaml", {"org": gitea.organisation("acme"), "forge": "gitea", "tags": ["ours"]})
    for number in range(PAGE_SIZE):
        gitea.create(f"acme/empty-{number}")
    gitea.create("acme/shop", shop, private=True, topics=["money"])
    run(data, today="2024-06-01")
    assert rows(data, "projects", "project", "tags", "status") == [("acme/shop", ["ours", "money"], "ok")]
    assert rows(data, "hotspots", "team") == ["@acme/pay"]

    gitea.change("acme/shop", name="till")
    gitea.create("acme/shop", shop)
    shop.commit({"b.py": function("ship")})
    gitea.push("acme/till", shop)
    run(data, today="2024-06-02")
    gitea.change("acme/shop", archived=True)
    gitea.api("POST", "/orgs/acme/rename", new_name="corp")
    run(data, today="2024-06-03")
    days = [(name, day.day) for name, day in sorted(rows(data, "snapshots", "project", "as_of"))]
    assert days == [("acme/shop", 2), ("corp/till", 1), ("corp/till", 2), ("corp/till", 3)]
    run(data, today="2024-06-03", prune=True)
    assert rows(data, "projects", "project") == ["corp/till"]


def test_a_user_has_private_repositories_only_with_the_token(gitea, shop, data, monkeypatch):
    gitea.create("ann/open", shop)
    gitea.create("ann/closed", shop, private=True)
    write_list(data / "repos.yaml", {"org": f"{gitea.url}/ann", "forge": "gitea"})
    assert plan_run(data=data).names == ["ann/open", "ann/closed"]
    monkeypatch.delenv(TOKEN_VARIABLE)
    assert plan_run(data=data).names == ["ann/open"]


def test_the_command_and_its_links_through_an_outage(gitea, shop, data, start, server):
    address = gitea.organisation("a")
    write_list(data / "repos.yaml", {"org": address, "forge": "gitea"})
    gitea.create("a/b", shop, topics=["money"])
    dry = start("codeheat", "run", "--dry-run", "--data", data)
    assert dry.status == 0 and "a/b: would be measured" in dry.out and "It is new." in dry.out
    assert [path.name for path in data.iterdir()] == ["repos.yaml"]
    run(data, shop, today="2024-06-01")
    run(data, today="2024-06-01")

    failing = start(
        "codeheat", "run", "--prune", "--data", data, env=server.env | {TOKEN_VARIABLE: "expired"}
    )
    assert failing.status == 1, failing.err
    said = " ".join(failing.out.split())
    assert "Analysed 1 project" in said and "nothing was pruned" in said and "401 Unauthorized" in said
    [flow_run] = server.flow_runs(data)
    assert flow_run["state"]["type"] == "FAILED" and f"{address}: Can't list" in flow_run["state"]["message"]
    assert rows(data, "projects", "project", "tags", "status") == [
        ("a/b", ["money"], "ok"),
        ("shop", [], "ok"),
    ]

    row = rows(data, "projects")[0]
    site = site_of(row)
    assert site.file(row["commit_sha"], "") in all_text(data / "report/index.html")
    for link in (site.file(row["commit_sha"], "pay/my price.py", 1), site.commit(row["commit_sha"])):
        assert "price 19" in httpx.get(link, trust_env=False).raise_for_status().text
    review = start("codeheat", "review", "--since", "2023", "--format", "json", "--data", data)
    assert review.status == 0 and f"{address}/b/src/commit/" in json.dumps(json.loads(review.out))
