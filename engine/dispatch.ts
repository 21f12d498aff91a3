import type { Call } from "./call.ts";
import { type Capabilities, declares } from "./capabilities.ts";
import type { Context } from "./context.ts";
import { eventsFor } from "./coverage.ts";
import { decide, type Decision, finding } from "./decision.ts";
import { precedesAction } from "./events.ts";
import { judge } from "./judge.ts";
import { enforceable, type Verdict } from "./verdict.ts";

/** A decision, and what one host can make of it. */
export interface Outcome extends Decision {
  /** The verdict that the host is given. Where it is "pass" and there are findings, only the user can be told. */
  readonly enforced: Verdict;
}

/** What the host is told at the call's event, for a policy's verdict. */
export function enforcedBy(row: Capabilities, { event }: Pick<Call, "event">, verdict: Verdict): Verdict {
  if (verdict === "warn") return row.context.includes(event) ? "warn" : "pass";
  return enforceable(verdict, row.ask && event === "pre-tool");
}

/** Decides one event for one host. An event that the row does not declare fires nothing. */
export async function dispatch(call: Call, row: Capabilities, context: Context): Promise<Outcome> {
  const { event } = call;
  const { policy, ledger } = context;
  const outcome = (decision: Decision): Outcome => ({ ...decision, enforced: enforcedBy(row, call, decision.verdict) });
  if (!declares(row, event)) return outcome(decide([]));

  const rules = event === "pre-tool"
    ? policy.rules
    : policy.rules.filter((rule) => eventsFor(rule, row).includes(event));
  const gates = policy.rules.filter((rule) => rule.require);
  if (gates.length > 0 && ledger && event === "post-tool") {
    (await import("./gates.ts")).recordEvidence(gates, call, context.world, await ledger());
  }
  if (event === "stop" || event === "task-completed") {
    if (rules.length === 0 || !ledger) return outcome(decide([]));
    return (await import("./gates.ts")).checkGates(rules, call, await ledger());
  }
  if (event === "before-tool-selection") return outcome(decide(rules.map((rule) => finding(rule))));
  if (rules.length === 0 && !precedesAction(event)) return outcome(decide([]));

  // A broken policy or a limit stops an action, and nothing else.
  const problems = precedesAction(event) ? policy.problems : [];
  const decision = await judge(call, { ...context, policy: { ...policy, rules, problems } });
  return outcome(precedesAction(event) ? decision : decide(decision.findings.filter((found) => found.source)));
}
