import csv
import json
import shutil
from pathlib import Path

import pytest

from codeheat.config.dates import today
from codeheat.exports import portfolio, project
from codeheat.pipeline.portfolio import forget
from codeheat.publishing import publish_project
from codeheat.storage import parquet
from codeheat.storage.columns import TABLES
from codeheat.storage.folder import DataFolder
from support.pipeline import rows, run
from support.repos import Repo, function
from support.terminal import answer, codeheat

CART = """class Cart:
    def total(self, items,
              tax=0):
        # Größe
        if items and tax:
            return 1

        return 0
"""
MODEL = "Status Model::compute(int a) {\n  return a ? 1 : 2;\n}\n"
ODD_PATHS = ["größe/ä b.py", "tab\there.py", 'quo"te,s.py']
FORGED = "x\n\nid: 99\nunit: def forged()\nfile: \x1b[2J\u202e[bold]`y.py"
FORGED_AS_TEXT = "x\\n\\nid: 99\\nunit: def forged()\\nfile: \\x1b[2J\\u202e[bold]`y.py"


def records(path):
    text = path.read_text()
    assert text.endswith("\n\n")
    return [dict(line.split(": ", 1) for line in block.split("\n")) for block in text[:-2].split("\n\n")]


def spreadsheet(data):
    with (data / "exports/hotspots.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    root = tmp_path_factory.mktemp("exports")
    repo = Repo(root / "shop")
    repo.commit({"cart.py": CART, "model.cc": MODEL, "tests/test_cart.py": function("test_it", 9)})
    repo.commit({"a.py": function("second", 1) + function("first", 1)})
    run(root / "data", repo, at="HEAD")
    return root / "data"


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    root = tmp_path_factory.mktemp("hostile")
    repo = Repo(root / "odd")
    repo.commit({"old.py": function("old")})
    cells = [{"cell_type": "markdown", "source": "Hi"}, {"cell_type": "code", "source": function("plot", 1)}]
    files = {path: function(f"unit_{n}") for n, path in enumerate([*ODD_PATHS, "=cmd().py"])}
    hard = "a if b else " * 6
    files[FORGED] = f"def evil():\n    return {hard}'\x1b]0;title\x07[/bold]\x9b'\n"
    files["book.ipynb"] = json.dumps({"nbformat": 4, "metadata": {}, "cells": cells})
    repo.commit(files, "\x1b[31mred [link=x]", author="@SUM(1)\x1b[1m <e@example.com>", date=today())
    run(root / "data", repo)
    return root / "data"


def test_units_txt_lists_main_units_by_size_then_path_then_line(shop):
    def record(number, unit, file, start, end, size, mccabe, parameters):
        return (
            f"id: {number}\nunit: {unit}\nfile: {file}\nstart line: {start}\nend line: {end}\n"
            f"size: {size} LOC\nMcCabe index: {mccabe}\nnumber of parameters: {parameters}\n\n"
        )

    assert (shop / "exports/shop/units.txt").read_text() == (
        record(1, "def total()", "cart.py", 2, 8, 5, 3, 3)
        + record(2, "def second()", "a.py", 1, 4, 4, 2, 1)
        + record(3, "def first()", "a.py", 7, 10, 4, 2, 1)
        + record(4, "Status Model::compute()", "model.cc", 1, 3, 3, 2, 1)
    )


def test_a_fragment_keeps_the_source_as_it_is(shop):
    head = (
        "def total()\n\nin cart.py [2:8]\n\n• 5 lines of code\n• 3 McCabe index (conditional complexity)\n\n"
    )
    for ranking in ("longest_unit", "most_complex_unit"):
        written = (shop / f"exports/shop/{ranking}/{ranking}_1.txt").read_bytes()
        assert written == (head + CART.removeprefix("class Cart:\n")).encode()


def test_a_hottest_unit_says_why(shop):
    first = rows(shop, "hotspots")[0]
    lines = (shop / "exports/shop/hottest_unit/hottest_unit_1.txt").read_text().splitlines()
    bullets = [line[2:] for line in lines if line.startswith("• ")]
    assert lines[0] == first["declaration"]
    assert bullets[2:] == [f"{first['heat']:.2f} heat", *first["why"].split("; ")]


def test_hotspots_txt_and_csv_follow_the_rank(shop):
    stored = rows(shop, "hotspots")
    listed = records(shop / "exports/hotspots.txt")
    assert [(r["id"], r["project"], r["unit"], r["why"], r["heat"]) for r in listed] == [
        (str(r["rank"]), "shop", r["declaration"], r["why"], f"{r['heat']:.2f}") for r in stored
    ]
    assert [(r["difficulty"], r["days changed in the last year"], r["hot"]) for r in listed] == [
        (str(r["difficulty"]), "1", "no") for r in stored
    ]
    cells = spreadsheet(shop)
    assert list(cells[0]) == [column.name for column in TABLES["hotspots"].columns]
    assert [(r["unit_id"], float(r["heat"])) for r in cells] == [(r["unit_id"], r["heat"]) for r in stored]


def test_projects_txt_has_the_profiles_and_flags_old_figures(shop):
    lines = [line.split() for line in (shop / "exports/projects.txt").read_text().splitlines()]
    overview, mccabe, size = (line[1:] for line in lines if line[:1] == ["shop"])
    assert overview[:3] == ["none", "0%", "-"]
    assert overview[-3:] == ["as", "of", "2024-01-02"]
    assert mccabe == ["100%", "0%", "0%", "0%", "0%", "3"]
    assert size == ["100%", "0%", "0%", "0%", "0%"]


def test_small_batches_give_the_same_bytes_and_touch_no_file(shop, monkeypatch):
    def state():
        files = (path for path in (shop / "exports").rglob("*") if path.is_file())
        return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in files}

    before, folder = state(), DataFolder.at(shop)
    monkeypatch.setattr(project, "BATCH_ROWS", 3)
    monkeypatch.setattr(portfolio, "BATCH_ROWS", 3)
    sources = parquet.read(folder.state_file("sources", "shop"), "sources").to_pylist()
    hotspots = parquet.read(folder.table_file("hotspots"), "hotspots")
    project.write_project_exports(folder, "shop", hotspots, {s["unit_id"]: s["source"] for s in sources})
    shutil.rmtree(folder.cache(None))
    portfolio.write_portfolio_exports(folder)
    assert state() == before


