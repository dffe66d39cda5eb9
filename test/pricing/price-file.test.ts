import { join } from "node:path";
import { expect, test } from "vitest";
import { audit, ReplayAuditError } from "../../src/index.js";
import { atLeast, exactly } from "../support/amounts.js";
import { folderOf } from "../support/folder.js";
import { AGENT, run, sample, usage } from "../support/logs.js";

const RATES = { input: 1, output: 10, input_cache_write: 100, input_cache_read: 1000 };
const YAML = `# USD per million tokens
${AGENT}:
  input: 1
  output: 10
  input_cache_write: 100
  input_cache_read: 1000
`;
const tokens = usage({ input: 1000, output: 2000, cacheWrite: 3000, cacheRead: 4000 });
const json = (rates, model = AGENT) => JSON.stringify({ [model]: rates }, null, "\t");

function pricedWith(content, { used = { [AGENT]: tokens }, ...options } = {}) {
  const log = run("eval-a", [sample(1, { record: false, model_usage: used })]);
  const folder = folderOf({ "run.eval": log, "my-prices": content });
  return audit(folder, { prices: join(folder, "my-prices"), ...options });
}

test.each([
  ["JSON", json(RATES)],
  ["YAML", YAML],
  ["JSON with a byte-order mark and CRLF", `\ufeff${json(RATES).replaceAll("\n", "\r\n")}`],
  ["YAML with a byte-order mark and CRLF", `\ufeff${YAML.replaceAll("\n", "\r\n")}`],
  ["YAML with an anchor", `${YAML.replace(`${AGENT}:`, "other: &rates")}${AGENT}:\n  <<: *rates\n`],
  ["JSON with exponents", json(RATES).replace("1000", "1e3")],
])("%s gives each kind of token its own rate", async (_form, content) => {
  const { spend, estimate } = await pricedWith(content);
  // In full, all 8,000 input tokens are at the input rate.
  expect(spend.estimated).toEqual({ actual: exactly(4.321), full: exactly(0.028) });
  expect(estimate.rates).toEqual([expect.stringMatching(/my-prices$/)]);
});

test("rates of zero make a model free, not unknown", async () => {
  const free = json({ input: 0, output: 0, input_cache_write: 0, input_cache_read: 0 });
  expect((await pricedWith(free)).spend.estimated.actual).toEqual(exactly(0));
});

test.each([
  ["with bundled rates, the file wins for the models that it lists", true, exactly(4.321 + 0.3), []],
  ["alone, it prices no other model", false, atLeast(4.321), ["anthropic/claude-sonnet-4-5"]],
])("%s", async (_title, estimate, actual, withoutRates) => {
  const used = { "openai/o3": tokens, "anthropic/claude-sonnet-4-5": usage({ input: 100_000, output: 0 }) };
  expect(await pricedWith(json(RATES, "openai/o3"), { used, estimate })).toMatchObject({
    spend: { estimated: { actual: { ...actual, usd: expect.closeTo(actual.usd, 9) } } },
    estimate: { models_without_rates: withoutRates },
  });
});

test.each([
  ["a missing rate", json({ ...RATES, output: undefined }), `For ${AGENT}, output is missing`],
  ["a negative rate", json({ ...RATES, input_cache_read: -1 }), `For ${AGENT}, input_cache_read is not a number`],
  ["a rate in quotes", json({ ...RATES, input: "$1" }), `For ${AGENT}, input is not a number`],
  ["a null rate", json({ ...RATES, input_cache_write: null }), `For ${AGENT}, input_cache_write is not a number`],
  ["an infinite rate", YAML.replace("output: 10", "output: .inf"), `For ${AGENT}, output is not a number`],
  ["a bare number for a model", json(3), `For ${AGENT}, input is missing`],
  ["a fault in a model that no log uses", `${YAML}unused: {}\n`, "For unused, input is missing"],
  ["a model listed twice", YAML + YAML, "It is not valid JSON or YAML"],
  ["broken JSON", json(RATES).slice(0, -4), "It is not valid JSON or YAML"],
  ["nothing in it", "", "It lists no models"],
  ["an empty mapping", "{}", "It lists no models"],
  ["a list", "[1]", "It lists no models"],
  ["UTF-16 text", Buffer.from(`\ufeff${YAML}`, "utf16le"), "It is not UTF-8"],
  ["over 4 MiB", " ".repeat(4 * 2 ** 20 + 1), "It is past the limit"],
])("a file with %s is refused in one line that names it", async (_fault, content, cause) => {
  const error = await pricedWith(content).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ReplayAuditError);
  expect(error.message).toContain(`my-prices: ${cause}`);
  expect(error.message).not.toContain("\n");
});

test.each(["gone.yaml", "folder"])("the path %s, which is no file, is refused by name", async (name) => {
  const folder = folderOf({ "folder/run.eval": run("eval-a", [sample(1)]) });
  const error = await audit(folder, { prices: join(folder, name) }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ReplayAuditError);
  expect(error.message).toContain(`${name}: `);
});
