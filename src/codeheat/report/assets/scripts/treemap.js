// A project's folders, files and units as tiles: size is area and heat is colour.

import { chart, colour, heatLegend, heatScale, plain, unitTip } from "./charts.js";
import { filesOf, foldersOf, scaleTop } from "./data.js";
import { h, joined, lazyDetails } from "./dom.js";
import { capitalised, counted, decimal, percent, shortened, tenths, whole } from "./format.js";
import { grouped, sum } from "./lists.js";
import { card, choice, chosen, command, meters } from "./parts.js";
import { address, go, listHref, route, unitHref, update } from "./route.js";
import { figureColumn, table, tableRow } from "./table.js";

const MOST_UNIT_TILES = 800;
const FEW_TILES = 10;
/** About what the tiles have of the chart, beside the captions. */
const TILED_SHARE = 0.85;
const SMALL_FOLDER_SHARE = 0.02;
const TABLE_ROWS = 12;
const TILINGS = [
  ["", "Files and units"],
  ["folders", "Folders"],
];

const folderOf = (path) => (path.includes("/") ? path.slice(0, path.lastIndexOf("/")) : ".");
const lastParts = (path, count) => path.split("/").slice(-count).join("/");
const folderName = (path) => (path === "." ? "(top folder)" : `${path}/`);
const isInside = (path, inside) =>
  inside === "." ? folderOf(path) === "." : !inside || path === inside || path.startsWith(`${inside}/`);

/** `route.params.in` is the folder or file that fills the map. */
export function treemapCard(project, units) {
  if (!filesOf(project.name).length) return null;
  const inside = route.params.in ?? "";
  const isHot = project.hot_count > 0;
  const files = filesOf(project.name).filter(({ path }) => isInside(path, inside));
  const folders = foldersOf(project.name).filter(
    ({ path }) => path === inside || (inside !== "." && isInside(path, inside)),
  );
  const hasFolders = folders.length > 1;
  const map =
    chosen("tiles", TILINGS) && hasFolders
      ? mapOfFolders(folders, isHot)
      : mapOfFiles(project, files, units, isHot);
  return card(
    isHot ? "Where the heat is" : "Where the difficulty is",
    { note: map.note, action: hasFolders && choice("tiles", "Tiles", TILINGS) },
    breadcrumbs(project, inside),
    chart(
      map.tiles.length < FEW_TILES ? "treemap.low" : "treemap",
      "A treemap of the project. The tables of folders and files below have the same figures.",
      {
        figure: (width, height) => treemapFigure(map, width * height),
        tip: ({ id }) => map.tiles[id]?.tip ?? [project.name],
        open: ({ id }) => map.tiles[id]?.open?.(),
      },
    ),
    heatLegend(map.legend, map.most),
    folderTable(project, folders),
    fileTable(project, files, isHot ? "heat" : "difficulty"),
  );
}

const entering = (path) => () => update({ in: path, tiles: null });

/** A tile is `{name, loc, value, tip, open, parent}`; one that holds others has no `loc` and no `value`. */
function mapOfFolders(folders, isHot) {
  const measure = isHot ? "hot_heat" : "difficulty";
  const legend = isHot ? "Heat of its hot units" : "Difficulty of all its units";
  const tiles = folders.map((folder) => ({
    name: folderName(lastParts(folder.path, 2)),
    loc: folder.loc,
    value: folder[measure] ?? 0,
    open: entering(folder.path),
    tip: [
      folderName(folder.path),
      `${counted(folder.loc, "line")} in ${counted(folder.unit_count, "unit")}, ${whole(folder.hard_count)} hard`,
      isHot && `${whole(folder.hot_count)} hot, with a heat of ${decimal(folder.hot_heat)}`,
    ],
  }));
  const note =
    "Each tile is a folder without its subfolders: area is the lines in its units. Choose one to see inside.";
  return { tiles, note, legend, most: scaleTop(tiles, "value") };
}

