"""What stored rows were made from, so that a later run can tell whether they still hold."""

import hashlib
from dataclasses import dataclass
from typing import Self

from codeheat.config.project import Project
from codeheat.git.repository import Repository
from codeheat.history import HISTORY_VERSION
from codeheat.history.corrections import CORRECTING_FILES
from codeheat.languages.registry import rules_digest
from codeheat.pipeline.job import Job
from codeheat.ranking import HEAT_VERSION


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def rules_version(*, history: bool = True) -> str:
    """Of all of codeheat's own rules that decide a stored figure."""
    return digest(rules_digest(), HISTORY_VERSION if history else None, HEAT_VERSION)


def settings_hash(job: Job, *, history: bool) -> str:
    """What all projects share, then after a hyphen the project's own scope globs, if it has any."""
    shared, scopes = (
        digest(rules_version(history=history), job.options.settings.measuring()),
        job.project.scopes,
    )
    return f"{shared}-{digest(sorted(scopes.items()))}" if scopes else shared


def listed_settings(project: Project) -> tuple[object, ...]:
    """Teams and accepted units are meant to differ among projects, so they are not in `settings_hash`.

    The host tells the dialect of CODEOWNERS.
    """
    return project.team, list(project.teams.items()), project.accept, project.host_kind


@dataclass(frozen=True)
class Stamps:
    """The stamps of a snapshot and of its commit's rows, by how far a later run may rely on them."""

    final: str
    with_history: str
    """`final`, as it is or would be with history. Such rows serve a run without history too."""

    @classmethod
    def of(cls, job: Job, repository: Repository, tip: str) -> Self:
        shared = (*listed_settings(job.project), repository.replacements())
        past = sorted(repository.boundary()), [repository.read(f"{tip}:{name}") for name in CORRECTING_FILES]
        with_history = digest(settings_hash(job, history=True), past, shared)
        final = with_history if job.options.history else digest(settings_hash(job, history=False), shared)
        return cls(final, with_history)

    @property
    def reusable(self) -> tuple[str, ...]:
        return self.final, self.with_history

    @property
    def unsettled(self) -> str:
        """They rest on a missing blob. A run makes them again."""
        return f"{self.final} unsettled"

    @property
    def failed(self) -> str:
        """A file timed out or crashed, there or in the history. A backfill makes them again too."""
        return f"{self.final} failed"
