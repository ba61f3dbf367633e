// The figures of projects, teams and groups under the filters: sums of what the file holds.

import { GROUPS, META, MOVES, NO_TEAM, PROJECT_NAMED, PROJECTS, teamName } from "./data.js";
import { passesProject, passing } from "./filters.js";
import { counted } from "./format.js";
import { distinct, grouped, ratio, sum } from "./lists.js";
import { period } from "./period.js";
import { filters } from "./route.js";

const totalOf = (rows, key) => (rows.some((row) => row[key] != null) ? sum(rows, (row) => row[key]) : null);

/** A project's figures, from some rows of `GROUPS`. */
function figuresOf(groups) {
  const total = (key) => totalOf(groups, key);
  const shares = (key) =>
    groups[0][key].map((_, band) =>
      ratio(
        sum(groups, (group) => group[key][band]),
        total("loc"),
      ),
    );
  return {
    unit_count: total("unit_count"),
    unit_loc: total("loc"),
    mccabe_bands: shares("mccabe_lines"),
    size_bands: shares("size_lines"),
    hard_share: ratio(total("hard_lines"), total("loc")),
    hot_count: total("hot_count"),
    total_heat: total("total_heat"),
    revisions_last_year: total("revisions_last_year"),
    hard_revision_share: ratio(total("hard_revisions"), total("revisions_last_year")),
  };
}

/** Several projects as one: each share is weighted by what it is a share of. */
export function combined(projects) {
  const mean = (share, weight) =>
    ratio(
      sum(projects, (p) => share(p) * p[weight]),
      sum(projects, (p) => p[weight]),
    );
  const bands = (key) => META.bands[key].map((_, index) => mean((p) => p[key]?.[index], "unit_loc"));
  const counts = ["unit_count", "unit_loc", "loc", "hot_count", "total_heat", "revisions_last_year"];
  return {
    ...Object.fromEntries(counts.map((key) => [key, totalOf(projects, key)])),
    mccabe_bands: bands("mccabe_bands"),
    size_bands: bands("size_bands"),
    hard_share: mean((p) => p.hard_share, "unit_loc"),
    hard_revision_share: mean((p) => p.hard_revision_share, "revisions_last_year"),
  };
}

const movesOf = (within) => MOVES.filter((move) => move.period === period().name).filter(passing(within));

/** The projects that pass the filters. With a language or a team, the figures are those of its units alone. */
export function filteredProjects(within = filters()) {
  const projects = PROJECTS.filter((project) => passesProject(project.name, within));
  return withFigures(projects, GROUPS.filter(passing(within)), movesOf(within), within);
}

/** `groups` and `moves` are the rows that pass the filters `within`. */
function withFigures(projects, groups, moves, within) {
  const [groupsIn, movesIn] = [groups, moves].map((rows) => grouped(rows, (row) => [row.project]));
  const { covered, other_settings } = period();
  return projects
    .map((project) =>
      within.language || within.team ? partOf(project, groupsIn.get(project.name), within) : project,
    )
    .filter(Boolean)
    .map((project) => {
      const moved = {
        ...project,
        moves: covered.has(project.name) && !project.isWhole ? (movesIn.get(project.name) ?? []) : null,
        hasOtherSettings: other_settings.has(project.name),
      };
      return Object.assign(moved, { trend: trendOf([moved]) });
    });
}

function partOf(project, groups, { language, team }) {
  if (groups) return { ...project, ...figuresOf(groups) };
  // Backfills alone give no figures by language.
  return !project.has_run && !team && project.main_language === language
    ? { ...project, isWhole: true }
    : null;
}

/** How edits moved the share of lines in hard units in the period, in those of the projects that it covers; null for none. */
export function trendOf(projects) {
  const covered = projects.filter((project) => project.moves && project.unit_loc);
  if (!covered.length) return null;
  const alike = covered.filter((project) => !project.hasOtherSettings);
  const moved = (key) =>
    sum(
      alike.flatMap((project) => project.moves),
      (move) => move[key],
    );
  const lines = sum(alike, (project) => project.unit_loc);
  const hard = sum(alike, (project) => Math.round(project.hard_share * project.unit_loc));
  const before = ratio(hard - moved("hard_loc"), lines - moved("loc"));
  const remarks = [
    alike.length < covered.length && "settings changed",
    moved("rescoped_loc") > 0 && `scope of ${counted(moved("rescoped_loc"), "line")} changed`,
    alike.length > 0 && alike.length < projects.length && `${alike.length} of ${projects.length} projects`,
  ];
  return { change: before == null ? null : hard / lines - before, remarks: remarks.filter(Boolean) };
}

/** A row for each team that has units under the filters. */
export function filteredTeams(within = filters()) {
  const byTeam = (rows) => grouped(rows, (row) => [row.team]);
  const moves = byTeam(movesOf(within));
  return [...byTeam(GROUPS.filter(passing(within)))].map(([team, groups]) => {
    const own = distinct(groups.map((group) => group.project)).map((name) => PROJECT_NAMED.get(name));
    const projects = withFigures(own, groups, moves.get(team) ?? [], { team });
    return { team, name: teamName(team), projects, ...figuresOf(groups), trend: trendOf(projects) };
  });
}

/** With fewer revisions or units than this, a share is mostly chance. */
export const ENOUGH = 20;
export const isChance = (row, key) => key === "hard_revision_share" && row.revisions_last_year < ENOUGH;

/** A function from a row to its place from the top, or null. Figures that look the same in `format` share a place. */
export function places(rows, key, format) {
  const hasPlace = (row) => row[key] != null && row.team !== NO_TEAM && !isChance(row, key);
  const shown = rows
    .filter(hasPlace)
    .map((row) => row[key])
    .sort((a, b) => b - a)
    .map(format);
  return (row) => {
    if (!hasPlace(row) || shown.length < 2) return null;
    const text = format(row[key]);
    const place = shown.indexOf(text) + 1;
    return { place, count: shown.length, isShared: shown[place] === text };
  };
}
