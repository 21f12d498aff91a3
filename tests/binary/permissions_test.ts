import { compile } from "../../dist/compile.ts";
import { BINARIES, executableName } from "../../dist/targets.ts";
import { assert, assertEquals } from "../support/assert.ts";
import { mockForge } from "../support/forge.ts";
import { commandFor, ROOT, sandbox, spawn } from "../support/sandbox.ts";
import { compiler } from "./compiler.ts";

/** The permissions that `deno compile` wrote into a binary's metadata, which follows the base. */
function baked(file) {
  const text = new TextDecoder("latin1").decode(Deno.readFileSync(file));
  const found = text.match(/"permissions":\{[^{}]*"allow_net"[^{}]*\}/g);
  assert(found, `${file} has no permissions in its metadata`);
  return found.at(-1);
}

for (const [permissions, run] of [["host", "refused"], ["picket", "allowed"]]) {
  Deno.test(`the ${permissions} set, compiled in`, async (t) => {
    using box = sandbox();
    const probe = box.path(executableName("probe", Deno.build.target));
    await compile(`${ROOT}/tests/binary/probe.js`, probe, { permissions, compiler });

    await t.step(`reaches the forge and no other address, and a subprocess is ${run}`, async () => {
      await using forge = await mockForge();
      let visits = 0;
      await using other = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => Response.json(++visits));
      const { stdout, stderr } = await spawn([probe, `${other.addr.port}`, Deno.execPath()], {
        cwd: box.project,
        env: { ...box.env, ...forge.env },
      });
      const refused = { ffi: "refused", fetch: "refused", connect: "refused", listen: "refused" };
      assertEquals(JSON.parse(stdout), { ...refused, forge: "allowed", run }, stderr);
      assertEquals([forge.requests.length, visits], [1, 0]);
    });

    const shipped = BINARIES.filter(({ name }) => (name === "picket") === (permissions === "picket"));
    const expected = baked(probe);
    for (const { name } of shipped) {
      await t.step(`is what ${name} holds`, () => assertEquals(baked(commandFor(name)[0]), expected));
    }
  });
}
