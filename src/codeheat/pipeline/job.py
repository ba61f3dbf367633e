"""What a run or backfill asks of one project."""

from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Literal

from codeheat.config import dates
from codeheat.config.dates import Every
from codeheat.config.project import Project
from codeheat.config.settings import Settings
from codeheat.git.remote import Remote
from codeheat.stop import Stop
from codeheat.storage.folder import DataFolder
from codeheat.storage.pruned import StoredProject
from codeheat.storage.store import ProjectStore


@dataclass(frozen=True)
class Options:
    """What holds for all projects of a run or backfill."""

    command: Literal["run", "backfill"]
    folder: DataFolder
    settings: Settings
    history: bool = True
    at: str | None = None
    at_date: date | None = None
    """`at` read as a date, where it is one."""
    since: date = date.min
    until: date = date.max
    every: Every = "month"
    follow_head: bool = False
    """Measure a work tree at `HEAD`, not at its default branch."""
    today: date = field(default_factory=dates.today)


@dataclass(frozen=True)
class Job:
    """One project, with the options of its run."""

    options: Options
    project: Project
    list_file: str | None = None
    """The list that names the project, as the table `projects` has it."""
    predecessors: tuple[StoredProject, ...] = ()
    """Projects under another name, or pruned, whose results may be this one's."""

    @property
    def repository(self) -> Path:
        """A folder is read where it is, and a URL from its clone."""
        project = self.project
        return Path(project.source) if project.is_local else self.options.folder.clone(project.name)

    @property
    def cache(self) -> Path:
        return self.options.folder.cache(self.project.name)

    def remote(self, stop: Stop) -> Remote:
        project, settings = self.project, self.options.settings
        return Remote(
            project.source, settings.git_timeout_seconds, stop, project.user, settings.connections_per_host
        )

    def store(self) -> ProjectStore:
        return ProjectStore(self.options.folder, self.project.name)
