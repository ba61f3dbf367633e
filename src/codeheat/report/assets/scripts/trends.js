// Figures over time: projects over their snapshots, and a unit over its commits.

import { axis, chart, colour, timeAxis } from "./charts.js";
import { HAS_HEAT, snapshotsOf } from "./data.js";
import { h, lazyDetails } from "./dom.js";
import { combined } from "./figures.js";
import { day, percent, whole } from "./format.js";
import { distinct, largest } from "./lists.js";
import { card, choice, chosen, command, nothing } from "./parts.js";
import { filters } from "./route.js";
import { table, tableRow } from "./table.js";

/** Of the lines in colour, which also differ in their dashes. */
const LINE_TYPES = ["solid", "solid", "dashed", "dashed", "dotted", "dotted"];
const DASHES = { solid: "solid", dashed: "dash", dotted: "dot" };
const BACKGROUND_LINES = 40;
const MEASURES = [
  { key: "hard_share", label: "Lines in hard units", format: percent, isShare: true },
  {
    key: "hard_revision_share",
    label: "Revisions in hard units",
    format: percent,
    isShare: true,
    needsHistory: true,
  },
  { key: "hot_count", label: "Hot units", format: whole, needsHistory: true },
  { key: "total_heat", label: "Total heat", format: whole, needsHistory: true },
  { key: "loc", label: "Lines of code", format: whole },
].filter((measure) => HAS_HEAT || !measure.needsHistory);
const MOST_GROUP_POINTS = 60;
const BREAKS = { scope: "scope changed", settings: "settings or scopes changed", joined: "a project joined" };

const backfillHint = () =>
  nothing(
    "These charts need two snapshots or more. Add past ones with ",
    command("codeheat backfill --since 2y"),
    ".",
  );
const having = (snapshots, { key }) => snapshots.filter((snapshot) => snapshot[key] != null);

/** The projects as one, each with its latest snapshot up to the day. */
function snapshotsOfAll(projects) {
  const each = projects.map(({ name }) => snapshotsOf(name)).filter((snapshots) => snapshots.length);
  if (each.length < 2) return each[0] ?? [];
  const all = each.flat();
  const breaks = [
    ...all.filter((snapshot) => snapshot.break),
    ...each.map(([{ as_of }]) => ({ as_of, break: "joined" })),
  ];
  const dates = distinct(all.map(({ as_of }) => as_of));
  const step = Math.ceil(dates.length / MOST_GROUP_POINTS);
  return dates
    .filter((_, index) => index % step === 0 || index === dates.length - 1)
    .map((date, index, kept) => ({
      ...combined(each.map((snapshots) => snapshots.findLast(({ as_of }) => as_of <= date)).filter(Boolean)),
      as_of: date,
      break: index > 0 && breaks.find(({ as_of }) => as_of > kept[index - 1] && as_of <= date)?.break,
    }));
}

/** `rows` are projects, or groups with their `projects`. The first are coloured and named; some more are grey. */
export function trendsCard(rows) {
  const options = MEASURES.map(({ key, label }) => [key, label]);
  const measure = MEASURES.find(({ key }) => key === chosen("trend", options));
  const all = rows
    .slice(0, LINE_TYPES.length + BACKGROUND_LINES)
    .map((row) => ({ name: row.name, snapshots: snapshotsOfAll(row.projects ?? [row]) }));
  if (!all.some(({ snapshots }) => snapshots.length > 1)) return card("Trends", {}, backfillHint());
  const lines = all
    .map(({ name, snapshots }) => ({ name, snapshots: having(snapshots, measure) }))
    .filter(({ snapshots }) => snapshots.length > 1);
  const named = lines.slice(0, LINE_TYPES.length);
  const note = [
    lines.length > named.length &&
      `The first ${named.length} are in colour and the next ${lines.length - named.length} in grey. Sort or filter the table to choose. `,
    (filters().language || filters().team) &&
      "These are whole projects, with all their languages and teams. ",
    breaksNote(lines.flatMap(({ snapshots }) => snapshots)),
  ];
  const entry = ({ name, snapshots }, index) =>
    h(
      "span",
      h("i.line", { style: { borderTop: `3px ${LINE_TYPES[index]} var(--line-${index})` } }),
      name,
      h("b", measure.format(snapshots.at(-1)[measure.key])),
    );
  const description = `${measure.label} over time. Each project's page has its figures as a table.`;
  return card(
    "Trends",
    { note, action: choice("trend", "Figure", options) },
    lines.length
      ? [linesChart("lines", description, lines, measure), h("div.legend", named.map(entry))]
      : nothing("These snapshots were made without history."),
  );
}

