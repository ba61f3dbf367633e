"""An organisation on a real Gitea."""

import json

import httpx
import pytest

from codeheat.forges.links import site_of
from codeheat.pipeline.plan import plan_run
from support.gitea import PAGE_SIZE, TOKEN_VARIABLE
from support.pipeline import results, rows, run, write_list
from support.reports import all_text
from support.repos import function
from support.stores import in_place, night, objects, versions


@pytest.fixture
def shop(repo):
    owners = r"pay/.*\\.py @acme/pay"
    repo.commit({"pay/my price.py": function("price", 20), "CODEOWNERS": owners}, date="2024-01-01")
    return repo


def test_one_line_and_an_empty_disk_through_a_new_repository_a_rename_an_archive_and_an_outage(
    gitea, shop, s3_store, tmp_path, monkeypatch
):
    monkeypatch.setenv("CODEHEAT_GIT_RETRIES", "0")
    listed = tmp_path / "repos.yaml"
    listed.write_text(f"- {{org: '{gitea.organisation('acme')}', forge: gitea, tags: [ours]}}\n")

    def on_june(day, **options):
        """The stored tables after that night, which must be those of a machine that kept its folder."""
        options |= {"repos": listed, "today": f"2024-06-{day:02}"}
        night(s3_store, tmp_path / f"disk-{day}", **options)
        run(tmp_path / "kept", tables_only=True, **options)
        stored = in_place(s3_store, tmp_path / f"stored-{day}")
        assert results(stored) == results(tmp_path / "kept")
        return stored

    def days(stored):
        found = sorted(rows(stored, "snapshots", "project", "as_of"))
        return {name: [day.day for other, day in found if other == name] for name, _ in found}

    for number in range(PAGE_SIZE):
        gitea.create(f"acme/empty-{number}")
    gitea.create("acme/shop", shop, private=True, topics=["money"])
    stored = on_june(1)
    assert rows(stored, "projects", "project", "tags", "status") == [("acme/shop", ["ours", "money"], "ok")]
    assert rows(stored, "hotspots", "team") == ["@acme/pay"]

    gitea.change("acme/shop", name="till")
    gitea.create("acme/shop", shop)
    shop.commit({"b.py": function("ship")})
    gitea.push("acme/till", shop)
    stored = on_june(2)
    assert days(stored) == {"acme/shop": [2], "acme/till": [1, 2]}
    assert ("acme/till", "ship") in rows(stored, "hotspots", "project", "name")

    with gitea.outage():
        stored = on_june(3, prune=True)
    assert days(stored) == {"acme/shop": [2], "acme/till": [1, 2]}
    assert rows(stored, "projects", "status", "is_stale") == [("failed", True)] * 2

    gitea.change("acme/shop", archived=True)
    stored = on_june(4)
    assert days(stored) == {"acme/shop": [2], "acme/till": [1, 2, 4]}
    assert ("acme/till", "ok", False) in rows(stored, "projects", "project", "status", "is_stale")
    assert not (tmp_path / "disk-4" / "clones").exists()

    gitea.api("POST", "/orgs/acme/rename", new_name="corp")
    assert days(on_june(5, prune=True)) == {"corp/till": [1, 2, 4, 5]}
    assert {path.split("/")[1] for path in versions(s3_store) if path.endswith("/units.txt")} == {"corp"}
    assert not any(
        gitea.token.encode() in objects(s3_store).get(path).bytes().to_bytes() for path in versions(s3_store)
    )


def test_a_user_has_private_repositories_only_with_the_token(gitea, shop, data, monkeypatch):
    gitea.create("ann/open", shop)
    gitea.create("ann/closed", shop, private=True)
    write_list(data / "repos.yaml", {"org": f"{gitea.url}/ann", "forge": "gitea"})
    assert plan_run(data=data).names == ["ann/open", "ann/closed"]
    monkeypatch.delenv(TOKEN_VARIABLE)
    assert plan_run(data=data).names == ["ann/open"]


def test_the_command_and_its_links_when_the_token_has_expired(
    gitea, shop, s3_store, data, start, server, tmp_path
):
    address = gitea.organisation("a")
    write_list(data / "repos.yaml", {"org": address, "forge": "gitea"})
    gitea.create("a/b", shop, topics=["money"])
    dry = start("codeheat", "run", "--dry-run", "--data", data)
    assert dry.status == 0 and "a/b: would be measured" in dry.out and "It is new." in dry.out
    assert [path.name for path in data.iterdir()] == ["repos.yaml"]
    night(s3_store, tmp_path / "earlier", shop, repos=data / "repos.yaml", today="2024-06-01")

    options = ["--prune", "--data", data, "--store", s3_store]
    failing = start("codeheat", "run", *options, env=server.env | {TOKEN_VARIABLE: "expired"})
    assert failing.status == 1, failing.err
    said = " ".join(failing.out.split())
    assert "Analysed 1 project" in said and "nothing was pruned" in said and "401 Unauthorized" in said
    [flow_run] = server.flow_runs(data)
    assert flow_run["state"]["type"] == "FAILED" and f"{address}: Can't list" in flow_run["state"]["message"]
    stored = in_place(s3_store, tmp_path / "stored")
    assert rows(stored, "runs", "project").count("a/b") == 2
    assert rows(stored, "projects", "project", "tags", "status") == [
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
