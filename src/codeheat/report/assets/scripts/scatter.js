// Activity against difficulty. Without history, size takes the place of activity.

import { axis, chart, colour, heatLegend, heatScale, plain, unitTip } from "./charts.js";
import { scaleTop, THRESHOLDS } from "./data.js";
import { capitalised, sentence, shortened } from "./format.js";
import { placed } from "./labels.js";
import { largest } from "./lists.js";
import { card, moreLink } from "./parts.js";
import { go, listHref, unitHref } from "./route.js";

const SCATTER_POINTS = 600;
const SCATTER_LABELS = 8;
const MARGIN = { l: 48, r: 8, t: 22, b: 44 };
const TICKS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000];

/** `units` are best rank first. */
export function scatterCard(units) {
  const hasActivity = units.some((unit) => unit.activity > 0);
  const shown = units.filter((unit) => !hasActivity || unit.activity != null).slice(0, SCATTER_POINTS);
  if (shown.length < 2) return null;
  const measure = hasActivity ? "heat" : "difficulty";
  const isColoured = (unit) => (hasActivity ? unit.is_hot : unit.is_hard);
  const most = scaleTop(shown.filter(isColoured), measure);
  const title = `${hasActivity ? "Activity" : "Size"} against difficulty`;
  const which = shown.length < units.length ? `one of the top ${shown.length} units` : "a unit";
  const note = `Each dot is ${which}, larger if it is longer. Grey ones are not ${hasActivity ? "hot" : "hard"}.`;
  const dots = shown.toReversed();
  const figure = (width, height) => {
    const scale = heatScale(most);
    const grey = colour("cool");
    const colours = dots.map((unit) => (isColoured(unit) ? scale(unit[measure]) : grey));
    const named = width < 600 ? [] : shown.slice(0, SCATTER_LABELS).filter(isColoured);
    return scatterFigure(dots, colours, named, hasActivity, { width, height });
  };
  return card(
    title,
    { note, action: moreLink(listHref("units"), "As a table") },
    chart("scatter", `${title}. The table of units has the same figures.`, {
      figure,
      tip: ({ pointNumber }) => [...unitTip(dots[pointNumber]), sentence(dots[pointNumber].why ?? "")],
      open: ({ pointNumber }) => go(unitHref(dots[pointNumber])),
    }),
    shown.some(isColoured) && heatLegend(capitalised(measure), most),
  );
}

function scatterFigure(units, colours, named, hasActivity, { width, height }) {
  const x = (unit) => Math.max(1, unit.difficulty);
  const y = (unit) => (hasActivity ? unit.activity : unit.loc);
  const size = (unit) => Math.min(30, 4 + Math.sqrt(unit.loc)) * (width < 600 ? 0.7 : 1);
  const xRange = [-0.05, Math.log10((named.length ? 2.2 : 1.4) * Math.max(...THRESHOLDS, largest(units, x)))];
  const yRange = [-0.04, 1.08].map((share) => share * Math.max(1, largest(units, y)));
  const area = { width: width - MARGIN.l - MARGIN.r, height: height - MARGIN.t - MARGIN.b };
  const along = (value, [low, high]) => (value - low) / (high - low);
  const dot = (unit) => ({
    x: along(Math.log10(x(unit)), xRange) * area.width,
    y: along(y(unit), yRange) * area.height,
    width: size(unit),
    height: size(unit),
  });
  const names = named.map((unit) => ({ unit, text: shortened(unit.name, 34), dot: dot(unit) }));
  const label = ({ unit, text, shift }) => ({
    x: Math.log10(x(unit)),
    y: y(unit),
    text: plain(text),
    showarrow: false,
    ...shift,
    font: { color: colour("ink") },
  });
  const threshold = (at) => ({
    type: "line",
    x0: at,
    x1: at,
    y0: 0,
    y1: 1,
    yref: "paper",
    layer: "below",
    line: { color: colour("muted"), width: 1, dash: "dot" },
    label: { text: "hard", textposition: "end", textangle: 0, yanchor: "bottom" },
  });
  const marker = {
    color: colours,
    size: units.map(size),
    opacity: 0.85,
    line: { color: colour("outline"), width: 0.6 },
  };
  const yTitle = hasActivity ? "Activity: days of change, older ones count less" : "Lines";
  return {
    data: [{ type: "scatter", mode: "markers", x: units.map(x), y: units.map(y), marker }],
    layout: {
      margin: { ...MARGIN },
      xaxis: axis({
        type: "log",
        range: xRange,
        tickvals: TICKS,
        ticktext: TICKS.map((tick) => (tick === 1 ? "≤1" : String(tick))),
        title: { text: "Difficulty", font: { size: 12 } },
      }),
      yaxis: axis({ range: yRange, title: { text: yTitle, font: { size: 12 } } }),
      shapes: THRESHOLDS.map(threshold),
      annotations: placed(names, units.map(dot), area).map(label),
    },
  };
}
