// Figures, dates and names as the page shows them.

export const NONE = "–";
const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const MONTH = new Intl.DateTimeFormat("en", { month: "short", timeZone: "UTC" });
const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
const LANGUAGE_NAMES = new Map(
  Object.entries({
    cobol: "COBOL",
    cpp: "C++",
    csharp: "C#",
    cuda: "CUDA",
    fsharp: "F#",
    gdscript: "GDScript",
    javascript: "JavaScript",
    objectivec: "Objective-C",
    ocaml: "OCaml",
    php: "PHP",
    sql: "SQL",
    typescript: "TypeScript",
  }),
);

export const whole = (value) => (value == null ? NONE : WHOLE.format(value));
export const decimal = (value) =>
  value == null ? NONE : value >= 100 ? whole(value) : value.toFixed(value >= 10 ? 1 : 2);
export const tenths = (value) => (value == null ? NONE : value.toFixed(1));
export const signed = (value, shown = whole) =>
  value > 0 ? `+${shown(value)}` : value < 0 ? `−${shown(-value)}` : shown(0);
export const counted = (count, noun, plural = `${noun}s`) => `${whole(count)} ${count === 1 ? noun : plural}`;
export const ordinal = (place) =>
  whole(place) + ({ one: "st", two: "nd", few: "rd" }[ORDINALS.select(place)] ?? "th");
export const shortened = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const languageName = (key) => (key ? (LANGUAGE_NAMES.get(key) ?? capitalised(key)) : NONE);

export function day(date) {
  const time = new Date(date ?? NaN);
  if (Number.isNaN(time.getTime())) return NONE;
  return `${time.getUTCDate()} ${MONTH.format(time)} ${time.getUTCFullYear()}`;
}

/** A sentence of the commands', with its dates written as the page's are. */
export const sentence = (text) => capitalised(text).replace(/\b\d{4}-\d\d-\d\d\b/g, day);

export function percent(share) {
  if (share == null) return NONE;
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`;
}

/** A difference of two shares, in percentage points. */
export function points(change) {
  if (change == null) return NONE;
  const size = Math.abs(change * 100).toFixed(1);
  return size === "0.0" ? size : `${change > 0 ? "+" : "−"}${size}`;
}
