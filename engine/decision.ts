import { type Subject, subjectOf } from "./checks/mod.ts";
import type { Rule, Source } from "./policy.ts";
import type { Span } from "./shell/reading.ts";
import { strongest, type Verdict } from "./verdict.ts";

/** One rule that fired. */
export interface Finding {
  readonly rule: string;
  readonly verdict: Exclude<Verdict, "pass">;
  readonly reason: string;
  readonly instead?: string;
  /** What in this call set it off. It never repeats the text that a rule matched. */
  readonly detail?: string;
  /** The part of the command line that matched. */
  readonly span?: Span;
  /** What the rule looks at, and where it is defined. Picket's own refusals, as for a broken policy, have neither. */
  readonly subject?: Subject;
  readonly source?: Source;
}

/** What a policy makes of a call. */
export interface Decision {
  readonly verdict: Verdict;
  /** One for each rule that fired, the strongest first. */
  readonly findings: readonly Finding[];
  /** What could not be checked, and was let through. */
  readonly unchecked: readonly string[];
}

/** What a rule found, before it is known which rule asked. */
export type Hit = Pick<Finding, "detail" | "span">;

/** The finding of a rule. */
export function finding(rule: Rule, hit: Partial<Finding> = {}): Finding {
  const { id, verdict, reason, instead, source } = rule;
  return { rule: id, verdict, reason, instead, subject: subjectOf(rule), source, ...hit };
}

/** The decision that the findings add up to. */
export function decide(all: readonly Finding[], unchecked: readonly string[] = []): Decision {
  const byRule = new Map<string, Finding>();
  for (const verdict of ["deny", "ask", "warn"]) {
    for (const found of all) if (found.verdict === verdict && !byRule.has(found.rule)) byRule.set(found.rule, found);
  }
  const findings = [...byRule.values()];
  return { verdict: strongest(findings.map((found) => found.verdict)), findings, unchecked: [...new Set(unchecked)] };
}

/** The finding for a call that could not be judged. */
export function failure(rule: "bad-payload" | "over-limit" | "internal-error", cause: string): Finding {
  return { rule, verdict: "deny", reason: `Picket could not check this call: ${cause}.` };
}
