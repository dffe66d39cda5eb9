// AssemblyScript, compiled to WebAssembly. Checks JSON chunk by chunk, and copies out only what is selected.

import { keepByte, keepBytes, keepText, keptLength, keptStart, reserve, rewind } from "./kept";
import { beginMark, endMark, markAt, markCount, markLastAsEncoded, reserveMarks, rewindMarks } from "./marks";
import { Selection, selectField } from "./selections";
import {
  BACKSLASH,
  bareEnd,
  isPlain,
  isWord,
  keyEnd,
  numberEnd,
  plainValueEnd,
  QUOTE,
  spaceEnd,
  textEnd,
} from "./tokens";

export { keptLength, keptStart } from "./kept";
export { addField, newKey, newSelection, setItems } from "./selections";

declare function takeBatch(
  selection: Selection,
  start: usize,
  end: usize,
  marks: usize,
  first: usize,
  count: usize,
): void;
/** The host throws, so none of these returns. */
declare function failSyntax(offset: usize): void;
declare function failNesting(): void;
declare function failRepeat(selection: Selection): void;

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
  serial: u64 = 0;
  /** Null if the container is passed over. */
  selection: Selection | null = null;
  keptFrom: usize = 0;
  valuesBefore: i32 = 0;
  /** How many marks there were once it had begun. The last of them is its own, if it has one. */
  marksFrom: usize = 0;
}

let input: usize = 0;
let containers = new StaticArray<Container>(0);
let depth = 0;
/** The innermost one that is open. */
let container = new Container();
let expect = Expect.Value;
/** What to keep of the value at hand. Null passes over it. */
let selected: Selection | null = null;
/** Where the member at hand began in the kept text, and where its key did. */
let memberFrom: usize = 0;
let keyFrom: usize = 0;
let values = 0;
let lastSerial: u64 = 0;

/** How many values the kept text holds. A short text can hold more than the host has memory for. */
export function keptValues(): i32 {
  return values;
}

/** Returns the place where the host is to write each chunk. */
export function allocate(inputBytes: usize, deepest: i32): usize {
  containers = new StaticArray<Container>(deepest + 1);
  for (let i = 0; i <= deepest; i++) containers[i] = new Container();
  input = heap.alloc(inputBytes + 64);
  return input;
}

export function begin(root: Selection): void {
  depth = 0;
  container = containers[0];
  container.serial = ++lastSerial;
  expect = Expect.Value;
  selected = root;
  values = 0;
  rewind(0);
  rewindMarks(0);
}

export function isComplete(): bool {
  return expect === Expect.Nothing;
}

/** Returns the bytes used. The rest is a token cut short, which the host sends again with the next chunk. */
export function scan(length: usize, isLast: bool): usize {
  const end = input + length;
  store<u8>(end, 0);
  reserve((length + 2) * MOST_GROWTH);
  reserveMarks(length + 2);
  let at = input;
  let before = at;
  // Each step takes a token if it is there. In the order of the grammar, one turn takes a whole member.
  do {
    before = at;
    if (!container.selection && isAtMember()) at = passOver(at);
    if (expect === Expect.Key || expect === Expect.KeyOrClose) at = takeKeyStart(spaceEnd(at));
    if (expect === Expect.RestOfKey) at = takeRestOfKey(at);
    if (expect === Expect.Colon) at = takeColon(spaceEnd(at));
    if (expect === Expect.Value || expect === Expect.ValueOrClose) at = takeValueStart(spaceEnd(at), isLast ? 0 : end);
    if (expect === Expect.RestOfValue) at = takeRestOfString(at);
    if (expect === Expect.CommaOrClose) at = takeComma(spaceEnd(at));
    if (mayClose()) at = takeCloser(at);
  } while (at !== before);
  if (expect === Expect.Nothing) at = spaceEnd(at);
  if (at < end && !isCutShort(at, end)) failSyntax(at - input);
  return at - input;
}

function isAtMember(): bool {
  if (container.closer === CLOSE_OBJECT) return expect === Expect.Key || expect === Expect.KeyOrClose;
  return depth > 0 && (expect === Expect.Value || expect === Expect.ValueOrClose);
}

