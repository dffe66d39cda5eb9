// AssemblyScript, compiled to WebAssembly. Checks JSON chunk by chunk, and copies out only what is selected.

import { keepByte, keepBytes, keepText, keptLength, keptStart, reserve, rewind } from "./kept";
import { Selection, selectField } from "./selections";
import { BACKSLASH, bareEnd, isNumber, isSpace, isWord, QUOTE, textEnd } from "./tokens";

export { keptLength, keptStart } from "./kept";
export { addField, newSelection, setItems } from "./selections";

declare function takeBatch(selection: Selection, start: usize, end: usize): void;
/** The host throws, so neither of these returns. */
declare function failSyntax(offset: usize): void;
declare function failNesting(): void;

const COMMA: u8 = 0x2c;
const COLON: u8 = 0x3a;
const OPEN_ARRAY: u8 = 0x5b;
const CLOSE_ARRAY: u8 = 0x5d;
const OPEN_OBJECT: u8 = 0x7b;
const CLOSE_OBJECT: u8 = 0x7d;
const LONGEST_ESCAPE: usize = 6;
/** Kept text can be longer than its source: `"id":1` becomes `"id":{"digits":"1"}`. */
const MOST_GROWTH: usize = 16;

enum Expect {
  Value,
  ValueOrClose,
  Key,
  KeyOrClose,
  Colon,
  CommaOrClose,
  RestOfValue,
  RestOfKey,
  Nothing,
}

class Container {
  closer: u8 = 0;
  /** Null if the container is passed over. */
  selection: Selection | null = null;
  keptFrom: usize = 0;
}

let input: usize = 0;
let containers = new StaticArray<Container>(0);
let depth = 0;
let expect = Expect.Value;
/** What to keep of the value at hand. Null passes over it. */
let selected: Selection | null = null;
/** Where the member at hand began in the kept text, and where its key did. */
let memberFrom: usize = 0;
let keyFrom: usize = 0;

/** Returns the place where the host is to write each chunk. */
export function allocate(inputBytes: usize, deepest: i32): usize {
  containers = new StaticArray<Container>(deepest + 1);
  for (let i = 0; i <= deepest; i++) containers[i] = new Container();
  input = heap.alloc(inputBytes + 32);
  return input;
}

export function begin(root: Selection): void {
  depth = 0;
  expect = Expect.Value;
  selected = root;
  rewind(0);
}

export function isComplete(): bool {
  return expect === Expect.Nothing;
}

/** Returns the bytes used. The rest is a token cut short, which the host sends again with the next chunk. */
export function scan(length: usize, isLast: bool): usize {
  const end = input + length;
  store<u8>(end, 0);
  reserve((length + 2) * MOST_GROWTH);
  let at = input;
  while (at < end) {
    if (expect === Expect.RestOfValue || expect === Expect.RestOfKey) {
      const stop = textEnd(at);
      const closed = load<u8>(stop) === QUOTE;
      const isKept = expect === Expect.RestOfKey ? containers[depth].selection !== null : selected !== null;
      if (isKept) keepBytes(at, closed ? stop + 1 : stop);
      if (!closed) {
        const cutShort = stop === end || (load<u8>(stop) === BACKSLASH && end - stop < LONGEST_ESCAPE);
        if (!cutShort) failSyntax(stop - input);
        return stop - input;
      }
      at = stop + 1;
      if (expect === Expect.RestOfKey) endKey();
      else endValue();
      continue;
    }
    const byte = load<u8>(at);
    if (isSpace(byte) || takePunctuation(byte)) {
      at++;
      continue;
    }
    if (expect !== Expect.Value && expect !== Expect.ValueOrClose) failSyntax(at - input);
    const stop = bareEnd(at);
    if (stop === end && !isLast) break;
    takeBareValue(at, stop);
    at = stop;
  }
  return at - input;
}

