// Keeps a large collection's samples compressed in memory, at a tenth of their size as objects.

import { constants, deflateRawSync, inflateRawSync } from "node:zlib";
import type { LogFacts } from "../facts/facts.js";
import { unpackFacts } from "../facts/packed.js";

/** The books of this many samples take about 150 MB. */
export const SAMPLES_AT_ONCE = 30_000;

export class Shelf {
  readonly #mostSamples: number;
  #heldSamples = 0;
  #isUsed = false;

  constructor(mostSamples: number) {
    this.#mostSamples = mostSamples;
  }

  get isUsed(): boolean {
    return this.#isUsed;
  }

  get isFull(): boolean {
    return this.#heldSamples > this.#mostSamples;
  }

  /** Once enough are held, gives facts whose samples are unpacked anew at each use. A larger log gains nothing. */
  keep(facts: LogFacts): LogFacts {
    const { version, header, samples } = facts;
    if (!this.isFull || samples.length > this.#mostSamples) {
      this.#heldSamples += samples.length;
      return facts;
    }
    this.#isUsed = true;
    const bytes = deflateRawSync(JSON.stringify(facts), { level: constants.Z_BEST_SPEED });
    return {
      version,
      header,
      get samples() {
        return unpackFacts(inflateRawSync(bytes).toString()).samples;
      },
    };
  }
}
