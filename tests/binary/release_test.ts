import { build } from "../../dist/build.ts";
import { planFor } from "../../dist/plan.ts";
import { executableName } from "../../dist/targets.ts";
import { realWorld } from "../../hosts/system/world.ts";
import { runScript, SCRIPTS, serveRelease } from "../dist/release.ts";
import { assertEquals, assertStringIncludes } from "../support/assert.ts";
import { shellPayload, verdictOf } from "../support/payloads.ts";
import { BINARIES, sandbox, spawn } from "../support/sandbox.ts";
import { compiler } from "./compiler.ts";

const program = "picket-claude-code";

/** The folder under test if it has archives, or else a build of one. */
async function archived(out) {
  if (realWorld().stat(`${BINARIES}/SHA256SUMS`)) return BINARIES;
  await build({ ...await planFor({ only: program, out }), compiler });
  return `${out}/${Deno.build.target}`;
}

Deno.test("a release archive, downloaded elsewhere, installs itself and refuses a call", async (t) => {
  using scratch = sandbox();
  await using release = serveRelease(await archived(scratch.root));
  for (const script of SCRIPTS) {
    const name = script.missing ? `${script.name} (skipped: ${script.missing})` : script.name;
    const fn = async () => {
      using box = sandbox();
      const download = await runScript(script, box, { program, baseUrl: release.url, dir: box.path("~/my tools") });
      assertEquals(download.code, 0, download.stderr);
      const binary = box.path(`~/my tools/${executableName(program, Deno.build.target)}`);
      const run = (args, stdin = "") => spawn([binary, ...args], { stdin, cwd: box.project, env: box.env });

      assertEquals((await run(["doctor"])).code, 1);
      assertEquals((await run(["install"])).code, 0);
      assertStringIncludes(box.read("~/.claude/settings.json"), program);
      const doctor = await run(["doctor"]);
      assertEquals(doctor.code, 0, doctor.stdout);
      const payload = shellPayload("claude-code", "git push --force origin main", box.project);
      assertEquals(verdictOf("claude-code", await run([], JSON.stringify(payload))), "deny");
    };
    await t.step({ name, ignore: Boolean(script.missing), fn });
  }
});
