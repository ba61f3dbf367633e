"""The data folder as a working copy of a store. What depends on S3 itself is in tests/e2e/test_store.py."""

import math
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

import codeheat
from codeheat.errors import StoreError, UsageError
from codeheat.pipeline.portfolio import forget
from codeheat.pipeline.working_copy import working_copy
from codeheat.storage.folder import DataFolder
from codeheat.storage.objects import folder_to_read, lease
from codeheat.storage.objects.address import local_path, store_url
from codeheat.storage.objects.bucket import Bucket
from codeheat.storage.objects.index import FOLDERS, Content, Index, storable_files
from support import terminal
from support.pipeline import results, rows, run, write_list
from support.repos import Repo, function
from support.stores import night, versions

MONDAY, TUESDAY, WEDNESDAY = "2024-03-04", "2024-03-05", "2024-03-06"
FORMAT_1 = Path(__file__).parents[1] / "fixtures/format-1"


@pytest.fixture(scope="module")
def monday(tmp_path_factory):
    """`shop` and `blog` were run on Monday. Since then `shop` has changed."""
    root = tmp_path_factory.mktemp("monday")
    shop, blog = Repo(root / "shop"), Repo(root / "blog")
    shop.commit({"cart.py": function("total", 3)})
    blog.commit({"post.py": function("render", 2)})
    (root / "data").mkdir()
    (root / "data" / "settings.yaml").write_text("hard_from: 2\n")
    night((root / "store").as_uri(), root / "data", shop, blog, today=MONDAY)
    shop.commit({"cart.py": function("total", 5)}, date=TUESDAY)
    return SimpleNamespace(root=root, shop=shop, blog=blog)


@pytest.fixture
def store(monday, file_store):
    shutil.copytree(monday.root / "store", local_path(file_store))
    return file_store


@pytest.fixture
def kept(monday, store, tmp_path):
    """The working copy that made the store."""
    return shutil.copytree(monday.root / "data", tmp_path / "kept")


def sync(store, data):
    """Fetch and upload, with no work in between. Returns what was said."""
    said = []
    with working_copy(store, data, said.append, said.append):
        pass
    return " ".join(said)


def days(store):
    found = rows(local_path(store), "snapshots", "project", "as_of")
    return sorted((project, str(day)) for project, day in found)


def assert_snapshots_have_their_units(folder):
    assert set(rows(folder, "snapshots", "project", "commit_sha")) <= set(
        rows(folder, "units", "project", "commit_sha")
    )


def test_an_empty_disk_each_night_ends_as_a_kept_folder_does(monday, store, kept, tmp_path):
    renamed = write_list(tmp_path / "list.yaml", {"source": str(monday.shop), "name": "the/shop"})
    terminal.codeheat(tmp_path / "a", "report", "--no-source", "--store", store)
    for day in (TUESDAY, "2024-05-01"):
        run(kept, repos=renamed, prune=True, today=day)
        night(store, tmp_path / day, repos=renamed, prune=True, today=day)
        assert results(local_path(store)) == results(tmp_path / day) == results(kept)
        assert len(list(local_path(store).glob("pruned/*"))) == (day == TUESDAY)  # Then `blog` has expired.
    assert rows(kept, "hotspots", "project", "is_hard") == [("the/shop", True)]
    assert (tmp_path / day / "report-omits.txt").read_text() == "source\n"


def test_only_changed_files_travel_between_two_machines(monday, store, kept, data):
    assert sync(store, kept) == ""
    before = versions(store)
    night(store, data, monday.shop, today=TUESDAY)
    changed = {path for path, version in versions(store).items() if before.get(path) != version}
    assert changed and not any("blog" in path for path in changed)
    assert sync(store, kept) == f"Fetching {len(changed)} files from {store}."
    assert storable_files(kept) == storable_files(data)


