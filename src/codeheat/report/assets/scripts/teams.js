// The teams side by side, and the page of one.

import { caveats, worseCard } from "./changes.js";
import { comparedTiles, comparisonCard, comparisonColumns, profileCard } from "./comparison.js";
import { HARD_FROM, META, NO_TEAM, reviews } from "./data.js";
import { h, joined } from "./dom.js";
import { filteredProjects, filteredTeams } from "./figures.js";
import { filterNote, searched } from "./filters.js";
import { counted, day } from "./format.js";
import {
  asOf,
  card,
  cautions,
  command,
  copyButton,
  heading,
  notFound,
  nothing,
  outsideLink,
  teamLink,
  unitLink,
} from "./parts.js";
import { projectColumns } from "./projects.js";
import { hottestCard } from "./ranking.js";
import { route } from "./route.js";
import { pagedTable, sorted, sorting } from "./table.js";

export function teamsView() {
  const all = filteredTeams();
  const cell = (row) => [
    teamLink(row.team),
    h(
      "div.traits",
      row.projects.length > 2
        ? counted(row.projects.length, "project")
        : joined(row.projects.map(({ name }) => name)),
    ),
  ];
  const columns = comparisonColumns({ title: "Team", cell }, all);
  const order = sorting(columns, "hard_share");
  const teams = sorted(
    searched(all, (team) => team.name),
    order,
  );
  return [
    heading(
      "Teams side by side",
      counted(teams.filter((row) => row.team !== NO_TEAM).length, "team"),
      `a unit is hard with a difficulty of ${HARD_FROM}`,
      filterNote(),
    ),
    cautions(filteredProjects()),
    comparisonCard(
      null,
      teams.length ? pagedTable("Teams", columns, teams, order) : nothing("No team matches."),
    ),
  ];
}

export function teamView() {
  const all = filteredTeams({});
  const row = all.find(({ team }) => team === route.params.name);
  if (!row) return notFound("team");
  const columns = projectColumns(row.projects);
  const order = sorting(columns, "hard_share");
  return [
    heading(
      row.name,
      row.team === NO_TEAM ? "The units that no rule assigns" : "Team",
      counted(row.projects.length, "project"),
      asOf(row.projects),
    ),
    cautions(row.projects),
    comparedTiles(row, all),
    h("div.columns", hottestCard("What to take on next"), h("div.stack", worseCard(), profileCard(row))),
    reviewCard(row),
    card(
      "Its part of each project",
      { kind: "comparison" },
      pagedTable("Projects", columns, sorted(row.projects, order), order),
    ),
  ];
}

function reviewCard({ team, projects }) {
  const { since } = META.periods[META.review.period];
  const review = reviews().find((row) => row.team === team);
  const block = ({ title, items }) =>
    title
      ? h("h3", title)
      : h(
          "ul",
          items.map((pieces) => h("li", pieces.map(reviewPiece))),
        );
  return card(
    `What the last ${META.review.period} achieved`,
    {
      kind: "review",
      note: [
        `The review from ${day(since)} to ${day(META.until)}. `,
        command("codeheat review"),
        " has any other period, and the whole lists.",
      ],
      action: review && copyButton("Copy as Markdown", review.markdown),
    },
    review
      ? review.blocks.map(block)
      : nothing(
          META.cut.includes("reviews")
            ? "This review is not embedded."
            : "There is no history of this period to review.",
        ),
    caveats(META.review.caveats, projects),
  );
}

/** Text, or a name with the address of a unit or a commit. */
function reviewPiece(piece) {
  if (typeof piece === "string") return piece;
  const [href, name] = piece;
  if (!href.startsWith("#")) return h("code", href ? outsideLink(href, name, "a") : name);
  const params = new URLSearchParams(href.split("?")[1]);
  return unitLink({ project: params.get("of"), unit_id: params.get("id"), name });
}
