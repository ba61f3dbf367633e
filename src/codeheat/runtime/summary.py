"""What a finished run has to say, for the terminal and for Prefect's artifact alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from codeheat.exports.text import NONE_HOT, counted, figure, listed, markdown_code, percent, place
from codeheat.pipeline.outcome import TOP, Outcome
from codeheat.pipeline.plan import Plan
from codeheat.ranking.database import select
from codeheat.ranking.sql import RANK_ORDER
from codeheat.storage import parquet
from codeheat.storage.schema import from_records

_UNANALYSED_WORTH_A_WORD = 0.01
_MOST_IN_ARTIFACT = 200


@dataclass(frozen=True)
class Summary:
    """`hotspots` are the best rows of this run's projects. `warnings` are pairs of a project and a sentence.

    `none_hot` names the projects in which no unit is hot.
    """

    plan: Plan
    outcomes: Sequence[Outcome]
    hotspots: list[dict[str, Any]]
    warnings: list[tuple[str, str]]
    none_hot: list[str]

    @property
    def is_a_look(self) -> bool:
        """The ranking is that of `--at`, and is not stored."""
        return any(outcome.ranking is not None for outcome in self.outcomes)

    @property
    def failures(self) -> list[tuple[str, str]]:
        """The listings and then the projects that failed, each with the cause."""
        projects = ((each.project, each.error or "") for each in self.outcomes if each.status == "failed")
        return [*self.plan.listings.failures.items(), *projects]


def summarise(plan: Plan, outcomes: Sequence[Outcome]) -> Summary:
    looks = {outcome.project: outcome.ranking for outcome in outcomes if outcome.ranking is not None}
    names = [
        outcome.project for outcome in outcomes if outcome.status == "ok" and outcome.project not in looks
    ]
    hotspots = _top(plan.folder.table_file("hotspots"), names)
    if looks:
        rows = from_records("hotspots", [*hotspots, *(row for ranking in looks.values() for row in ranking)])
        ranked = select(f"FROM looked_at ORDER BY {RANK_ORDER} LIMIT {TOP}", looked_at=rows).to_pylist()
        hotspots = [row | {"rank": rank} for rank, row in enumerate(ranked, 1)]
    projects = parquet.read(plan.folder.table_file("projects"), "projects", ["project", "hot_count"])
    hot_counts = dict(zip(*projects.to_pydict().values(), strict=True))
    none_hot = [name for name in names if hot_counts.get(name) == 0]
    none_hot += [name for name, ranking in looks.items() if ranking and ranking[0]["is_hot"] is False]
    return Summary(plan, outcomes, hotspots, list(_warnings(plan, outcomes)), none_hot)


def _top(path: Path, names: Sequence[str]) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = []
    if names:
        with pq.ParquetFile(path) as file:
            for batch in file.iter_batches(10_000, use_threads=False):
                rows += batch.filter(pc.is_in(batch["project"], pa.array(names)))[
                    : TOP - len(rows)
                ].to_pylist()
                if len(rows) == TOP:
                    break
    return rows


def _warnings(plan: Plan, outcomes: Sequence[Outcome]) -> Iterator[tuple[str, str]]:
    projects = parquet.read(plan.folder.table_file("projects"), "projects", ["project", "unanalysed_share"])
    unanalysed = dict(zip(*projects.to_pydict().values(), strict=True))
    for outcome in outcomes:
        if outcome.warning:
            yield outcome.project, outcome.warning
        elif outcome.status == "empty":
            yield outcome.project, "The repository has no commits yet."
        share = unanalysed.get(outcome.project) or 0
        if outcome.status == "ok" and share >= _UNANALYSED_WORTH_A_WORD:
            why = "The table `files` says why."
            yield outcome.project, f"{percent(share)} of this project's code was not analysed. {why}"


def headline(summary: Summary) -> str:
    outcomes, unlisted = summary.outcomes, len(summary.plan.listings.failures)
    failed = len(summary.failures) - unlisted
    projects = counted(len(outcomes), "project")
    done = f"{len(outcomes) - failed:,} of {projects}" if failed else projects
    written = counted(sum(outcome.snapshots_written for outcome in outcomes), "snapshot")
    parsed = counted(sum(outcome.files_parsed for outcome in outcomes), "file version")
    work = f"{written} written, {parsed} parsed"
    verb = "Backfilled" if summary.plan.options.command == "backfill" else "Analysed"
    text = f"{verb} {done}: {work}." + (f" {failed:,} failed." if failed else "")
    pruning = ", so nothing was pruned" if summary.plan.prune else ""
    return text + (f" {counted(unlisted, 'listing')} failed{pruning}." if unlisted else "")


def as_markdown(summary: Summary) -> str:
    """Every text from a repository stands in a code span, and in a list: a table's cell could be ended by it."""
    units = list(enumerate(summary.hotspots, 1))
    sections = {
        "Failures": _listed(summary.failures),
        "Top hot spots": [_hotspot(number, row) for number, row in units if row["is_hot"]],
        "Next in rank": [_hotspot(number, row) for number, row in units if not row["is_hot"]],
        "Warnings": _listed(summary.warnings),
    }
    lines = [headline(summary)]
    if summary.none_hot:
        lines += ["", f"{NONE_HOT}: {listed([*map(markdown_code, summary.none_hot)])}."]
    for title, entries in sections.items():
        lines += ["", f"## {title}", "", *entries] if entries else []
    return "\n".join([*lines, "", f"Report: {markdown_code(str(summary.plan.folder.report))}", ""])


def _listed(pairs: Sequence[tuple[str, str]]) -> list[str]:
    lines = [f"- {markdown_code(name)}: {markdown_code(text)}" for name, text in pairs[:_MOST_IN_ARTIFACT]]
    return lines + [f"- and {len(pairs) - len(lines):,} more"] * (len(pairs) > len(lines))


def _hotspot(number: int, row: dict[str, Any]) -> str:
    unit, project, where = map(markdown_code, (row["qualified_name"], row["project"], place(row)))
    heat = "" if row["heat"] is None else f"; heat {figure(row['heat'])}"
    return f"- **{number}.** {unit} in {project}, {where}: {row['why']}{heat}"
