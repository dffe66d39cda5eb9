// A reader who adds up the lines should get the total. In each sum here, the last amount is that of the others.

import { type Dollars, decimalsToShow, unitsAt } from "../money/dollars.js";

const MOST_DECIMALS = 4;

function unitsLost(amounts: readonly Dollars[], decimals: number): bigint {
  const units = amounts.map(({ usd }) => BigInt(Math.sign(usd ?? 0)) * unitsAt(usd ?? 0, decimals));
  return units.slice(0, -1).reduce((left, each) => left - each, units.at(-1) ?? 0n);
}

export function decimalsThatAddUp(sums: readonly (readonly Dollars[])[], least = 0): number {
  const first = Math.max(least, decimalsToShow(sums.flat(), MOST_DECIMALS));
  for (let decimals = first; decimals <= MOST_DECIMALS; decimals += 1) {
    if (sums.every((amounts) => unitsLost(amounts, decimals) === 0n)) return decimals;
  }
  return first;
}

/** The line that makes a sum add up as printed, where no readable precision does. */
export function roundingIn(amounts: readonly Dollars[], decimals: number): Dollars[] {
  const lost = unitsLost(amounts, decimals);
  return lost === 0n ? [] : [{ usd: Number(lost) / 10 ** decimals, complete: true }];
}
