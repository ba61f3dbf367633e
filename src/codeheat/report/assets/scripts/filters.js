// The filters and the search: their controls, and what passes them.

import { GROUPS, NO_TEAM, PROJECT_NAMED, PROJECTS, TAGS, teamName } from "./data.js";
import { byId, h, joined, setProperties } from "./dom.js";
import { capitalised, languageName } from "./format.js";
import { distinct } from "./lists.js";
import { address, amend, FILTER_NAMES, filters, go, linkTo, readRoute, route, update } from "./route.js";

const FILTERS = [
  { name: "team", all: "All teams", values: distinct(GROUPS.map((group) => group.team)), labelOf: teamName },
  { name: "tag", all: "All tags", values: TAGS },
  {
    name: "language",
    all: "All languages",
    values: distinct([...GROUPS.map((group) => group.language), ...PROJECTS.map((p) => p.main_language)]),
    labelOf: languageName,
  },
  { name: "project", all: "All projects", values: distinct(PROJECTS.map((project) => project.name)) },
];
/** A longer menu is of no use. The search, and the page of a project or team, lead to the same lists. */
const MOST_OPTIONS = 1000;
const LIST_VIEWS = ["units", "changes", "projects", "teams"];

export function passesProject(name, { tag, project }) {
  return (!project || name === project) && (!tag || (PROJECT_NAMED.get(name).tags ?? []).includes(tag));
}

/** A test for units, changes and groups. */
export function passing(within = filters()) {
  const { language, team } = within;
  return (row) =>
    (!language || row.language === language) &&
    (!team || row.team === team) &&
    passesProject(row.project, within);
}

/** The rows whose text has every word of the search. */
export function searched(rows, textOf) {
  const words = (route.params.q ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return rows;
  return rows.filter((row) => {
    const text = textOf(row).toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

export const unitText = (unit) => `${unit.name} ${unit.path} ${unit.project}`;

export function buildFilters() {
  const isOffered = ({ name, values }) =>
    values.length > (name === "tag" ? 0 : 1) && values.length <= MOST_OPTIONS;
  const selects = FILTERS.filter(isOffered).map(filterSelect);
  const search = h("input", {
    id: "search",
    type: "search",
    autocomplete: "off",
    spellcheck: "false",
    oninput: onSearch,
  });
  byId("filters").append(...selects, search);
}

function filterSelect({ name, all, values, labelOf = String }) {
  const isFiltered = () => route.view === "overview" || LIST_VIEWS.includes(route.view);
  const onchange = ({ target: { value } }) =>
    isFiltered() ? update({ [name]: value }) : go(linkTo("units", { [name]: value }));
  return h(
    "select",
    { id: `filter-${name}`, "aria-label": capitalised(name), onchange },
    h("option", { value: "" }, all),
    values.map((value) => h("option", { value }, labelOf(value))),
  );
}

function onSearch({ target: { value } }) {
  if (LIST_VIEWS.includes(readRoute().view)) amend({ q: value });
  else go(linkTo("units", { q: value }));
}

export function showFilters() {
  for (const name of FILTER_NAMES) {
    const select = byId(`filter-${name}`);
    if (!select) continue;
    select.value = route.params[name] ?? "";
    select.classList.toggle("is-set", Boolean(route.params[name]));
  }
  const search = byId("search");
  const label = `Search ${LIST_VIEWS.includes(route.view) ? route.view : "units"}`;
  setProperties(search, { placeholder: label, "aria-label": label });
  if (search.value !== (route.params.q ?? "")) search.value = route.params.q ?? "";
}

/** Names the filters in force, with a way to clear them. */
export function filterNote() {
  const { team, tag, language, project, file } = route.params;
  const whose = team === NO_TEAM ? "units with no team" : team && `team ${team}`;
  const names = joined([whose, tag && `tag ${tag}`, language && languageName(language), project, file], ", ");
  const cleared = Object.fromEntries([...FILTER_NAMES, "file"].map((name) => [name, null]));
  const href = address(route.view, { ...route.params, ...cleared });
  return names.length > 0 && h("span.filtered", "Only ", names, " ", h("a", { href }, "Clear"));
}
