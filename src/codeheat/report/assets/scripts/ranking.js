// The head of a list of units, and how far such a list can be trusted when only some are embedded.

import { GROUPS, HARD_FROM, PROJECTS, UNITS } from "./data.js";
import { h } from "./dom.js";
import { filteredProjects } from "./figures.js";
import { passing } from "./filters.js";
import { counted, decimal, sentence, tenths } from "./format.js";
import { grouped, largest, sum } from "./lists.js";
import { card, choice, chosen, command, meters, moreLink, nothing, unitLink, whereabouts } from "./parts.js";
import { linkTo, listHref } from "./route.js";
import { paging, rowCount } from "./table.js";

const TOP_UNITS = 8;
const MOST_LEADERS = 25;
const SPREADS = [
  ["", "Overall"],
  ["project", "One per project"],
];

/** Tells whether no missing unit of these groups would come before a unit, best first by `key`. Null if unknown. */
export function exactness(groups, key) {
  const incomplete = groups.filter((group) => group.missing_rank != null);
  if (key === "rank") {
    const firstMissing = incomplete.reduce((least, group) => Math.min(least, group.missing_rank), Infinity);
    return (unit) => unit.rank < firstMissing;
  }
  if (!incomplete.length) return () => true;
  if (!(`missing_${key}` in incomplete[0])) return null;
  const bound = largest(incomplete, (group) => group[`missing_${key}`]);
  return (unit) => unit[key] >= bound;
}

/** What a list of top units holds, and what it is called. Only hot units are ever called so. */
function topList(units, hotTitle) {
  const explained = (text) => [text, " ", h("a", { href: linkTo("about") }, "How heat is computed")];
  const hot = units.filter((unit) => unit.is_hot);
  if (hot.length)
    return { title: hotTitle, note: explained("Hard to read, and changed in the last year."), listed: hot };
  if (units.every((unit) => unit.heat == null)) {
    const note = "Read without history, so these are ranked by their difficulty alone.";
    return { title: "Most difficult units", note, listed: units };
  }
  const listed = units.filter((unit) => unit.is_hard);
  const why = listed.length
    ? "These units are hard to read, but each is accepted, or not known to have changed in the last year."
    : `No unit is both hard to read, with a difficulty of ${HARD_FROM}, and changed in the last year.`;
  return { title: "Nothing is hot", note: explained(why), listed };
}

/** Each unit has its heat, by which it is ranked; or its difficulty, if none has history. */
function rankedList(units) {
  const [key, format] = units.some((unit) => unit.heat != null) ? ["heat", decimal] : ["difficulty", tenths];
  const meterOf = meters(units, key, format);
  const item = (unit, index) =>
    h(
      "li",
      h("span.rank", String(index + 1)),
      h("div.about", unitLink(unit), whereabouts(unit), unit.why && h("div.why", sentence(unit.why))),
      h("div.amount", meterOf(unit), h("span", key)),
    );
  return units.length > 0 && h("ol.ranking", units.map(item));
}

/** Accounts for the projects that a list of one unit per project lacks. */
function othersNote(leaders) {
  const listed = new Set(leaders.map((unit) => unit.project));
  const others = filteredProjects().filter(({ name }) => !listed.has(name));
  const unseen = others.filter((project) => project.has_run && project.hot_count > 0).length;
  const have = (count, what) =>
    count > 0 && `${counted(count, "other project")} ${count === 1 ? "has" : "have"} ${what}. `;
  const sentences = [
    have(unseen, "hot units that are not embedded"),
    have(others.length - unseen, "no such unit"),
  ];
  return h("p.note.caveat", sentences);
}

/** The first units under the filters. */
export function hottestCard(hotTitle = "Hottest units") {
  const [units, groups] = [UNITS.filter(passing()), GROUPS.filter(passing())];
  const lacksHot = sum(groups, (group) => group.hot_count) > 0 && !units.some((unit) => unit.is_hot);
  if (!units.length || lacksHot) return card("Top units", {}, noUnits());
  const { title, note, listed } = topList(units, hotTitle);
  const leaders = [...grouped(listed, (unit) => [unit.project]).values()].map(([first]) => first);
  const canSpread = leaders.length > 1;
  const isSpread = canSpread && chosen("top", SPREADS);
  const isExact = exactness(groups, "rank");
  const top = isSpread
    ? leaders
    : listed.filter((unit, index) => index === 0 || isExact(unit)).slice(0, TOP_UNITS);
  const shown = top.slice(0, rowCount(MOST_LEADERS));
  const action = h(
    "div.actions",
    canSpread && choice("top", "Which units", SPREADS),
    moreLink(listHref("units"), "All units"),
  );
  return card(
    title,
    { note, action },
    rankedList(shown),
    paging(shown.length, top.length, "project"),
    isSpread ? othersNote(leaders) : null,
  );
}

export function noUnits() {
  if (!PROJECTS.length)
    return nothing("There are no projects yet. Start with ", command("codeheat run URL_OR_FOLDER"), ".");
  if (GROUPS.some(passing()))
    return nothing("These units are not embedded. ", command("codeheat top"), " lists them.");
  const projects = filteredProjects();
  if (!projects.length) return nothing("No unit matches.");
  if (projects.some((project) => project.has_run)) return nothing("No units were found in the main code.");
  return nothing("No units are ranked yet: that takes a successful ", command("codeheat run"), ".");
}
