// Which of a sample's scores were added after its run, in what versions, and what each cost. One file alone decides.

import { compact, present } from "../../collections.js";
import type { Call } from "../../facts/calls.js";
import type { ScoreState, StatedCost } from "../../facts/facts.js";
import { type Amounts, FREE, UNKNOWN_AMOUNT, UNPRICED } from "../../money/amount.js";
import { type Basis, onBases } from "../../money/total.js";
import type { CostSource, InRunScore, StoredScore } from "../graph.js";
import { callsAmount, statedAmount } from "./amounts.js";
import type { Scoring } from "./scorings.js";
import {
  beginsNewVersion,
  costKey,
  isKnown,
  isMonitorName,
  pointerOf,
  splitIntoVersions,
  statesCost,
  verdictKey,
} from "./states.js";

interface Draft {
  states: ScoreState[];
  isCurrent: boolean;
  /** Its late scorings, oldest first. */
  scorings: Scoring[];
}

function shows(scoring: Scoring, draft: Draft): boolean {
  const event = scoring.state;
  if (!event || beginsNewVersion([event], draft.states.find(statesCost) ?? event)) return false;
  return draft.states.some((state) => verdictKey(state) === verdictKey(event));
}

/** A version is made by one span. */
function hasRoomFor(scoring: Scoring, draft: Draft): boolean {
  return scoring.spanAt === null || draft.scorings.every((other) => other.spanAt === null);
}

/** For a scoring whose event shows none of the versions. */
function couldHaveMade(scoring: Scoring, draft: Draft, late: readonly Scoring[]): boolean {
  // A span that gave no score, beside the one that gave this score, is a run of the scorer that failed.
  if (scoring.state === null) return !late.some((other) => other.spanAt !== null && shows(other, draft));
  // A score with a cost that the event lacks is another replay. One with no cost has only its last scoring to price it.
  return !draft.states.some(statesCost) && scoring === late.at(-1);
}

/** Gives each late scoring, latest first, to the version that it made. One that made none of them was replaced. */
function withLateScorings(live: readonly Draft[], late: readonly Scoring[]): Draft[] {
  const replaced: Draft[] = [];
  for (const scoring of late.toReversed()) {
    const owner =
      [...replaced, ...live].findLast((draft) => hasRoomFor(scoring, draft) && shows(scoring, draft)) ??
      live.findLast((draft) => hasRoomFor(scoring, draft) && couldHaveMade(scoring, draft, late));
    if (owner) {
      owner.scorings.unshift(scoring);
      if (scoring.state) owner.states.unshift(scoring.state);
    } else if (scoring.state || scoring.calls.length > 0) {
      replaced.unshift({ states: present([scoring.state]), isCurrent: false, scorings: [scoring] });
    }
  }
  return [...replaced, ...live];
}

function wasMadeInRun(draft: Draft, scorings: readonly Scoring[]): boolean {
  const inRun = scorings.filter((scoring) => !scoring.isLate);
  if (inRun.length === 0 || draft.scorings.length > 0) return false;
  const stated = draft.states.findLast(statesCost);
  if (!stated || !draft.states.some(pointerOf)) return true;
  // A replay can take a live monitor's name.
  const costs = draft.states.filter(statesCost).map(costKey);
  return inRun.some(({ state }) => state !== null && costs.includes(costKey(state)));
}

function lastStated(states: readonly ScoreState[], basis: Basis): StatedCost | null {
  const costs = present(states.map((state) => state[basis]));
  return costs.findLast(isKnown) ?? costs.at(-1) ?? null;
}

function costOf(name: string, states: readonly ScoreState[], calls: readonly Call[]): [CostSource, Amounts] {
  const fromCalls = calls.length > 0 ? { actual: callsAmount(calls), full: UNKNOWN_AMOUNT } : UNPRICED;
  if (states.some(statesCost)) {
    const stated = onBases((basis) => {
      const cost = lastStated(states, basis);
      return cost ? statedAmount(cost) : fromCalls[basis];
    });
    return ["stated", stated];
  }
  if (calls.length > 0) return ["calls", fromCalls];
  return states.some(pointerOf) || isMonitorName(name) ? ["none", UNPRICED] : ["free", FREE];
}

function toStoredScore(name: string, draft: Draft, order: number, scorings: readonly Scoring[]): StoredScore | null {
  // Where a replay took a live monitor's place, the states before it are the run's.
  const replacedLiveMonitor = draft.scorings.length === 0 && scorings.some((scoring) => !scoring.isLate);
  const states = replacedLiveMonitor ? draft.states.slice(draft.states.findIndex(statesCost)) : draft.states;
  const span = draft.scorings.find((scoring) => scoring.spanAt !== null);
  const calls = draft.scorings.flatMap((scoring) => scoring.calls);
  const [costSource, amounts] = costOf(name, states, calls);
  if (costSource === "free" && !span) return null;
  return {
    name,
    states: compact(states),
    pointer: present(states.map(pointerOf)).at(-1) ?? null,
    amounts,
    costSource,
    calls,
    spanAt: span?.spanAt ?? null,
    at: draft.scorings[0]?.at ?? null,
    isCurrent: draft.isCurrent,
    order,
    hasNoEvents: scorings.length === 0,
    callKey: null,
  };
}

export interface ScoreReading {
  added: StoredScore[];
  inRun: InRunScore[];
}

/** Reads everything under one score name: the live score's states, if there is one, and the name's scorings. */
export function readStoredScores(
  name: string,
  states: readonly ScoreState[],
  scorings: readonly Scoring[],
): ScoreReading {
  const live = splitIntoVersions(states).map(
    (version, index, all): Draft => ({ states: version, isCurrent: index === all.length - 1, scorings: [] }),
  );
  const late = scorings.filter((scoring) => scoring.isLate);
  const madeInRun = present(scorings.map((scoring) => (scoring.isLate ? null : scoring.state)));
  const added: StoredScore[] = [];
  for (const [order, draft] of withLateScorings(live, late).entries()) {
    if (wasMadeInRun(draft, scorings)) madeInRun.push(...draft.states);
    else added.push(...present([toStoredScore(name, draft, order, scorings)]));
  }
  return { added, inRun: madeInRun.map((state) => ({ name, state })) };
}
