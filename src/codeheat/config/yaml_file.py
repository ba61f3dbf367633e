"""Files that people write, read so that each mistake can be reported with its place."""

import difflib
import math
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import yaml
from charset_normalizer import from_bytes

from codeheat.config.sources import without_login
from codeheat.errors import UsageError

_LARGEST_BYTES = 10_000_000
_NULL = "tag:yaml.org,2002:null"


def read_text(path: Path) -> str:
    """The text of a list or of the settings."""
    try:
        if path.stat().st_size > _LARGEST_BYTES:
            raise UsageError(f"{path} is over 10 MB, too large for a list. Check that it is the right file.")
        return decoded(path.read_bytes(), str(path))
    except OSError as error:
        raise UsageError(
            f"Can't read {without_login(str(path))}: {error.strerror}. Check the path."
        ) from None


def decoded(content: bytes, name: str) -> str:
    """Text as editors, shells and spreadsheets save it, with plain spaces and line ends."""
    found = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if found is None:
        raise UsageError(f"{name} is not text. Save it as UTF-8, and a spreadsheet as CSV.")
    text = re.sub(r"\r\n?", "\n", str(found))
    # What was pasted from a page or a chat has no-break spaces and Markdown's fences.
    return re.sub(r"(?m)^```\w*$", "", text.replace("\xa0", " "))


def node_of(value: object, number: int) -> yaml.Node:
    """Plain data as if it stood in a YAML file, on the line `number`."""
    mark = yaml.Mark("", 0, number - 1, 0, None, 0)
    if isinstance(value, dict):
        pairs = [(node_of(key, number), node_of(item, number)) for key, item in value.items()]
        return yaml.MappingNode("", pairs, mark, mark)
    if isinstance(value, list):
        return yaml.SequenceNode("", [node_of(item, number) for item in value], mark, mark)
    return yaml.ScalarNode(_NULL if value in (None, "") else "", str(value), mark, mark)


@dataclass(frozen=True)
class YamlFile:
    """Every scalar stays the text that was typed: `ref: 1.10` is not a number, and `name: no` is not false."""

    name: str
    text: str
    counted_by: str = "line"
    mistakes: list[str] | None = None
    """Given a list, mistakes that spoil only a part of the file are added to it, and not raised."""

    def mistake(self, place: yaml.Node | int, message: str) -> UsageError:
        number = place if isinstance(place, int) else place.start_mark.line + 1
        return UsageError(f"{self.name}, {self.counted_by} {number}: {message}")

    @contextmanager
    def at(self, place: yaml.Node | int) -> Iterator[None]:
        """Add this file and line to any usage error."""
        try:
            yield
        except UsageError as error:
            raise self.mistake(place, str(error)) from None

    @contextmanager
    def skipping_mistakes(self) -> Iterator[None]:
        """Marks a part that the rest of the file can do without."""
        try:
            yield
        except UsageError as error:
            if self.mistakes is None:
                raise
            self.mistakes.append(str(error))

    def root(self, largest: int = 5 * _LARGEST_BYTES) -> yaml.Node | None:
        """`largest` bounds the characters of the data, which aliases can multiply."""
        try:
            node: yaml.Node | None = yaml.compose(self.text, yaml.SafeLoader)
            size = _expanded_size(node, {}) if node else 0
        except yaml.MarkedYAMLError as error:
            mark = error.context_mark if error.context and "scanning" in error.context else error.problem_mark
            raise self.mistake(
                (mark or error.problem_mark or yaml.Mark("", 0, 0, 0, None, 0)).line + 1,
                f"Not valid YAML: {error.problem}. Indent with spaces, and quote text with '*', '!', '@' or ': '.",
            ) from None
        except yaml.reader.ReaderError as error:
            line = self.text.count("\n", 0, error.position) + 1
            raise self.mistake(line, "A control character. Remove it, and save the file as UTF-8.") from None
        except (RecursionError, ValueError, OverflowError):
            raise self.mistake(1, "Not valid YAML: it nests too deeply, or has a bad escape.") from None
        if node is None or node.tag == _NULL:
            return None
        if size > largest:
            raise self.mistake(node, "Its aliases make this too large, or endless. Write the values out.")
        return node

    def mapping(self, node: yaml.Node, keys: Collection[str] | None) -> dict[str, yaml.Node]:
        """The entries that have a value. A repeated key is a mistake, as is one that isn't among any `keys`."""
        if not isinstance(node, yaml.MappingNode):
            known = f", with the keys {', '.join(keys)}" if keys else ""
            raise self.mistake(node, f"Expected `key: value` lines{known}.")
        entries: dict[str, yaml.Node] = {}
        for key_node, value in node.value:
            with self.skipping_mistakes():
                key = self.scalar(key_node)
                if keys and key not in keys:
                    close = difflib.get_close_matches(key.lower(), list(keys), n=1)
                    remedy = f"Did you mean `{close[0]}`?" if close else f"The keys are {', '.join(keys)}."
                    raise self.mistake(key_node, f"Unknown key `{without_login(key)[:50]}`. {remedy}")
                if key in entries:
                    raise self.mistake(
                        key_node, f"`{key}` is given twice. Remove one, or add a missing `- `."
                    )
                entries[key] = value
        return {key: value for key, value in entries.items() if value.tag != _NULL}

    def scalar(self, node: yaml.Node) -> str:
        if not isinstance(node, yaml.ScalarNode):
            raise self.mistake(node, "Expected a single value here. Quote it if it has brackets or ': '.")
        return str(node.value).strip()

    def items(self, node: yaml.Node | None) -> list[yaml.Node]:
        """A list's entries that are not empty; a single value counts as a list of one."""
        nodes = node.value if isinstance(node, yaml.SequenceNode) else [node]
        return [item for item in nodes if item and item.tag != _NULL]

    def texts(self, node: yaml.Node | None) -> list[str]:
        """A list's entries; of a block after `|`, the lines that are no comments."""
        texts = []
        for item in self.items(node):
            text = self.scalar(item)
            if item.tag.startswith("!"):
                raise self.mistake(item, "YAML takes a '!' at the start for a tag. Quote this text.")
            lines = map(str.strip, text.split("\n"))
            is_block = isinstance(item, yaml.ScalarNode) and item.style == "|"
            texts += [line for line in lines if not line.startswith("#")] if is_block else [text]
        return texts


def _expanded_size(node: yaml.Node, known: dict[yaml.Node, float]) -> float:
    """Infinite for a node that holds itself."""
    if isinstance(node, yaml.ScalarNode):
        return 1 + len(node.value)
    if node not in known:
        known[node] = math.inf
        children = chain.from_iterable(node.value) if isinstance(node, yaml.MappingNode) else node.value
        known[node] = 1.0 + sum(_expanded_size(child, known) for child in children)
    return known[node]
