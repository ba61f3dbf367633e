// The first screen: where to refactor, what got worse, and which projects stand out.

import { worseCard } from "./changes.js";
import { HAS_HEAT, UNITS } from "./data.js";
import { h, joined, present } from "./dom.js";
import { combined, ENOUGH, filteredProjects } from "./figures.js";
import { filterNote, passing } from "./filters.js";
import { counted, day, percent, points, whole } from "./format.js";
import { largest, sum } from "./lists.js";
import { asOf, card, cautions, heading, meter, moreLink, projectLink } from "./parts.js";
import { period } from "./period.js";
import { hottestCard } from "./ranking.js";
import { linkTo } from "./route.js";
import { scatterCard } from "./scatter.js";

const TOP_PROJECTS = 5;
const NAMED_TIES = 2;

export function overviewView() {
  const projects = filteredProjects();
  const hotCount = combined(projects.filter((project) => project.has_run)).hot_count;
  const side = present([worseCard(), hotProjectsCard(projects), standoutCard(projects)]);
  return [
    heading(
      "Where to refactor first",
      counted(projects.length, "project"),
      counted(
        sum(projects, (project) => project.unit_count),
        "unit",
      ),
      hotCount != null && `${whole(hotCount)} hot`,
      asOf(projects),
      filterNote(),
    ),
    cautions(projects),
    h("div.columns", hottestCard(), side.length > 0 && h("div.stack", side)),
    scatterCard(UNITS.filter(passing())),
  ];
}

function hotProjectsCard(projects) {
  const hot = projects
    .filter((project) => project.has_run && project.hot_count > 0)
    .sort((a, b) => b.hot_count - a.hot_count);
  if (hot.length < 2) return null;
  const item = ({ name, hot_count }) =>
    h("li", h("div.about", projectLink(name)), meter(hot_count, hot[0].hot_count));
  return card(
    "Hot units by project",
    {
      note:
        hot.length > TOP_PROJECTS && `The first ${TOP_PROJECTS} of the ${whole(hot.length)} that have any.`,
      action: moreLink(linkTo("projects", { sort: "hot_count" }), "All projects"),
    },
    h("ul.brief.compact", hot.slice(0, TOP_PROJECTS).map(item)),
  );
}

const STANDOUTS = [
  {
    title: "Largest share of revisions in hard units",
    value: (p) => (p.revisions_last_year >= ENOUGH ? p.hard_revision_share : null),
    format: percent,
    says: () => "in the last year",
  },
  {
    title: "Largest share of lines in hard units",
    value: (p) => (p.unit_count >= ENOUGH ? p.hard_share : null),
    format: percent,
  },
  {
    title: "Largest rise in that share",
    value: (p) => (p.unit_count >= ENOUGH && p.trend?.change >= 0.001 ? p.trend.change : null),
    format: points,
    says: () => `% points since ${day(period().since)}`,
  },
];

function standoutCard(projects) {
  const items = STANDOUTS.map(({ title, value, format, says }) => {
    const most = largest(projects, value);
    const tops = projects.filter((project) => value(project) > 0 && format(value(project)) === format(most));
    const names = tops.slice(0, NAMED_TIES).map(({ name }) => projectLink(name));
    const rest = tops.length > NAMED_TIES && ` and ${whole(tops.length - NAMED_TIES)} more`;
    return (
      tops.length > 0 &&
      h(
        "li",
        h("div.about", h("div.where", title), joined(names, ", "), rest),
        h("div.amount", h("b", format(most)), says && h("span", says())),
      )
    );
  }).filter(Boolean);
  if (projects.length < 2 || !items.length) return null;
  return card(
    "Projects that stand out",
    {
      note: `Shares of fewer than ${ENOUGH} units ${HAS_HEAT ? "or revisions " : ""}don't count.`,
      action: moreLink(linkTo("projects"), "Compare"),
    },
    h("ul.brief", items),
  );
}
