"""The units' source, with its highlighting and the lines that make it hard."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from typing import TYPE_CHECKING

import msgspec
import pygments

from codeheat.languages.registry import rules_digest
from codeheat.queries.database import Connection, Row, fetch
from codeheat.queries.unit_details import hard_lines
from codeheat.report.cache import Cache
from codeheat.report.privacy import Mask
from codeheat.report.section import Section, fill

if TYPE_CHECKING:
    from pygments.lexer import Lexer

MAX_SOURCE_CHARACTERS = 20_000
MARKED_CHARACTERS_A_PROJECT = 60_000
_MOST_MARKED_CHARACTERS = 1_000_000
MOST_UNPARSED_CHARACTERS = 20_000
"""In one language. To seek the hard lines of a text that doesn't parse alone takes up to a hundred times as long."""
_MARKS_VERSION = 1
_LEXERS = {
    "notebook": "python",
    "objectivec": "objective-c",
    "shader": "glsl",
    "starlark": "python",
    "svelte": "typescript",
    "vue": "typescript",
}
_STYLES = {
    "Comment.Preproc": "keyword",
    "Comment": "comment",
    "Keyword.Type": "name",
    "Keyword": "keyword",
    "Operator.Word": "keyword",
    "Literal.String": "string",
    "Literal.Number": "number",
    **{f"Name.{kind}": "name" for kind in ("Function", "Class", "Builtin", "Decorator", "Tag")},
}
"""A class of the page's styles for each kind of Pygments' tokens. The first that fits counts."""

_SOURCES = f"""
SELECT n, text, is_cut, language, cognitive, is_hard, is_hot FROM (FROM picked WHERE n < $count) LEFT JOIN (
    SELECT project, unit_id, left(source, {MAX_SOURCE_CHARACTERS}) AS text,
        length(source) > {MAX_SOURCE_CHARACTERS} AS is_cut
    FROM sources SEMI JOIN (FROM picked WHERE n < $count) USING (project, unit_id)
) USING (project, unit_id)
ORDER BY n
"""


def sources(db: Connection, count: int, project_count: int, mask: Mask, kept: Cache) -> Section:
    """Marking costs more than all else in a report, so it has a limit, and the hot and the hard units come first.

    Few projects have a lower limit, which the hot units may pass.
    """
    units = list(map(mask, fetch(db, _SOURCES, {"count": count}))) if mask.contents.source else []
    usual, spent = min(_MOST_MARKED_CHARACTERS, MARKED_CHARACTERS_A_PROJECT * project_count), 0
    versions = _MARKS_VERSION, pygments.__version__, rules_digest()
    marks = {}
    unparsed: Counter[str] = Counter()
    for unit in sorted(units, key=lambda unit: (not unit["is_hot"], not unit["is_hard"])):
        text, language = unit["text"], unit["language"]
        if not text or spent + len(text) > (_MOST_MARKED_CHARACTERS if unit["is_hot"] else usual):
            continue
        spent += len(text)
        with_lines = _has_hard_lines(unit) and unparsed[language] < MOST_UNPARSED_CHARACTERS
        key = versions, text, language, unit["cognitive"], with_lines
        found = kept.get(key, partial(_marks, unit, with_lines))
        marks[unit["n"]] = msgspec.Raw(found)
        if with_lines and found.startswith(b'{"adds":[]'):
            unparsed[language] += len(text)
    return fill(
        "sources",
        ({"text": unit["text"], "is_cut": unit["is_cut"], "marks": marks.get(unit["n"])} for unit in units),
    )


def _has_hard_lines(unit: Row) -> bool:
    return bool(unit["is_hard"] and unit["cognitive"] and not unit["is_cut"])


def _marks(unit: Row, with_lines: bool) -> bytes:
    """As JSON. `adds` has what a hard unit's lines, counted from 0, add to its cognitive complexity: the most first."""
    lines = hard_lines(unit | {"start_line": 0}, unit["text"]) if with_lines else []
    adds = [(row["line"], row["adds"]) for row in lines]
    return msgspec.json.encode({"adds": adds, "tokens": list(_tokens(unit["text"], unit["language"]))})


def _tokens(text: str, language: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and style of each token that has one. The page slices the text, so no lexer can change it."""
    lexer = _lexer(language)
    for start, kind, value in lexer.get_tokens_unprocessed(f"{text}\n") if lexer else ():
        if value and (style := _style(kind)):
            yield start, start + len(value), style


@cache
def _style(kind: tuple[str, ...]) -> str | None:
    return next((style for name, style in _STYLES.items() if ".".join(kind).startswith(name)), None)


@cache
def _lexer(language: str) -> "Lexer | None":
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        return get_lexer_by_name(_LEXERS.get(language, language), startinline=True)
    except ClassNotFound:
        return None
