"""What run and backfill print when they end, and what a dry run prints instead."""

from collections.abc import Sequence
from datetime import date

from codeheat.cli.output import print_lines, print_table, say
from codeheat.cli.top import hotspot_columns
from codeheat.exports.layout import Column
from codeheat.exports.text import NONE_HOT, counted, listed, one_line
from codeheat.pipeline.outcome import Outcome
from codeheat.pipeline.plan import Plan
from codeheat.pipeline.preview import fates, preview, to_prune
from codeheat.runtime.summary import headline, summarise

_MOST_LINES = 10
_MOST_DAYS = 6


def print_summary(plan: Plan, outcomes: Sequence[Outcome]) -> None:
    summary = summarise(plan, outcomes)
    say(headline(summary), style="bold")
    if summary.hotspots:
        say()
        has_heat = any(row["heat"] is not None for row in summary.hotspots)
        why = [Column("Why", "why", below=True)] if has_heat else []
        print_table([*hotspot_columns(has_heat=has_heat), *why], summary.hotspots)
        if summary.is_a_look:
            stays = "`top`, `show`, the exports and the report still have the latest plain run."
            say(f"This is the ranking at {plan.options.at}. {stays}", style="dim")
        elif summary.hotspots[-1]["rank"] > len(summary.hotspots):
            say("Ranks count the other projects of the data folder too: see `codeheat top`.", style="dim")
    if summary.none_hot:
        say(f"{NONE_HOT}: {listed(summary.none_hot)}.")
    _print_some("Warning", summary.warnings, "yellow")
    _print_some("Failed", summary.failures, "red")
    say()
    print_lines(
        [(f"{title:<9}", "bold"), (one_line(str(path)), "")]
        for title, path in (
            ("Report", plan.folder.report),
            ("Exports", plan.folder.exports),
            ("Tables", plan.folder.root / "tables"),
        )
    )


def _print_some(label: str, pairs: Sequence[tuple[str, str]], style: str) -> None:
    if pairs:
        say()
    for project, text in pairs[:_MOST_LINES]:
        say(f"{label}: {project}: {text}", style=style)
    if len(pairs) > _MOST_LINES:
        say(f"... and {len(pairs) - _MOST_LINES:,} more: see `codeheat status`.", style=style)


def print_preview(plan: Plan) -> None:
    total = _print_backfill(plan) if plan.options.command == "backfill" else _print_run(plan)
    for move in plan.moves:
        say(
            f"{move.before.name}: is another repository now. Its old results would move to {move.after.name}."
        )
    for name in to_prune(plan):
        say(f"{name}: would be pruned.")
    say(f"Dry run: {total}. Nothing was fetched or written.", style="bold")
    print_failed_listings(plan)


def print_failed_listings(plan: Plan) -> None:
    for address, cause in plan.listings.failures.items():
        say(f"Failed: {address}: {cause}", style="red")


def _print_run(plan: Plan) -> str:
    for job, fate in fates(plan):
        project = job.project
        options = {"ref": project.ref, "team": project.team, "tags": ", ".join(project.tags)}
        given = "".join(f"; {key} {value}" for key, value in options.items() if value)
        say(f"{project.name}: would be measured from {project.source}{given}. {fate}".strip())
    return f"{counted(len(plan.jobs), 'project')} to measure"


def _print_backfill(plan: Plan) -> str:
    previews = preview(plan)
    for project in previews:
        days = f" ({_days(project.to_write)})" if project.to_write else ""
        to_write = f"would write {counted(len(project.to_write), 'snapshot')}{days}"
        say(f"{project.project}: {to_write}; {len(project.stored):,} stored already. {project.note or ''}")
    return f"{counted(sum(len(project.to_write) for project in previews), 'snapshot')} to write"


def _days(days: Sequence[date]) -> str:
    return ", ".join(map(str, days)) if len(days) <= _MOST_DAYS else f"{days[0]} to {days[-1]}"