def test_clones_the_list_and_files_of_the_user_stay_out(monday, file_store, data):
    write_list(data / "repos.yaml", {"source": monday.blog.path.as_uri()})
    night(file_store, data)
    written = {path for name in FOLDERS for path in (data / name).rglob("*") if path.is_file()}
    for name in (".env", "exports/notes.txt"):
        (data / name).write_text("TOKEN=secret")
    sync(file_store, data)
    assert {data / path for path in versions(file_store)} == {*written, data / "format-version"}
    assert any(data.glob("clones/*"))


def test_a_folder_of_format_1_moves_to_a_store_whole(file_store, data, tmp_path):
    shutil.copytree(FORMAT_1, data)
    sync(file_store, data)
    sync(file_store, tmp_path / "other")
    assert len(rows(tmp_path / "other", "snapshots")) == 6
    assert results(tmp_path / "other") == results(data)


def test_results_made_without_the_store_are_merged_with_another_machines(monday, store, kept, data, tmp_path):
    reference = shutil.copytree(kept, tmp_path / "reference")
    for day in (TUESDAY, WEDNESDAY):
        run(reference, monday.shop, today=day, tables_only=True)
    night(store, data, monday.shop, today=TUESDAY, tables_only=True)
    run(kept, monday.shop, today=WEDNESDAY, tables_only=True)
    night(store, kept, monday.blog, today=MONDAY, tables_only=True)
    assert results(local_path(store)) == results(reference)
    assert rows(local_path(store), "runs", "project").count("shop") == 3
    assert not any(kept.glob("unmerged/*"))


@pytest.mark.parametrize(
    "lost", ["tables", "state", "tables/snapshots", "tables/units", "exports", "store.json"]
)
def test_a_working_copy_that_lacks_files_deletes_none(store, kept, lost):
    before = versions(store)
    shutil.rmtree(kept / lost) if (kept / lost).is_dir() else (kept / lost).unlink()
    sync(store, kept)
    assert versions(store) == before


def test_a_working_copy_that_started_over_overwrites_no_day(monday, store, kept):
    shutil.rmtree(kept / "tables")
    run(kept, monday.shop, today=TUESDAY, tables_only=True)
    sync(store, kept)
    assert days(store) == [("blog", MONDAY), ("shop", MONDAY), ("shop", TUESDAY)]
    assert_snapshots_have_their_units(local_path(store))


def test_a_damaged_working_copy_overwrites_nothing(store, kept):
    before = versions(store)
    DataFolder(kept).table_file("snapshots", "shop").write_bytes(b"torn")
    assert "was not added to the store" in sync(store, kept)
    assert versions(store) == before


def test_a_rename_that_never_reached_the_store_leaves_no_twin(monday, store, kept, tmp_path):
    renamed = write_list(tmp_path / "list.yaml", {"source": str(monday.shop), "name": "mall"})
    run(kept, repos=renamed, today=TUESDAY, tables_only=True)
    night(store, kept, repos=renamed, today=WEDNESDAY, tables_only=True)
    assert days(store) == [("blog", MONDAY), ("mall", MONDAY), ("mall", TUESDAY), ("mall", WEDNESDAY)]


def test_what_is_forgotten_stays_so_whatever_old_working_copies_have(monday, store, kept, data, tmp_path):
    ahead = shutil.copytree(kept, tmp_path / "ahead")
    run(ahead, monday.blog, today=TUESDAY, tables_only=True)
    assert terminal.codeheat(data, "forget", "blog", "--store", store).stdout == "Forgot blog.\n"
    sync(store, kept)
    assert "was not added to the store" in sync(store, ahead)
    assert not any("blog" in path for path in [*versions(store), *storable_files(kept)])
    [aside] = ahead.glob("unmerged/*")
    assert len(rows(aside, "snapshots")) == 2


def test_another_repository_under_a_stored_name_is_not_merged(store, data, repo):
    repo.commit({"other.py": function("other") + function("more")})
    run(data, repo, today=TUESDAY)
    before = versions(store)
    assert "another repository under its name" in sync(store, data)
    assert versions(store) == before


