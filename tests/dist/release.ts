import { realWorld } from "../../hosts/system/world.ts";
import { ROOT, spawn } from "../support/sandbox.ts";

export const WINDOWS = Deno.build.os === "windows";

/** The path of a program on PATH. */
export function onPath(name) {
  return Deno.env.get("PATH").split(WINDOWS ? ";" : ":").map((folder) => `${folder}/${name}${WINDOWS ? ".exe" : ""}`)
    .find((path) => realWorld().stat(path));
}

/** A test that is skipped, with the reason in its name, if there is one. */
export function testUnless(reason, name, fn) {
  Deno.test({ name: reason ? `${name} (skipped: ${reason})` : name, ignore: Boolean(reason), fn });
}

/** Serves a folder on loopback. As on GitHub, a download is a redirect away. */
export function serveRelease(folder) {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async ({ url }) => {
    const [, area, name] = new URL(url).pathname.split("/");
    if (area === "download") return Response.redirect(new URL(`/files/${name}`, url));
    const bytes = await Deno.readFile(`${folder}/${name}`).catch(() => undefined);
    return new Response(bytes, { status: bytes ? 200 : 404 });
  });
  return { url: `http://127.0.0.1:${server.addr.port}/download`, [Symbol.asyncDispose]: () => server.shutdown() };
}

/** The two install scripts: why each cannot run here, if it cannot, and how to start it. */
export const SCRIPTS = [
  {
    name: "install.sh",
    missing: WINDOWS ? "it is not for Windows" : !onPath("curl") && !onPath("wget") && "no curl or wget on PATH",
    shell: ["sh"],
    flags: { baseUrl: "--base-url", dir: "--dir" },
  },
  {
    name: "install.ps1",
    missing: !onPath("pwsh") && "no pwsh on PATH",
    shell: [onPath("pwsh"), "-NoProfile", "-NonInteractive", "-File"],
    flags: { baseUrl: "-BaseUrl", dir: "-Dir", target: "-Target" },
  },
];

/** Runs an install script in the sandbox's project. Its stderr comes without PowerShell's colours and line breaks. */
export async function runScript(script, box, { program = "", from = `${ROOT}/dist`, env = {}, ...values }) {
  const flags = Object.entries(values).flatMap(([flag, value]) => [script.flags[flag], value]);
  const quiet = { NO_COLOR: "1", POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
  const machine = WINDOWS ? { OS: "Windows_NT", PROCESSOR_ARCHITECTURE: Deno.env.get("PROCESSOR_ARCHITECTURE") } : {};
  const result = await spawn([...script.shell, `${from}/${script.name}`, ...flags, ...program ? [program] : []], {
    cwd: box.project,
    env: { ...box.env, ...quiet, ...machine, ...env },
  });
  // deno-lint-ignore no-control-regex
  return { ...result, stderr: result.stderr.replace(/\x1b\[[\d;]*m/g, "").replace(/\s+\|\s+/g, " ") };
}
