/** One setting. The section and the name are in lower case, and a subsection keeps its own. */
export type Setting = readonly [key: string, value: string];

/** A key as `git config` would be given it, in the spelling that settings have here. */
export function normalKey(key: string): string {
  const [first, last] = [key.indexOf("."), key.lastIndexOf(".")];
  return key.slice(0, first).toLowerCase() + key.slice(first, last) + key.slice(last).toLowerCase();
}

function unquote(raw: string): string {
  let value = "", quoted = false, kept = 0;
  for (let at = 0; at < raw.length; at++) {
    const char = raw[at];
    if (!quoted && (char === "#" || char === ";")) break;
    if (char === '"') quoted = !quoted;
    else if (char !== "\\") value += char;
    else value += { n: "\n", t: "\t" }[raw[++at]] ?? raw[at] ?? "";
    if (quoted || char.trim() !== "") kept = value.length;
  }
  return value.slice(0, kept);
}

/** The settings in a git config file. Lines that git would reject are skipped. */
export function parseGitConfig(text: string): Setting[] {
  const settings: Setting[] = [];
  let section = "";
  for (let line of text.replace(/\\\r?\n/g, "").split(/\r?\n/)) {
    const header = /^\s*\[([\w.-]+)(?:\s+"((?:[^"\\]|\\.)*)")?\s*\]/.exec(line);
    if (header) {
      section = header[1].toLowerCase() + (header[2] === undefined ? "" : `.${header[2].replace(/\\(.)/g, "$1")}`);
      line = line.slice(header[0].length);
    }
    const setting = /^\s*([a-z][\w-]*)\s*(?:=\s*(.*))?$/is.exec(line);
    if (setting) settings.push([`${section}.${setting[1].toLowerCase()}`, unquote(setting[2] ?? "true")]);
  }
  return settings;
}
