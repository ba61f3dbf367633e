"""The report in Chromium, and once in Firefox. Every test also fails on a console error or a request."""

import json
import re
import shutil
from datetime import date
from urllib.parse import quote

import pytest
from axe_playwright_python.sync_playwright import Axe

from codeheat.ranking import HEAT_FORMULA
from codeheat.report import histories, section, units
from codeheat.report.build import write_report
from codeheat.storage.folder import DataFolder
from support.pipeline import backfill, rows, run, write_list
from support.reports import (
    TODAY,
    Reader,
    all_text,
    chromium,
    embedded,
    firefox,
    firefox_errors,
    hosted_at,
    portfolio,
    script,
)
from support.repos import Repo, function
from support.terminal import answer, codeheat

VIEWS = ("overview", "units", "changes", "projects", "about", "project?name=shop")
SINCE = {"week": "2024-06-23", "month": "2024-05-30", "quarter": "2024-03-30", "year": "2023-06-30"}
WIDE, PHONE = {"width": 1280, "height": 900}, {"width": 360, "height": 700}
LOW = {"width": 1280, "height": 200}
"""No chart is in sight, so the library, which is slow to start, is not asked for."""


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="module")
def shared_reader(browser):
    return Reader(browser)


@pytest.fixture
def reader(shared_reader):
    shared_reader.problems.clear()
    yield shared_reader
    shared_reader.page.set_viewport_size(WIDE)
    shared_reader.page.emulate_media(color_scheme="light")
    assert shared_reader.problems == []


@pytest.fixture(scope="module")
def shops(browser, tmp_path_factory):
    """With a project that failed."""
    root = tmp_path_factory.mktemp("portfolio")
    data = portfolio(root)
    run(data, f"file://{root}/unread", today=TODAY)
    return data


@pytest.fixture(scope="module")
def report(shops):
    return hosted_at(shops, "git@github.com:acme/shop.git", "https://gitlab.example.com/web/site", "/unread")


def percent(share):
    return "–" if share is None else f"{share:.0%}"


def day(iso):
    return f"{date.fromisoformat(iso):%-d %b %Y}"


def worded(sentence):
    """A command's sentence as the page writes it."""
    return re.sub(r"\d{4}-\d\d-\d\d", lambda found: day(found[0]), sentence[0].upper() + sentence[1:])


def rounded(figures):
    return pytest.approx(list(figures), abs=0.05, rel=0.005)


def test_the_first_screen_has_the_hottest_units_and_what_got_worse(reader, report, shops):
    reader.open(report)
    ranked = sorted(rows(shops, "hotspots"), key=lambda unit: unit["rank"])
    hot = [unit for unit in ranked if unit["is_hot"]]
    assert 0 < len(hot) < len(ranked) and f"{len(hot)} hot" in reader.text(".facts")
    assert reader.texts(".ranking .name") == [unit["qualified_name"] for unit in hot]
    assert reader.texts(".ranking .why") == [worded(unit["why"]) for unit in hot]
    assert list(map(float, reader.texts(".ranking .meter"))) == rounded(unit["heat"] for unit in hot)
    worse = reader.card("New or worse since 30 May 2024")
    assert "1 new · 1 worse · 1 better · 1 gone" in worse
    assert "Difficulty 17.0 → 19.4" in worse
    assert reader.texts(".brief .name") == ["checkout", "refund"]
    assert HEAT_FORMULA in reader.click("How heat is computed").text()


