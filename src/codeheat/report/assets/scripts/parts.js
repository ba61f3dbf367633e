// Pieces that several views share.

import { findUnit, META, PROJECT_NAMED, PROJECTS, scaleTop, teamName } from "./data.js";
import { byId, h, joined } from "./dom.js";
import { capitalised, counted, day, decimal, NONE, percent, whole } from "./format.js";
import { distinct, grouped } from "./lists.js";
import { linkTo, route, unitHref, update } from "./route.js";

const NAMED_CAUTIONS = 3;

export function heading(title, ...facts) {
  return h("div.heading", h("h1", { tabindex: -1 }, title), h("p.facts", joined(facts)));
}

export function card(title, { note, action, kind } = {}, ...content) {
  const head = h("div.card-head", h("div", h("h2", title), note && h("p.note", note)), action);
  return h(`section.card${kind ? `.${kind}` : ""}`, head, content);
}

export const moreLink = (href, text) =>
  h("a.more", { href }, text, h("span", { "aria-hidden": "true" }, " ›"));
export const nothing = (...text) => h("p.nothing", text);
export const command = (text) => h("code.command", text);
export const outsideLink = (href, text, selector = "a.button") =>
  h(selector, { href, target: "_blank", rel: "noopener noreferrer" }, text);
export const projectLink = (name) => h("a.project", { href: linkTo("project", { name }) }, name);
export const teamLink = (name) => h("a.project", { href: linkTo("team", { name }) }, teamName(name));

/** The day of the projects' newest figures, and how many have older ones. */
export function asOf(projects) {
  const newest = distinct(projects.map((project) => project.as_of)).at(-1);
  const older = projects.filter(({ as_of }) => as_of && as_of < newest).length;
  return newest && `as of ${day(newest)}${older ? `, or earlier for ${counted(older, "project")}` : ""}`;
}

/** A link if the unit is embedded; else its name alone. */
export function unitLink(unit) {
  const isEmbedded = findUnit(unit.project, unit.unit_id);
  return isEmbedded ? h("a.name", { href: unitHref(unit) }, unit.name) : h("span.name", unit.name);
}

export function position({ path, cell, start_line }) {
  if (cell != null) return `${path}, cell ${cell}`;
  return start_line ? `${path}:${start_line}` : path;
}

/** Where room is short, the folders give way and the file's name stays. */
export function whereabouts(unit, { withProject = PROJECTS.length > 1 && route.view !== "project" } = {}) {
  const project = PROJECT_NAMED.get(unit.project);
  const text = position(unit);
  const isBehind = project.is_stale || project.as_of < META.until;
  return h(
    "div.where",
    withProject && [projectLink(unit.project), isBehind && flagBadges(project)],
    h("span.position", { title: text }, h("bdi", { dir: "ltr" }, text)),
  );
}

/** A signed figure of which more is worse. */
export const movement = (text) =>
  h(text.startsWith("+") ? "span.worse" : text.startsWith("−") ? "span.better" : "span.faint", text);

export function stateBadge(unit) {
  if (unit.is_hot) return h("span.state.hot", "hot");
  return unit.is_accepted ? h("span.state.accepted", "accepted") : unit.is_hard && h("span.state", "hard");
}

/** A function that shows a row's heat or difficulty with a bar, on one scale for all `rows`. */
export function meters(rows, key, format = decimal) {
  const most = scaleTop(rows, key);
  return (row) => meter(row[key], most, format(row[key]));
}

export function meter(value, most, text = whole(value)) {
  const width = `${most ? Math.max(2, (100 * value) / most) : 0}%`;
  return h(
    "div.meter",
    h("b", text),
    h("span.track", { "aria-hidden": "true" }, value > 0 && h("i", { style: { width } })),
  );
}

