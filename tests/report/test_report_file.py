"""What the report's file holds and leaves out, and the command that writes it."""

import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from codeheat.cli.app import app
from codeheat.forges.links import site_of
from codeheat.report import page, projects, source
from codeheat.report.build import write_report
from codeheat.report.privacy import AuthorMask, without_literals, without_paths
from codeheat.storage.folder import DataFolder
from support.pipeline import backfill, rows, run
from support.reports import BOB, all_text, embedded, portfolio
from support.repos import function
from support.terminal import answer

SOURCE = ("if value == 15", "def checkout")
PEOPLE = (
    "Brightwater",
    "bob@example.com",
    "Zelda",
    "zelda@example.org",
    '"Ann"',
    "Coldstream",
    "bobb",
    "vouchers",
)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return portfolio(tmp_path_factory.mktemp("portfolio"))


@pytest.fixture
def shops(original, data):
    return shutil.copytree(original, data)


def report(data, *options):
    return CliRunner().invoke(app, ["report", "--data", str(data), *map(str, options)])


def found(words, path):
    text = all_text(Path(path))
    return [word for word in words if word in text]


def test_a_run_writes_one_file_with_no_local_path_or_address_of_an_author(original):
    [path] = (original / "report").iterdir()
    assert found([*SOURCE, "Brightwater", "default-src 'none'"], path) == [
        *SOURCE,
        "Brightwater",
        "default-src 'none'",
    ]
    assert found([str(original.parent), "bob@example.com"], path) == []


def test_no_source_and_no_authors_each_leave_the_other(shops):
    path = report(shops, "--no-source").stdout.strip()
    assert found([*SOURCE, "Brightwater"], path) == ["Brightwater"]
    assert "holds the source again" in report(shops, "--no-authors").stderr
    assert found([*SOURCE, *PEOPLE], path) == list(SOURCE)
    assert found(["# Ask [author], or [address]"], path)


def test_a_later_run_does_not_bring_back_what_was_left_out(shops, original):
    path = report(shops, "--no-source", "--no-authors").stdout.strip()
    shutil.rmtree(shops / "report")
    run(shops, repos=original.parent / "repos.yaml")
    assert found([*SOURCE, *PEOPLE], path) == []
    assert "holds the source and authors again" in report(shops).stderr
    assert found(SOURCE, write_report(DataFolder.at(shops))) == list(SOURCE)


def test_output_is_a_copy_that_changes_nothing_else(shops, tmp_path):
    target = tmp_path / "to send" / "hot.html"
    assert report(shops, "--no-source", "--output", target).stdout.strip() == str(target)
    assert list(target.parent.iterdir()) == [target]
    assert found(SOURCE, target) == []
    assert found(SOURCE, write_report(DataFolder.at(shops))) == list(SOURCE)


def test_a_copy_leaves_out_what_the_folders_report_does(shops, tmp_path):
    report(shops, "--no-authors")
    assert "authors" in report(shops, "--output", tmp_path / "copy.html").stderr
    assert found([*SOURCE, *PEOPLE], tmp_path / "copy.html") == list(SOURCE)


def test_names_lose_their_strings_and_people_in_every_list(repo, data, tmp_path):
    def callback(title, decisions):
        branches = "".join(f"  if (row.a === {n}) {{\n    return {n};\n  }}\n" for n in range(decisions))
        return f"db.query('{title}', (row) => {{\n{branches}}});\n"

    titles = {"a.js": "SELECT salary FROM staff", "b.js": "mail Bob Brightwater", "c.js": "greet Ann"}
    repo.commit({"gone.js": callback("DROP salary, Ann", 30)}, date="2023-01-01", author=BOB)
    for n in range(7):
        repo.commit(
            {path: callback(title, 20 + n) for path, title in titles.items()}, date=f"2024-05-0{n + 1}"
        )
    repo.commit({"gone.js": None, "CODEOWNERS": "* @shop/db"}, date="2024-05-09")
    run(data, repo, today="2024-05-10")
    whole = data / "report/index.html"
    assert all(history["coupled"] and history["copies"] for history in embedded(whole, "histories"))
    assert "salary" in embedded(whole, "reviews")[0]["markdown"]
    assert any("DROP" in change["name"] for change in embedded(whole, "changes"))

    report(data, "--no-source", "--output", tmp_path / "a.html")
    assert found(["salary", "mail Bob", "greet"], tmp_path / "a.html") == []
    assert not any(history["accept"] for history in embedded(tmp_path / "a.html", "histories"))
    assert {unit["name"] for unit in embedded(tmp_path / "a.html", "units")} == {"db.query('…')"}
    report(data, "--no-authors", "--output", tmp_path / "b.html")
    assert found(["Brightwater", "salary, Ann", "salary"], tmp_path / "b.html") == ["salary"]
    assert "db.query('greet [author]')" in [unit["name"] for unit in embedded(tmp_path / "b.html", "units")]