def test_the_figures_are_those_of_the_commands(reader, report, shops):
    top = answer(shops, "top", "--limit", 0)
    assert reader.open(report, "units").texts("tbody .name") == [unit["qualified_name"] for unit in top]
    for title, name in (
        ("Rank", "rank"),
        ("Difficulty", "difficulty"),
        ("Days", "days_last_year"),
        ("Lines", "loc"),
    ):
        assert reader.column(title) == [str(unit[name]) for unit in top]
    assert list(map(float, reader.column("Heat"))) == rounded(unit["heat"] for unit in top)
    moved = [text.replace("−", "-") for text in reader.column("Change in difficulty in the last year")]
    assert list(map(float, moved)) == [unit["difficulty_change"] for unit in top]

    for view, options, key in (
        ("projects?sort=name", (), "project"),
        ("projects?sort=name&team=payments", ("--team", "payments"), "project"),
        ("teams?sort=name", ("--by", "team"), "team"),
    ):
        stated = sorted(answer(shops, "compare", *options), key=lambda row: (row[key] or "No team").lower())
        assert reader.open(report, view).texts("tbody .project") == [row[key] or "No team" for row in stated]
        for title, name in (("Lines in hard", "hard_share"), ("Revisions in hard", "hard_revision_share")):
            assert reader.texts(f"[data-label^='{title}'] b") == [percent(row[name]) for row in stated]
        for title, name in (("Hot units", "hot_count"), ("Units", "unit_count")):
            assert reader.column(title) == ["–" if row[name] is None else str(row[name]) for row in stated]
    assert reader.texts("[data-label^='Lines in hard'] .place") == ["=1st", "", "=1st"]
    assert not any(reader.texts("[data-label^='Revisions in hard'] .place")), "Too few revisions for a place."
    flags = sorted(flag for flags in answer(shops, "status", key="flags") for flag in flags)
    assert sorted(reader.open(report, "projects").texts("tbody .flag")) == flags and "failed" in flags

    [steps] = answer(shops, "show", "checkout", key="steps")
    reader.open(report).click("checkout")
    assert list(zip(*map(reader.column, ("Landed", "Difficulty")), reader.texts("td code"), strict=True)) == [
        (day(step["landed_on"]), str(step["difficulty"] or ""), step["commit_sha"][:8]) for step in steps
    ]
    assert "merged" in [step["kind"] for step in steps]

    folders = answer(shops, "top", "--group", "folder", "--project", "shop")
    reader.open(report, "project?name=shop")
    assert reader.column("Folder") == [f"{row['path']}/".replace("./", "(top folder)") for row in folders]
    assert list(map(float, reader.column("Heat of"))) == rounded(row["hot_heat"] for row in folders)


@pytest.mark.parametrize("period", SINCE)
def test_each_period_has_the_changes_of_the_command(reader, report, shops, period):
    for team in ("", "payments"):
        stated = answer(shops, "changes", "--since", SINCE[period], *(["--team", team] if team else []))
        reader.open(report, f"changes?team={team}").click(period.capitalize(), "button")
        shown = zip(reader.texts("tbody .kind"), reader.texts("tbody .name"), strict=True)
        assert sorted(shown) == sorted((row["change"], row["qualified_name"]) for row in stated) != []
        assert reader.text(".choice button") == f"All {len(stated)}"
    assert f"period={period}" in reader.click("Overview").page.url


def test_a_quiet_period_leads_to_a_longer_one(reader, report):
    assert "No hard unit is gone." in reader.open(report, "changes?kind=gone&period=week").text()
    assert reader.click("1 in the last month").texts("tbody .name") == ["old"]


def test_a_team_has_its_hot_units_and_its_review(reader, report, shops):
    reader.open(report, "teams").click("payments")
    assert reader.texts(".ranking .name") == ["checkout", "refund"]
    printed = codeheat(shops, "review", "--since", SINCE["quarter"], "--team", "payments", columns=999).stdout
    items = [item.replace("“", '"').replace("”", '"') for item in reader.texts(".review li")]
    assert len(items) > 4 and all(item in printed for item in items)
    reader.page.locator(".review a.name").first.click()
    assert reader.settle().text("h1") == "checkout"


def test_filters_combine_and_the_back_button_undoes_them(reader, report):
    reader.open(report, "units").choose("Tag", "web")
    assert reader.texts("tbody .name") == ["render", "twin"]
    assert reader.choose("Language", "Python").texts("tbody .name") == ["twin"]
    assert "No unit is both hard" in reader.click("Overview").card("Nothing is hot")
    assert "No unit matches" in reader.choose("Project", "shop").text()
    for _ in range(3):
        reader.page.go_back()
    assert reader.settle().texts("tbody .name") == ["render", "twin"]
    assert reader.page.get_by_label("Language", exact=True).input_value() == ""
    assert reader.open(report, "changes?language=python&kind=gone").texts("tbody .name") == ["old"]


