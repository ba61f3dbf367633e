"""Asking a host's REST API: pages, redirects, rate limits and retries. No request leaves the API's own origin."""

import ssl
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cache
from typing import TypeVar

import httpx
import msgspec

from codeheat.config.settings import Settings
from codeheat.config.sources import CONTROL_CHARACTER
from codeheat.errors import ListingError
from codeheat.git import credentials
from codeheat.progress import listener

T = TypeVar("T")

LONGEST_WAIT_SECONDS = 300
"""For the rate limits of one listing, in all."""

_RETRY_SECONDS = (1, 3)
_MOST_REDIRECTS = 5
_MOST_PAGES = 2_000
_NOT_THE_API = "Check the address and `forge`, and that no proxy or login page is in the way."


class UnreachableError(ListingError):
    """The host did not answer."""


class AnswerError(ListingError):
    """The host answered, but not with what was asked for. The API may be at another path."""

    def __init__(self, message: str, response: httpx.Response) -> None:
        super().__init__(message)
        self.is_json = "json" in response.headers.get("content-type", "")


class NotFoundError(AnswerError):
    """404: there is no such thing, or the token may not see it."""


class ForbiddenError(AnswerError):
    """403, and no rate limit."""


@dataclass
class Api:
    """`address` is the organisation's, whose host's token is used."""

    address: str
    client: httpx.Client
    retries: int
    waited: float = 0

    @property
    def has_token(self) -> bool:
        return "authorization" in self.client.headers

    def one(self, url: str, shape: type[T]) -> T:
        return self._decoded(self._get(httpx.URL(url)), shape)

    def pages(self, first: str, shape: type[list[T]]) -> list[list[T]]:
        pages: list[list[T]] = []
        asked: set[httpx.URL] = set()
        count = 0
        url: httpx.URL | None = httpx.URL(first)
        while url:
            if url in asked or len(asked) == _MOST_PAGES:
                raise ListingError("Its pages never end. Check any proxy or cache in front of the host.")
            asked.add(url)
            try:
                response = self._get(url)
                pages.append(self._decoded(response, shape))
            except AnswerError as error:
                raise ListingError(f"On page {len(asked)}: {error}") if pages else error from None
            count += len(pages[-1])
            url = _next_page(response, len(pages), count if pages[-1] else None)
        return pages

    def _get(self, url: httpx.URL) -> httpx.Response:
        for _ in range(_MOST_REDIRECTS + 1):
            response = self._patiently(url)
            if response.is_success:
                return response
            if not response.next_request:
                kind = {403: ForbiddenError, 404: NotFoundError}.get(response.status_code, AnswerError)
                raise kind(f"{self._said(response)} {self._remedy(response)}", response)
            if not is_same_origin(url, target := response.next_request.url):
                place = f"{target.scheme}://{target.netloc.decode()}"
                raise AnswerError(
                    f"It redirects to {place}. If it has moved there, give its new address.", response
                )
            url = target.copy_with(userinfo=b"")
        raise AnswerError(f"Its redirects never end. {_NOT_THE_API}", response)

    def _patiently(self, url: httpx.URL) -> httpx.Response:
        while (seconds := _asked_wait(response := self._with_retries(url))) is not None:
            self.waited += seconds
            if self.waited > LONGEST_WAIT_SECONDS:
                more = "" if self.has_token else f", or set {credentials.variable(self.address)}"
                raise ListingError(
                    f"The host's rate limit lasts another {seconds:,.0f} s. Run again then{more}."
                )
            listener().note(f"Waiting {seconds:.0f} s for the rate limit of {url.host}.")
            time.sleep(seconds)
        return response

    def _with_retries(self, url: httpx.URL) -> httpx.Response:
        for number in range(self.retries):
            with suppress(httpx.RequestError):
                if not (response := self.client.get(url)).is_server_error:
                    return response
            time.sleep(_RETRY_SECONDS[min(number, 1)])
        try:
            return self.client.get(url)
        except httpx.TimeoutException:
            raise UnreachableError(
                f"The host was silent for git_timeout_seconds ({self.client.timeout.read:g} s). "
                "Check it, or raise that setting."
            ) from None
        except httpx.RequestError as error:
            is_certificate = "CERTIFICATE" in str(error)
            remedy = (
                "Give its issuer in SSL_CERT_FILE" if is_certificate else "Check the address and the network"
            )
            raise UnreachableError(f"{self._quoted(str(error))}. {remedy}.") from None

    def _decoded(self, response: httpx.Response, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(response.content, type=shape)
        except (ValueError, RecursionError) as error:
            cause = self._quoted(str(error))
            raise AnswerError(f"The answer is not the API's ({cause}). {_NOT_THE_API}", response) from None

    def _said(self, response: httpx.Response) -> str:
        said = (
            f"The host answered {response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}"
        )
        with suppress(ValueError, LookupError, TypeError):
            if response.status_code != httpx.codes.NOT_FOUND:
                return f"{said}: {self._quoted(str(response.json()['message']))}."
        return f"{said}."

    def _remedy(self, response: httpx.Response) -> str:
        if response.is_server_error:
            return "Run again when it is back."
        if response.status_code in (401, 403, 404):
            return credentials.remedy(self.address, helpers=False)
        return _NOT_THE_API

    def _quoted(self, text: str) -> str:
        return CONTROL_CHARACTER.sub(" ", credentials.redacted(text, self.address, ""))[:200].rstrip(". ")


@contextmanager
def connected(address: str, settings: Settings) -> Iterator[Api]:
    headers = {"Accept": "application/json", "User-Agent": "codeheat"}
    if secret := credentials.token(address)[1]:
        if not (secret.isascii() and secret.isprintable()):
            raise ListingError(f"{credentials.variable(address)} holds more than a token. Set it again.")
        headers["Authorization"] = f"Bearer {secret}"
    try:
        client = httpx.Client(
            headers=headers,
            timeout=settings.git_timeout_seconds,
            verify=_trusted_issuers(),
            trust_env=not credentials.is_loopback(address),  # A proxy could read the token in plain http.
        )
    except (OSError, ValueError, ImportError):
        raise ListingError(
            "Can't use the proxy or certificates. Check HTTPS_PROXY and SSL_CERT_FILE."
        ) from None
    with client:
        try:
            yield Api(address, client, settings.git_retries)
        except httpx.InvalidURL:
            raise ListingError(f"An address is malformed. {_NOT_THE_API}") from None


@cache
def _trusted_issuers() -> ssl.SSLContext:
    """Also the system's, which git trusts."""
    context = httpx.create_ssl_context()
    context.load_default_certs()
    return context


def is_same_origin(first: httpx.URL, second: httpx.URL) -> bool:
    return (first.scheme, first.host, first.port) == (second.scheme, second.host, second.port)


def _next_page(response: httpx.Response, number: int, count: int | None) -> httpx.URL | None:
    """`number` is this page's. `count` is that of the items so far, or None if this page has none."""
    url, headers = response.url, response.headers
    if link := response.links.get("next"):
        target = url.join(link["url"]).copy_with(userinfo=b"")
        # A host behind a proxy may know itself by another address.
        return target if is_same_origin(url, target) else url.copy_with(query=target.query)
    if page := headers.get("x-next-page"):
        return url.copy_set_param("page", page)
    total = headers.get("x-total-count", "")
    if count and "link" not in headers and total.isdecimal() and count < int(total):
        return url.copy_set_param("page", number + 1)
    return None


def _asked_wait(response: httpx.Response) -> float | None:
    """The seconds that a rate limit asks for, by GitHub's rules, which cover GitLab's. None for any other answer."""
    if response.status_code not in (403, 429):
        return None
    headers = response.headers
    after = headers.get("retry-after", "")
    reset = headers.get("x-ratelimit-reset", "") if headers.get("x-ratelimit-remaining") == "0" else ""
    if after.isdecimal():
        return max(1, float(after))
    with suppress(ValueError):
        end = parsedate_to_datetime(after).timestamp() if after else float(reset)
        return max(1, end - time.time() + 1)
    return 60 if response.status_code == 429 or "rate limit" in response.text.lower() else None