/** A stacked bar of one of `META.bands`, the riskiest band first so that rows can be compared. */
export function riskBar(figures, key) {
  const shares = figures[key];
  if (!shares?.some((share) => share > 0)) return h("span.faint", NONE);
  const bands = META.bands[key]
    .map((label, index) => ({ label, share: shares[index], background: `var(--band-${index})` }))
    .reverse();
  const describe = ({ label, share }) => `${label}: ${percent(share)}`;
  return h(
    "div.risk",
    { role: "img", "aria-label": bands.map(describe).join(", ") },
    bands.map(
      (band) =>
        band.share > 0 &&
        h("i", { title: describe(band), style: { flexGrow: band.share * 100, background: band.background } }),
    ),
  );
}

/** With `figures`, each band's share stands beside it. */
export function riskLegend(title, key, figures) {
  const entries = META.bands[key].map((label, index) =>
    h(
      "span",
      h("i", { style: { background: `var(--band-${index})` } }),
      label,
      figures && h("b", percent(figures[key][index])),
    ),
  );
  return h("div.legend", title && h("em", title), entries.reverse());
}

export const flagBadges = (project) =>
  project.flags.map((flag) => h("span.flag", { title: flag.meaning }, flag.label));

/** `isNamed` is for a page that is about something else than the project. */
export function flagNotes(project, { isNamed = false } = {}) {
  const note = (flag) => h("p", h("b", `${capitalised(flag.label)}: `), flag.meaning);
  return (
    project.flags.length > 0 &&
    h(
      "div.caution",
      isNamed && h("p", "The project ", projectLink(project.name), " is flagged."),
      project.flags.map(note),
    )
  );
}

/** One line on the projects whose figures need care: each by name if they are few, else a count for each flag. */
export function cautions(projects) {
  const raised = (project) => project.flags.filter((flag) => flag.summary);
  const flagged = projects.filter((project) => raised(project).length);
  if (!flagged.length) return null;
  const labels = (project) => project.flags.map((flag) => flag.label);
  const items =
    flagged.length <= NAMED_CAUTIONS
      ? flagged.map((project) => [projectLink(project.name), ` (${labels(project).join(", ")})`])
      : [...grouped(flagged, (project) => raised(project).map((flag) => flag.summary))]
          .sort(([a], [b]) => a.localeCompare(b, "en"))
          .map(([summary, members]) => `${counted(members.length, "project")} ${summary}`);
  const details = route.view !== "projects" && [" ", moreLink(linkTo("projects"), "All projects")];
  return h("p.caution", h("b", "Flagged: "), joined(items, "; "), ".", details);
}

/** Buttons that set the parameter `name`. `options` are `[value, label]`; the first is the default. */
export function choice(name, label, options, current = chosen(name, options)) {
  const button = ([value, text]) =>
    h(
      "button",
      {
        type: "button",
        "data-focus": `${name}-${value}`,
        "aria-pressed": String(value === current),
        onclick: () => update({ [name]: value }),
      },
      text,
    );
  return h("div.choice", { role: "group", "aria-label": label }, options.map(button));
}

export const chosen = (name, options) =>
  (options.find(([value]) => value === route.params[name]) ?? options[0])[0];

export function tile(label, value, note) {
  return h("div.tile", h("dt", label), h("dd", h("b", value), note && h("span", note)));
}

/** Says on itself whether it worked. */
export function copyButton(label, text) {
  const copy = async ({ target }) => {
    try {
      await navigator.clipboard.writeText(text);
      target.textContent = "Copied";
    } catch {
      target.textContent = "The browser refused to copy";
    }
    byId("announcer").textContent = target.textContent;
    setTimeout(() => target.replaceChildren(label), 2000);
  };
  return h("button.button", { type: "button", onclick: copy }, label);
}

export function notFound(what) {
  const home = h("a", { href: "#overview" }, "Go to the overview");
  return [
    heading(`This ${what} is not in the report`),
    h("section.card", nothing("The link may be from another day's report. ", home, ".")),
  ];
}
