// The rates that a log shows. Each priced call is an equation in its model's four rates.

import { remember } from "../collections.js";
import type { Usage } from "../facts/facts.js";
import { flatRate, type Rates } from "./rates.js";

const KINDS = ["input", "output", "cacheRead", "cacheWrite"] as const;
/** The tokens of each kind, then the cost in micro-dollars. */
const WIDTH = KINDS.length + 1;
const MICRO_PER_USD = 1e6;
const TOLERANCE_MICRO = 1;
/** A kind whose counts follow from the others' to within this share has no rate of its own. */
const LEAST_INDEPENDENCE = 1e-9;
/** Providers' rates have few decimals, so rounding to these takes out the error of the arithmetic. */
const RATE_DECIMALS = 7;

/** Gauss-Jordan elimination on normal equations, which need no pivoting. Null if they do not fix every unknown. */
function solve(system: readonly (readonly number[])[]): number[] | null {
  let rows = system;
  for (const [place, original] of system.entries()) {
    const pivotRow = rows[place] ?? [];
    const pivot = pivotRow[place] ?? 0;
    if (pivot <= (original[place] ?? 0) * LEAST_INDEPENDENCE) return null;
    rows = rows.map((row) => {
      if (row === pivotRow) return row.map((cell) => cell / pivot);
      return row.map((cell, column) => cell - ((row[place] ?? 0) * (pivotRow[column] ?? 0)) / pivot);
    });
  }
  return rows.map((row) => Number((row.at(-1) ?? 0).toFixed(RATE_DECIMALS)));
}

/** The sum, over the equations, of the product of two of their terms. */
function productOf(equations: readonly number[], a: number, b: number): number {
  let total = 0;
  for (let row = 0; row < equations.length; row += WIDTH)
    total += (equations[row + a] ?? 0) * (equations[row + b] ?? 0);
  return total;
}

function reproducesAll(rates: readonly number[], equations: readonly number[]): boolean {
  for (let row = 0; row < equations.length; row += WIDTH) {
    let cost = 0;
    for (let kind = 0; kind < KINDS.length; kind += 1) cost += (rates[kind] ?? 0) * (equations[row + kind] ?? 0);
    if (Math.abs(cost - (equations[row + KINDS.length] ?? 0)) > TOLERANCE_MICRO) return false;
  }
  return true;
}

function fit(equations: readonly number[]): Rates | null {
  const occurring = [...KINDS.keys()].filter((kind) => productOf(equations, kind, kind) > 0);
  const solution = solve(occurring.map((a) => [...occurring, KINDS.length].map((b) => productOf(equations, a, b))));
  // The full price is all input at the uncached rate, so that one must be shown.
  if (!solution || !occurring.includes(0) || solution.some((rate) => rate < 0)) return null;
  const rates = KINDS.map((_, kind) => solution[occurring.indexOf(kind)] ?? 0);
  if (!reproducesAll(rates, equations)) return null;
  const [input = 0, output = 0, cacheRead = 0, cacheWrite = 0] = rates;
  return {
    input: flatRate(input),
    output: flatRate(output),
    cacheRead: flatRate(cacheRead),
    cacheWrite: flatRate(cacheWrite),
  };
}

/** Gathers one log's priced calls. */
export class RateEquations {
  readonly #byModel = new Map<string, number[]>();

  add({ model, input, output, cacheRead, cacheWrite, cost }: Usage): void {
    if (typeof cost !== "number" || input + output + cacheRead + cacheWrite === 0) return;
    remember(this.#byModel, model, () => []).push(input, output, cacheRead, cacheWrite, cost * MICRO_PER_USD);
  }

  /** The models whose calls fix their rates, and are all reproduced by them. */
  solve(): ReadonlyMap<string, Rates> {
    const solved = new Map<string, Rates>();
    for (const [model, equations] of this.#byModel) {
      const rates = fit(equations);
      if (rates) solved.set(model, rates);
    }
    return solved;
  }
}
