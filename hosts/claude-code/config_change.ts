import { baseName, resolve } from "../../engine/paths.ts";
import type { World } from "../../engine/world.ts";
import { defects } from "../install/defects.ts";
import { surveyOf } from "../install/survey.ts";
import { row } from "./capabilities.ts";
import { switches } from "./obstacles.ts";
import { settings } from "./settings.ts";

/**
 * How the settings, now that `changedFile` has changed, would take Picket out of the session; undefined if a
 * working `PreToolUse` entry is left.
 *
 * It judges all the files and not just the changed one. A refused edit stays on disk, and the host would load it
 * along with the next change to any of them.
 */
export function unhookedBy(changedFile: string, projectFolder: string, world: World): string | undefined {
  const folder = resolve("/", projectFolder);
  const changed = resolve(folder, changedFile);
  // The event also reports skills.
  if (!baseName(changed).endsWith(".json")) return undefined;

  const survey = surveyOf(settings, { world, cwd: folder, root: folder });
  const host = { name: "claude-code", row, format: settings.format };
  const obstacles = [...switches(survey), ...defects(survey, host, () => "")];
  const entries = survey.entries.filter(({ name }) => name === "PreToolUse");
  if (entries.some((entry) => !obstacles.some(({ silences }) => silences(entry)))) return undefined;

  const cause = obstacles.find(({ silences }) => entries.some(silences));
  if (cause) return cause.message;
  const document = survey.documents.find(({ path }) => path === changed);
  if (document?.flaw) return document.flaw.message;
  return `it ${world.stat(changed) ? "leaves" : `deletes ${changed}, and leaves`} no PreToolUse entry that runs Picket`;
}