def test_sorting_and_searching(reader, report):
    reader.open(report, "units").click("McCabe", "button")
    assert reader.texts("tbody .name")[:3] == ["tangle", "checkout", "refund"]
    assert reader.click("McCabe", "button").texts("tbody .name")[-1] == "tangle"
    assert reader.click("Hot", "button").texts("tbody .name") == ["refund", "checkout"]
    assert reader.click("Accepted", "button").texts("tbody .name") == ["tangle"]
    reader.click("All", "button")
    assert reader.page.locator("[aria-sort=ascending]").inner_text() == "McCabe index"
    reader.page.get_by_label("Search units").fill("LIB/ tw")
    assert reader.settle().texts("tbody .name") == ["twin"]
    reader.page.reload()
    assert reader.settle().texts("tbody .name") == ["twin"]


def test_projects_and_their_groups_stand_side_by_side(reader, report, shops):
    shares = {
        str(day): share
        for name, day, share in rows(shops, "snapshots", "project", "as_of", "hard_share")
        if name == "shop"
    }
    reader.open(report, "projects")
    assert reader.column("Lines in hard") == [f"{shares[TODAY]:.0%}1st", "0%2nd", "–"]
    trend = f"{100 * (shares[TODAY] - shares['2024-06-01']):+.1f}".replace("-", "−")
    assert reader.column("Trend of that share since 30 May 2024, %") == [trend, "0.0", ""]
    assert reader.click("Year", "button").column("Trend") == ["", "", ""]
    assert reader.open(report, "projects?group=tag").texts(".group .lead b") == ["retail", "web", "No tag"]
    assert reader.column("Trend")[0] == trend and reader.texts(".chart + .legend span")[0].startswith(
        "retail"
    )
    assert reader.click("Lines in hard", "button").texts(".group .lead b") == ["web", "retail", "No tag"]
    reader.choose("Language", "JavaScript")
    assert reader.texts("tbody .project") == ["site"]
    assert reader.texts("tr:not(.group) [data-label='Units']") == ["1"]


@pytest.fixture(scope="module")
def eleven(browser, tmp_path_factory):
    """Nine have a hot unit. `pinned` was run with --at, and `recent` twice without history, two days apart."""
    root, hard = tmp_path_factory.mktemp("eleven"), function("hard", 20)
    data = root / "data"
    repos = {name: Repo(root / name) for name in ("a", "b", "pinned", "recent", "vendoring", "young")}
    repos["a"].commit({"a.py": hard + function("easy", 10)})
    repos["b"].commit({"a.py": function("hard", 40) + function("easy", 10) + function("other", 9)})
    repos["vendoring"].commit({"theirs/a.py": hard, "b.py": function("easy")})
    repos["vendoring"].commit({".gitattributes": "theirs/** linguist-vendored"}, date="2024-06-20")
    repos["young"].commit({"a.py": hard}, date="2024-06-28")
    pinned, recent = repos.pop("pinned"), repos.pop("recent")
    pinned.commit({"a.py": hard + function("tidied", 30)})
    pinned.commit({"a.py": hard + function("tidied", 1)}, date="2024-06-05")
    run(data, pinned, at="2024-06-10", today=TODAY, tables_only=True)
    for day, decisions in (("2024-06-28", 20), (TODAY, 1)):
        recent.commit({"a.py": function("f", decisions)}, date=day)
        run(data, recent, history=False, today=day, tables_only=True)
    backfill(data, repos["vendoring"], since="2024-06", until="2024-06", tables_only=True)
    entries = [{"source": str(repo), "name": name, "tags": ["whole"]} for name, repo in repos.items()]
    copies = [{"source": str(repos["young"]), "name": f"young{n}"} for n in range(5)]
    run(data, repos=write_list(root / "repos.yaml", *entries, *copies), today=TODAY)
    return data / "report/index.html"


def test_a_trend_is_of_edits_alone_and_blank_where_the_period_is_not_covered(reader, eleven):
    reader.page.set_viewport_size(LOW)
    reader.open(eleven, "projects?sort=name")
    trends = dict(zip(reader.texts("tbody .project"), reader.column("Trend"), strict=True))
    assert (trends["a"], trends["vendoring"]) == ("0.0", "0.0scope of 42 lines changed")
    assert (trends["pinned"], trends["recent"], trends["young"]) == ("", "", "")
    assert "at a cross, where scope changed" in reader.click("vendoring").card("Trends")
    assert "a project joined" in reader.open(eleven, "projects?group=language").card("Trends")
    assert reader.open(eleven, "changes?kind=excluded").column("Change in") == ["none: now vendored"]


