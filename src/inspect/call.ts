// One event in, one call out. Where the call lies among the spans is for `events.ts` to say.

import type { Call } from "../facts/calls.js";
import type { Usage } from "../facts/facts.js";
import type { Rows } from "../scanner/rows.js";
import type { Column } from "../scanner/table.js";
import { CALL, CALL_USAGE, EVENT, INFO } from "./event-columns.js";
import { readAmount, readInstant } from "./fields.js";
import { serviceOfCall, wroteHourCache } from "./service.js";
import { readUsage } from "./usage.js";

/** Far longer than any real id. It keeps the check of a packed row quick. */
const LONGEST_ID = 200;

function idIn(event: Rows, column: Column): string | null {
  return event.text(column)?.slice(-LONGEST_ID) ?? null;
}

/** The fields are written out, since a spread takes several times as long. */
function bareCall(event: Rows, usage: Usage, role: string | null): Call {
  return {
    model: usage.model,
    input: usage.input,
    output: usage.output,
    total: usage.total,
    cacheWrite: usage.cacheWrite,
    cacheRead: usage.cacheRead,
    reasoning: usage.reasoning,
    cost: usage.cost,
    role,
    at: readInstant(event.value(EVENT.timestamp)),
    id: idIn(event, EVENT.uuid),
    answerId: null,
    span: null,
    innerSpan: null,
    action: null,
    retry: null,
    servedBy: null,
    service: null,
    isCacheHit: false,
    isRestored: false,
    isUnanswered: false,
    hasToolCall: false,
    isFee: false,
    isSum: false,
    hasHourCache: false,
  };
}

export function readCall(event: Rows): Call {
  const usage = readUsage(event.name(CALL.model) ?? "", {
    input_tokens: event.value(CALL_USAGE.input),
    output_tokens: event.value(CALL_USAGE.output),
    total_tokens: event.value(CALL_USAGE.total),
    input_tokens_cache_write: event.value(CALL_USAGE.cacheWrite),
    input_tokens_cache_read: event.value(CALL_USAGE.cacheRead),
    reasoning_tokens: event.value(CALL_USAGE.reasoning),
    total_cost: event.value(CALL_USAGE.cost),
  });
  const call = bareCall(event, usage, event.name(CALL.role));
  call.answerId = idIn(event, CALL.answerId);
  call.servedBy = event.name(CALL.servedBy);
  call.service = serviceOfCall(event);
  call.isCacheHit = event.value(CALL.cache) === "read";
  call.isUnanswered = Boolean(event.value(CALL.error) || event.value(CALL.pending)) && !event.value(CALL_USAGE.whole);
  call.hasToolCall = event.has(CALL.firstToolCall);
  call.isSum = Boolean(event.value(CALL.isSum));
  call.hasHourCache = wroteHourCache(event);
  return call;
}

export function readFee(event: Rows): Call {
  const fee = bareCall(event, readUsage("", null), event.name(INFO.role));
  fee.cost = readAmount(event.value(INFO.usd));
  fee.isFee = true;
  return fee;
}
