// The entry point of the `picket-cursor` binary.
import { programFor } from "../program.ts";
import { start } from "../start.ts";
import { host } from "./host.ts";

await start(programFor(host));
