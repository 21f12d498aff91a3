// The real gh behind the shim: a refused call sends nothing, and any other sends just what it would without Picket.
import { assert, assertEquals, assertNotEquals, assertStringIncludes } from "../../support/assert.ts";
import { mockForge } from "../../support/forge.ts";
import { commandFor } from "../../support/sandbox.ts";
import { answerGh } from "./support/github.ts";
import { runToEnd } from "./support/process.ts";
import { bareSandbox } from "./support/stage.ts";

const GH = Deno.env.get("PICKET_GH");

/** Shell lines that publish the text in the file `body` to `$REPO`, through `$GH`. */
const CALLS = {
  "a flag": '$GH issue create -R "$REPO" --title Bug --body "$(cat body)"',
  "a body file": '$GH issue create -R "$REPO" --title Bug --body-file body',
  "stdin": 'cat body | $GH issue comment 1 -R "$REPO" --body-file -',
  "the checkout's remote": 'git remote add origin "https://github.com/$REPO" && $GH issue comment 1 -F body',
  "a field of gh api": '$GH api "repos/$REPO/issues" -f title=Bug -F body=@body',
  "an editor, on a terminal": `GH_EDITOR="sh editor" script -qec '$GH issue create -R "$REPO" --editor' /dev/null`,
};

/** Each way to reach gh sets the sandbox up, and returns its variables. */
const DIRECT = () => ({ GH: "gh" });
const ROUTES = {
  "picket shim gh": () => ({ GH: "picket shim gh" }),
  async "the links of shim install"(box) {
    const folder = box.path("~/shim links");
    const { code, stderr } = await box.run("picket", ["shim", "install", folder]);
    assertEquals(code, 0, stderr);
    return { GH: "gh", PATH: `${folder}:${box.env.PATH}` };
  },
};

async function publish(line, route, repo, text) {
  await using forge = await mockForge(answerGh);
  using box = bareSandbox({
    "body": text,
    "editor": '{ echo Bug; cat body; } >"$1"',
    "~/.config/picket/private-owners": "acme-corp\n",
  });
  Deno.mkdirSync(box.path("~/bin"));
  Deno.symlinkSync(GH, box.path("~/bin/gh"));
  Deno.symlinkSync(commandFor("picket")[0], box.path("~/bin/picket"));
  box.env.PATH = `${box.path("~/bin")}:${box.env.PATH}`;
  const quiet = { GH_NO_UPDATE_NOTIFIER: "1", GH_TELEMETRY: "false", TERM: "dumb" };
  const env = { ...box.env, ...forge.env, ...quiet, GH_TOKEN: "dummy", REPO: repo, ...await route(box) };
  const { code, output } = await runToEnd(["sh", "-c", line], { cwd: box.project, env });
  assertEquals(forge.refused, [], "Something asked for another address");
  const sent = forge.requests.filter(({ headers }) => headers["user-agent"]?.startsWith("GitHub CLI"));
  return { code, output, sent, everything: forge.requests };
}

const LEAK = "As in acme-corp/billing#12\n";

for (const [source, line] of Object.entries(CALLS)) {
  Deno.test({ name: `gh: text from ${source}`, ignore: !GH }, async (t) => {
    for (const [repo, text] of [["octo-org/widgets", "Plain wörds\n"], ["acme-corp/roadmap", LEAK]]) {
      const direct = await publish(line, DIRECT, repo, text);
      assertEquals(direct.code, 0, direct.output);
      assertStringIncludes(direct.sent.at(-1).body, text.trim());
      for (const [name, route] of Object.entries(ROUTES)) {
        await t.step(`${name} sends the same to ${repo}`, async () => {
          const { code, output, sent } = await publish(line, route, repo, text);
          assertEquals(code, 0, output);
          assertEquals(sent, direct.sent);
          assertEquals(output, direct.output);
        });
      }
    }
    for (const [name, route] of Object.entries(ROUTES)) {
      await t.step(`${name} refuses a private name in public`, async () => {
        const { code, output, sent, everything } = await publish(line, route, "octo-org/widgets", LEAK);
        assertNotEquals(code, 0, output);
        assertStringIncludes(output, "private-names");
        assert(everything.every(({ body }) => !body.includes("billing")), "The text was sent");
        // gh looks the repository up before it opens the editor. Otherwise it is never started.
        const allowed = ({ body }) => line.includes("--editor") && JSON.parse(body).query.trim().startsWith("query");
        assertEquals(sent.filter((request) => !allowed(request)), []);
      });
    }
  });
}

Deno.test({ name: "gh: its failure is the shim's", ignore: !GH }, async () => {
  const line = '$GH api "repos/$REPO"';
  const direct = await publish(line, DIRECT, "octo-org/missing", "");
  assertStringIncludes(direct.output, "HTTP 404");
  for (const route of Object.values(ROUTES)) {
    const { code, output, sent } = await publish(line, route, "octo-org/missing", "");
    assertEquals({ code, output, sent }, { code: direct.code, output: direct.output, sent: direct.sent });
  }
});
