import * as z from "npm:zod@4.6.7/mini";
import { type CheckName, CHECKS } from "../engine/checks/mod.ts";

/** The newest version of the policy format. */
export const POLICY_VERSION = 1;

function about<T extends z.ZodMiniType>(description: string, schema: T): z.ZodMiniOptional<T> {
  return z.optional(schema).check(z.describe(description));
}

function oneOrMore<T extends z.ZodMiniType>(item: T): z.ZodMiniUnion<readonly [T, z.ZodMiniArray<T>]> {
  return z.union([item, z.array(item).check(z.minLength(1))]);
}

const text = z.string().check(z.minLength(1));
const texts = z.array(text);
const scope = z.enum(["public-target", "always"]);
const unresolved = z.enum(["refuse", "run", "judge"]);

const matcher = z.strictObject({
  program: oneOrMore(text).check(z.describe("The program's name, or several. `*` is a wildcard.")),
  args: about("Words and flags that must all be present. `a|b` is either, and `*` is a wildcard.", texts),
  unless: about("Words and flags of which none may be present. `<scratch>` is git in a temp checkout.", texts),
  env: about("`NAME=value` settings, of which the line must give it one.", texts),
});

const command = about(
  "Settings for a rule over published text. They beat a table's.",
  z.strictObject({
    scope: about("Where the rule holds.", scope),
    unresolved: about("What to do when the destination or the text is not known.", unresolved),
  }),
);

const rule = z.strictObject({
  id: text.check(z.describe("The name that refusals and the log show.")),
  verdict: about("What happens when the rule fires. The default is deny.", z.enum(["deny", "ask", "warn"])),
  reason: text.check(z.describe("Why, for the agent to read.")),
  instead: about("What to do instead.", text),
  shell: about("A program that a command line would run, or several.", oneOrMore(matcher)),
  read: about("Globs over files whose contents would reach the transcript.", oneOrMore(text)),
  write: about("Globs over files that would be changed or deleted.", oneOrMore(text)),
  tool: about("A regular expression over the tool's name.", text),
  text: about("A regular expression over published text.", text),
  prompt: about("A regular expression over the user's prompt.", text),
  content: about("A regular expression over file contents, tool output and model traffic.", text),
  require: about(
    "A completion gate.",
    z.strictObject({
      ran: oneOrMore(matcher).check(z.describe("The command that must have succeeded.")),
      after: oneOrMore(text).check(z.describe("Globs over the files whose change calls for it.")),
    }),
  ),
  check: about("Built-in code that decides.", z.enum(Object.keys(CHECKS) as CheckName[])),
  on: about("When a gate is checked. The default is stop.", oneOrMore(z.enum(["task-completed", "stop"]))),
  command,
  examples: about(
    "Cases that `picket check` runs.",
    z.strictObject({ stop: about("The rule fires.", texts), pass: about("It does not.", texts) }),
  ),
});

const table = {
  target: about("Where the call publishes. The default is forge-repo.", z.enum(["forge-repo", "public", "private"])),
  scope: about("Where text rules hold, unless a rule says. The default is public-target.", scope),
  unresolved: about("What to do when the destination or the text is not known. The default is refuse.", unresolved),
};

const hook = z.strictObject({
  tools: text.check(z.describe("A regular expression over `mcp__<server>__<tool>`.")),
  skip: about("Regular expressions over the tools that only read.", texts),
  when: about(
    "JSON pointers, and the strings that the input must have there for the table to match.",
    z.record(z.string(), z.string()),
  ),
  owner: about("A JSON pointer to the destination's owner.", z.string()),
  repo: about("A JSON pointer to its name, or to `owner/name` if there is no `owner`.", z.string()),
  private: about("A JSON pointer to a value that is true for a private destination.", z.string()),
  ...table,
});

const shim = z.strictObject({
  command: text.check(z.describe("The program's name.")),
  match: z.array(z.string()).check(z.minLength(1), z.describe('Verbs that publish, such as "issue create".')),
  text: about("Flags whose value is published.", texts),
  files: about("Flags whose value is a file that is published.", texts),
  fields: about("Flags that take `key=value` or `key=@file`.", texts),
  values: about("Other flags that take a value.", texts),
  repo: about("Flags whose value is the destination.", texts),
  private: about("Flags that make the destination private.", texts),
  commits: about("Flags that publish the messages of stored commits.", texts),
  stdin: about("Flags that publish the input.", texts),
  unless: about("Flags with which nothing is sent.", texts),
  operands: about("What each operand is. The last repeats.", z.array(z.enum(["text", "file", "repo", "url", "other"]))),
  reader: about("Built-in code that reads the command.", z.enum(["gh-api", "gh-repo", "git-push"])),
  ...table,
});

const override = z.strictObject({
  verdict: about("The new verdict.", z.enum(["off", "deny", "ask", "warn"])),
  command,
});

/** The shape of a policy file. What depends on more than one key is checked in `validate.ts`. */
export const policySchema = z.strictObject({
  version: about("The version of this format.", z.literal(POLICY_VERSION)),
  sets: about("Built-in sets to add to the default ones, or to pin against a project.", texts),
  override: about("Changes to built-in rules or whole sets.", z.record(z.string(), override)),
  rule: about("Rules.", z.array(rule)),
  hook: about("Which MCP tools publish, and where to.", z.array(hook)),
  shim: about("Which commands publish, and where to.", z.array(shim)),
  forge: about(
    "Answers for destinations and names, as globs over host/owner/repo.",
    z.strictObject({ private: about("Not public.", texts), public: about("Public.", texts) }),
  ),
});

/** A policy file that has the right shape. */
export type PolicyFile = z.infer<typeof policySchema>;

/** One way in which data does not fit the schema. */
export type Issue = z.core.$ZodIssue;

/** The schema as JSON Schema, for editors. */
export function jsonSchema(): object {
  return { title: "picket.toml", ...z.toJSONSchema(policySchema, { target: "draft-7" }) };
}

/** The keys that the table at the path may have. */
export function keysAt(path: readonly PropertyKey[]): string[] {
  const descend = (schema: z.core.$ZodType, rest: readonly PropertyKey[]): string[] => {
    const { def } = (schema as z.core.$ZodTypes)._zod;
    if (def.type === "optional") return descend(def.innerType, rest);
    if (def.type === "union") return descend(def.options[typeof rest[0] === "number" ? 1 : 0], rest);
    if (def.type === "array") return descend(def.element, rest.slice(1));
    if (def.type === "record") return descend(def.valueType, rest.slice(1));
    if (def.type !== "object") return [];
    return rest.length === 0 ? Object.keys(def.shape) : descend(def.shape[String(rest[0])], rest.slice(1));
  };
  return descend(policySchema, path);
}
