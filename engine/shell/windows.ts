import { listed } from "./arguments.ts";
import type { Syntax } from "./parser.ts";

const CMDLET = /^((remove|get|set|new|copy|move|rename|invoke|out|add|clear|select|push|format)-[a-z]+$|\$env:)/;

/** Whether a command that was parsed as Bash is really PowerShell or cmd. */
export function isWindowsCommand({ name, args }: Syntax.Command): boolean {
  if (!name) return false;
  // Every command comes by here, and a regex costs far more to compile than these tests do to run.
  const lower = name.text.toLowerCase();
  if (listed("rd del erase ri iwr irm iex", lower)) return true;
  if ((lower.includes("-") || lower[0] === "$") && CMDLET.test(lower)) return true;
  if (!listed("rm rmdir cd cat type cmd git gh", lower.endsWith(".exe") ? lower.slice(0, -4) : lower)) return false;
  return args.some(({ text }) => /^(-recurse$|\/s$|[a-z]:\\|"?\$env:|"?%[a-z]{3,}%|\.\.?\\|~\\)/i.test(text)) &&
    // A here-document or a substitution shows that it is Bash after all.
    !args.some(({ text }) => text.includes("$(") || text.includes("`"));
}

/** Whether a line that does not parse as Bash is worth reading as PowerShell. */
export function looksLikePowerShell(text: string): boolean {
  return /(^|[\s;({|])(Remove-Item|Get-Content|Test-Path|Invoke-[A-Z]\w+|iex)\b/i.test(text);
}
