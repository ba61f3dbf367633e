// How the figures are made, and what the file holds.

import { TREND_NOTE } from "./comparison.js";
import {
  GROUPS,
  HARD_FROM,
  HAS_CHANGES,
  HAS_HEAT,
  HAS_TEAMS,
  META,
  PROJECTS,
  snapshotsOf,
  UNITS,
} from "./data.js";
import { byId, h } from "./dom.js";
import { counted, day, whole } from "./format.js";
import { sum } from "./lists.js";
import { card, heading } from "./parts.js";

const TERMS = [
  [
    "Unit",
    "A function, method, constructor or accessor. Only main code is ranked: no tests, examples, or generated or vendored code.",
  ],
  [
    "Cognitive complexity",
    "Campbell's cognitive complexity, in which a decision counts more the deeper it is nested.",
  ],
  [
    "McCabe index",
    "1, plus each decision in a unit: conditions, loops, cases, catches and boolean operators.",
  ],
  ["Difficulty", "How hard a unit is to read: its cognitive complexity, plus 1 for every 10 lines of code."],
  ["Hard", `A unit with a difficulty of ${HARD_FROM}.`],
  ["Lines in hard units", "Their share of the lines in all units. Code outside units doesn't count."],
  UNITS.some((unit) => unit.accepted_reason) && [
    "Accepted",
    "A unit that an accept entry allows to be hard, within the entry's limits.",
  ],
  HAS_TEAMS && ["Team", "Who owns a unit's file, by the list of projects, .codeheat.yaml or CODEOWNERS."],
  ...(HAS_HEAT
    ? [
        [
          "Revision",
          "A commit that changed a unit's code. Reformatting, moves, bots, ignored commits and sweeps over very many units don't count.",
        ],
        ["The last year", "The 365 days up to a project's figures."],
        ["Days changed", "The days in the last year on which a unit was added or revised."],
        [
          "Activity",
          "The days on which a unit was ever added or revised, each counting less the older it is.",
        ],
        ["Hot", "A hard unit that was added or revised in the last year, and is not accepted."],
        ["Revisions in hard units", "Their share of all revisions in the last year."],
        ["Active author", "One who still commits to any of the projects, and is not listed as departed."],
        [
          "Main line",
          "The first-parent commits of the branch that is followed. Past figures are taken from them.",
        ],
      ]
    : []),
  ...(HAS_CHANGES
    ? [
        ["Period", `The week, month, quarter or year up to the newest figures, of ${day(META.until)}.`],
        ["Worse, better", "A hard unit's difficulty rose, or fell, by 1 or more in the period."],
        ["Trend", TREND_NOTE],
      ]
    : []),
];

const UNIT_COUNT = sum(GROUPS, (group) => group.unit_count);
const IS_SUBSET = UNITS.length < UNIT_COUNT;

export function embeddedSummary() {
  if (!IS_SUBSET) return UNIT_COUNT ? "Every ranked unit is embedded." : "No unit is ranked.";
  return `The top ${whole(UNITS.length)} of ${counted(UNIT_COUNT, "unit")} are embedded; the projects' figures cover them all.`;
}

export function aboutView() {
  const detailed = (count, isIn) => (isIn ? `For the top ${counted(count, "unit")}.` : "Left out.");
  const contents = [
    [
      "Units",
      [
        embeddedSummary(),
        IS_SUBSET && " The tops are taken overall, and in each project, language and team.",
      ],
    ],
    HAS_HEAT && ["Commits", `${detailed(META.history_count, true)} The latest ${META.max_commits} of each.`],
    ["Source", detailed(META.source_count, META.has_source)],
    HAS_HEAT && [
      "Authors",
      META.has_authors ? "Names and commit subjects." : "Left out, with the commit subjects.",
    ],
    PROJECTS.some(({ name }) => snapshotsOf(name).length > 1) && [
      "Trends",
      "Where there are many snapshots, some are chosen evenly in time, with the first and the last.",
    ],
    META.cut.length > 0 && [
      "Cut short",
      `To keep the file small, only the top rows fitted of: ${META.cut.join(", ")}.`,
    ],
  ];
  const terms = (entries) =>
    h(
      "dl.terms",
      entries.filter(Boolean).map(([term, text]) => [h("dt", term), h("dd", text)]),
    );
  return [
    heading("About this report", `made on ${day(META.today)}`),
    h(
      "div.prose",
      !HAS_HEAT &&
        card("How units are ranked", {}, h("p", "By their difficulty alone, as no history was read.")),
      HAS_HEAT &&
        card(
          "How heat is computed",
          {},
          h("p", META.heat_in_words),
          h("pre.formula", { tabindex: 0 }, META.heat_formula),
          h(
            "p",
            "Heat points to code that is hard to read and likely to be changed again. It doesn't predict bugs.",
          ),
        ),
      card("Terms", {}, terms(TERMS)),
      card(
        "What this file holds",
        { note: "It needs no server and makes no requests." },
        terms(contents),
        h(
          "details",
          h("summary", "Licence notices of plotly.js, which draws the charts"),
          h("pre.licences", byId("licences").textContent),
        ),
      ),
    ),
  ];
}
