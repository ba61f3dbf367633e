"""Listing an organisation: owners, pages, rate limits, failures, and where the token goes."""

import select
import time
from email.utils import formatdate

import pytest

from codeheat.forges.hosts import github_api
from support.hosts import TOKEN, hosting

VARIABLE = "CODEHEAT_TOKEN_127_0_0_1"
FIVE = [f"acme/{name}" for name in "abcde"]


@pytest.fixture
def acme(github):
    for name in FIVE:
        github.add(name)
    return github


@pytest.fixture
def waits(monkeypatch):
    """The seconds that were asked for. They don't pass."""
    asked = []
    monkeypatch.setattr(time, "sleep", asked.append)
    return asked


@pytest.mark.parametrize(
    ("site", "api"),
    [
        ("https://github.com", "https://api.github.com"),
        ("https://acme.ghe.com", "https://api.acme.ghe.com"),
        ("https://github.acme.example:8443", "https://github.acme.example:8443/api/v3"),
    ],
)
def test_where_github_has_its_api(site, api):
    assert github_api(site) == api


def test_archived_forked_and_disabled_repositories_are_left_out(acme, planned):
    for name, field in zip(FIVE, ("archived", "fork", "disabled"), strict=False):
        acme.repositories[name][field] = True
    assert planned(acme.acme).names == FIVE[3:]
    assert planned(acme.acme | {"archived": True}).names == [FIVE[0], *FIVE[3:]]
    assert planned(acme.acme | {"forks": "yes"}).names == [FIVE[1], *FIVE[3:]]


def test_a_user_has_private_repositories_for_their_own_token(github, planned, monkeypatch):
    github.add("ann/open")
    github.add("ann/closed", private=True)
    ann = {"org": f"{github.url}/Ann", "forge": "github"}
    assert planned(ann).names == ["ann/open"]
    monkeypatch.setenv(VARIABLE, TOKEN)
    assert planned(ann).names == ["ann/open", "ann/closed"]
    github.requests.clear()
    github.interfere = {2: (403, {}, {"message": "Resource not accessible by integration"})}.get
    assert planned(ann).names == ["ann/open"]


@pytest.mark.parametrize("prefix", ["", "/tools/gitlab"])
def test_a_gitlab_group_has_its_subgroups(planned, tmp_path, prefix):
    with hosting("gitlab", tmp_path, prefix) as host:
        for name in ("acme/api", "acme/pay/api", "acme/pay/old/api", "ann/notes"):
            host.add(name)
        host.add("acme/fork", forked_from_project={"id": 1})
        host.add("acme/new", empty_repo=True)
        host.add("acme/issues", repository_access_level="disabled")
        host.add("acme/gone", marked_for_deletion_on="2024-02-01")

        def names(path, **keys):
            return planned({"org": f"{host.url}{prefix}/{path}", "forge": "gitlab"} | keys).names

        assert names("acme") == ["acme/api", "acme/pay/api", "acme/pay/old/api"]
        assert "with_shared=false" in host.requests[-1][0]
        assert names("acme/pay", exclude="old/") == ["acme/pay/api"]
        assert names("acme", include=["PAY/*"], exclude=["acme/pay/old"], name="shop") == ["shop/pay/api"]
        assert names("ann") == ["ann/notes"]


