"""The list of projects, sources and names."""

from pathlib import Path

import pytest

from codeheat import UsageError
from codeheat.config.listing import read_list
from codeheat.config.project import Project, project_from
from codeheat.config.sources import token_variable
from codeheat.pipeline.plan import plan_run

A, B = "https://example.com/org/a.git", "git@example.com:org/b.git"


def listed(tmp_path, text, name="repos.yaml"):
    path = tmp_path / name
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return read_list(path)


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}\n",
        f"\ufeff# Ours: all of them\r\n\r\n  {A}  # first\r\n{B}",
        f'"{A}"\r{B}\r{A}\r',
        f"- {A}\n- {B}\n",
        f"\ufeff---\r\nprojects:\r\n  - source: {A}\r\n    tags:\r\n\r\n  - '{B}'\r\n  -\r\n",
        f"-\xa0source:\xa0{A}\n- {B}\n",
        f"repos:\n- url: {A}\n- url: {B}\n",
        f'["{A}", "{B}"]',
        f'[\n\t{{"id": 7, "url": "{A}", "about": "\\ud83d\\udd25"}},\n\t{{"url": "{B}", "ref": null}}\n]',
        f'{{"total": 2, "projects": ["{A}", {{"source": "{B}"}}]}}',
        f'{{"url": "{A}"}}\n{{"url": "{B}"}}\n',
        f'[{{"url": "https://api.example.com/a", "clone_url": "{A}"}}]\n[{{"url": "{B}"}}]',
        f'```json\n// Ours\n[{{"id": 1, "url": "{A}"}}, "{B}"]\n```\n',
        f"url\n{A}\n{B}\n",
        f"Our code\nRepository\n{A}\n{B}\n",
        f"Org,Acme\nRepository,URL,Org,Forks,Forge\na,{A},shop,3,Bitbucket\nb,{B},shop,0,\n",
        f"{A},,\n{B},,\n",
        f'Owner,URL ,Notes\r\nAnn,{A},"one, two\r\n- three"\r\n,,\r\nBob, {B}\r\n',
        f"sep=;\nExported: today\n\nOwner;Source\nRené;{A}\nZoë;{B}\n".encode("cp1252"),
        f"#\turl\r\n1\t{A}\r\n2\t{B}\r\n".encode("utf-16"),
        f"# name, url and so on\n{A}\n{B}\n",
        f"projects:\n  - source: {A}\n    tags: [\n ]\n  - {B}  # url,name\n",
    ],
)
@pytest.mark.parametrize("name", ["repos.yaml", "repos.txt"])
def test_a_list_as_people_save_it(tmp_path, text, name):
    assert listed(tmp_path, text, name) == [Project("org/a", A), Project("org/b", B)]


def test_options_stay_the_text_that_was_typed(tmp_path):
    text = "- source: ../x\n  name: no\n  ref: 1.10\n  tags: [2024, 'a, b']\n  scopes: {test: 'qa/**'}\n"
    assert listed(tmp_path, text) == [
        Project("no", str(tmp_path.parent / "x"), "1.10", ("2024", "a", "b"), {"test": ("qa/**",)})
    ]


@pytest.mark.parametrize(
    "text",
    [
        f'name,url,ref,tags\nCafé,{A},1.10,"x, y"\n',
        f"Tags\tRef\tURL\tName\nx; y\t1.10\t{A}\tCafé\n".encode("cp1252"),
        f'[{{"name": "Caf\\u00e9", "url": "{A}", "ref": 1.10, "tags": ["x", "y"]}}]',
    ],
)
def test_columns_are_the_lists_keys(tmp_path, text):
    assert listed(tmp_path, text) == [Project("Café", A, "1.10", ("x", "y"))]


