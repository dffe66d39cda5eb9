// Which of the journals' calls a charge has in a sum: a record's failed tries, a compaction, a stated cost, a score that
// was overwritten in a sample's usage, a conversion, or the step verdict of an ensemble.

import { paidFor, usageNano } from "../../claims/amounts.js";
import type { Use } from "../../claims/claims.js";
import { mayBeSameModel } from "../../claims/doubt.js";
import { monitorOfRole } from "../../claims/purposes.js";
import { append, by, distinct, groupBy, groupsOf, keyOf, NONE, type NonEmpty, sumOf } from "../../collections.js";
import { smaller, TOLERANCE_NANO, sum as total } from "../../money/total.js";
import type { Posted } from "../gaps/gap.js";
import { isStated } from "../identity.js";
import type { Charge, ExecutionId } from "../rows.js";
import type { Settled } from "../settle.js";
import { type Found, isLessThanItsCalls, type Lot } from "./calls.js";
import { Draws, type Sum } from "./draws.js";

export interface ChargeSum extends Sum {
  readonly charge: Charge;
}

function isRebuilt({ witness }: Settled): boolean {
  return witness.claims.rebuiltFrom !== null;
}

function sumsIn({ executions }: Posted, charge: Charge, verdicts: readonly Use[]): ChargeSum[] {
  const own = executions[charge.execution ?? -1];
  // A conversion makes calls of its own, which show no prompt.
  const isShown = (use: Use): boolean => use.calls > 0 && use.prompt > 0 && !(own && isRebuilt(own));
  const paid = charge.uses.filter(({ isCacheHit, isFee }) => !isCacheHit && !isFee);
  const shown = isLessThanItsCalls(charge) ? NONE : paid.filter(isShown);
  let left = charge.amounts.actual.nano - charge.fees - paidFor(shown);
  const byModel = groupsOf(left > TOLERANCE_NANO ? charge.amounts.actual.parts : [], ({ model }) => model);
  const priced = byModel.sort(by(([{ model }]) => model)).flatMap((parts) => {
    const [{ model }] = parts;
    const size =
      model === null ? left : smaller(left, total(parts).nano - paidFor(shown.filter((use) => use.model === model)));
    if (size <= TOLERANCE_NANO) return [];
    left -= size;
    return [{ model, isPriced: true, size }];
  });
  const unshown = [...paid.filter((use) => !isShown(use)), ...verdicts];
  const unpriced = groupsOf(
    unshown.filter(({ cost }) => typeof cost !== "number"),
    ({ model }) => model,
  ).map((uses) => ({ model: uses[0].model || null, isPriced: false, size: BigInt(sumOf(uses, (use) => use.total)) }));
  const ofVerdicts = { model: null, isPriced: true, size: usageNano(verdicts) };
  return [...priced, ...unpriced, ofVerdicts].filter(({ size }) => size > 0n).map((each) => ({ ...each, charge }));
}

/** For each sum, the lots that may be in it, by how closely the journal ties them to it. */
class Candidates {
  readonly #posted: Posted;
  readonly #ofRun: Map<ExecutionId | null, NonEmpty<Lot>>;
  readonly #ofJudged = new Map<ExecutionId, NonEmpty<Lot>>();
  readonly #ofOtherRuns: readonly Lot[];
  readonly #bySampleId: Map<string, NonEmpty<Lot>>;
  readonly #ofNoSample: readonly Lot[];

