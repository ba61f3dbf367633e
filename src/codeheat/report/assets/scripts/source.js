// A unit's source: highlighted, numbered, and with the lines that make it hard marked.

import { META, sources } from "./data.js";
import { h, joined } from "./dom.js";
import { counted, whole } from "./format.js";
import { card, command, nothing } from "./parts.js";

const HARDEST_LINES = 5;
const TAB = 4;
const DEEPEST_HANG = 10 * TAB;

export const showHint = (unit, what = "prints it") => [command(`codeheat show ${unit.unit_id}`), ` ${what}.`];

export function sourceCard(unit) {
  if (!META.has_source) return card("Source", {}, nothing("The source was left out of this report."));
  const source = sources()[unit.n];
  if (!source?.text)
    return card("Source", {}, nothing("This unit's source is not embedded. ", showHint(unit)));
  const lines = styledLines(source.text, source.marks?.tokens ?? []);
  const adds = new Map(source.marks?.adds);
  const hardest = [...adds.keys()].filter((index) => adds.get(index) > 1).slice(0, HARDEST_LINES);
  const row = (pieces, index) =>
    h(
      adds.get(index) >= adds.get(hardest.at(-1)) ? "div.line.hardest" : "div.line",
      h(
        "span.gutter",
        h("span.number", { "aria-hidden": "true" }, String(unit.start_line + index)),
        h("span.adds", adds.has(index) && `+${adds.get(index)}`),
      ),
      h("code", { style: hanging(pieces) }, pieces, "\n"),
    );
  const code = h(
    "div.code",
    { tabindex: 0, role: "region", "aria-label": "Source code" },
    h("div", lines.map(row)),
  );
  const jump = (index) =>
    h(
      "button.link",
      { type: "button", onclick: () => code.firstChild.children[index].scrollIntoView({ block: "center" }) },
      String(unit.start_line + index),
    );
  const note = [
    adds.size > 0 &&
      `Beside each line is what it adds to the cognitive complexity of ${whole(unit.cognitive)}.`,
    hardest.length > 0 && ["The hardest lines: ", joined(hardest.map(jump), ", "), "."],
    !source.marks && [
      "Only the first units' source is highlighted. ",
      showHint(unit, "marks this one's hardest lines"),
    ],
    source.is_cut &&
      `Only the first ${counted(lines.length, "line")} of ${whole(unit.end_line - unit.start_line + 1)} are embedded.`,
  ];
  return card("Source", { note: joined(note, " "), kind: "source" }, code);
}

/** Indents the rest of a line that is wrapped beyond its start, by whole tabs. */
function hanging([first = ""]) {
  const indent = (first.textContent ?? first).match(/^[ \t]*/)[0].replaceAll("\t", " ".repeat(TAB)).length;
  const width = Math.min(DEEPEST_HANG, (Math.floor(indent / TAB) + 1) * TAB);
  return { paddingLeft: `${width}ch`, textIndent: `-${width}ch` };
}

/** Each line's pieces, less the indentation that all share. `tokens` are `[start, end, style]`, in code points. */
function styledLines(text, tokens) {
  const styles = new Array(text.length);
  for (const [from, to, style] of tokens) styles.fill(style, from, to);
  const lines = text.split("\n");
  const indent = text.match(/^[ \t]*/)[0];
  const skipped = lines.every((line) => line.startsWith(indent) || !line.trim()) ? indent.length : 0;
  let offset = 0;
  return lines.map((line) => {
    const characters = [...line];
    const pieces = [];
    for (let index = skipped; index < characters.length; index++) {
      const style = styles[offset + index];
      if (pieces.length && pieces.at(-1).style === style) pieces.at(-1).text += characters[index];
      else pieces.push({ style, text: characters[index] });
    }
    offset += characters.length + 1;
    return pieces.map((piece) => (piece.style ? h(`span.token-${piece.style}`, piece.text) : piece.text));
  });
}
