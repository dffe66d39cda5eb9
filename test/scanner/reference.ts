// What the scanner must do, said with JSON.parse, and random texts to hold it to that.

import { deepStrictEqual } from "node:assert";
import fc from "fast-check";
import { ScanError } from "../../src/scanner/scanner.js";
import { SCALAR, WHOLE } from "../../src/scanner/selection.js";

export const INVALID = Symbol("not JSON");

const STRING_OR_BARE_WORD = /"(?:[^"\\]|\\.)*"|(?<![\w.+-])(?:NaN|-?Infinity)(?![\w.+-])/gs;

export function parse(bytes) {
  try {
    return JSON.parse(bytes.toString().replace(STRING_OR_BARE_WORD, (token) => (token[0] === '"' ? token : "1e999")));
  } catch {
    return INVALID;
  }
}

export function select(value, selection) {
  if (selection.whole || value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return selection.items ? value.map((item) => select(item, selection.items)) : [];
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => {
      const field = selection.fields?.get(key) ?? selection.rule?.(key);
      return field ? [[key, select(item, field)]] : [];
    }),
  );
}

/** Feeds the scanner chunks of these sizes, in rotation. */
export function scan(scanner, bytes, selection, sizes = [bytes.length], onBatch = undefined) {
  try {
    scanner.begin(selection, onBatch);
    for (let from = 0, turn = 0; from < bytes.length; turn++) {
      const to = from + sizes[turn % sizes.length];
      scanner.write(bytes.subarray(from, to));
      from = to;
    }
    return scanner.end();
  } catch (error) {
    if (error instanceof ScanError) return INVALID;
    throw error;
  }
}

export function assertAgrees(scanner, bytes, selection, sizes) {
  deepStrictEqual(scan(scanner, bytes, selection, sizes), select(parse(bytes), selection));
}

// Few keys, so that texts and selections meet, and keys repeat within an object.
// None is a lone backslash: after one, JSON.parse in Node 26 takes any escaped key of that length for it.
export const key = fc.constantFrom(
  "a",
  "b",
  "ab",
  "",
  "é",
  "😀",
  'q"',
  "z\\",
  "a/b",
  "\n",
  "__proto__",
  "a key past 16 bytes",
);
const space = fc.constantFrom("", "", "", " ", "\n  ", "\r\n", "\t");

function escapeAll(text) {
  return `"${text.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0").toUpperCase()}`)}"`;
}

function quoted(text) {
  const spellings = [JSON.stringify, JSON.stringify, escapeAll, (each) => JSON.stringify(each).replaceAll("/", "\\/")];
  return fc.tuple(text, fc.constantFrom(...spellings)).map(([each, spell]) => spell(each));
}

const awkward = fc.constantFrom(
  '"',
  "\\",
  "NaN",
  "}",
  "]",
  ",",
  "\b\f\n\r\t",
  "\0",
  "\x7f",
  "\ud800",
  "sixteen letters.",
);
const scalar = fc.oneof(
  fc.constantFrom("null", "true", "false", "NaN", "Infinity", "-Infinity"),
  fc.constantFrom("0", "-0", "0.0", "1E5", "1e+5", "-1.5e-7", "1e999", "18446744073709551617"),
  fc.double({ noNaN: true }).map(String),
  quoted(fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: awkward }), fc.string({ maxLength: 70 }))),
);

const padded = (token) => fc.tuple(space, token, space).map((parts) => parts.join(""));
const listed = (open, item, close) =>
  fc.tuple(fc.array(item, { maxLength: 5 }), space).map(([items, gap]) => `${open}${items.join(",")}${gap}${close}`);

const texts = fc.letrec((tie) => ({
  value: padded(fc.oneof({ maxDepth: 4, depthSize: "medium" }, scalar, tie("array"), tie("object"))),
  array: listed("[", tie("value"), "]"),
  object: listed(
    "{",
    fc.tuple(padded(quoted(key)), tie("value")).map((member) => member.join(":")),
    "}",
  ),
}));

export const validText = texts.value.map((text) => Buffer.from(text));
export const arrayText = texts.array;

const splinter = fc.oneof(
  fc.constantFrom("", "", ...'{}[],:"\\-+.eE0u ', "\\u12", "NaN", "nul", "\n", "\0").map((text) => Buffer.from(text)),
  fc.uint8Array({ minLength: 1, maxLength: 2 }),
);
const edit = fc.record({ place: fc.nat(), removed: fc.constantFrom(0, 0, 1, 1, 3, 1e6), inserted: splinter });

/** Valid text after a few edits. Most of it is no longer JSON, and some is no longer UTF-8. */
export const mutatedText = fc.tuple(validText, fc.array(edit, { minLength: 1, maxLength: 3 })).map(([text, edits]) =>
  edits.reduce((bytes, { place, removed, inserted }) => {
    const at = place % (bytes.length + 1);
    return Buffer.concat([bytes.subarray(0, at), inserted, bytes.subarray(at + removed)]);
  }, text),
);

export const selections = fc.letrec((tie) => ({
  any: fc.oneof({ maxDepth: 3 }, fc.constantFrom(SCALAR, WHOLE), tie("partial"), tie("partial")),
  partial: fc.record(
    {
      fields: fc.array(fc.tuple(key, tie("any")), { maxLength: 6 }).map((named) => new Map(named)),
      items: tie("any"),
      rule: tie("any").map((chosen) => (name) => (name.length % 2 === 1 ? chosen : undefined)),
    },
    { requiredKeys: ["fields"] },
  ),
})).any;

export const chunkSizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 7 }), fc.integer({ min: 1, max: 500 })), {
  minLength: 1,
});
