import type { Dialect } from "../call.ts";
import { posixLine } from "../quote.ts";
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

function variableFor(name: string): string {
  if (/^null$/i.test(name)) return "/dev/null";
  return /^(true|false)$/i.test(name) ? name : `\${${name.replace(/^env:/i, "").toUpperCase()}}`;
}

/** Text in which variables expand. A backslash is a path separator there, and a backtick is the escape. */
function expandable(text: string, dialect: Dialect): string {
  const special = dialect === "cmd" ? /%(\w+)%|[$`\\]/g : /%(\w{3,})%|\$((?:env:)?\w+)|\$\{(env:\w+)\}|`([^])|""|\\/gi;
  return text.replace(special, (all, ...groups) => {
    const name = groups.slice(0, dialect === "cmd" ? 1 : 3).find((group) => group !== undefined);
    if (name) return variableFor(name);
    if (all === "\\") return "/";
    const escaped = all.at(-1)!;
    return escaped === "n" ? "\n" : /["$`\n]/.test(escaped) ? `\\${escaped}` : escaped;
  });
}

const POWERSHELL_TOKEN =
  /<#[^]*?(?:#>|$)|#.*|@(['"])\n[^]*?(?:\n\1@|$)|'(?:[^']|'')*'?|"(?:[^"`]|`[^]|"")*"?|(?:\$(?:env:)?\w+)[ \t]*=(?!=)[ \t]*|[$@]?\(|&&|\|\||\d?>&\d|[\s;|&{}),]|(?:`[^]|@\{|\$\{[^}\n]*\}|[^\s;|&{}(),'"])+/gi;
const CMD_TOKEN = /"[^"\n]*"?|&&|\|\||\d?>&\d|[\s|&()]|[^\s|&()"]+/g;

/**
 * Rewrites the everyday part of PowerShell or cmd as Bash, so that one parser serves all three. Blocks lose their
 * braces and keywords: everything in them is read as if it ran.
 */
export function toPosix(script: string, dialect: Dialect): string {
  let out = "", atStart = true, depth = 0, assigning = false;
  const endAssignment = (): string => assigning && depth === 0 && !(assigning = false) ? ")" : "";
  for (const [token] of script.matchAll(dialect === "cmd" ? CMD_TOKEN : POWERSHELL_TOKEN)) {
    const starts: boolean = atStart;
    if (token.trim() !== "") atStart = false;
    if (dialect === "powershell" && /^<?#/.test(token)) atStart = starts;
    else if (token === "&" && starts) atStart = true;
    else if (/^(\n|[;{}&]|&&|\|\|?)$/.test(token)) {
      const pipes = token.length === 2 || token === "|";
      out += pipes ? token : `${endAssignment()}\n`;
      atStart = true;
    } else if (/^[$@]?\($/.test(token)) {
      out += starts ? "echo $( " : "$( ";
      [depth, atStart] = [depth + 1, true];
    } else if (token === ")") {
      if (depth > 0) [out, depth] = [`${out})`, depth - 1];
    } else if (token === ",") out += " ";
    else if (dialect === "powershell" && /^(@['"]\n|')/.test(token)) {
      const body = token[0] === "@"
        ? token.slice(3, -3)
        : token.slice(1, -1).replaceAll("''", "'").replaceAll("\\", "/");
      out += `${starts && (assigning || token[0] === "@") ? "echo " : ""}${posixLine([body])}`;
    } else if (token[0] === '"') {
      out += `${starts && assigning ? "echo " : ""}"${expandable(token.slice(1).replace(/"$/, ""), dialect)}"`;
    } else if (dialect === "powershell" && starts && /^\$[\w:]+\s*=\s*$/.test(token)) {
      out += `${/\w+(?=\s*=)/.exec(token)![0].toUpperCase()}=$( `;
      [assigning, atStart] = [true, true];
    } else if (starts && /^(if|elseif|else|foreach|for|while|do|try|catch|finally|switch|function)$/i.test(token)) {
      out += ": ";
    } else if (starts && assigning && /^[$\d]/.test(token)) out += `echo ${expandable(token, dialect)}`;
    else if (
      dialect === "cmd" && /^(rd|rmdir|del|git|gh|type)$/i.test(token) && /(^|\n): [^\n]*$/.test(out.slice(-300))
    ) {
      // cmd puts the command right after its condition.
      out += `\n${token}`;
    } else out += expandable(token, dialect).replace(/'/g, "\\'");
  }
  return out + ")".repeat(depth + (assigning ? 1 : 0));
}
