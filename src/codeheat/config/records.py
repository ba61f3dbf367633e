"""Lists that a spreadsheet or a program wrote: CSV, TSV and JSON. Columns that aren't the list's keys are ignored."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterator, Mapping

from codeheat.config.sources import FORGES
from codeheat.config.yaml_file import YamlFile

SOURCE_KEYS = ("source", "url", "path")
GROUP_KEYS = ("org", "folder")
FILTER_KEYS = ("include", "exclude", "archived", "forks")
LIST_KEYS = ("projects", "repos", "repositories")

Records = list[tuple[int, object]]
"""Each entry of a list as plain data, with the number of its line or of its place."""

# In the listings of GitHub, Gitea and GitLab, `url` and `path` are something else than the address to clone.
_CLONE_COLUMNS = ("clone_url", "http_url_to_repo")
_REPOSITORY_COLUMNS = ("repository", "repositories", "repo", "repos", "repository_url", "repo_url", "git_url")
OTHER_COLUMNS = (*_REPOSITORY_COLUMNS, *GROUP_KEYS)
"""These name the sources only in a table that has no better column."""
_DELIMITERS = ",;\t|"
_LAST_HEADER_LINE = 30


def json_records(text: str, keys: Collection[str]) -> Records | None:
    """The entries of an array, of arrays that follow each other, or of JSON Lines. None for other text."""
    decoder = json.JSONDecoder(parse_float=str)
    entries, rest = [], re.sub(r"(?m)^[ \t]*(?://|#).*", "", text).strip()
    while rest:
        try:
            value, end = decoder.raw_decode(rest)
        except (ValueError, RecursionError):
            return None
        if isinstance(value, dict):
            value = next((value[key] for key in LIST_KEYS if key in value), [value])
        if not isinstance(value, list):
            return None
        entries += [_known(entry, keys) if isinstance(entry, dict) else entry for entry in value]
        rest = rest[end:].lstrip()
    return [(number, entry) for number, entry in enumerate(entries, 1) if entry]


def table_records(file: YamlFile, keys: Collection[str]) -> Records | None:
    """The rows below the first line that names a column of sources. None if no line does."""
    lines = file.text.split("\n")
    found = _header(lines, (*SOURCE_KEYS, *_CLONE_COLUMNS), "://") or _header(lines, OTHER_COLUMNS, r"/|:$")
    if found is None:
        return None
    number, header, delimiter = found
    if twice := [key for key in keys if header.count(key) > 1]:
        raise file.mistake(number, f"Two columns are named `{twice[0]}`. Rename one.")
    return list(_records(file, header, _rows(file, "\n".join(lines[number:]), number, delimiter), keys))


def _header(lines: list[str], columns: Collection[str], end: str) -> tuple[int, list[str], str] | None:
    """The number, keys and delimiter of a line that names one of `columns`, above the first that matches `end`."""
    for number, line in enumerate(lines[:_LAST_HEADER_LINE], 1):
        if re.match(r"\s*# ", line):
            continue
        if re.search(end, line) and not line.lstrip().startswith("#"):
            break
        if found := _columns(line, columns):
            return number, *found
    return None


def _columns(line: str, wanted: Collection[str]) -> tuple[list[str], str] | None:
    for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
        cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True))
        header = [_key(cell) for cell in cells]
        if any(key in header for key in wanted):
            return header, delimiter
    return None


def _rows(file: YamlFile, text: str, above: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The cells of each row, with the line on which it starts."""
    text = re.sub(rf'" +(?=[{delimiter}\n]|\Z)', '"', text)  # Padding after a quoted cell.
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = above + 1
    try:
        for row in reader:
            yield number, [cell.strip() for cell in row]
            number = above + reader.line_num + 1
    except csv.Error as error:
        raise file.mistake(number, f"Not a valid row: {error}. Check its quotes.") from None


def _records(
    file: YamlFile, header: list[str], rows: Iterator[tuple[int, list[str]]], keys: Collection[str]
) -> Iterator[tuple[int, object]]:
    for number, cells in rows:
        is_blank = not "".join(cells).strip("-:")
        if is_blank or re.match(r"#(?!\d+$).", cells[0]) or list(map(_key, cells)) == header:
            continue
        if any(cells[len(header) :]):
            raise file.mistake(number, "More cells than the header has. Quote a cell that holds a separator.")
        record = _known(dict(zip(header, cells, strict=False)), keys)
        for key in ("tags", "include", "exclude"):
            if words := record.get(key):
                record[key] = re.split(r"[;\n]", str(words))
        yield number, record


def _known(record: Mapping[str, object], keys: Collection[str]) -> dict[str, object]:
    named = {_key(column): value for column, value in record.items()}
    if address := next(filter(None, map(named.get, _CLONE_COLUMNS)), None):
        named |= {"url": address, "path": None}
    if not any(key in named for key in SOURCE_KEYS):
        named["source"] = next(filter(None, map(named.get, _REPOSITORY_COLUMNS)), None)
    if any(map(named.get, SOURCE_KEYS)):  # Beside a source, such columns only describe it.
        forge = named.get("forge") if str(named.get("forge")).lower() in FORGES else None
        named |= dict.fromkeys((*GROUP_KEYS, *FILTER_KEYS)) | {"forge": forge}
    return {key: named.get(key) for key in keys}


def _key(column: str) -> str:
    return re.sub(r"\W+", "_", column.lower()).strip("_")
