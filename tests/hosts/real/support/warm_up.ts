// Runs each host that unpacks itself once, before tests that share the unpacked files start side by side.
import { DRIVERS } from "../drivers/mod.ts";
import { INSTALLED, stageFor } from "./stage.ts";

for (const driver of DRIVERS.filter(({ name, unpacksTo }) => name in INSTALLED && unpacksTo)) {
  using stage = stageFor(driver);
  await stage.play([]);
}
