// The library. Each name here is a promise to keep. Nothing prints, and nothing exits.

export { audit } from "./api/audit.js";
export { check } from "./api/check.js";
export { explain } from "./api/explain.js";
export { lineage } from "./api/lineage.js";
export type { AuditOptions, CheckOptions, ExplainOptions, LineageOptions, SpendOptions } from "./api/options.js";
export { spend } from "./api/spend.js";
export type { AuditReport } from "./audit/schema/audit.js";
export type { CheckReport } from "./audit/schema/check.js";
export type { ExplainReport } from "./audit/schema/explain.js";
export type { LineageReport } from "./audit/schema/lineage.js";
export type { Finding } from "./audit/schema/shared.js";
export type { SpendReport } from "./audit/schema/spend.js";
export { ReplayAuditError } from "./failures.js";
