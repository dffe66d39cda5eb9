import * as z from "zod";
import { type Call, packCalls } from "../facts/calls.js";
import type { SampleFacts, ScoreEvent, ScorerSpan } from "../facts/facts.js";
import { KIB } from "../limits.js";
import { fields, type Selection, scalars } from "../scanner/selection.js";
import { Anything, isMapping, lenient, readInstant, Text } from "./fields.js";
import { readScoreState, SCORE } from "./score.js";
import { readUsage, USAGE } from "./usage.js";

const NESTED_EVENTS: Selection = {};
const EVENT = fields({
  ...scalars("event", "timestamp", "span_id", "pending", "id", "parent_id", "type", "name", "action"),
  ...scalars("model", "role", "cache", "error", "scorer", "intermediate"),
  output: fields({ usage: USAGE }),
  score: SCORE,
  events: NESTED_EVENTS,
});
NESTED_EVENTS.items = EVENT;

export const EVENTS: Selection = { items: EVENT, batch: { name: "events", bytes: 256 * KIB } };

const SpanBegin = z.object({ id: Text, parent_id: Text, type: Text, name: Text });
const Step = z.object({ action: Text, type: Text, name: Text });
const ScoreGiven = z.object({ span_id: Text, scorer: Text, intermediate: Anything, score: Anything });
const ModelCall = z.compile(
  z.object({
    span_id: Text,
    model: Text,
    role: Text,
    cache: Text,
    error: Anything,
    pending: Anything,
    output: lenient(z.object({ usage: Anything })),
  }),
);

interface Place {
  /** The outermost scorer span around an event, since a scorer can call another. */
  scorer: number | null;
  isRestored: boolean;
}

interface Span extends Place {
  parentId: string | null;
  /** Set once the spans above it have been taken into account. */
  isResolved?: true;
}

interface Placed<T> {
  item: T;
  spanId: string | null;
}

const NOWHERE: Place = { scorer: null, isRestored: false };

type EventFacts = Pick<SampleFacts, "firstEventAt" | "scorerSpans" | "scoreEvents" | "calls">;

/** Reduces one sample's events, batch by batch, to its calls, scorer spans and score events. */
export class EventReader {
  #firstEventAt: number | null = null;
  readonly #spans = new Map<string, Span>();
  readonly #scorerSpans: ScorerSpan[] = [];
  /** Steps came before spans. They have no ids, and nest by position. */
  readonly #openScorerSteps: number[] = [];
  readonly #calls: Placed<Call>[] = [];
  readonly #scoreEvents: Placed<ScoreEvent>[] = [];

  add(events: readonly unknown[]): void {
    for (const event of events) {
      if (!isMapping(event)) continue;
      this.#firstEventAt ??= readInstant(event.timestamp);
      if (event.event === "model") this.#addCall(event);
      else if (event.event === "span_begin") this.#addSpan(event);
      else if (event.event === "step") this.#addStep(event);
      else if (event.event === "score") this.#addScore(event);
      else if (Array.isArray(event.events)) this.add(event.events);
    }
  }

  finish(): EventFacts {
    for (const { item: call, spanId } of this.#calls) {
      const place = this.#placeOf(spanId);
      call.span = place.scorer ?? call.span;
      call.isRestored = place.isRestored;
    }
    for (const { item: event, spanId } of this.#scoreEvents) event.span = this.#placeOf(spanId).scorer ?? event.span;
    return {
      firstEventAt: this.#firstEventAt,
      scorerSpans: this.#scorerSpans,
      scoreEvents: this.#scoreEvents.map(({ item }) => item),
      calls: packCalls(this.#calls.map(({ item }) => item)),
    };
  }

  #addCall(event: Record<string, unknown>): void {
    const { span_id, model, role, cache, error, pending, output } = ModelCall.parse(event);
    const wasNeverAnswered = !output?.usage && (error || pending);
    if (wasNeverAnswered) return;
    const usage = readUsage(model ?? "", output?.usage);
    // Written out, since copying fields by spread or assignment takes several times as long.
    const call: Call = {
      model: usage.model,
      input: usage.input,
      output: usage.output,
      total: usage.total,
      cacheWrite: usage.cacheWrite,
      cacheRead: usage.cacheRead,
      reasoning: usage.reasoning,
      cost: usage.cost,
      role: role ?? null,
      at: readInstant(event.timestamp),
      span: this.#openScorerSteps[0] ?? null,
      isCacheHit: cache === "read",
      isRestored: false,
    };
    this.#calls.push({ item: call, spanId: span_id ?? null });
  }

  #addSpan(event: Record<string, unknown>): void {
    const { id, parent_id, type, name } = SpanBegin.parse(event);
    const scorer = type === "scorer" ? this.#addScorerSpan(name, event.timestamp) : null;
    if (id) this.#spans.set(id, { parentId: parent_id ?? null, scorer, isRestored: type === "prior_run" });
  }

  #addStep(event: Record<string, unknown>): void {
    const { action, type, name } = Step.parse(event);
    if (type !== "scorer") return;
    if (action === "begin") this.#openScorerSteps.push(this.#addScorerSpan(name, event.timestamp));
    else this.#openScorerSteps.pop();
  }

  #addScorerSpan(name: string | null | undefined, timestamp: unknown): number {
    return this.#scorerSpans.push({ name: name ?? "", at: readInstant(timestamp) }) - 1;
  }

  #addScore(event: Record<string, unknown>): void {
    const { span_id, scorer, intermediate, score } = ScoreGiven.parse(event);
    const state = intermediate ? null : readScoreState(score);
    if (!state) return;
    const span = this.#openScorerSteps[0] ?? null;
    const item = { name: scorer ?? null, at: readInstant(event.timestamp), span, state };
    this.#scoreEvents.push({ item, spanId: span_id ?? null });
  }

  #placeOf(spanId: string | null): Place {
    const unresolved: Span[] = [];
    let span = spanId === null ? undefined : this.#spans.get(spanId);
    for (; span && !span.isResolved; span = span.parentId === null ? undefined : this.#spans.get(span.parentId)) {
      span.isResolved = true;
      unresolved.push(span);
    }
    let above: Place = span ?? NOWHERE;
    for (const below of unresolved.reverse()) {
      below.scorer = above.scorer ?? below.scorer;
      below.isRestored ||= above.isRestored;
      above = below;
    }
    return above;
  }
}
