"""git commands that talk to another machine: they never prompt, hang or outlive the run."""

import os
import re
import selectors
import subprocess
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from codeheat.config.sources import locate
from codeheat.errors import ProjectError
from codeheat.git import credentials
from codeheat.git.command import cause, git_command
from codeheat.guardian import guarded
from codeheat.stop import Stop

_OPTIONS = (
    *("-c", "gc.autoDetach=false"),
    *("-c", "maintenance.autoDetach=false"),
    # Objects that are unpacked one by one report no progress, which would look like a stall.
    *("-c", "fetch.unpackLimit=1"),
)
_REFUSED = re.compile(
    r"authentication failed|could not read (username|password)|denied|not found|error: 40[134]"
    r"|does not appear to be a git repo|host key verification|not exported|certificate",
    re.IGNORECASE,
)
_DISK = re.compile(r"no space left|disk quota|file too large", re.IGNORECASE)
_connections: dict[tuple[str, int], threading.Semaphore] = {}


class TransientError(ProjectError):
    """The remote could not be reached. Trying again may help."""


class StalledError(TransientError):
    """The remote went silent."""


@dataclass(frozen=True)
class Remote:
    """`timeout` is how many seconds git may stay silent: a long transfer that makes progress goes on."""

    source: str
    timeout: float
    stop: Stop
    user: str = field(default="", repr=False)
    connections: int = 1
    """How many commands of this process may talk to the host at once."""

    def refs(self, cwd: Path) -> list[tuple[str, str]]:
        """The value and name of `HEAD` and of each branch and tag. `HEAD` stands as "ref: NAME" first."""
        wanted = ("HEAD", "refs/heads/*", "refs/tags/*")
        listing = self.git("ls-remote", "--symref", "--", self.source, *wanted, cwd=cwd)
        return [line.partition("\t")[::2] for line in listing.splitlines()]

    def git(self, *arguments: str, cwd: Path) -> str:
        """The command's output."""
        free = _connections.setdefault(
            (locate(self.source).host, self.connections), threading.Semaphore(self.connections)
        )
        while not free.acquire(timeout=0.2):
            self.stop.check()
        try:
            return self._run(arguments, cwd)
        finally:
            free.release()

    def _run(self, arguments: Sequence[str], cwd: Path) -> str:
        from git import Git  # Importing it fails if git is missing, which `check_git` puts better.

        handle = Git().execute(
            guarded(git_command(cwd, *_OPTIONS, *arguments)),
            as_process=True,
            istream=subprocess.PIPE,
            env=credentials.environment(self.source, self.user),
            start_new_session=True,
        )
        assert handle.proc
        with handle.proc as process:  # Leaving closes its input, which ends git and all that git started.
            output, errors = self._listen(process)
            process.wait()
        if process.returncode:
            raise self._failure(credentials.redacted(errors, self.source, self.user))
        return output

    def _listen(self, process: subprocess.Popen[bytes]) -> tuple[str, str]:
        assert process.stdout and process.stderr
        heard = {process.stdout.fileno(): bytearray(), process.stderr.fileno(): bytearray()}
        last_heard = time.monotonic()
        with selectors.DefaultSelector() as selector:
            for descriptor in heard:
                selector.register(descriptor, selectors.EVENT_READ)
            while selector.get_map() and ((ready := selector.select(0.2)) or process.poll() is None):
                self.stop.check()
                for key, _ in ready:
                    last_heard = time.monotonic()
                    if chunk := os.read(key.fd, 65536):
                        heard[key.fd] += chunk
                    else:
                        selector.unregister(key.fd)
                if time.monotonic() - last_heard > self.timeout:
                    raise StalledError(
                        f"{self.source} timed out: silent for git_timeout_seconds ({self.timeout:g} s). "
                        "Check the host, or raise that setting."
                    )
        output, errors = (text.decode(errors="replace") for text in heard.values())
        return output, errors

    def _failure(self, errors: str) -> ProjectError:
        said = f"Can't fetch {self.source}: {cause(errors)}."
        if re.search(r"remote-codecommit' is not a git command|remote helper for 'codecommit'", errors):
            return ProjectError(
                f"Can't fetch {self.source}: git needs a helper. Install git-remote-codecommit."
            )
        if _DISK.search(errors):
            return ProjectError(f"{said} Free some space on the data folder's disk.")
        if _REFUSED.search(errors):
            return ProjectError(f"{said} {credentials.remedy(self.source)}")
        return TransientError(f"{said} Check the address and the network.")
