// Hits in the response cache whose payer is in no given log. Most often a replay crashed, and was run again.

import { costOfUses, usageNano } from "../../claims/amounts.js";
import type { Hit } from "../../claims/claims.js";
import { partialOf } from "../../claims/fingerprints.js";
import { fingerprintsIn, type Payer, payersIn } from "../../claims/listed.js";
import type { ScanClaim } from "../../claims/scans.js";
import { by, distinct, groupsOf, keyOf, NONE, type NonEmpty, present } from "../../collections.js";
import type { Usage } from "../../facts/facts.js";
import { known, TOLERANCE_NANO, UNKNOWN, ZERO } from "../../money/total.js";
import { estimateOf } from "../estimate.js";
import type { ClaimedCopy } from "../identity.js";
import type { Metered } from "../journal/metered.js";
import type { ExecutionId } from "../rows.js";
import { COUNTED_ELSEWHERE, type FoundGap, gapIn, type Posted } from "./gap.js";
import type { Figure, HeaderGaps } from "./headers.js";
import { hasRoomFor } from "./records.js";
import { Unitemised } from "./unitemised.js";

interface HeldHit extends Hit {
  readonly copy: ClaimedCopy;
}

/** A hit repeats its payer's usage, which is all that an older ledger entry has to match them by. */
function usageKey({ model, input, output, cacheRead, cacheWrite }: Usage): string {
  return keyOf(model, input, output, cacheRead, cacheWrite);
}

function paidByUnloggedReplays(hits: readonly Hit[], files: Posted["files"]): (hit: Hit) => boolean {
  const samples = hits.some((hit) => hit.fingerprints) ? files.flatMap((file) => file.samples) : NONE;
  const whole = samples.flatMap(({ scores }) => scores.flatMap(fingerprintsIn));
  const paid = new Set([...whole, ...whole.map(partialOf)]);
  return ({ fingerprints }) => fingerprints?.some((fingerprint) => paid.has(fingerprint)) ?? false;
}

/** The hits whose answer no given call paid for. They are matched by the answer's id or, where one lacks it, by tokens. */
function withoutPayers(all: readonly HeldHit[], { files }: Posted, scans: readonly ScanClaim[]): HeldHit[] {
  const isReplays = paidByUnloggedReplays(all, files);
  const recorded = new Set(present(all.map((hit) => (hit.hasPayer || isReplays(hit) ? hit.answerId : null))));
  const hits = all.filter(({ hasPayer, answerId }) => !hasPayer && (answerId === null || !recorded.has(answerId)));
  const ids = new Set(hits.map((hit) => hit.answerId));
  const usages = new Set(hits.map((hit) => usageKey(hit.use)));
  const usagesOfUntagged = new Set(usages);
  const strike = (calls: readonly Payer[], hasIds: boolean): void => {
    for (const call of calls) {
      if (call.answerId !== null) ids.delete(call.answerId);
      if (!hasIds) usages.delete(usageKey(call));
      if (ids.has(null)) usagesOfUntagged.delete(usageKey(call));
    }
  };
  for (const { samples, lacks } of files)
    for (const claims of samples) strike(payersIn(claims), !lacks.includes("call ids"));
  for (const { payers } of scans) strike(payers(), true);
  const tagged = hits.filter(
    ({ answerId, use }) => answerId !== null && ids.has(answerId) && usages.has(usageKey(use)),
  );
  for (const { answerId, use } of hits) if (answerId !== null) usagesOfUntagged.delete(usageKey(use));
  return [...tagged, ...hits.filter(({ answerId, use }) => answerId === null && usagesOfUntagged.has(usageKey(use)))];
}

