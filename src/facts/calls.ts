import * as z from "zod";
import { NO_ITEMS, remember } from "../collections.js";
import { invariant } from "../failures.js";
import { type PackedCalls, SERVICES, type Service, StoredAmount, type Usage } from "./facts.js";

/** One model event, or one fee. */
export interface Call extends Usage {
  role: string | null;
  at: number | null;
  /** The event's uuid, which every copy keeps. */
  id: string | null;
  /** The id of the answer. A hit in the response cache has that of the call that paid for it. */
  answerId: string | null;
  /** An index into the sample's scorer spans. */
  span: number | null;
  /** Calls have the same number if their innermost span is the same. */
  innerSpan: number | null;
  /** The action that a monitor was asked about, if a span around the call names it. */
  action: number | null;
  /** The index of the `error_retries` entry that holds it. */
  retry: number | null;
  /** The fallback model that answered in place of the one that was asked. */
  servedBy: string | null;
  service: Service | null;
  /** Inspect's local response cache answered it. */
  isCacheHit: boolean;
  /** It lies in a `prior_run` span, which a checkpoint restores. */
  isRestored: boolean;
  /** It failed or was cut off, and has no usage. */
  isUnanswered: boolean;
  hasToolCall: boolean;
  /** It is what a protocol paid a service, and has no model. */
  isFee: boolean;
  /** A conversion made it from the usage of many calls. */
  isSum: boolean;
  hasHourCache: boolean;
}

const FLAG = { cacheHit: 1, restored: 2, unanswered: 4, toolCall: 8, fee: 16, sum: 32, hourCache: 64 };
/** The bits above the flags hold an index into these. */
const SERVICE_CODES = [null, ...SERVICES];
const SERVICE_SHIFT = 7;

const count = z.number();
const index = z.number().nullable();
const laterText = z.string().nullable().optional();
const laterIndex = index.optional();
const Row = z.tuple([
  ...([count, index, index, index, count] as const),
  ...([count, count, count, count, count, count, StoredAmount] as const),
  ...([laterText, laterText, laterIndex, laterIndex, laterIndex, laterIndex] as const),
]);
type Row = z.infer<typeof Row>;
const Rows = z.array(Row);
/** A worker only packs, and need not wait for this. */
let compiledRows: typeof Rows | undefined;

function flagsOf(call: Call): number {
  return (
    (call.isCacheHit ? FLAG.cacheHit : 0) |
    (call.isRestored ? FLAG.restored : 0) |
    (call.isUnanswered ? FLAG.unanswered : 0) |
    (call.hasToolCall ? FLAG.toolCall : 0) |
    (call.isFee ? FLAG.fee : 0) |
    (call.isSum ? FLAG.sum : 0) |
    (call.hasHourCache ? FLAG.hourCache : 0) |
    (SERVICE_CODES.indexOf(call.service) << SERVICE_SHIFT)
  );
}

const NO_CALLS: PackedCalls = { names: NO_ITEMS, rows: "[]", lastAt: null };

/** Each row gives its time as the gap before the latest call, which is shorter to write. */
export function packCalls(calls: readonly Call[]): PackedCalls {
  if (calls.length === 0) return NO_CALLS;
  const names = new Map<string, number>();
  const indexOf = (name: string): number => remember(names, name, () => names.size);
  let lastAt: number | null = null;
  for (const { at } of calls) if (at !== null && (lastAt === null || at > lastAt)) lastAt = at;
  const rows = calls.map(
    (call): Row => [
      indexOf(call.model),
      call.role === null ? null : indexOf(call.role),
      call.at === null || lastAt === null ? null : lastAt - call.at,
      call.span,
      flagsOf(call),
      call.input,
      call.output,
      call.total,
      call.cacheWrite,
      call.cacheRead,
      call.reasoning,
      call.cost,
      call.id,
      call.answerId,
      call.innerSpan,
      call.action,
      call.retry,
      call.servedBy === null ? null : indexOf(call.servedBy),
    ],
  );
  return { names: [...names.keys()], rows: JSON.stringify(rows), lastAt };
}

export function unpackCalls({ names, rows, lastAt }: PackedCalls): Call[] {
  if (names.length === 0) return [];
  const nameAt = (place: number | null | undefined): string | null =>
    typeof place === "number" ? (names[place] ?? null) : null;
  const parsed: unknown = JSON.parse(rows);
  compiledRows ??= z.compile(Rows);
  invariant(z.validate(compiledRows, parsed), "packed calls were checked when they were read");
  return parsed.map((row): Call => {
    const flags = row[4];
    return {
      model: nameAt(row[0]) ?? "",
      input: row[5],
      output: row[6],
      total: row[7],
      cacheWrite: row[8],
      cacheRead: row[9],
      reasoning: row[10],
      cost: row[11],
      role: nameAt(row[1]),
      at: row[2] === null || lastAt === null ? null : lastAt - row[2],
      id: row[12] ?? null,
      answerId: row[13] ?? null,
      span: row[3],
      innerSpan: row[14] ?? null,
      action: row[15] ?? null,
      retry: row[16] ?? null,
      servedBy: nameAt(row[17]),
      service: SERVICE_CODES[flags >> SERVICE_SHIFT] ?? null,
      isCacheHit: (flags & FLAG.cacheHit) !== 0,
      isRestored: (flags & FLAG.restored) !== 0,
      isUnanswered: (flags & FLAG.unanswered) !== 0,
      hasToolCall: (flags & FLAG.toolCall) !== 0,
      isFee: (flags & FLAG.fee) !== 0,
      isSum: (flags & FLAG.sum) !== 0,
      hasHourCache: (flags & FLAG.hourCache) !== 0,
    };
  });
}
