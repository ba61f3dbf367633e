"""Makes a data folder, or upgrades it to the current format, before anything is written to it."""

import shutil

from codeheat.errors import UsageError
from codeheat.migrations import format_of
from codeheat.migrations.steps import write_upgraded_copy
from codeheat.publishing import publish_portfolio, publish_project
from codeheat.storage import parquet
from codeheat.storage.columns import TABLES
from codeheat.storage.folder import FORMAT_VERSION, OWN_FOLDERS, OWN_NAMES, DataFolder
from codeheat.storage.recovery import set_aside_damaged
from codeheat.storage.store import stored_projects

_IGNORE_TITLE = "# What codeheat writes. It holds clones and source text.\n"


def make_writable(folder: DataFolder) -> None:
    """Afterwards the folder has the current format and every table, and git ignores what codeheat writes there."""
    folder.check_is_no_store()
    try:
        folder.root.mkdir(parents=True, exist_ok=True)
        _hide_from_git(folder)
        if not _is_ready(folder):
            with folder.locked(None):
                if format_of(folder) < FORMAT_VERSION:
                    _prepare_upgrade(folder)
                with folder.replacing(folder.version_file) as temporary:
                    temporary.write_text(f"{FORMAT_VERSION}\n")
                if folder.upgraded.exists():
                    _install_upgrade(folder)
                parquet.add_empty_tables(folder)
    except OSError as error:
        raise UsageError(
            f"Can't write to the data folder {folder.root}: {error.strerror}. Mend that, or give another with --data."
        ) from None


def _is_ready(folder: DataFolder) -> bool:
    is_whole = folder.version_file.exists() and all(folder.table_file(table).exists() for table in TABLES)
    return is_whole and format_of(folder) == FORMAT_VERSION and not folder.upgraded.exists()


def _prepare_upgrade(folder: DataFolder) -> None:
    """Changes no stored file. The earlier release may have run since an interrupted try, so that counts for nothing."""
    shutil.rmtree(folder.upgraded, ignore_errors=True)
    unfinished = DataFolder(folder.scratch(None) / "upgraded")
    write_upgraded_copy(folder, unfinished, format_of(folder))
    unfinished.root.replace(folder.upgraded)


def _install_upgrade(folder: DataFolder) -> None:
    """The earlier release refuses the folder by now, and a repeat installs the same copy again."""
    set_aside_damaged(folder, filter(parquet.is_damaged, folder.stored_files()))
    for path in DataFolder(folder.upgraded).stored_files():
        with folder.replacing(folder.root / path.relative_to(folder.upgraded)) as temporary:
            shutil.copyfile(path, temporary)
    for cache in folder.root.glob("cache/*"):
        shutil.rmtree(cache, ignore_errors=True)
    for state in stored_projects(folder):
        if state["has_run"]:
            publish_project(folder, state["project"])
    publish_portfolio(folder)
    folder.upgraded.replace(folder.scratch(None) / "installed")


def _hide_from_git(folder: DataFolder) -> None:
    """A `.gitignore` of the user's own stays as it is, and each of codeheat's folders then ignores itself."""
    file = folder.root / ".gitignore"
    if not file.exists():
        file.write_text(_IGNORE_TITLE + "".join(f"/{name}\n" for name in OWN_NAMES))
    elif not file.read_bytes().startswith(_IGNORE_TITLE.encode()):
        for own in (folder.root / name for name in OWN_FOLDERS):
            own.mkdir(exist_ok=True)
            if not (own / ".gitignore").exists():
                (own / ".gitignore").write_text("*\n")
