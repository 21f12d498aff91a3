import type { Call } from "../call.ts";
import type { Context } from "../context.ts";
import { decide, type Decision, type Finding, finding } from "../decision.ts";
import type { Forge, Visibility } from "../forge/forge.ts";
import type { Rule } from "../policy.ts";
import type { Survey } from "../survey.ts";
import type { Mention } from "../text/private_names.ts";
import { scan, type Suspect } from "../text/scan.ts";
import { strongest, type Verdict } from "../verdict.ts";
import type { Publication } from "./publication.ts";
import { publicationsOf } from "./publications.ts";
import { describeDestination, Resolver } from "./resolver.ts";

/** What one rule makes of one publication: a finding, a note that something went unchecked, or nothing. */
type Result = Finding | string | undefined;

/** A result that is known, or one that needs the forge. */
type Pending = Result | (() => Promise<Result>);

const NO_FORGE: Forge = {
  host: "github.com",
  visibility: () => Promise.resolve({ kind: "failed", why: "no forge was given" }),
};

/** The forge that the context offers, or one whose every lookup fails. */
export async function forgeOf(context: Context): Promise<Forge> {
  return await context.forge?.() ?? NO_FORGE;
}

function unplacedRefusal(rule: Rule, { what, table, unplaced }: Publication): Finding {
  const server = (/^mcp__.*?__/.exec(what)?.[0] ?? what).replace(/[^\w-]/g, ".");
  const tools = table ? `^${what.replace(/[^\w-]/g, ".")}$` : `^${server}`;
  const skip = table ? [] : ['skip = ["__(get|list|search)_"]  # its reads'];
  return finding(rule, {
    reason: "Picket cannot tell where this call publishes, so it cannot apply this rule.",
    detail: `${what} ${unplaced}`,
    instead: [
      "Ask the user to declare the tool in picket.toml:",
      "[[hook]]",
      `tools = "${tools}"`,
      ...skip,
      'target = "public"  # or "private"',
      "or to let such calls run unchecked:",
      rule.set ? `[override.${rule.id}]` : `# in the rule "${rule.id}"`,
      'command.unresolved = "run"',
    ].join("\n"),
  });
}

function notPublic(mention: Mention, { kind }: Visibility): boolean {
  return kind !== "public" && !(mention.doubtful && kind === "missing");
}

