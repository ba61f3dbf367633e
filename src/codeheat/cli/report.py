"""`codeheat report`."""

from pathlib import Path
from typing import Annotated

import typer

from codeheat.cli.options import Data, Store
from codeheat.cli.output import note
from codeheat.cli.reading import opened
from codeheat.cli.storing import stored
from codeheat.errors import UsageError
from codeheat.storage.folder import DataFolder
from codeheat.storage.objects import folder_to_read


def report(
    no_source: Annotated[bool, typer.Option("--no-source", help="Leave out the units' source.")] = False,
    no_authors: Annotated[
        bool, typer.Option("--no-authors", help="Leave out authors and commit subjects.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write a copy here, and leave the data folder as it is."),
    ] = None,
    data: Data = None,
    store: Store = None,
) -> None:
    """Write the report, one HTML file that needs no server or network, and print its path.

    Runs and backfills refresh report/index.html in the data folder. What you leave out of that file stays
    out of it, and of every copy, until you run this command without the option.
    """
    from codeheat.pipeline.portfolio import prepare
    from codeheat.publishing import write_portfolio_tables
    from codeheat.report.build import write_report
    from codeheat.report.privacy import Contents

    folder = DataFolder.at(data)
    contents = Contents(source=not no_source, authors=not no_authors)
    target = output and output.expanduser().resolve()
    if target and target.exists() and not target.is_file():
        raise UsageError(f"{output} is a folder or a device. Give a file, such as --output report.html.")
    if target not in (None, folder.report):
        with folder_to_read(data, store, None) as own, opened(own.root) as reading:
            tables = reading.folder
            print(
                write_report(own, source=not no_source, authors=not no_authors, target=target, tables=tables)
            )
            if also := [word for word in Contents.remembered(own).omitted if word not in contents.omitted]:
                note(f"Left out, as in the data folder's report: {' and '.join(also)}.", style="dim")
        return
    with stored(store, data):
        with opened(data, store=""):  # It refuses a folder without projects.
            pass
        prepare(folder)
        with folder.locked(None):
            restored = [word for word in Contents.remembered(folder).omitted if word not in contents.omitted]
            contents.remember(folder)
            write_portfolio_tables(folder)
            print(write_report(folder))
    if restored:
        note(f"The report holds the {' and '.join(restored)} again.")
    if contents.omitted:
        note(f"Left out, in later runs too: {' and '.join(contents.omitted)}.", style="dim")
