// One scanner's Parquet file. It has a row for each thing that was judged: a transcript, or one of its messages.

import { keyOf, remember, sumOf } from "../../collections.js";
import { type Call, packCalls, unpackCalls } from "../../facts/calls.js";
import type { Usage } from "../../facts/facts.js";
import type { ScanFacts, ScanResult } from "../../facts/scan.js";
import { damaged } from "../../failures.js";
import type { BatchHandler } from "../../scanner/scanner.js";
import type { Selection } from "../../scanner/selection.js";
import type { ReadRange } from "../../storage/source.js";
import { EVENTS, EventReader } from "../events.js";
import { isMapping, readInstant } from "../fields.js";
import { readUsageByModel, USAGE_BY_MODEL } from "../usage.js";
import { parseSelected } from "./json.js";
import { type Row, rowsOf } from "./parquet.js";

const COLUMNS = ["scan_id", "scanner_key", "transcript_id", "timestamp", "scan_model_usage", "scan_events"];

/** The rows of one scanner on one transcript. */
interface Reading extends Pick<ScanResult, "transcriptId" | "scanner" | "at"> {
  readonly usageOfRows: Usage[][];
  /** Each row repeats the events of the rows before it, so calls are kept by their ids. */
  readonly calls: Map<string, Call>;
}

function bytesIn(row: Row, column: string): Uint8Array {
  const cell = row[column];
  if (!(cell instanceof Uint8Array)) throw damaged(`a row has no \`${column}\``);
  return cell;
}

function textIn(row: Row, column: string): string {
  return new TextDecoder().decode(bytesIn(row, column));
}

function jsonIn(row: Row, column: string, selection: Selection, onBatch?: BatchHandler): unknown {
  return parseSelected(bytesIn(row, column), selection, `the column \`${column}\``, onBatch);
}

function usageIn(row: Row): Usage[] {
  const usage = jsonIn(row, "scan_model_usage", USAGE_BY_MODEL);
  if (!isMapping(usage)) throw damaged("a row's `scan_model_usage` is not an object");
  return readUsageByModel(usage);
}

function callsIn(row: Row): Call[] {
  const reader = new EventReader();
  const events = jsonIn(row, "scan_events", EVENTS, (name, rows) => reader.addBatch(name, rows));
  if (!Array.isArray(events)) throw damaged("a row's `scan_events` is not a list");
  // A scan keeps no scorer spans for a call to point at.
  return unpackCalls(reader.finish().calls).map((call) => ({ ...call, span: null }));
}

function tokensOf(usages: readonly Usage[]): number {
  return sumOf(usages, (usage) => usage.total);
}

/** Each row has its own usage. Earlier releases of Scout wrote a running total, so that the last row has it all. */
function usageOnce(usageOfRows: readonly Usage[][], calls: readonly Call[]): Usage[] {
  const last = usageOfRows.findLast((usage) => usage.length > 0) ?? [];
  const paidTokens = tokensOf(calls.filter((call) => !call.isCacheHit));
  return paidTokens > 0 && tokensOf(last) === paidTokens ? last : usageOfRows.flat();
}

function toResult({ usageOfRows, calls: byId, ...subject }: Reading): ScanResult {
  const calls = [...byId.values()];
  return { ...subject, usage: usageOnce(usageOfRows, calls), calls: packCalls(calls) };
}

/** The id in the rows outlives a renamed folder. `folderId` serves a file that has none. */
export async function readResults(read: ReadRange, size: number, folderId: string): Promise<ScanFacts> {
  let scanId: string | undefined;
  const readings = new Map<string, Reading>();
  for await (const row of rowsOf(read, size, COLUMNS)) {
    scanId ??= textIn(row, "scan_id");
    const [transcriptId, scanner] = [textIn(row, "transcript_id"), textIn(row, "scanner_key")];
    const { usageOfRows, calls } = remember(readings, keyOf(transcriptId, scanner), (): Reading => {
      const at = readInstant(textIn(row, "timestamp"));
      return { transcriptId, scanner, at, usageOfRows: [], calls: new Map() };
    });
    usageOfRows.push(usageIn(row));
    for (const call of callsIn(row)) calls.set(call.id ?? keyOf(call.at, call.model, call.total), call);
  }
  return { part: "results", scanId: scanId ?? folderId, results: [...readings.values()].map(toResult) };
}
