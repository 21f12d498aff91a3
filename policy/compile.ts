import type { LayerName, Problem, Rule, ShellMatcher, Source, Table } from "../engine/policy.ts";
import { programName } from "../engine/shell/programs/mod.ts";
import type { Example, Layer } from "./layer.ts";
import { locator, type Path } from "./locate.ts";
import { type PolicyFile, policySchema } from "./schema.ts";
import { screened } from "./screen.ts";
import { parse, TomlError } from "./toml.ts";
import { mistakesIn, mistakesOfMeaning, type Names } from "./validate.ts";

type RuleEntry = NonNullable<PolicyFile["rule"]>[number];

const MOST_SYNTAX_ERRORS = 20;

function many<T>(value: T | T[]): T[] {
  return Array.isArray(value) ? value : [value];
}

function syntaxFix(line: string): string {
  if (/[\u2018\u2019\u201c\u201d]/.test(line)) return 'replace the typographic quotes with plain ones (")';
  if (/[\u00a0\u200b\u3000]/.test(line)) return "replace the non-breaking or invisible space with a plain one";
  if (/"[^"]*\\[^"\\ntu]/.test(line)) return "put text that has backslashes in 'single quotes'";
  return /=\s*[^\s"'[{\d]/.test(line) ? 'put the value in "quotes"' : "mend the TOML at this place";
}

/** Parses TOML. A bad line that stands by itself is reported and set aside, so that later mistakes are found too. */
function parseLeniently(
  file: string,
  original: string,
): { text: string; data?: Record<string, unknown>; problems: Problem[] } {
  const lines = original.split("\n");
  const problems: Problem[] = [];
  for (;;) {
    const text = lines.join("\n");
    try {
      return { text, data: parse(text), problems };
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      const { line, column } = error;
      const bad = lines[line - 1] ?? "";
      if (problems.at(-1)?.line === line) return { text, problems };
      const message = error.message.split("\n")[0].replace("Invalid TOML document", "bad TOML");
      problems.push({ file, line, column, message, fix: syntaxFix(bad) });
      const key = /^\s*[\w.-]+\s*=(?!.*("""|'''))/.exec(bad)?.[0];
      const closed = bad.split(/[[{]/).length === bad.split(/[\]}]/).length;
      if (!key || !closed || problems.length >= MOST_SYNTAX_ERRORS) return { text, problems };
      lines[line - 1] = `${key} "?"`;
    }
  }
}

/** Lets a choice be typed in any letter case. */
function lowerChoices(value: unknown, choice = false): unknown {
  if (typeof value === "string") return choice ? value.toLowerCase() : value;
  if (Array.isArray(value)) return value.map((item) => lowerChoices(item, choice));
  if (typeof value !== "object" || value === null || value instanceof Date) return value;
  return Object.fromEntries(
    Object.entries(value).map((
      [key, inner],
    ) => [key, lowerChoices(inner, /^(verdict|scope|unresolved|target|on|sets)$/.test(key))]),
  );
}

function matchers(entry: NonNullable<RuleEntry["shell"]>): ShellMatcher[] {
  return many(entry).map((matcher) => ({ ...matcher, program: many(matcher.program).map(programName) }));
}

function toRule({ examples: _, ...entry }: RuleEntry, source: Source): Rule {
  const { shell, read, write, tool, text, prompt, content, require, on } = entry;
  const maybe = <T, U>(value: T | undefined, convert: (value: T) => U): U | undefined =>
    value === undefined ? undefined : convert(value);
  const globs = (value: string | string[]): string[] => many(value).map((glob) => glob.replaceAll("\\", "/"));
  return {
    ...entry,
    verdict: entry.verdict ?? "deny",
    shell: maybe(shell, matchers),
    read: maybe(read, globs),
    write: maybe(write, globs),
    tool: maybe(tool, screened),
    text: maybe(text, screened),
    prompt: maybe(prompt, screened),
    content: maybe(content, screened),
    require: maybe(require, ({ ran, after }) => ({ ran: matchers(ran), after: globs(after) })),
    on: maybe(on, many),
    source,
  };
}

function toLayer(data: PolicyFile, layer: LayerName, at: (path: Path) => Source): Layer {
  const table = ({ target, scope, unresolved }: Partial<Table>, path: Path): Table => ({
    target: target ?? "forge-repo",
    scope: scope ?? "public-target",
    unresolved: unresolved ?? "refuse",
    source: at(path),
  });
  return {
    sets: data.sets,
    overrides: data.override &&
      Object.entries(data.override).map(([name, change]) => ({ name, ...change, source: at(["override", name]) })),
    rules: data.rule?.map((entry, index) => toRule(entry, at(["rule", index]))),
    hooks: data.hook?.map((entry, index) => ({
      ...entry,
      ...table(entry, ["hook", index]),
      tools: screened(entry.tools),
      skip: entry.skip?.map(screened) ?? [],
    })),
    shims: data.shim?.map((entry, index) => ({
      ...entry,
      ...table(entry, ["shim", index]),
      command: programName(entry.command),
      match: entry.match.map((verb) => verb.trim().split(/\s+/).join(" ")),
    })),
    forge: data.forge && { private: data.forge.private ?? [], public: data.forge.public ?? [], layer },
  };
}

/** Parses and validates one policy file. A file with mistakes gives a layer that holds all of them and nothing else. */
export async function compileLayer(
  file: string,
  source: string,
  layer: LayerName,
  names: Names,
): Promise<{ layer: Layer; examples: Example[] }> {
  const { text, data: raw, problems } = parseLeniently(file, source.replace(/\r\n?/g, "\n"));
  if (!raw) return { layer: { problems }, examples: [] };
  const data = lowerChoices(raw) as Record<string, unknown>;
  const locate = locator(text);
  const parsed = policySchema.safeParse(data);
  const mistakes = [
    ...parsed.error?.issues.flatMap((issue) => mistakesIn(issue, data)) ?? [],
    ...await mistakesOfMeaning(data, names),
  ];
  const setAside = new Set(problems.map((problem) => problem.line));
  for (const { path, part, message, fix } of mistakes) {
    const position = locate(path, part);
    if (!setAside.has(position.line)) problems.push({ file, ...position, message, fix });
  }
  if (!parsed.success || problems.length > 0) {
    return { layer: { problems: problems.sort((a, b) => a.line - b.line || a.column - b.column) }, examples: [] };
  }
  const examples = (parsed.data.rule ?? []).flatMap(({ id, examples }, index) =>
    (["stop", "pass"] as const).flatMap((expect) =>
      (examples?.[expect] ?? []).map((input, at) => ({
        rule: id,
        expect,
        input,
        ...locate(["rule", index, "examples", expect, at]),
      }))
    )
  );
  return { layer: toLayer(parsed.data, layer, (path) => ({ layer, file, line: locate(path, "key").line })), examples };
}
