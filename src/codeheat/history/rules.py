"""The table `rules`: each version of a project's rule files along the main line, with the list's own rules.

They are stored as text, and applied by a query to the paths that it asks about. Applying each version to every path
here would cost their product.
"""

import json
import re
from collections.abc import Iterator
from datetime import date
from functools import cache
from itertools import pairwise
from typing import Any

import pyarrow as pa

from codeheat.config.codeowners import TELLING_PATHS, find_codeowners
from codeheat.config.project import Project
from codeheat.config.rules import OWN_FILE
from codeheat.git.log import read_diffs
from codeheat.git.repository import Repository
from codeheat.git.rule_files import rule_text
from codeheat.git.tip import commits_on
from codeheat.languages.masking import MASK, mask
from codeheat.storage.schema import from_records

_FILES = ("own_file", "codeowners")


def listed_rules(project: Project) -> str:
    """What the list says of a project's teams and accepted units, as JSON."""
    accept = [entry._asdict() for entry in project.accept]
    return json.dumps({"team": project.team, "teams": project.teams, "accept": accept}, default=str)


def rules_table(repository: Repository, project: Project, tip: str, stored: pa.Table) -> pa.Table:
    """Only the versions that the `stored` table lacks are read."""
    known = {row[f"{file}_blob"]: row[file] for row in stored.to_pylist() for file in _FILES}

    @cache
    def text(path: str | None, blob: str | None) -> str | None:
        return (known.get(blob) or _masked(rule_text(repository, path, blob))) if path and blob else None

    rows: list[dict[str, Any]] = []
    for day, blobs in _versions(repository, tip):
        path, dialect = find_codeowners(blobs, project.host_kind) or (None, None)
        row = {"landed_on": day, "listed": listed_rules(project), "codeowners_dialect": dialect}
        for file, place in zip(_FILES, (OWN_FILE, path), strict=True):
            blob = blobs.get(place or "")
            row |= {f"{file}_blob": blob, file: text(place, blob)}
        if not rows or row | {"landed_on": None} != rows[-1] | {"landed_on": None}:
            rows.append(row)
    return from_records("rules", rows)


def _masked(text: str | None) -> str | None:
    """YAML would take a value that starts with the mask's stars for an alias."""
    if text is None or (masked := mask(text)) == text:
        return text
    return re.sub(rf"(?<=\s){re.escape(MASK)}", "…", masked)


def is_whole(rules: pa.Table) -> bool:
    """Whether every file could be read. If not, a later run tries again."""
    return all(rules[file].null_count == rules[f"{file}_blob"].null_count for file in _FILES)


def _versions(repository: Repository, tip: str) -> Iterator[tuple[date, dict[str, str]]]:
    """The blobs of the rule files by path: on the first day, and on each that ends with others than the day before."""
    line = repository.first_parent_line(tip)
    days = commits_on(line, {when.date() for _, when in line})
    first_days = {commit: day for day, commit in reversed(days.items())}
    commits = list(dict.fromkeys(days.values()))
    graph = {commit: (earlier,) for earlier, commit in pairwise(commits)}
    paths = (OWN_FILE, *TELLING_PATHS)
    blobs = {e.path: e.blob for e in repository.tree(commits[0], sizes=False, paths=paths) if e.is_file}
    yield first_days[commits[0]], blobs
    for commit, diff in zip(commits[1:], read_diffs(repository, graph, commits[1:], paths), strict=True):
        if diff:
            blobs = {path: blob for path, blob in (blobs | diff).items() if blob}
            yield first_days[commit], blobs
