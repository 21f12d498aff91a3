// As text, because a bundler makes an object literal of JSON, which is slower to start than `JSON.parse`.
import generated from "./generated/sets.json" with { type: "text" };
import type { Layer } from "./layer.ts";

/** The embedded sets by name, as `deno task generate` validated them from `sets/*.toml`. */
export const SETS: Readonly<Record<string, Layer>> = JSON.parse(generated);

/** The named sets and all that they bring, each once. */
export function withIncluded(names: readonly string[]): string[] {
  return [...new Set(names.flatMap((name) => [name, ...withIncluded(SETS[name]?.sets ?? [])]))];
}
