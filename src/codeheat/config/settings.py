"""Settings: `settings.yaml` in the data folder, overruled by `CODEHEAT_<NAME>` in the environment."""

import os
import re
from pathlib import Path
from typing import Annotated, Any

import msgspec
import yaml

from codeheat.config.yaml_file import YamlFile, read_text
from codeheat.errors import UsageError

_Count = Annotated[int, msgspec.Meta(gt=0)]
_Seconds = Annotated[float, msgspec.Meta(gt=0, le=1_000_000)]


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """docs/configuration.md describes each one."""

    max_file_bytes: _Count = 2_000_000
    parse_timeout_seconds: _Seconds = 20
    git_timeout_seconds: _Seconds = 120
    git_retries: Annotated[int, msgspec.Meta(ge=0)] = 2
    connections_per_host: Annotated[int, msgspec.Meta(gt=0, le=1_000)] = 8
    sweep_units: _Count = 100
    hard_from: Annotated[float, msgspec.Meta(gt=0, le=1_000_000)] = 15.0
    # An account that exports a team's work from another repository is no bot: people made those changes.
    bot_pattern: str = (
        r"^(?!.*(?:team[ -](?:github-)?bot|copybara)).*(?:\[bot\]|(?<![^\s<._+-])(?:ro)?bot(?![^\s@>._-])"
        r"|\b(?:automation|automerger|dependabot|renovate|greenkeeper|github-actions|pre-commit-ci|semantic-release)\b)"
        r"|^(?:ci|jenkins|travis ci|github actions?|tensorflower gardener) <"
    )
    fix_pattern: str = (
        r"\b(?:bug|hot)?fix(?:e[sd]|ing)?(?![a-z])"
        r"(?![\W_]+(?:(?:an?|the|some|more|minor|fix)\W+)*(?:typo|spelling|lint|checkstyle|whitespace|warnings))"
        r"|\b(?:bugs?|defects?|(?<!linear )(?<!logistic )regressions?|crash(?:es|ing)?|segfaults?|deadlocks?"
        r"|npe|leaks?|race conditions?)\b"
    )
    keep_daily_days: _Count | None = None
    departed: tuple[str, ...] = ()

    def measuring(self) -> tuple[float | str, ...]:
        """The settings that can change a stored row. Timeouts are never stored for good, so they don't."""
        return (
            self.max_file_bytes,
            self.sweep_units,
            self.bot_pattern,
            self.fix_pattern,
            float(self.hard_from),
        )


def read_settings(path: Path | None = None) -> Settings:
    """The settings from the file, if there is one, and the environment. Patterns ignore case."""
    values: dict[str, Any] = {}
    if path is not None and path.exists():
        file = YamlFile(str(path), read_text(path))
        root = file.root()
        for name, node in (file.mapping(root, Settings.__struct_fields__) if root else {}).items():
            if name == "departed" and isinstance(node, yaml.SequenceNode):
                values[name] = tuple(filter(None, file.texts(node)))
                continue
            text = file.scalar(node)
            with file.at(node):
                values[name] = _checked(name, text, f"`{name}`")
    for name in Settings.__struct_fields__:
        variable = f"CODEHEAT_{name.upper()}"
        if text := os.environ.get(variable, ""):
            values[name] = _checked(name, text, variable)
    return Settings(**values)


def _checked(name: str, text: str, label: str) -> Any:
    if name == "departed":
        return tuple(filter(None, map(str.strip, re.split("[,;\n]", text))))
    try:
        if name.endswith("_pattern"):
            return re.compile(text).pattern
        return getattr(msgspec.convert({name: text.replace("_", "")}, Settings, strict=False), name)
    except re.error as error:
        raise UsageError(
            f"{label} is not a regular expression: {error}. Escape brackets with '\\'."
        ) from None
    except msgspec.ValidationError:
        example = getattr(Settings(), name) or 90
        raise UsageError(
            f"{label} can't be {text!r}. Give a plain positive number, such as {example}."
        ) from None
