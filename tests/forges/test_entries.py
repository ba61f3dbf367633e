"""What the entries of a list make of the repositories that were found."""

import pytest

import codeheat
from codeheat import UsageError
from codeheat.config.listing import read_list
from support.hosts import hosting
from support.repos import Repo


def projects(plan, *fields):
    return {job.project.name: tuple(getattr(job.project, field) for field in fields) for job in plan.jobs}


@pytest.mark.parametrize(
    ("text", "address", "forge"),
    [
        ("https://github.com/pallets", "https://github.com/pallets", "github"),
        ("http://www.GitHub.com/pallets/?tab=repositories", "https://github.com/pallets", "github"),
        ("- source: https://github.com/orgs/pallets/repositories", "https://github.com/pallets", "github"),
        ("https://gitlab.com/acme", "https://gitlab.com/acme", "gitlab"),
        ("https://gitlab.com/groups/acme/pay/-/issues", "https://gitlab.com/acme/pay", "gitlab"),
        ("org: https://gitlab.com/acme/pay", "https://gitlab.com/acme/pay", "gitlab"),
        ("- org: https://codeberg.org/acme/", "https://codeberg.org/acme", "gitea"),
        ("Org,Forge\nhttps://host/git/a,Forgejo", "https://host/git/a", "gitea"),
    ],
)
def test_the_ways_to_write_an_organisation(tmp_path, text, address, forge):
    (tmp_path / "list").write_text(text)
    [group] = read_list(tmp_path / "list")
    assert (group.address, group.shared.forge) == (address, forge)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"org": "https://host/acme"}, "What does host run. Add `forge"),
        ({"org": "pallets"}, "`org` takes the web address"),
        ({"org": "https://github.com/pallets/click"}, "For one repository, write `source`"),
        ({"org": "https://host/acme", "forge": "bitbucket"}, "`forge` is github, gitlab or gitea"),
        ({"folder": "https://host/acme"}, "write `org`"),
        ({"folder": ".", "archived": "maybe"}, "`archived` is true or false"),
        ({"folder": ".", "source": "."}, "exactly one"),
        ({"source": ".", "exclude": "docs"}, "For files, see `scopes`"),
    ],
)
def test_a_mistake_in_an_entry(planned, entry, message):
    with pytest.raises(UsageError, match=rf"line \d: .*{message}"):
        planned(entry)


def test_globs_may_be_pasted_as_a_block(tmp_path):
    block = "|\n    # docs, old\n    api*\n\n    !api-docs\n"
    (tmp_path / "list").write_text(f"- folder: .\n  exclude: {block}  scopes:\n   test: {block}")
    [group] = read_list(tmp_path / "list")
    assert group.exclude == group.shared.scopes["test"] == ("api*", "!api-docs")


@pytest.mark.parametrize("key", ["exclude:", "scopes:\n   test:"])
def test_an_exception_without_quotes_is_not_lost_in_silence(tmp_path, key):
    (tmp_path / "list").write_text(f"- folder: .\n  {key}\n    - api*\n    - !api-docs\n")
    with pytest.raises(UsageError, match=r"line \d: YAML takes a '!' .* Quote"):
        read_list(tmp_path / "list")


def test_analyze_takes_no_organisation(monkeypatch):
    monkeypatch.setattr("codeheat.pipeline.alone.plan_run", None)  # So that this test can never ask the host.
    with pytest.raises(UsageError, match="This is an organisation"):
        codeheat.analyze("https://github.com/pallets")


@pytest.mark.parametrize(
    "own",
    ["{url}/ACME/Api", "git@127.0.0.1:acme/api.git", "ssh://git@ssh.example.com/acme/api", "work:acme/api"],
)
def test_a_repositorys_own_entry_overrules_key_by_key(github, planned, own):
    github.add("acme/api", topics=["go", "shared"], archived=True)
    github.add("acme/web", topics=["js"])
    own = own.format(url=github.url)
    acme = github.acme | {"team": "all", "ref": "develop", "tags": ["shared"]}
    assert projects(planned(acme, {"source": own, "team": "pay"}), "source", "team", "ref", "tags") == {
        "acme/api": (own, "pay", "develop", ("shared", "go")),
        "acme/web": (f"{github.url}/acme/web.git", "all", "develop", ("shared", "js")),
    }
    named = planned({"source": own, "name": "api", "tags": []}, acme | {"archived": True})
    assert projects(named, "tags", "forge") == {
        "api": (("go", "shared"), "github"),
        "acme/web": (("shared", "js"), "github"),
    }


