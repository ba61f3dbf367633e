// The data that the file holds, unpacked.

import { capitalised } from "./format.js";
import { distinct, largest, once } from "./lists.js";

/** The bytes in an element that holds them as gzip in base64. */
export function unpacked(element) {
  const text = atob(element.textContent);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

const tableElements = [...document.querySelectorAll("[id^=data-]:not(#data-plotly)")];
const JSON_BYTES = new Map(
  await Promise.all(tableElements.map(async (each) => [each.id, await unpacked(each)])),
);
const readJson = (name) => JSON.parse(new TextDecoder().decode(JSON_BYTES.get(`data-${name}`)));

/** What stands for no team, in the rows and in the address. */
export const NO_TEAM = "(none)";

function record(columns, values) {
  const row = {};
  for (let index = 0; index < columns.length; index++) row[columns[index]] = values[index];
  if (row.team === null) row.team = NO_TEAM;
  return row;
}

function records(name) {
  const { columns, rows } = readJson(name);
  return rows.map((values) => record(columns, values));
}

/** A function from a project's name to its list in a table that has one row a project. */
function listsOf(name, list, columns) {
  const byProject = once(() => new Map(records(name).map((row) => [row.project, row[list]])));
  return (project) => (byProject().get(project) ?? []).map((values) => record(columns, values));
}

export const META = readJson("meta");
export const PROJECTS = records("projects");
export const PROJECT_NAMED = new Map(PROJECTS.map((project) => [project.name, project]));

/** The units' sums for each project, language and team. */
export const GROUPS = records("groups");
export const CHANGES = records("changes").sort((a, b) => a.overall - b.overall);
export const CHANGE_COUNTS = records("change_counts");
export const MOVES = records("moves");

/** Best rank first. `n` is the unit's index in `histories()` and `sources()`. */
export const UNITS = records("units")
  .map((unit, n) => Object.assign(unit, { n }))
  .sort((a, b) => a.rank - b.rank);
const unitKey = (project, id) => `${project}\n${id}`;
const UNIT_BY_KEY = new Map(UNITS.map((unit) => [unitKey(unit.project, unit.unit_id), unit]));
export const findUnit = (project, id) => UNIT_BY_KEY.get(unitKey(project, id));

export const histories = once(() => records("histories"));
export const sources = once(() => records("sources"));
export const reviews = once(() => records("reviews"));
export const filesOf = listsOf("files", "files", ["path", "loc", "unit_count", "heat", "difficulty"]);
export const foldersOf = listsOf(
  "folders",
  "folders",
  "path loc unit_count hard_count hot_count hot_heat difficulty".split(" "),
);
/** Oldest first. */
export const snapshotsOf = listsOf(
  "trends",
  "points",
  "as_of hard_share hard_revision_share total_heat loc hot_count unit_loc revisions_last_year break".split(
    " ",
  ),
);

export const HAS_HEAT = PROJECTS.some((project) => project.total_heat != null);
export const HAS_CHANGES = Object.values(META.periods).some((each) => each.compared.length > 0);
export const HAS_TEAMS = GROUPS.some((group) => group.team !== NO_TEAM);
export const TAGS = distinct(PROJECTS.flatMap((project) => project.tags ?? []));
export const teamName = (team) => (team === NO_TEAM ? "No team" : team);

export const THRESHOLDS = distinct(PROJECTS.map((project) => project.hard_from));
/** In words, the difficulty from which a unit is hard. Projects may have been measured with different settings. */
export const HARD_FROM = THRESHOLDS.length
  ? `${THRESHOLDS.join(" or ")} or more`
  : "at least the setting hard_from";

/** The top of a scale of heat or difficulty. It has a floor, so that the worst of easy code looks mild. */
export const scaleTop = (rows, key) =>
  Math.max(
    largest(rows, (row) => row[key]),
    3 * THRESHOLDS[0],
  );

/** A link to the unit's lines at the ranked commit, or null. A notebook's lines can't be linked to. */
export function permalink(unit) {
  const { site } = PROJECT_NAMED.get(unit.project);
  if (!site) return null;
  const path = unit.path.split("/").map(encodeURIComponent).join("/");
  const lines = `#L${unit.start_line}-${site.forge === "gitlab" ? "" : "L"}${unit.end_line}`;
  return `${site.files}${path}${unit.cell == null ? lines : ""}`;
}

export const forgeName = ({ site }) =>
  ({ github: "GitHub", gitlab: "GitLab" })[site.forge] ?? capitalised(site.forge);
