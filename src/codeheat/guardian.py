"""Child processes that cannot outlive their parent, even when it is ended by SIGKILL.

A shell leads their process group. The parent holds its standard input; when that closes, for whatever reason, the
shell ends the whole group. A command runs under it in a session of its own, where it has no terminal and so cannot
prompt. A Python script in the shell's place would cost more than the `git ls-remote` that it guards.
"""

import subprocess
from collections.abc import Sequence

_END_GROUP_WITH_PARENT = "read -r _; kill -s KILL 0"
_GUARD_COMMAND = f"""
exec 3<&0
{{ {_END_GROUP_WITH_PARENT}; }} <&3 >/dev/null 2>&1 &
"$@" </dev/null 3<&-
status=$?
exec 2>/dev/null
kill -s KILL $!
wait
exit $status
"""


def guarded(command: Sequence[str]) -> list[str]:
    """The arguments to start with `stdin=PIPE` and `start_new_session=True`. Close stdin to end the command."""
    return ["/bin/sh", "-c", _GUARD_COMMAND, "codeheat", *command]


def start_group() -> subprocess.Popen[bytes]:
    """A guardian that children join with `os.setpgid(0, guardian.pid)`. `communicate()` ends them all."""
    return subprocess.Popen(["/bin/sh", "-c", _END_GROUP_WITH_PARENT], stdin=subprocess.PIPE, process_group=0)