function mapOfFiles(project, files, projectUnits, isHot) {
  const measure = isHot ? "heat" : "difficulty";
  const unitsIn = grouped(projectUnits, (unit) => [unit.path]);
  const units = files.flatMap((file) => unitsIn.get(file.path) ?? []);
  const lines = sum(files, (file) => file.loc);
  const coverage = sum(units, (unit) => unit.loc) / lines;
  const showsUnits = files.length === 1 || (coverage > 0.6 && units.length <= MOST_UNIT_TILES);
  const tiles = [];
  const add = (tile) => tiles.push(tile) - 1;
  for (const [folder, members] of grouped(files, (file) => [folderOf(file.path)])) {
    const name = folderName(lastParts(folder, 2));
    // In a small folder, its caption would take all the room.
    const isSmall = sum(members, (file) => file.loc) < lines * SMALL_FOLDER_SHARE;
    const parent = isSmall
      ? null
      : add({
          name,
          tip: [folderName(folder), counted(members.length, "file")],
          open: entering(folder),
        });
    for (const file of members) {
      const tile = {
        name: lastParts(file.path, isSmall ? 2 : 1),
        parent,
        tip: fileTip(file),
        open: entering(file.path),
      };
      const index = add(showsUnits ? tile : { ...tile, loc: file.loc, value: file[measure] });
      for (const inner of showsUnits ? unitTiles(file, unitsIn.get(file.path) ?? [], measure) : [])
        add({ ...inner, parent: index });
    }
  }
  const all = filesOf(project.name);
  const share = sum(all, (file) => file.loc) / project.unit_loc;
  const note = [
    showsUnits
      ? `Each tile is a unit: area is its size and colour its ${measure}. Choose one to open it.`
      : `Each tile is a file: area is its size and colour the top ${measure} among its units. Choose a file or folder to see inside.`,
    showsUnits && coverage < 1 && "Grey ones are not embedded.",
    share < 1 && `The files that are embedded have ${percent(share)} of the lines.`,
  ];
  return {
    tiles,
    note: joined(note, " "),
    legend: capitalised(measure),
    most: scaleTop(all, measure),
  };
}

const fileTip = (file) => [
  file.path,
  `${counted(file.loc, "line")} in ${counted(file.unit_count, "unit")}`,
  `top difficulty ${tenths(file.difficulty)}${file.heat == null ? "" : ` · top heat ${decimal(file.heat)}`}`,
];

function unitTiles(file, units, measure) {
  const tiles = units.map((unit) => ({
    name: shortName(unit.name),
    loc: unit.loc,
    value: unit[measure] ?? 0,
    tip: unitTip(unit),
    open: () => go(unitHref(unit)),
  }));
  const loc = file.loc - sum(units, (unit) => unit.loc);
  const tip = [file.path, `${counted(loc, "line")} in units that are not embedded`];
  return loc > 0 ? [...tiles, { name: "Other units", loc, tip }] : tiles;
}

/** The last part of a qualified name, unless every class has one like it. A callback keeps its call. */
function shortName(name) {
  if (name.includes("(")) return name;
  const parts = name.split(/\.|::/);
  return parts.slice(/^(__\w+|constructor|initialize|new|)$/.test(parts.at(-1)) ? -2 : -1).join(".");
}

/** The library hides a label that is too wide, so this breaks it between words, for a square of `area` pixels. */
function wrapped(name, area) {
  const room = Math.max(6, Math.floor(Math.sqrt(area) / 7.5));
  const lines = [""];
  for (const word of name.split(/(?<=[^._/][._/ -])(?!\w{1,4}$)|(?<=[a-z])(?=[A-Z])/)) {
    if (lines.at(-1) && lines.at(-1).length + word.length > room) lines.push("");
    lines[lines.length - 1] += word;
  }
  return lines
    .slice(0, 3)
    .map((line, index) => plain(shortened(index === 2 ? lines.slice(2).join("") : line, room + 2)))
    .join("<br>");
}

/** Black or white, whichever stands out on a colour of `heatScale`. */
function inkOn(rgb) {
  const [red, green, blue] = rgb.match(/\d+/g);
  return 0.3 * red + 0.59 * green + 0.11 * blue > 122 ? "#000" : "#fff";
}

