// Everything through which one file can change what another's contents cost. A tie too many only costs memory, so a
// rule that looks across logs must have one here. The simulation fails if one is missing.

import { hasLoggedCalls, paidFor, usageNano } from "../claims/amounts.js";
import { callKey, isFromEarlierAttempt, isPaid } from "../claims/calls.js";
import type { Cost, LogClaims, SampleClaims } from "../claims/claims.js";
import { partialOf } from "../claims/fingerprints.js";
import { fingerprintsIn } from "../claims/listed.js";
import { subsetsOf } from "../claims/run/subsets.js";
import { payersInScan } from "../claims/scans.js";
import { present, sumOf } from "../collections.js";
import type { Call } from "../facts/calls.js";
import type { ScanFacts } from "../facts/scan.js";
import { hashOf } from "../hash.js";
import { sum, TOLERANCE_NANO } from "../money/total.js";
import { strayKeys } from "./gaps/families.js";
import { cachedModels, originKey, tokenKeys } from "./guessed-copies.js";

const KINDS = ["offers", "seeks", "needs", "seeksOtherwise"] as const;

/**
 * Two files are tied if one seeks what the other offers. What a file needs, such as a hit's payer, it seeks too, and if
 * nobody offers that, it also seeks `seeksOtherwise`. Each tie is a hash. Two that collide only make a part larger.
 */
export type Ties = Readonly<Record<(typeof KINDS)[number], Float64Array>>;
type Named = Partial<Record<keyof Ties, readonly string[]>>;

/** Every file offers this, so one that seeks it is tied to all. */
const ANYTHING = "";
const OLDER_REPLAY = "a score that an older replay may have made";
const CACHED_RUN = "a run that the cache answered";
/** A replay's own log and its scores can differ by a nano-dollar for every two models. */
const SLACK_NANO = 8n;
const MOST_SCORES_TO_ADD_UP = 8;

/** What a journal's calls seek if no given sample made or judged them. A sample offers these if it may have them in a sum. */
export const ANY_SUM = "a sum";
export const REBUILT_SUM = "a rebuilt sum";

export function sumOfSample(id: string): string {
  return `a sum for ${id}`;
}

/** A rescore knows a sample by the time of its first event. Every other tie is positive. */
export function beganAt(firstEventAt: number): number {
  return -firstEventAt;
}

export function sumsOffered({ sample, run, scores, rebuiltFrom }: SampleClaims): string[] {
  const isSum = ({ amounts, uses }: Cost): boolean =>
    uses.some(({ prompt, model }) => prompt === 0 || model === "") || amounts.actual.nano > paidFor(uses);
  if (rebuiltFrom !== null) return [ANY_SUM, REBUILT_SUM];
  // What a rescore leaves in the usage can be a score that was overwritten.
  const hasSum = scores.some(({ cost }) => isSum(cost)) || (scores.length > 0 && run.proof !== "stated" && isSum(run));
  return hasSum || (sample.firstEventAt === null && isSum(run)) ? [ANY_SUM, sumOfSample(sample.id)] : [];
}

function amountTie({ sample }: SampleClaims, nano: bigint): string {
  return `${nano / (2n * SLACK_NANO)} ${sample.id}`;
}

function amountsOffered(claims: SampleClaims): string[] {
  const { proof, amounts } = claims.run;
  return proof === "stated" ? [-SLACK_NANO, SLACK_NANO].map((by) => amountTie(claims, amounts.full.nano + by)) : [];
}

/** Any of a sample's stated scores together may be a replay whose own log is given. */
function amountsSought(claims: SampleClaims): string[] {
  const { scores, rebuiltFrom } = claims;
  const stated = scores.filter(({ cost }) => cost.proof === "stated");
  if (stated.length === 0) return [];
  if (rebuiltFrom !== null || stated.length > MOST_SCORES_TO_ADD_UP) return [ANYTHING];
  return subsetsOf(stated).map((some) => amountTie(claims, sum(some.map(({ cost }) => cost.amounts.full)).nano));
}

function idsNamedBy({ sample, evalId, scores }: SampleClaims): (string | null)[] {
  const pointers = present(scores.flatMap(({ pointer, marks }) => [pointer, ...marks.map((mark) => mark.pointer)]));
  return [
    sample.uuid,
    sample.autoId,
    sample.convertedFrom,
    evalId,
    ...pointers.flatMap((pointer) => [pointer.evalId, pointer.uuid]),
  ];
}

function looksLikeReplay({ isUnscored, run }: SampleClaims): boolean {
  return isUnscored && run.proof === "stated" && !hasLoggedCalls(run);
}

function doubtsOfSample(claims: SampleClaims): Named {
  const { sample, run, scores, hits, rebuiltFrom, isUnscored, earlierAttempts } = claims;
  const isRebuilt = rebuiltFrom !== null;
  const isSum = (cost: Cost): boolean => cost.proof === "stated" || !hasLoggedCalls(cost);
  const mayBeReplay = isUnscored && run.proof === "stated";
  const wasRescored = scores.some(({ kind }) => kind === "rescore");
  const hasScores = wasRescored || scores.some(({ pointer, cost }) => pointer || cost.proof === "rebuilt");
  // A converted sample's id could stand for any other, and so could that of a sample whose score is another's.
  const hasAnyId = isRebuilt || scores.some(({ pointer }) => pointer?.uuid && pointer.uuid !== sample.uuid);
  const offer = (kind: string, applies: boolean): string[] => (applies ? [`${kind} ${hasAnyId ? "" : sample.id}`] : []);
  const seek = (kind: string, applies: boolean): string[] => (applies ? [`${kind} ${sample.id}`, `${kind} `] : []);
  return {
    offers: [
      ...tokenKeys(claims),
      ...(cachedModels(claims).length > 0 ? [CACHED_RUN] : []),
      ...offer("sum", isRebuilt || isSum(run) || scores.some(({ cost }) => isSum(cost))),
      ...offer("scores", hasScores),
      ...(hasScores ? [OLDER_REPLAY] : []),
      ...offer("attempt", wasRescored || (isRebuilt ? sample.outcome !== "completed" : mayBeReplay)),
    ],
    seeks: [
      ...(isRebuilt ? [...tokenKeys(claims), CACHED_RUN] : []),
      ...seek("scores", mayBeReplay),
      ...seek("attempt", earlierAttempts.length > 0),
    ],
    seeksOtherwise: seek("sum", hits.length > 0),
  };
}