def test_with_at_the_period_ends_on_that_day(reader, repo, data):
    hard = function("hard", 20)
    repo.commit({"a.py": hard + function("tidied", 20)})
    repo.commit({"a.py": hard + function("tidied", 6)}, date="2024-03-01")
    repo.commit({"a.py": function("hard", 1) + function("tidied", 6)}, date="2024-06-20")
    run(data, repo, at="2024-03-10", today=TODAY)
    reader.page.set_viewport_size(LOW)
    reader.open(data / "report/index.html", "projects")
    assert reader.column("Trend of that share since 10 Feb 2024") == ["−25.0"], (
        "From 84 of 84 lines to 42 of 56."
    )
    assert reader.click("Week", "button").column("Trend of that share since 3 Mar 2024") == ["0.0"]

    run(data, repo, today=TODAY, tables_only=True)
    run(data, repo, at="2024-01-10", today=TODAY)
    reader.page.goto("about:blank")
    trend = reader.open(reader.report, "projects").column("Trend of that share since 30 May 2024")
    assert trend == ["−75.0"], "A plain run's figures stay, and the older snapshot makes no slope."


def test_figures_that_look_the_same_share_a_place(reader, eleven):
    shares = {row["name"]: row["hard_share"] for row in embedded(eleven, "projects")}
    reader.page.set_viewport_size(LOW)
    shown = reader.open(eleven, "projects?sort=name&tag=whole").column("Lines in hard")
    assert shares["a"] != shares["b"] and shown == ["66%=2nd", "66%=2nd", "0%4th", "100%1st"]


def test_one_unit_per_project_accounts_for_every_project(reader, eleven):
    reader.open(eleven).click("One per project", "button")
    assert reader.texts(".ranking .name") == ["hard"] * 9
    assert "2 other projects have no such unit" in reader.card("Hottest")
    assert "The first 5 of the 9" in reader.card("Hot units by project")
    assert "as of 30 Jun 2024, or earlier for 1 project" in reader.text(".facts")
    assert reader.texts(".ranking .flag") == ["as of 2024-06-10"]


def test_a_unit_shows_its_source_history_and_relatives(reader, report, shops):
    sha = dict(rows(shops, "projects", "project", "commit_sha"))
    reader.open(report).click("checkout")
    assert "".join(reader.texts(".code code")).strip() == function("checkout", 16).strip()
    assert reader.texts(".token-keyword")[0] == "def"
    lines = sorted(answer(shops, "show", "checkout", key="hard_lines")[0], key=lambda row: row["line"])
    assert (
        reader.texts(".gutter:has(.adds:not(:empty))")
        == [f"{row['line']}+{row['adds']}" for row in lines]
        != []
    )
    assert reader.texts(".subject")[:3] == [
        "Merge vouchers",
        "Take vouchers",
        "Fix rounding 6, as Zelda asked",
    ]
    assert "Cy Coldstream · 26 Jun 2024\n17.0 → 19.4" in reader.card("What made it hard")
    assert "Bob Brightwater\nlast changed it on 7 Apr 2024\n7 commits" in reader.card("Whom to ask")
    assert "from 9.8 to 19.4" in reader.card("Over time")
    reader.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    reader.click("Copy the summary", "button").page.get_by_text("Copied").first.wait_for()
    assert reader.page.evaluate("navigator.clipboard.readText()").startswith(
        "[`checkout`](https://github.com/"
    )
    assert 'unit: "cart/check out.py:checkout"' in reader.card("To copy")
    link = reader.page.get_by_role("link", name="View on GitHub").get_attribute("href")
    assert link == f"https://github.com/acme/shop/blob/{sha['shop']}/cart/check%20out.py#L1-L34"
    assert reader.click("tax").text("h1") == "tax"
    assert "checkout" in reader.card("Coupled units")

    reader.open(report, "units").click("tangle")
    assert reader.text(".subset") == "Accepted up to a difficulty of 40 until 1 Jan 2099: Zelda likes it"
    reader.open(report, "units?project=shop").click("twin")
    assert "tools/twin.py" in reader.card("Copies")
    link = reader.click("twin").page.get_by_role("link", name="View on GitLab").get_attribute("href")
    assert link == f"https://gitlab.example.com/web/site/-/blob/{sha['site']}/tools/twin.py#L1-8"


