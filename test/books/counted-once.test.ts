// Where the logs allow two readings, the lower is counted as a lower bound, and a finding has the dollars at stake.

import { describe, expect, test } from "vitest";
import { atLeast, exactly } from "../support/amounts.js";
import {
  addUsage,
  converted,
  ctRun,
  ctSample,
  hit,
  paid,
  pricedSample,
  replayed,
  replayedAt,
} from "../support/current.js";
import { at, call, copy, MONITOR, monitored, run, sample, scoring, usage } from "../support/logs.js";
import { auditOf, findingsOf, stating, verdict, withScores } from "../support/stories.js";

const original = run("a", [sample(1)]);
const v1 = monitored(original, { cost: 0.1 });

/** The likely bill, and the most that any one finding has at stake. */
async function readingOf(logs, subjects = undefined) {
  const { spend, findings } = await auditOf(logs, subjects);
  const stakes = findings.filter(({ code }) => code === "possible-double-count").map(({ at_stake }) => at_stake.usd);
  return [spend.likely, Math.max(0, ...stakes)];
}

describe("a score that a copy changed with no history", () => {
  test.each([
    ["name", { name: "monitor1" }, 0.1],
    ["value", { value: 9 }, 0.1],
    ["full cost", { full: 0.5 }, 0.1],
    ["rounding", { cost: 0.1042 }, 0.1042],
  ])("is counted once if they differ in %s", async (what, change, stake) => {
    const logs = { original, v1, altered: monitored(original, change) };
    expect(await readingOf(logs)).toEqual([atLeast(1.1), stake]);
    expect((await findingsOf("possible-double-count", logs))[0].cause).toContain(`only in ${what}`);
  });

  test("qualifies a report on the original too", async () => {
    const logs = { original, v1, altered: monitored(original, { value: 9 }) };
    expect(await readingOf(logs, ["original"])).toEqual([atLeast(1.1), 0.1]);
    expect((await auditOf(logs, ["original"])).spend.incomplete_because).toEqual(["possible-double-count"]);
  });

  test("is counted once beside its replay's own log", async () => {
    const replay = run("r", [sample(1, { cost: 0.1, start: 30 })]);
    expect(await readingOf({ v1, replay, altered: monitored(original, { value: 9 }) })).toEqual([atLeast(1.1), 0.1]);
  });

  test.each([
    ["name and value", { name: "monitor1", value: 9 }],
    ["name and full cost", { name: "monitor1", full: 0.5 }],
    ["value and explanation", { value: 9, explanation: "because" }],
  ])("is another replay if they differ in %s", async (_title, change) => {
    expect(await readingOf({ v1, v2: monitored(original, change) })).toEqual([exactly(1.2), 0]);
  });

  test("is another replay if each has a span", async () => {
    const scored = (minute, score) => withScores(original, { judge: score }, scoring(minute, "judge", score));
    const logs = { first: scored(30, stating(0.1, 1)), second: scored(40, stating(0.1, 2)) };
    expect(await readingOf(logs)).toEqual([exactly(1.2), 0]);
  });
});

describe("a replay's own log that no equal amount ties to its scores is counted once", () => {
  const replayOf = (evalId, cost) => run(evalId, [sample(1, { cost: { [MONITOR]: cost }, start: 30 })]);
  const two = monitored(v1, { name: "monitor1", cost: 0.2 });

  test.each([
    ["it was itself rescored", { v1, rescored: monitored(replayOf("r", 0.1), { cost: 0.05 }) }, 1.15, 0.1],
    ["a copy has more scores", { three: monitored(two, { name: "x", cost: 0.05 }), r: replayOf("r", 0.3) }, 1.35, 0.3],
    ["one of its scores is lost", { v1, r: replayOf("r", 0.3) }, 1.3, 0.1],
    ["another log costs what one score does", { two, r: replayOf("r", 0.3), other: replayOf("s", 0.1) }, 1.4, 0.2],
    ["the judged sample is given only converted", { rebuilt: converted(v1), r: replayOf("r", 0.1) }, 1.1, 0.1],
  ])("when %s", async (_title, logs, usd, stake) => {
    expect(await readingOf(logs)).toEqual([atLeast(usd), stake]);
  });
});

