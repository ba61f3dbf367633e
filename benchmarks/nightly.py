"""`codeheat run`, Prefect included, on generated repositories behind file:// URLs: a cold night, then later ones.

python benchmarks/nightly.py --beside OLD_CHECKOUT/.venv/bin/python
python benchmarks/nightly.py --projects 10000 --small --changed 0.02 --nights 1

The earlier nights get their dates from time-machine, which each of the two Pythons needs. The figures go to standard
output, and the runs' progress to standard error.
"""

import argparse
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from cost import Cost, cost
from generated import FILES, add_commit, generate
from speed import show

_DAYS_AGO = """
import datetime, runpy, sys, time_machine
if days := int(sys.argv.pop(1)):
    time_machine.travel(datetime.timedelta(days=-days)).start()
runpy.run_module("codeheat", run_name="__main__")
"""


def night(python: str, data: Path, repos: Path, days_ago: int) -> Cost:
    return cost([python, "-c", _DAYS_AGO, days_ago, "run", "--data", data, "--repos", repos])


def compare(given: argparse.Namespace, scratch: Path) -> None:
    commits, files = (5, 1) if given.small else (30, FILES)
    paths = [
        generate(scratch / f"project{number:05}", commits, file_count=files, idle_days=given.nights + 1)
        for number in range(given.projects)
    ]
    repos = scratch / "repos.txt"
    repos.write_text("".join(f"{path.as_uri()}\n" for path in paths))
    pythons = {"this": sys.executable} | ({"other": given.beside} if given.beside else {})
    for name, python in pythons.items():
        show(f"{name}: {len(paths):,} projects, cold", night(python, scratch / name, repos, given.nights))

    changed, totals = paths[: round(len(paths) * given.changed)], defaultdict(float)
    for days_ago in reversed(range(given.nights)):
        for path in changed:
            add_commit(path)
        for name, python in pythons.items():
            measured = night(python, scratch / name, repos, days_ago)
            totals[name] += measured.cpu
            show(f"{name}: the next day, {len(changed):,} changed", measured)
    if given.beside:
        print(f"The later nights take {totals['this'] / totals['other']:.2f} of the other's CPU time.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--projects", type=int, default=300)
    parser.add_argument("--small", action="store_true", help="20 functions and 5 commits, not 200 and 30")
    parser.add_argument("--changed", type=float, default=0, help="the share that gets a commit each day")
    parser.add_argument("--nights", type=int, default=3, help="after the cold one")
    parser.add_argument("--beside", metavar="PYTHON", help="one that has another version of codeheat")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="work in this new folder, and leave it")
    given = parser.parse_args()
    print(f"{'':<44}{'CPU s':>8}{'clock':>8}{'MB':>7}")
    with tempfile.TemporaryDirectory() as scratch:
        compare(given, (given.keep or Path(scratch)).absolute())


if __name__ == "__main__":
    main()
