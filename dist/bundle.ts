import { resolve } from "../engine/paths.ts";
import { pathOf } from "../hosts/system/launch.ts";
import { BuildError, inScratch, run } from "./run.ts";

/** The folder of the source. */
export const ROOT: string = resolve(pathOf(new URL("..", import.meta.url)));

/** What may differ between two bundles of one entry point. */
export interface BundleOptions {
  /** The GitHub instance to ask in place of github.com. */
  readonly githubHost?: string;
}

/** The flags that put another module in the place of hosts/github_host.ts. */
async function swapGithubHost(githubHost: string, scratch: string): Promise<string[]> {
  await Deno.writeTextFile(`${scratch}/github_host.js`, `export const GITHUB_HOST = ${JSON.stringify(githubHost)};\n`);
  const imports = { [import.meta.resolve("../hosts/github_host.ts")]: "./github_host.js" };
  await Deno.writeTextFile(`${scratch}/import_map.json`, JSON.stringify({ imports }));
  return ["--import-map", `${scratch}/import_map.json`];
}

/**
 * Writes `entry` and all that it imports into `outDir` as minified JavaScript that needs no cache, network or
 * configuration. What is imported on demand stays in chunks of its own. Returns the file to run.
 *
 * A relative `entry`, such as `hosts/main.ts`, is taken from the folder of the source.
 */
export function bundle(entry: string, outDir: string, { githubHost }: BundleOptions = {}): Promise<string> {
  const out = resolve(Deno.cwd(), outDir);
  return inScratch(async (scratch) => {
    const { success, stderr } = await run([
      Deno.execPath(),
      "bundle",
      ...["--quiet", "--minify", "--code-splitting", "--config", `${ROOT}/deno.json`, "--outdir", out],
      ...githubHost ? await swapGithubHost(githubHost, scratch) : [],
      resolve(ROOT, entry),
    ], { cwd: ROOT });
    if (!success) throw new BuildError(`Cannot bundle ${entry}:\n${stderr}`);
    return `${out}/${entry.replace(/^.*[\\/]|\.\w+$/g, "")}.js`;
  });
}
