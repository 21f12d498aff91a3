import { assertEquals, assertMatch } from "../support/assert.ts";
import { sandbox } from "../support/sandbox.ts";

const USER = "~/.claude/settings.json";
const PROJECT = ".claude/settings.json";
const LOCAL = ".claude/settings.local.json";

/** Settings with an entry whose program exists in the sandbox, and never runs. */
function wired({ top = {}, group = {}, handler = {}, beside = [] } = {}) {
  const hooks = [{ type: "command", command: "$HOME/picket hook claude-code", timeout: 10, ...handler }];
  return JSON.stringify({ ...top, hooks: { PreToolUse: [{ ...group, hooks }, ...beside] } });
}

/** The reason why the change is refused, if it is. */
async function refusal(files, changed, installed = true) {
  using box = sandbox({ "~/picket": "", ...files });
  const record = { version: 1, files: { [box.path(USER)]: { projects: [] } } };
  if (installed) box.write("~/.local/share/picket/installs.json", JSON.stringify(record));
  const stdin = JSON.stringify({ hook_event_name: "ConfigChange", cwd: box.root, file_path: box.path(changed) });
  const { code, stdout, stderr } = await box.run("picket-claude-code", [], {
    stdin,
    env: { CLAUDE_PROJECT_DIR: box.project },
  });
  assertEquals(code, 0, stderr);
  if (stdout === "") return undefined;
  const { decision, reason } = JSON.parse(stdout);
  assertEquals(decision, "block");
  return reason;
}

Deno.test("an edit that takes Picket out of the session is refused", async (t) => {
  const bad = [{ hooks: [{ type: "command", command: "true", timeout: "5" }] }];
  for (
    const [files, changed, pattern] of [
      [{ [USER]: wired(), [LOCAL]: '{"disableAllHooks":true}' }, LOCAL, /sets disableAllHooks/],
      [{ [USER]: wired(), [PROJECT]: '{"env":{"CLAUDE_CODE_SAFE_MODE":"1"}}' }, PROJECT, /CLAUDE_CODE_SAFE_MODE/],
      [{}, USER, /deletes/],
      [{ [USER]: '{"hooks":{}}' }, USER, /no PreToolUse entry/],
      [{ [USER]: wired().slice(0, -1) }, USER, /not valid JSON/],
      [{ [USER]: `${wired()} // mine` }, USER, /a comment/],
      [{ [USER]: wired({ group: { matcher: "Read" } }) }, USER, /matcher/],
      [{ [USER]: wired({ handler: { async: true } }) }, USER, /background/],
      [{ [USER]: wired({ handler: { if: "Read(*)" } }) }, USER, /leaves calls out/],
      [{ [USER]: wired({ handler: { timeout: "5" } }) }, USER, /timeout/],
      [{ [USER]: wired({ handler: { command: "/gone/picket-claude-code" } }) }, USER, /does not exist/],
      [{ [USER]: wired({ top: { model: 5 } }) }, USER, /"model" is not a string/],
      [{ [USER]: wired({ beside: bad }) }, USER, /drops that event's hooks/],
      // The removal was refused before, and is still on disk.
      [{ [USER]: "{}", [LOCAL]: "{}" }, LOCAL, /no PreToolUse entry/],
    ]
  ) await t.step(`${changed}: ${pattern.source}`, async () => assertMatch(await refusal(files, changed), pattern));
});

Deno.test("an edit that leaves a working entry passes", async (t) => {
  for (
    const [name, files, changed] of [
      ["a new permission", { [USER]: wired(), [LOCAL]: '{"permissions":{"allow":["Bash(ls)"]}}' }, LOCAL],
      ["another setting", { [PROJECT]: wired({ top: { model: "x", disableAllHooks: false } }) }, PROJECT],
      ["a BOM", { [USER]: `\ufeff${wired({ group: { matcher: "*" } })}` }, USER],
      ["one of two entries removed", { [USER]: wired(), [PROJECT]: "{}" }, PROJECT],
      ["a broken file that never held it", { [USER]: wired(), [LOCAL]: "{" }, LOCAL],
      ["a skill", {}, ".claude/skills/x/SKILL.md"],
    ]
  ) await t.step(name, async () => assertEquals(await refusal(files, changed), undefined));
});

Deno.test("a hook that install did not wire in is refused only what an edit plainly does to it", async () => {
  const byHand = (files, changed) => refusal(files, changed, false);
  assertMatch(await byHand({ [PROJECT]: "{}" }, PROJECT), /no PreToolUse entry/);
  assertMatch(await byHand({ ".claude/other": "" }, PROJECT), /deletes/);
  assertMatch(await byHand({ [LOCAL]: '{"disableAllHooks":true}' }, LOCAL), /sets disableAllHooks/);
  assertEquals(await byHand({ [LOCAL]: '{"permissions":{}}' }, LOCAL), undefined);
  assertEquals(await byHand({ [USER]: wired({ handler: { command: "picket-claude-code" } }) }, USER), undefined);
});