function breaksNote(snapshots) {
  const causes = distinct(snapshots.map((snapshot) => BREAKS[snapshot.break]));
  const remedy = causes.includes(BREAKS.settings) ? " Backfill again to measure all snapshots alike." : "";
  return (
    causes.length > 0 &&
    h(
      "span.warning",
      `A line breaks off, and starts again at a cross, where ${causes.join(", or ")}.${remedy}`,
    )
  );
}

/** Each line has a `name` and its `snapshots`. It has a gap before one with a `break`. */
function linesChart(
  kind,
  description,
  lines,
  { key, label, format, isShare },
  { shape = "linear", firstColour = 0 } = {},
) {
  const drawn = lines
    .map(({ name, snapshots }, index) => ({
      name,
      index,
      points: snapshots.flatMap((point) => (point.break ? [{ as_of: point.as_of }, point] : [point])),
    }))
    .reverse();
  const trace = ({ index, points }) => {
    const type = LINE_TYPES[index];
    const color = colour(type ? `line-${firstColour + index}` : "cool");
    const size = (point, at) => (point.break ? 9 : points[at + 1] && points[at + 1][key] == null ? 5 : 0);
    return {
      type: "scatter",
      mode: "lines+markers",
      x: points.map((point) => point.as_of),
      y: points.map((point) => point[key] ?? null),
      line: { color, shape, width: type ? 2.2 : 1, dash: DASHES[type] },
      marker: {
        color,
        opacity: 1,
        line: { width: 0 },
        size: points.map(size),
        symbol: points.map((point) => (point.break ? "x" : "circle")),
      },
      cliponaxis: false,
    };
  };
  const dates = distinct(lines.flatMap(({ snapshots }) => snapshots.map((snapshot) => snapshot.as_of)));
  const highest = largest(
    lines.flatMap(({ snapshots }) => snapshots),
    (snapshot) => snapshot[key],
  );
  const figure = (width) => ({
    data: drawn.map(trace),
    layout: {
      margin: { l: 44, r: 20, t: 8, b: 26 },
      hovermode: lines.length > 1 ? "closest" : "x",
      xaxis: timeAxis(width, dates),
      yaxis: axis({
        rangemode: "tozero",
        nticks: kind === "small" ? 4 : 7,
        tickformat: isShare ? ".1~%" : ",~r",
        dtick: format === whole && highest < 4 ? 1 : undefined,
      }),
    },
  });
  const tip = ({ curveNumber, pointNumber }) => {
    const { name, points } = drawn[curveNumber];
    const point = points[pointNumber];
    return [name, day(point.as_of), `${label}: ${format(point[key])}`, BREAKS[point.break]];
  };
  return chart(kind, description, { figure, tip });
}

/** One small chart of a figure of these snapshots. */
export function smallTrend(measure, snapshots, options) {
  const { key, label, format } = measure;
  const [first, last] = [snapshots[0], snapshots.at(-1)];
  const span = `from ${format(first[key])} to ${format(last[key])}`;
  const description = `${label}: ${span}, between ${day(first.as_of)} and ${day(last.as_of)}`;
  return h(
    "figure",
    h(
      "figcaption",
      h("b", label),
      h("span", span, snapshots.some((snapshot) => snapshot.break) && ", not measured alike"),
    ),
    linesChart("small", description, [{ snapshots }], measure, options),
  );
}

export function projectTrendsCard(project) {
  const snapshots = snapshotsOf(project.name);
  if (snapshots.length < 2) return card("Trends", {}, backfillHint());
  const measures = MEASURES.filter((measure) => having(snapshots, measure).length > 1);
  const columns = [
    {
      title: "Snapshot",
      isText: true,
      classes: "lead",
      cell: (row) => [day(row.as_of), " ", row.break && h("span.flag", BREAKS[row.break])],
    },
    ...measures.map(({ key, label, format }) => ({ title: label, cell: (row) => format(row[key]) })),
  ];
  return card(
    "Trends",
    { note: [`From ${day(snapshots[0].as_of)} to ${day(snapshots.at(-1).as_of)}. `, breaksNote(snapshots)] },
    h(
      "div.multiples",
      measures.map((measure) => smallTrend(measure, having(snapshots, measure), { firstColour: 1 })),
    ),
    lazyDetails("The snapshots as a table", () =>
      table(
        "Snapshots",
        columns,
        snapshots.toReversed().map((row) => tableRow(columns, row)),
      ),
    ),
  );
}