def test_new_projects_arrive_whole_even_one_that_failed(store, kept, tmp_path):
    (wiki := Repo(tmp_path / "wiki")).commit({"page.py": function("show")})
    run(kept, wiki, tmp_path / "no-such", today=MONDAY)
    expected = {path for path in storable_files(kept) if "wiki" in path or "no-such" in path}
    sync(store, kept)
    assert "exports/wiki/units.txt" in expected and expected <= versions(store).keys()


def test_a_working_copy_of_another_store_is_refused(store, kept, data, tmp_path):
    other = (tmp_path / "other").as_uri()
    sync(other, data)
    with pytest.raises(UsageError, match=r"is a working copy of .*other"):
        sync(store, data)


def test_a_store_restored_from_a_backup_gets_the_later_days_again(monday, store, kept):
    night(store, kept, monday.shop, today=TUESDAY, tables_only=True)
    shutil.rmtree(local_path(store))
    shutil.copytree(monday.root / "store", local_path(store))
    sync(store, kept)
    assert ("shop", TUESDAY) in days(store)


def test_what_either_side_leaves_out_of_the_report_stays_out(store, kept, data):
    terminal.codeheat(data, "report", "--no-source", "--store", store)
    (kept / "report-omits.txt").write_text("authors\n")
    sync(store, kept)
    assert (local_path(store) / "report-omits.txt").read_text() == "source\nauthors\n"


def test_a_folder_that_is_emptied_during_the_run_empties_no_store(store, kept):
    before = versions(store)
    with pytest.raises(StoreError, match="emptied during the run"), working_copy(store, kept, print, print):
        shutil.rmtree(kept / "tables")
    assert versions(store) == before


def test_files_that_the_store_has_lost_come_back(monday, store, kept, data):
    stored = DataFolder(local_path(store))
    expected = results(stored.root)
    stored.table_file("snapshots", "shop").unlink()
    with pytest.raises(StoreError, match="is lost"):
        codeheat.load("snapshots", store=store)
    assert "Lost from the store" in sync(store, kept)
    stored.table_file("commits", "blog").write_bytes(b"torn")
    assert "Lost from the store" in night(store, data, monday.blog, today=MONDAY, tables_only=True)
    assert results(stored.root) == expected


def test_an_unchanged_project_takes_no_damaged_or_old_file_for_right(monday, store, kept, data, tmp_path):
    night(store, data, monday.shop, monday.blog, today=TUESDAY)
    stored = DataFolder(local_path(store))
    export = stored.project_exports("blog") / "units.txt"
    expected = results(stored.root), export.read_text()
    export.write_text("torn")
    stored.state_file("hotspots", "shop").unlink()  # `kept` has Monday's.
    night(store, kept, monday.shop, monday.blog, today=TUESDAY)
    assert (results(stored.root), export.read_text()) == expected


def test_a_store_that_is_a_file_is_refused(data, tmp_path):
    (tmp_path / "file").touch()
    assert "Give a folder" in terminal.refusal(
        data, "forget", "blog", "--store", (tmp_path / "file").as_uri()
    )


def test_a_store_is_not_written_to_as_a_data_folder(monday, store):
    before = versions(store)
    for command in (["run", monday.shop], ["forget", "blog"], ["report"]):
        assert f"--store {store}" in terminal.refusal(local_path(store), *command)
    assert versions(store) == before


def test_a_store_that_has_lost_its_records_moves_to_another_prefix(store, data, tmp_path):
    shutil.rmtree(local_path(store) / "_codeheat" / "uploads")
    with pytest.raises(UsageError, match="copy all but _codeheat/"):
        sync(store, tmp_path / "empty")
    shutil.copytree(local_path(store), data, ignore=shutil.ignore_patterns("_codeheat"))
    sync((tmp_path / "new").as_uri(), data)
    assert storable_files(tmp_path / "new") == storable_files(local_path(store))