def test_of_two_entries_the_more_particular_overrules(github, planned):
    for name in ("acme/api", "acme/pay-api", "acme/pay-website"):
        github.add(name)
    everything = github.acme | {"team": "all", "ref": "develop", "exclude": "*-website"}
    plan = planned(everything, github.acme | {"include": ["pay-*"], "team": "pay"})
    assert projects(plan, "team", "ref") == {
        "acme/api": ("all", "develop"),
        "acme/pay-api": ("pay", "develop"),
        "acme/pay-website": ("pay", None),
    }
    with pytest.raises(UsageError, match="No repository was chosen"):
        planned(github.acme | {"include": "nothing"})


def test_one_name_on_two_hosts_gives_two_projects(github, planned, tmp_path):
    with hosting("gitlab", tmp_path) as gitlab:
        github.add("acme/api")
        gitlab.add("acme/api")
        plan = planned(github.acme, {"org": f"{gitlab.url}/acme", "forge": "gitlab"})
    assert projects(plan, "forge") == {"acme/api": ("github",), "127.0.0.1/acme/api": ("gitlab",)}


def test_a_typed_source_has_the_options_of_its_organisation(github, planned, tmp_path):
    github.add("acme/api", topics=["go"])
    acme = github.acme | {"team": "all"}
    assert planned(acme, sources=[tmp_path]).names == [tmp_path.name] and not github.requests
    typed = planned(acme, sources=[f"{github.url}/acme/api"])
    assert projects(typed, "team", "tags") == {"acme/api": ("all", ("go",))}


def test_a_listed_organisation_may_be_typed_on_any_host(github, planned):
    github.add("acme/api")
    github.add("acme/web")
    typed = planned(github.acme | {"team": "all", "exclude": ["web"]}, sources=[f"{github.url}/Acme/"])
    assert projects(typed, "team") == {"acme/api": ("all",)}


def test_a_typed_source_may_be_in_any_case(github, planned):
    github.add("Acme/API")
    typed = planned(github.acme | {"team": "all"}, sources=[f"{github.url}/acme/api"])
    assert projects(typed, "team") == {"Acme/API": ("all",)}


def test_every_repository_below_a_folder_counts_once(planned, tmp_path, data):
    shop = Repo(tmp_path / "shop")
    shop.commit()
    shop.git("worktree", "add", "-q", "../branch")
    for bare in ("team/deep/api.git", "data/clones/copy.git", ".cache/tool.git"):
        shop.git("clone", "-q", "--bare", ".", str(tmp_path / bare))
    for path in ("team/.github", "shop/vendor/inner", "team/old-website"):
        Repo(tmp_path / path)
    for link, target in {
        "alias": "shop",
        "team/loop": "..",
        "up": "..",
        "self": "self",
        "dead": "none",
    }.items():
        (tmp_path / link).symlink_to(target)
    plan = planned(
        {"folder": "..", "exclude": "*-website", "team": "all"}, {"source": "../shop/.git", "team": "shop"}
    )
    assert projects(plan, "team") == {"shop": ("shop",), "team/.github": ("all",), "team/deep/api": ("all",)}


@pytest.mark.parametrize(
    ("exclude", "left"),
    [
        (["old"], ["api", "team/web"]),
        (["old.git"], ["api", "team/web"]),
        (["old.git/"], ["api", "team/web"]),
        (["*.git"], ["api", "team/web"]),
        (["*git*", ".git", "**/.git"], ["api", "old", "team/web"]),
        (["api/", "team/"], ["old"]),
        (["*", "!clones/api"], ["api"]),
    ],
)
def test_a_glob_may_name_a_repository_as_the_shell_does(planned, tmp_path, exclude, left):
    Repo(tmp_path / "clones/api").git("clone", "-q", "--bare", ".", "../old.git")
    Repo(tmp_path / "clones/team/web")
    assert planned({"folder": "../clones", "exclude": exclude}).names == left


@pytest.mark.parametrize(("name", "glob"), [("u\u0308ber", "\u00dcber"), ("\u00fcber", "u\u0308ber")])
def test_a_glob_fits_however_an_accent_is_stored(planned, tmp_path, name, glob):
    Repo(tmp_path / "clones/api")
    Repo(tmp_path / "clones" / name)
    assert planned({"folder": "../clones", "exclude": glob}).names == ["api"]


@pytest.mark.parametrize("lost", ["clones", "disk"])
@pytest.mark.parametrize("is_left_empty", [False, True])
def test_a_folder_that_is_not_mounted_is_a_failed_listing(planned, tmp_path, lost, is_left_empty):
    Repo(tmp_path / "clones/shop")
    Repo(tmp_path / "disk/team/api")
    (tmp_path / "clones/team").symlink_to("../disk/team")
    planned({"folder": "../clones"}).listings.remember()
    (tmp_path / lost).rename(tmp_path / "away")
    if is_left_empty:
        (tmp_path / lost).mkdir()
    plan = planned({"folder": "../clones"}, prune=True)
    assert "mount" in plan.listings.failures[str(tmp_path / "clones")]
    assert (plan.names, plan.keep) == (["shop", "team/api"], None)
