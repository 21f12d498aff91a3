import { gitConfig } from "../git/config.ts";
import { hasOption, optionValues } from "../shell/arguments.ts";
import type { Run } from "../shell/reading.ts";
import { certain, hasUnknown, type Value } from "../shell/value.ts";
import { fetchUrl, parseUrl, remoteNames } from "./address.ts";
import type { Draft } from "./draft.ts";
import type { Address, Destination } from "./publication.ts";

/** The place that a run is read in. */
export type Site = Pick<Draft, "run" | "reading" | "context">;

const UNKNOWN_PLACE: Destination = { kind: "unknown" };
const REMOTE_ORDER = ["origin", "github", "upstream"];

function variable({ run, context }: Site, name: string): Value | undefined {
  const value = run.env(name) ?? { text: context.world.env(name) ?? "" };
  return value.text === "" ? undefined : value;
}

/** The host that gh talks to when nothing names one. */
export function defaultHost(site: Site): string {
  return variable(site, "GH_HOST")?.text.toLowerCase() ?? "github.com";
}

/** A repository as gh takes it: `OWNER/REPO`, `HOST/OWNER/REPO`, or a URL of it or of something in it. */
export function namedRepository(value: Value, site: Site, host = defaultHost(site)): Destination {
  const url = parseUrl(value.text, site.context.world);
  const parts = url ? [url.host, ...url.name.split("/").slice(0, 2)] : value.text.toLowerCase().split("/");
  if (parts.length === 2) parts.unshift(host);
  if (parts.length !== 3 || certain({ ...value, text: parts.join("/") }) === undefined) return UNKNOWN_PLACE;
  return { kind: "repository", address: { host: parts[0], name: `${parts[1]}/${parts[2]}` } };
}

/** The repository that gh takes from the checkout: the one set as the default, else upstream before origin. */
export function checkoutRepository(site: Site): Destination {
  const { run, reading, context: { world } } = site;
  const config = gitConfig(run, reading, world);
  const all = remoteNames(config).sort((a, b) => REMOTE_ORDER.indexOf(b) - REMOTE_ORDER.indexOf(a)).flatMap((name) => {
    const [url] = config.all(`remote.${name}.url`);
    const address = parseUrl(fetchUrl(url, config), world);
    return address ? [{ address, resolved: config.get(`remote.${name}.gh-resolved`) }] : [];
  });
  // gh drops remotes on hosts that it does not know. An ssh alias that Picket cannot follow may be one that it does.
  const known = all.filter(({ address }) =>
    address.host === defaultHost(site) || !address.host.includes(".") ||
    /github|\.ghe\./.test(address.host) && !variable(site, "GH_HOST")
  );
  const remote = known.find(({ resolved }) => resolved) ?? known[0] ?? all[0];
  if (!remote || hasUnknown(remote.address.name)) return UNKNOWN_PLACE;
  const { address, resolved = "base" } = remote;
  return resolved === "base"
    ? { kind: "repository", address }
    : namedRepository({ text: resolved }, site, address.host);
}

/** The repository that gh works on when no operand names one: the last `-R`, else `GH_REPO`, else the checkout's. */
export function currentRepository(site: Site, flags: readonly Value[]): Destination {
  const named = flags.at(-1)?.text ? flags.at(-1) : variable(site, "GH_REPO");
  return named ? namedRepository(named, site) : checkoutRepository(site);
}

/** The visibility that a `gh repo create` or `gh repo edit` gives its repository. */
function visibilityGiven(run: Run): "public" | "private" | undefined {
  const [noun, verb] = run.operands.map((word) => word.text);
  if (run.program !== "gh" || noun !== "repo" || run.dry) return undefined;
  if (verb === "create" || verb === "new") return hasOption(run, "--private --internal") ? "private" : "public";
  // A repository that the line closes stays as it is here: that errs toward refusing, should the edit fail.
  return verb === "edit" && optionValues(run, "--visibility").some(({ text }) => !/^(private|internal)$/.test(text))
    ? "public"
    : undefined;
}

/** The runs of a line that create a repository or open one up. */
export function repositoryMakers(runs: readonly Run[]): Run[] {
  return runs.filter((run) => visibilityGiven(run));
}

/** What those runs make of the repository at the address. With no address, of the one made from the checkout. */
export function madeBy(makers: readonly Run[], site: Site, address?: Address): "public" | "private" | undefined {
  const maker = makers.findLast((run) => {
    const creates = run.operands[1].text !== "edit";
    if (!address) return creates && hasOption(run, "-s --source") && run.cwd === site.run.cwd;
    const named = run.operands.slice(2).filter((word) => !run.options.some((option) => option.value === word));
    const place = named.length === 0 && !creates ? checkoutRepository({ ...site, run }) : undefined;
    if (place) return place.kind !== "repository" || place.address.name === address.name;
    // With no owner, a new repository is the user's own, whoever that is. Only a public one may be taken for this.
    return named.some(({ text }) =>
      `/${text.toLowerCase()}`.endsWith(`/${address.name}`) ||
      address.name.endsWith(`/${text.toLowerCase()}`) && visibilityGiven(run) === "public"
    );
  });
  return maker && visibilityGiven(maker);
}