def test_the_charts_lead_to_units(reader, report):
    assert "checkout" in reader.open(report).chart("scatter").locator(".annotation").all_text_contents()
    assert reader.point_at("scatter", ".point").click_here().text("h1") == "checkout"
    reader.open(report, "project?name=shop&tiles=folders").point_at("treemap", "text:has-text('cart/')")
    assert "2 hot" not in reader.text("#tip") and "1 hot" in reader.text("#tip")
    assert reader.click_here().text(".crumbs") == "shop / cart"
    assert reader.point_at("treemap", "text:text-is('checkout')").click_here().text("h1") == "checkout"


def test_the_keyboard_is_enough(reader, report):
    reader.page.goto("about:blank")
    reader.open(report).press("Tab", "Enter", "Tab")
    assert reader.page.evaluate("document.activeElement.closest('main') !== null")
    reader.press("/", "r", "e")
    assert reader.texts("tbody .name") == ["refund", "render"]
    reader.press(*["Tab"] * len(reader.texts(".caution a, .choice button")), "Tab", "Enter")
    assert reader.text(":focus") == "Rank"
    assert reader.texts("tbody .name") == ["render", "refund"]
    reader.press(*["Tab"] * len(reader.texts("th button")), "Enter")
    assert reader.text("h1:focus") == "render"


def every_view(report):
    return (
        *VIEWS,
        "teams",
        "team?name=payments",
        f"unit?of=shop&id={embedded(report, 'units')[0]['unit_id']}",
    )


def test_a_phone_is_wide_enough(reader, report):
    reader.page.set_viewport_size(PHONE)
    for view in every_view(report):
        assert reader.open(report, view).page.evaluate("document.documentElement.scrollWidth") <= 360, view
    reader.open(report, "units").page.get_by_label("Sort by").select_option(label="Lines")
    assert reader.settle().texts("tbody .name")[0] == "tangle"
    assert reader.page.locator("td[data-label^=McCabe]:visible").count() == 0
    assert reader.open(report, "units?sort=mccabe").page.locator("td[data-label^=McCabe]").first.is_visible()
    assert reader.click("Descending", "button").texts("tbody .name")[-1] == "tangle"


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_every_view_is_accessible(reader, report, theme):
    reader.page.emulate_media(color_scheme=theme)
    axe, found = Axe(), {}
    # The themes differ in nothing but colours.
    options = {"resultTypes": ["violations"]} | (
        {"runOnly": ["color-contrast", "link-in-text-block"]} if theme == "dark" else {}
    )
    reader.open(report).page.evaluate(axe.axe_script)
    for view in every_view(report):
        rules = reader.open(report, view).page.evaluate("given => axe.run(given)", options)["violations"]
        found |= {(view, rule["id"]): rule["nodes"][0]["html"] for rule in rules}
    assert found == {}
    red, *_ = reader.page.evaluate("getComputedStyle(document.body).color.match(/\\d+/g)")
    assert (int(red) > 128) == (theme == "dark")


def test_every_view_opens_in_firefox(report, tmp_path):
    with firefox(tmp_path) as browser:
        browser.set_window_rect(width=1280, height=900)
        drawn = 0
        for view in every_view(report):
            browser.navigate(f"{report.as_uri()}#{view}")
            title = browser.find_element("css selector", f"body[data-shown='#{view}'] h1").text
            assert "not in the report" not in title
            for chart in browser.execute_script("return [...document.querySelectorAll('.chart')]"):
                browser.execute_script("arguments[0].scrollIntoView()", [chart])
                drawn += bool(chart.find_element("css selector", ".main-svg"))
        assert drawn > 5 and firefox_errors(browser, report) == []


def test_a_long_list_keeps_its_headers_and_the_readers_place(reader, repo, data):
    path = f"{'a-long-folder/' * 9}util.py"
    repo.commit({path: "".join(function(f"f{n}") for n in range(70)), f"old/{path}": function("other")})
    run(data, repo, history=False)
    page = reader.open(data / "report/index.html", "units").click("Show more", "button").page
    link = page.locator("tbody .name").nth(60)
    link.focus()
    name, scroll = link.inner_text(), page.evaluate("scrollY")
    assert scroll > 1000 and 0 < page.locator("th").first.bounding_box()["y"] < 100
    assert reader.press("Enter").text("h1") == name
    page.go_back()
    assert (reader.settle().text(":focus"), page.evaluate("scrollY")) == (name, scroll)

    reader.open(reader.report, "project?name=shop").page.get_by_text("The files as a table").click()
    page.get_by_role("link", name=path, exact=True).click()
    assert reader.settle().text(".facts").startswith("70 units") and "other" not in reader.texts(
        "tbody .name"
    )
    page.set_viewport_size(PHONE)
    path_box, room = (page.locator(each).first.bounding_box() for each in (".position bdi", ".position"))
    assert path_box["x"] < 0 < path_box["x"] + path_box["width"] <= room["x"] + room["width"] + 1 < 360


