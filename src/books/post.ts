// Posts what the earlier steps decided, as rows.

import { usageNano } from "../claims/amounts.js";
import type { ScoreClaim } from "../claims/claims.js";
import { possibleDoubleCount } from "../claims/doubt.js";
import { compact, distinct, groupBy, NONE, present, remember } from "../collections.js";
import { known, ZERO } from "../money/total.js";
import type { RateBook } from "../pricing/rates.js";
import type { RestoredAttempt } from "./attempts.js";
import type { Rows } from "./books.js";
import { chargeIdOf, executionCharge, restoredCharge, scoreCharge, versionCharge } from "./charges.js";
import { type ClaimedCopy, isStated } from "./identity.js";
import type { Charge, Copy, CopyFinding, Execution, Holding, Link, Version } from "./rows.js";
import type { Doubts } from "./scores/doubts.js";
import { monitorOf } from "./scores/labels.js";
import type { Target } from "./scores/pointers.js";
import type { OwnReplay } from "./scores/replays.js";
import type { UnheldScore } from "./scores/unheld.js";
import type { DecidedVersion } from "./scores/versions.js";
import type { Settled } from "./settle.js";

export interface Decided {
  readonly executions: readonly Settled[];
  readonly attempts: readonly (readonly Settled[])[];
  readonly restored: readonly RestoredAttempt[];
  readonly versions: readonly DecidedVersion[];
  readonly ownReplays: readonly OwnReplay[];
  readonly doubts: Doubts;
  readonly rates: RateBook;
  readonly unheld: readonly UnheldScore[];
}

/** The pointer names no given trajectory, so the score is in the lineage of each sample that carries it. */
function isUnplaced(target: Target): boolean {
  return target.kind === "replay" || (target.kind === "other sample" && target.missing !== null);
}

function toCopy(copy: ClaimedCopy, { originals, surpluses }: Settled): Copy {
  const { id, execution, file, claims, isShadowed } = copy;
  const late = usageNano(claims.usage.late) + (surpluses.find((surplus) => surplus.copy === copy)?.nano ?? 0n);
  return {
    id,
    log: file.id,
    execution,
    sample: claims.sample,
    isOriginal: originals.includes(copy),
    isShadowed,
    isRebuilt: claims.rebuiltFrom !== null,
    monitors: claims.monitors,
    lateInStats: late === 0n ? ZERO : known(late),
  };
}

function copyFindings(copy: ClaimedCopy, { witness, surpluses }: Settled): CopyFinding[] {
  // A hidden member has a say in the cost only beside a surplus.
  if (copy.isShadowed && surpluses.length === 0) return [];
  if (isStated(witness) && !isStated(copy)) {
    const finding: CopyFinding = {
      code: "costs-dropped",
      copy: copy.id,
      version: null,
      cause: "the cost record is gone that is still in",
      against: witness.id,
    };
    return [
      finding,
      ...copy.claims.findings
        .filter(({ code }) => code === "bad-cost")
        .map((finding) => ({ ...finding, copy: copy.id, version: null })),
    ];
  }
  return copy.claims.findings.map((finding) => ({ ...finding, copy: copy.id, version: null }));
}

function postHoldings({ executions, versions, unheld }: Decided, rows: readonly Version[]): Holding[] {
  const versionOf = new Map<ScoreClaim, Version | undefined>();
  for (const { id, scores } of versions) for (const { claim } of scores) versionOf.set(claim, rows[id]);
  const pointingElsewhere = new Set(
    versions.flatMap(({ scores }) => scores.filter(({ target }) => target.kind !== "host").map(({ claim }) => claim)),
  );
  const replacedIn = groupBy(
    unheld.flatMap((score, place) =>
      score.copies.map((copy) => ({ copy, score, version: rows[versions.length + place] })),
    ),
    ({ copy }) => copy,
  );
  const holdings: Holding[] = [];
  const add = (copy: ClaimedCopy, score: ScoreClaim | UnheldScore | null, version: Version | undefined): void => {
    const claim = score && "marks" in score ? score : null;
    holdings.push({
      id: holdings.length,
      copy: copy.id,
      score: score && {
        name: version?.isUnlogged ? version.name : score.name,
        slot: score.slot,
        monitor: claim?.monitor ?? null,
      },
      version: version?.id ?? null,
      charge: score ? (version?.charge ?? null) : chargeIdOf(copy.execution),
      amounts: (score?.cost ?? copy.claims.run).amounts,
      isCurrent: claim?.isCurrent ?? !score,
      order: claim?.order ?? -1,
      at: claim?.at ?? null,
      sourceEvalId: claim?.pointer?.evalId ?? null,
      pointsAtHost: claim !== null && !pointingElsewhere.has(claim),
      signature: claim?.marks[0]?.key ?? null,
    });
  };
  for (const copy of executions.flatMap(({ copies }) => copies)) {
    add(copy, null, undefined);
    for (const claim of copy.claims.scores) add(copy, claim, versionOf.get(claim));
    for (const { score, version } of replacedIn.get(copy) ?? NONE) add(copy, score, version);
  }
  return holdings;
}

