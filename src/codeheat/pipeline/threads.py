"""Work on many projects at once, in threads that Ctrl-C ends."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from typing import TypeVar

from codeheat.stop import Stop

T = TypeVar("T")
R = TypeVar("R")


def side_by_side(function: Callable[[T], R], items: Iterable[T], threads: int, stop: Stop) -> list[R]:
    """The results, in order. An interrupt sets `stop`, which `function` must heed."""
    with ThreadPoolExecutor(threads) as pool:
        try:
            futures = [pool.submit(copy_context().run, function, item) for item in items]
            wait(futures)
        except BaseException:  # Only this thread hears Ctrl-C.
            stop.set()
            pool.shutdown(cancel_futures=True)
            raise
    return [future.result() for future in futures]
