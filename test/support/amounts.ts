export const exactly = (usd) => ({ usd, complete: true });
export const atLeast = (usd) => ({ usd, complete: false });
export const unknown = { usd: null, complete: false };

/** The codes of a report's errors and warnings, each once and in alphabetical order. */
export function problems({ findings }) {
  return [...new Set(findings.filter(({ severity }) => severity !== "info").map(({ code }) => code))].sort();
}