/**
 * Most of a log is in containers of which nothing is kept. This takes their members with its state in locals, and
 * leaves anything unusual, and the outermost closer, to the steps below.
 */
function passOver(start: usize): usize {
  let at = start;
  let level = depth;
  let closer = container.closer;
  let isEmpty = expect === Expect.KeyOrClose || expect === Expect.ValueOrClose;
  let next = Expect.CommaOrClose;
  while (true) {
    at = spaceEnd(at);
    if (!isEmpty || load<u8>(at) !== closer) {
      if (closer === CLOSE_OBJECT) {
        next = isEmpty ? Expect.KeyOrClose : Expect.Key;
        if (load<u8>(at) !== QUOTE) break;
        at = keyEnd(at + 1);
        next = Expect.RestOfKey;
        if (load<u8>(at) !== QUOTE || load<u8>(at, 1) !== COLON) break;
        at = spaceEnd(at + 2);
        isEmpty = false;
      }
      next = isEmpty ? Expect.ValueOrClose : Expect.Value;
      const byte = load<u8>(at);
      if (byte === QUOTE) {
        at = textEnd(at + 1);
        next = Expect.RestOfValue;
        if (load<u8>(at) !== QUOTE) break;
        at++;
      } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
        if (level + 1 === containers.length) break;
        closer = byte === OPEN_ARRAY ? CLOSE_ARRAY : CLOSE_OBJECT;
        const inner = containers[++level];
        inner.closer = closer;
        inner.selection = null;
        isEmpty = true;
        at++;
        continue;
      } else {
        const stop = plainValueEnd(at);
        if (stop === at) break;
        at = stop;
      }
    }
    next = Expect.CommaOrClose;
    while (load<u8>(at) === closer && level > 1 && !containers[level - 1].selection) {
      closer = containers[--level].closer;
      at++;
    }
    if (load<u8>(at) !== COMMA) break;
    isEmpty = false;
    at++;
  }
  depth = level;
  container = containers[level];
  selected = null;
  expect = next;
  return at;
}

function isCutShort(at: usize, end: usize): bool {
  if (expect === Expect.Value || expect === Expect.ValueOrClose) return bareEnd(at) === end;
  const isInText = expect === Expect.RestOfKey || expect === Expect.RestOfValue;
  return isInText && load<u8>(at) === BACKSLASH && end - at < LONGEST_ESCAPE;
}

function takeKeyStart(at: usize): usize {
  if (load<u8>(at) !== QUOTE) return at;
  const object = container.selection;
  expect = Expect.RestOfKey;
  if (!object) return at + 1;
  const stop = keyEnd(at + 1);
  if (load<u8>(stop) === QUOTE) {
    selected = selectField(object, at, stop + 1);
    if (selected) {
      separate();
      keepBytes(at, stop + 1);
    }
    expect = Expect.Colon;
    return stop + 1;
  }
  // A key that goes on in the next chunk is kept until it has ended and can be judged.
  memberFrom = keptLength();
  separate();
  keyFrom = keptLength();
  keepByte(QUOTE);
  return at + 1;
}

function takeRestOfKey(at: usize): usize {
  const object = container.selection;
  const stop = keyEnd(at);
  if (object) keepBytes(at, stop);
  if (load<u8>(stop) !== QUOTE) return stop;
  expect = Expect.Colon;
  selected = null;
  if (object) {
    keepByte(QUOTE);
    selected = selectField(object, keptStart() + keyFrom, keptStart() + keptLength());
    if (!selected) rewind(memberFrom);
  }
  return stop + 1;
}

function takeColon(at: usize): usize {
  if (load<u8>(at) !== COLON) return at;
  if (selected) {
    keepByte(COLON);
    values++;
  }
  expect = Expect.Value;
  return at + 1;
}

