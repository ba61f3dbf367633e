"""Every table and column, declared once. The Arrow schemas and docs/tables.md are made from this.

Names and meanings are public. Adding a column needs a new format version and a migration, because pandas takes
the schema of a folder's first file.
"""

from typing import Literal, NamedTuple

Type = Literal["text", "int", "long", "float", "bool", "date", "time", "texts"]


class Column(NamedTuple):
    name: str
    type: Type
    description: str


class Table(NamedTuple):
    row: str
    columns: tuple[Column, ...]


class Band(NamedTuple):
    """One risk band of `loc` or `mccabe`: from `low` to `high` inclusive, or open-ended."""

    column: str
    label: str
    low: int
    high: int | None


def _bands(prefix: str, limits: tuple[int, ...]) -> tuple[Band, ...]:
    lows = (1, *(limit + 1 for limit in limits))
    closed = (
        Band(f"{prefix}_{low}_{high}_share", f"{low}-{high}", low, high)
        for low, high in zip(lows, limits, strict=False)
    )
    return (*closed, Band(f"{prefix}_over_{limits[-1]}_share", f"{lows[-1]}+", lows[-1], None))


SIZE_BANDS = _bands("size", (10, 20, 50, 100))
MCCABE_BANDS = _bands("mccabe", (5, 10, 25, 50))
COMPLEX_MCCABE = 10
"""A unit is complex when its McCabe index is over this."""

_PROJECT = Column("project", "text", "The project's name.")
_COMMIT = Column("commit_sha", "text", "The commit's id.")
_AS_OF = Column("as_of", "date", "The day that the figures describe.")
_SOURCE = Column("source", "text", "The URL or path, without credentials.")
_UNIT_ID = Column("unit_id", "text", "Lasts through edits, renames and moves. Join on it and `project`.")
_PATH = Column("path", "text", "The file's path in the repository.")
_NAME = Column("name", "text", "The bare name.")
_QUALIFIED = Column("qualified_name", "text", "The name with its classes and enclosing units.")
_LANGUAGE = Column("language", "text", "In lower case: `python`, `cpp`, `csharp`. Null if not source code.")
_SCOPE = Column("scope", "text", "`main`, `test`, `example`, `generated` or `vendored`.")
_TEAM = Column(
    "team", "text", "From the list, `.codeheat.yaml` or CODEOWNERS. Null if none of them names one."
)
_START = Column("start_line", "int", "The line that holds the name, from 1.")
_LOC = Column("loc", "int", "Lines with code: no blank lines, comments or docstrings.")
_MCCABE = Column("mccabe", "int", "The McCabe index: 1, plus the decisions.")
_PARAMETERS = Column("parameters", "int", "Declared parameters.")
_COGNITIVE = Column("cognitive", "int", "Campbell's cognitive complexity.")
_NESTING = Column("nesting", "int", "The deepest nesting of control structures.")
_CODE_HASH = Column("code_hash", "long", "Equal for units that differ only in name, layout and comments.")
_DIFFICULTY = Column(
    "difficulty", "float", "`cognitive + loc / 10`, with `mccabe - 1` where a language has no `cognitive`."
)
_PERSON = (
    Column("author", "text", "The person's name in this project. Join on it, `author_email` and `project`."),
    Column("author_email", "text", "The address that goes with that name."),
)
_STATUS = Column("status", "text", "`ok`, `empty` (no commits) or `failed`.")
_WARNING = Column("warning", "text", "What limits the results, such as a shallow clone, and the remedy.")

_UNIT = (
    _PROJECT,
    _COMMIT,
    _UNIT_ID,
    _PATH,
    _NAME,
    _QUALIFIED,
    Column("declaration", "text", "The declaration up to the name, plus `()`."),
    _LANGUAGE,
    _SCOPE,
    Column("cell", "int", "In a notebook, the cell's position from 1; lines then count within the cell."),
    _START,
    Column("end_line", "int", "The last line of the body."),
    _LOC,
    _MCCABE,
    _PARAMETERS,
    _COGNITIVE,
    _NESTING,
    _CODE_HASH,
)

