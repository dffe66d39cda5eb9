import { type Dollars, decimalsToShow, FINEST, unitsAt } from "../money/dollars.js";

/** A reader who adds up the lines should get the total. In each sum, the last amount is that of the others. */
export function decimalsThatAddUp(sums: readonly (readonly Dollars[])[], least = 0): number {
  const addsUp = (amounts: readonly Dollars[], decimals: number): boolean => {
    const units = amounts.map(({ usd }) => BigInt(Math.sign(usd ?? 0)) * unitsAt(usd ?? 0, decimals));
    return units.slice(0, -1).reduce((sum, each) => sum + each, 0n) === units.at(-1);
  };
  const first = Math.max(least, decimalsToShow(sums.flat(), 4));
  for (let decimals = first; decimals <= FINEST; decimals += 1) {
    if (sums.every((amounts) => addsUp(amounts, decimals))) return decimals;
  }
  return first;
}
