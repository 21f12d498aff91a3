import { writeChecksums } from "../../dist/archive.ts";
import { licenses } from "../../dist/licenses.ts";
import { assertEquals, assertMatch, assertNotMatch } from "../support/assert.ts";
import { sandbox } from "../support/sandbox.ts";

Deno.test("writeChecksums() lists the archives alone, and leaves no list once they are gone", async () => {
  using box = sandbox({ "picket-x.zip": "abc", "picket": "a binary" });
  await writeChecksums(box.project);
  const abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
  assertEquals(box.read("SHA256SUMS"), `${abc}  picket-x.zip\n`);
  Deno.removeSync(box.path("picket-x.zip"));
  await writeChecksums(box.project);
  assertEquals(box.exists("SHA256SUMS"), false);
});

Deno.test("licenses() has the notice of what a binary holds, direct or not, and of nothing else", async () => {
  const text = await licenses("hosts/main.ts");
  assertMatch(text, /^MIT License/);
  assertMatch(text, /^unbash@/m);
  assertMatch(text, /^@octokit\/request@/m);
  assertNotMatch(text, /^nanotar@/m);
});