def test_a_link_that_leads_nowhere_says_so(reader, report):
    for view in ("unit?of=shop&id=0", "project?name=constructor", "__proto__", "%"):
        assert "is not in the report" in reader.open(report, view).text("h1")
    assert len(reader.open(report, "units?sort=toString&show=x").texts("tbody tr")) == 8


def test_markup_stays_text(reader, tmp_path, data):
    markup = "<img src=x onerror=alert(1)>"
    path = f"{markup}/{markup}{{b}}.js"
    repo = Repo(tmp_path / "shop")
    for n in (2, 3):
        body = script("", n).replace("function ", f"  '{markup}'")
        source = f"class A {{\n{body}}}\n".replace("value;", "'</script><!--<script>{{data}}';")
        repo.commit({path: source}, f"</script>{markup}", author='&lt;i&gt; "Eve <eve@example.com>')
    listing = tmp_path / "repos.yaml"
    listing.write_text(json.dumps([{"source": str(repo), "name": markup, "tags": [markup], "team": markup}]))
    data.mkdir()
    (data / "settings.yaml").write_text("hard_from: 3")
    backfill(data, repos=listing, since="2024-01-01", until="2024-01-01", every="day")
    run(data, repos=listing, today="2024-01-20")
    report = data / "report" / "index.html"
    [unit] = embedded(report, "units")
    assert markup in unit["name"]

    def is_text(selector="main"):
        return markup in reader.text(selector) and reader.page.locator("img").count() == 0

    assert reader.open(report) and is_text() and is_text("#filter-tag")
    for view in ("teams", f"team?name={quote(markup)}", "units", "changes", "projects?group=tag"):
        assert reader.open(report, view) and is_text()
    assert reader.point_at("lines", ".point") and is_text("#tip")
    assert reader.click(markup).point_at("treemap", ".slice") and is_text("#tip")
    assert "<img src=x" in reader.chart("treemap").text_content()
    reader.click_here()
    assert is_text("h1") and is_text(".subject") and is_text(".code")
    assert "</script><!--<script>{{data}}" in reader.text(".code")
    assert '&lt;i&gt; "Eve' in reader.card("Whom to ask")


def test_a_subset_says_where_it_stops_being_complete(reader, repo, data, monkeypatch):
    monkeypatch.setattr(units, "MAX_UNITS", 12)
    monkeypatch.setattr(units, "MAX_DETAILED_UNITS", 2)
    repo.commit({"a.py": "".join(function(f"f{n}", n) for n in range(5, 40))})
    repo.commit({"a.js": "".join(script(f"g{n}", n) for n in range(4))})
    run(data, str(repo))
    report = data / "report" / "index.html"
    truth = [name for _, name in sorted(rows(data, "hotspots", "rank", "name"))]

    assert "embeds 12 of these 39 units" in reader.open(report, "units").text(".subset")
    complete = reader.texts("tbody tr:has(~ .divider) .name")
    assert len(complete) > 5
    assert complete == truth[: len(complete)]
    assert reader.texts(".divider + tr .name") != [truth[len(complete)]]
    assert reader.open(report, "units?language=javascript").texts("tbody .name")[0] == "g3"
    assert "The search covers only those" in reader.open(report, "units?q=f7").text()
    assert "not embedded" in reader.open(report, "units").click("g3").card("Source")


def test_what_was_left_out_is_said(reader, shops, tmp_path, monkeypatch):
    monkeypatch.setattr(histories, "commits_a_unit", lambda _: 3)
    bare = write_report(DataFolder.at(shops), source=False, authors=False, target=tmp_path / "bare.html")
    reader.open(bare).click("checkout")
    assert "left out" in reader.card("Source")
    assert "Authors and subjects were left out" in reader.card("Commits")
    assert "The latest 3 of 9." in reader.card("Commits") and len(reader.column("Landed")) == 3
    assert answer(shops, *reader.text(".note .command").split()[1:], key="qualified_name") == ["checkout"]