function postExecutions({ executions, attempts, restored }: Decided): Execution[] {
  const groupOf = new Uint32Array(executions.length);
  for (const [group, members] of attempts.entries()) for (const { id } of members) groupOf[id] = group;
  const held = executions.map(({ id, evalId, uuids, startedAt, witness }): Execution => {
    return {
      id,
      charge: chargeIdOf(id),
      evalId,
      uuids,
      startedAt,
      witness: witness.id,
      attempts: groupOf[id] ?? 0,
      isRestored: false,
    };
  });
  const unheld = restored.map(({ host, at }, place): Execution => {
    const id = executions.length + place;
    const [startedAt, witness] = [at ?? host.startedAt, host.witness.id];
    return {
      id,
      charge: id,
      evalId: null,
      uuids: NONE,
      startedAt,
      witness,
      attempts: groupOf[host.id] ?? 0,
      isRestored: true,
    };
  });
  return [...held, ...unheld];
}

export function post(decided: Decided): Omit<Rows, "logs" | "gaps" | "strayScans" | "rates"> {
  const { executions, restored, versions, ownReplays, doubts, unheld, rates } = decided;
  const replayOf = new Map(ownReplays.map((replay) => [replay.execution, replay]));
  const payerOf = new Map(
    ownReplays.flatMap((replay) => replay.versions.map((version) => [version, chargeIdOf(replay.execution.id)])),
  );
  const charges = executions.map((execution) => executionCharge(execution, replayOf.get(execution), rates));
  for (const attempt of restored) charges.push(restoredCharge(attempt, charges.length, rates));
  const addCharge = (make: (id: number) => Charge): number => charges.push(make(charges.length)) - 1;

  const slots = new Map<string, number>();
  const slotOf = (judged: Settled, slot: string): number => remember(slots, `${judged.id} ${slot}`, () => slots.size);
  const rows = versions.map((version): Version => {
    const { id, best, scores, amounts } = version;
    const { judged } = best.target;
    const carriers = scores.filter(({ target }) => isUnplaced(target)).map(({ copy }) => copy.execution);
    const monitor = monitorOf(version);
    return {
      id,
      name: (best.claim.isUnlogged && monitor) || best.claim.name,
      monitor,
      isUnlogged: best.claim.isUnlogged ?? false,
      prompt: present(scores.map(({ claim }) => claim.prompt))[0] ?? null,
      judged: judged.id,
      lineages: carriers.length > 0 ? compact(distinct([judged.id, ...carriers])) : judged.id,
      slot: slotOf(judged, best.claim.slot),
      charge: payerOf.get(version) ?? addCharge((charge) => versionCharge(version, charge, doubts.get(version), rates)),
      amounts,
    };
  });
  for (const score of unheld) {
    const { name, judged, slot, cost } = score;
    const charge = addCharge((id) => scoreCharge(id, score, score.copies, rates));
    rows.push({
      id: rows.length,
      name,
      monitor: null,
      isUnlogged: false,
      prompt: null,
      judged: judged.id,
      lineages: judged.id,
      slot: slotOf(judged, slot),
      charge,
      amounts: cost.amounts,
    });
  }

  const paidFor = ownReplays.flatMap(({ rule, execution, versions: paid }) =>
    paid.map(({ id }): Link => ({ rule, version: id, replay: execution.id })),
  );
  return {
    copies: executions.flatMap((execution) => execution.copies.map((copy) => toCopy(copy, execution))),
    executions: postExecutions(decided),
    versions: rows,
    charges,
    holdings: postHoldings(decided, rows),
    links: paidFor,
    findings: [
      ...executions.flatMap((execution) => [
        ...execution.findings,
        ...execution.copies.flatMap((copy) => copyFindings(copy, execution)),
      ]),
      ...[...versions, ...ownReplays].flatMap(({ findings }) => findings),
      ...restored.flatMap(({ host, doubtful }, place) => {
        if (doubtful === 0n) return [];
        const cause = "calls of an earlier attempt may be inside what another log has as a sum";
        const about = { copy: host.witness.id, version: null, charge: executions.length + place };
        return [{ ...possibleDoubleCount(cause, doubtful), ...about, isUnsettled: true }];
      }),
      ...unheld.flatMap(({ doubt, copies }, place) =>
        doubt
          ? copies.map(({ id }) => ({ ...doubt, copy: id, version: versions.length + place, isUnsettled: true }))
          : [],
      ),
      ...[...doubts].flatMap(([{ id, scores }, doubt]) =>
        scores.map(({ copy }) => ({ ...doubt, copy: copy.id, version: id, isUnsettled: true })),
      ),
    ],
  };
}
