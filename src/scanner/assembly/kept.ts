// The text that is kept: valid JSON once the document ends.

let capacity: usize = 1 << 18;
let start: usize = heap.alloc(capacity);
let length: usize = 0;

export function keptStart(): usize {
  return start;
}

export function keptLength(): usize {
  return length;
}

/** Makes room once for each chunk, so that no write has to check. */
export function reserve(bytes: usize): void {
  if (length + bytes <= capacity) return;
  capacity = max(length + bytes, capacity * 2);
  start = heap.realloc(start, capacity);
}

export function rewind(to: usize): void {
  length = to;
}

export function keepByte(byte: u8): void {
  store<u8>(start + length, byte);
  length++;
}

export function keepBytes(from: usize, to: usize): void {
  const bytes = to - from;
  // Most tokens are short, and a vector or two costs less than a call to memory.copy.
  for (let done: usize = 0; done < bytes; done += 16) v128.store(start + length + done, v128.load(from + done));
  length += bytes;
}

export function keepText(text: string): void {
  for (let i = 0; i < text.length; i++) keepByte(<u8>text.charCodeAt(i));
}
