import type { Failure } from "../facts/facts.js";
import type { Source } from "./source.js";

/** What lies at some paths: the files that may be logs, and the places that could not be searched. */
export interface Found {
  sources: Source[];
  failures: Failure[];
}
