"""Measure codeheat beside PyDriller, lizard and git, in one run, on the repositories given.

    python benchmarks/speed.py REPOSITORY... [--only cold history snapshots nightly backfill workers prefect]

Needs the extra `benchmarks`. The repositories are only read: all work is on clones in a temporary folder.
"""

import argparse
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from datetime import date
from functools import partial
from pathlib import Path
from statistics import median

import pandas as pd
from cost import Cost, command, cost, engine, megabytes_in
from dateutil.relativedelta import relativedelta
from propcache.api import cached_property

import codeheat

_PYDRILLER = """
import sys, pydriller
for path in sys.argv[1:]:
    for commit in pydriller.Repository(path).traverse_commits():
        for file in commit.modified_files:
            file.changed_methods
"""
_LIZARD_READS = ("python", "c", "cpp", "java")


def git(path: Path, *arguments: object) -> str:
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    return subprocess.check_output(["git", *identity, "-C", path, *map(str, arguments)], text=True).strip()


def show(label: str, measured: Cost, note: str = "") -> None:
    print(f"{label:<44}{measured.cpu:8.2f}{measured.clock:8.2f}{measured.megabytes:7.0f}  {note}", flush=True)


class Bench:
    """Each public method is one comparison. Its rows, but for PyDriller's, are the median of `repeat` tries."""

    def __init__(self, sources: list[Path], scratch: Path, repeat: int) -> None:
        self.scratch, self.repeat = scratch, repeat
        self.data = scratch / "data"
        self.clones = [scratch / f"project{number}" for number in range(len(sources))]
        for source, clone in zip(sources, self.clones, strict=True):
            git(scratch, "clone", "-q", "--shared", "--no-checkout", source.resolve(), clone)
            # For lizard. A blob that the repository lacks fails the command, but spares the other files.
            subprocess.run(["git", "-C", clone, "checkout", "-q", "HEAD", "--", "."], capture_output=True)
        self.repos = self._list("repos", self.clones)

    def _list(self, name: str, paths: list[Path]) -> Path:
        (self.scratch / name).write_text(json.dumps([str(path) for path in paths]))
        return self.scratch / name

    def _in_turn(self, *tries: Callable[[], Cost]) -> list[Cost]:
        """The median of each. They take turns, so that a machine whose speed drifts is fair to all."""
        rounds = [[attempt() for attempt in tries] for _ in range(self.repeat)]
        return [Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]

    def _cold(self, arguments: list[object], cores: int | None = None) -> Cost:
        shutil.rmtree(self.data, ignore_errors=True)
        return cost(arguments, cores=cores)

    def _engine(
        self, *options: object, repos: Path | None = None, cores: int | None = None
    ) -> Callable[[], Cost]:
        return partial(self._cold, engine(self.data, repos or self.repos, *options), cores)

    @cached_property
    def _empty(self) -> Path:
        git(self.scratch, "init", "-q", "empty")
        return self._list("no-commits", [self.scratch / "empty"])

    def cold(self) -> None:
        self._show_cold(*self._in_turn(self._engine()))

    def _show_cold(self, measured: Cost) -> None:
        sizes = (
            f"{name} {megabytes_in(self.data / name):.0f}" for name in ("tables", "state", "cache", "exports")
        )
        show("codeheat, whole history, cold", measured, f"MB on disk: {', '.join(sizes)}")

    def history(self) -> None:
        log = ["sh", "-c", 'for path; do git -C "$path" log -p -U0; done', "sh", *self.clones]
        ours, floor = self._in_turn(self._engine(), partial(cost, log))
        self._show_cold(ours)
        show("git log -p -U0", floor, f"codeheat takes {ours.cpu / floor.cpu:.1f} times as long")
        peer = cost([sys.executable, "-c", _PYDRILLER, *self.clones])
        show("PyDriller, changed_methods", peer, f"codeheat is {peer.cpu / ours.cpu:.1f} times as fast")

    def snapshots(self) -> None:
        """Both get the same files: those that codeheat parses, in the four languages."""
        self._engine("--no-history")()
        files = self._parsed_files()
        others, files = files[~files.language.isin(_LIZARD_READS)], files[files.language.isin(_LIZARD_READS)]
        trimmed = [self._without(clone, others.path[others.project == clone.name]) for clone in self.clones]
        repos = self._list("trimmed", trimmed)
        paths = self.scratch / "files"
        paths.write_text("".join(f"{self.scratch}/{row.project}/{row.path}\n" for row in files.itertuples()))
        lizard = [sys.executable, "-m", "lizard", "-Ecognitive", "-End", "-f", paths]
        default, peer, alone = self._in_turn(
            self._engine("--no-history", repos=repos),
            partial(cost, lizard, allowed=(0, 1)),
            self._engine("--no-history", "--workers", 1, repos=repos, cores=1),
        )
        show("lizard -Ecognitive -End", peer, f"{files['loc'].sum():,.0f} lines")
        lines = self._parsed_files()["loc"].sum()
        for label, ours in (
            ("codeheat, --no-history, cold", default),
            ("the same on 1 core, as lizard", alone),
        ):
            show(label, ours, f"{lines:,.0f} lines; {peer.cpu / ours.cpu:.1f} times as fast")

    def _parsed_files(self) -> pd.DataFrame:
        files = codeheat.load("files", self.data)
        return files[files.status.isin(["parsed", "partial"])]

    def _without(self, clone: Path, paths: Iterable[str]) -> Path:
        """A repository with one more commit, which removes those files."""
        copy = clone.with_name(f"{clone.name}-trimmed")
        git(self.scratch, "clone", "-q", "--shared", "--no-checkout", clone, copy)
        git(copy, "read-tree", "HEAD")
        git(copy, "update-index", "--force-remove", "--", *paths)
        commit = git(copy, "commit-tree", "-p", "HEAD", "-m", "Trim", git(copy, "write-tree", "--missing-ok"))
        git(copy, "update-ref", "HEAD", commit)
        return copy

    def nightly(self) -> None:
        """Heat's ageing is no extra work: every run computes all heat."""
        start, full, *nights = self._in_turn(
            self._engine(repos=self._empty),
            self._engine(),
            partial(cost, engine(self.data, self.repos)),
            self._with_a_new_commit,
        )
        show("codeheat, an empty repository", start, "Python's start-up; part of each codeheat line")
        self._show_cold(full)
        for label, night in zip(("nothing changed", "one new commit"), nights, strict=True):
            net = (night.cpu - start.cpu) / (full.cpu - start.cpu)
            show(
                f"codeheat, {label}", night, f"{night.cpu / full.cpu:.1%} of cold; {net:.1%} without start-up"
            )

    def _with_a_new_commit(self) -> Cost:
        """The commit undoes the last change to the file of the first project's hottest unit."""
        clone = self.clones[0]
        path = codeheat.load("hotspots", self.data, project=clone.name).path.iloc[0]
        earlier = git(clone, "log", "-2", "--format=%H", "--", path).split()[-1]
        git(clone, "checkout", "-q", earlier, "--", path)
        with (clone / path).open("a") as file:
            file.write("\n")
        git(clone, "commit", "-q", "-m", "One new commit", "--", path)
        measured = cost(engine(self.data, self.repos))
        git(clone, "reset", "-q", "--keep", "HEAD~")
        return measured

    def backfill(self) -> None:
        until = min(date.fromisoformat(git(clone, "log", "-1", "--format=%cs")) for clone in self.clones)
        since = until.replace(day=1) - relativedelta(months=59)
        full, past = self._in_turn(self._engine(), self._engine("--backfill", since, until, "month"))
        note = (
            f"{len(codeheat.load('snapshots', self.data))} snapshots; {past.cpu / full.cpu:.2f} times a run"
        )
        show("codeheat, 60 months' backfill, cold", past, note)

    def workers(self) -> None:
        """Two separate runs at once show what two cores can give: on many machines they slow each other."""
        runs = (
            shlex.join(map(str, engine(self.data / name, self.repos, "--workers", 1))) for name in ("a", "b")
        )
        two, pair, *ones = self._in_turn(
            self._engine("--workers", 2, cores=2),
            partial(self._cold, ["sh", "-c", "{} & {} && wait $!".format(*runs)], 2),
            self._engine("--workers", 1, cores=1),
            self._engine("--workers", 1),
        )
        show("codeheat, 2 workers on 2 cores", two)
        for label, one in zip(("1 core", "all cores"), ones, strict=True):
            show(f"codeheat, 1 worker on {label}", one, f"two are {one.clock / two.clock:.2f} times as fast")
        note = f"two cores do {2 * ones[0].clock / pair.clock:.2f} times the work of one"
        show("two runs of 1 worker at once, on 2 cores", pair, note)

    def prefect(self) -> None:
        for label, repos in (("an empty repository", self._empty), ("cold", self.repos)):
            bare, whole = self._in_turn(
                partial(self._cold, engine(self.data, repos)), partial(self._cold, command(self.data, repos))
            )
            note = f"Prefect adds {whole.cpu - bare.cpu:.1f} s of CPU, {whole.clock - bare.clock:.1f} s by the clock"
            show(f"with Prefect, {label}", whole, note)


def main() -> None:
    comparisons = [name for name in vars(Bench) if not name.startswith("_")]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--only", nargs="+", choices=comparisons, default=comparisons)
    parser.add_argument("--repeat", type=int, default=3, help="tries of each line (default: 3)")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(given.repositories, Path(scratch), given.repeat)
        print(f"{'':<44}{'CPU s':>8}{'clock':>8}{'MB':>7}")
        for name in given.only:
            getattr(bench, name)()


if __name__ == "__main__":
    main()
