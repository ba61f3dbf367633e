"""The `files` and `units` of a commit."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from codeheat.config.project import Project
from codeheat.config.rules import OWN_FILE
from codeheat.config.scopes import UNPARSED_SCOPES, Scope
from codeheat.git.repository import GitError, Repository, TreeEntry
from codeheat.git.rule_files import read_rule_files
from codeheat.history.scopes import unit_scope
from codeheat.languages.naming import name_at
from codeheat.languages.reader import NOT_SOURCE, masked_sources
from codeheat.languages.registry import display_name, header_language, language_of, reader_of
from codeheat.languages.scripts import SCRIPT
from codeheat.measuring.job import Version
from codeheat.measuring.measurer import MISSING, Advance, Measurer
from codeheat.measuring.scopes import ScopeRules
from codeheat.parsing.model import Reading, Span, Unit, difficulty
from codeheat.ranking.teams import TeamRules, team_of
from codeheat.storage.schema import conform, schema

Row = tuple[object, ...]

_NOT_FILES = {"120000": "a symbolic link, not followed", "160000": "a submodule, not followed"}
RULE_FILES = (".gitattributes", OWN_FILE, "CODEOWNERS")
_FILE_COLUMNS = ("path", "language", "scope", "size_bytes", "loc", "status", "reason")
_UNIT_COLUMNS = (
    *("unit_id", "path", "language", "scope", "name", "qualified_name", "declaration", "cell", "start_line"),
    *("end_line", "loc", "mccabe", "parameters", "cognitive", "nesting", "code_hash", "difficulty"),
)


class Contents(NamedTuple):
    """A commit's rows. `stamp` is what to store them with; None if they are stored already."""

    files: pa.Table
    units: pa.Table
    stamp: str | None = None


class _File(NamedTuple):
    """What a file's rows depend on, beside the scope rules. `language` is a reader's key, `shown` its name."""

    entry: TreeEntry
    language: str | None
    shown: str | None
    scope: Scope
    unit_ids: tuple[str, ...] | None

    @property
    def version(self) -> Version | None:
        """What to parse, if anything."""
        if self.language is None or self.scope in UNPARSED_SCOPES:
            return None
        return Version(self.entry.path, self.entry.blob, self.language)