/** Only a header that counts more than its log's last attempts can have a remainder. */
function doubtsOfHeader({ header, ...log }: LogClaims): Named {
  const samples = log.samples.map(({ sample }) => sample);
  const shown = samples.filter(({ hidden }) => !hidden).flatMap(({ usage }) => usage);
  const mayHaveRemainder =
    usageNano(header.usage) > usageNano(shown) + TOLERANCE_NANO ||
    header.usage.some(({ model, total }) => total > sumOf(shown, (used) => (used.model === model ? used.total : 0)));
  const [{ holds, mayCount }, remainder] = [strayKeys(header), `remainder ${header.task}`];
  return {
    offers: [...holds, ...(mayHaveRemainder ? [remainder, ANY_SUM, ...samples.map(({ id }) => `sum ${id}`)] : [])],
    seeks: mayHaveRemainder ? [mayCount, ...(log.samples.some(looksLikeReplay) ? [OLDER_REPLAY] : [])] : [],
    seeksOtherwise: [remainder],
  };
}

/** Gathers one file's ties. */
export class TieList {
  readonly #hashes: Record<keyof Ties, number[]> = {
    offers: [hashOf(ANYTHING)],
    seeks: [],
    needs: [],
    seeksOtherwise: [],
  };

  add(named: Named): this {
    for (const kind of KINDS) for (const tie of named[kind] ?? []) this.#hashes[kind].push(hashOf(tie));
    return this;
  }

  /** Ids that tie together all files that have them. */
  share(ids: readonly (string | null)[]): this {
    return this.add({ offers: present(ids), seeks: present(ids) });
  }

  addBeginning(kind: "offers" | "seeks", firstEventAt: number): void {
    this.#hashes[kind].push(beganAt(firstEventAt));
  }

  addSample(claims: SampleClaims, calls: readonly Call[]): void {
    const { sample, run } = claims;
    const { offers } = this.#hashes;
    this.share(idsNamedBy(claims)).add(doubtsOfSample(claims));
    if (sample.firstEventAt !== null) this.addBeginning("offers", sample.firstEventAt);
    this.add({ offers: [...amountsOffered(claims), ...sumsOffered(claims)], seeks: amountsSought(claims) });
    if (claims.fingerprints) {
      const ofHits = claims.hits.flatMap(({ fingerprints }) => fingerprints ?? []);
      this.share(claims.scores.flatMap(fingerprintsIn).map(partialOf));
      this.add({ offers: claims.fingerprints.map(partialOf), seeks: ofHits.map(partialOf) });
    }
    for (const call of calls) {
      const [key, isCarried] = [callKey(sample, call), isFromEarlierAttempt(call)];
      offers.push(hashOf(key));
      if (isCarried) this.add({ seeks: [key] });
      if (call.answerId === null) continue;
      // Hits of one answer share its payer, or the want of one.
      if (call.isCacheHit) this.add({ needs: [call.answerId] }).share([`hit ${call.answerId}`]);
      else if (isPaid(call) && !(isCarried && run.proof === "stated")) offers.push(hashOf(call.answerId));
    }
  }

  addHeader(log: LogClaims): this {
    const { evalId, taskId, task, convertedFrom } = log.header;
    // The oldest ledger entries have no ids, and are matched by times and tokens.
    if (log.lacks.includes("call ids")) this.add({ seeks: [ANYTHING] });
    const ids = [evalId, taskId ?? evalId ?? `task ${task}`, ...convertedFrom, originKey(log.header)];
    return this.share(ids).add(doubtsOfHeader(log));
  }

  close(): Ties {
    const { offers, seeks, needs, seeksOtherwise } = this.#hashes;
    const once = (hashes: readonly number[]): Float64Array => Float64Array.from(new Set(hashes));
    return {
      offers: new Float64Array(offers),
      seeks: once(seeks),
      needs: once(needs),
      seeksOtherwise: once(needs.length > 0 ? seeksOtherwise : []),
    };
  }
}

/** A scan with no plan does not say what it was to cover, so it could belong to any lineage. */
export function tiesOfScan(facts: ScanFacts): Ties {
  const plan = `plan ${facts.scanId}`;
  const planned = facts.part === "plan" ? facts.transcriptIds : [];
  const results = facts.part === "results" ? facts.results : [];
  const answers = present(payersInScan(results).flatMap(({ id, answerId }) => [id, answerId]));
  const hasSum = facts.part === "summary" || results.some(({ calls }) => calls.names.length === 0);
  return new TieList()
    .share([facts.scanId, ...planned, ...results.map(({ transcriptId }) => transcriptId)])
    .add({ offers: hasSum ? [ANY_SUM] : [] })
    .add({ offers: planned.length > 0 ? [plan] : answers, needs: [plan], seeksOtherwise: [ANYTHING] })
    .close();
}
