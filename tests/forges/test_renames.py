"""Results follow a repository of an organisation, whatever becomes of its name."""

import shutil

import pytest

from codeheat.pipeline.preview import fates, to_prune
from codeheat.pipeline.working_copy import working_copy
from codeheat.storage.objects.address import local_path
from support.pipeline import execute, rows
from support.repos import Repo, function


@pytest.fixture
def night(github, planned, repo, data, tmp_path):
    """Runs the next day, with no clone or cache. `acme/shop` and `acme/depot` have a snapshot of day 1."""
    days = iter(range(1, 10))

    def run(*entries, **options):
        for name in ("clones", "cache"):
            shutil.rmtree(data / name, ignore_errors=True)
        plan = planned(github.acme, *entries, history=False, **options)
        outcomes = execute(plan, f"2024-06-0{next(days)}", tables_only=True)
        assert {outcome.error for outcome in outcomes.values()} == {None}
        return plan

    repo.commit({"a.py": function("price")})
    depot = Repo(tmp_path / "depot")
    depot.commit({"a.py": function("count") + function("ship")})
    github.add("acme/shop", repo, topics=["pay"])
    github.add("acme/depot", depot)
    run()
    return run


def stories(data):
    """Each project's days, with the number of its units: 1 in `shop`, and 2 in `depot`."""
    found = {}
    for name, day, units in rows(data, "snapshots", "project", "as_of", "unit_count"):
        found.setdefault(name.removeprefix("acme/"), {})[day.day] = units
    return found


def test_two_repositories_swap_their_names(night, github, data, planned):
    for old, new in (("shop", "x"), ("depot", "shop"), ("x", "depot")):
        github.rename(f"acme/{old}", f"acme/{new}")
    plan = planned(github.acme, prune=True)
    assert [fate for _, fate in fates(plan)] == [
        f"It would take over the results of acme/{n}." for n in ("shop", "depot")
    ]
    assert to_prune(plan) == []
    night(prune=True)
    assert stories(data) == {"depot": {1: 1, 2: 1}, "shop": {1: 2, 2: 2}}
    assert not list(data.glob("pruned/*"))


def test_a_fork_takes_nothing_though_it_takes_the_name(night, github, repo, data):
    github.rename("acme/shop", "acme/till")
    github.add("acme/shop", repo)
    repo.git("commit", "-q", "--amend", "-m", "Rewritten")
    repo.git("push", "-q", "--force", str(github.root / "acme/till.git"), "main")
    night()
    assert stories(data) == {"depot": {1: 2, 2: 2}, "shop": {2: 1}, "till": {1: 1, 2: 1}}


def test_a_fork_takes_nothing_from_a_deleted_repository(night, github, repo, data):
    github.delete("acme/shop")
    github.add("acme/fork", repo)
    night()
    assert stories(data) == {"depot": {1: 2, 2: 2}, "shop": {1: 1}, "fork": {2: 1}}


def test_a_repository_that_is_made_anew_keeps_the_results_of_its_own_history(night, github, repo, data):
    for name in ("acme/shop", "acme/depot"):
        github.delete(name)
        github.add(name, repo)
    night()
    assert stories(data) == {"shop": {1: 1, 2: 1}, "depot": {2: 1}, "depot~1": {1: 2}}


def test_an_archived_repository_makes_room_and_is_pruned_only_on_request(night, github, repo, data):
    github.rename("acme/shop", "acme/old")
    github.repositories["acme/old"]["archived"] = True
    github.add("acme/shop", repo)
    night()
    assert stories(data) == {"depot": {1: 2, 2: 2}, "old": {1: 1}, "shop": {2: 1}}
    night(prune=True)
    assert "old" not in stories(data)
    github.rename("acme/old", "acme/back")
    github.repositories["acme/back"]["archived"] = False
    night()
    assert stories(data)["back"] == {1: 1, 4: 1}


def test_an_own_entry_follows_a_rename(night, github, planned):
    github.rename("acme/shop", "acme/till")
    plan = planned(github.acme, {"source": f"{github.url}/acme/shop", "team": "pay"})
    assert {job.project.name: job.project.team for job in plan.jobs} == {
        "acme/till": "pay",
        "acme/depot": None,
    }


@pytest.mark.parametrize("is_excluded", [False, True])
@pytest.mark.parametrize("spelling", ["{url}/acme/Shop", "git@ssh.example.com:acme/shop.git"])
def test_results_from_a_list_by_hand_go_to_their_repository_and_not_to_its_fork(
    github, planned, repo, data, monkeypatch, spelling, is_excluded
):
    repo.commit({"a.py": function("price")})
    github.add("acme/fork", repo)
    github.add("acme/shop", repo)
    source = spelling.format(url=github.url)
    with monkeypatch.context() as patch:
        patch.setenv("GIT_CONFIG_COUNT", "1")
        patch.setenv("GIT_CONFIG_KEY_0", f"url.{github.url}/acme/shop.git.insteadOf")
        patch.setenv("GIT_CONFIG_VALUE_0", source)
        execute(planned({"source": source, "name": "mine"}, history=False), "2024-06-01", tables_only=True)
    plan = planned(github.acme | {"exclude": ["shop"] * is_excluded}, history=False)
    execute(plan, "2024-06-02", tables_only=True)
    own = {"mine": {1: 1}} if is_excluded else {"shop": {1: 1, 2: 1}}
    assert stories(data) == own | {"fork": {2: 1}}


@pytest.mark.parametrize("answer", [(401, {}, {}), (200, {}, [])])
def test_the_last_listing_stands_in_for_one_that_fails(night, github, data, answer):
    github.delete("acme/depot")
    night()
    github.interfere = lambda number: answer
    assert night(prune=True).listings.failures
    assert stories(data) == {"shop": {1: 1, 2: 1, 3: 1}, "depot": {1: 2}}
    assert rows(data, "projects", "project", "tags") == [("acme/depot", []), ("acme/shop", ["pay"])]


def test_in_a_folder_a_rename_takes_the_results_and_a_copy_does_not(planned, repo, data, tmp_path):
    def night(day, **keys):
        execute(planned({"folder": "../clones"} | keys, history=False), f"2024-06-0{day}", tables_only=True)

    repo.commit({"a.py": function("price")})
    repo.git("clone", "-q", ".", "../clones/shop")
    night(1)
    (tmp_path / "clones/shop").rename(tmp_path / "clones/till")
    night(2)
    repo.git("clone", "-q", ".", "../clones/copy")
    night(3, exclude="till")
    assert stories(data) == {"till": {1: 1, 2: 1}, "copy": {3: 1}}


@pytest.mark.parametrize("change", ["swap", "reuse"])
def test_names_that_changed_hands_on_a_night_that_never_reached_the_store(
    night, github, repo, data, file_store, change
):
    def stored():
        return working_copy(file_store, data, print, print)

    with stored():
        pass
    github.rename("acme/shop", "acme/till")
    if change == "swap":
        github.rename("acme/depot", "acme/shop")
        github.rename("acme/till", "acme/depot")
        expected = {"depot": {1: 1, 2: 1, 3: 1}, "shop": {1: 2, 2: 2, 3: 2}}
    else:
        github.add("acme/shop", repo)
        expected = {"depot": {1: 2, 2: 2, 3: 2}, "shop": {2: 1, 3: 1}, "till": {1: 1, 2: 1, 3: 1}}
    night()
    with stored():
        night()
    with stored():
        assert not any(data.glob("unmerged/*"))
    assert stories(local_path(file_store)) == expected