def test_other_peoples_files_are_left_alone(store, kept, data, tmp_path):
    theirs = [local_path(store) / name for name in ("README.txt", "exports/notes.txt")]
    for path in theirs:
        path.write_text("ours")
    with working_copy(store, kept, print, print):
        forget(DataFolder(kept), ["blog"])
    assert all(path.read_text() == "ours" for path in theirs)

    (tmp_path / "site" / "report").mkdir(parents=True)
    (tmp_path / "site" / "report" / "index.html").write_text("ours")
    with pytest.raises(UsageError, match=r"report/index\.html was not stored by codeheat"):
        sync((tmp_path / "site").as_uri(), data)
    assert not data.exists()


def test_a_server_that_ignores_conditional_writes_is_refused(file_store, data, monkeypatch):
    monkeypatch.setattr(Bucket, "swap", lambda bucket, key, content, _: bucket.write(key, content) or content)
    with pytest.raises(UsageError, match="ignores conditional writes"):
        sync(file_store, data)
    assert versions(file_store) == {}


def test_a_newer_format_is_refused(store, data):
    head = local_path(store) / "_codeheat" / "head.json"
    head.write_text(newer := head.read_text().replace('"format":2', '"format":3'))
    for command in (["top"], ["forget", "blog"]):
        assert "has format 3" in terminal.refusal(data, *command, "--store", store)
    assert head.read_text() == newer


@pytest.mark.parametrize(
    "path",
    [
        "../x.txt",
        "exports/../../x.txt",
        "/tmp/x.txt",
        "clones/a.git/config",
        "repos.yaml",
        "exports/.git/config",
    ],
)
def test_a_store_cannot_name_other_files(store, data, path):
    [index] = local_path(store).glob("_codeheat/uploads/*/index")
    index.write_bytes(Index({path: Content(1, "0")}).encode())
    with pytest.raises(UsageError, match="which codeheat never stores"):
        sync(store, data)


@pytest.mark.parametrize(
    "url",
    [
        "s3://key:hunter2@b/p",
        "s3://key:hunter2/x@b",
        "s3://b?key=hunter2",
        "ftp://hunter2",
        "/hunter2",
        "s3://b/../hunter2",
    ],
)
def test_a_bad_url_is_refused_without_being_quoted(url):
    with pytest.raises(UsageError) as refusal:
        store_url(url)
    assert "hunter2" not in str(refusal.value)


def lose_the_store_after(patch, writes):
    """From then on no write arrives, not even the release of the lease: as if the run were killed.

    Returns a list that gets the kind of each write that does arrive.
    """
    tickets, kinds = count(), []

    def cut(method):
        def call(*arguments, **options):
            if next(tickets) >= writes:
                raise StoreError("Gone.")
            kinds.append(method.__name__)
            return method(*arguments, **options)

        return call

    for name in ("write", "swap", "copy", "delete"):
        patch.setattr(Bucket, name, cut(getattr(Bucket, name)))
    return kinds


def test_an_upload_that_is_cut_at_any_point_is_all_or_nothing(monday, file_store, tmp_path, monkeypatch):
    """The night rewrites a pack and adds a snapshot, and prunes a project that has only a state."""
    path, tuesday = local_path(file_store), tmp_path / "tuesday"
    night(file_store, tmp_path / "monday", monday.shop, tmp_path / "no-such", today=MONDAY, tables_only=True)
    shutil.copytree(path, tmp_path / "stored")
    shutil.copytree(tmp_path / "monday", tuesday)
    run(tuesday, monday.shop, today=TUESDAY, prune=True, tables_only=True)
    before, after = storable_files(path), storable_files(tuesday)
    assert before.keys() - after.keys() and after.keys() - before.keys()

    def upload(writes):
        shutil.rmtree(path)
        shutil.copytree(tmp_path / "stored", path)
        data = shutil.copytree(tmp_path / "monday", tmp_path / f"cut-{writes}")
        with (
            monkeypatch.context() as patch,
            suppress(StoreError),
            working_copy(file_store, data, print, print),
        ):
            for gone in before.keys() - after.keys():
                (data / gone).unlink()
            shutil.copytree(tuesday, data, dirs_exist_ok=True, ignore=shutil.ignore_patterns("locks"))
            kinds = lose_the_store_after(patch, writes)
        return kinds

    outcomes, kinds = [], upload(math.inf)
    # Before each write of another kind, and at some points within a series of the same.
    for writes in (n for n in range(len(kinds)) if n % 5 == 0 or kinds[n] != kinds[n - 1]):
        upload(writes)
        assert_snapshots_have_their_units(path)
        with folder_to_read(None, file_store, None) as copy:
            read = storable_files(copy.root)
        with monkeypatch.context() as patch:
            patch.setattr(lease, "EXPIRY_SECONDS", 0.01)
            sync(file_store, tmp_path / f"empty-{writes}")
        mended = storable_files(path)
        assert mended == storable_files(tmp_path / f"empty-{writes}") and mended in (before, after)
        assert read.items() <= mended.items()
        assert len(list(path.glob("_codeheat/uploads/*/*"))) == 1
        outcomes.append(mended == after)
    assert outcomes == sorted(outcomes) and outcomes.count(False) > 3 < outcomes.count(True)


