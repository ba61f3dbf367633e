"""`--store` on a real S3 server, and what both kinds of store must do alike."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import codeheat
from codeheat.errors import StoreError, UsageError
from codeheat.pipeline.working_copy import working_copy
from codeheat.storage.objects import bucket, lease
from codeheat.storage.objects.index import storable_files
from support.pipeline import results, rows, run, write_list
from support.repos import function
from support.servers import eventually
from support.stores import KEY, SECRET, in_place, night, objects, versions


@pytest.fixture(params=["s3_store", "file_store"])
def store(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def impatient(monkeypatch):
    """One retry stays, as MinIO closes the connection on which it has refused a conditional write."""
    monkeypatch.setitem(bucket._RETRIES, "max_retries", 1)


def sync(store, data):
    with working_copy(store, data, print, print):
        pass


def test_odd_names_arrive_and_leave_again(store, repo, tmp_path):
    repo.commit({"a.py": function("f", 2)})
    for number, name in enumerate(["Ünï côde/50% + a&b=#1?", ".github/[x]%2F~'*"]):
        listed = write_list(tmp_path / "list.yaml", {"source": str(repo), "name": name})
        night(store, tmp_path / f"night-{number}", repos=listed)
        sync(store, fetched := tmp_path / f"fetched-{number}")
        assert (fetched / "exports" / name / "units.txt").exists()
        assert versions(store).keys() == storable_files(fetched).keys()
        assert results(in_place(store, tmp_path / f"copy-{number}")) == results(fetched)
        assert rows(fetched, "units", "project") == [name]
    if store.startswith("s3"):
        assert (
            objects(store).get("report/index.html").attributes["Content-Type"] == "text/html; charset=utf-8"
        )


def test_a_second_run_waits_for_as_long_as_the_first_lives(store, tmp_path, monkeypatch):
    monkeypatch.setattr(lease, "EXPIRY_SECONDS", 1.0)
    said = []

    def second():
        with working_copy(store, tmp_path / "second", said.append, print):
            return (tmp_path / "second" / "settings.yaml").read_text()

    with ThreadPoolExecutor(1) as thread, working_copy(store, tmp_path / "first", print, print):
        waiting = thread.submit(second)
        eventually(lambda: said)
        eventually(lambda: lease.read_head(bucket.Bucket(store))[0].renewals > 8)
        (tmp_path / "first" / "settings.yaml").write_text("hard_from: 9")
    assert said[0].startswith(f"Waiting for the store {store}")
    assert waiting.result() == "hard_from: 9"


def test_a_run_that_has_lost_its_lease_cannot_upload(store, tmp_path, monkeypatch):
    # The first run renews too seldom, as if it were frozen.
    monkeypatch.setattr(lease, "EXPIRY_SECONDS", 3600)
    with pytest.raises(StoreError, match="taken over"), working_copy(store, tmp_path / "first", print, print):
        (tmp_path / "first" / "settings.yaml").write_text("hard_from: 1")
        monkeypatch.setattr(lease, "EXPIRY_SECONDS", 0.1)
        with working_copy(store, tmp_path / "second", print, print):
            (tmp_path / "second" / "settings.yaml").write_text("hard_from: 2")
    assert objects(store).get("settings.yaml").bytes() == b"hard_from: 2"


def test_of_runs_that_start_at_once_on_a_new_store_each_has_its_turn(store, tmp_path, monkeypatch):
    monkeypatch.setattr(lease, "_RENEWALS", 100)
    together = threading.Barrier(4)

    def add_a_line(number):
        together.wait()
        data = tmp_path / str(number)
        with working_copy(store, data, print, print), (data / "settings.yaml").open("a") as file:
            file.write(f"# {number}\n")

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(add_a_line, range(4)))
    assert len(bytes(objects(store).get("settings.yaml").bytes()).splitlines()) == 4


def test_an_outage_in_mid_run_is_made_up(s3_store, s3_server, repo, data, impatient):
    repo.commit({"a.py": function("f", 2)})
    night(s3_store, data, repo, today="2024-03-04", tables_only=True)
    with pytest.raises(StoreError, match="doesn't answer"), working_copy(s3_store, data, print, print):
        run(data, repo, today="2024-03-05", tables_only=True)
        s3_server.stop()
    s3_server.start()
    assert len(codeheat.load("snapshots", store=s3_store)) == 1
    sync(s3_store, data)
    assert len(codeheat.load("snapshots", store=s3_store)) == 2


@pytest.mark.parametrize(
    ("url", "env", "cause"),
    [
        ("s3://no-such/x", {}, "There is no such bucket"),
        ("s3://results/x", {"AWS_SECRET_ACCESS_KEY": "wrong"}, "doesn't accept these keys"),
        ("s3://results/x", {"AWS_ENDPOINT_URL": "http://127.0.0.1:1"}, "doesn't answer"),
        ("s3://results/x", {"AWS_PROFILE": "mistyped"}, r"profile \(mistyped\) could not be found"),
    ],
)
def test_a_store_that_cannot_be_used_is_refused(s3_store, data, monkeypatch, impatient, url, env, cause):
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(UsageError, match=cause):
        sync(url, data)
    with pytest.raises(UsageError, match=cause):
        codeheat.load("units", store=url)
    assert not data.exists()


def test_keys_and_the_server_may_come_from_a_profile(s3_store, s3_server, data, tmp_path, monkeypatch):
    profile = f"aws_access_key_id={KEY}\naws_secret_access_key={SECRET}\nendpoint_url={s3_server.endpoint}"
    (tmp_path / "config").write_text(f"[profile night]\n{profile}\n")
    with monkeypatch.context() as patch:
        patch.setenv("AWS_CONFIG_FILE", str(tmp_path / "config"))
        patch.setenv("AWS_PROFILE", "night")
        for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_ENDPOINT_URL"):
            patch.delenv(name)
        sync(s3_store, data)
    assert "format-version" in versions(s3_store)


def test_the_flow_goes_on_from_what_is_stored(s3_store, repo, server, start, tmp_path):
    repo.commit({"a.py": function("f", 2)})
    night(s3_store, tmp_path / "first", repo, tables_only=True)
    call = f"""from codeheat.flows import backfill
backfill("2024-02", "2024-02", sources=["{repo}"], workers=1, data="{tmp_path}/second", store="{s3_store}")"""
    flow = start("python", "-c", call, env=server.env)
    assert flow.status == 0, flow.err
    assert len(codeheat.load("snapshots", store=s3_store)) == 2
