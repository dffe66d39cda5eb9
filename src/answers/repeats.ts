// Which of one monitor's paid replays on a sample was kept. The others were paid for in vain.

import type { Books } from "../books/books.js";
import type { Charge, ChargeId, SlotId, Version } from "../books/rows.js";
import { by, remember } from "../collections.js";
import { isSame } from "../money/total.js";
import type { Inquiry } from "./inquiry.js";
import { mayBeLatest, standingFinder } from "./order.js";

interface Choice {
  readonly kept: ChargeId | undefined;
  /** A replay of another cost may be the one that was kept. */
  readonly isOpen: boolean;
}

function isPaid({ amounts: { actual } }: Version): boolean {
  return actual.nano > 0n || actual.unknown > 0;
}

const dearestFirst = by<Version>(
  ({ amounts }) => amounts.actual.unknown === 0,
  ({ amounts }) => -amounts.actual.nano,
  ({ id }) => -id,
);

export class Repeats {
  readonly #books: Books;
  readonly #standingOf: ReturnType<typeof standingFinder>;
  readonly #choices = new Map<SlotId, Choice>();

  constructor({ books, subjects }: Pick<Inquiry, "books" | "subjects">) {
    this.#books = books;
    this.#standingOf = standingFinder(books, subjects);
  }

  has({ id }: Charge): boolean {
    const versions = this.#books.versionsOfCharge(id);
    const isRepeat = (version: Version): boolean =>
      version.monitor !== null &&
      isPaid(version) &&
      this.#books.versionsInSlot(version.slot).length > 1 &&
      this.#choiceIn(version.slot).kept !== id;
    return versions.length > 0 && versions.every(isRepeat);
  }

  /** For a repeat: nothing shows which replay was kept, so the dearest is taken to be, and the waste may be more. */
  mayBeMore(charge: Charge): boolean {
    return this.#books.versionsOfCharge(charge.id).some(({ slot }) => this.#choiceIn(slot).isOpen);
  }

  #choiceIn(slot: SlotId): Choice {
    return remember(this.#choices, slot, () => {
      const paid = this.#books.versionsInSlot(slot).filter(isPaid);
      const standing = paid.filter((version) => this.#standingOf(version) !== "superseded");
      // The current one can be free, where the response cache answered it.
      const [kept, ...rivals] = (standing.length > 0 ? standing : mayBeLatest(this.#books, paid)).sort(dearestFirst);
      const isOpen = rivals.some(({ amounts }) => kept && !isSame(amounts.actual, kept.amounts.actual));
      return { kept: kept?.charge, isOpen };
    });
  }
}