function toGap({ books, rates }: Posted, answers: NonEmpty<NonEmpty<HeldHit>>): FoundGap {
  const [[{ copy, answerId, isLate }]] = answers;
  const holders = distinct(answers.flat().map((hit) => hit.copy));
  const reach = { of: "executions", executions: distinct(holders.map(({ execution }) => execution)) } as const;
  const log = books.logs.get(copy.file.id);
  const { recordedBy } = copy.file.log;
  const gap = {
    ...gapIn(log, "paid-elsewhere", reach, "the response cache answered calls that were paid for in no given log"),
    copies: [copy.id],
    isBound: false,
    // A replay that crashed was most likely run by whoever ran it again.
    owner: isLate ? (recordedBy?.state ?? recordedBy?.file)?.owner : undefined,
  };
  if (answerId === null)
    return { ...gap, cause: "an older ledger entry does not show who paid for the response cache's answers" };
  const cost = costOfUses(answers.map(([{ use }]) => ({ ...use, isCacheHit: false })));
  const { estimated, uses } = estimateOf(cost.amounts, cost, rates);
  // The full price has every hit already.
  return { ...gap, unlogged: cost.amounts.actual, estimated: { actual: estimated.actual, full: ZERO }, uses };
}

/** A resumed run's hits can be the very calls that its header remembers. A replay's are in no header. */
function rememberedBy(answer: readonly HeldHit[], { files }: Posted, { figuresOfAttempts }: HeaderGaps): Figure[] {
  const inRuns = answer.filter(({ isLate, answerId }) => !isLate && answerId !== null);
  const countsItsModel = ({ log }: Figure): boolean =>
    files[log.id]?.header.usage.some(({ model }) => model === inRuns[0]?.use.model) ?? false;
  return distinct(inRuns.flatMap(({ copy }) => figuresOfAttempts.get(copy.execution) ?? [])).filter(countsItsModel);
}

/** One answer that no given call paid for, and how much of its cost is counted already, or may be. */
interface Orphan {
  readonly hits: NonEmpty<HeldHit>;
  readonly headers: readonly FoundGap[];
  readonly remembered: bigint;
  readonly doubtful: bigint;
}

function costOf([{ use, answerId }]: NonEmpty<HeldHit>): bigint {
  return answerId === null ? 0n : usageNano([use]);
}

/** A record with room for a call need not have paid for it. If a header did, that remembers less of the orphans. */
function rivalsOfOrphans(
  hits: readonly HeldHit[],
  orphans: readonly NonEmpty<HeldHit>[],
  {
    posted,
    scans,
    headers,
    sums,
  }: { posted: Posted; scans: readonly ScanClaim[]; headers: HeaderGaps; sums: Unitemised },
): Orphan[] {
  const drawnOn = (answer: readonly HeldHit[]): FoundGap[] =>
    rememberedBy(answer, posted, headers).flatMap(({ gap }) => (sums.drawnFrom(gap) > 0n ? [gap] : []));
  const orphaned = new Set(orphans.map(([{ answerId }]) => answerId));
  const inRecords = hits
    .filter((hit) => hit.hasPayer && !orphaned.has(hit.answerId) && drawnOn([hit]).length > 0)
    .map((hit) => ({ ...hit, hasPayer: false }));
  if (inRecords.length === 0) return [];
  return groupsOf(withoutPayers(inRecords, posted, scans), ({ answerId }) => answerId).map((answer) => {
    const [own, cost] = [drawnOn(answer), costOf(answer)];
    const remembered = sums.drawFromHeaders(own, cost);
    return { hits: answer, headers: own, remembered, doubtful: cost - remembered };
  });
}

