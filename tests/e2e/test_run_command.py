"""`codeheat run`, `backfill` and `forget` as real processes, and what Prefect's server learns of them."""

import json
import os
import shutil
import signal

import pytest

from support import pipeline
from support.git_server import git_server
from support.pipeline import rows
from support.repos import Repo, function
from support.servers import eventually, free_port

TOKEN = "s3cret-t0ken"
HOSTILE = "[x](y) `z` <b>|.py"


@pytest.fixture
def shop(repo):
    repo.commit({"cart.py": function("total", 3)}, date="2024-01-10")
    repo.commit({"cart.py": function("total", 12), HOSTILE: function("odd", 1)}, date="2024-03-10")
    return repo


def test_a_run_with_a_failed_project_in_the_terminal_and_in_prefect(server, start, shop, data, tmp_path):
    shop.commit({"Main.hs": "main = print 1\n" * 9})
    with git_server(tmp_path, token=f"{TOKEN}:password", outages=2) as remote:
        with_token = remote.url.replace("//", f"//{TOKEN}@")
        sources = f"{with_token}/shop", f"{with_token}/gone"
        env = server.env | {"CODEHEAT_TOKEN_127_0_0_1": "password"}
        run = start("codeheat", "run", *sources, "--data", data, env=env)
        assert run.status == 1

    assert run.out.startswith("Analysed 1 of 2 projects")
    assert "cart.py:1" in run.out and "McCabe" in run.out
    assert "% of this project's code was not analysed" in run.out
    assert "Failed: gone: " in run.out and str(data / "report" / "index.html") in run.out
    assert [line[:5] for line in run.err.splitlines()] == ["[1/2]", "[2/2]"]
    assert run.leaves_nothing_behind()

    [flow_run] = server.flow_runs(data)
    assert (flow_run["name"], flow_run["state_type"]) == ("run shop, gone", "FAILED")
    assert "gone: " in flow_run["state"]["message"]
    assert sorted(rows(data, "runs", "project", "status", "run_id")) == [
        ("gone", "failed", flow_run["id"]),
        ("shop", "ok", flow_run["id"]),
    ]
    expected = dict.fromkeys(
        ["shop", "clone shop", "history shop", "extract shop", "export shop"], "COMPLETED"
    )
    expected |= {
        "gone": "FAILED",
        "clone gone": "FAILED",
    }
    expected |= dict.fromkeys(["prepare the data folder", "compare all projects"], "COMPLETED")
    expected |= dict.fromkeys(["find unchanged projects", "cool unchanged projects"], "COMPLETED")
    eventually(
        lambda: {t["name"]: t["state_type"] for t in server.of_run("task_runs", flow_run)} == expected, 30
    )
    # Each of the two outages cost one more attempt; "not found" cost none.
    tasks = server.of_run("task_runs", flow_run)
    assert sum(task["run_count"] for task in tasks if task["name"].startswith("clone")) == 4

    [artifact] = server.of_run("artifacts", flow_run)
    assert "**1.** `total` in `shop`, `cart.py:1`" in artifact["data"]
    assert f"`` {HOSTILE}:1 ``" in artifact["data"] and "- `gone`: " in artifact["data"]
    assert TOKEN not in json.dumps(
        [flow_run, tasks, artifact, server.of_run("logs", flow_run), run.out, run.err]
    )


def test_backfill_with_logs_and_a_list_from_a_pipe(server, start, shop, data, tmp_path):
    reading, writing = os.pipe()
    os.write(writing, f"{shop}\n".encode())
    os.close(writing)
    pipeline.run(data, shutil.copytree(shop.path, tmp_path / "depot"))
    arguments = "--since", "2024", "--until", "2024-04", "--repos", "/dev/stdin", "--data", data, "--verbose"
    backfill = start("codeheat", "backfill", *arguments, "--prune", env=server.env, stdin=reading)
    os.close(reading)

    assert backfill.status == 0, backfill.err
    assert backfill.out.startswith("Backfilled 1 project: 3 snapshots written")
    assert "Task run 'extract shop'" in backfill.err and "Pruned depot." in backfill.err
    assert sorted(map(str, rows(data, "snapshots", "as_of"))) == ["2024-02-01", "2024-03-01", "2024-04-01"]
    assert [run["state_type"] for run in server.flow_runs(data)] == ["COMPLETED"]


