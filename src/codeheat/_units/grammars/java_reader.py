"""Reads a Java file: its ordinary methods by the shortcut, and what is left of it by the grammar.

If the grammar finds an error in that rest, the whole file is parsed.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from operator import attrgetter

from codeheat._units import engine
from codeheat._units.code_text import blanked
from codeheat._units.grammars.c_family_text import block_end, count_code_lines
from codeheat._units.grammars.java import JAVA
from codeheat._units.grammars.java_shortcut import ANNOTATION, GROUP, LITERAL, ordinary_method
from codeheat._units.grammars.rewriting import filled
from codeheat._units.model import Reading, Unit
from codeheat._units.versions import IncrementalReader

_COMMENT_OR_LITERAL = re.compile(
    rb"(/(?:/[^\n]*+|\*[^*]*+(?:\*(?!/)[^*]*+)*+(?:\*/)?)|%b)" % LITERAL, re.DOTALL
)
_IMPORTS = re.compile(rb"(?:\s*+(?:package|import(?: static)?+) \w++(?:\.\w++)*+(?:\.\*)?+;)*+")
_MEMBER = re.compile(rb"\s*+((?:[^;{}()]++|%b)*+)([;{}])" % GROUP)
_CLASS = re.compile(
    rb"(?:%b|[a-z-]++\s++)*?@?(class|interface|enum|record)\s++([\w$\x80-\xff]++)" % ANNOTATION
)
_LINE_END = re.compile(rb"[ \t]*+\n")
_SLASH = ord("/")


class JavaReader:
    """Reads versions of one file, and remembers each method's figures by its text."""

    def __init__(self) -> None:
        self._known: dict[tuple[bytes, str], Unit | None] = {}
        self._grammar = IncrementalReader(JAVA)
        self._rest: tuple[bytes, Reading] | None = None

    def read(self, source: bytes) -> Reading:
        """Measure clean text. What was read before changes only the time this takes."""
        code, mask = _without_comments(source)
        done = imports.end() if (imports := _IMPORTS.match(mask)) else 0
        row = mask.count(b"\n", 0, done)
        units: list[Unit] = []
        pieces: list[tuple[int, bytes]] = []
        for gap, start, end, prefix in _methods(mask, done):
            key = source[start:end], prefix
            if key not in self._known:
                self._known[key] = ordinary_method(key[0], code[start:end], mask[start:end], prefix)
            if unit := self._known[key]:
                if gap > done:
                    pieces.append((row, source[done:gap]))
                row += mask.count(b"\n", done, start)
                units += engine.shifted([unit], row)
                row, done = row + unit.end_line - 1, end
        others = self._other_units([*pieces, (row, source[done:])])
        if others is None:
            return engine.read_whole(JAVA, source)
        return engine.reading_of(
            sorted(units + others, key=attrgetter("start_line")), count_code_lines(mask), None
        )

    def _other_units(self, pieces: list[tuple[int, bytes]]) -> list[Unit] | None:
        """Those in the pieces between the ordinary methods, each given with its first row. None for an error."""
        text = b"\n".join(piece for _, piece in pieces)
        if self._rest is None or self._rest[0] != text:
            self._rest = text, self._grammar.read(text)
        reading = self._rest[1]
        if reading.status != "parsed":
            return None
        rows = list(accumulate((piece.count(b"\n") + 1 for _, piece in pieces), initial=0))
        units = []
        for unit in reading.units:
            index = bisect_right(rows, unit.start_line - 1) - 1
            units += engine.shifted([unit], pieces[index][0] - rows[index])
        return units


def _without_comments(source: bytes) -> tuple[bytes, bytes]:
    """The source with spaces for its comments, and the same with a word for each literal."""
    parts = _COMMENT_OR_LITERAL.split(source)
    parts[1::2] = found = [blanked(part) if part[0] == _SLASH else part for part in parts[1::2]]
    code = b"".join(parts)
    parts[1::2] = [part if part[0] == ord(" ") else _as_word(part) for part in found]
    return code, b"".join(parts)


def _as_word(literal: bytes) -> bytes:
    if b"\n" not in literal:
        return filled(literal)
    return b"\n".join([filled(line) if line.strip() else line for line in literal.split(b"\n")])


def _methods(mask: bytes, at: int) -> Iterator[tuple[int, int, int, str]]:
    """The members of named classes that have a block and their lines to themselves.

    Of each: where the member before it ends, its start, its end, and what qualifies its name.
    """
    prefixes, among_constants = [""], False
    while member := _MEMBER.match(mask, at):
        gap, start, at = at, member.start(1), member.end()
        if member[2] != b"{":
            among_constants = False
            if member[2] == b"}" and len(prefixes) > 1:
                prefixes.pop()
        elif not among_constants and (named := _CLASS.match(member[1])):
            prefixes.append(f"{prefixes[-1]}{named[2].decode()}.")
            among_constants = named[1] == b"enum"
        elif (end := block_end(mask, at - 1)) is None:
            return
        else:
            at = end
            if (
                prefixes[-1]
                and not among_constants
                and b"\n" in mask[gap:start]
                and _LINE_END.match(mask, end)
            ):
                yield gap, start, end, prefixes[-1]
