// What is read of an event. A log has millions, so they are rows of a table and never objects.

import { FIRST, Table } from "../scanner/table.js";
import { SCORE } from "./score.js";

export const EVENT_TABLE = new Table();

const at = (...path: (string | typeof FIRST)[]) => EVENT_TABLE.column(path);

export const EVENT = {
  kind: at("event"),
  uuid: at("uuid"),
  timestamp: at("timestamp"),
  spanId: at("span_id"),
  nested: EVENT_TABLE.column(["events"], EVENT_TABLE.rows),
};

/** A step has `action` in place of the ids. */
export const SPAN = {
  id: at("id"),
  parentId: at("parent_id"),
  type: at("type"),
  name: at("name"),
  action: at("action"),
};

export const SCORING = {
  scorer: at("scorer"),
  isIntermediate: at("intermediate"),
  score: EVENT_TABLE.column(["score"], SCORE),
};

export const INFO = {
  source: at("source"),
  usd: at("data", "usd"),
  role: at("data", "role"),
  audited: at("data", "audited"),
};

export const CALL = {
  model: at("model"),
  role: at("role"),
  cache: at("cache"),
  error: at("error"),
  pending: at("pending"),
  answerId: at("output", "choices", FIRST, "message", "id"),
  firstToolCall: at("output", "choices", FIRST, "message", "tool_calls", FIRST),
  servedBy: at("output", "fallback", "fallback_model"),
  isSum: at("metadata", "summed_usage"),
};

export const CALL_USAGE = {
  whole: at("output", "usage"),
  input: at("output", "usage", "input_tokens"),
  output: at("output", "usage", "output_tokens"),
  total: at("output", "usage", "total_tokens"),
  cacheWrite: at("output", "usage", "input_tokens_cache_write"),
  cacheRead: at("output", "usage", "input_tokens_cache_read"),
  reasoning: at("output", "usage", "reasoning_tokens"),
  cost: at("output", "usage", "total_cost"),
};

export const CALL_SERVICE = {
  batch: at("config", "batch"),
  configured: at("config", "extra_body", "service_tier"),
  requested: at("call", "request", "service_tier"),
  answered: at("call", "response", "service_tier"),
  answeredInUsage: at("call", "response", "usage", "service_tier"),
  hourCacheTokens: at("call", "response", "usage", "cache_creation", "ephemeral_1h_input_tokens"),
};
