// Tables that sort and grow. A column is `{key, title, cell, value?, isText?, ascends?, classes?, hint?, isMinor?}`;
// it can be sorted if it has `value`. A narrow screen shows a minor one only while the rows are sorted by it.

import { h } from "./dom.js";
import { counted, whole } from "./format.js";
import { amend, route, update } from "./route.js";

const PAGE_ROWS = 50;

/** The column and direction that the address asks for; else the column `fallback`, in its own direction. */
export function sorting(columns, fallback) {
  const named = (key) => columns.find((column) => column.value && column.key === key);
  const column = named(route.params.sort) ?? named(fallback);
  const ascendsByDefault = Boolean(column.ascends ?? column.isText);
  const isReversed = Boolean(route.params.reverse);
  return { column, isReversed, ascends: ascendsByDefault !== isReversed };
}

/** Stable, with missing values last in either direction. */
export function sorted(rows, { column, ascends }) {
  const compare = column.isText ? new Intl.Collator("en").compare : (a, b) => a - b;
  return rows
    .map((row) => [column.value(row), row])
    .sort(([a], [b]) =>
      a == null || b == null ? (a == null) - (b == null) : ascends ? compare(a, b) : compare(b, a),
    )
    .map(([, row]) => row);
}

const cellClasses = ({ key, isText, isMinor, classes }) =>
  [!isText && "figure", isMinor && route.params.sort !== key && "minor", classes]
    .map((name) => (name ? `.${name}` : ""))
    .join("");

function headerCell(column, order) {
  const isSorted = order?.column === column;
  const onclick = () => update({ sort: column.key, reverse: isSorted && !order.isReversed ? "1" : null });
  const title =
    order && column.value
      ? h("button", { type: "button", "data-focus": `sort-${column.key}`, onclick }, column.title)
      : column.title;
  const direction = isSorted && (order.ascends ? "ascending" : "descending");
  return h(`th${cellClasses(column)}`, { scope: "col", title: column.hint, "aria-sort": direction }, title);
}

export const tableRow = (columns, row) =>
  h(
    "tr",
    columns.map((column) => h(`td${cellClasses(column)}`, { "data-label": column.title }, column.cell(row))),
  );

export const spanningRow = (columns, ...content) =>
  h("tr.divider", h("td", { colspan: columns.length }, content));

/** `rows` are `<tr>`s. With no `order`, the headers don't sort. */
export function table(label, columns, rows, order) {
  const head = h(
    "thead",
    h(
      "tr",
      columns.map((column) => headerCell(column, order)),
    ),
  );
  return h("table.rows", { "aria-label": label }, head, h("tbody", rows));
}

/** For narrow screens, which have no headers. */
function sortBar(columns, order) {
  const option = ({ key, title }) => h("option", { value: key, selected: key === order.column.key }, title);
  const onchange = ({ target }) => update({ sort: target.value, reverse: null });
  const onclick = () => update({ reverse: order.isReversed ? null : "1" });
  return h(
    "div.sort-bar",
    h(
      "label",
      "Sort by",
      h("select", { "data-focus": "sort", onchange }, columns.filter((column) => column.value).map(option)),
    ),
    h(
      "button.button",
      { type: "button", "data-focus": "reverse", onclick },
      order.ascends ? "↑ Ascending" : "↓ Descending",
    ),
  );
}

/** How many rows the address asks for. */
export const rowCount = (least) => Math.max(least, Number(route.params.show) || 0);

export function paging(shown, total, noun) {
  const onclick = () => amend({ show: shown + 2 * PAGE_ROWS });
  const more = h("button.button", { type: "button", "data-focus": "more", onclick }, "Show more");
  return total > shown && h("p.paging", more, counted(total - shown, `more ${noun}`));
}

/** The first rows of `items`, with a button for more. `rowOf(item, index)` may give several `<tr>`s. */
export function pagedTable(label, columns, items, order, rowOf = (item) => tableRow(columns, item)) {
  const shown = items.slice(0, rowCount(PAGE_ROWS));
  return [
    sortBar(columns, order),
    table(label, columns, shown.map(rowOf), order),
    paging(shown.length, items.length, "row"),
  ];
}

export const figureColumn = (key, title, extra = {}) => ({
  key,
  title,
  value: (row) => row[key],
  cell: (row) => whole(row[key]),
  ...extra,
});