def test_the_sums_are_whole_where_no_list_has_room(reader, report, shops, tmp_path, monkeypatch):
    monkeypatch.setattr(section, "BUDGET_BYTES", dict.fromkeys(section.BUDGET_BYTES, 0))
    cut = write_report(DataFolder.at(shops), target=tmp_path / "cut.html")
    reader.page.set_viewport_size(LOW)
    whole = reader.open(report, "projects").texts("td")
    assert reader.open(cut, "projects").texts("td") == whole != []
    assert "These units are not embedded" in reader.click("shop").card("Top units")


def visit_all(reader, data):
    """Each view's text, by view."""
    reader.page.set_viewport_size(LOW)
    texts = {view: reader.open(data / "report" / "index.html", view).text() for view in VIEWS}
    for view, text in texts.items():
        assert not {"undefined", "NaN", "null", "false"} & set(text.replace("%", " ").split()), view
    return texts


def test_one_project_without_history(reader, repo, data):
    repo.commit({"a.py": function("plain", 1) + function("tangle", 12)})
    run(data, str(repo), history=False)
    texts = visit_all(reader, data)
    assert "Most difficult units" in texts["overview"]
    assert "No comparison could be made" in texts["changes"]
    assert not any("since" in texts[view] for view in ("overview", "changes"))
    assert not any(
        word in texts["about"].lower().replace("codeheat", "") for word in ("heat", "commit", "revis")
    )
    assert "if value == 11" in reader.click("tangle").card("Source")


def test_an_easy_unit_and_one_at_rest_are_not_called_hot(reader, repo, data):
    repo.commit({"a.py": function("settled", 20)}, date="2020-01-01")
    repo.commit({"b.py": function("hello")}, date="2024-06-01")
    run(data, str(repo), today=TODAY)
    texts = visit_all(reader, data)
    for view in ("overview", "project?name=shop"):
        assert "Nothing is hot" in texts[view] and "Hottest" not in texts[view]
    assert reader.texts(".ranking .name") == ["settled"]
    assert reader.text(".chart + .legend") == "Difficulty\n0\n45", (
        "The worst of mild code is not the darkest."
    )
    assert reader.open(reader.report, "units").texts(".state") == ["hard"]


def test_projects_with_nothing_to_rank(reader, repo, tmp_path, data):
    repo.commit({"README.md": "Words", "a.hs": "main = 1\n"})
    run(data, str(repo), str(Repo(tmp_path / "blank")))
    texts = visit_all(reader, data)
    assert "No units were found" in texts["overview"]
    assert "100% not analysed" in texts["projects"]
    assert "no commits" in texts["projects"]


def test_backfills_alone_give_trends(reader, repo, data):
    repo.commit({"a.py": function("f", 1)})
    repo.commit({"a.py": function("f", 14)}, date="2024-02-10")
    backfill(data, str(repo), since="2024-01", until="2024-03")
    texts = visit_all(reader, data)
    assert "No units are ranked yet" in texts["overview"]
    assert "from 0% to 100%" in texts["project?name=shop"]


def test_stale_failed_and_differently_measured_projects_are_flagged(
    reader, repo, tmp_path, data, monkeypatch
):
    other = Repo(tmp_path / "other")
    for each in (repo, other):
        each.commit({"a.py": function("f", 1)})
    run(data, str(repo), str(other), today=TODAY)
    shutil.rmtree(repo.path / ".git" / "objects")
    (tmp_path / "broken").mkdir()
    monkeypatch.setenv("CODEHEAT_SWEEP_UNITS", "7")
    run(data, str(repo), str(other), f"file://{tmp_path}/broken")
    texts = visit_all(reader, data)
    for caution in ("shop (stale, as of 2024-06-30", "broken (failed)", "other settings)"):
        assert caution in texts["overview"]
    stale = dict(zip(*(answer(data, "status", key=key) for key in ("project", "flags")), strict=True))["shop"]
    for view in ("projects", "units"):
        assert reader.open(reader.report, f"{view}?project=shop").texts("tbody .flag") == stale
    assert "As of 2024-06-30: The figures are those of that day" in texts["project?name=shop"]
    assert "settings or scopes changed" in reader.open(reader.report, "project?name=other").card("Trends")
    assert str(tmp_path) not in all_text(reader.report)