/** A number or a word that reaches `openEnd` may go on in the next chunk. */
function takeValueStart(at: usize, openEnd: usize): usize {
  const byte = load<u8>(at);
  if (byte === QUOTE) {
    beginValue();
    if (selected) keepByte(QUOTE);
    expect = Expect.RestOfValue;
    return at + 1;
  }
  if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
    beginValue();
    open(byte);
    return at + 1;
  }
  const stop = bareEnd(at);
  if (stop === at || stop === openEnd) return at;
  beginValue();
  takeBareValue(at, stop);
  return stop;
}

function takeRestOfString(at: usize): usize {
  const stop = textEnd(at);
  if (selected) keepBytes(at, stop);
  if (isMarked(selected) && !isPlain(at, stop)) markLastAsEncoded();
  if (load<u8>(stop) !== QUOTE) return stop;
  if (selected) keepByte(QUOTE);
  endValue(selected, markCount());
  return stop + 1;
}

function takeComma(at: usize): usize {
  if (load<u8>(at) !== COMMA) return at;
  expect = container.closer === CLOSE_OBJECT ? Expect.Key : Expect.Value;
  if (container.closer === CLOSE_ARRAY) selectItem(false);
  return at + 1;
}

function mayClose(): bool {
  return expect === Expect.CommaOrClose || expect === Expect.KeyOrClose || expect === Expect.ValueOrClose;
}

function takeCloser(at: usize): usize {
  if (load<u8>(at) !== container.closer) return at;
  if (container.selection) {
    handOver(true);
    keepByte(container.closer);
  }
  const closed = container;
  container = containers[--depth];
  endValue(closed.selection, closed.marksFrom);
  return at + 1;
}

function takeBareValue(start: usize, end: usize): void {
  const selection = selected;
  const asText = selection ? selection.numberAsText : false;
  if (numberEnd(start) === end) {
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
  endValue(selection, markCount());
}

function separate(): void {
  if (keptLength() > container.keptFrom + 1) keepByte(COMMA);
}

function selectItem(isFirst: bool): void {
  const array = container.selection;
  selected = array && (isFirst || !array.firstOnly) ? array.items : null;
  if (!selected) return;
  separate();
  values++;
}

function open(opener: u8): void {
  if (++depth === containers.length) failNesting();
  container = containers[depth];
  container.closer = opener === OPEN_ARRAY ? CLOSE_ARRAY : CLOSE_OBJECT;
  container.serial = ++lastSerial;
  container.selection = selected;
  container.keptFrom = keptLength();
  container.valuesBefore = values;
  container.marksFrom = markCount();
  if (selected) keepByte(opener);
  if (opener === OPEN_ARRAY) selectItem(true);
  expect = opener === OPEN_ARRAY ? Expect.ValueOrClose : Expect.KeyOrClose;
}

function isMarked(selection: Selection | null): bool {
  return selection !== null && selection.column >= 0;
}

function beginValue(): void {
  const selection = selected;
  if (!selection) return;
  if (selection.column >= 0) beginMark(selection.column);
  if (selection.batchBytes === 0) return;
  // A repeated key replaces its value, and what was handed over cannot be taken back.
  if (selection.lastHolder === container.serial) failRepeat(selection);
  selection.lastHolder = container.serial;
}

function endValue(selection: Selection | null, marksFrom: usize): void {
  if (isMarked(selection)) endMark(marksFrom - 1);
  expect = depth === 0 ? Expect.Nothing : Expect.CommaOrClose;
  if (container.closer === CLOSE_ARRAY) handOver(false);
}

/** Gives the host a batched array's items so far, and forgets them. */
function handOver(isLast: bool): void {
  const selection = container.selection;
  if (!selection || selection.batchBytes === 0 || container.closer !== CLOSE_ARRAY) return;
  const bytes = keptLength() - container.keptFrom - 1;
  const enough: usize = isLast ? 1 : selection.batchBytes;
  if (enough > bytes) return;
  const first = container.marksFrom;
  takeBatch(selection, container.keptFrom, keptLength(), markAt(first), first, markCount() - first);
  rewind(container.keptFrom + 1);
  rewindMarks(first);
  values = container.valuesBefore;
}