def test_no_authors_covers_co_authors_and_teams_that_are_one_person(repo, data, tmp_path):
    code = "def pay():\n    # Ask Wilma Quarry, @xavier or @shop/till\n    return 1\n"
    owners = "/a.py @xavier\n/b.py yuri@shop.example\n/c.py @shop/till\n"
    files = {"a.py": code, "b.py": function("b"), "c.py": function("c"), "CODEOWNERS": owners}
    repo.commit(files, "Pay\n\nCo-authored-by: Wilma Quarry <wq@shop.example>")
    run(data, repo)
    assert "Wilma Quarry" in [
        name for name, *_ in embedded(data / "report/index.html", "histories")[0]["authors"]
    ]
    report(data, "--no-authors", "--output", tmp_path / "a.html")
    assert found(["Quarry", "xavier", "yuri@", "@shop/till"], tmp_path / "a.html") == ["@shop/till"]
    teams = ["@xavier", "yuri@shop.example", "wilma quarry", "@shop/till", "tools"]
    masked = map(AuthorMask(["Wilma Quarry"], teams).team, teams)
    assert list(masked) == ["[person 1]", "[person 2]", "[person 3]", "@shop/till", "tools"]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("it('doesn't pay (Jo's)').helper", "it('…').helper"),
        ("describe('a').it('a title that was cut off at Jo's", "describe('…'"),
        ("<lambda in $('#salary').click>", "<lambda in $('…').click>"),
        ("<lambda in sql`SELECT 1`.then>", "<lambda in sql'…'.then>"),
        ("Given(/^Jo (\\d+)$/)", "Given('…')"),
        ("routes.GET /salary", "'…'"),
        ("mail.jo.lee@example.com", "'…'"),
        *(
            (name, name)
            for name in ("Hono.#dispatch", "Money::operator /=", "Cart::[]=", "task(:build)", "Get-Item")
        ),
    ],
)
def test_a_name_without_its_literals(name, shown):
    assert without_literals(name) == shown


def test_a_project_has_the_flags_that_the_commands_give_it(shops, tmp_path):
    run(shops, f"file://{tmp_path}/nothing")
    shown = embedded(shops / "report/index.html", "projects")
    flags = {row["project"]: row["flags"] for row in answer(shops, "status")}
    assert {row["name"]: [flag["label"] for flag in row["flags"]] for row in shown} == flags
    assert flags["nothing"] == ["failed"] and flags["shop"] == ["as of 2024-06-30"]


def test_bad_usage_gets_a_helpful_line(shops, tmp_path):
    for result, remedy in (
        (report(tmp_path / "none"), "codeheat run"),
        (report(shops, "--output", tmp_path), "is a folder"),
        (report(shops, "--output", shops / "format-version" / "a.html"), "Give another --output"),
    ):
        assert (result.exit_code, remedy in result.stderr) == (2, True)
    assert not (tmp_path / "none").exists()


@pytest.mark.parametrize(
    ("section", "table", "column"),
    [
        ("units", "hotspots", "heat"),
        ("projects", "projects", "total_heat"),
        ("projects", "projects", "hard_share"),
        ("units", "hotspots", "difficulty"),
    ],
)
def test_the_page_rounds_the_same_figures_as_the_terminal(original, section, table, column):
    shown = [row[column] for row in embedded(original / "report" / "index.html", section)]
    assert sorted(shown) == sorted(value for _, value in rows(original, table, "project", column))


def test_a_pinned_project_shows_no_later_commits(repo, data):
    repo.commit({"a.py": function("f", 1)}, "First")
    pinned = repo.commit({"a.py": function("f", 2)}, "Second")
    repo.commit({"a.py": function("f", 3)}, "Third")
    run(data, str(repo), at=pinned)
    [history] = embedded(data / "report" / "index.html", "histories")
    assert [commit[-1] for commit in history["commits"]] == ["Second", "First"]
    assert [difficulty for *_, difficulty in history["curve"]] == [1.4, 2.6]