def test_a_failed_upload_is_made_up_without_waiting_for_its_own_lease(monday, store, kept, monkeypatch):
    with (
        monkeypatch.context() as patch,
        pytest.raises(StoreError, match="No stored result is lost"),
        working_copy(store, kept, print, print),
    ):
        run(kept, monday.shop, today=TUESDAY, tables_only=True)
        lose_the_store_after(patch, 3)
    assert ("shop", TUESDAY) not in days(store)
    assert "Waiting" not in sync(store, kept)
    assert ("shop", TUESDAY) in days(store)


def test_the_reading_commands_answer_from_the_store_as_from_a_folder(
    store, kept, data, tmp_path, monkeypatch
):
    before = versions(store), (local_path(store) / "_codeheat/head.json").read_text()
    cache = tmp_path / "user-cache"
    assert terminal.answer(data, "top", "--store", store) == terminal.answer(kept, "top")
    assert {path.parent.name for path in cache.rglob("*.parquet")} == {"hotspots", "projects"}
    since = ["--since", "2024-01-01"]
    for command in (
        ["show", "total"],
        ["review", *since],
        ["top", "--at", MONDAY],
        ["query", "FROM sources"],
    ):
        assert terminal.answer(data, *command, "--store", store) == terminal.answer(kept, *command) != []
    changes = ["changes", "--since", "2020"]
    assert terminal.answer(data, *changes, "--store", store) == terminal.answer(kept, *changes) != []
    terminal.codeheat(data, "report", "--output", tmp_path / "copy.html", "--store", store)
    monkeypatch.setenv("CODEHEAT_STORE", store)
    assert codeheat.load("units").equals(codeheat.load("units", kept))
    assert "no data in" in terminal.refusal(data, "top")
    assert not data.exists()
    assert before == (versions(store), (local_path(store) / "_codeheat/head.json").read_text())
    terminal.codeheat(kept, "forget", "blog")
    assert set(codeheat.load("units")["project"]) == {"shop"}


def test_a_dry_run_knows_the_stored_days_and_writes_nothing(monday, store, data):
    days = ["--since", MONDAY, "--until", TUESDAY, "--every", "day"]
    before = versions(store)
    result = terminal.codeheat(data, "backfill", monday.blog, *days, "--dry-run", "--store", store)
    assert f"would write 1 snapshot ({TUESDAY}); 1 stored already" in result.stdout
    assert versions(store) == before and not data.exists()


def test_a_dry_run_gives_a_source_the_options_of_the_data_folders_list(monday, store, data):
    data.mkdir()
    (data / "repos.yaml").write_text(f"- path: {monday.blog}\n  name: journal\n")
    result = terminal.codeheat(data, "run", monday.blog, "--dry-run", "--store", store)
    assert result.stdout.startswith("journal")


def test_a_dry_run_knows_what_is_pruned(monday, store, kept, data):
    night(store, kept, monday.shop, prune=True, today=MONDAY, tables_only=True)
    result = terminal.codeheat(data, "run", monday.blog, "--dry-run", "--store", store)
    assert "take over the pruned results of blog" in " ".join(result.stdout.split())
