import { writeArchive, writeChecksums } from "../../dist/archive.ts";
import { archiveName, executableName, TARGETS } from "../../dist/targets.ts";
import { realWorld } from "../../hosts/system/world.ts";
import { assert, assertEquals, assertNotEquals, assertStringIncludes } from "../support/assert.ts";
import { ROOT, sandbox, spawn } from "../support/sandbox.ts";
import { runScript, SCRIPTS, serveRelease, testUnless, WINDOWS } from "./release.ts";

const NATIVE = Deno.build.target;
const NO_STAND_IN = WINDOWS && "the stand-in program is a shell script";

const standIn = (name) => `#!/bin/sh\necho "${name} 9.9.9"\n`;

/** Writes what a build would, with a script in the place of each binary. */
async function fakeBuild(folder, target = NATIVE, content = standIn) {
  await Deno.mkdir(folder, { recursive: true });
  for (const name of ["picket", "picket-codex"]) {
    const member = { name: executableName(name, target), data: new TextEncoder().encode(content(name)), mode: 0o755 };
    await writeArchive(`${folder}/${archiveName(name, target)}`, [member]);
  }
  await writeChecksums(folder);
  return folder;
}

for (const script of SCRIPTS) {
  const test = (name, fn) => testUnless(script.missing || NO_STAND_IN, `${script.name} ${name}`, fn);

  test("installs picket into ~/.local/bin, over an older one, and names the next step", async () => {
    using box = sandbox({ "~/.local/bin/picket": "older" });
    await using release = serveRelease(await fakeBuild(`${box.root}/release`));
    const { code, stdout, stderr } = await runScript(script, box, { env: { PICKET_BASE_URL: `${release.url}/` } });
    assertEquals(code, 0, stderr);
    assertEquals(realWorld().list(box.path("~/.local/bin")), ["picket"]);
    assertEquals(box.read("~/.local/bin/picket"), standIn("picket"));
    assertEquals(Deno.statSync(box.path("~/.local/bin/picket")).mode & 0o777, 0o755);
    assertStringIncludes(stdout, `Installed picket 9.9.9 in ${box.home}/.local/bin\nThe hook is not on yet.`);
  });

  test("installs a host's binary into an awkward folder, and prints a next step that runs as typed", async () => {
    using box = sandbox();
    await using release = serveRelease(await fakeBuild(`${box.root}/release`));
    const dir = "Zoë's [new] $tools";
    const { stdout, stderr } = await runScript(script, box, { program: "picket-codex", baseUrl: release.url, dir });
    assertEquals(realWorld().list(box.path(dir)), ["picket-codex"], stderr);
    const typed = await spawn([script.shell[0], "-c", stdout.split("run: ")[1]], { cwd: box.root, env: box.env });
    assertEquals(typed.stdout, "picket-codex 9.9.9\n");
  });

  const archive = archiveName("picket", NATIVE);
  const failures = [
    ["a changed archive", `The checksum of ${archive} is wrong`, (at) => {
      Deno.copyFileSync(`${at}/${archiveName("picket-codex", NATIVE)}`, `${at}/${archive}`);
    }],
    ["an unlisted archive", `does not list ${archive}`, (at) => Deno.writeTextFileSync(`${at}/SHA256SUMS`, "\n")],
    ["a missing list", "/SHA256SUMS: check the base URL", (at) => Deno.removeSync(`${at}/SHA256SUMS`)],
    ["a missing archive", `/${archive}: check the base URL`, (at) => Deno.removeSync(`${at}/${archive}`)],
    ["a program that fails", "picket does not run here", (at) => fakeBuild(at, NATIVE, () => "#!/bin/sh\nexit 1\n")],
  ];
  for (const [what, message, spoil] of failures) {
    test(`keeps the installed program after ${what}`, async () => {
      using box = sandbox({ "bin/picket": "older" });
      await spoil(await fakeBuild(`${box.root}/release`));
      await using release = serveRelease(`${box.root}/release`);
      const { code, stderr } = await runScript(script, box, { baseUrl: release.url, dir: "bin" });
      assertEquals(code, 1);
      assertStringIncludes(stderr, message);
      assertEquals(realWorld().list(box.path("bin")), ["picket"]);
      assertEquals(box.read("bin/picket"), "older");
    });
  }

  test("asks for a base URL when it has none", async () => {
    using box = sandbox();
    const { code, stderr } = await runScript(script, box, {});
    assertNotEquals(code, 0);
    assertStringIncludes(stderr, `No address to download from: pass ${script.flags.baseUrl} URL`);
  });

  test("needs no base URL once it is staged in a release of every target", async () => {
    using box = sandbox();
    for (const target of TARGETS) await fakeBuild(`${box.root}/build/${target}`, target);
    const from = `${box.root}/release`;
    await using release = serveRelease(from);
    const staged = await spawn(["sh", `${ROOT}/dist/stage_release.sh`, `${box.root}/build`, from, release.url], box);
    assertEquals(staged.code, 0, staged.stderr);
    assertEquals(realWorld().list(from).length, TARGETS.length * 2 + 3);
    const { stderr } = await runScript(script, box, { from });
    assert(box.exists("~/.local/bin/picket"), stderr);
  });

  if (script.flags.target) {
    testUnless(script.missing, `${script.name} unpacks a Windows archive`, async () => {
      using box = sandbox();
      const target = "aarch64-pc-windows-msvc";
      await using release = serveRelease(await fakeBuild(`${box.root}/release`, target));
      const { stderr } = await runScript(script, box, { baseUrl: release.url, dir: "bin", target });
      assertEquals(realWorld().list(box.path("bin")), ["picket.exe"], stderr);
      assertEquals(box.read("bin/picket.exe"), standIn("picket"));
    });
  }
}
