"""What a command costs, with all the processes that it starts. Linux only."""

import ctypes
import os
import resource
import select
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

_PR_SET_CHILD_SUBREAPER = 36


class Cost(NamedTuple):
    cpu: float
    clock: float
    megabytes: float
    """The highest sum of the processes' resident memory, sampled four times a second."""


def cost(command: Sequence[object], *, cores: int | None = None, allowed: Sequence[int] = (0,)) -> Cost:
    """Run a command, held to `cores` cores if given. Orphans become our children, so they are counted too."""
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    others = set(psutil.Process().children(recursive=True))
    before, started, peak = _children_cpu(), time.monotonic(), 0
    process = _start(command, cores)
    ended = os.pidfd_open(process.pid)
    while not select.select([ended], [], [], 0.25)[0]:
        with suppress(psutil.Error):
            peak = max(peak, sum(child.memory_info().rss for child in _descendants(others)))
    clock = time.monotonic() - started
    os.close(ended)
    process.wait()
    while left := _descendants(others):
        psutil.wait_procs(left, timeout=1)
    _check(process, allowed)
    return Cost(_children_cpu() - before, clock, peak / 1e6)


def engine(data: Path, repos: Path, *options: object) -> list[object]:
    """The command for a run without Prefect."""
    return [sys.executable, Path(__file__).with_name("engine.py"), data, repos, *options]


def command(data: Path, repos: Path, *options: object) -> list[object]:
    """`codeheat run` itself."""
    return [sys.executable, "-m", "codeheat", "run", "--data", data, "--repos", repos, *options]


def megabytes_in(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def _start(command: Sequence[object], cores: int | None) -> subprocess.Popen[bytes]:
    chosen = sorted(os.sched_getaffinity(0))[:cores]
    return subprocess.Popen(
        [str(part) for part in command],
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: os.sched_setaffinity(0, chosen),
    )


def _check(process: subprocess.Popen[bytes], allowed: Sequence[int]) -> None:
    if process.returncode not in allowed:
        sys.exit(f"Exit status {process.returncode} from {process.args!r}")


def _descendants(others: set[psutil.Process]) -> list[psutil.Process]:
    return [child for child in psutil.Process().children(recursive=True) if child not in others]


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