/** Hits of $1.00, of which a header remembers $0.30 and a record may hold $0.20, leave $0.50 unlogged and $0.20 at stake. */
function gapsOf(posted: Posted, [first, ...rest]: NonEmpty<Orphan>): FoundGap[] {
  const whole = toGap(posted, [first.hits, ...rest.map(({ hits }) => hits)]);
  const total = (part: "remembered" | "doubtful"): bigint =>
    rest.reduce((nano, each) => nano + each[part], first[part]);
  const nano = whole.unlogged.nano - total("remembered") - total("doubtful");
  const doubt: FoundGap = {
    ...whole,
    code: "possible-double-count",
    cause: "the response cache answered calls that may have been paid for inside a sum that is counted",
    atStake: known(total("doubtful")),
    unlogged: ZERO,
    estimated: { actual: UNKNOWN, full: ZERO },
    uses: NONE,
  };
  const doubts = total("doubtful") > 0n ? [doubt] : [];
  // A header's unpriced tokens are estimated already, and may be these.
  const hasUnpriced = whole.unlogged.unknown > 0 && first.headers.every(({ unlogged }) => unlogged.unknown === 0);
  if (hasUnpriced || first.headers.length + doubts.length === 0)
    return [{ ...whole, unlogged: { ...whole.unlogged, nano } }, ...doubts];
  return nano > TOLERANCE_NANO
    ? [{ ...whole, unlogged: known(nano), estimated: COUNTED_ELSEWHERE }, ...doubts]
    : doubts;
}

/** The hits' gaps, after the headers' with what the cache reused of each. */
export function withHitGaps(
  posted: Posted,
  scans: readonly ScanClaim[],
  headers: HeaderGaps,
  metered: Metered | null,
): readonly FoundGap[] {
  const hits = posted.executions.flatMap(({ witness, copies }) =>
    distinct([witness, ...copies]).flatMap((copy) =>
      copy.claims.hits
        .filter(({ answerId }) => answerId === null || !metered?.hasPaidFor(answerId))
        .map((hit): HeldHit => ({ ...hit, copy, hasPayer: hit.hasPayer && hasRoomFor([hit.use], copy.claims) })),
    ),
  );
  if (hits.length === 0) return headers.gaps;
  const answers = groupsOf(withoutPayers(hits, posted, scans), (hit) => hit.answerId ?? hit.copy);
  if (answers.length === 0) return headers.gaps;
  answers.sort(
    by(
      ([{ copy }]) => copy.execution,
      ([{ answerId }]) => answerId,
    ),
  );

  const sums = new Unitemised(posted, headers.gaps);
  const holdersOf = (answer: readonly HeldHit[]): ExecutionId[] => distinct(answer.map(({ copy }) => copy.execution));
  // A remainder goes first to the answers that can lie nowhere else, or it might run out before their turn.
  const inOwnHeaders = answers
    .map((answer) => ({
      hits: answer,
      headers: rememberedBy(answer, posted, headers).map(({ gap }) => gap),
      mayBeInACharge: sums.mayBeInACharge(answer[0].use, holdersOf(answer)),
    }))
    .sort(
      by(
        (each) => each.mayBeInACharge,
        (each) => each.headers.length,
      ),
    )
    .map((each) => ({ ...each, remembered: sums.drawFromHeaders(each.headers, costOf(each.hits)) }));
  const withReuse = headers.gaps.map((gap) => ({ ...gap, reused: sums.drawnFrom(gap) }));
  const orphans = inOwnHeaders.map((each): Orphan => {
    const holders = holdersOf(each.hits);
    const cost = costOf(each.hits);
    const doubtful = sums.drawFromAny(each.hits[0].use, holders, cost - each.remembered);
    // A remainder with room for only part of a call has something else in it, or has forgotten something.
    const fits = cost <= each.remembered + TOLERANCE_NANO;
    return fits ? { ...each, doubtful } : { ...each, remembered: 0n, doubtful: doubtful + each.remembered };
  });
  orphans.push(...rivalsOfOrphans(hits, answers, { posted, scans, headers, sums }));
  const alike = groupsOf(orphans, ({ hits: [{ copy, isLate, answerId }], headers: own }) =>
    keyOf(copy.id, isLate, answerId === null, own.length > 0),
  );
  return [...withReuse, ...alike.flatMap((some) => gapsOf(posted, some))];
}