  constructor(posted: Posted, lots: readonly Lot[]) {
    this.#posted = posted;
    this.#ofRun = groupBy(lots, ({ run }) => run);
    for (const lot of lots) for (const id of lot.judged) append(this.#ofJudged, id, lot);
    // Only Control Tower 6 calls a monitor under its role, and it logs each call.
    const loose = lots.filter(({ run, judged, role }) => run === null && judged.length === 0 && !monitorOfRole(role));
    this.#ofOtherRuns = loose.filter(({ place }) => place.sample);
    this.#bySampleId = groupBy(this.#ofOtherRuns, ({ place }) => keyOf(place.sample?.id, place.sample?.epoch));
    this.#ofNoSample = loose.filter(({ place }) => !place.sample);
  }

  own({ execution }: Charge): readonly Lot[] {
    return (execution !== null && this.#ofRun.get(execution)) || NONE;
  }

  /** A record counts nothing that came after its run. */
  judging(charge: Charge): readonly Lot[] {
    if (this.#isRecordOfRun(charge)) return NONE;
    const holders = this.#posted.books.holdersOf(charge).map(({ execution }) => execution);
    const lots = distinct([charge.subject, ...holders].flatMap((id) => this.#ofJudged.get(id) ?? []));
    const isInUsage = charge.kind === "execution" || charge.kind === "rescore";
    return lots.filter(({ role }) => isInUsage || !monitorOfRole(role));
  }

  /** A converted sample has lost its ids, and a replay's own run shares only an id and an epoch with its score. */
  ofOtherRuns(charge: Charge): readonly Lot[] {
    const about = this.#about(charge);
    if (!about) return NONE;
    if (isRebuilt(about)) {
      const ownRunFirst = by<Lot>(({ place }) => place.evalId !== about.witness.claims.rebuiltFrom);
      return this.#beforeConversion(about, this.#ofOtherRuns).toSorted(ownRunFirst);
    }
    if (charge.kind === "execution") return NONE;
    const ids = distinct(about.copies.map(({ claims: { sample } }) => keyOf(sample.id, sample.epoch)));
    return this.#afterStart(
      about,
      ids.flatMap((id) => this.#bySampleId.get(id) ?? []),
    );
  }

  /** Where amounts coincide, a replay's own log can be paired with the score of another attempt at the sample. */
  judgingOthers({ kind, subject }: Charge): readonly Lot[] {
    const { books } = this.#posted;
    const execution = books.executions.get(subject);
    const others = [books.chargeOf(execution).subject, ...books.attemptsIn(execution.attempts).map(({ id }) => id)];
    const lots = kind === "replay" ? others.flatMap((id) => this.#ofJudged.get(id) ?? []) : NONE;
    return distinct(lots).filter(({ role }) => !monitorOfRole(role));
  }

  ofNoSample(charge: Charge): readonly Lot[] {
    const about = this.#about(charge);
    if (!about || this.#isRecordOfRun(charge)) return NONE;
    if (charge.kind !== "execution") return this.#afterStart(about, this.#ofNoSample);
    if (isRebuilt(about)) return this.#beforeConversion(about, this.#ofNoSample);
    // A rescore knows its sample by the first event.
    return about.witness.claims.sample.firstEventAt === null ? this.#afterStart(about, this.#ofNoSample) : NONE;
  }

  #about({ subject }: Charge): Settled | undefined {
    return this.#posted.executions[subject];
  }

  #isRecordOfRun(charge: Charge): boolean {
    const about = this.#about(charge);
    return charge.kind === "execution" && about !== undefined && isStated(about.witness);
  }

  #afterStart({ startedAt, copies }: Settled, lots: readonly Lot[]): readonly Lot[] {
    if (copies.some(({ isGuessed }) => isGuessed)) return lots;
    return lots.filter(({ at }) => at === null || startedAt === null || at >= startedAt);
  }

  /** A rebuilt sample's events bear the time of the conversion. */
  #beforeConversion({ copies }: Settled, lots: readonly Lot[]): readonly Lot[] {
    const last = copies.reduce((latest, { claims }) => Math.max(latest, claims.sample.firstEventAt ?? Infinity), 0);
    return lots.filter(({ at }) => at === null || at <= last);
  }
}

export function drawIntoCharges(posted: Posted, { lots, unmatched }: Found): Draws<ChargeSum> {
  const draws = new Draws<ChargeSum>(({ size }) => size);
  if (lots.length === 0) return draws;
  const candidates = new Candidates(posted, lots);
  const verdicts = groupBy(unmatched, ({ charge }) => charge);
  const charges = groupBy(posted.books.charges.rows, (charge) => {
    const own = posted.executions[charge.execution ?? -1];
    return own && isStated(own.witness) && candidates.own(charge).length > 0 ? "records" : "others";
  });
  // A record has every try of its sample, even where it priced them itself.
  for (const charge of charges.get("records") ?? NONE)
    draws.drawWhole({ charge, model: null, isPriced: true, size: 0n }, candidates.own(charge), true);
  const sums = (charges.get("others") ?? NONE)
    .flatMap((charge) => sumsIn(posted, charge, verdicts.get(charge)?.map(({ use }) => use) ?? NONE))
    // Those with fewer lots to choose from go first.
    .sort(by(({ model }) => model === null));
  for (const sum of sums) draws.drawUpTo(sum, candidates.own(sum.charge), true);

  const near = (sum: ChargeSum): Lot[] => [...candidates.judging(sum.charge), ...candidates.ofOtherRuns(sum.charge)];
  const open = (): ChargeSum[] => sums.filter((sum) => draws.leftOfSum(sum) > 0n);
  for (const sum of open()) draws.drawExactly(sum, near(sum));
  // The header of a given task may need its lots, so those come last.
  const free = (sum: ChargeSum): Lot[] => near(sum).filter(({ log }) => log === null);
  for (const sum of open()) draws.drawUpTo(sum, free(sum), false);
  for (const sum of open()) draws.drawUpTo(sum, [...candidates.ofNoSample(sum.charge), ...near(sum)], false);
  for (const sum of open()) draws.drawUpTo(sum, candidates.judgingOthers(sum.charge), false);
  // Control Tower could price calls that Inspect did not, and then nothing measures one against the other.
  for (const sum of open().filter(({ isPriced, charge }) => isPriced && !verdicts.has(charge))) {
    const unpriced = [...near(sum), ...candidates.ofNoSample(sum.charge)].filter(({ isPriced }) => !isPriced);
    draws.drawWhole(
      sum,
      unpriced.filter(({ model }) => mayBeSameModel(sum.model, model)),
      false,
    );
  }
  return draws;
}