/** Takes a byte that is a token by itself or that opens a string, if the grammar allows it here. */
function takePunctuation(byte: u8): bool {
  const container = containers[depth];
  switch (expect) {
    case Expect.Colon:
      if (byte !== COLON) return false;
      if (selected) keepByte(COLON);
      expect = Expect.Value;
      return true;
    case Expect.CommaOrClose:
      if (byte !== COMMA) break;
      expect = container.closer === CLOSE_OBJECT ? Expect.Key : Expect.Value;
      if (container.closer === CLOSE_ARRAY) selectItem(container);
      return true;
    case Expect.Key:
    case Expect.KeyOrClose:
      if (byte !== QUOTE) break;
      beginKey(container);
      return true;
    case Expect.Value:
    case Expect.ValueOrClose:
      if (byte === QUOTE) beginString();
      else if (byte === OPEN_OBJECT) open(byte, CLOSE_OBJECT, Expect.KeyOrClose);
      else if (byte === OPEN_ARRAY) open(byte, CLOSE_ARRAY, Expect.ValueOrClose);
      else break;
      return true;
  }
  const mayClose = expect === Expect.CommaOrClose || expect === Expect.KeyOrClose || expect === Expect.ValueOrClose;
  if (!mayClose || byte !== container.closer) return false;
  close(container);
  return true;
}

function takeBareValue(start: usize, end: usize): void {
  const selection = selected;
  const asText = selection ? selection.numberAsText : false;
  if (isNumber(start, end)) {
    if (asText) keepText('{"digits":"');
    if (selection) keepBytes(start, end);
    if (asText) keepText('"}');
  } else if (isWord(start, end, "null") || isWord(start, end, "true") || isWord(start, end, "false")) {
    if (selection) keepBytes(start, end);
  } else if (isWord(start, end, "NaN") || isWord(start, end, "Infinity") || isWord(start, end, "-Infinity")) {
    // JSON.parse reads this as Infinity. Nothing after the scanner tells the three apart.
    if (selection) keepText("1e999");
  } else {
    failSyntax(start - input);
  }
  endValue();
}

function beginString(): void {
  if (selected) keepByte(QUOTE);
  expect = Expect.RestOfValue;
}

function separate(container: Container): void {
  if (keptLength() > container.keptFrom + 1) keepByte(COMMA);
}

/** A key is kept until it has ended and can be judged, since it may span chunks. */
function beginKey(object: Container): void {
  expect = Expect.RestOfKey;
  if (!object.selection) return;
  memberFrom = keptLength();
  separate(object);
  keyFrom = keptLength();
  keepByte(QUOTE);
}

function endKey(): void {
  const object = containers[depth].selection;
  expect = Expect.Colon;
  selected = object ? selectField(object, keptStart() + keyFrom, keptStart() + keptLength()) : null;
  if (object && !selected) rewind(memberFrom);
}

function selectItem(array: Container): void {
  const selection = array.selection;
  selected = selection ? selection.items : null;
  if (selected) separate(array);
}

function open(opener: u8, closer: u8, next: Expect): void {
  if (++depth === containers.length) failNesting();
  const container = containers[depth];
  container.closer = closer;
  container.selection = selected;
  container.keptFrom = keptLength();
  if (selected) keepByte(opener);
  if (closer === CLOSE_ARRAY) selectItem(container);
  expect = next;
}

function close(container: Container): void {
  if (container.selection) {
    handOver(container, true);
    keepByte(container.closer);
  }
  depth--;
  endValue();
}

function endValue(): void {
  expect = depth === 0 ? Expect.Nothing : Expect.CommaOrClose;
  if (containers[depth].closer === CLOSE_ARRAY) handOver(containers[depth], false);
}

/** Gives the host a batched array's items so far, and forgets them. */
function handOver(array: Container, isLast: bool): void {
  const selection = array.selection;
  if (!selection || selection.batchBytes === 0 || array.closer !== CLOSE_ARRAY) return;
  const bytes = keptLength() - array.keptFrom - 1;
  const enough: usize = isLast ? 1 : selection.batchBytes;
  if (enough > bytes) return;
  keepByte(CLOSE_ARRAY);
  takeBatch(selection, keptStart() + array.keptFrom, keptStart() + keptLength());
  rewind(array.keptFrom + 1);
}
