// One unit: its figures, source, history and relatives.

import { findUnit, forgeName, histories, META, NO_TEAM, PROJECT_NAMED, PROJECTS, permalink } from "./data.js";
import { h, joined } from "./dom.js";
import {
  counted,
  day,
  decimal,
  languageName,
  ordinal,
  percent,
  sentence,
  signed,
  tenths,
  whole,
} from "./format.js";
import {
  card,
  command,
  copyButton,
  flagNotes,
  heading,
  notFound,
  nothing,
  outsideLink,
  position,
  projectLink,
  stateBadge,
  teamLink,
  tile,
  unitLink,
  whereabouts,
} from "./parts.js";
import { route } from "./route.js";
import { showHint, sourceCard } from "./source.js";
import { table, tableRow } from "./table.js";
import { smallTrend } from "./trends.js";

export function unitView() {
  const unit = findUnit(route.params.of, route.params.id);
  if (!unit) return notFound("unit");
  const project = PROJECT_NAMED.get(unit.project);
  const link = permalink(unit);
  const history = histories()[unit.n];
  const title = heading(
    unit.name,
    projectLink(unit.project),
    position(unit),
    languageName(unit.language),
    unit.team !== NO_TEAM && ["team ", teamLink(unit.team)],
    stateBadge(unit),
  );
  const side = history
    ? [
        causesCard(project, history),
        authorsCard(unit, history),
        curveCard(unit, history),
        coupledCard(unit, history),
        copiesCard(unit, history),
        textsCard(history),
      ]
    : [card("Details", {}, nothing("More on this unit is not embedded. ", showHint(unit)))];
  return [
    h("div.titled.of-unit", title, link && outsideLink(link, `View on ${forgeName(project)}`)),
    flagNotes(project, { isNamed: true }),
    acceptance(unit),
    unit.why && h("p.verdict", `${sentence(unit.why)}.`),
    figureTiles(unit),
    h(
      "div.columns.story",
      sourceCard(unit),
      h("div.stack", side),
      history && commitsCard(unit, project, history),
    ),
  ];
}

function acceptance({ is_accepted, accepted_reason, accepted_up_to, accepted_until }) {
  if (!accepted_reason) return null;
  const limits = [
    accepted_up_to != null && `up to a difficulty of ${accepted_up_to}`,
    accepted_until && `until ${day(accepted_until)}`,
  ];
  const state = joined(
    [is_accepted ? "Accepted" : "No longer accepted. The entry allowed it", ...limits],
    " ",
  );
  return h(is_accepted ? "p.subset" : "p.caution", h("b", state, ": "), accepted_reason);
}

function figureTiles(unit) {
  const lastYear = (change, shown) => (change ? `${signed(change, shown)} in the last year` : null);
  const rank = `${ordinal(unit.rank)} of all${PROJECTS.length > 1 ? `, ${ordinal(unit.project_rank)} in its project` : ""}`;
  const hasHeat = unit.heat != null;
  return h(
    "dl.tiles",
    tile("Difficulty", tenths(unit.difficulty), lastYear(unit.difficulty_change, tenths)),
    hasHeat && tile("Changed on", counted(unit.days_last_year, "day"), "in the last year"),
    hasHeat
      ? tile("Heat", decimal(unit.heat), `ranked ${rank}`)
      : tile("Rank", whole(unit.rank), PROJECTS.length > 1 && rank),
    tile("Cognitive complexity", whole(unit.cognitive), unit.nesting > 0 && `nested ${unit.nesting} deep`),
    tile("McCabe index", whole(unit.mccabe), lastYear(unit.mccabe_change)),
    tile("Lines", whole(unit.loc), lastYear(unit.loc_change)),
    tile("Parameters", whole(unit.parameters)),
    hasHeat &&
      tile(
        "Revisions, all time",
        whole(unit.revisions),
        unit.fixes > 0 && `with ${counted(unit.fixes, "fix", "fixes")}`,
      ),
  );
}

function curveCard(unit, { curve }) {
  if (!curve || curve.length < 2) return null;
  const steps = [...curve, [PROJECT_NAMED.get(unit.project).as_of, unit.loc, unit.difficulty]].map(
    ([as_of, loc, difficulty]) => ({ as_of, loc, difficulty }),
  );
  return card(
    "Over time",
    { note: "Every step on the main line, by the day on which it landed." },
    smallTrend({ key: "difficulty", label: "Difficulty", format: tenths }, steps, { shape: "hv" }),
    smallTrend({ key: "loc", label: "Lines", format: whole }, steps, { shape: "hv", firstColour: 1 }),
  );
}