test("the header of a replay's filtered log adds nothing, since scores may state what it left out", async () => {
  const judged = run("a", [sample(1), sample(2)]);
  const whole = run(
    "r",
    [1, 2].map((id) => sample(id, { cost: { [MONITOR]: 0.1 }, start: 30 })),
  );
  const filtered = monitored({ ...whole, samples: whole.samples.slice(0, 1) }, { cost: 0.05 });
  expect(await readingOf({ judged: monitored(judged, { cost: 0.1 }), filtered })).toEqual([atLeast(2.25), 0.1]);
});

test("a score that points at another sample, which cost something else, may be no part of it", async () => {
  const replay = run("r", [sample(2, { cost: 0.5, start: 30 })]);
  expect(await readingOf({ replay, judged: monitored(original, { replay }) })).toEqual([atLeast(1.5), 0.1]);
});

describe("a conversion", () => {
  const plain = run("a", [pricedSample(1, [paid("first", 0.5, { cost: 1 })])]);
  const under = (evalId, log) => converted(copy(log, undefined, { evalId }));

  test("whose source is not given is counted once beside another copy", async () => {
    expect(await readingOf({ plain, rebuilt: under("b", plain) })).toEqual([atLeast(1), 1]);
    expect(await readingOf({ one: under("b", original), other: under("c", original) })).toEqual([atLeast(1), 1]);
  });

  test("leaves out an older score that only it has, if it is just guessed to be a copy", async () => {
    const scored = monitored(plain, { name: "monitor_action", cost: 0.1 });
    expect((await readingOf({ plain, rebuilt: under("b", scored) }))[0]).toEqual(atLeast(1));
  });

  test("is another execution if it used other tokens", async () => {
    const again = run("b", [pricedSample(1, [paid("again", 0.5, { cost: 2, input: 200 })])]);
    expect(await readingOf({ plain, rebuilt: converted(again) })).toEqual([exactly(3), 0]);
  });

  test("is another execution than a conversion of another run, though neither has a price", async () => {
    const unpriced = (id, input) => {
      const log = converted(run(id, [pricedSample(1, [paid(id, 0.5, { cost: null, input })])]));
      return { ...log, stats: { ...log.stats, completed_at: at(input) } };
    };
    const logs = { one: unpriced("b", 100), other: unpriced("c", 200) };
    expect(await findingsOf("possible-double-count", logs)).toEqual([]);
    expect((await auditOf(logs)).spend.executions).toBe(2);
  });

  test("may have summed a rescore that still states its cost", async () => {
    const rescored = copy(withScores(plain, { judge: stating(0.25) }), (each) => {
      each.model_usage = { "acme/agent": usage({ cost: 1.25 }) };
    });
    expect(await readingOf({ rebuilt: converted(rescored) })).toEqual([atLeast(1.25), 0.25]);
  });

  test("may have rebuilt a score whose real calls another copy has kept", async () => {
    const calls = withScores(original, {}, [call(30, { model: MONITOR, cost: 0.1 })]);
    expect(await readingOf({ calls, rebuilt: converted(v1) })).toEqual([atLeast(1.1), 0.1]);
  });

  test("may hold the call that a hit repeats", async () => {
    const cached = ctRun("b", [ctSample(1, [hit("again", 10.5, "first", { cost: 1 })], { start: 10 })]);
    expect(await readingOf({ cached, rebuilt: converted(plain) })).toEqual([atLeast(1), 1]);
    expect(await readingOf({ cached, plain })).toEqual([exactly(1), 0]);
  });

  test("may hold the call that a retry carries", async () => {
    const failed = converted(plain);
    failed.samples[0].error = { message: "failed" };
    const error_retries = [{ message: "failed", events: plain.samples[0].events }];
    const retry = run("b", [pricedSample(1, [paid("b", 10.5, { cost: 2, input: 200 })], { start: 10, error_retries })]);
    expect(await readingOf({ failed, retry })).toEqual([atLeast(3), 1]);
  });
});