/** Weighs a suspect text, or one that cannot be read, against where it goes. */
function weigh(
  rule: Rule,
  publication: Publication,
  suspect: Suspect | undefined,
  anywhere: boolean,
  resolver: Resolver,
): Pending {
  const { what, table, unreadable, span } = publication;
  const mode = rule.command?.unresolved ?? table?.unresolved ?? "refuse";
  const pinned = rule.pinned ?? false;
  const destinations = anywhere ? [] : publication.destinations();
  const places = destinations.map((destination) => resolver.ofDestination(destination, publication, pinned));
  const closed = (place: Visibility | string): boolean =>
    typeof place !== "string" && (place.kind === "private" || place.kind === "missing");
  if (!anywhere && places.every(closed)) return undefined;

  // A repository that is named in itself is either public or no leak, so neither needs asking.
  const itself = places.length === 1 ? places[0] : undefined;
  const mentions = [...new Map(suspect?.mentions?.map((mention) => [JSON.stringify(mention), mention])).values()]
    .map((mention) => ({ mention, seen: resolver.ofMention(mention, publication, pinned) }))
    .filter(({ mention, seen }) => typeof seen === "string" ? seen !== itself : notPublic(mention, seen));
  const suspected = suspect !== undefined && (!suspect.mentions || mentions.length > 0);
  const refusesUnread = unreadable !== undefined && !anywhere && mode === "refuse";
  const unread = unreadable && `no checker ran for ${rule.id} on part of ${what}: it sends ${unreadable}`;
  if (!suspected && !refusesUnread) return unread;

  const conclude = (settled: readonly Visibility[], names: readonly Visibility[]): Result => {
    const open = settled.findIndex((place) => place.kind === "public");
    const at = open >= 0 ? open : settled.findIndex((place) => place.kind === "failed");
    if (!anywhere && at < 0) return undefined;
    const place = settled[at];
    const failed = place?.kind === "failed" ? `, which could not be looked up: ${place.why}` : "";
    const where = anywhere ? "" : `, going to ${describeDestination(destinations[at])}${failed}`;
    const found = mentions.flatMap(({ mention }, at) => {
      const name = names[at];
      return !notPublic(mention, name)
        ? []
        : name.kind === "failed"
        ? `${mention.name} (not known to be public: ${name.why})`
        : mention.name;
    });
    if (suspected && (!suspect.mentions || found.length > 0)) {
      if (failed && mode === "run") return `no checker ran for ${rule.id} on ${what}${where}`;
      const subject = [...new Set(found)].slice(0, 5).join(", ") || suspect.detail || "matching text";
      return finding(rule, { detail: `${subject}, in ${what}${where}`, span });
    }
    return !refusesUnread ? unread : finding(rule, {
      reason: "Some of this call's text cannot be read before it runs, so Picket cannot apply this rule.",
      detail: `${unreadable}, in ${what}${where}`,
      instead: "Write the text to a file in one call, then pass that file with --body-file (or its like) in the next.",
      span,
    });
  };
  const seen = mentions.map((one) => one.seen);
  const local = (all: readonly (Visibility | string)[]): all is readonly Visibility[] =>
    all.every((one) => typeof one !== "string");
  if (local(places) && local(seen)) return conclude(places, seen);
  return async () =>
    conclude(
      ...await Promise.all([
        Promise.all(places.map((place) => resolver.settle(place, "destination"))),
        Promise.all(seen.map((name) => resolver.settle(name, "name"))),
      ]),
    );
}

async function apply(rule: Rule, publication: Publication, context: Context, resolver: Resolver): Promise<Pending> {
  const { what, table, unplaced, unreadable } = publication;
  const anywhere = (rule.command?.scope ?? table?.scope) === "always";
  if (unplaced && !anywhere) {
    const mode = rule.command?.unresolved ?? table?.unresolved ?? "refuse";
    if (mode === "refuse") return unplacedRefusal(rule, publication);
    if (mode === "run") return `no checker ran for ${rule.id}: ${what} ${unplaced}`;
  }
  const suspect = await scan(rule, publication.texts, context);
  return suspect || unreadable ? weigh(rule, publication, suspect, anywhere, resolver) : undefined;
}

/** Holds what a call publishes against the text rules. `settled` is the verdict that other rules have reached. */
export async function judgePublishing(
  rules: readonly Rule[],
  call: Call,
  seen: Survey,
  context: Context,
  settled: Verdict,
): Promise<Decision> {
  const resolver = new Resolver(context.policy.forge, await forgeOf(context));
  const results: Result[] = [];
  const waiting: { verdict: Verdict; ask: () => Promise<Result> }[] = [];
  for (const views of await publicationsOf(call, seen, context, resolver.forge.host)) {
    for (const { what, skipped = [] } of views.first) {
      for (const file of skipped) results.push(`no checker ran on part of ${what}: it sends ${file}`);
    }
    for (const rule of rules) {
      for (const publication of rule.pinned ? views.pinned : views.first) {
        const pending = await apply(rule, publication, context, resolver);
        if (typeof pending === "function") waiting.push({ verdict: rule.verdict, ask: pending });
        else results.push(pending);
      }
    }
  }
  const findings = (all: readonly Result[]): Finding[] => all.filter((result) => typeof result === "object");
  // The forge is asked only where its answer could change the verdict.
  const reached = strongest([settled, decide(findings(results)).verdict]);
  const open = waiting.filter(({ verdict }) => strongest([verdict, reached]) !== reached);
  const all = [...results, ...await Promise.all(open.map(({ ask }) => ask()))];
  return decide(findings(all), all.filter((result) => typeof result === "string"));
}
