import { BINARIES } from "../support/sandbox.ts";

if (!BINARIES) throw new Error("These tests need compiled binaries: run them with deno task test:binary");

/** The Deno that compiled the binaries under test, if it was not the one that runs the tests. */
export const compiler = Deno.env.get("PICKET_COMPILER") || undefined;
