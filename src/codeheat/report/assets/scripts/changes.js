// Hard units that are new, worse, better, gone or excluded in the period.

import { CHANGE_COUNTS, CHANGES, HAS_CHANGES, HAS_HEAT } from "./data.js";
import { h, lazyDetails } from "./dom.js";
import { filteredProjects } from "./figures.js";
import { filterNote, passing, searched, unitText } from "./filters.js";
import { capitalised, counted, day, decimal, sentence, signed, tenths, whole } from "./format.js";
import { distinct, sum } from "./lists.js";
import {
  card,
  cautions,
  choice,
  chosen,
  command,
  heading,
  moreLink,
  movement,
  nothing,
  unitLink,
  whereabouts,
} from "./parts.js";
import { PERIODS, period, periodChoice } from "./period.js";
import { address, listHref, route } from "./route.js";
import { figureColumn, pagedTable, sorted, sorting } from "./table.js";

const KINDS = ["new", "worse", "better", "gone", "excluded"];
const TOP_CHANGES = 5;
const TOP_NEW = 2;
const MOST_CAVEATS = 5;
const kindBadge = (change) => h(`span.kind.${change.change}`, change.change);

/** Those of a period that pass the filters. */
const inView = (rows, { name } = period()) => rows.filter((row) => row.period === name).filter(passing());

const ofKind = (rows, kind) => rows.filter(({ change }) => !kind || change === kind);
const countOf = (kind, when) => sum(ofKind(inView(CHANGE_COUNTS, when), kind), (row) => row.count);

function fromTo(before, after, shown = whole) {
  if (before == null || after == null || before === after) return shown(after ?? before);
  return h("span.from-to", h("span.faint", `${shown(before)} → `), shown(after));
}

const difficultyRise = (change) => (change.difficulty ?? 0) - (change.difficulty_before ?? 0);
const difficultyFromTo = (change) => fromTo(change.difficulty_before, change.difficulty, tenths);

/** What limits a comparison of these projects, a sentence for each cause. */
export function caveats(sentences, projects) {
  const names = new Set(projects.map(({ name }) => name));
  const found = Object.entries(sentences)
    .map(([text, about]) => [text, about.filter((name) => names.has(name))])
    .filter(([, affected]) => affected.length > 0);
  const note = ([text, affected]) => {
    const which = affected.length > 2 ? counted(affected.length, "project") : affected.join(" and ");
    return h("p.note.caveat", sentence(text), names.size > 1 && `: ${which}`, ".");
  };
  const rest = found.slice(MOST_CAVEATS);
  return [
    found.slice(0, MOST_CAVEATS).map(note),
    rest.length > 0 && lazyDetails(counted(rest.length, "more note"), () => rest.map(note)),
  ];
}

/** The days from which these projects were compared. Without history they are those of snapshots. */
function firstDays(projects) {
  const { compared } = period();
  return distinct(projects.map(({ name }) => compared.get(name)));
}

/** Names no day from which nothing was compared. */
function withSince(title, projects) {
  const days = firstDays(projects);
  const first = days.length === 1 ? days[0] : days.find((date) => date === period().since);
  return first ? `${title} since ${day(first)}` : title;
}

/** With a link to the shortest period that has changes of these kinds. */
function noChanges(kinds, projects) {
  const count = (when) => sum(kinds, (kind) => countOf(kind, when));
  const longer = PERIODS.slice(PERIODS.indexOf(period()) + 1).find(count);
  const href = longer && address(route.view, { ...route.params, period: longer.name });
  const what = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(kinds);
  return nothing(
    firstDays(projects).length ? `No hard unit is ${what}. ` : "No comparison could be made. ",
    longer && moreLink(href, `${whole(count(longer))} in the last ${longer.name}`),
  );
}

/** Some places are kept for new units. */
function topBadChanges(changes) {
  const added = ofKind(changes, "new");
  const worse = ofKind(changes, "worse").slice(0, TOP_CHANGES - Math.min(TOP_NEW, added.length));
  return [...worse, ...added].slice(0, TOP_CHANGES);
}

export function worseCard() {
  if (!HAS_CHANGES) return null;
  const projects = filteredProjects();
  const changes = topBadChanges(inView(CHANGES));
  const counts = KINDS.filter((kind) => countOf(kind)).map((kind) => `${whole(countOf(kind))} ${kind}`);
  const item = (change) =>
    h(
      "li",
      h("div.about", unitLink(change), whereabouts(change)),
      h("div.amount", kindBadge(change), h("span", "Difficulty ", h("strong", difficultyFromTo(change)))),
    );
  const none = () =>
    countOf("new") + countOf("worse")
      ? nothing("These changes are not embedded.")
      : noChanges(["new", "worse"], projects);
  return card(
    withSince("New or worse", projects),
    { note: counts.join(" · "), action: counts.length > 0 && moreLink(listHref("changes"), "All changes") },
    h("div.toolbar", periodChoice()),
    changes.length ? h("ul.brief", changes.map(item)) : none(),
    caveats(period().caveats, projects),
  );
}

const CHANGE_COLUMNS = [
  {
    key: "change",
    title: "Kind",
    isText: true,
    value: (change) => String(KINDS.indexOf(change.change)),
    cell: kindBadge,
  },
  {
    key: "name",
    title: "Unit",
    isText: true,
    classes: "lead",
    value: (change) => change.name,
    cell: (change) => [unitLink(change), whereabouts(change)],
  },
  {
    key: "difficulty",
    title: "Difficulty",
    value: (change) => change.difficulty ?? change.difficulty_before,
    cell: difficultyFromTo,
  },
  {
    key: "rise",
    title: "Change in difficulty",
    hint: "Sorted by its size, up or down",
    value: (change) => (change.change === "excluded" ? null : Math.abs(difficultyRise(change))),
    cell: (change) =>
      change.change === "excluded"
        ? h("span.faint", `none: now ${change.scope}`)
        : movement(signed(difficultyRise(change), tenths)),
  },
  {
    key: "loc",
    title: "Lines",
    value: (change) => change.loc ?? change.loc_before,
    cell: (change) => fromTo(change.loc_before, change.loc),
  },
  HAS_HEAT && figureColumn("heat", "Heat today", { cell: (change) => decimal(change.heat) }),
].filter(Boolean);

export function changesView() {
  const projects = filteredProjects();
  const options = ["", ...KINDS].map((each) => [
    each,
    `${capitalised(each || "all")} ${whole(countOf(each))}`,
  ]);
  const kind = chosen("kind", options);
  const embedded = ofKind(inView(CHANGES), kind);
  const total = countOf(kind);
  const order = sorting(CHANGE_COLUMNS, "rise");
  const changes = sorted(searched(embedded, unitText), order);
  const empty = () =>
    total
      ? nothing(`No ${embedded.length < total ? "embedded " : ""}change matches.`)
      : noChanges(kind ? [kind] : KINDS, projects);
  return [
    heading(
      withSince("Changes", projects),
      "A hard unit is worse or better if its difficulty moved by 1 or more, and excluded if it is no longer main code",
      filterNote(),
    ),
    cautions(projects),
    embedded.length < total &&
      h(
        "p.subset",
        `The report embeds the top ${whole(embedded.length)} of these ${counted(total, "change")}. `,
        command(`codeheat changes --since ${period().since}`),
        " reaches them all.",
      ),
    h(
      "section.card",
      HAS_CHANGES && h("div.toolbar", choice("kind", "Kind of change", options), periodChoice()),
      changes.length ? pagedTable("Changes", CHANGE_COLUMNS, changes, order) : empty(),
      caveats(period().caveats, projects),
    ),
  ];
}
