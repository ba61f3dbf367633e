// The table of units, which says how far it can be trusted when only some are embedded.

import { filesOf, GROUPS, HAS_HEAT, UNITS } from "./data.js";
import { h } from "./dom.js";
import { filteredProjects } from "./figures.js";
import { filterNote, passing, searched, unitText } from "./filters.js";
import { counted, NONE, signed, tenths, whole } from "./format.js";
import { sum } from "./lists.js";
import {
  cautions,
  choice,
  chosen,
  command,
  heading,
  meters,
  movement,
  nothing,
  stateBadge,
  unitLink,
  whereabouts,
} from "./parts.js";
import { exactness, noUnits } from "./ranking.js";
import { route } from "./route.js";
import { figureColumn, pagedTable, sorted, sorting, spanningRow, tableRow } from "./table.js";

const STATES = [
  ["", "All"],
  ["hot", "Hot"],
  ["hard", "Hard"],
  ["accepted", "Accepted"],
].filter(([state]) => !state || UNITS.some((unit) => unit[`is_${state}`]));

function unitColumns(units) {
  const about = (unit) => [unitLink(unit), " ", stateBadge(unit), whereabouts(unit)];
  const yearsChange = ({ difficulty_change: change }) =>
    movement(change == null ? NONE : signed(change, tenths));
  const withHistory = (...columns) => (HAS_HEAT ? columns : []);
  return [
    figureColumn("rank", "Rank", { ascends: true, classes: "rank", hint: "Among all units of all projects" }),
    { key: "name", title: "Unit", isText: true, classes: "lead", value: (unit) => unit.name, cell: about },
    figureColumn("difficulty", "Difficulty", {
      cell: (unit) => h("b", tenths(unit.difficulty)),
      hint: "Cognitive complexity, plus 1 for every 10 lines",
    }),
    ...withHistory(
      figureColumn("days_last_year", "Days changed in the last year", {
        classes: "wordy",
        hint: "Days in the last year on which it was added or revised",
      }),
      figureColumn("heat", "Heat", { cell: meters(units, "heat") }),
      figureColumn("difficulty_change", "Change in difficulty in the last year", {
        cell: yearsChange,
        isMinor: true,
        classes: "wordy",
        hint: "Its difficulty now, less that of a year ago or of when it was added",
      }),
    ),
    figureColumn("cognitive", "Cognitive complexity", {
      hint: "Nested decisions count more",
      isMinor: true,
    }),
    figureColumn("mccabe", "McCabe index", { hint: "1, plus the decisions in the unit", isMinor: true }),
    figureColumn("loc", "Lines"),
    ...withHistory(
      figureColumn("authors", "Authors", { isMinor: true }),
      figureColumn("active_authors", "Authors still active", { isMinor: true }),
    ),
  ];
}

export function unitsView() {
  const { file } = route.params;
  const embedded = UNITS.filter(passing()).filter((unit) => !file || unit.path === file);
  const groups = GROUPS.filter(passing());
  const counts = file
    ? filteredProjects().flatMap(({ name }) => filesOf(name).filter(({ path }) => path === file))
    : groups;
  const total = Math.max(
    embedded.length,
    sum(counts, (row) => row.unit_count),
  );
  const isSubset = embedded.length < total;
  const columns = unitColumns(embedded);
  const order = sorting(columns, "rank");
  const state = chosen("state", STATES);
  const found = searched(embedded, unitText).filter((unit) => !state || unit[`is_${state}`]);
  const units = sorted(found, order);
  const isNarrowed = Boolean(route.params.q || state);
  const isExact = !order.isReversed && exactness(groups, order.column.key);
  const firstInexact = isSubset && isExact ? units.findIndex((unit) => !isExact(unit)) : -1;
  const gap = () =>
    spanningRow(
      columns,
      "The list is complete down to here. Below, units that are not embedded are missing from it.",
    );
  const rowOf = (unit, index) => [index === firstInexact && gap(), tableRow(columns, unit)];
  const none = () =>
    isNarrowed || file ? nothing(`No ${isSubset ? "embedded " : ""}unit matches.`) : noUnits();
  return [
    heading("Units", isNarrowed ? `${whole(units.length)} found` : counted(total, "unit"), filterNote()),
    cautions(filteredProjects()),
    isSubset && subsetNote(embedded.length, total, isExact, isNarrowed),
    h(
      "section.card",
      STATES.length > 1 && h("div.toolbar", choice("state", "State", STATES)),
      units.length ? pagedTable("Units", columns, units, order, rowOf) : none(),
    ),
  ];
}

function subsetNote(embedded, total, isExact, isNarrowed) {
  const covers = isNarrowed
    ? "The search covers only those. "
    : isExact
      ? ""
      : "This order is of those alone. ";
  return h(
    "p.subset",
    `The report embeds ${whole(embedded)} of these ${counted(total, "unit")}: the first by rank, the most difficult and the longest. `,
    covers,
    command("codeheat top"),
    " reaches them all.",
  );
}
