import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Scanner } from "../../src/scanner/scanner.js";
import { fields, SCALAR, WHOLE } from "../../src/scanner/selection.js";
import { WHOLE_ROW } from "../../src/scanner/table.js";
import * as reference from "./reference.js";

const { arrayText, assertAgrees, chunkSizes, INVALID, mutatedText, parse, scan, select, selections, validText } =
  reference;
const SEEDED = { seed: 20261001, numRuns: 600 };

// One scanner serves every case, as it does in a run, so a failure must leave nothing behind.
const scanner = new Scanner();
const scanText = (text, selection = WHOLE, sizes = undefined) => scan(scanner, Buffer.from(text), selection, sizes);

const batched = (name, bytes, items) => ({ items: { ...items, column: WHOLE_ROW.index }, batch: { name, bytes } });

function itemsOf(rows) {
  const items = [];
  while (rows.advance()) items.push(rows.value(WHOLE_ROW));
  return items;
}

describe("against JSON.parse, wherever the chunks end", () => {
  test.each([
    ["keeps all of a valid text", validText, fc.constant(WHOLE)],
    ["keeps exactly what is selected", validText, selections],
    ["accepts and refuses the same mutated texts", mutatedText, selections],
    ["checks the text that it passes over", mutatedText, fc.constant(SCALAR)],
  ])("%s", (_title, text, selection) => {
    fc.assert(
      fc.property(text, selection, chunkSizes, (...input) => assertAgrees(scanner, ...input)),
      SEEDED,
    );
  });

  test("the random texts are valid, and the mutated ones are of both kinds", () => {
    const invalidShare = (text) => fc.sample(text, SEEDED).filter((each) => parse(each) === INVALID).length / 600;
    expect(invalidShare(validText)).toBe(0);
    expect(invalidShare(mutatedText)).toBeGreaterThan(0.5);
    expect(invalidShare(mutatedText)).toBeLessThan(0.95);
  });

  test("hands over each item of a batched array once and in order, and leaves the array empty", () => {
    const batchBytes = fc.integer({ min: 1, max: 200 });
    const property = fc.property(arrayText, selections, batchBytes, chunkSizes, (text, items, bytes, sizes) => {
      const selection = fields({ before: SCALAR, list: batched("list", bytes, items), after: SCALAR });
      const batches = [];
      const document = Buffer.from(`{"before":1,"list":${text},"after":2}`);
      const kept = scan(scanner, document, selection, sizes, (_name, rows) => batches.push(itemsOf(rows)));
      expect(kept).toEqual({ before: 1, list: [], after: 2 });
      expect(batches.flat()).toEqual(select(parse(Buffer.from(text)), { items }));
      expect(batches).not.toContainEqual([]);
    });
    fc.assert(property, SEEDED);
  });

  test("keeps every digit of an integer that is selected as text", () => {
    const property = fc.property(fc.bigInt(), chunkSizes, (id, sizes) => {
      const selection = fields({ id: { numberAsText: true } });
      expect(scanText(`{"id": ${id}}`, selection, sizes)).toEqual({ id: { digits: String(id) } });
    });
    fc.assert(property, SEEDED);
  });
});

test("an inner batch is handed over before the item that holds it", () => {
  const events = batched("events", 1000, SCALAR);
  const samples = batched("samples", 1, fields({ id: SCALAR, events }));
  const heard = [];
  const text = Buffer.from('[{"events":[1,2],"id":"a"},{"id":"b","events":[3]}]');
  scan(scanner, text, samples, [1], (name, rows) => heard.push([name, itemsOf(rows)]));
  expect(heard).toEqual([
    ["events", [1, 2]],
    ["samples", [{ events: [], id: "a" }]],
    ["events", [3]],
    ["samples", [{ id: "b", events: [] }]],
  ]);
});

test.each(["NaN", "Infinity", "-Infinity"])(
  "a bare %s is a number that is not finite, and in quotes is text",
  (word) => {
    expect(scanText(`[${word}, "${word}"]`, WHOLE, [1])).toEqual([Number.POSITIVE_INFINITY, word]);
  },
);

test.each([
  ...[
    "",
    " ",
    "[",
    "[1,]",
    "[,1]",
    "[1 2]",
    "[}",
    "{]",
    '{"a"}',
    '{"a":}',
    '{"a":1,}',
    "{a:1}",
    "{NaN:1}",
    "1 1",
    "{}}",
  ],
  ...["01", "-", "+1", "1.", ".5", "1e", "1e+", "0x1", "1_000", "-NaN", "nan", "+Infinity", "Infinit", "True", "nulll"],
  ...['"', '"\\', '"\\x41"', '"\\u12"', '"\\u12g4"', '"\n"', '"\0"', "'a'", "1\0", "\u00a01", "/**/1"],
])("refuses %j, whether it is kept or passed over", (text) => {
  expect(scanText(text)).toBe(INVALID);
  expect(scanText(`{"skipped":${text}}`, SCALAR, [1])).toBe(INVALID);
});

test("a token may lie across the scanner's own window, at any offset", () => {
  const tokens = '"\\u00e9\\\\😀",-12.5e+3,-Infinity,{"\\u0061":null}';
  for (let before = 0; before <= Buffer.byteLength(tokens); before++) {
    const text = Buffer.from(`[${" ".repeat(128 * 1024 - 1 - before)}${tokens}]`);
    expect(scan(scanner, text, WHOLE)).toEqual(["é\\😀", -12500, Number.POSITIVE_INFINITY, { a: null }]);
  }
});

test("kept text may be many times as long as its source", () => {
  const kept = scanText(JSON.stringify(Array(200_000).fill(7)), { items: { numberAsText: true } });
  expect(JSON.stringify(kept)).toBe(JSON.stringify(Array(200_000).fill({ digits: "7" })));
});

test("a syntax error gives its byte in the whole document", () => {
  scanner.begin(SCALAR);
  scanner.write(Buffer.from('["é", 12'));
  expect(() => scanner.write(Buffer.from("3, ?]"))).toThrow("not valid at byte 12");
});
