// One project. The filters don't apply here.

import { worseCard } from "./changes.js";
import { comparedTiles, profileCard } from "./comparison.js";
import { forgeName, GROUPS, NO_TEAM, UNITS } from "./data.js";
import { h, joined } from "./dom.js";
import { filteredProjects } from "./figures.js";
import { passing } from "./filters.js";
import { counted, languageName } from "./format.js";
import { distinct } from "./lists.js";
import { asOf, flagNotes, heading, notFound, outsideLink, teamLink } from "./parts.js";
import { hottestCard } from "./ranking.js";
import { listHref, route } from "./route.js";
import { scatterCard } from "./scatter.js";
import { treemapCard } from "./treemap.js";
import { projectTrendsCard } from "./trends.js";

export function projectView() {
  const all = filteredProjects({});
  const project = all.find(({ name }) => name === route.params.name);
  if (!project) return notFound("project");
  const units = UNITS.filter(passing());
  const teams = distinct(GROUPS.filter(passing()).map((group) => group.team)).filter(
    (team) => team !== NO_TEAM,
  );
  const title = heading(
    project.name,
    project.main_language && languageName(project.main_language),
    project.as_of && `${counted(project.loc, "line")} in ${counted(project.file_count, "file")}`,
    project.tags?.length > 0 && `tagged ${project.tags.join(", ")}`,
    teams.length > 3
      ? h("a", { href: listHref("teams") }, counted(teams.length, "team"))
      : teams.length > 0 && [teams.length > 1 ? "teams " : "team ", joined(teams.map(teamLink), ", ")],
    asOf([project]),
    project.commit_sha && ["commit ", h("code", project.commit_sha.slice(0, 8))],
  );
  return [
    h("div.titled", title, project.site && outsideLink(project.site.url, `Open on ${forgeName(project)}`)),
    flagNotes(project),
    project.as_of && [
      comparedTiles(project, all),
      h("div.columns", hottestCard(), h("div.stack", worseCard(), profileCard(project))),
      treemapCard(project, units),
      projectTrendsCard(project),
      scatterCard(units),
    ],
  ];
}
