// The answers that the product should give, from the marks that the model left.

import { PRICED, SHOWS, visibleIn } from "./world.js";

/** The known part on each basis. */
export function totalOf(amounts) {
  return {
    actual: amounts.reduce((sum, each) => sum + each.actual, 0),
    full: amounts.reduce((sum, each) => sum + (each.full ?? 0), 0),
  };
}

const statesCost = (charge) => charge.kind !== "execution" && charge.full !== null;

/** Calls outside any span are part of a stated cost while the sample has one, and priced by themselves after that. */
function pricedParts(sample) {
  const scores = Object.values(sample.scores);
  const hasStatedCost = [...scores, ...sample.events].some((part) => part[SHOWS]?.some(statesCost));
  return [sample, ...scores, ...(hasStatedCost ? [] : sample.events)];
}

export function priceOf(file) {
  const parts = visibleIn(file).flatMap(pricedParts);
  return totalOf(parts.flatMap((part) => part[PRICED] ?? []));
}

/** The charges that left any trace in these files, each once. */
export function chargesShownBy(files) {
  const samples = files.flatMap((file) => file.log.samples);
  const parts = samples.flatMap((sample) => [sample, ...Object.values(sample.scores), ...sample.events]);
  return [...new Set(parts.flatMap((part) => part[SHOWS] ?? []))];
}

/** The total for each value of a field, leaving out those that come to nothing. */
export function totalsBy(charges, field) {
  const keys = new Set(charges.filter((charge) => charge.actual || charge.full).map((charge) => charge[field]));
  return Object.fromEntries([...keys].map((key) => [key, totalOf(charges.filter((each) => each[field] === key))]));
}
