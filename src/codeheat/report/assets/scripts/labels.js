// Finds room for names beside the dots of a chart. A box is `{x, y, width, height}`: pixels, around its middle.

const LETTER = { width: 6.4, height: 14 };
const GAP = 3;

const overlap = (a, b) =>
  2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height;

const isWithin = (box, area) =>
  2 * Math.min(box.x, area.width - box.x) >= box.width &&
  2 * Math.min(box.y, area.height - box.y) >= box.height;

/** Of `names`, each a `text` and its `dot`, those that fit beside it and cover nothing. They gain plotly's `shift`. */
export function placed(names, dots, area) {
  const taken = [...dots];
  return names.flatMap((name) => {
    const { dot, text } = name;
    const [width, height] = [text.length * LETTER.width, LETTER.height];
    const [across, up] = [dot.width / 2 + GAP, (dot.height + height) / 2 + 1];
    const sides = [
      { x: dot.x + across + width / 2, y: dot.y, shift: { xanchor: "left", xshift: across } },
      { x: dot.x - across - width / 2, y: dot.y, shift: { xanchor: "right", xshift: -across } },
      { x: dot.x, y: dot.y + up, shift: { yshift: up } },
    ];
    const free = sides
      .map((side) => ({ ...side, width, height }))
      .find((box) => isWithin(box, area) && !taken.some((other) => overlap(box, other)));
    if (!free) return [];
    taken.push(free);
    return [{ ...name, shift: free.shift }];
  });
}