class ContentsReader:
    """Reads a project's commits one after another. A file that the previous one had costs next to nothing."""

    def __init__(self, project: Project, repository: Repository, measurer: Measurer) -> None:
        self._project = project
        self._repository = repository
        self._measurer = measurer
        self._units = _table("units", _UNIT_COLUMNS, [])
        self._known: dict[_File, tuple[Row, range]] = {}
        self._rules = ScopeRules(project.scopes, {})
        self._marks: object = None
        """All that the repository has said of scopes, in `.gitattributes` and `.codeheat.yaml`."""

    def read(
        self, commit: str, ids: Mapping[str, Sequence[str]], advance: Advance | None = None
    ) -> tuple[pa.Table, pa.Table, list[Reading]]:
        """`files`, `units`, and the readings among them that a later run may see differently.

        `ids` are history's, by path. A unit without one gets an id from its place.
        """
        own, codeowners, _ = read_rule_files(self._repository, commit, self._project.host_kind)
        files = self._files(commit, ids, own.scopes)
        new = [file for file in files if file not in self._known]
        self._measurer.prepare((file.version for file in new if file.version), advance)
        rows: list[Row] = []
        with self._measurer.many_reads():
            for file in new:
                self._measurer.stop.check()
                file_row, unit_rows = self._rows(file)
                first = self._units.num_rows + len(rows)
                self._known[file] = file_row, range(first, first + len(unit_rows))
                rows += unit_rows
        self._keep(files, pa.concat_tables([self._units, _table("units", _UNIT_COLUMNS, rows)]))
        file_rows = _table("files", _FILE_COLUMNS, [row for row, _ in self._known.values()])
        unsettled = (self._measurer.unsettled.get(file.version[1:]) for file in files if file.version)
        lacks_rules = any(
            entry.is_file and entry.size is None and entry.path.endswith(RULE_FILES) for entry, *_ in files
        )
        team = cache(partial(team_of, rules=TeamRules.of(self._project, own, codeowners)))
        units = self._units.append_column(
            "team", pa.array(map(team, self._units["path"].to_pylist()), pa.string())
        )
        return (
            conform("files", file_rows, project=self._project.name, commit_sha=commit),
            conform("units", units, project=self._project.name, commit_sha=commit),
            [reading for reading in unsettled if reading] + ([MISSING] if lacks_rules else []),
        )

    def _keep(self, files: Iterable[_File], units: pa.Table) -> None:
        """Remember these files alone, with their units in the same order."""
        known = {}
        places: list[int] = []
        for file in files:
            row, span = self._known[file]
            known[file] = row, range(len(places), len(places) + len(span))
            places += span
        self._known, self._units = known, units.take(pa.array(places, pa.int64()))

    def _files(
        self, commit: str, ids: Mapping[str, Sequence[str]], own_globs: Mapping[Scope, Sequence[str]]
    ) -> list[_File]:
        entries = self._repository.tree(commit)
        paths = [entry.path for entry in entries]
        attributes = {
            entry.path: self._repository.text(entry.blob)
            for entry in entries
            if entry.is_file and entry.path.rpartition("/")[2] == ".gitattributes"
        }
        if (attributes, own_globs) != self._marks:
            self._marks, self._known = (attributes, own_globs), {}
        self._rules = ScopeRules(self._project.scopes, attributes, paths, own_globs)
        headers = header_language(paths)
        files = []
        for entry in entries:
            language = reader_of(entry.path) if entry.is_file else None
            shown = (
                {"header": headers, SCRIPT: None}.get(language, display_name(language)) if language else None
            )
            scope = self._rules.scope(entry.path)
            unit_ids = ids.get(entry.path)
            files.append(_File(entry, language, shown, scope, None if unit_ids is None else tuple(unit_ids)))
        return files

    def _rows(self, file: _File) -> tuple[Row, list[Row]]:
        entry, scope, shown = file.entry, file.scope, file.shown
        if file.version is None:
            reason = f"{scope} code is not parsed" if file.language else NOT_SOURCE.reason
            reading = Reading("skipped", _NOT_FILES.get(entry.mode, reason))
        else:
            reading = self._measurer.get(entry.blob, file.version.language)
            scope = self._rules.scope(entry.path, reading.is_generated)
            shown = display_name(reading.language) if reading.language else shown
            if scope in UNPARSED_SCOPES:
                reading = Reading("skipped", f"{scope} code is not parsed")
        ids = file.unit_ids if file.unit_ids and reading.units else _ids_by_place(entry.path, reading.units)
        units: list[Row] = [
            (
                *(unit_id, entry.path, shown, unit_scope(u, scope)),
                *(name_at(entry.path, u.name), name_at(entry.path, u.qualified_name)),
                *(u.declaration, u.cell, u.start_line, u.end_line, u.loc),
                *(u.mccabe, u.parameters, u.cognitive, u.nesting, u.code_hash),
                difficulty(u.cognitive, u.mccabe, u.loc),
            )
            for unit_id, u in zip(ids, reading.units, strict=True)
        ]
        return (entry.path, shown, scope, entry.size, reading.loc, reading.status, reading.reason), units


def _table(table: str, names: Sequence[str], rows: Sequence[Row]) -> pa.Table:
    fields = [schema(table).field(name) for name in names]
    columns = zip(*rows, strict=True) if rows else [() for _ in fields]
    arrays = [pa.array(column, field.type) for column, field in zip(columns, fields, strict=True)]
    return pa.Table.from_arrays(arrays, names=list(names))


def _ids_by_place(path: str, units: Sequence[Unit]) -> list[str]:
    """Without history, an id lasts while the unit keeps its file and its qualified name."""
    seen: defaultdict[str, int] = defaultdict(int)
    ids = []
    for unit in units:
        seen[unit.qualified_name] += 1
        ids.append(
            xxhash.xxh3_64_hexdigest(f"{path}\0{unit.qualified_name}\0{seen[unit.qualified_name]}".encode())
        )
    return ids


def main_sources(repository: Repository, commit: str, units: pa.Table) -> pa.Table:
    """The `sources` of a commit's `main` units. Those of a file stand together."""
    blobs = {entry.path: entry.blob for entry in repository.tree(commit, sizes=False)}
    main = units.filter(pc.equal(units["scope"], "main"))
    paths = Counter(main["path"].to_pylist())
    spans = map(Span, *main.select(Span._fields).to_pydict().values())
    texts = []
    for (path, count), source in zip(
        paths.items(), repository.read_all([blobs[path] for path in paths]), strict=True
    ):
        if source is None:
            raise GitError(f"The blob of {path} can't be read. Check the repository with `git fsck`.")
        texts += masked_sources(source, language_of(path) or "", list(islice(spans, count)))
    return pa.table({"unit_id": main["unit_id"], "source": pa.array(texts, pa.string())})
