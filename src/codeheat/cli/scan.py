"""`codeheat scan`: a run in a temporary folder, and then `top`."""

import inspect
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from codeheat.cli.interrupts import interruptible
from codeheat.cli.output import note
from codeheat.cli.reading import caveat, opened
from codeheat.cli.running import NoHistory, WorkerCount
from codeheat.cli.top import top
from codeheat.errors import UsageError
from codeheat.progress import listener
from codeheat.queries.database import fetch
from codeheat.startup import lasting_imports

_FOR_MANY_PROJECTS = ("data", "store", "project", "tag", "per_project")
_UNREAD = """SELECT path FROM files
    WHERE scope = 'main' AND language IS NOT NULL AND status <> 'parsed' ORDER BY path"""


def scan(
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="[PATH]", help="Any folder of a repository, or a plain one.", show_default=False
        ),
    ] = Path(),
    no_history: NoHistory = False,
    workers: WorkerCount = None,
    **options: Any,
) -> None:
    """List the hot spots of one repository, at HEAD. It needs no data folder, and leaves no file.

    Hot units come first: those that are hard, and changed in the last year. A folder that is no git repository is
    ranked by difficulty.
    """
    with interruptible("Interrupted."), ExitStack() as stack:
        with lasting_imports():
            from codeheat.cli.progress import showing_progress
            from codeheat.pipeline.alone import measured_alone

        source, is_plain = stack.enter_context(_repository(folder))
        with showing_progress(1, verbose=False):
            listener().announce("Measuring")
            measured = measured_alone(source, history=not (no_history or is_plain), workers=workers)
            data, outcome = stack.enter_context(measured)
        top(**options, data=data.root)
        if outcome.warning:
            note(outcome.warning)
        with opened(data.root, ["files"]) as reading:
            caveat("Not read, or only in part", [row["path"] for row in fetch(reading.connection, _UNREAD)])
    first = "commit the files to a git repository of their own, then " if is_plain else ""
    command = shlex.join(["codeheat", "run", str(folder if is_plain else source)])
    note(f"For the report, {first}run `{command}` and open data/report/index.html.", style="dim")


def _with_options_of_top(own: inspect.Signature) -> inspect.Signature:
    """typer reads a command's options from its signature. A first look has the reasons unless they are declined."""
    shared = [
        option.replace(default=True) if name == "why" else option
        for name, option in inspect.signature(top).parameters.items()
        if name not in _FOR_MANY_PROJECTS
    ]
    folder, *others, _ = own.parameters.values()
    return own.replace(parameters=[folder, *shared, *others])


scan.__signature__ = _with_options_of_top(inspect.signature(scan))  # type: ignore[attr-defined]


@contextmanager
def _repository(folder: Path) -> Iterator[tuple[Path, bool]]:
    """The repository to measure, and whether it is only a copy of a plain folder."""
    from codeheat.config.settings import read_settings
    from codeheat.git.command import check_git
    from codeheat.git.plain_folder import commit_folder, repository_of
    from codeheat.languages.registry import reader_of
    from codeheat.pipeline.contents import RULE_FILES

    def is_wanted(path: str) -> bool:
        return bool(reader_of(path)) or path.endswith(RULE_FILES)

    check_git()
    if not folder.is_dir():
        raise UsageError(
            f"{folder} is not a folder. Give one on this machine; `codeheat run` also takes URLs."
        )
    folder = folder.resolve()
    if found := repository_of(folder):
        yield found, False
        return
    with tempfile.TemporaryDirectory(prefix="codeheat-") as temporary:
        bare = Path(temporary, f"{folder.name or 'root'}.git")
        left_out = commit_folder(folder, bare, is_wanted, read_settings().max_file_bytes)
        caveat("Left out, as they are repositories of their own or may not be read", left_out)
        yield bare, True
