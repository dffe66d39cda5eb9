// An overwritten score whose model has no price leaves tokens in a copy's usage, and no amount. If the original has 100
// unpriced tokens and a rescored copy's run reads as 130, the other 30 were a score that the rescore replaced.

import { costOfUses } from "../../claims/amounts.js";
import type { Cost, Use } from "../../claims/claims.js";
import { subsetsOf } from "../../claims/run/subsets.js";
import { by, sumOf } from "../../collections.js";
import { UNPRICED } from "../../money/amount.js";
import { isComplete } from "../../money/total.js";
import { type ClaimedCopy, isStated } from "../identity.js";
import type { Settled } from "../settle.js";
import type { DecidedVersion } from "./versions.js";

const isUnpriced = ({ cost, isCacheHit, total }: Use): boolean => cost === null && !isCacheHit && total > 0;
const unpricedTokens = ({ uses }: Cost): number => sumOf(uses.filter(isUnpriced), ({ total }) => total);

/** The rescored copies that have the most such tokens, and their cost, unless scores in other copies account for them. */
export function unpricedSurplus(
  judged: Settled,
  versionsOf: () => readonly DecidedVersion[],
): { copies: ClaimedCopy[]; cost: Cost } | null {
  if (judged.copies.length < 2 || judged.copies.some(isStated)) return null;
  const counted = isComplete(judged.amounts.actual) ? 0 : unpricedTokens(judged.cost);
  const surpluses = judged.copies.flatMap((copy) => {
    const { run, scores } = copy.claims;
    const beyond = unpricedTokens(run) - counted;
    if (beyond <= 0 || scores.every(({ at }) => at === null)) return [];
    const uncalled = run.uses.filter((use) => use.calls === 0 && isUnpriced(use));
    const spare = sumOf(uncalled, ({ total }) => total);
    const elsewhere = versionsOf()
      .filter((version) => version.scores.every((score) => score.copy !== copy))
      .map(({ cost }) => unpricedTokens(cost))
      .filter((tokens) => tokens > 0);
    if (spare < beyond || subsetsOf(elsewhere).some((some) => sumOf(some, (tokens) => tokens) === beyond)) return [];
    // They can be estimated only if nothing else may be among them.
    const isOwn = spare === beyond && elsewhere.length === 0;
    return [{ copy, beyond, cost: isOwn ? costOfUses(uncalled) : { ...costOfUses([]), amounts: UNPRICED } }];
  });
  const [most] = surpluses.sort(
    by(
      ({ beyond }) => -beyond,
      ({ cost }) => cost.uses.length,
    ),
  );
  if (!most) return null;
  return { cost: most.cost, copies: surpluses.filter(({ beyond }) => beyond === most.beyond).map(({ copy }) => copy) };
}
