"""A project with no new commit costs one question, and still gets the rows and exports of a fresh run."""

import shutil
import threading
import time
from datetime import date

import pytest

from codeheat.pipeline.plan import plan_run
from codeheat.pipeline.unchanged import find_unchanged
from codeheat.stop import Stop
from codeheat.storage.folder import DataFolder
from support import pipeline
from support.git_server import git_server
from support.pipeline import results, rows, write_list
from support.repos import Repo, function
from support.tables import backfill, run

MAY, JUNE = "2024-05-01", "2024-06-01"
ACCEPT = "accept:\n  - {unit: 'a.py:price', reason: A table., until: 2024-07-15}\n"


@pytest.fixture
def shop(repo):
    repo.commit({"a.py": function("price", 15), "b.py": function("tax", 16), ".codeheat.yaml": ACCEPT})
    repo.branch("side")
    repo.commit({"b.py": function("tax", 18)}, "Fix the tax", author="Bob <bob@example.com>")
    repo.switch("main")
    repo.commit({"a.py": function("price", 17), "CODEOWNERS": "a.py @shop/prices\n"}, date="2024-02-20")
    repo.merge("side", date="2024-03-01")
    return repo


def was_cooled(outcome):
    assert outcome.status == "ok"
    return outcome.export_seconds == outcome.history_seconds == 0


def exported(data):
    files = (path for path in (data / "exports").glob("*/**/*") if path.is_file())
    return {path.relative_to(data): path.read_bytes() for path in files}


def of_the_day(data, day):
    tables = results(data)
    states = [
        {name: value for name, value in row.items() if not name.endswith("_at")}
        for row in rows(data, "projects")
    ]
    return tables | {
        "snapshots": [row for row in tables["snapshots"] if str(row["as_of"]) == day],
        "projects": states,
    }


def test_night_after_night_the_rows_and_exports_are_those_of_a_fresh_run(shop, tmp_path, data):
    docs, tool = Repo(tmp_path / "docs"), Repo(tmp_path / "tool")
    docs.commit({"README.md": "No code."})
    tool.commit({"a.py": function("price", 15), ".codeheat.yaml": "acept: []"}, date="2024-04-30")
    sources = shop.path.as_uri(), docs, tool
    first = pipeline.run(data, *sources, today=MAY)
    assert first["tool"].warning
    # The accepted unit's entry runs out in July, and by 2025 the revisions leave the last year one by one.
    for day, measured in ((JUNE, set()), ("2024-08-01", {"shop"}), ("2025-02-25", set())):
        outcomes = pipeline.run(data, *sources, today=day)
        assert {name for name, outcome in outcomes.items() if not was_cooled(outcome)} == measured
        assert outcomes["tool"].warning == first["tool"].warning
        pipeline.run(tmp_path / day, *sources, today=day)
        assert of_the_day(data, day) == of_the_day(tmp_path / day, day)
        assert exported(data) == exported(tmp_path / day)
    assert len(rows(data, "runs")) == len(rows(data, "snapshots")) == 12


def test_without_history_too(shop, tmp_path, data):
    run(data, shop, today=MAY, history=False)
    assert was_cooled(run(data, shop, today=JUNE, history=False)["shop"])
    run(tmp_path / "fresh", shop, today=JUNE, history=False)
    assert of_the_day(data, JUNE) == of_the_day(tmp_path / "fresh", JUNE)


def test_it_needs_no_clone_and_no_cache_and_other_branches_do_not_matter(shop, data):
    run(data, shop.path.as_uri(), today=MAY)
    shutil.rmtree(data / "clones")
    shutil.rmtree(data / "cache")
    shop.branch("draft")
    shop.commit({"c.py": function("ship")})
    shop.switch("main")
    assert was_cooled(run(data, shop.path.as_uri(), today=JUNE)["shop"])
    assert not (data / "clones").exists()


def test_only_the_exports_with_heat_are_written_again_and_a_lost_one_returns(shop, data):
    pipeline.run(data, shop, today=MAY)
    before = {path: (data / path).stat().st_mtime_ns for path in exported(data)}
    pipeline.run(data, shop, today=JUNE)
    touched = {path.parent.name for path, when in before.items() if (data / path).stat().st_mtime_ns != when}
    assert touched == {"hottest_unit"}
    whole = exported(data)
    (data / "exports/shop/longest_unit/longest_unit_2.txt").unlink()
    assert was_cooled(pipeline.run(data, shop, today=JUNE)["shop"])
    assert exported(data) == whole


@pytest.mark.parametrize("path", ["units.txt", "longest_unit/longest_unit_1.txt"])
def test_an_export_that_a_power_cut_left_empty_is_written_again(shop, data, path):
    pipeline.run(data, shop, today=MAY)
    file = data / "exports/shop" / path
    whole = file.read_bytes()
    file.write_bytes(b"")
    assert was_cooled(pipeline.run(data, shop, today=JUNE)["shop"])
    assert file.read_bytes() == whole


@pytest.mark.parametrize("ref", ["side", "origin/side", "v1", "refs/heads/side"])
def test_a_followed_ref_is_the_one_that_counts(shop, tmp_path, data, ref):
    shop.git("tag", "-am", "First", "v1", "side")
    repos = write_list(tmp_path / "repos.yaml", {"source": shop.path.as_uri(), "ref": ref})
    run(data, repos=repos, today=MAY)
    shop.commit({"c.py": function("ship")})
    assert was_cooled(run(data, repos=repos, today=JUNE)["shop"])
    shop.git("branch", "-f", "side", "main")
    shop.git("tag", "-fam", "Moved", "v1", "main")
    assert run(data, repos=repos, today=JUNE)["shop"].commit_sha == shop.git("rev-parse", "main")


