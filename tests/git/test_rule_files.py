"""`.codeheat.yaml` and CODEOWNERS, as they are read at a commit."""

from datetime import date

import pytest

from codeheat.config.codeowners import CodeOwners, find_codeowners
from codeheat.config.rules import Accepted, Rules, parse_own_file
from codeheat.git.repository import Repository
from codeheat.git.rule_files import read_rule_files

GITHUB = r"""
* @shop/all @ann
*.js @shop/web # not @bob
/docs/* docs@example.com
pay/api @shop/pay
logs/ @shop/ops
/apps/free
/app/\[id\]/my\ page/ @shop/web
!pay/api/old.py @nobody
/lib/[a-z].py @nobody
/lib/ shop/lib
"""
GITLAB = """
* @admin
[Payments Team][2] @shop/pay @ann
!pay/api/old.py
pay/api/
/pay/api/tax.py @shop/eu/tax
^[Docs]
/docs/* @@maintainer
/lib/[a-c].py @shop/lib
[payments team]
/pay/api/v2/ @shop/next
"""


@pytest.mark.parametrize(
    ("text", "forge", "owners", "bad_lines"),
    [
        (
            GITHUB,
            "github",
            {
                "a.py": "@shop/all",
                "src/a.js": "@shop/web",
                "docs/conf.py": "docs@example.com",
                "docs/ext/a.py": "@shop/all",
                "pay/api/old.py": "@shop/pay",
                "src/pay/api/a.py": "@shop/all",
                "src/logs/deep/a.js": "@shop/ops",
                "apps/free/a.js": None,
                "app/[id]/my page/a.py": "@shop/web",
                "lib/a.py": "@shop/all",
            },
            [9, 10, 11],
        ),
        (
            GITLAB,
            None,
            {
                "src/pay/api/a.py": "@shop/pay",
                "pay/api/tax.py": "@shop/eu/tax",
                "pay/api/old.py": "@admin",
                "pay/api/v2/a.py": "@shop/next",
                "docs/conf.py": "@@maintainer",
                "docs/ext/a.py": "@admin",
                "lib/a.py": "@shop/lib",
            },
            [],
        ),
        (
            "\n".join(
                [
                    r"!docs/.* @shop/code  # All but the docs.",
                    r"pay/(api|db)/[^/]*\\.go @shop/pay @ann",
                    r"my\ files/\#1 @ann",
                    "(a+)+b @slow",
                    "pay/(open @bob",
                    "*.md @shop/docs",
                    "/tools/ @shop/tools",
                ]
            ),
            "gitea",
            {
                "pay/api/a.go": "@shop/pay",
                "pay/api/v2/a.go": "@shop/code",
                "pay/api/ago": "@shop/code",
                "my files/#1": "@ann",
                "a" * 100: "@shop/code",
                "docs/conf.py": None,
                "docs/a.md": "@shop/docs",
                "tools/a/b.py": "@shop/tools",
            },
            [5],
        ),
    ],
)
def test_the_dialects_of_codeowners(text, forge, owners, bad_lines):
    codeowners = CodeOwners("CODEOWNERS", text, forge)
    assert {path: codeowners.owner(path) for path in owners} == owners
    assert [said.partition(":")[0] for said in codeowners.mistakes] == [
        f"CODEOWNERS, line {n}" for n in bad_lines
    ]


@pytest.mark.parametrize(
    ("paths", "forge", "found"),
    [
        ("CODEOWNERS .github/CODEOWNERS .gitlab-ci.yml", None, (".github/CODEOWNERS", "github")),
        ("CODEOWNERS .github/CODEOWNERS", "gitlab", ("CODEOWNERS", "gitlab")),
        ("docs/CODEOWNERS .gitlab-ci.yml", None, ("docs/CODEOWNERS", "gitlab")),
        ("docs/CODEOWNERS CODEOWNERS", None, ("CODEOWNERS", None)),
        (".gitlab/CODEOWNERS", "github", (".gitlab/CODEOWNERS", "gitlab")),
        (".github/CODEOWNERS .gitea/CODEOWNERS", "gitea", (".gitea/CODEOWNERS", "gitea")),
        (".github/CODEOWNERS", "gitea", (".github/CODEOWNERS", "github")),
        (".gitlab-ci.yml", None, None),
    ],
)
def test_which_codeowners_counts(paths, forge, found):
    assert find_codeowners(paths.split(), forge) == found


OWN = """\
scopes: {vendored: [third/]}
teams:
  payments: &pay [src/pay/]
  no: *pay
accept:
  - unit: src/lexer.cpp:Lexer::next
    reason: A state machine.
    up_to: 140
    until: 2027-06-01
"""
RULES = Rules(
    {"vendored": ("third/",)},
    {"payments": ("src/pay/",), "no": ("src/pay/",)},
    (Accepted("src/lexer.cpp", "Lexer::next", "A state machine.", 140, date(2027, 6, 1)),),
)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("team: x", "line 10: Unknown key `team`. Did you mean `teams`"),
        ("teams: {}", "line 10: `teams` is given twice"),
        ("  - unit: a.py:f", "line 10: An accepted unit needs a `reason`"),
        ("  - {unit: f, reason: x}", "line 10: Give the `unit` as PATH:NAME"),
        ("  - {unit: 'a.py:f', reason: x, upto: 3}", "line 10: Unknown key `upto`"),
        ("  - {unit: 'a.py:f', reason: x, up_to: nan}", "line 10: `up_to` is a difficulty"),
        ("  - {unit: 'a.py:f', reason: x, until: 6m}", "line 10: `until` is a day"),
    ],
)
def test_a_mistake_costs_only_its_own_entry(more, message):
    rules, [mistake] = parse_own_file((OWN + more).replace("\n", "\r\n").encode("utf-16"))
    assert rules == RULES
    assert mistake.startswith(f".codeheat.yaml, {message}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("teams:\n  a: [*.py]", "line 2: Not valid YAML"),
        ("- a", "line 1: Expected `key: value`"),
        ("teams: [a]", "line 1: Expected `key: value`"),
        ('teams: {"a\\e[2J": x}', "line 1: A team's name is one line"),
        ("teams: {a: !!python/object/apply:os.getcwd [[]]}", "line 1: Expected a single value"),
        ("teams: &a {b: *a}", "aliases make this too large, or endless"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)), "too large"),
        ("teams: " + "[" * 1000, "nests too deeply"),
        ('teams: "\\UFFFFFFFF"', "bad escape"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_not_small_plain_data_gives_no_rules(text, message):
    rules, [mistake] = parse_own_file(text.encode())
    assert rules == Rules()
    assert message in mistake


def test_the_files_are_read_at_a_commit_and_their_warning_stays_short(repo):
    good = repo.commit({".codeheat.yaml": OWN, "CODEOWNERS": "\ufeffpay/api/ @pay\r\n"})
    bad = repo.commit({".codeheat.yaml": "#" * 100_001, ".codeheat.yml": "", "CODEOWNERS": "* x\n" * 9})
    with Repository(repo.path) as repository:
        rules, codeowners, warning = read_rule_files(repository, good, "gitlab")
        assert (rules, codeowners.owner("src/pay/api/a.py"), warning) == (RULES, "@pay", None)
        warning = read_rule_files(repository, bad, None).warning
    assert warning.startswith(".codeheat.yaml is over 100,000 bytes")
    assert "Name it .codeheat.yaml. CODEOWNERS, line 1: An owner" in warning
    assert warning.endswith("And 8 more.")
