import * as z from "zod";
import { remember } from "../collections.js";
import { type PackedCalls, StoredAmount, type Usage } from "./facts.js";

/** One model event. */
export interface Call extends Usage {
  role: string | null;
  at: number | null;
  /** An index into the sample's scorer spans. */
  span: number | null;
  /** Answered from Inspect's local response cache, and so free. */
  isCacheHit: boolean;
  /** Restored from a checkpoint, and so paid for by an earlier execution. */
  isRestored: boolean;
}

const CACHE_HIT = 1;
const RESTORED = 2;

const count = z.number();
const optional = z.number().nullable();
const Row = z.tuple([
  count,
  optional,
  optional,
  optional,
  count,
  count,
  count,
  count,
  count,
  count,
  count,
  StoredAmount,
]);
const Rows = z.array(Row);

/** Each row gives its time as the gap before the latest call, which is shorter to write. */
export function packCalls(calls: readonly Call[]): PackedCalls {
  const names = new Map<string, number>();
  const indexOf = (name: string): number => remember(names, name, () => names.size);
  let lastAt: number | null = null;
  for (const { at } of calls) if (at !== null && (lastAt === null || at > lastAt)) lastAt = at;
  const rows = calls.map(
    (call): z.infer<typeof Row> => [
      indexOf(call.model),
      call.role === null ? null : indexOf(call.role),
      call.at === null || lastAt === null ? null : lastAt - call.at,
      call.span,
      (call.isCacheHit ? CACHE_HIT : 0) | (call.isRestored ? RESTORED : 0),
      call.input,
      call.output,
      call.total,
      call.cacheWrite,
      call.cacheRead,
      call.reasoning,
      call.cost,
    ],
  );
  return { names: [...names.keys()], rows: JSON.stringify(rows), lastAt };
}

export function unpackCalls({ names, rows, lastAt }: PackedCalls): Call[] {
  return Rows.parse(JSON.parse(rows)).map(
    ([model, role, beforeLast, span, flags, input, output, total, cacheWrite, cacheRead, reasoning, cost]) => ({
      model: names[model] ?? "",
      role: role === null ? null : (names[role] ?? null),
      at: beforeLast === null || lastAt === null ? null : lastAt - beforeLast,
      span,
      isCacheHit: (flags & CACHE_HIT) !== 0,
      isRestored: (flags & RESTORED) !== 0,
      input,
      output,
      total,
      cacheWrite,
      cacheRead,
      reasoning,
      cost,
    }),
  );
}
