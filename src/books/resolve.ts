// Claims in, books out. Each step takes what the steps before it decided, and changes none of it.

import { scanClaims, unfinishedScans } from "../claims/scans.js";
import type { Failure } from "../facts/facts.js";
import type { JournalStretch } from "../facts/journal.js";
import type { ScanFile } from "../facts/scan.js";
import type { RateBook } from "../pricing/rates.js";
import { findRestoredAttempts, groupAttempts } from "./attempts.js";
import { Books } from "./books.js";
import { findGaps } from "./gaps/find.js";
import { type Filed, identify } from "./identity.js";
import { Metered } from "./journal/metered.js";
import { onJournalsTerms } from "./journal/terms.js";
import { postLogs } from "./logs.js";
import { post } from "./post.js";
import { findDoubts } from "./scores/doubts.js";
import { possiblePayments, unpaidScores } from "./scores/payers.js";
import { findOwnReplays } from "./scores/replays.js";
import { placeScans, replacedInPlace } from "./scores/unheld.js";
import { findVersions } from "./scores/versions.js";
import { mayBeReplay, settle } from "./settle.js";

export interface Evidence {
  /** A log's place here is its id in the books. */
  readonly logs: readonly Omit<Filed, "id">[];
  readonly scans: readonly ScanFile[];
  readonly journals: readonly JournalStretch[];
  readonly failures: readonly Failure[];
  readonly rates: RateBook;
}

export function resolve({ logs, scans, journals, failures, rates }: Evidence): Books {
  const files = onJournalsTerms(logs, journals).map((log, id): Filed => ({ ...log, id }));
  const scanned = scanClaims(scans);

  const executions = identify(files).map(settle);
  const attempts = groupAttempts(executions);
  const versions = findVersions(executions);
  const { placed, strays } = placeScans(scanned, executions);
  const ownReplays = findOwnReplays(versions, executions);
  const payments = possiblePayments(versions, executions.filter(mayBeReplay), ownReplays);
  const posted = post({
    executions,
    attempts,
    restored: findRestoredAttempts(attempts),
    versions,
    ownReplays,
    rates,
    doubts: findDoubts(versions, payments, ownReplays),
    unheld: [...replacedInPlace(executions, versions), ...placed],
  });

  const rows = { ...posted, logs: postLogs(files), strayScans: strays, rates };
  const books = new Books({ ...rows, gaps: [] });
  const mayBeReplays = new Set(payments.map(({ run }) => run.id));
  const unmetered = { books, files, executions, rates, mayBeReplays, unpaidScores: unpaidScores(versions, ownReplays) };
  const metered = journals.length > 0 ? new Metered(unmetered, journals) : null;
  const gaps = findGaps(unmetered, {
    failures,
    scans: scanned,
    unfinishedScans: unfinishedScans(scans, scanned),
    metered,
  });
  return new Books({ ...rows, charges: metered?.charges ?? rows.charges, gaps });
}
