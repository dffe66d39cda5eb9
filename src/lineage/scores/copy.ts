import { keyOf } from "../../collections.js";
import type { Amounts } from "../../money/amount.js";
import type { CostSource, Holding, StoredScore } from "../graph.js";
import type { Target } from "./pointers.js";

/** A stored score, in the light of the other copies of its sample. */
export interface ScoreCopy {
  readonly holding: Holding;
  readonly stored: StoredScore;
  readonly target: Target;
  /** Copies that share one of these are one version. */
  readonly keys: string[];
  /** As stored, unless the calls that answered for it prove to be another score's. */
  readonly cost: { readonly costSource: CostSource; readonly amounts: Amounts };
  /** It has no cost, and another copy of the same score has. */
  hasLostCost: boolean;
}

export function spanKey(holding: Holding, stored: StoredScore): string {
  return keyOf("span", holding.execution.index, stored.name, stored.spanAt);
}
