// What a log says of how its calls were billed: the service that was asked for, and the life of cache writes.

import { type ModelSettings, SERVICES, type Service } from "../facts/facts.js";
import type { Rows } from "../scanner/rows.js";
import { fields, SCALAR, type Selection, scalars } from "../scanner/selection.js";
import { CALL_SERVICE } from "./event-columns.js";
import { entriesOf, valueAt } from "./fields.js";

const CONFIG = fields({ batch: SCALAR, extra_body: fields({ service_tier: SCALAR }) });
const ARGS = fields(scalars("service_tier", "cache_ttl"));
const ROLE = fields({ model: SCALAR, config: CONFIG, args: ARGS });

export const SETTINGS_FIELDS: Record<string, Selection> = {
  model_generate_config: CONFIG,
  model_args: ARGS,
  model_roles: { rule: () => ROLES },
};
/** A role has one model, or a list of them. */
const ROLES: Selection = { ...ROLE, items: ROLE };

/** OpenAI calls its standard tier "default". "auto" leaves the choice to the provider, and so says nothing. */
function toService(tier: unknown): Service | null {
  if (typeof tier !== "string") return null;
  return tier === "default" ? "standard" : (SERVICES.find((service) => service === tier) ?? null);
}

function serviceIn(config: unknown): Service | null {
  return valueAt(config, "batch") ? "batch" : toService(valueAt(config, "extra_body", "service_tier"));
}

/** The provider's answer says what was billed, where the request says only what was asked for. */
export function serviceOfCall(event: Rows): Service | null {
  const asked = event.value(CALL_SERVICE.batch) ? "batch" : toService(event.value(CALL_SERVICE.configured));
  if (asked === "batch") return asked;
  return (
    toService(event.value(CALL_SERVICE.answered) ?? event.value(CALL_SERVICE.answeredInUsage)) ??
    toService(event.value(CALL_SERVICE.requested)) ??
    asked
  );
}

export function wroteHourCache(event: Rows): boolean {
  return Boolean(event.value(CALL_SERVICE.hourCacheTokens));
}

function settingsOf(model: unknown, role: string | null, config: unknown, args: unknown): ModelSettings[] {
  const service = serviceIn(config) ?? toService(valueAt(args, "service_tier"));
  const hasHourCache = valueAt(args, "cache_ttl") === "1h";
  return typeof model === "string" ? [{ model, role, service, hasHourCache }] : [];
}

/** Empty where no model has a setting that changes its bill. */
export function readSettings(spec: Record<string, unknown>): ModelSettings[] {
  const ofRoles = entriesOf(spec.model_roles).flatMap(([role, models]) =>
    [models]
      .flat()
      .flatMap((each) => settingsOf(valueAt(each, "model"), role, valueAt(each, "config"), valueAt(each, "args"))),
  );
  const all = [...settingsOf(spec.model, null, spec.model_generate_config, spec.model_args), ...ofRoles];
  return all.some(({ service, hasHourCache }) => service !== null || hasHourCache) ? all : [];
}