def test_flows_are_called_from_python_with_telemetry_off(server, start, shop, data):
    script = f"""
import os, pathlib, sys

class Spy:
    def find_spec(self, name, *_):
        if name == "prefect":
            print(os.environ["DO_NOT_TRACK"], os.environ["PREFECT_SERVER_ANALYTICS_ENABLED"])

sys.meta_path.insert(0, Spy())
import codeheat.tasks
from codeheat.errors import ProjectsFailed, UsageError
run = codeheat.flows.run

print([outcome.status for outcome in run([{str(shop)!r}], history=False, data=pathlib.Path({str(data)!r}))])
try:
    run([{str(shop)!r}], at="no-such-tag", data={str(data)!r})
except ProjectsFailed as failure:
    print([outcome.status for outcome in failure.outcomes])
try:
    run.with_options(name="a").with_options(version="2")(["https://ann:{TOKEN}@127.0.0.1/a"], data={str(data)!r})
except UsageError:
    print("refused", flush=True)

from prefect.events import emit_event
from codeheat.runtime.server import flush_records
emit_event("codeheat.last-words", {{"prefect.resource.id": "test"}})
flush_records()
os._exit(0)
"""
    env = server.env | {"DO_NOT_TRACK": "", "PREFECT_SERVER_ANALYTICS_ENABLED": "true"}
    python = start("python", "-c", script, env=env)
    assert python.status == 0, python.err
    assert python.out.splitlines() == ["1 false", "['ok']", "['failed']", "refused"]
    flow_runs = server.flow_runs(data)
    assert len(flow_runs) == 3 and TOKEN not in json.dumps(flow_runs) + python.err
    last_words = {"event": {"name": ["codeheat.last-words"]}}
    assert eventually(lambda: server.post("/events/filter", filter=last_words)["events"], 30)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_run_that_waits_for_a_remote(server, start, shop, data, silent_remote, number):
    listener, url = silent_remote
    env = server.env | {"CODEHEAT_GIT_TIMEOUT_SECONDS": "9999"}
    run = start("codeheat", "run", shop, url, "--data", data, env=env)
    with listener.accept()[0]:
        run.until(lambda: "shop: ok" in run.err)
        os.killpg(run.process.pid, number)
        assert run.status == 128 + number
        assert run.leaves_nothing_behind()

    assert run.err.splitlines()[-1].startswith("Interrupted") and "Traceback" not in run.err
    assert rows(data, "snapshots", "project") == ["shop"]
    assert [flow_run["state_type"] for flow_run in server.flow_runs(data)] == ["CRASHED"]


def test_an_unreachable_server_in_a_profile_is_one_line(start, shop, data, tmp_path):
    url = f"http://127.0.0.1:{free_port()}/api"
    (tmp_path / "profiles.toml").write_text(f'active = "work"\n[profiles.work]\nPREFECT_API_URL = "{url}"\n')
    run = start("codeheat", "run", shop, "--data", data, env={"PREFECT_HOME": str(tmp_path)})

    assert run.status == 2
    [line] = run.err.splitlines()
    assert url in line and "PREFECT_API_URL" in line
    assert not data.exists() and not list(tmp_path.glob("*.db"))
    assert run.leaves_nothing_behind()


def test_bad_usage_dry_runs_and_forgetting_need_no_prefect(start, shop, data, tmp_path):
    other = Repo(tmp_path / "other")
    other.commit({"a.py": function("a")})
    pipeline.run(data, shop, other)
    cases = {
        "run": (2, "No projects"),
        f"run {shop} --workers 0": (2, "--workers"),
        f"run {shop} --dask nowhere": (2, "--dask takes"),
        f"run {shop} --dask 127.0.0.1:1": (2, "needs the extra `dask`"),
        f"run https://ann:{TOKEN}@127.0.0.1/a": (2, "CODEHEAT_TOKEN_127_0_0_1"),
        f"backfill {shop} --since 01/02/2024": (2, "ambiguous"),
        f"serve {shop} --cron nightly": (2, "not a schedule"),
        f"serve {shop} --timezone Mars": (2, "not a time zone"),
        "forget shpo": (2, "Did you mean 'shop'"),
        f"backfill {shop} --since 2024 --until 2024-03 --dry-run": (
            0,
            "2 snapshots (2024-02-01, 2024-03-01)",
        ),
        "forget other": (0, "Forgot other"),
    }
    script = """
import json, sys
sys.modules["prefect"] = sys.modules["prefect_dask"] = None
from typer.testing import CliRunner
from codeheat.cli.app import app
results = [CliRunner().invoke(app, line) for line in sys.argv[1:]]
print(json.dumps([(result.exit_code, result.output) for result in results]))
"""
    python = start("python", "-c", script, *cases, env={"CODEHEAT_DATA": str(data)})
    assert python.status == 0, python.err
    for (line, (status, words)), result in zip(cases.items(), json.loads(python.out), strict=True):
        assert result[0] == status and words in result[1] and TOKEN not in result[1], (line, result)
    assert rows(data, "snapshots", "project") == ["shop"]
