// What to keep of a document. The host builds these once, from `../selection.ts`.

import { BACKSLASH } from "./tokens";

/** Asks the host about a key that has an escape, or that only a rule can judge. The text includes its quotes. */
declare function selectByKey(selection: Selection, start: usize, end: usize): Selection | null;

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
  /** If positive, an array's items go to the host whenever this many bytes of them are kept. */
  batchBytes: usize = 0;
  items: Selection | null = null;
  fields: Field | null = null;
}

export function newSelection(whole: bool, numberAsText: bool, hasRule: bool, batchBytes: usize): Selection {
  const selection = new Selection();
  selection.whole = whole;
  selection.numberAsText = numberAsText;
  selection.hasRule = hasRule;
  selection.batchBytes = batchBytes;
  if (whole) selection.items = selection;
  return selection;
}

export function setItems(array: Selection, items: Selection): void {
  array.items = items;
}

/** Returns the place where the host is to write the key, in quotes. */
export function addField(object: Selection, length: usize, selection: Selection): usize {
  const field = new Field();
  field.key = heap.alloc(length);
  field.length = length;
  field.selection = selection;
  field.next = object.fields;
  object.fields = field;
  return field.key;
}

export function selectField(object: Selection, start: usize, end: usize): Selection | null {
  if (object.whole) return object;
  const length = end - start;
  let field = object.fields;
  while (field) {
    if (field.length === length && memory.compare(field.key, start, length) === 0) return field.selection;
    field = field.next;
  }
  return object.hasRule || hasEscape(start, end) ? selectByKey(object, start, end) : null;
}

function hasEscape(start: usize, end: usize): bool {
  for (let at = start; at < end; at++) {
    if (load<u8>(at) === BACKSLASH) return true;
  }
  return false;
}