def test_a_units_past_is_what_a_backfill_stores_for_those_days(repo, data):
    repo.commit({"a.py": function("f", 1)})
    repo.branch("slow")
    repo.commit({"a.py": function("f", 30)}, "On a branch", date="2024-01-03")
    repo.switch("main")
    repo.commit({"a.py": function("f", 9)}, "In the morning", date="2024-01-05")
    repo.commit({"a.py": function("f", 2)}, "In the evening", date="2024-01-05")
    repo.merge("slow", {"a.py": function("f", 4)}, date="2024-01-07")
    backfill(data, str(repo), since="2024-01-01", until="2024-01-07", every="day")
    run(data, str(repo), today="2024-01-08")
    [history] = embedded(data / "report" / "index.html", "histories")
    difficulty_at = dict(rows(data, "units", "commit_sha", "difficulty"))
    stored = {str(day): difficulty_at[sha] for day, sha in rows(data, "snapshots", "as_of", "commit_sha")}
    assert [difficulty for *_, difficulty in history["curve"]] == [1.4, 11.0, 2.6, 5.0]
    days = ["2024-01-01", "2024-01-05", "2024-01-07"]
    assert {day: difficulty for day, _, difficulty in history["curve"]} == {day: stored[day] for day in days}
    subjects = [commit[-1] for commit in history["commits"]]
    assert subjects == ["Merge slow", "On a branch", "In the evening", "In the morning", "Change"]


def test_thinned_trends_keep_the_first_and_last_snapshot(repo, data, monkeypatch):
    monkeypatch.setattr(projects, "MAX_TREND_POINTS", 4)
    repo.commit({"a.py": function("f", 1)})
    backfill(data, str(repo), since="2024-01-01", until="2024-01-31", every="day")
    [trend] = embedded(data / "report" / "index.html", "trends")
    assert [day for day, *_ in trend["points"]] == ["2024-01-01", "2024-01-11", "2024-01-21", "2024-01-31"]


def test_long_units_do_not_make_a_large_file(repo, data):
    text = repr("<" * 25_000)
    repo.commit({f"m{m}.py": "".join(function(f"f{n}", n % 3, text) for n in range(50)) for m in range(6)})
    (repo.path / ".gitattributes").write_text("* -linguist-generated\n")
    repo.commit()
    run(data, str(repo), history=False)
    path = data / "report" / "index.html"
    assert len(embedded(path, "units")) == 300
    assert embedded(path, "meta")["cut"] == ["sources"]
    assert all(source["is_cut"] for source in embedded(path, "sources"))
    assert path.stat().st_size < 3_000_000


def test_the_commits_that_made_a_unit_hard_are_those_whose_rise_lasted(repo, data):
    repo.commit({"a.py": function("f", 4)}, "Start")
    repo.commit({"a.py": function("f", 40)}, "Try it out")
    repo.commit({"a.py": function("f", 4)}, "Take it back")
    repo.branch("more")
    repo.commit({"a.py": function("f", 20)}, "Add the cases", author=BOB)
    repo.commit({"a.py": function("f", 20, "None")}, "Touch it up")
    repo.switch("main")
    repo.merge("more")
    run(data, repo)
    [history] = embedded(data / "report/index.html", "histories")
    assert [(commit[1:], before, after) for commit, _, before, after in history["causes"]] == [
        (["Bob Brightwater", "Add the cases"], 5.0, 24.2),
        (["Ann", "Start"], None, 5.0),
    ]

    repo.commit({".codeheat.yaml": history["accept"]})
    run(data, repo)
    assert rows(data, "hotspots", "is_accepted") == [True]


def test_what_is_slow_to_make_is_kept_and_a_damaged_cache_is_made_again(shops, monkeypatch):
    folder = DataFolder.at(shops)
    first = write_report(folder).read_bytes()
    with monkeypatch.context() as patched:
        patched.delattr(source, "hard_lines")
        patched.delattr(page, "_library")
        patched.setattr(page, "_packed_library", None)
        assert write_report(folder).read_bytes() == first
    kept = folder.cache(None) / "report.cache"
    kept.write_bytes(kept.read_bytes()[:50_000] + b"damage" + kept.read_bytes()[50_006:])
    assert write_report(folder).read_bytes() == first


def test_the_hard_units_are_marked_first(shops, monkeypatch):
    monkeypatch.setattr(source, "HIGHLIGHTED_CHARACTERS_A_PROJECT", 1200)
    path = write_report(DataFolder.at(shops))
    units = zip(embedded(path, "units"), embedded(path, "sources"), strict=True)
    marked = {unit["name"] for unit, source in units if source["marks"] and source["marks"]["tokens"]}
    assert {"checkout", "tangle"} <= marked and "render" not in marked


def test_the_hot_units_are_marked_however_few_the_projects(shops, monkeypatch):
    monkeypatch.setattr(source, "HIGHLIGHTED_CHARACTERS_A_PROJECT", 0)
    path = write_report(DataFolder.at(shops))
    units = zip(embedded(path, "units"), embedded(path, "sources"), strict=True)
    marks = {unit["name"]: source["marks"] for unit, source in units if source["marks"]}
    assert {name for name in marks if marks[name]["tokens"]} == {"checkout", "refund"}
    assert marks["tangle"]["adds"], "a hard unit at rest has its hard lines all the same"


