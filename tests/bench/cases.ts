import { filePayload, mcpPayload, shellPayload } from "../support/payloads.ts";
import { ROOT, sandbox } from "../support/sandbox.ts";

export const HOST = "claude-code";

const CHECKOUT = { ".git/config": '[remote "origin"]\n\turl = https://github.com/octo-org/widgets.git\n' };

/** The homes that cases run in: as installed, with a large project policy, and with a private owner declared. */
export function homes() {
  const fifty = Deno.readTextFileSync(`${ROOT}/tests/bench/fifty_rules.toml`);
  return {
    plain: sandbox(CHECKOUT),
    fifty: sandbox({ ...CHECKOUT, "picket.toml": fifty }),
    owner: sandbox({ ...CHECKOUT, "~/.config/picket/private-owners": "acme-corp\n" }),
  };
}

const shell = (command) => (cwd) => shellPayload(HOST, command, cwd);
const comment = (body) => shell(`gh issue comment 12 --body '${body}'`);
const mcpComment = (body) => (cwd) =>
  mcpPayload(
    HOST,
    "mcp__github__add_issue_comment",
    { owner: "octo-org", repo: "widgets", issue_number: 12, body },
    cwd,
  );

const HARMLESS = "git status --short && npm test 2>&1 | tail -n 20";
const INVOLVED = `cd src && grep -rn "retry" *.ts > /tmp/found; git commit -am "$(cat <<'EOF'\nFix the retry\nEOF\n)"`;
const CLEAN = "The retry loop is fixed in src/client.ts, and the tests pass.";
const LEAK = "The cause is in acme-corp/billing.";

function afterTool(cwd) {
  const response = { stdout: "ok 1 - retries\n".repeat(20), stderr: "", interrupted: false };
  return { ...shell(HARMLESS)(cwd), hook_event_name: "PostToolUse", tool_response: response };
}

const fileRead = (cwd) => filePayload(HOST, "read", `${cwd}/src/client.ts`, cwd);

/** What is timed. A payload is made from the project's folder, and no command in one is ever run. */
export const CASES = {
  "harmless": { home: "plain", verdict: "pass", payload: shell(HARMLESS) },
  "involved": { home: "plain", verdict: "pass", payload: shell(INVOLVED) },
  "file read": { home: "plain", verdict: "pass", payload: fileRead },
  "refused": { home: "plain", verdict: "deny", payload: shell("git push --force origin main") },
  "50 rules": { home: "fifty", verdict: "pass", payload: shell(HARMLESS) },
  "publish by shell": { home: "owner", verdict: "pass", payload: comment(CLEAN) },
  "publish by MCP": { home: "owner", verdict: "pass", payload: mcpComment(CLEAN) },
  "post-tool": { home: "plain", verdict: "pass", payload: afterTool, event: "PostToolUse" },
};

/** Run once, to show that the rules which the passing cases pay for are in force. */
export const CONTROLS = {
  "a project's rule": { home: "fifty", verdict: "deny", payload: shell("npm publish") },
  "a private name by shell": { home: "owner", verdict: "deny", payload: comment(LEAK) },
  "a private name by MCP": { home: "owner", verdict: "deny", payload: mcpComment(LEAK) },
};

const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join("\n");
const prose = (bytes) => lines(bytes / 50, (at) => `Step ${at} reads src/client.ts and then retries`.padEnd(49, "."));
const large = (home, payload) => ({ home, verdict: "pass", payload });

const hereDocument = (bytes) => large("plain", shell(`cat > notes.txt <<'EOF'\n${prose(bytes)}\nEOF`));
const commands = (count) => large("plain", shell(lines(count, (at) => `cp src/${at}.txt out/${at}.txt`)));
const mcpText = (bytes) => large("owner", mcpComment(prose(bytes)));

/** Pairs of cases, the second ten times the size of the first. */
export const TENFOLD = [
  { "1 MB here-document": hereDocument(1e6), "10 MB here-document": hereDocument(1e7) },
  { "2,000 commands": commands(2e3), "20,000 commands": commands(2e4) },
  { "1 MB of MCP text": mcpText(1e6), "10 MB of MCP text": mcpText(1e7) },
];
