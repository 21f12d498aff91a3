import type { Policy, Problem, Rule } from "../engine/policy.ts";
import { SETS, withIncluded } from "./built_in.ts";
import type { Layer, Override } from "./layer.ts";

/** The user's and the project's files. */
export interface Layers {
  readonly user: Layer;
  readonly project: Layer;
  readonly owners: readonly string[];
  readonly ownerProblems: readonly Problem[];
}

/** A rule as the overrides leave it. */
export interface TunedRule extends Omit<Rule, "verdict"> {
  readonly verdict: Rule["verdict"] | "off";
  /** A project's overrides that would have weakened it, and were not applied. */
  readonly ignored?: readonly Override[];
}

/** The set that a project can never weaken. */
const PROTECTED = "self-protection";

/** Each setting's values, from the weakest to the strictest. */
const STRICTNESS = ["off", "warn", "ask", "deny", "run", "judge", "refuse", "public-target", "always"];

function tune(rule: TunedRule, override: Override, onlyTighten: boolean): TunedRule {
  let ignored = false;
  // An unset value is the table's, which may be the strictest there is.
  const pick = <T extends string>(old: T | undefined, wanted: T | undefined, strictest: T): T | undefined => {
    const weakens = onlyTighten && wanted && STRICTNESS.indexOf(wanted) < STRICTNESS.indexOf(old ?? strictest);
    ignored ||= Boolean(weakens);
    return weakens ? old : wanted ?? old;
  };
  const verdict = pick(rule.verdict, override.verdict, "deny") ?? rule.verdict;
  const command = {
    scope: pick(rule.command?.scope, override.command?.scope, "always"),
    unresolved: pick(rule.command?.unresolved, override.command?.unresolved, "refuse"),
  };
  return { ...rule, verdict, command, ignored: ignored ? [...rule.ignored ?? [], override] : rule.ignored };
}

/** A layer's overrides of the rule: that of its set first, so that its own has the last word. */
function overridesOf({ overrides }: Layer, rule: Rule): Override[] {
  if (!overrides) return [];
  const ofSets = overrides.filter(({ name }) =>
    rule.set && name !== rule.id && withIncluded([name]).includes(rule.set)
  );
  const widest = (a: Override, b: Override): number => withIncluded([b.name]).length - withIncluded([a.name]).length;
  return [...ofSets.sort(widest), ...overrides.filter(({ name }) => name === rule.id)];
}

function enabledSets({ user, project }: Layers): string[] {
  return withIncluded(["default", ...user.sets ?? [], ...project.sets ?? []]);
}

/** Every rule of every layer with its overrides applied, those that are off included. */
export function tunedRules(layers: Layers): TunedRule[] {
  const { user, project } = layers;
  const named = withIncluded(user.sets ?? []);
  const builtIn = enabledSets(layers).flatMap((name) => SETS[name].rules ?? []);
  return [...builtIn, ...user.rules ?? [], ...project.rules ?? []].map((rule) => {
    const ofUser = rule.source.layer === "project" ? [] : overridesOf(user, rule);
    const pinned = rule.source.layer === "user" || rule.set === PROTECTED || named.includes(rule.set ?? "") ||
      ofUser.length > 0;
    const tuned = ofUser.reduce<TunedRule>(
      (so, override) => tune(so, override, false),
      pinned ? { ...rule, pinned } : rule,
    );
    return overridesOf(project, rule).reduce((so, override) => tune(so, override, pinned), tuned);
  });
}

/** Whether the rule can fire. The private-name rule is in force only once an owner is declared. */
export function inForce(rule: TunedRule, owners: readonly string[]): rule is TunedRule & Rule {
  return rule.verdict !== "off" && (rule.check !== "private-names" || owners.length > 0);
}

/** The policy that the layers add up to, over the embedded sets. */
export function merge(layers: Layers): Policy {
  const { user, project, owners } = layers;
  const all = [project, user, ...enabledSets(layers).map((name) => SETS[name])];
  return {
    rules: tunedRules(layers).filter((rule) => inForce(rule, owners)),
    hooks: all.flatMap((layer) => layer.hooks ?? []),
    shims: all.flatMap((layer) => layer.shims ?? []),
    forge: all.flatMap((layer) => layer.forge ?? []),
    owners,
    problems: [...user.problems ?? [], ...project.problems ?? [], ...layers.ownerProblems],
  };
}
