"""A small portfolio, the data inside a report, and browsers with no network."""

import base64
import gzip
import json
import os
import re
import shutil
from contextlib import contextmanager

import pyarrow as pa
import pytest

from codeheat.report.build import write_report
from codeheat.storage import parquet
from codeheat.storage.folder import DataFolder
from support.pipeline import backfill, run, write_list
from support.repos import Repo, function

TODAY = "2024-06-30"
BOB = "Bob Brightwater <bob@example.com>"
CY = "Cy Coldstream <cy@example.com>"
_FLAGS = ("gpu", "quic", "background-networking", "component-update", "sync")


def script(name, decisions):
    branches = "".join(f"  if (value === {n}) return '{name} {n}';\n" for n in range(decisions))
    return f"function {name}(value) {{\n{branches}  return value;\n}}\n"


def portfolio(root):
    """Two projects with a backfill and teams.

    In June `checkout` got worse on a branch, `tidy` better, `refund` came and `old` went. `tangle` is accepted.
    """
    shop, site = Repo(root / "shop"), Repo(root / "site")
    tangle = function("tangle", 30) + function("twin", 3)
    shop.commit({"lib/tangle.py": tangle, "lib/tidy.py": function("tidy", 13) + function("old", 14, "[]")})
    for n in range(7):
        files = {"cart/check out.py": function("checkout", 8 + n), "tax.py": function("tax", 1, f"{n}")}
        shop.commit(files, f"Fix rounding {n}, as Zelda asked", date=f"2024-04-0{n + 1}", author=BOB)
    june = {
        "lib/tidy.py": function("tidy", 2),
        "refund.py": "def refund(a, b):\n    # Ask Bob Brightwater, or zelda@example.org\n"
        f"    return {'a if b else ' * 5}b\n",
    }
    shop.branch("vouchers")
    shop.commit(
        {"cart/check out.py": function("checkout", 16)}, "Take vouchers", date="2024-06-18", author=CY
    )
    shop.switch("main")
    shop.commit(june, "Tidy up", date="2024-06-20")
    shop.merge("vouchers", date="2024-06-26")
    site.commit({"app.js": script("render", 3), "tools/twin.py": function("twin", 3)})
    site.commit({"app.js": script("render", 5)}, date="2024-05-01")
    accept = [
        {"unit": "lib/tangle.py:tangle", "reason": "Zelda likes it", "up_to": 40, "until": "2099-01-01"}
    ]
    teams = {"payments": ["cart/", "refund.py"], "@bobb": ["lib/"]}
    listing = write_list(
        root / "repos.yaml",
        {"source": str(shop), "tags": ["retail"], "teams": teams, "accept": accept},
        {"source": str(site), "tags": ["web"], "teams": {"payments": ["app.js"]}},
    )
    data = root / "data"
    backfill(data, repos=listing, since="2024-02", until="2024-06")
    run(data, repos=listing, today=TODAY)
    return data


def hosted_at(data, *sources):
    """Refresh the report as if the projects had been fetched from these sources."""
    folder = DataFolder.at(data)
    path = folder.table_file("projects")
    rows = parquet.read(path, "projects").sort_by("project")
    rows = rows.set_column(rows.column_names.index("source"), "source", pa.array(sources))
    parquet.write(folder, path, rows, None)
    return write_report(folder)


def _unpacked(report):
    packed = re.findall(r'id="data-(?!plotly)(\w+)">([^<]*)<', report.read_text())
    return {name: gzip.decompress(base64.b64decode(text)).decode() for name, text in packed}


def all_text(report):
    """The file with its data unpacked, to search for what must not be in it."""
    return "\n".join([re.sub(r'id="data-\w+">[^<]*', "", report.read_text()), *_unpacked(report).values()])


def embedded(report, name):
    """One section of a report's data: rows as dictionaries, or the dictionary `meta`."""
    found = json.loads(_unpacked(report)[name])
    return (
        found if name == "meta" else [dict(zip(found["columns"], row, strict=True)) for row in found["rows"]]
    )


def _browser_path(*names):
    """Skips the test where there is no such browser, except in CI."""
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
        give_up(f"The report's browser tests need `{names[0]}` on PATH.")
    return path


@contextmanager
def firefox(folder):
    """Mozilla's own driver, whose profile has updates and telemetry off. This one looks up no host, too."""
    path = _browser_path("firefox-esr", "firefox")
    from marionette_driver.marionette import Marionette

    files = {"workspace": str(folder), "gecko_log": str(folder / "firefox.log")}
    offline = {"network.dns.disabled": True}
    browser = Marionette(app="fxdesktop", bin=path, port=0, headless=True, prefs=offline, **files)
    try:
        browser.start_session()
        browser.timeout.implicit = 60
        yield browser
    finally:
        browser.cleanup()


def firefox_errors(browser, report):
    """What the console has on the page: script errors and violations of its policy."""
    with browser.using_context("chrome"):
        messages = browser.execute_script("return Services.console.getMessageArray().map(String)")
    return [text for text in messages if "JavaScript Error" in text and report.as_uri() in text]


@contextmanager
def chromium():
    path = _browser_path("chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[f"--disable-{f}" for f in _FLAGS])
        yield browser
        browser.close()


class Reader:
    """A page that is offline. `problems` collects console errors, exceptions, dialogs and requests."""

    def __init__(self, browser):
        self.page = browser.new_page(offline=True, viewport={"width": 1280, "height": 900})
        self.problems = []
        self.page.set_default_timeout(20_000)
        self.page.on("console", lambda m: m.type in ("error", "warning") and self.problems.append(m.text))
        self.page.on("pageerror", lambda error: self.problems.append(error.stack))
        self.page.on("dialog", lambda dialog: (self.problems.append(dialog.message), dialog.dismiss()))
        self.page.on("request", self._check_request)
        self.report = None

    def _check_request(self, request):
        if not request.url.startswith(("data:", self.report.as_uri())):
            self.problems.append(request.url)

    def open(self, report, view="overview"):
        self.report = report
        self.page.goto(f"{report.as_uri()}#{view}")
        return self.settle()

    def settle(self):
        """Wait until the view that the address names is drawn."""
        fragment = self.page.evaluate("location.hash")
        self.page.wait_for_selector(f"body[data-shown={json.dumps(fragment)}]")
        return self

    def click(self, text, role="link"):
        self.page.get_by_role(role, name=text).first.click()
        return self.settle()

    def choose(self, label, option):
        self.page.get_by_label(label, exact=True).select_option(label=option)
        return self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()
        return self

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def text(self, selector="main"):
        return self.page.locator(selector).first.inner_text()

    def card(self, title):
        return self.page.locator(".card", has=self.page.get_by_role("heading", name=title)).inner_text()

    def chart(self, kind):
        """The first chart of its kind, once it is drawn."""
        self.page.locator(f".chart.{kind}").first.scroll_into_view_if_needed()
        drawn = self.page.locator(f".chart.{kind}.is-drawn").first
        drawn.wait_for()
        return drawn

    def point_at(self, kind, mark):
        """Move the mouse to the last of a chart's elements that the selector `mark` finds."""
        box = self.chart(kind).locator(mark).last.bounding_box()
        self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        self.page.locator("#tip").wait_for()
        return self

    def column(self, title):
        return self.texts(f"td[data-label^={json.dumps(title)}]")

    def click_here(self):
        self.page.mouse.down()
        self.page.mouse.up()
        return self.settle()
