"""All that is made from the projects' stored rows alone: the portfolio's tables, the exports and the report."""

from datetime import date

from codeheat.config.settings import read_settings
from codeheat.exports.portfolio import write_portfolio_exports
from codeheat.exports.project import remove_project_exports, write_project_exports
from codeheat.ranking.authorship import as_tuples
from codeheat.ranking.people import Alias, people_on
from codeheat.ranking.portfolio import ranked_and_copies
from codeheat.report.build import write_report
from codeheat.storage import parquet
from codeheat.storage.folder import DataFolder
from codeheat.storage.schema import from_records
from codeheat.storage.store import ProjectStore, stored_projects


def publish_project(folder: DataFolder, project: str) -> None:
    """Write a project's exports, unless its source text is lost. Hold its lock."""
    store = ProjectStore(folder, project)
    hotspots, sources = store.read("hotspots"), store.sources()
    if sources.keys() >= set(hotspots["unit_id"].to_pylist()):
        write_project_exports(folder, project, hotspots, sources)
    else:
        remove_project_exports(folder, project)


def publish_portfolio(folder: DataFolder) -> None:
    """Write the tables and exports that compare projects, and the report. Hold the portfolio's lock."""
    write_portfolio_tables(folder)
    write_portfolio_exports(folder)
    write_report(folder)


def write_portfolio_tables(folder: DataFolder) -> None:
    """`hotspots`, `copies`, `people` and `projects`, from each project's state."""
    projects = [
        ProjectStore(folder, state["project"]).with_figures(state) for state in stored_projects(folder)
    ]
    stores = [ProjectStore(folder, state["project"]) for state in projects]
    aliases = [Alias(*row) for store in stores for row in as_tuples(store.read("author_aliases"))]
    newest = max(
        (state["as_of"] for state in projects if state["has_run"] and state["as_of"]), default=date.min
    )
    found = people_on(newest, aliases, read_settings(folder.settings_file).departed)
    people = from_records("people", [person._asdict() for person in found])
    parquet.write(folder, folder.table_file("people"), people, None)
    hotspots = (store.read("hotspots") for store in stores)
    unit_authors = (store.read("unit_authors") for store in stores)
    with ranked_and_copies(hotspots, unit_authors, people, folder.scratch(None)) as tables:
        for table, rows in tables:
            parquet.write(folder, folder.table_file(table), rows, None)
    parquet.write(folder, folder.table_file("projects"), from_records("projects", projects), None)
