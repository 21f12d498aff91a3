/** From weakest to strongest. None of them grants anything: "pass" is no opinion. */
export const VERDICTS = ["pass", "warn", "ask", "deny"] as const;

/** One of {@linkcode VERDICTS}. */
export type Verdict = typeof VERDICTS[number];

/** Deny beats ask beats warn beats pass. */
export function strongest(verdicts: readonly Verdict[]): Verdict {
  return VERDICTS.findLast((verdict) => verdicts.includes(verdict)) ?? "pass";
}

/** Whether the verdict keeps the call from running unasked. */
export function stops(verdict: Verdict): boolean {
  return verdict === "deny" || verdict === "ask";
}

/** The verdict that a host can enforce. An ask that it cannot show becomes a deny, never an allow. */
export function enforceable(verdict: Verdict, canAsk: boolean): Verdict {
  return verdict === "ask" && !canAsk ? "deny" : verdict;
}
