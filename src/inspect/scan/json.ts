import { type BatchHandler, ScanError, Scanner } from "../../scanner/scanner.js";
import type { Selection } from "../../scanner/selection.js";
import { toUnreadable, withoutByteOrderMark } from "../document.js";

/** One serves every scan, since each document is parsed without a pause. */
let scanner: Scanner | undefined;

/** Parses the selected fields of one whole document. `where` names the part of a file that holds it. */
export function parseSelected(
  bytes: Uint8Array,
  selection: Selection,
  where?: string,
  onBatch?: BatchHandler,
): unknown {
  scanner ??= new Scanner();
  try {
    scanner.begin(selection, onBatch);
    scanner.write(withoutByteOrderMark(bytes));
    return scanner.end();
  } catch (error) {
    throw error instanceof ScanError ? toUnreadable(error, where) : error;
  }
}
