import { damaged, type Unreadable } from "../failures.js";
import { pastLimit } from "../limits.js";
import type { ScanError } from "../scanner/scanner.js";

const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

export function withoutByteOrderMark(start: Uint8Array): Uint8Array {
  return BYTE_ORDER_MARK.every((byte, index) => start[index] === byte) ? start.subarray(BYTE_ORDER_MARK.length) : start;
}

export function toUnreadable(error: ScanError, member?: string): Unreadable {
  if (error.limit) return pastLimit(error.limit, member);
  return damaged(member ? `in ${member}, ${error.message}` : error.message);
}
