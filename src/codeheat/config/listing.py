"""The list of projects: YAML, JSON, a table, or plain text with one source a line."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import yaml

from codeheat.config.group import Group, is_organisation, organisation
from codeheat.config.project import Project, checked_name, default_name
from codeheat.config.records import (
    FILTER_KEYS,
    GROUP_KEYS,
    LIST_KEYS,
    OTHER_COLUMNS,
    SOURCE_KEYS,
    Records,
    json_records,
    table_records,
)
from codeheat.config.rules import RULE_KEYS, checked_team, read_rules
from codeheat.config.sources import FORGES, Forge, clean_source, http_user, is_same_source
from codeheat.config.yaml_file import YamlFile, node_of, read_text
from codeheat.errors import UsageError

T = TypeVar("T")
Entry = Project | Group

_KEYS = (*SOURCE_KEYS, *GROUP_KEYS, "name", "ref", "tags", "team", "forge", *RULE_KEYS, *FILTER_KEYS)
_TRUTH = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}
_COMMENT = re.compile(r"(?:^|\s)#.*")
_YAML_START = re.compile(rf"(?:\s*#.*\n)*\s*(?:-\s|---|[\[{{]|(?:{'|'.join(LIST_KEYS + GROUP_KEYS)}):)")
_YAML_LINE = re.compile(r"^\s*(?:-(?:\s|--|$)|[\[{]|[\w-]+:(?:\s|$))", re.MULTILINE)
_SEVERAL = re.compile(r"^\S+://\S*\s|[\s|]\w+://|[,;\t]")


def read_list(path: Path, *, may_be_empty: bool = False) -> list[Entry]:
    """The projects of a list, then its groups. Relative paths in it start at the list's folder."""
    file, nodes = _entries(YamlFile(str(path), read_text(path)), path.parent)
    projects: dict[str, Project] = {}
    groups = []
    for node in nodes:
        entry = _entry(file, node, path.parent)
        if isinstance(entry, Group):
            groups.append(entry)
        else:
            with file.at(node):
                _add(projects, entry)
    if not (projects or groups or may_be_empty):
        raise UsageError(f"{path} lists no projects. Add one git URL or folder a line.")
    return [*projects.values(), *groups]


def distinct(projects: Iterable[Project]) -> list[Project]:
    """The projects without repeats. Two different ones with one name are an error."""
    found: dict[str, Project] = {}
    for project in projects:
        _add(found, project)
    return list(found.values())


def _add(found: dict[str, Project], project: Project) -> None:
    # Names that differ only in case would share their exports on macOS.
    first = found.setdefault(project.name.casefold(), project)
    if not is_same_source(first.source, project.source):
        raise UsageError(
            f"{first.source} and {project.source} are both named {project.name!r}. "
            "In a list, give one of them another `name`."
        )
    if replace(first, name=project.name, source=project.source) != project:
        raise UsageError(
            f"{project.name!r} is given twice, with different options. Remove one, or give it another `name`."
        )


def _entries(file: YamlFile, folder: Path) -> tuple[YamlFile, list[yaml.Node]]:
    """The entries of any kind of list as YAML nodes. The content tells the kind, as a pipe has no name."""
    if (records := json_records(file.text, _KEYS)) is not None:
        file = replace(file, counted_by="entry")
    elif _YAML_START.match(file.text):
        return file, list(_yaml_entries(file))
    elif not _lists_folder(file, folder):
        records = table_records(file, _KEYS)
    if records is None:
        if _YAML_LINE.search(file.text):
            return file, list(_yaml_entries(file))
        records = _plain_records(file, folder)
    return file, [node_of(record, number) for number, record in records]


def _lists_folder(file: YamlFile, folder: Path) -> bool:
    """A folder that is called `source` is no table's header."""
    lines = (line for line in file.text.split("\n") if line.lower() in (*SOURCE_KEYS, *OTHER_COLUMNS))
    return any((folder / line / name).exists() for line in lines for name in (".git", "HEAD"))


