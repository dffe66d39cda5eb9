// Rates from the data that @pydantic/genai-prices ships. Nothing here reaches the network.

import { createRequire } from "node:module";
import { calcPrice, type ModelPrice } from "@pydantic/genai-prices";
import * as z from "zod";
import { by, keyOf, remember } from "../collections.js";
import { flatRate, type Rate, type RateBook, type Rates } from "./rates.js";

const PACKAGE = "@pydantic/genai-prices";
/** Some rates change with the hour, but none within a minute. */
const MICROSECONDS_PER_MINUTE = 60e6;

/** Inspect's name for a provider, where the data has another. */
const PROVIDER_IDS = new Map([
  ["grok", "x-ai"],
  ["azureai", "azure"],
  ["bedrock", "aws"],
  ["vertex", "google"],
]);
/** In `anthropic/bedrock/…`, the second name says who hosts the model. */
const HOSTS = ["azure", "bedrock", "vertex"];

function dataVersion(): string {
  const require = createRequire(import.meta.url);
  const manifest = require.resolve(PACKAGE).replace(/dist[\\/][^\\/]+$/, "package.json");
  return z.object({ version: z.string() }).parse(require(manifest)).version;
}

function splitName(model: string): { providerId?: string; name: string } {
  const parts = model.split("/");
  if (parts.length > 2 && (parts[0] === "openai-api" || HOSTS.includes(parts[1] ?? ""))) parts.shift();
  const provider = parts.length > 1 ? parts.shift() : undefined;
  const name = parts.join("/");
  return provider === undefined ? { name } : { providerId: PROVIDER_IDS.get(provider) ?? provider, name };
}

function toRate(price: ModelPrice[string]): Rate | undefined {
  if (typeof price !== "object") return price === undefined ? undefined : flatRate(price);
  return { base: price.base, tiers: price.tiers.toSorted(by((tier) => tier.start)) };
}

function lookUp(model: string, timestamp: Date): Rates | null {
  const { name, ...provider } = splitName(model);
  const prices = calcPrice({}, name, { ...provider, timestamp })?.model_price;
  if (!prices) return null;
  // The data lists a free model with no rates at all.
  const input = toRate(prices.input_mtok) ?? (Object.keys(prices).length === 0 ? flatRate(0) : undefined);
  if (!input) return null;
  return {
    input,
    output: toRate(prices.output_mtok) ?? flatRate(0),
    cacheRead: toRate(prices.cache_read_mtok) ?? input,
    cacheWrite: toRate(prices.cache_write_mtok) ?? input,
  };
}

export function bundledRates(): RateBook {
  const known = new Map<string, Rates | null>();
  return {
    names: [`${PACKAGE} ${dataVersion()}`],
    ratesFor(model, at) {
      const minute = Math.floor((at ?? Date.now() * 1000) / MICROSECONDS_PER_MINUTE);
      return remember(known, keyOf(model, minute), () => lookUp(model, new Date(minute * 60_000)));
    },
  };
}
