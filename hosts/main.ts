// The entry point of the `picket` binary.
import { PICKET } from "./picket.ts";
import { start } from "./start.ts";

await start(PICKET);