CHANGES = {
    "a commit": lambda shop, data, entry: shop.commit({"c.py": function("ship")}),
    "another branch checked out": lambda shop, data, entry: shop.switch("side"),
    "a replaced commit": lambda shop, data, entry: shop.git("replace", "--graft", "main", "main~"),
    "a team": lambda shop, data, entry: entry.update(team="web"),
    "scopes": lambda shop, data, entry: entry.update(scopes={"vendored": ["b.py"]}),
    "a setting": lambda shop, data, entry: (data / "settings.yaml").write_text("hard_from: 21"),
    "a lost table": lambda shop, data, entry: next(data.glob("tables/units/shop*/*")).unlink(),
    "a lost history": lambda shop, data, entry: next(data.glob("tables/main_line/shop*")).unlink(),
}


@pytest.mark.parametrize("change", CHANGES)
def test_whatever_could_change_a_row_is_noticed(shop, tmp_path, data, change):
    entry = {"source": str(shop)}
    run(data, repos=write_list(tmp_path / "repos.yaml", entry), today=MAY)
    CHANGES[change](shop, data, entry)
    assert not was_cooled(run(data, repos=write_list(tmp_path / "repos.yaml", entry), today=JUNE)["shop"])


def test_new_tags_reach_an_unchanged_project(shop, tmp_path, data):
    for day, tags in ((MAY, []), (JUNE, ["web"])):
        outcomes = run(
            data, repos=write_list(tmp_path / "repos.yaml", {"source": str(shop), "tags": tags}), today=day
        )
    assert was_cooled(outcomes["shop"])
    assert rows(data, "projects", "tags") == [["web"]]


def test_a_backfill_that_saw_a_commit_which_was_then_withdrawn(shop, tmp_path, data):
    url = shop.path.as_uri()
    run(data, url, today=MAY)
    shop.commit({"a.py": function("price", 30)})
    backfill(data, url, since="2024-04", until="2024-04")
    shop.git("reset", "-q", "--hard", "HEAD~")
    run(data, url, today=JUNE)
    run(tmp_path / "fresh", url, today=JUNE)
    for table in ("hotspots", "commits", "main_line"):
        assert rows(data, table) == rows(tmp_path / "fresh", table)


def test_old_snapshots_are_thinned(shop, data, monkeypatch):
    monkeypatch.setenv("CODEHEAT_KEEP_DAILY_DAYS", "5")
    run(data, shop, today=MAY)
    assert all(was_cooled(run(data, shop, today=day)["shop"]) for day in ("2024-05-02", JUNE, "2024-06-02"))
    assert rows(data, "snapshots", "as_of") == [date(2024, 5, 1), date(2024, 6, 1), date(2024, 6, 2)]


def test_after_an_outage_it_is_fresh_again_without_a_fetch(shop, tmp_path, data, monkeypatch):
    monkeypatch.setenv("CODEHEAT_GIT_RETRIES", "0")
    with git_server(tmp_path) as server:
        run(data, f"{server.url}/shop", today=MAY)
        server.outages = 99
        assert run(data, f"{server.url}/shop", today="2024-05-02")["shop"].status == "failed"
        assert rows(data, "projects", "is_stale") == [True]
        server.outages = 0
        assert was_cooled(run(data, f"{server.url}/shop", today=JUNE)["shop"])
    assert rows(data, "projects", "is_stale", "as_of") == [(False, date(2024, 6, 1))]


def test_a_move_that_failed_and_was_taken_back_leaves_no_trace(shop, tmp_path, data):
    shop.git("clone", "-q", "--bare", ".", str(tmp_path / "shop.git"))
    entry = {"source": shop.path.as_uri()}
    moved = {"source": (tmp_path / "shop.git").as_uri(), "ref": "mistyped"}
    for day, listed in ((MAY, entry), ("2024-05-02", moved), (JUNE, entry)):
        run(data, repos=write_list(tmp_path / "repos.yaml", listed | {"name": "shop"}), today=day)
    assert rows(data, "projects", "source", "ref", "status") == [(entry["source"], None, "ok")]


def test_a_project_that_another_run_holds_is_waited_for(shop, data):
    run(data, shop, today=MAY)
    outcomes = {}
    with DataFolder(data).locked("shop"):
        second = threading.Thread(target=lambda: outcomes.update(run(data, shop, today=JUNE)))
        second.start()
        second.join(0.5)
        assert rows(data, "snapshots", "as_of") == [date(2024, 5, 1)]
    second.join()
    assert outcomes["shop"].status == "ok"


def test_a_host_is_asked_side_by_side_up_to_its_limit(shop, tmp_path, data, monkeypatch):
    monkeypatch.setenv("CODEHEAT_CONNECTIONS_PER_HOST", "2")
    with git_server(tmp_path) as server:
        entries = [{"source": f"{server.url}/shop", "name": f"shop{number}"} for number in range(4)]
        repos = write_list(tmp_path / "repos.yaml", *entries)
        run(data, repos=repos, history=False)
        answer, waiting, most = server.RequestHandlerClass.do_GET, [], []

        def slowly(handler):
            waiting.append(handler)
            most.append(len(waiting))
            time.sleep(0.3)
            waiting.remove(handler)
            answer(handler)

        monkeypatch.setattr(server.RequestHandlerClass, "do_GET", slowly)
        assert len(find_unchanged(plan_run(repos=repos, data=data, history=False).jobs, Stop())) == 4
    assert (max(most), len(most)) == (2, 4)