_FIGURES = (
    _AS_OF,
    _COMMIT,
    Column(
        "settings_hash", "text", "Of the settings and measuring rules, then `-` and that of any scope globs."
    ),
    Column("main_language", "text", "The language with the most `main` lines."),
    Column("file_count", "int", "Source files in scope `main`."),
    Column("loc", "long", "Lines with code in the `main` files that were read."),
    Column("unit_count", "int", "Units in scope `main`."),
    Column("unit_loc", "long", "Lines with code in those units."),
    Column("max_mccabe", "int", "The highest McCabe index among them."),
    Column("unanalysed_files", "int", "`main` source files that were skipped or failed."),
    Column("unanalysed_share", "float", "Their share, from 0 to 1, of the bytes of `main` source files."),
    *(Column(b.column, "float", f"Share of unit lines in units of {b.label} lines.") for b in SIZE_BANDS),
    *(
        Column(b.column, "float", f"Share of unit lines in units with McCabe {b.label}.")
        for b in MCCABE_BANDS
    ),
    Column("complex_share", "float", f"Share of unit lines in units with McCabe over {COMPLEX_MCCABE}."),
    Column("total_heat", "float", "The sum of the `main` units' heat. Null without history."),
    Column("revisions_last_year", "int", "Revisions of those units in the 365 days up to `as_of`."),
    Column("complex_revision_share", "float", f"Their share in units with McCabe over {COMPLEX_MCCABE}."),
    Column("hard_from", "float", "The setting: a `main` unit is hard from this difficulty on."),
    Column("hard_share", "float", "Share of unit lines in hard units."),
    Column("hard_revision_share", "float", "The share of `revisions_last_year` in hard units."),
    Column("hot_count", "int", "Hot units. Null without history."),
)

_HEAT = (
    _AS_OF,
    Column(
        "heat", "float", "`activity * difficulty`. Null without history, as is all down to `mccabe_change`."
    ),
    Column(
        "activity", "float", "Days on which the unit was added or revised; each counts half after 180 days."
    ),
    Column("revisions", "int", "Commits that modified the unit, less bots', ignored ones and sweeps."),
    Column("revisions_last_year", "int", "Those in the 365 days up to `as_of`."),
    Column("days_last_year", "int", "Days in that year on which the unit was added or revised."),
    Column("fixes", "int", "Revisions whose commit `is_fix`."),
    Column("authors", "int", "People who added or revised the unit, as authors or co-authors."),
    Column("authors_last_year", "int", "Those who did so in the last year."),
    Column("main_author", "text", "Who did so most often."),
    Column("main_author_share", "float", "That person's share of those commits, from 0 to 1."),
    Column("first_changed_at", "time", "When the unit was added."),
    Column("last_changed_at", "time", "When it was last added or revised."),
    Column("loc_change", "int", "`loc` now, less `loc` on the main line a year ago or when added since."),
    Column("mccabe_change", "int", "The same for `mccabe`."),
)