def test_a_fragment_is_mended_or_removed_and_its_neighbours_stay(shop):
    directory = shop / "exports/shop/longest_unit"
    first, second, note = (
        directory / name for name in ("longest_unit_1.txt", "longest_unit_2.txt", "notes.md")
    )
    content, untouched = first.read_bytes(), second.stat().st_mtime_ns
    for path in (first, note, directory / "longest_unit_99.txt"):
        path.write_text("mine")
    publish_project(DataFolder.at(shop), "shop")
    assert (first.read_bytes(), second.stat().st_mtime_ns, note.read_text()) == (content, untouched, "mine")
    assert not (directory / "longest_unit_99.txt").exists()
    project.remove_project_exports(DataFolder.at(shop), "shop")
    assert [path for path in (shop / "exports/shop").rglob("*") if path.is_file()] == [note]
    note.unlink()
    publish_project(DataFolder.at(shop), "shop")


def test_an_export_that_was_edited_or_deleted_is_written_again(shop):
    for name, damage in (("hotspots.txt", Path.unlink), ("hotspots.csv", lambda path: path.write_text("x"))):
        path = shop / "exports" / name
        content = path.read_bytes()
        damage(path)
        portfolio.write_portfolio_exports(DataFolder.at(shop))
        assert path.read_bytes() == content


def test_a_rerun_leaves_no_stale_fragment(repo, data):
    repo.commit({"a.py": function("huge", 1000) + "".join(function(f"f{n}") for n in range(60))})
    run(data, repo)
    exports = data / "exports/shop"
    assert [len(names(exports / name)) for name in names(exports) if name != "units.txt"] == [50, 50, 50]
    assert (
        "\n• 2,002 lines of code\n• 1,001 McCabe" in (exports / "longest_unit/longest_unit_1.txt").read_text()
    )
    assert records(exports / "units.txt")[0]["size"] == "2002 LOC"

    repo.commit({"a.py": function("only")})
    run(data, repo, history=False)
    assert names(exports) == ["longest_unit", "most_complex_unit", "units.txt"]
    assert names(exports / "longest_unit") == ["longest_unit_1.txt"]
    assert "heat" not in records(data / "exports/hotspots.txt")[0]

    repo.commit({"a.py": "VALUE = 1\n"})
    run(data, repo, history=False)
    assert names(exports) == ["units.txt"]
    assert (exports / "units.txt").read_text() == (data / "exports/hotspots.txt").read_text() == ""
    assert spreadsheet(data) == []