def _plain_records(file: YamlFile, folder: Path) -> Records:
    records: Records = []
    for number, line in enumerate(file.text.split("\n"), 1):
        source = _COMMENT.sub("", line).strip(" \t,;").strip("\"'")
        if _SEVERAL.search(source) and not os.path.isdir(folder / source):  # noqa: PTH112 (Path's raises)
            raise file.mistake(
                number,
                "More than a source on this line. Write one a line, or start a table with a line that names "
                "its columns, such as `url,name`.",
            )
        if source:
            records.append((number, source))
    return records


def _yaml_entries(file: YamlFile) -> Iterator[yaml.Node]:
    root = file.root()
    lists: list[yaml.Node] = [root] if isinstance(root, yaml.SequenceNode) else []
    if isinstance(root, yaml.MappingNode) and any(key.value in GROUP_KEYS for key, _ in root.value):
        yield root
    elif root is not None and not lists:
        lists = list(file.mapping(root, LIST_KEYS).values())
    for entries in lists:
        if not isinstance(entries, yaml.SequenceNode):
            raise file.mistake(entries, "Expected a list. Start each project with `- `.")
        yield from file.items(entries)


def _entry(file: YamlFile, node: yaml.Node, folder: Path) -> Entry:
    entry: dict[str, yaml.Node] = {"source": node}
    if not isinstance(node, yaml.ScalarNode):
        entry = file.mapping(node, _KEYS)
    kinds = [key for key in (*SOURCE_KEYS, *GROUP_KEYS) if key in entry]
    if len(kinds) != 1:
        raise file.mistake(
            node,
            "A project needs exactly one `source`, `url` or `path`: a git URL or a folder. "
            "For many, give one `org` or `folder`.",
        )
    project = _project(file, entry, entry[kinds[0]], folder)
    if kinds[0] in GROUP_KEYS or is_organisation(project.source):
        return _group(file, entry, kinds[0], project)
    if key := next((key for key in FILTER_KEYS if key in entry), None):
        raise file.mistake(
            entry[key],
            f"`{key}` chooses among the repositories of an `org` or `folder`. For files, see `scopes`.",
        )
    with file.at(node):
        return replace(
            project, name=checked_name(project.name or default_name(project.source, project.forge))
        )


def _group(file: YamlFile, entry: dict[str, yaml.Node], kind: str, shared: Project) -> Group:
    def is_on(key: str) -> bool:
        text = file.scalar(entry[key]).lower() if key in entry else "false"
        if text not in _TRUTH:
            raise file.mistake(entry[key], f"`{key}` is true or false.")
        return _TRUTH[text]

    with file.at(entry[kind]):
        if kind != "folder":
            shared = organisation(shared)
        elif not shared.is_local:
            raise UsageError("`folder` takes a path on this machine. For a host's address, write `org`.")
    include, exclude = (_words(file, entry.get(key)) for key in ("include", "exclude"))
    return Group(shared, include, exclude, is_on("archived"), is_on("forks"))


def _project(file: YamlFile, entry: dict[str, yaml.Node], place: yaml.Node, folder: Path) -> Project:
    """`place` has its source. Its name is empty unless the entry gives one."""

    def value(key: str, checked: Callable[[str], T]) -> T | None:
        if key not in entry or not (text := file.scalar(entry[key])):
            return None
        with file.at(entry[key]):
            return checked(text)

    text = file.scalar(place)
    if place.end_mark.line != place.start_mark.line:
        raise file.mistake(place, "This source runs on to the next line. Start each project with `- `.")
    with file.at(place):
        source = clean_source(text, folder)
    rules = read_rules(file, entry)
    return Project(
        value("name", checked_name) or "",
        source,
        value("ref", str),
        _words(file, entry.get("tags")),
        rules.scopes,
        value("team", checked_team),
        rules.teams,
        rules.accept,
        value("forge", _checked_forge),
        given=frozenset(entry),
        user=http_user(text),
    )


def _words(file: YamlFile, node: yaml.Node | None) -> tuple[str, ...]:
    words = (word.strip() for text in file.texts(node) for word in text.split(","))
    return tuple(dict.fromkeys(filter(None, words)))


def _checked_forge(text: str) -> Forge:
    if text.lower() not in FORGES:
        raise UsageError("`forge` is github, gitlab or gitea, which also stands for Forgejo.")
    return FORGES[text.lower()]
