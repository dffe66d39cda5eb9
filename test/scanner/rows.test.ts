import fc from "fast-check";
import { expect, test } from "vitest";
import { Scanner } from "../../src/scanner/scanner.js";
import { WHOLE } from "../../src/scanner/selection.js";
import { FIRST, Table } from "../../src/scanner/table.js";
import { arrayText, chunkSizes, key, parse, scan } from "./reference.js";

const scanner = new Scanner();

/** What `read` gives for each row of the array. */
function readRows(text, table, read, { bytes = 1000, sizes = undefined } = {}) {
  const found = [];
  scan(scanner, Buffer.from(text), { ...table.rows, batch: { name: "rows", bytes } }, sizes, (_name, rows) => {
    while (rows.advance()) found.push(read(rows));
  });
  return found;
}

function valueAt(value, [step, ...rest]) {
  if (step === undefined) return value;
  const isInside = step === FIRST ? Array.isArray(value) : value?.constructor === Object && Object.hasOwn(value, step);
  return isInside ? valueAt(value[step === FIRST ? 0 : step], rest) : undefined;
}

test("a column holds what JSON.parse finds at its path, wherever chunks and batches end", () => {
  // Paths of one length, so that none lies inside another.
  const step = fc.oneof(key, fc.constant(FIRST));
  const paths = fc.integer({ min: 1, max: 2 }).chain((length) => {
    return fc.array(fc.array(step, { minLength: length, maxLength: length }), { minLength: 40, maxLength: 80 });
  });
  let held = 0;
  const property = fc.property(arrayText, paths, fc.integer({ min: 1, max: 200 }), chunkSizes, (...input) => {
    const [text, wanted, bytes, sizes] = input;
    const table = new Table();
    const columns = wanted.map((path) => table.column(path, WHOLE));
    const found = readRows(text, table, (row) => columns.map((column) => row.value(column)), { bytes, sizes });
    expect(found).toEqual(parse(Buffer.from(text)).map((item) => wanted.map((path) => valueAt(item, path))));
    held += found.flat().filter((value) => value !== undefined).length;
  });
  fc.assert(property, { seed: 20261229, numRuns: 1000 });
  expect(held).toBeGreaterThan(1000);
});

test("a row has nothing of the row before, or of a key that a later one repeats", () => {
  const table = new Table();
  const inner = table.column(["a", "b"]);
  const text = '[{"a":{"b":1}}, {"a":{}}, {"a":{"b":2}}, {}, {"a":{"b":3},"a":{"c":4}}, {"a":{"b":5,"b":6}}]';
  expect(readRows(text, table, (row) => row.value(inner) ?? null)).toEqual([1, null, 2, null, null, 6]);
});

test("a table inside a column has rows of its own, and leaves the outer row as it was", () => {
  const table = new Table();
  const [name, children] = [table.column(["name"]), table.column(["children"], table.rows)];
  const treeOf = (row) => {
    const inside = row.inside(children);
    const below = [];
    while (inside?.advance()) below.push(treeOf(inside));
    return [row.name(name), ...below];
  };
  const leaves = [{ name: "c", children: [] }, {}];
  const text = JSON.stringify([
    { name: "a", children: [{ children: leaves, name: "b" }, { name: "d" }] },
    { name: "é" },
  ]);
  expect(readRows(text, table, treeOf, { bytes: 1 })).toEqual([["a", ["b", ["c"], [null]], ["d"]], ["é"]]);
});

test.each(["0", "999999999999999", "9007199254740993", "12345678901234567890", "0.1", "1e3", "1E-7", "-0", "-5"])(
  "the number %s is read as JSON.parse reads it",
  (number) => {
    const table = new Table();
    const column = table.column(["n"]);
    expect(readRows(`[{"n":${number}}]`, table, (row) => row.value(column))).toEqual([JSON.parse(number)]);
  },
);
