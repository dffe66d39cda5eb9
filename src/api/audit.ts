import { Allowance, weightOf, weightOfClaims } from "../allowance.js";
import { auditReport } from "../answers/audit.js";
import { auditInBatches } from "../answers/audit-in-batches.js";
import { type Inquiry, inquire } from "../answers/inquiry.js";
import type { AuditReport } from "../answers/schema/audit.js";
import { SAMPLES_AT_ONCE, Shelf } from "../cache/shelf.js";
import { loadSubjects } from "./load.js";
import { AuditOptions, Paths, parseOptions } from "./options.js";

export async function auditInquiry(paths: unknown, options: unknown): Promise<Inquiry> {
  return inquire(await loadSubjects(parseOptions(Paths, paths), parseOptions(AuditOptions, options)));
}

/** Past `mostSamples`, logs that have nothing to do with each other are audited in turn, to bound the memory. */
export async function auditOf(paths: unknown, options: unknown, mostSamples = SAMPLES_AT_ONCE): Promise<AuditReport> {
  const shelf = new Shelf(mostSamples);
  const loaded = await loadSubjects(parseOptions(Paths, paths), parseOptions(AuditOptions, options), shelf);
  if (!shelf.isUsed) return auditReport(inquire(loaded));
  // This counts the claims that were made early even once they are used, which leaves a margin for each batch.
  let held = loaded.weight;
  return auditInBatches(loaded, mostSamples, (report) => {
    held += weightOf(report);
    const allowance = Allowance.forAllFiles();
    allowance.take(held);
    return (claims) => allowance.take(weightOf(claims.sample) + weightOfClaims(claims));
  });
}

/** Each log's price beside what was really spent on its samples. */
export function audit(paths: string | readonly string[] = [], options: AuditOptions = {}): Promise<AuditReport> {
  return auditOf(paths, options);
}
