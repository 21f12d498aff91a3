import { attempt } from "./attempt.ts";

/** This process's executable, if it is a compiled Picket rather than Deno running a script. */
export function compiledProgram(): string | undefined {
  const executable = attempt(() => Deno.execPath());
  // Deno 1, the base of the offline build, has no `standalone` flag, and never runs Picket from source.
  const compiled = "standalone" in Deno.build ? Deno.build.standalone : Deno.version.deno.startsWith("1.");
  return compiled ? executable : undefined;
}

/** The path of a `file:` URL. */
export function pathOf(url: string | URL): string {
  return decodeURIComponent(new URL(url).pathname).replace(/^\/([a-z]:)/i, "$1");
}

/** The words that start this same program again, from any folder. */
export function selfCommand(): string[] {
  const program = compiledProgram();
  return program ? [program] : [Deno.execPath(), "run", "-A", pathOf(Deno.mainModule)];
}