@pytest.mark.parametrize(
    ("status", "headers", "message", "seconds"),
    [
        (403, {"Retry-After": 7, "X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 0}, "", 7),
        (403, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int}, "", 100),
        (429, {"Retry-After": formatdate}, "", 100),
        (403, {"X-RateLimit-Remaining": 9}, "You have exceeded a secondary rate limit", 60),
        (429, {}, "", 60),
        (502, {}, "", 1),
    ],
)
def test_a_rate_limit_or_a_hiccup_is_waited_out(acme, planned, waits, status, headers, message, seconds):
    headers = {key: value(time.time() + 100) if callable(value) else value for key, value in headers.items()}
    acme.interfere = {2: (status, headers, {"message": message})}.get
    assert planned(acme.acme).names == FIVE
    assert waits == [pytest.approx(seconds, rel=0.2)]


@pytest.mark.parametrize("page", [1, 2])
@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (
            (401, {}, {"message": f"Bad {TOKEN}"}),
            f"401 Unauthorized: Bad ***. Check the URL, and that the token in {VARIABLE}",
        ),
        ((403, {}, {"message": "SAML\x1b"}), "403 Forbidden: SAML. Check"),
        ((404, {}, {}), "404 Not Found. Check"),
        ((503, {}, b"<html>"), "503 Service Unavailable. Run again"),
        ((200, {}, b"<html>Log in</html>"), "no proxy or login page"),
        ((200, {}, b'[{"full_name": "acme/a"'), "not the API's"),
        ((200, {}, {"message": "Hello"}), "not the API's"),
        ((200, {}, [{"full_name": "acme/../x"}]), "not the API's"),
        ((429, {"Retry-After": 3000}, {}), "rate limit lasts another 3,000 s"),
        ((429, {}, {}), "rate limit lasts"),
        ((200, {"Link": '<?page=2>; rel="next"'}, []), "pages never end"),
        ((200, {"Link": '<http://[>; rel="next"'}, []), "Check"),
        ((302, {"Location": "/api/again"}, {}), "redirects never end"),
    ],
)
def test_a_listing_that_fails_says_why_and_prunes_nothing(
    acme, planned, waits, monkeypatch, page, answer, cause
):
    monkeypatch.setenv(VARIABLE, TOKEN)
    acme.interfere = lambda number: answer if number >= page else None
    plan = planned(acme.acme, prune=True)
    assert cause in plan.listings.failures[acme.acme["org"]]
    assert (plan.names, plan.keep) == ([], None)


def test_a_silent_host_is_waited_for_once(planned, silent_remote, monkeypatch):
    monkeypatch.setenv("CODEHEAT_GIT_TIMEOUT_SECONDS", "0.1")
    monkeypatch.setenv("CODEHEAT_GIT_RETRIES", "0")
    listener, url = silent_remote
    plan = planned(*({"org": f"{url}/{name}", "forge": "gitea"} for name in "ab"))
    assert ["silent for git_timeout_seconds" in cause for cause in plan.listings.failures.values()] == [
        True,
        True,
    ]
    listener.accept()[0].close()
    assert select.select([listener], [], [], 0)[0] == []


def test_a_lost_token_loses_no_private_repository(acme, planned, monkeypatch):
    acme.repositories["acme/a"]["private"] = True
    monkeypatch.setenv(VARIABLE, TOKEN)
    planned(acme.acme).listings.remember()
    monkeypatch.delenv(VARIABLE)
    plan = planned(acme.acme)
    assert plan.names == FIVE and f"{VARIABLE} is not set" in plan.listings.failures[acme.acme["org"]]


@pytest.mark.parametrize("is_known", [False, True])
def test_a_deletion_between_two_pages_hides_no_other_repository(acme, planned, is_known):
    if is_known:
        planned(acme.acme).listings.remember()
        acme.requests.clear()
        assert planned(acme.acme).names == FIVE and len(acme.requests) == 3
        acme.requests.clear()
    acme.interfere = lambda number: acme.delete("acme/a") if number == 2 else None
    assert planned(acme.acme).names == FIVE[1:]


def test_pages_that_never_agree_are_a_failure(acme, planned):
    def rotate(number):
        first, *others = acme.repositories.items()
        acme.repositories = dict([*others, first])

    acme.interfere = rotate
    assert "kept shifting" in planned(acme.acme).listings.failures[acme.acme["org"]]


def test_the_token_stays_with_its_host_and_port(acme, planned, monkeypatch, tmp_path):
    (tmp_path / ".netrc").write_text("machine 127.0.0.1 login ann password other\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    planned(acme.acme)
    assert {login for _, login in acme.requests} == {None}
    monkeypatch.setenv(VARIABLE, f"ann:{TOKEN}")
    acme.requests.clear()
    with hosting("github", tmp_path) as other:
        monkeypatch.setenv("HTTP_PROXY", other.url)
        acme.links_to = other.url
        addresses = f"{other.url}/acme/a.git", "/etc", "file:///etc", "ext::true", "--upload-pack=true"
        for name, address in zip(FIVE, addresses, strict=True):
            acme.repositories[name] |= {"clone_url": address, "html_url": "javascript:alert(1)"}
        projects = [job.project for job in planned(acme.acme).jobs]
        assert [(p.source, p.web_url) for p in projects] == [
            (f"{acme.url}/{n}.git", f"{acme.url}/{n}") for n in FIVE
        ]
        acme.interfere = lambda number: (301, {"Location": f"{other.url}/api/v3/orgs/acme/repos"}, {})
        assert f"redirects to {other.url}" in planned(acme.acme).listings.failures[acme.acme["org"]]
    assert other.requests == [] and {login for _, login in acme.requests} == {f"Bearer {TOKEN}"}
