// The period that changes and trends are about.

import { HAS_CHANGES, META } from "./data.js";
import { capitalised } from "./format.js";
import { choice } from "./parts.js";
import { route } from "./route.js";

/** The shortest first. */
export const PERIODS = Object.entries(META.periods).map(([name, facts]) => ({
  ...facts,
  name,
  compared: new Map(facts.compared),
  covered: new Set(facts.covered),
  other_settings: new Set(facts.other_settings),
}));
const OPTIONS = PERIODS.map(({ name }) => [name, capitalised(name)]);
const named = (wanted) => PERIODS.find(({ name }) => name === wanted);

/** The one in the address. */
export const period = () => named(route.params.period) ?? named("month");

export const periodChoice = () => HAS_CHANGES && choice("period", "Period", OPTIONS, period().name);
