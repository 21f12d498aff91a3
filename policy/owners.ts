import type { Problem } from "../engine/policy.ts";

/** The newest version of the list's format. A list may state its own in a comment: `# version 1`. */
const OWNERS_VERSION = 1;

/**
 * Reads a list of private owners: one a line or with commas between, also as `@name`, `name/*` or a URL. Only with
 * `spaces` may a space part them, since in a file `Acme Corp` is more likely one name, spelled wrongly.
 */
export function parseOwners(file: string, text: string, spaces = false): { owners: string[]; problems: Problem[] } {
  const owners: string[] = [];
  const problems: Problem[] = [];
  text.split(/\r\n?|\n/).forEach((content, index) => {
    const report = (column: number, message: string, fix: string): number =>
      problems.push({ file, line: index + 1, column: column + 1, message, fix });
    const version = Number(/^#\s*version\W+(\d+)\s*$/i.exec(content)?.[1] ?? OWNERS_VERSION);
    if (version > OWNERS_VERSION) report(0, `unknown version ${version}`, "upgrade Picket");
    if (!spaces && /^\s*\w[\w-]*\s+\w/.test(content)) {
      return report(
        0,
        `"${content.trim().slice(0, 80)}" has a space in it`,
        "write the name as it stands in a URL, one a line",
      );
    }
    for (const { 0: word, index: column } of content.replace(/#.*/, "").matchAll(/[^\s,;"'\u200b\u2018-\u201d]+/g)) {
      const owner = word.toLowerCase().replace(/^(@|(https?:\/\/)?[\w.-]+\.[a-z]+\/(orgs\/)?)|\/\**$/g, "");
      if (/^[a-z\d][\w-]{0,99}$/.test(owner)) owners.push(owner);
      else if (!/^[-*]$/.test(word)) {
        report(
          column,
          `"${word.slice(0, 80)}" is not an owner's name`,
          "write a user or an organisation alone, one a line",
        );
      }
    }
  });
  return { owners, problems };
}