def test_folders_that_look_like_a_table_are_folders(tmp_path):
    for name in ("source", "a,b"):
        (tmp_path / name / ".git").mkdir(parents=True)
    assert [project.name for project in listed(tmp_path, "source\na,b\n")] == ["source", "a,b"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"- {A}\n- source: {B}\n  tag: x\n", r"line 3: Unknown key `tag`. Did you mean `tags`"),
        (f"- {A}\n- name: x\n", "line 2: A project needs exactly one `source`"),
        (f"- source: {A}\n  source: {B}\n", "line 2: `source` is given twice"),
        (f"- {A}\n  {B}\n", "line 1: This source runs on"),
        (f"projects:\n\t- {A}\n", "line 2: Not valid YAML"),
        (f"- {A}\n- 'open\n- {B}\n", "line 2: Not valid YAML"),
        (f"- source: {A}\n  name: ../up\n", "line 2: '../up' can't be a project's name"),
        (f"- source: {A}\n  name: /etc\n", "line 2: '/etc' can't be"),
        (f"- source: {A}\n  scopes:\n    tests: [x]\n", "line 3: Unknown key `tests`"),
        (f"projects: {A}\n", "line 1: Expected a list"),
        (f"# x\n{A}\nhttps://other.example/org/A\n", "line 3: .* are both named 'org/A'.*another `name`"),
        (f"{A} {B}\n", "line 1: More than a source"),
        (f"{A}\nhtps://example.com/x\n", "line 2: git can't fetch from 'htps://'"),
        (f"{A}\nhttps://example.com/\n", "line 2: '' can't be a project's name"),
        (bytes(range(256)), "is not text. Save it as UTF-8, and a spreadsheet as CSV"),
        (f"link,name\n{A},a\n", "line 1: More than a source.*names its columns"),
        (f"url,name,URL\n{A},a,{B}\n", "line 1: Two columns are named `url`"),
        (f"url,path\n{A},a\n", "line 2: A project needs exactly one `source`"),
        (f"url,name\n{A},a\n,b\n", "line 3: A project needs exactly one `source`"),
        (f"url,tags\n{A},a,b\n", "line 2: More cells than the header has"),
        (f'url,name\n{A},"a\n{B},b\n', "line 2: Not a valid row"),
        (f'[{{"url": "{A}"}}, {{"name": "b"}}]', "entry 2: A project needs exactly one `source`"),
        ("# nothing yet\n", "lists no projects"),
    ],
)
def test_a_mistake_is_reported_with_its_line(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        listed(tmp_path, text)


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("https://github.com/horovod/horovod/", "horovod/horovod"),
        ("https://github.com/org/.github?tab=readme#top", "org/.github"),
        ("ssh://git@host:2222/group/sub/x.git", "group/sub/x"),
        ("git@host:x.git", "x"),
        ("https://host/a/x", "a/x"),
        ("file:///srv/git/x.git", "x"),
        ("/srv/my shop/.git", "my shop"),
        ("x.git/", "x"),
        ("--upload-pack=a:b", "--upload-pack=a:b"),
    ],
)
def test_names(source, name):
    project = project_from(source, Path("/base"))
    assert project.name == name
    assert not project.source.startswith("-")


@pytest.mark.parametrize(
    "text",
    [
        "<https://ann:s3cret@example.com/x>",
        "“https://s3cret@example.com/x”",
        "git::https://ann:s3cret@example.com/x",
        "https://ann:12/s3cret@example.com/x",
        "- https://ann:s3cret@example.com/x:\n    ref: main",
        "- url: https://example.com/x\n  name: https://s3cret@example.com/x",
    ],
)
def test_a_miswritten_url_is_refused_without_its_credential(tmp_path, text):
    (tmp_path / "list").write_text(text)
    with pytest.raises(UsageError) as refused:
        read_list(tmp_path / "list")
    assert "s3cret" not in str(refused.value)


def test_credentials_in_a_url_are_never_kept():
    with pytest.raises(UsageError, match="CODEHEAT_TOKEN_EXAMPLE_COM") as refused:
        project_from("https://ann:s3cret@example.com/x", Path("/"))
    assert "s3cret" not in str(refused.value)
    for mistyped in (
        "oauth2:s3cret@example.com/x",
        "s3cret@example.com/x.git",
        "https:/ann:s3cret@example.com/x",
    ):
        with pytest.raises(UsageError, match=r"^A source looks like a mistyped URL") as refused:
            project_from(mistyped, Path("/"))
        assert "s3cret" not in str(refused.value)
    with pytest.raises(UsageError, match="seems to hold a password"):
        project_from("https://s3/cret@example.com/x", Path("/"))
    project = project_from("https://s3cret@example.com/x", Path("/"))
    assert (project.source, project.user) == ("https://example.com/x", "s3cret")
    assert "s3cret" not in repr(project)


def test_hosts_that_look_alike_have_different_tokens():
    assert token_variable("git-lab.com") != token_variable("git.lab.com")


def test_the_shipped_list_is_the_default_and_planning_writes_nothing(data):
    with pytest.raises(UsageError, match="No projects"):
        plan_run(data=data)
    assert not data.exists()
    assert len(plan_run(data=Path(__file__).parents[2] / "data").jobs) == 5
