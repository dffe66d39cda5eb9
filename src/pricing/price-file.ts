import { readFileSync, statSync } from "node:fs";
import { parse } from "yaml";
import * as z from "zod";
import { messageOf, ReplayAuditError } from "../failures.js";
import { LIMITS } from "../limits.js";
import { describeDiskError } from "../storage/disk.js";
import { flatRate, type RateBook, type Rates } from "./rates.js";

const MOST_USD_PER_MILLION = 1e9;
const UsdPerMillion = z.number().min(0).max(MOST_USD_PER_MILLION);
const ModelRates = z.object({
  input: UsdPerMillion,
  output: UsdPerMillion,
  input_cache_write: UsdPerMillion,
  input_cache_read: UsdPerMillion,
});
const SHAPE = `Give each model ${Object.keys(ModelRates.shape).join(", ")}, in USD per million tokens.`;

function readText(path: string): string {
  try {
    if (statSync(path).size > LIMITS.priceFileBytes.most) {
      throw new ReplayAuditError(`${path}: It is past the limit of ${LIMITS.priceFileBytes.name}. Check the path.`);
    }
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    if (error instanceof ReplayAuditError) throw error;
    const cause = error instanceof TypeError ? "It is not UTF-8 text. Save it as UTF-8." : describeDiskError(error);
    throw new ReplayAuditError(`${path}: ${cause}`);
  }
}

/** JSON is YAML too, so one parser reads both. */
function parseModels(path: string, text: string): [unknown, unknown][] {
  let models: unknown;
  try {
    models = parse(text, { mapAsMap: true, merge: true, logLevel: "error" });
  } catch (error) {
    const cause = messageOf(error).split("\n")[0]?.replace(/:$/, "");
    throw new ReplayAuditError(`${path}: It is not valid JSON or YAML (${cause}). Repair it.`);
  }
  if (models instanceof Map && models.size > 0) return [...models];
  throw new ReplayAuditError(`${path}: It lists no models. ${SHAPE}`);
}

function toRates(path: string, model: string, value: unknown): Rates {
  const given: Record<string, unknown> = value instanceof Map ? Object.fromEntries(value) : {};
  const { data, error } = ModelRates.safeParse(given);
  if (error) {
    const field = String(error.issues[0]?.path[0]);
    const fault = field in given ? "is not a number from 0 to 1,000,000,000" : "is missing";
    throw new ReplayAuditError(`${path}: For ${model}, ${field} ${fault}. ${SHAPE}`);
  }
  return {
    input: flatRate(data.input),
    output: flatRate(data.output),
    cacheWrite: flatRate(data.input_cache_write),
    cacheRead: flatRate(data.input_cache_read),
  };
}

/** Reads the file that Inspect takes as `--model-cost-config`. */
export function readPriceFile(path: string): RateBook {
  const models = parseModels(path, readText(path));
  const rates = new Map(models.map(([model, value]) => [String(model), toRates(path, String(model), value)]));
  return { names: [path], ratesFor: (model) => rates.get(model) ?? null };
}
