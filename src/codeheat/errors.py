"""The errors that codeheat raises. Each message names the cause and the remedy."""

from collections.abc import Sequence
from typing import Any


class CodeheatError(Exception):
    """The base of all of codeheat's errors."""


class UsageError(CodeheatError):
    """Bad arguments, a bad list, bad settings or an unusable data folder. Nothing was done."""


class ProjectError(CodeheatError):
    """One project could not be fetched or read. The others are not affected."""


class ListingError(CodeheatError):
    """The repositories of an organisation or of a folder could not be listed."""


class StoreError(CodeheatError):
    """The store of `--store` could not be read or written. No stored result is lost."""


class ProjectsFailed(CodeheatError):
    """A flow ended with failed projects, and wrote the others. `outcomes` says how each project fared."""

    def __init__(self, message: str, outcomes: Sequence[Any] = ()) -> None:
        super().__init__(message)
        self.outcomes = outcomes