def test_a_hard_unit_at_rest_has_its_story_before_most_easy_ones(repo, data):
    repo.commit({"a.py": "".join(function(f"hard{n}", 14 + n) for n in range(12))}, date="2015-01-01")
    repo.commit({"b.py": "".join(function(f"easy{n}", 3) for n in range(40))}, date="2024-06-01")
    run(data, repo, today="2024-06-30")
    first = embedded(data / "report/index.html", "units")[:36]
    assert sum(unit["is_hard"] for unit in first) == 12


def test_no_more_hard_lines_are_sought_where_too_much_did_not_parse(shops, monkeypatch):
    def with_lines():
        marks = [row["marks"] for row in embedded(write_report(DataFolder.at(shops)), "sources")]
        return sum(bool(each["adds"]) for each in marks)

    assert with_lines() == 3
    monkeypatch.setattr(source, "MOST_UNPARSED_CHARACTERS", 0)
    assert with_lines() == 0


def test_the_library_keeps_its_notices(original):
    notices = ["plotly.js v", "Permission is hereby granted", "MapLibre GL JS"]
    assert found(notices, original / "report/index.html") == notices


@pytest.mark.parametrize(
    ("source", "site"),
    [
        ("https://github.com/a/b.git", ("github", "https://github.com/a/b")),
        ("git@github.com:a/b.git", ("github", "https://github.com/a/b")),
        ("git@github.com-work:a/b.git", ("github", "https://github.com/a/b")),
        ("ssh://git@ssh.github.com:443/a/b.git", ("github", "https://github.com/a/b")),
        ("git://GitHub.com/a/b", ("github", "https://github.com/a/b")),
        ("https://acme.ghe.com/a/b", ("github", "https://acme.ghe.com/a/b")),
        ("ssh://git@gitlab.example.com:2222/a/b/c.git", ("gitlab", "https://gitlab.example.com/a/b/c")),
        ("http://gitlab-eu.example:8080/a/b%20c", ("gitlab", "http://gitlab-eu.example:8080/a/b%20c")),
        ('git@salsa.debian.org:a/"b#.git', ("gitlab", "https://salsa.debian.org/a/%22b%23")),
        ("git@codeberg.org:a/b.git", ("gitea", "https://codeberg.org/a/b")),
        ("https://git.example.com/a/b", None),
        ("https://notgithub.com/a/b", None),
        ("git@github-work:a/b", None),
        ("/srv/github.com/a/b", None),
        ("file:///srv/gitlab/a", None),
    ],
)
def test_the_web_page_of_a_source(source, site):
    assert site_of({"source": source, "forge": None, "web_url": None}) == site


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("'/home/jo ann/shop' is no repository", "'…/shop' is no repository"),
        ("Can't write /srv/my data/clones/x.git", "Can't write …/my data/clones/x.git"),
        ("Can't read /etc/ssl/ca.pem or file:///home/jo/b", "Can't read …/ca.pem or …/b"),
        ("ssh://jo@example.com/a/b and jo@example.com:a/b", "ssh://example.com/a/b and example.com:a/b"),
        ("No key in /home/jo, nor in /Users/jo/.ssh", "No key in ~, nor in …/.ssh"),
        ("No ref refs/heads/x in https://example.com/a/b", "No ref refs/heads/x in https://example.com/a/b"),
    ],
)
def test_messages_lose_local_paths_and_users(message, shown):
    assert without_paths(message, "/home/jo ann/shop", DataFolder(Path("/srv/my data"))) == shown


def test_the_mask_hides_people_and_leaves_code():
    mask = AuthorMask(["José O'Neil", "root", "Jo Ann Lee"])
    assert mask("# JOSÉ O'Neil <j.o+x@mail.example.com>, Jo-Ann Lee") == "# [author] <[address]>, [author]"
    code = "@app.route\nroot = jo(ann) + a @ b.T + x@w.T\nfetch('react@18.2.0')"
    assert mask(code) == code


def test_a_reduced_report_quotes_no_rule_in_a_warning(repo, data):
    entry = "accept:\n  - {unit: \"a.js:db.query('SELECT salary')\", reason: Old}\n"
    repo.commit({"a.py": function("price"), ".codeheat.yaml": entry})
    run(data, repo)
    assert found(["salary"], data / "report/index.html") == ["salary"]
    report(data, "--no-source")
    assert found(["salary", "have a mistake"], data / "report/index.html") == ["have a mistake"]
