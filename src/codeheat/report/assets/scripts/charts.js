// What all charts share: plotly.js, their life cycle, their look and their tooltips.

import { unpacked } from "./data.js";
import { byId, h, joined } from "./dom.js";
import { counted, decimal, tenths, whole } from "./format.js";
import { once } from "./lists.js";
import { position } from "./parts.js";

const DRAW_UNSEEN_AFTER_MS = 4000;
const HEAT_STEPS = 5;

/** The library takes longer to start than the whole page, so it waits for the first chart. */
const plotly = once(async () => {
  const text = new TextDecoder().decode(await unpacked(byId("data-plotly")));
  document.head.append(h("script", text));
  return window.Plotly;
});

/** The value of one of the theme's colours. */
export const colour = (name) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** The library reads text as markup. */
export const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

const charts = new Map();
const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) if (isIntersecting) start(target);
});
let timer;

/**
 * An element that becomes a chart when it is seen. `figure(width, height)` gives plotly's `data` and `layout`.
 * `tip(point)` gives a title and more lines; `open(point)` is for a click.
 */
export function chart(kind, description, { figure, tip, open }) {
  const element = h(`div.chart.${kind}`, { role: "img", "aria-label": description });
  charts.set(element, { figure, tip, open });
  watcher.observe(element);
  // To have them all in print.
  clearTimeout(timer);
  timer = setTimeout(() => [...charts.keys()].map(start), DRAW_UNSEEN_AFTER_MS);
  return element;
}

async function start(element) {
  watcher.unobserve(element);
  await plotly();
  const state = charts.get(element);
  if (!state || state.width != null) return;
  await draw(element, state);
  if (!charts.has(element)) return;
  const onClick = ({ points: [point] }) => {
    state.open?.(point);
    return false;
  };
  element.on("plotly_hover", ({ points: [point], event }) => showTip(state.tip(point), event));
  element.on("plotly_unhover", hideTip);
  element.on(element.matches(".treemap") ? "plotly_treemapclick" : "plotly_click", onClick);
  element.classList.add("is-drawn");
}

function draw(element, state) {
  state.width = element.clientWidth;
  const { data, layout } = state.figure(state.width, element.clientHeight);
  const look = {
    width: state.width,
    height: element.clientHeight,
    font: { family: getComputedStyle(element).fontFamily, size: 12, color: colour("muted") },
    paper_bgcolor: colour("card"),
    plot_bgcolor: colour("card"),
    showlegend: false,
    dragmode: false,
    hovermode: "closest",
  };
  const traces = data.map((trace) => ({ hoverinfo: "none", ...trace }));
  return window.Plotly.react(element, traces, { ...look, ...layout }, { displayModeBar: false });
}

/** Those whose width changed; or with `all`, as for a new theme, every one that is drawn. */
export function redrawCharts({ all = false } = {}) {
  for (const [element, state] of charts) {
    if (state.width != null && (all || state.width !== element.clientWidth)) draw(element, state);
  }
}

export function disposeCharts() {
  watcher.disconnect();
  hideTip();
  for (const [element, { width }] of charts) if (width != null) window.Plotly.purge(element);
  charts.clear();
}

function showTip(lines, { clientX, clientY }) {
  const [title, ...rest] = lines.filter(Boolean);
  const tip = byId("tip");
  tip.replaceChildren(h("b", title), ...rest.map((line) => h("div", line)));
  tip.hidden = false;
  const fitted = (at, size, room) => `${Math.max(4, at + size + 18 > room ? at - size - 14 : at + 14)}px`;
  tip.style.left = fitted(clientX, tip.offsetWidth, innerWidth);
  tip.style.top = fitted(clientY, tip.offsetHeight, innerHeight);
}

function hideTip() {
  byId("tip").hidden = true;
}

export const axis = (extra) => ({ fixedrange: true, zeroline: false, gridcolor: colour("rule"), ...extra });

/** Its ticks are never finer than days. */
export function timeAxis(width, dates) {
  const days = (Date.parse(dates.at(-1)) - Date.parse(dates[0])) / 864e5;
  const nticks = Math.max(2, Math.round(width / 110));
  const ticks = days < 2 * nticks ? { dtick: 2 * 864e5 } : { nticks };
  const tickformat = days > 400 * nticks ? "%Y" : days > 32 * nticks ? "%b %Y" : "%-d %b";
  return axis({
    type: "date",
    showgrid: false,
    linecolor: colour("edge"),
    tickangle: 0,
    tickformat,
    ...ticks,
  });
}

/** A function from heat to colour. The root keeps the many mild units apart. */
export function heatScale(most) {
  const channels = (hex) => hex.match(/\w\w/g).map((pair) => Number.parseInt(pair, 16));
  const stops = Array.from({ length: HEAT_STEPS }, (_, step) => channels(colour(`heat-${step}`)));
  return (value) => {
    const at = Math.min(1, ((value ?? 0) / (most || 1)) ** 0.7) * (HEAT_STEPS - 1);
    const [low, high] = [stops[Math.floor(at)], stops[Math.ceil(at)]];
    return `rgb(${low.map((channel, index) => Math.round(channel + (high[index] - channel) * (at % 1)))})`;
  };
}

export function heatLegend(title, most) {
  const stops = Array.from(
    { length: HEAT_STEPS },
    (_, step) => `var(--heat-${step}) ${100 * (step / (HEAT_STEPS - 1)) ** (1 / 0.7)}%`,
  );
  const ramp = h("i.ramp", { style: { background: `linear-gradient(90deg, ${stops})` } });
  return h(
    "div.legend",
    h("em", title),
    h("span", "0", ramp, (Number.isInteger(most) ? whole : decimal)(most)),
  );
}

export const unitTip = (unit) => [
  unit.name,
  `${unit.project} · ${position(unit)}`,
  joined([
    `difficulty ${tenths(unit.difficulty)}`,
    unit.heat != null && `heat ${decimal(unit.heat)}`,
    counted(unit.loc, "line"),
  ]).join(""),
];
