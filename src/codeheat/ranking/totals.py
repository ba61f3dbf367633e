"""The columns of `snapshots` that need history, for one day or for many in turn."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc

from codeheat.git.log import parents_first
from codeheat.ranking import HALF_LIFE_DAYS, YEAR_DAYS
from codeheat.ranking.activity import Activity
from codeheat.storage.columns import COMPLEX_MCCABE

_EPOCH = date(1970, 1, 1)
TOTALS = ("total_heat", "revisions_last_year", "complex_revision_share", "hard_revision_share", "hot_count")


def _weight(day: int) -> int:
    """It doubles every half-life, so a sum over the weight of any later day is the activity on that day.

    Whole numbers add up to the same in any order, so a backfill and a run agree to the last digit.
    """
    doublings, rest = divmod(max(day, 0), HALF_LIFE_DAYS)
    return int(2 ** (52 + rest / HALF_LIFE_DAYS)) << doublings


@dataclass
class _Unit:
    """The days on which a unit was added or revised, and the day of each revision, in order."""

    days: list[int] = field(default_factory=list)
    revisions: list[int] = field(default_factory=list)
    weight: int = 0

    def add(self, day: int, is_revision: bool) -> None:
        place = bisect_left(self.days, day)
        if self.days[place : place + 1] != [day]:
            self.days.insert(place, day)
            self.weight += _weight(day)
        if is_revision:
            insort(self.revisions, day)

    def weight_on(self, today: int) -> int:
        """Days after `today` come from a wrong clock, and count as `today`."""
        if self.days[-1] <= today:
            return self.weight
        return self.weight - sum(map(_weight, self.days[bisect_left(self.days, today) :])) + _weight(today)


def counted_edits(edits: pa.Table) -> Iterator[tuple[str, str, int, bool]]:
    """The commit, the unit, the day's number and `is_revision` of each of the `EDITS` that gives heat."""
    edits = edits.select(["commit_sha", "unit_id", "day", "is_revision"]).filter(edits["is_counted"])
    edits = edits.set_column(2, "day", edits["day"].cast(pa.int32()))
    return zip(*edits.to_pydict().values(), strict=True)


class Sums:
    """Of the edits that were added, in any order."""

    def __init__(self) -> None:
        self._units: defaultdict[str, _Unit] = defaultdict(_Unit)

    def add(self, unit_id: str, day: int, is_revision: bool) -> None:
        self._units[unit_id].add(day, is_revision)

    def on(
        self, units: pa.Table, as_of: date, hard_from: float, accepted: Container[str]
    ) -> dict[str, float | None]:
        """The `TOTALS` of these `units`. `accepted` has the ids of those that can't be hot."""
        today = (as_of - _EPOCH).days
        main = units.select(["unit_id", "mccabe", "difficulty"]).filter(pc.equal(units["scope"], "main"))
        heat = revisions = complex_revisions = hard_revisions = hot = 0
        for unit_id, mccabe, difficulty in zip(*main.to_pydict().values(), strict=True):
            if unit := self._units.get(unit_id):
                recent = len(unit.revisions) - bisect_right(unit.revisions, today - YEAR_DAYS)
                heat += unit.weight_on(today) * round(10 * difficulty)
                revisions += recent
                complex_revisions += recent * (mccabe > COMPLEX_MCCABE)
                if difficulty >= hard_from:
                    hard_revisions += recent
                    hot += unit.days[-1] > today - YEAR_DAYS and unit_id not in accepted
        return {
            "total_heat": round(heat / (10 * _weight(today)), 9),
            "revisions_last_year": revisions,
            "complex_revision_share": complex_revisions / revisions if revisions else None,
            "hard_revision_share": hard_revisions / revisions if revisions else None,
            "hot_count": hot,
        }


class Totals:
    """Running sums over a project's history. Asked oldest first, each snapshot reads only its new commits."""

    def __init__(self, activity: Activity | None) -> None:
        self._activity = activity
        self._edits: defaultdict[str, list[tuple[str, int, bool]]] = defaultdict(list)
        self._sums = Sums()
        self._seen: set[str] = set()
        self._head: str | None = None
        for commit, unit_id, day, is_revision in counted_edits(activity.edits) if activity else ():
            self._edits[commit].append((unit_id, day, is_revision))

    def on(
        self, units: pa.Table, commit: str, as_of: date, hard_from: float, accepted: Container[str] = ()
    ) -> dict[str, float | None]:
        """The `TOTALS` of a commit's `units`. All are null without history, as is a share of nothing."""
        if self._activity is None:
            return dict.fromkeys(TOTALS)
        self._move_to(commit, self._activity)
        return self._sums.on(units, as_of, hard_from, accepted)

    def _move_to(self, commit: str, activity: Activity) -> None:
        """A commit that doesn't descend from the last one, as a tag on a release branch, starts the sums again."""
        new = parents_first(activity.graph, commit, self._seen)
        if self._head not in {None, commit, *(parent for sha in new for parent in activity.graph[sha])}:
            self._seen.clear()
            self._sums = Sums()
            new = parents_first(activity.graph, commit, self._seen)
        self._head = commit
        for sha in new:
            for edit in self._edits.get(sha, ()):
                self._sums.add(*edit)