test("an older monitor's calls are its stated cost, though they have the role that Control Tower 6 gives", async () => {
  const loose = { ...call(30, { model: MONITOR, cost: 0.1 }), role: "monitor/action" };
  const log = copy(monitored(original, { name: "monitor", cost: 0.1 }), (each) => each.events.push(loose));
  const merged = { ...log, eval: { ...log.eval, model: "none/none" } };
  for (const each of [log, merged]) expect(await readingOf({ each })).toEqual([exactly(1.1), 0]);
});

test("a scorer that runs inside another may state the cost of the outer one's calls", async () => {
  const [begin, ...inner] = scoring(31, "inner", stating(0.25), [call(32, { model: MONITOR, cost: 0.25 })]);
  const [outer] = scoring(30, "outer", verdict());
  const end = { event: "score", timestamp: at(33), span_id: outer.id, scorer: "outer", score: verdict() };
  const events = [outer, { ...begin, parent_id: outer.id }, ...inner, end];
  const log = withScores(original, { outer: verdict(), inner: stating(0.25) }, events);
  expect(await readingOf({ log })).toEqual([atLeast(1.25), 0.25]);
  expect((await auditOf({ log })).logs[0].price.actual).toEqual(atLeast(1.25));
});

test("monitored runs of one agent are no replays of each other, though a score costs what a run does", async () => {
  const trajectory = (start) => sample(1, { start, events: [call(start, { cost: 1 })] });
  const runs = ["a", "b", "c"].map((id, at) => run(id, [trajectory(100 * at)], { created: 100 * at }));
  const logs = Object.fromEntries(runs.map((log, at) => [`log${at}`, monitored(log, { cost: 1 })]));
  expect(await readingOf(logs)).toEqual([exactly(6), 0]);
});

describe("a call that a rescore overwrote, leaving only its usage", () => {
  /** The sample has the judge's score and call, and no other scorer's events. */
  function overwritten(log, events) {
    const judge = paid("judge", 40, { model: MONITOR, role: null, cost: 0.25, input: 70 });
    const result = copy(log, (each) => {
      each.scores = { judge: verdict() };
      each.events = [...events, ...scoring(40, "judge", verdict(), [judge])];
      addUsage(each.model_usage, [judge]);
    });
    addUsage(result.stats.model_usage, [judge]);
    return result;
  }

  const first = ctRun("a", [ctSample(1, [paid("own", 0.5, { cost: 1 })])], { version: "0.3.298" });
  const again = replayed(overwritten(replayedAt(first, "simple", 0.5), first.samples[0].events), "simple", () => [
    hit("again", 50, "simple-30-1", { cost: 0.5 }),
  ]);

  test.each([
    ["with", { first, again }],
    ["without", { again }],
  ])("is not paid for again by a hit, %s the original", async (_given, logs) => {
    expect(await readingOf(logs)).toEqual([atLeast(1.75), 0.5]);
  });

  test("is estimated if it had no price, and is otherwise a lower bound", async () => {
    const costWith = async (model) => {
      const monitored = replayedAt(first, "simple", undefined, 30, { model, input: 100_000, output: 0 });
      return (await auditOf({ first, last: overwritten(monitored, first.samples[0].events) })).spend.likely;
    };
    expect([await costWith("openai/gpt-4o-2024-08-06"), await costWith("acme/unlisted")]).toEqual([
      exactly(1.5),
      atLeast(1.25),
    ]);
  });

  test("is not paid for again by the retry that carries it", async () => {
    const [own, graded] = [
      paid("own", 0.5, { cost: 1 }),
      paid("graded", 30, { model: MONITOR, role: null, cost: 0.5 }),
    ];
    const options = { taskId: "t", version: "0.3.298" };
    const failed = run("a", [pricedSample(1, [own], { error: { message: "failed" } })], options);
    const rescored = copy(failed, (each) => void addUsage(each.model_usage, [graded]), { evalId: "b" });
    const carried = { start: 60, error_retries: [{ events: [graded] }] };
    const retry = run("c", [pricedSample(1, [paid("last", 60.5, { cost: 2 })], carried)], { ...options, created: 60 });
    expect(await readingOf({ failed, last: overwritten(rescored, [own]), retry })).toEqual([atLeast(3.75), 0.5]);
  });
});
