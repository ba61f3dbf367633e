// What the table of projects and that of teams share, and the same figures on the page of one of them.

import { HAS_CHANGES, HAS_HEAT, PROJECTS } from "./data.js";
import { h, joined } from "./dom.js";
import { combined, ENOUGH, isChance, places } from "./figures.js";
import { counted, day, ordinal, percent, points, whole } from "./format.js";
import { card, movement, riskBar, riskLegend, tile } from "./parts.js";
import { period, periodChoice } from "./period.js";
import { figureColumn } from "./table.js";

export const TREND_NOTE =
  "A trend is how far edits moved the share of lines in hard units, in percentage points. It leaves out code whose scope changed, and is blank where the period isn't covered.";

function trendCell({ trend }) {
  if (!trend) return null;
  return [
    trend.change != null && movement(points(trend.change)),
    trend.remarks.map((remark) => h("span.remark", remark)),
  ];
}

const placeText = (found) => found && `${found.isShared ? "=" : ""}${ordinal(found.place)}`;

/** `lead` is the first column. Places are among `rows`. */
export function comparisonColumns(lead, rows) {
  const share = (key, title, hint) => {
    const placeOf = places(rows, key, percent);
    const cell = (row) => [
      h(isChance(row, key) ? "b.chance" : "b", percent(row[key])),
      h("span.place", !row.isGroup && placeText(placeOf(row))),
    ];
    return figureColumn(key, title, { cell, hint, value: (row) => (isChance(row, key) ? null : row[key]) });
  };
  const bar = (key, title) => ({
    key: key.replace("_bands", ""),
    title,
    classes: "bar",
    cell: (row) => riskBar(row, key),
    value: (row) => (row[key][0] == null ? null : row[key][3] + row[key][4]),
  });
  return [
    { key: "name", isText: true, classes: "lead", value: (row) => row.name, ...lead },
    share("hard_share", "Lines in hard units", "As a share of the lines in all units"),
    HAS_CHANGES && {
      key: "trend",
      title: `Trend of that share since ${day(period().since)}, %\u00a0points`,
      value: (row) => row.trend?.change,
      cell: trendCell,
    },
    ...(rows.some((row) => row.total_heat != null)
      ? [
          figureColumn("revisions_last_year", "Revisions in the last year"),
          share("hard_revision_share", "Revisions in hard units", "As a share of those in the last year"),
          figureColumn("hot_count", "Hot units"),
          figureColumn("total_heat", "Total heat"),
        ]
      : []),
    bar("mccabe_bands", "Lines by McCabe index"),
    bar("size_bands", "Lines by unit size"),
    figureColumn("unit_count", "Units"),
  ].filter(Boolean);
}

/** The card around a table of `comparisonColumns`. */
export function comparisonCard(controls, content) {
  const legends = h(
    "div.legends",
    riskLegend("McCabe", "mccabe_bands"),
    riskLegend("Unit size", "size_bands"),
  );
  return h(
    "section.card.comparison",
    h("div.toolbar", h("div.actions", controls, periodChoice()), legends),
    content,
    HAS_CHANGES && h("p.note.caveat", TREND_NOTE),
    HAS_HEAT && h("p.note.caveat", `A share of fewer than ${ENOUGH} revisions is grey, and takes no place.`),
  );
}

/** A project's or team's figures, each with its place among `all`. */
export function comparedTiles(row, all) {
  const placed = (label, key, format) => {
    const { place, count, isShared } = places(all, key, format)(row) ?? {};
    const which = place === 1 ? "highest" : place === count ? "lowest" : `${ordinal(place)} highest`;
    const note = isChance(row, key)
      ? `of only ${counted(row.revisions_last_year, "revision")}`
      : place && `${isShared ? "joint " : ""}${which} of ${whole(count)}`;
    return row[key] != null && tile(label, format(row[key]), note);
  };
  return h(
    "dl.tiles",
    placed("Hot units", "hot_count", whole),
    placed("Lines in hard units", "hard_share", percent),
    row.trend &&
      tile(
        "Trend of that share",
        points(row.trend.change),
        joined([`% points since ${day(period().since)}`, ...row.trend.remarks], "; "),
      ),
    placed("Revisions in the last year", "revisions_last_year", whole),
    placed("Revisions in hard units", "hard_revision_share", percent),
    placed("Total heat", "total_heat", whole),
    tile("Units", whole(row.unit_count), `with ${counted(row.unit_loc, "line")}`),
  );
}

/** A project's or team's lines by band, against those of all projects. */
export function profileCard(row) {
  if (!row.unit_count) return null;
  const everything = combined(PROJECTS);
  const isPart = row.unit_count < everything.unit_count;
  const profile = (title, key) =>
    h(
      "div.profile",
      h("h3", title),
      riskBar(row, key),
      isPart && h("div.baseline", riskBar(everything, key)),
      riskLegend(null, key, row),
    );
  const note = `Shares of the lines in units.${isPart ? " The thin bar is all projects together." : ""}`;
  return card(
    "Risk profile",
    { note },
    profile("By McCabe index", "mccabe_bands"),
    profile("By unit size, in lines", "size_bands"),
  );
}