function treemapFigure({ tiles, most }, area) {
  const pixelsALine = (area * TILED_SHARE) / sum(tiles, (tile) => tile.loc);
  const ink = colour("ink");
  const scale = heatScale(most);
  const [background, grey] = [colour("card"), colour("unembedded")];
  const paint = (tile) => (tile.loc == null ? background : tile.value == null ? grey : scale(tile.value));
  const trace = {
    type: "treemap",
    ids: tiles.map((_, index) => String(index)),
    parents: tiles.map((tile) => String(tile.parent ?? "")),
    labels: tiles.map((tile) =>
      tile.loc == null ? plain(shortened(tile.name, 32)) : wrapped(tile.name, tile.loc * pixelsALine),
    ),
    values: tiles.map((tile) => tile.loc ?? 0),
    marker: {
      colors: tiles.map(paint),
      line: { width: 1, color: background },
      pad: { t: 17, l: 1, r: 1, b: 1 },
    },
    textfont: { size: 11, color: tiles.map((tile) => (tile.value == null ? ink : inkOn(paint(tile)))) },
    tiling: { pad: 0, squarifyratio: 1.3 },
    pathbar: { visible: false },
    root: { color: background },
  };
  return {
    data: [trace],
    layout: { margin: { l: 0, r: 0, t: 0, b: 0 }, uniformtext: { minsize: 10, mode: "hide" } },
  };
}

function breadcrumbs(project, inside) {
  const parts = inside ? inside.split("/") : [];
  const crumb = (text, depth) =>
    depth === parts.length
      ? h("b", text === "." ? folderName(text) : text)
      : h("a", { href: address("project", { ...route.params, in: parts.slice(0, depth).join("/") }) }, text);
  return inside && h("p.crumbs", joined([project.name, ...parts].map(crumb), " / "));
}

/** The first rows, and the rest behind a summary. */
function foldingTable(noun, columns, rows) {
  const of = (some) =>
    table(
      capitalised(`${noun}s`),
      columns,
      some.map((row) => tableRow(columns, row)),
    );
  const rest = rows.slice(TABLE_ROWS);
  return [
    of(rows.slice(0, TABLE_ROWS)),
    rest.length > 0 && lazyDetails(counted(rest.length, `more ${noun}`), () => of(rest)),
  ];
}

function folderTable(project, folders) {
  if (!folders.length) return null;
  const href = ({ path }) => address("project", { ...route.params, in: path, tiles: null });
  const columns = [
    {
      title: "Folder, without its subfolders",
      isText: true,
      classes: "lead",
      cell: (folder) => h("a.path", { href: href(folder) }, folderName(folder.path)),
    },
    ...(project.hot_count == null
      ? []
      : [
          figureColumn("hot_heat", "Heat of hot units", { cell: meters(folders, "hot_heat") }),
          figureColumn("hot_count", "Hot units"),
        ]),
    figureColumn("hard_count", "Hard units"),
    figureColumn("unit_count", "Units"),
    figureColumn("loc", "Lines in units"),
  ];
  const isCut = sum(foldersOf(project.name), (folder) => folder.unit_count) < project.unit_count;
  return [
    foldingTable("folder", columns, folders),
    isCut &&
      h(
        "p.note",
        "Only the first folders are embedded. ",
        command("codeheat top --group folder"),
        " reaches them all.",
      ),
  ];
}

function fileTable(project, files, measure) {
  const href = (file) => listHref("units", { file: file.path });
  const columns = [
    {
      title: "File",
      isText: true,
      classes: "lead",
      cell: (file) => h("a.path", { href: href(file) }, file.path),
    },
    figureColumn("unit_count", "Units"),
    figureColumn("loc", "Lines in units"),
    figureColumn("difficulty", "Top difficulty", { cell: (file) => tenths(file.difficulty) }),
    project.hot_count != null && figureColumn("heat", "Top heat", { cell: (file) => decimal(file.heat) }),
  ].filter(Boolean);
  return lazyDetails("The files as a table", () =>
    foldingTable(
      "file",
      columns,
      files.toSorted((a, b) => b[measure] - a[measure]),
    ),
  );
}
