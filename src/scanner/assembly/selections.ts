// What to keep of a document. The host builds these once, from `../selection.ts`.

import { BACKSLASH } from "./tokens";

/** Asks the host about a key that has an escape, or that only a rule can judge. The text includes its quotes. */
declare function selectByKey(selection: Selection, start: usize, end: usize): Selection | null;

const BUCKETS = 64;

class Field {
  key: usize = 0;
  length: usize = 0;
  selection: Selection | null = null;
  next: Field | null = null;
}

export class Selection {
  whole: bool = false;
  numberAsText: bool = false;
  hasRule: bool = false;
  firstOnly: bool = false;
  /** Negative if the value is not marked. */
  column: i32 = -1;
  /** If positive, an array's items go to the host whenever this many bytes of them are kept. */
  batchBytes: usize = 0;
  /** For a batched array: the serial number of the object that last had it. */
  lastHolder: u64 = 0;
  items: Selection | null = null;
  /** Chains of fields, by `bucketOf` their key's length and first letter. */
  fields: StaticArray<Field | null> = new StaticArray<Field | null>(BUCKETS);
}

function bucketOf(quoted: usize, length: usize): i32 {
  return <i32>(length * 7 + load<u8>(quoted, 1)) & (BUCKETS - 1);
}

export function newSelection(
  whole: bool,
  numberAsText: bool,
  hasRule: bool,
  firstOnly: bool,
  column: i32,
  batchBytes: usize,
): Selection {
  const selection = new Selection();
  selection.whole = whole;
  selection.numberAsText = numberAsText;
  selection.hasRule = hasRule;
  selection.firstOnly = firstOnly;
  selection.column = column;
  selection.batchBytes = batchBytes;
  // What lies inside a marked value is not marked.
  if (whole) selection.items = column < 0 ? selection : newSelection(true, numberAsText, false, false, -1, 0);
  return selection;
}

export function setItems(array: Selection, items: Selection): void {
  array.items = items;
}

/** Returns the place where the host is to write a key, in quotes. Comparisons read a vector past its end. */
export function newKey(length: usize): usize {
  return heap.alloc(length + 16);
}

export function addField(object: Selection, key: usize, length: usize, selection: Selection): void {
  const field = new Field();
  field.key = key;
  field.length = length;
  field.selection = selection;
  field.next = object.fields[bucketOf(key, length)];
  object.fields[bucketOf(key, length)] = field;
}

export function selectField(object: Selection, start: usize, end: usize): Selection | null {
  if (object.whole) return object.items;
  const length = end - start;
  let field = object.fields[bucketOf(start, length)];
  while (field) {
    if (field.length === length && isSameText(field.key, start, length)) return field.selection;
    field = field.next;
  }
  return object.hasRule || hasEscape(start, end) ? selectByKey(object, start, end) : null;
}

function isSameText(one: usize, other: usize, length: usize): bool {
  for (let done: usize = 0; done < length; done += 16) {
    const differing = i8x16.bitmask(i8x16.ne(v128.load(one + done), v128.load(other + done)));
    if (differing !== 0) return done + ctz(differing) >= length;
  }
  return true;
}

function hasEscape(start: usize, end: usize): bool {
  for (let at = start; at < end; at += 16) {
    const backslashes = i8x16.bitmask(i8x16.eq(v128.load(at), i8x16.splat(BACKSLASH)));
    if (backslashes !== 0) return at + ctz(backslashes) < end;
  }
  return false;
}