TABLES: dict[str, Table] = {
    "hotspots": Table(
        "a `main` unit in a project's latest `run`",
        (
            Column(
                "rank",
                "int",
                "From 1, across all projects: the hot units first, each part by heat, then difficulty.",
            ),
            Column("project_rank", "int", "The same within the project."),
            *_UNIT,
            *_HEAT,
            Column("why", "text", "Why the unit ranks where it does, in plain figures."),
            _DIFFICULTY,
            Column("difficulty_change", "float", "As `loc_change`, for `difficulty`."),
            Column("is_hard", "bool", "Its difficulty is at least the setting `hard_from`."),
            Column(
                "is_hot",
                "bool",
                "Hard, not accepted, and added or revised in the last year. Null without history.",
            ),
            _TEAM,
            Column(
                "is_accepted", "bool", "An `accept` entry is for the unit, and its limits are not passed."
            ),
            Column(
                "accepted_reason",
                "text",
                "The entry's reason, also once a limit is passed. Null without one.",
            ),
            Column("accepted_up_to", "float", "The highest difficulty that it allows, if it has that limit."),
            Column("accepted_until", "date", "Its last day, if it has one."),
            Column(
                "active_authors",
                "int",
                "Those of its `authors` who are active, as `people` says. Null without history.",
            ),
        ),
    ),
    "projects": Table(
        "a project, with the figures of its latest `run` (without one, of its newest snapshot)",
        (
            _PROJECT,
            _SOURCE,
            Column("ref", "text", "The branch or tag that is followed. Null for the default branch."),
            Column("tags", "texts", "The tags from the list, and its topics on the host."),
            Column("list_file", "text", "The list that named it; a relative path starts at the data folder."),
            _STATUS,
            Column("is_stale", "bool", "The latest `run` failed, so the figures are from an earlier one."),
            Column("is_pinned", "bool", "The latest good `run` had `--at`."),
            Column("has_run", "bool", "A `run` has succeeded. False after backfills alone."),
            Column("last_success_at", "time", "When a run or backfill last succeeded."),
            Column("last_error_at", "time", "When one last failed."),
            Column("last_error", "text", "Why it failed. It stays after a later success."),
            _WARNING,
            *_FIGURES,
            Column(
                "forge", "text", "What its host runs: `github`, `gitlab` or `gitea`. Null if that is unknown."
            ),
            Column("forge_id", "text", "Its id on the host, which outlasts a rename. Null without an `org`."),
            Column("web_url", "text", "Its page, as the host lists it. Null without an `org`."),
        ),
    ),
    "snapshots": Table("a project on a day", (_PROJECT, _SOURCE, *_FIGURES)),
    "files": Table(
        "a file in a snapshot's commit",
        (
            _PROJECT,
            _COMMIT,
            _PATH,
            _LANGUAGE,
            _SCOPE,
            Column("size_bytes", "long", "Null for a submodule or a missing blob."),
            Column("loc", "int", "Lines with code; in a language without a reader, lines that aren't blank."),
            Column("status", "text", "`parsed`, `partial` (read with errors), `skipped` or `failed`."),
            Column("reason", "text", "Why the file is not `parsed`."),
        ),
    ),
    "units": Table("a unit in a snapshot's commit", (*_UNIT, _DIFFICULTY, _TEAM)),
    "commits": Table(
        "a commit in the ancestry of the followed ref, or of the `--at` commit",
        (
            _PROJECT,
            _COMMIT,
            Column("parents", "texts", "The parents' ids, the first parent first."),
            Column("position", "int", "From 1, parents first. A merged branch comes just before its merge."),
            Column("author", "text", "The author's name, after `.mailmap`."),
            Column("author_email", "text", "The author's address, after `.mailmap`."),
            Column("authored_at", "time", "The author date."),
            Column("committed_at", "time", "The commit date."),
            Column("landed_at", "time", "When it reached the first-parent line."),
            Column("subject", "text", "The first line of the message."),
            Column("is_merge", "bool", "It has more than one parent."),
            Column("is_bot", "bool", "`Name <address>` matches the setting `bot_pattern`."),
            Column("is_fix", "bool", "The subject matches the setting `fix_pattern`."),
            Column("is_ignored", "bool", "It is listed in `.git-blame-ignore-revs`."),
            Column("is_sweep", "bool", "It modifies more units than the setting `sweep_units`."),
            Column("is_boundary", "bool", "A shallow clone's history is cut off here."),
            Column("co_authors", "texts", "The other people in `Co-authored-by` lines, after `.mailmap`."),
            Column("co_author_emails", "texts", "Their addresses, in the same order."),
        ),
    ),
    "unit_changes": Table(
        "what one commit did to one unit; a `deleted` row describes the unit as it last was",
        (
            _PROJECT,
            _COMMIT,
            _UNIT_ID,
            Column("kind", "text", "`added`, `modified`, `moved`, `reformatted` or `deleted`."),
            Column("changed_at", "time", "The commit's author date."),
            Column("is_revision", "bool", "`modified`, and not by a bot, an ignored commit or a sweep."),
            _PATH,
            _QUALIFIED,
            _SCOPE,
            _LOC,
            _MCCABE,
            _COGNITIVE,
            _DIFFICULTY,
        ),
    ),
    "main_line": Table(
        "a unit as a first-parent commit leaves it, if it differs from before; its last row up to a day gives "
        "that day's figures, which are null if it is deleted, vendored, generated or in a file that can't be read",
        (
            _PROJECT,
            _COMMIT,
            Column("position", "int", "The commit's `position`. Order a unit's rows by it."),
            Column("landed_on", "date", "The first day whose snapshot is of this commit or a later one."),
            _UNIT_ID,
            Column("kind", "text", "`added`, `changed` or `deleted`."),
            _PATH,
            _NAME,
            _QUALIFIED,
            _LANGUAGE,
            _SCOPE,
            _LOC,
            _MCCABE,
            _COGNITIVE,
            _NESTING,
            _PARAMETERS,
            _CODE_HASH,
            _DIFFICULTY,
        ),
    ),
    "rules": Table(
        "the rules for a project's teams and accepted units, from a day on which they changed on the main line",
        (
            _PROJECT,
            Column("landed_on", "date", "The first day that ended with these rules."),
            Column("listed", "text", "The list's `team`, `teams` and `accept` at the latest run, as JSON."),
            Column(
                "own_file", "text", "The text of `.codeheat.yaml`. Null if there is none that can be read."
            ),
            Column("own_file_blob", "text", "Its id in git."),
            Column("codeowners", "text", "The same for the CODEOWNERS file that counts."),
            Column("codeowners_blob", "text", "Its id in git."),
            Column(
                "codeowners_dialect",
                "text",
                "`github`, `gitlab` or `gitea`. Null where only its text can tell.",
            ),
        ),
    ),
    "coupling": Table(
        "a pair of `hotspots` units in different files that keep changing together; each pair stands once",
        (
            _PROJECT,
            _UNIT_ID,
            _PATH,
            _QUALIFIED,
            Column("other_unit_id", "text", "The other unit's id."),
            Column("other_path", "text", "Its path."),
            Column("other_qualified_name", "text", "Its qualified name."),
            Column("shared_revisions", "int", "Commits that revised both."),
            Column("degree", "float", "Shared revisions over the mean of the two units' revisions, 0 to 1."),
        ),
    ),
    "copies": Table(
        "a non-trivial `hotspots` unit whose code stands more than once, in any project",
        (
            _PROJECT,
            _UNIT_ID,
            Column("code_hash", "long", "The same for all copies of one piece of code."),
            Column("copy_count", "int", "How many units have this code, this one included."),
            Column("project_count", "int", "In how many projects."),
            _PATH,
            _QUALIFIED,
            _START,
            _LOC,
            _MCCABE,
        ),
    ),
    "unit_authors": Table(
        "a person who added or revised a `hotspots` unit, as author or co-author",
        (
            _PROJECT,
            _UNIT_ID,
            *_PERSON,
            Column("commits", "int", "The person's commits that added or revised the unit."),
            Column("revisions", "int", "Those that revised it."),
            Column(
                "share",
                "float",
                "`commits` over all such commits of the unit. One with a co-author counts for both.",
            ),
            Column("last_changed_on", "date", "The day of the last of them."),
            Column("last_commit_sha", "text", "Its id."),
            Column("is_main_author", "bool", "The person is the unit's `main_author`."),
        ),
    ),
    "people": Table(
        "an author of a project, up to the commit of its latest `run`",
        (
            _PROJECT,
            *_PERSON,
            Column("last_commit_on", "date", "The day of the person's last commit to any project."),
            Column("is_departed", "bool", "The setting `departed` names the person."),
            Column(
                "is_active",
                "bool",
                "Not departed, and with a commit in the 180 days up to the newest `as_of`.",
            ),
        ),
    ),
    "author_aliases": Table(
        "a name and address in those commits, and the person whom it is taken for",
        (
            _PROJECT,
            Column("name", "text", "As in `author` or `co_authors` of `commits`."),
            Column("email", "text", "The address that stands with it there."),
            *_PERSON,
            Column(
                "last_commit_on", "date", "The day of the project's last commit with this name and address."
            ),
        ),
    ),
    "runs": Table(
        "a project in a run or backfill",
        (
            _PROJECT,
            Column("run_id", "text", "The id of Prefect's flow run."),
            Column("command", "text", "`run` or `backfill`."),
            Column("started_at", "time", "When work on the project began."),
            _STATUS,
            Column("error", "text", "The cause of a failure, in one line."),
            _WARNING,
            Column("commit_sha", "text", "The commit of the last snapshot written."),
            Column("snapshots_written", "int", "Snapshots written."),
            Column("files_parsed", "int", "File versions parsed."),
            Column("files_reused", "int", "File versions whose results were stored already."),
            Column("clone_seconds", "float", "Time to clone or fetch, by the clock."),
            Column("history_seconds", "float", "Time to follow the units through history."),
            Column("extract_seconds", "float", "Time to build, rank and store the snapshots."),
            Column("export_seconds", "float", "Time to write the project's exports."),
            Column("total_seconds", "float", "Time in all."),
        ),
    ),
}

SOURCES = Table(
    "the text of a `hotspots` unit; private, so that exports and the report need no clone",
    (_PROJECT, _UNIT_ID, Column("source", "text", "The unit's lines, with no final newline.")),
)
