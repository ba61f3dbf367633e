"""Programs that tests need and pip doesn't have. `make programs` installs those of tests/programs.txt."""

import os
import shutil
from pathlib import Path

import pytest

_INSTALLED = Path(__file__).parents[2] / ".programs" / "bin"


def program(name):
    """The path of a program in `.programs/`, else on PATH. Without it the test is skipped, but in CI it fails."""
    path = shutil.which(name, path=_INSTALLED) or shutil.which(name)
    if path is None:
        give_up = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
        give_up(f"This test needs `{name}`. `make programs` installs it with micromamba, mamba or conda.")
    return path
