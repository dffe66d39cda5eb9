// The program that fuzz.test.ts runs under its caps. It prints how many texts it tried.

import fc from "fast-check";
import { Scanner } from "../../src/scanner/scanner.js";
import { assertAgrees, chunkSizes, mutatedText, selections, validText } from "./reference.js";

/** A scanner never forgets a selection, and here each text has a new one. */
const TEXTS_PER_SCANNER = 1000;

const [numRuns, seed] = process.argv.slice(2).map(Number);
const noise = fc.uint8Array().map((bytes) => Buffer.from(bytes));
const texts = fc.oneof({ arbitrary: mutatedText, weight: 8 }, validText, noise);

let scanner = new Scanner();
let tried = 0;
fc.assert(
  fc.property(texts, selections, chunkSizes, (...input) => {
    if (++tried % TEXTS_PER_SCANNER === 0) scanner = new Scanner();
    assertAgrees(scanner, ...input);
  }),
  { numRuns, seed },
);
process.stdout.write(String(tried));
