"""What a command costs, with all the processes that it starts. Linux only."""

import ctypes
import os
import resource
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

_PR_SET_CHILD_SUBREAPER = 36
_TURN_SECONDS = 1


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


def by_turns(
    peer: Sequence[object], attempt: Callable[[], Cost], *, allowed: Sequence[int] = (0,)
) -> tuple[float, list[float]]:
    """The CPU seconds of a command, and of the attempts that were made meanwhile.

    The two sides take turns of a second, so a machine whose speed drifts within a minute slows both alike.
    """
    tries = []
    with _start(peer, None) as process, ThreadPoolExecutor(1) as thread:
        theirs = {psutil.Process(process.pid)}
        while process.returncode is None:
            running = thread.submit(attempt)
            while not running.done():
                with _paused(theirs):
                    wait([running], timeout=_TURN_SECONDS)
                if not running.done():
                    with _paused(_descendants(theirs)):
                        time.sleep(_TURN_SECONDS)
            tries.append(running.result().cpu)
            before = _children_cpu()
            process.poll()
    _check(process, allowed)
    return _children_cpu() - before, tries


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


@contextmanager
def _paused(processes: Collection[psutil.Process]) -> Iterator[None]:
    def send(number: int) -> None:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)

    try:
        send(signal.SIGSTOP)
        yield
    finally:
        send(signal.SIGCONT)


def _check(process: subprocess.Popen[bytes], allowed: Sequence[int]) -> None:
    if process.returncode not in allowed:
        sys.exit(f"Exit status {process.returncode} from {process.args!r}")


def _descendants(others: set[psutil.Process]) -> list[psutil.Process]:
    return [child for child in psutil.Process().children(recursive=True) if child not in others]


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
