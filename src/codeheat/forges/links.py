"""Where a project's code can be read on the web."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

from codeheat.config.sources import Forge, forge_of, locate

# Hosts for ssh over port 443, and the aliases that people put in ~/.ssh/config for a second account.
_SSH_NAME = re.compile(r"(?:(?:alt)?ssh\.|www\.)?(github\.com|gitlab\.com)(?:-[\w-]+)?")
_HOST = re.compile(r"[a-z0-9][a-z0-9.-]*")


class Site(NamedTuple):
    """`url` is the repository's page: http or https, quoted, with no user name."""

    forge: Forge
    url: str

    def commit(self, commit: str) -> str:
        return f"{self._pages}/commit/{commit}"

    def file(self, commit: str, path: str, line: int | None = None) -> str:
        view = "src/commit" if self.forge == "gitea" else "blob"
        return f"{self._pages}/{view}/{commit}/{quote(path)}{f'#L{line}' if line else ''}"

    @property
    def _pages(self) -> str:
        return f"{self.url}/-" if self.forge == "gitlab" else self.url


def site_of(project: Mapping[str, Any]) -> Site | None:
    """Of a row of `projects`. None for a local source, and for a host of unknown kind."""
    source = project["web_url"] or project["source"]
    forge = project["forge"] or forge_of(source)
    host, path = locate(source, forge)
    if alias := _SSH_NAME.fullmatch(host):
        host = alias[1]
    if forge is None or not path or not _HOST.fullmatch(host):
        return None
    if source.startswith(("http://", "https://")):
        url = urlsplit(source)
        return Site(forge, f"{url.scheme}://{host}{f':{url.port}' if url.port else ''}/{quote(path)}")
    # A name with no dot is an alias that only ssh knows.
    return Site(forge, f"https://{host}/{quote(path)}") if "." in host else None
