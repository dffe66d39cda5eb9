import { by, groupBy, type NonEmpty } from "../../collections.js";
import type { Call } from "../../facts/calls.js";
import type { SampleFacts, ScoreEvent, ScoreState } from "../../facts/facts.js";
import { costKey, verdictKey } from "./states.js";

/** One time that a scorer ran, as the events show it: a span, a score event, or both. */
export interface Scoring {
  readonly name: string;
  readonly state: ScoreState | null;
  readonly spanAt: number | null;
  readonly at: number | null;
  readonly isLate: boolean;
  readonly calls: readonly Call[];
}

/** Before Inspect named the scorer in a score event, only the score itself says whose it is. */
function nameOf(event: ScoreEvent, sample: SampleFacts): string {
  const isSame = (state: ScoreState): boolean =>
    verdictKey(state) === verdictKey(event.state) && costKey(state) === costKey(event.state);
  return event.name ?? sample.scores.find((score) => score.states.some(isSame))?.name ?? "(unnamed)";
}

/** Each score name's scorings, oldest first. Events are not stored in time order. */
export function scoringsByName(
  sample: SampleFacts,
  lateCalls: readonly Call[],
  isLate: (at: number | null) => boolean,
): Map<string, NonEmpty<Scoring>> {
  const events = groupBy(sample.scoreEvents, (event) => event.span);
  const calls = groupBy(lateCalls, (call) => call.span);
  const inSpans = sample.scorerSpans.map((span, index): Scoring => {
    const event = events.get(index)?.at(-1);
    const at = span.at ?? event?.at ?? null;
    return {
      name: event?.name ?? span.name,
      state: event?.state ?? null,
      spanAt: span.at,
      at,
      isLate: isLate(at),
      calls: calls.get(index) ?? [],
    };
  });
  const alone = (events.get(null) ?? []).map(
    (event): Scoring => ({
      name: nameOf(event, sample),
      state: event.state,
      spanAt: null,
      at: event.at,
      isLate: isLate(event.at),
      calls: [],
    }),
  );
  const scorings = [...inSpans, ...alone].sort(by((scoring) => scoring.at));
  return groupBy(scorings, (scoring) => scoring.name);
}
