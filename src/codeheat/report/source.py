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
HIGHLIGHTED_CHARACTERS_A_PROJECT = 60_000
_MOST_HIGHLIGHTED_CHARACTERS = 1_000_000
_MOST_SEARCHED_CHARACTERS = 3_000_000
"""For hard lines, which are several times as cheap as highlighting."""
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
    """Marks cost more than all else in a report, so they have limits, and the hot and the hard units come first."""
    units = list(map(mask, fetch(db, _SOURCES, {"count": count}))) if mask.contents.source else []
    in_turn = sorted(units, key=lambda unit: (not unit["is_hot"], not unit["is_hard"]))
    marks = dict(_marks_by_unit([unit for unit in in_turn if unit["text"]], project_count, kept))
    return fill(
        "sources",
        ({"text": unit["text"], "is_cut": unit["is_cut"], "marks": marks.get(unit["n"])} for unit in units),
    )


def _marks_by_unit(units: list[Row], project_count: int, kept: Cache) -> Iterator[tuple[int, msgspec.Raw]]:
    versions = _MARKS_VERSION, pygments.__version__, rules_digest()
    highlighted = set(_to_highlight(units, project_count))
    searched = 0
    unparsed: Counter[str] = Counter()
    for unit in units:
        text, language, with_tokens = unit["text"], unit["language"], unit["n"] in highlighted
        has_room = searched < _MOST_SEARCHED_CHARACTERS and unparsed[language] < MOST_UNPARSED_CHARACTERS
        with_lines = has_room and _has_hard_lines(unit)
        if not (with_lines or with_tokens):
            continue
        key = versions, text, language, unit["cognitive"], with_lines, with_tokens
        found = kept.get(key, partial(_marks, unit, with_lines, with_tokens))
        yield unit["n"], msgspec.Raw(found)
        if with_lines:
            searched += len(text)
            unparsed[language] += len(text) * found.startswith(b'{"adds":[]')


def _to_highlight(units: list[Row], project_count: int) -> Iterator[int]:
    """Few projects have a lower limit, which the hot units may pass."""
    usual, spent = min(_MOST_HIGHLIGHTED_CHARACTERS, HIGHLIGHTED_CHARACTERS_A_PROJECT * project_count), 0
    for unit in units:
        if spent + len(unit["text"]) <= (_MOST_HIGHLIGHTED_CHARACTERS if unit["is_hot"] else usual):
            spent += len(unit["text"])
            yield unit["n"]


def _has_hard_lines(unit: Row) -> bool:
    return bool(unit["is_hard"] and unit["cognitive"] and not unit["is_cut"])


def _marks(unit: Row, with_lines: bool, with_tokens: bool) -> bytes:
    """As JSON. `adds` has what a hard unit's lines, counted from 0, add to its cognitive complexity: the most first."""
    lines = hard_lines(unit | {"start_line": 0}, unit["text"]) if with_lines else []
    adds = [(row["line"], row["adds"]) for row in lines]
    tokens = list(_tokens(unit["text"], unit["language"])) if with_tokens else []
    return msgspec.json.encode({"adds": adds, "tokens": tokens})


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
