import type { Syntax } from "./parser.ts";

const CMDLET =
  /^((remove|get|set|new|copy|move|rename|invoke|out|add|clear|select|push|format)-[a-z]+|rd|del|erase|ri|iwr|irm|iex|\$env:.*)$/is;

/** Whether a command that was parsed as Bash is really PowerShell or cmd. */
export function isWindowsCommand({ name, args }: Syntax.Command): boolean {
  if (!name) return false;
  if ((name.text.length <= 5 || /[-$]/.test(name.text)) && CMDLET.test(name.text)) return true;
  if (!/^(rm|rmdir|cd|cat|type|cmd|git|gh)(\.exe)?$/i.test(name.text)) return false;
  return args.some(({ text }) => /^(-recurse$|\/s$|[a-z]:\\|"?\$env:|"?%[a-z]{3,}%|\.\.?\\|~\\)/i.test(text)) &&
    // A here-document or a substitution shows that it is Bash after all.
    !args.some(({ text }) => text.includes("$(") || text.includes("`"));
}

/** Whether a line that does not parse as Bash is worth reading as PowerShell. */
export function looksLikePowerShell(text: string): boolean {
  return /(^|[\s;({|])(Remove-Item|Get-Content|Test-Path|Invoke-[A-Z]\w+|iex)\b/i.test(text);
}
