// What really happened: every file ever written, and every charge ever paid. Nothing under `model/` uses the product.
//
// A log is plain data in Inspect's shape. The truth about its parts hangs on symbols, which JSON leaves out.

/** On a sample, a score or an event: the charges that it is evidence of. */
export const SHOWS = Symbol("shows");
/** On a sample, a score or a call: the amounts that it adds to the price of a log. */
export const PRICED = Symbol("priced");

export const USERS = ["user-a", "user-b"];
const HOUR = 3_600_000;

export const usd = (nano) => nano / 1e9;
export const memberName = (sample) => `samples/${sample.id}_epoch_${sample.epoch}.json`;

/** The last sample of each id and epoch. */
export function lastOfEach(samples) {
  return [...new Map(samples.map((sample) => [memberName(sample), sample])).values()];
}

/** In an archive, a member hides the earlier ones of its name. A JSON log shows all that it holds. */
export function visibleIn({ format, log }) {
  return format === "eval" ? lastOfEach(log.samples) : log.samples;
}

export class World {
  /** Amounts are whole nano-dollars. `full` is null where no file could know it. */
  bill = [];
  /** Each state of each file, oldest first. One that was deleted or written over `isGone`. */
  files = [];
  /** The kinds of thing that took place. */
  happened = new Set();
  lastReplayCost = null;
  #now = Date.UTC(2026, 8, 29);
  #serial = 0;
  #random;

  constructor(seed) {
    this.#random = seed;
  }

  note(kind) {
    this.happened.add(kind);
  }

  serial() {
    this.#serial += 1;
    return this.#serial;
  }

  /** The time, which is later at every call. */
  tick() {
    this.#now += 1500;
    return new Date(this.#now).toISOString();
  }

  /** Long enough for a history to cross days and months. */
  wait() {
    this.#now += 11 * HOUR;
  }

  /** From $0.0001 to about $2, with every digit in use, so that two amounts match only when a step means them to. */
  amount() {
    this.#random = (this.#random * 48_271) % 2_147_483_647;
    return 100_000 + this.#random;
  }

  /** Cache writes cost extra, so full is now and then the lower one. */
  cost() {
    const actual = this.amount();
    return { actual, full: Math.ceil(actual / 2) + this.amount() };
  }

  /** `owner` is the user that the rules give the charge to when every log is at hand. */
  pay(kind, owner, { actual, full }) {
    const charge = { kind, owner, actual, full };
    this.bill.push(charge);
    return charge;
  }

  get surviving() {
    return this.files.filter((file) => !file.isGone);
  }

  /** Counts back from the newest, so that steps tend to build on each other. */
  pick(index, isFit = (_file) => true) {
    const fit = this.surviving.filter(isFit);
    return fit.at(-1 - (index % fit.length));
  }

  write(log, format, name = `log-${this.serial()}`) {
    const file = { name, format, log, isGone: false, isNeeded: false };
    this.files.push(file);
    return file;
  }

  /** Saves changed samples of a file in one of the `PLACES`. */
  save(file, samples, place) {
    const isInPlace = !place.startsWith("copy") && !file.isNeeded;
    if (!isInPlace) {
      const isNew = place === "copy with a new header id";
      this.note(isNew ? place : "copy with the same header id");
      const header = isNew ? { ...file.log.eval, eval_id: `eval-${this.serial()}` } : file.log.eval;
      return this.write({ ...file.log, eval: header, samples }, file.format);
    }
    const isAppended = place === "appended to the archive" && file.format === "eval";
    this.note(isAppended ? place : "written in place");
    file.isGone = true;
    const added = samples.filter((sample) => !file.log.samples.includes(sample));
    const log = { ...file.log, samples: isAppended ? [...file.log.samples, ...added] : samples };
    return this.write(log, file.format, file.name);
  }
}

export const PLACES = [
  "copy with the same header id",
  "copy with a new header id",
  "written in place",
  "appended to the archive",
];