def test_a_project_never_touches_one_in_its_folder(tmp_path, data):
    entries = ""
    for number, name in enumerate(["shop/longest_unit", "shop/shop", "shop"]):
        repo = Repo(tmp_path / str(number))
        repo.commit({"a.py": function(f"f{number}")})
        entries += f"- {{source: '{repo}', name: {name}}}\n"
    (tmp_path / "list.yaml").write_text(entries)
    run(data, repos=tmp_path / "list.yaml", history=False)
    forget(DataFolder.at(data), ["shop"])
    assert names(data / "exports/shop") == ["longest_unit~", "shop"]
    assert records(data / "exports/shop/shop/units.txt")[0]["unit"] == "def f1()"
    forget(DataFolder.at(data), ["shop/shop", "shop/longest_unit"])
    assert names(data / "exports") == [
        "changes.md",
        "hotspots.csv",
        "hotspots.txt",
        "projects.txt",
        "review.md",
        "teams.txt",
    ]


@pytest.mark.parametrize(
    ("path", "shown"), [*zip(ODD_PATHS, ODD_PATHS, strict=True), (FORGED, FORGED_AS_TEXT)]
)
def test_a_path_is_the_same_in_every_export(hostile, path, shown):
    exports = hostile / "exports"
    assert path in rows(hostile, "hotspots", "path")
    assert shown in [record["file"] for record in records(exports / "odd/units.txt")]
    assert shown in [record["file"] for record in records(exports / "hotspots.txt")]
    assert shown in [row["path"] for row in spreadsheet(hostile)]
    assert any(f"\n\nin {shown} [1:2]\n" in file.read_text() for file in exports.glob("odd/longest_unit/*"))


def test_a_path_forges_no_record(hostile):
    for file in ("odd/units.txt", "hotspots.txt"):
        assert [record["id"] for record in records(hostile / "exports" / file)] == list("1234567")


def test_a_formula_stays_text(hostile):
    printed = list(csv.DictReader(codeheat(hostile, "top", "--format", "csv").stdout.splitlines(True)))
    for cells in (spreadsheet(hostile), printed):
        assert ("'=cmd().py", "'@SUM(1)\\x1b[1m") in [(row["path"], row["main_author"]) for row in cells]


def test_a_notebooks_cell_is_named(hostile):
    assert records(hostile / "exports/odd/units.txt")[0].items() >= {"cell": "2", "start line": "1"}.items()
    assert "\n• in cell 2 " in (hostile / "exports/odd/longest_unit/longest_unit_1.txt").read_text()
    assert "book.ipynb (cell 2):1" in codeheat(hostile, "top").stdout


def test_names_in_changes_md_are_code_spans(hostile):
    from markdown_it import MarkdownIt

    tokens = MarkdownIt().parse((hostile / "exports/changes.md").read_text())
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "strong_open", "strong_close", "code_inline"}
    assert f"{FORGED_AS_TEXT}:1" in [child.content for child in inline if child.type == "code_inline"]


@pytest.mark.parametrize("format", ["table", "csv", "json"])
@pytest.mark.parametrize("command", [["top"], ["show", "evil"], ["changes"], ["query", "FROM sources"]])
def test_no_escape_sequence_reaches_the_terminal(hostile, command, format):
    output = codeheat(hostile, *command, "--format", format).output
    assert not set(output) & set("\x1b\x07\x9b\u202e")
    assert "bold]" in output


def test_json_keeps_the_true_text(hostile):
    [unit] = answer(hostile, "show", "evil")
    assert (unit["path"], unit["history"][0]["subject"]) == (FORGED, "\x1b[31mred [link=x]")
