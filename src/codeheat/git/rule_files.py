"""What a repository says of itself at a commit, in `.codeheat.yaml` and CODEOWNERS. No mistake in them raises."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from codeheat.config.codeowners import TELLING_PATHS, CodeOwners, find_codeowners
from codeheat.config.rules import OWN_FILE, Rules, parse_own_file
from codeheat.config.sources import CONTROL_CHARACTER, Forge
from codeheat.config.yaml_file import decoded
from codeheat.errors import UsageError
from codeheat.git.repository import Repository, TooLargeError

_LARGEST_OWN_FILE = 100_000
_LARGEST_CODEOWNERS = 3_000_000
_MISSPELT_OWN_FILE = ".codeheat.yml"
_MOST_MISTAKES_SHOWN = 3
_NO_OWNERS = CodeOwners()


class RuleFiles(NamedTuple):
    rules: Rules
    codeowners: CodeOwners
    warning: str | None
    """Their first mistakes, each with its file and line."""


def read_rule_files(repository: Repository, commit: str, forge: Forge | None) -> RuleFiles:
    """The project's `forge` tells the dialect of CODEOWNERS."""
    entries = repository.tree(commit, sizes=False, paths=(OWN_FILE, _MISSPELT_OWN_FILE, *TELLING_PATHS))
    blobs = {entry.path: entry.blob for entry in entries if entry.is_file}
    rules, mistakes = own_rules(repository, blobs)
    codeowners = _NO_OWNERS
    if found := find_codeowners(blobs, forge):
        path, dialect = found
        try:
            codeowners = _codeowners(
                path, _content(repository, path, blobs[path], _LARGEST_CODEOWNERS), dialect
            )
        except UsageError as error:
            mistakes = [*mistakes, str(error)]
    return RuleFiles(rules, codeowners, _warning([*mistakes, *codeowners.mistakes]))


def own_rules(repository: Repository, blobs: Mapping[str, str]) -> tuple[Rules, Sequence[str]]:
    """The rules of the `.codeheat.yaml` among these files, if there is one, and its mistakes."""
    rules, mistakes = read_own_file(repository, blobs[OWN_FILE]) if OWN_FILE in blobs else (Rules(), [])
    if _MISSPELT_OWN_FILE in blobs:
        mistakes = [*mistakes, f"{_MISSPELT_OWN_FILE} is not read. Name it {OWN_FILE}."]
    return rules, mistakes


def read_own_file(repository: Repository, blob: str) -> tuple[Rules, Sequence[str]]:
    """The rules of one version of `.codeheat.yaml`, and its mistakes."""
    try:
        return _own_file(_content(repository, OWN_FILE, blob, _LARGEST_OWN_FILE))
    except UsageError as error:
        return Rules(), [str(error)]


def rule_text(repository: Repository, path: str, blob: str) -> str | None:
    """One version of `.codeheat.yaml` or CODEOWNERS; None if it is missing, too large or not text."""
    limit = _LARGEST_OWN_FILE if path == OWN_FILE else _LARGEST_CODEOWNERS
    try:
        return decoded(_content(repository, path, blob, limit), path)
    except UsageError:
        return None


# Most commits have the files of the commit before.
_own_file = lru_cache(maxsize=16)(parse_own_file)


@lru_cache(maxsize=16)
def _codeowners(path: str, content: bytes, dialect: Forge | None) -> CodeOwners:
    return CodeOwners(path, decoded(content, path), dialect)


def _content(repository: Repository, path: str, blob: str, max_bytes: int) -> bytes:
    try:
        content = repository.read(blob, max_bytes)
    except TooLargeError:
        raise UsageError(f"{path} is over {max_bytes:,} bytes, and is not read. Shorten it.") from None
    if content is None:
        raise UsageError(f"{path} is missing from the clone. Check it with `git fsck`.")
    return content


def _warning(mistakes: Sequence[str]) -> str | None:
    shown = [CONTROL_CHARACTER.sub("?", mistake)[:300] for mistake in mistakes[:_MOST_MISTAKES_SHOWN]]
    more = len(mistakes) - len(shown)
    return " ".join([*shown, f"And {more:,} more."] if more else shown) or None
