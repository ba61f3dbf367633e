"""Logging in to a remote: with a token from the environment, or as git would, but saving and erasing nothing."""

import os
import re
from urllib.parse import unquote, urlsplit

from codeheat.config.sources import is_http, token_variable

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
# git asks a helper again after a redirect, whereas it would send an extra header on to the new host.
_TOKEN_HELPER = (
    """!f() { printf 'username=%s\\npassword=%s\\n' "$CODEHEAT_GIT_USER" "$CODEHEAT_GIT_SECRET"; }; f"""
)
# git tells its helpers to save a login that worked, and to erase one that failed. This one stands in for the
# user's helpers, and passes on only the question, to a git that has the user's configuration alone.
_READ_ONLY_HELPER = """!f() {
    test "$1" = get && GIT_CONFIG_COUNT=$CODEHEAT_GIT_CONFIG_COUNT git credential fill 2>/dev/null
}; f"""


def environment(source: str, user: str) -> dict[str, str]:
    """What to add to git's environment to fetch `source` with no prompt, as `user` if that isn't empty."""
    variables = {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never"}
    if "SSH_ASKPASS_REQUIRE" not in os.environ:  # Desktops set SSH_ASKPASS to a dialog.
        variables |= {"SSH_ASKPASS_REQUIRE": "never", "SSH_ASKPASS": ""}
    # The empty helper drops the user's. The path is passed on for those that are set for a part of a host.
    config = [("credential.helper", ""), ("credential.useHttpPath", "true")]
    token_user, secret = token(source)
    if secret:
        url = urlsplit(source)
        config.append((f"credential.{url.scheme}://{url.netloc}.helper", _TOKEN_HELPER))
        variables["CODEHEAT_GIT_USER"] = token_user or unquote(user) or "x-access-token"
        variables["CODEHEAT_GIT_SECRET"] = secret
    config.append(("credential.helper", _READ_ONLY_HELPER))
    if user:  # As an argument it would show in `ps`, and be saved in the clone.
        config.append((f"url.{source.replace('://', f'://{user}@', 1)}.insteadOf", source))
    inherited = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    for number, (key, value) in enumerate(config, inherited):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return variables | {
        "GIT_CONFIG_COUNT": str(inherited + len(config)),
        "CODEHEAT_GIT_CONFIG_COUNT": str(inherited),
    }


def redacted(text: str, source: str, user: str) -> str:
    """A message of git or of a server, without the token and without the user name, which may be one."""
    if secret := token(source)[1]:
        text = text.replace(secret, "***")
    for spelling in {user, unquote(user)} - {""}:
        text = re.sub(rf"(?<!\w){re.escape(spelling)}(?!\w)", "***", text)
    return re.sub(r"(https?://)[^/\s]*@", r"\1", text)


def remedy(source: str, *, helpers: bool = True) -> str:
    """What to do when `source` refuses access. git's credential `helpers` serve only git."""
    if not is_http(source):
        return "Check the address, and that `git ls-remote` reaches it with no prompt."
    if not _may_carry_token(source):
        return f"Check the URL. {variable(source)} is sent over https only."
    if token(source)[1]:
        return f"Check the URL, and that the token in {variable(source)} may read it."
    return (
        f"Check the URL; if it is private, set {variable(source)}{' or a git credential helper' * helpers}."
    )


def variable(source: str) -> str:
    """The environment variable for the token of an http(s) source."""
    return token_variable(urlsplit(source).hostname or "")


def is_loopback(source: str) -> bool:
    return is_http(source) and urlsplit(source).hostname in _LOOPBACK


def _may_carry_token(source: str) -> bool:
    return source.startswith("https://") or is_loopback(source)


def token(source: str) -> tuple[str, str]:
    """The user and the secret, from `TOKEN` or `USER:TOKEN`."""
    if not _may_carry_token(source):
        return "", ""
    value = os.environ.get(variable(source), "").strip()
    user, colon, secret = value.partition(":")
    return (user, secret) if colon else ("", value)
