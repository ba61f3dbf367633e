"""One table of the report's data, cut to a number of bytes if it is the top of a list."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import msgspec

from codeheat.queries.database import Row

BUDGET_BYTES = {
    "files": 2_000_000,
    "folders": 1_000_000,
    "changes": 1_600_000,
    "reviews": 1_500_000,
    "units": 4_500_000,
    "histories": 5_000_000,
    "sources": 5_500_000,
}
"""Of JSON, before it is compressed. The sections that the page sums have none, as a cut would make the sums wrong."""


@dataclass(frozen=True)
class Section:
    """`rows` are JSON arrays in the order of `columns`. `is_cut` says that more were offered than fitted."""

    name: str
    columns: Sequence[str]
    rows: list[bytes]
    is_cut: bool

    def to_json(self) -> bytes:
        return b'{"columns":%b,"rows":[%b]}' % (msgspec.json.encode(self.columns), b",".join(self.rows))


def fill(name: str, rows: Iterable[Row]) -> Section:
    """The first rows that fit the section's budget. Put the rows that matter most first."""
    left = BUDGET_BYTES.get(name, math.inf)
    columns: list[str] = []
    kept: list[bytes] = []
    for row in rows:
        columns = columns or list(row)
        text = msgspec.json.encode([row[column] for column in columns])
        left -= len(text) + 1
        if left < 0:
            break
        kept.append(text)
    return Section(name, columns, kept, is_cut=left < 0)
