"""A unit's story: its commits, those that made it hard, its authors and relatives, and the texts to copy."""

from collections.abc import Mapping

from codeheat.exports.accept import accept_entries
from codeheat.exports.text import markdown_code, place
from codeheat.forges.links import Site
from codeheat.queries.database import Connection, Row, stream
from codeheat.queries.unit_details import STEPS, WHOM_TO_ASK_FIRST
from codeheat.report.privacy import Mask
from codeheat.report.section import Section, fill

_MANY_PROJECTS = 50
_RELATIVES = 8
_CAUSES = 3
_OF_THE_UNIT = (
    *("project", "commit_sha", "path", "cell", "start_line", "qualified_name"),
    *("difficulty", "is_hard", "is_hot", "is_accepted", "why"),
)

# `lasting` is the least difficulty from a step on, so a rise that was undone made nothing hard. Of the commits that
# landed in one step, the first that took the unit furthest is named.
_HISTORIES = f"""
WITH wanted AS MATERIALIZED (
    SELECT n, unit_id, {", ".join(_OF_THE_UNIT)} FROM picked WHERE n < $count
), spellings AS (
    SELECT project, name AS author, min(author) AS person FROM author_aliases
    GROUP BY project, name HAVING person = max(author_aliases.author)
), touches AS MATERIALIZED (
    SELECT * EXCLUDE (commit_sha, author, person, subject), left(commit_sha, 12) AS sha,
        if($authors, left(coalesce(person, author), 80), NULL) AS author,
        if($authors, left(subject, 160), NULL) AS subject,
        row_number() OVER newest_first AS back,
        min(if(is_main_line, position, NULL)) OVER newest_first AS step,
        min(difficulty) OVER newest_first AS lasting
    FROM ({STEPS}) JOIN (SELECT n, project, unit_id, is_hard FROM wanted) USING (project, unit_id)
    LEFT JOIN spellings USING (project, author)
    WINDOW newest_first AS (PARTITION BY n ORDER BY position DESC)
), logs AS (
    SELECT n, count(*) AS commit_count,
        list((sha, landed_on, kind, is_revision, is_fix, difficulty, author, subject) ORDER BY back)
            FILTER (back <= $commits) AS commits,
        list((landed_on, loc, difficulty) ORDER BY position) FILTER (difficulty IS NOT NULL) AS curve
    FROM touches GROUP BY n
), rises AS (
    SELECT n, step, max(landed_on) AS landed_on, max(difficulty) AS after,
        lag(after) OVER in_order AS before,
        round(min(lasting) - lag(min(lasting), 1, 0) OVER in_order, 1) AS rise,
        arg_max((sha, author, subject), (coalesce(own_difficulty, 0), -position)) AS made_by
    FROM touches WHERE is_hard GROUP BY n, step HAVING after IS NOT NULL
    WINDOW in_order AS (PARTITION BY n ORDER BY step)
), causes AS (
    SELECT n, min_by((made_by, landed_on, before, after), (-rise, step), {_CAUSES}) AS causes
    FROM rises WHERE rise >= 1 GROUP BY n
), authorship AS (
    SELECT n, list((left(author, 80), commits, is_active, last_changed_on) ORDER BY {WHOM_TO_ASK_FIRST})
        [:{_RELATIVES}] AS authors
    FROM unit_authors JOIN people USING (project, author, author_email)
    JOIN (SELECT n, project, unit_id FROM wanted) USING (project, unit_id) WHERE $authors GROUP BY n
), pairs AS (
    SELECT project, unit_id, other_unit_id, other_qualified_name, other_path, shared_revisions, degree FROM coupling
    UNION ALL
    SELECT project, other_unit_id, unit_id, qualified_name, path, shared_revisions, degree FROM coupling
), coupled AS (
    SELECT n, count(*) AS coupled_count,
        min_by({{unit_id: other_unit_id, name: left(other_qualified_name, 300), path: left(other_path, 1000),
            shared: shared_revisions, degree: round(degree, 2)}}, (-degree, other_unit_id), {_RELATIVES}) AS coupled
    FROM pairs JOIN wanted USING (project, unit_id) GROUP BY n
), own_code AS (
    SELECT n, code_hash, copy_count FROM copies JOIN wanted USING (project, unit_id)
), families AS (
    SELECT code_hash,
        min_by({{project: project, unit_id: unit_id, name: left(qualified_name, 300), path: left(path, 1000)}},
        (project, path, unit_id), {_RELATIVES + 1}) AS copies
    FROM copies SEMI JOIN own_code USING (code_hash) GROUP BY code_hash
)
SELECT {", ".join(_OF_THE_UNIT)},
    commit_count, commits, curve, causes, authors, coupled_count, coupled, copy_count, copies
FROM wanted LEFT JOIN logs USING (n) LEFT JOIN causes USING (n) LEFT JOIN authorship USING (n)
LEFT JOIN coupled USING (n) LEFT JOIN own_code USING (n) LEFT JOIN families USING (code_hash)
ORDER BY n
"""


def commits_a_unit(project_count: int) -> int:
    """Many projects get shorter lists, so that more units of each have one."""
    return 10 if project_count > _MANY_PROJECTS else 200


def histories(db: Connection, count: int, sites: Mapping[str, Site | None], mask: Mask) -> Section:
    """Subjects go with the authors: they name people in ways that no pattern finds."""

    def story(row: Row) -> Row:
        shown = mask(row)
        # An entry with a masked name would match no unit.
        can_accept = (
            row["is_hard"] and not row["is_accepted"] and shown["qualified_name"] == row["qualified_name"]
        )
        limits = {f"{row['path']}:{row['qualified_name']}": row["difficulty"]}
        return {name: value for name, value in shown.items() if name not in _OF_THE_UNIT} | {
            "summary": _summary(shown, sites[row["project"]]),
            "accept": accept_entries(limits) if can_accept else None,
        }

    parameters = {"count": count, "commits": commits_a_unit(len(sites)), "authors": mask.contents.authors}
    return fill("histories", map(story, stream(db, _HISTORIES, parameters)))


def _summary(unit: Row, site: Site | None) -> str:
    """Markdown for a ticket."""
    name = markdown_code(unit["qualified_name"])
    if site:
        line = unit["start_line"] if unit["cell"] is None else None
        name = f"[{name}]({site.file(unit['commit_sha'], unit['path'], line)})"
    states = (("hot", unit["is_hot"]), ("accepted", unit["is_accepted"]), ("hard", unit["is_hard"]))
    state = next((word for word, holds in states if holds), "not hard")
    why = unit["why"] or f"difficulty {unit['difficulty']}"
    where = f"{markdown_code(unit['project'])}, {markdown_code(place(unit))}"
    return f"{name} ({where}) is {state}.\n{why[0].upper()}{why[1:]}.\n"