const commitLink = ({ site }, sha) =>
  h("code", site ? outsideLink(`${site.commits}${sha}`, sha.slice(0, 8), "a") : sha.slice(0, 8));

function causesCard(project, { causes }) {
  if (!causes?.length) return null;
  const item = ([[sha, author, subject], landed, before, after]) =>
    h(
      "li",
      h(
        "div.about",
        subject && h("div", subject),
        h("div.traits", h("span", joined([commitLink(project, sha), author, day(landed)]))),
      ),
      h(
        "div.amount",
        before == null
          ? h("span", "added at ", h("strong", tenths(after)))
          : h("span", `${tenths(before)} → `, h("strong", tenths(after))),
      ),
    );
  return card(
    "What made it hard",
    { note: "The largest rises in difficulty that were not undone." },
    h("ul.brief", causes.map(item)),
  );
}

function textsCard({ summary, accept }) {
  const text = (title, label, content) =>
    h(
      "div.to-copy",
      h("div.toolbar", h("h3", title), copyButton(label, content)),
      h("pre", { tabindex: 0 }, content),
    );
  return card(
    "To copy",
    {},
    text("A summary in Markdown", "Copy the summary", summary),
    accept && text("To accept it, in .codeheat.yaml", "Copy the entry", accept),
  );
}

const firstOf = (shown, total, which) => total > shown && `The ${which} ${shown} of ${whole(total)}.`;

function commitsCard(unit, project, { commits, commit_count }) {
  if (!commits?.length) return null;
  const about = (commit) => {
    const [sha, , kind, isRevision, isFix, , author, subject] = commit;
    const what = kind === "modified" && !isRevision ? "modified, not counted as a revision" : kind;
    return [
      subject && h("div.subject", subject),
      h(
        "div.traits",
        h("span", joined([commitLink(project, sha), author, what])),
        isFix && h("span.flag", "fix"),
      ),
    ];
  };
  const columns = [
    { title: "Commit", isText: true, classes: "lead", cell: about },
    { title: "Landed", cell: (commit) => day(commit[1]) },
    { title: "Difficulty", cell: (commit) => commit[5] != null && tenths(commit[5]) },
  ];
  const note = joined(
    [
      "In the order of landing, the latest first.",
      commit_count > commits.length && [
        firstOf(commits.length, commit_count, "latest"),
        " ",
        command(`codeheat show ${unit.unit_id} --limit 0`),
        " lists all.",
      ],
      commits.some(([, , kind]) => kind === "merged") && "A branch's figures stand at its merge.",
      !META.has_authors && "Authors and subjects were left out of this report.",
    ],
    " ",
  );
  return card(
    "Commits",
    { note },
    table(
      "Commits",
      columns,
      commits.map((commit) => tableRow(columns, commit)),
    ),
  );
}

function authorsCard(unit, { authors }) {
  if (!authors?.length) return null;
  const item = ([name, count, isActive, last]) =>
    h(
      "li",
      h(
        "div.about",
        isActive ? h("b", name) : name,
        h("div.traits", joined([!isActive && "not active", `last changed it on ${day(last)}`])),
      ),
      h("div.amount", h("span", counted(count, "commit"))),
    );
  const note = [
    unit.active_authors === 0
      ? "Nobody who worked on it is active."
      : "Those who added or revised it, the active ones first.",
    firstOf(authors.length, unit.authors, "first"),
  ];
  return card("Whom to ask", { note: joined(note, " ") }, h("ul.brief.compact", authors.map(item)));
}

function coupledCard({ project }, { coupled, coupled_count }) {
  if (!coupled?.length) return null;
  const item = ({ unit_id, name, path, shared, degree }) =>
    h(
      "li",
      h(
        "div.about",
        unitLink({ project, unit_id, name }),
        whereabouts({ project, path }, { withProject: false }),
      ),
      h("div.amount", h("b", percent(degree)), h("span", `${whole(shared)} shared`)),
    );
  const note = joined(
    [
      "Units in other files that are revised in the same commits.",
      firstOf(coupled.length, coupled_count, "closest"),
    ],
    " ",
  );
  return card("Coupled units", { note }, h("ul.brief", coupled.map(item)));
}

function copiesCard(unit, { copies, copy_count }) {
  const others = (copies ?? []).filter(
    (copy) => copy.project !== unit.project || copy.unit_id !== unit.unit_id,
  );
  if (!others.length) return null;
  const note = joined(["Units with the same code.", firstOf(others.length, copy_count - 1, "first")], " ");
  return card(
    "Copies",
    { note },
    h(
      "ul.brief",
      others.map((copy) => h("li", h("div.about", unitLink(copy), whereabouts(copy)))),
    ),
  );
}
