/** A command cannot run: its options are wrong, or there is nothing to read. The message says what to do. */
export class ReplayAuditError extends Error {
  override readonly name = "ReplayAuditError";
}

/** One input cannot be read. The message gives the cause and the remedy, and the other inputs still count. */
export class Unreadable extends Error {}

export function damaged(cause: string): Unreadable {
  return new Unreadable(`It is damaged: ${cause}. Restore it from its source, or leave it out.`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): unknown {
  return error instanceof Error && "code" in error ? error.code : undefined;
}

/** Guards an identity that the accounting must keep, since stopping is better than a wrong total. */
export function invariant(holds: unknown, claim: string): asserts holds {
  if (!holds) throw new Error(`expected that ${claim}`);
}
