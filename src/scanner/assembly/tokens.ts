// Finds where a JSON token ends. The input is followed by a zero byte, which ends every token.

export const QUOTE: u8 = 0x22;
export const BACKSLASH: u8 = 0x5c;
const MINUS: u8 = 0x2d;
const PLUS: u8 = 0x2b;
const POINT: u8 = 0x2e;
const ZERO: u8 = 0x30;
const LETTER_E: u8 = 0x65;
const LETTER_N: u8 = 0x6e;
const LETTER_U: u8 = 0x75;
const LOWER_CASE: u8 = 0x20;
const SPACE: u8 = 0x20;

/** The first four bytes of each word, as one little-endian number. */
const NULL: u32 = 0x6c6c756e;
const TRUE: u32 = 0x65757274;
const FALS: u32 = 0x736c6166;

const SHORT_ESCAPES = '"\\/bfnrt';
const isShortEscape = new StaticArray<bool>(256);
for (let i = 0; i < SHORT_ESCAPES.length; i++) isShortEscape[SHORT_ESCAPES.charCodeAt(i)] = true;

function isSpace(byte: u8): bool {
  return byte <= SPACE && (byte === SPACE || byte === 0x0a || byte === 0x0d || byte === 0x09);
}

export function spaceEnd(start: usize): usize {
  let at = start;
  while (isSpace(load<u8>(at))) at++;
  return at;
}

function isDigit(byte: u8): bool {
  return <u32>byte - ZERO < 10;
}

function isHex(byte: u8): bool {
  return isDigit(byte) || <u32>(byte | LOWER_CASE) - 0x61 < 6;
}

function isUnicodeEscape(at: usize): bool {
  if (load<u8>(at, 1) !== LETTER_U) return false;
  return isHex(load<u8>(at, 2)) && isHex(load<u8>(at, 3)) && isHex(load<u8>(at, 4)) && isHex(load<u8>(at, 5));
}

function equal(block: v128, byte: u8): v128 {
  return i8x16.eq(block, i8x16.splat(byte));
}

/** Quotes, backslashes and control characters. */
function marksIn(block: v128): v128 {
  return v128.or(v128.or(equal(block, BACKSLASH), equal(block, QUOTE)), i8x16.le_u(block, i8x16.splat(SPACE - 1)));
}

/**
 * Has the top bit set for each byte that ends a string or needs a closer look, given that the byte before is no escaped
 * backslash. The two escapes that fill transcripts, \n and \", need none.
 */
function stopsAt(at: usize): v128 {
  const block = v128.load(at);
  const quoteOrEscaped = v128.xor(equal(block, QUOTE), equal(v128.load(at - 1), BACKSLASH));
  const controls = i8x16.sub_sat_u(i8x16.splat(<i8>(0x80 + SPACE - 1)), block);
  return v128.or(v128.andnot(quoteOrEscaped, equal(block, LETTER_N)), controls);
}

/** Passes over a string's text, 32 bytes at a time, to its closing quote or the first byte that is not valid. */
export function textEnd(start: usize): usize {
  let at = start;
  while (true) {
    const byte = load<u8>(at);
    if (byte === QUOTE || byte < SPACE) return at;
    if (byte === BACKSLASH) {
      if (isShortEscape[load<u8>(at, 1)]) at += 2;
      else if (isUnicodeEscape(at)) at += 6;
      else return at;
      continue;
    }
    at++;
    while (true) {
      const stops = i8x16.bitmask(stopsAt(at)) | (i8x16.bitmask(stopsAt(at + 16)) << 16);
      if (stops !== 0) {
        at += ctz(stops);
        break;
      }
      at += 32;
    }
    if (load<u8>(at - 1) === BACKSLASH) at--;
  }
}

/** The same, and quicker for a short text with no escape. */
export function keyEnd(start: usize): usize {
  const stop = start + min(ctz(i8x16.bitmask(marksIn(v128.load(start)))), 16);
  return load<u8>(stop) === QUOTE ? stop : textEnd(stop);
}

/** Whether a text is ASCII with no escape, so that its bytes are its characters. */
export function isPlain(start: usize, end: usize): bool {
  for (let at = start; at < end; at += 16) {
    const block = v128.load(at);
    const others = i8x16.bitmask(v128.or(block, equal(block, BACKSLASH)));
    if (others !== 0) return at + ctz(others) >= end;
  }
  return true;
}

function isBare(byte: u8): bool {
  const isLetter = <u32>(byte | LOWER_CASE) - 0x61 < 26;
  return isDigit(byte) || isLetter || byte === POINT || byte === MINUS || byte === PLUS;
}

/** The end of a run of characters that could belong to a number or a word. */
export function bareEnd(start: usize): usize {
  let at = start;
  while (isBare(load<u8>(at))) at++;
  return at;
}

function digitsEnd(start: usize): usize {
  let at = start;
  while (true) {
    const others = i8x16.gt_u(i8x16.sub(v128.load(at), i8x16.splat(ZERO)), i8x16.splat(9));
    const stops = i8x16.bitmask(others);
    if (stops !== 0) return at + ctz(stops);
    at += 16;
  }
}

/** `start` itself, if no valid number begins there. */
export function numberEnd(start: usize): usize {
  let at = load<u8>(start) === MINUS ? start + 1 : start;
  if (!isDigit(load<u8>(at))) return start;
  at = load<u8>(at) === ZERO ? at + 1 : digitsEnd(at);
  if (load<u8>(at) === POINT) {
    if (!isDigit(load<u8>(at, 1))) return start;
    at = digitsEnd(at + 1);
  }
  if ((load<u8>(at) | LOWER_CASE) === LETTER_E) {
    at += load<u8>(at, 1) === PLUS || load<u8>(at, 1) === MINUS ? 2 : 1;
    if (!isDigit(load<u8>(at))) return start;
    at = digitsEnd(at);
  }
  return at;
}

/** The end of a number, `null`, `true` or `false` that is certainly whole. Otherwise `start`. */
export function plainValueEnd(start: usize): usize {
  const four = load<u32>(start);
  const isFalse = four === FALS && load<u8>(start, 4) === LETTER_E;
  const end = four === NULL || four === TRUE ? start + 4 : isFalse ? start + 5 : numberEnd(start);
  return load<u8>(end) === 0 || isBare(load<u8>(end)) ? start : end;
}

export function isWord(start: usize, end: usize, word: string): bool {
  if (<i32>(end - start) !== word.length) return false;
  for (let i = 0; i < word.length; i++) {
    if (load<u8>(start + i) !== word.charCodeAt(i)) return false;
  }
  return true;
}
