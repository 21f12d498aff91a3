import type { Value } from "./value.ts";

/** How a program reads its arguments. Lists of options are strings with spaces between the names. */
export interface Grammar {
  /** Options that take a value. */
  readonly values?: string;
  /** Options that take a value before or after any verb. */
  readonly globals?: string;
  /** Options whose value, if any, is attached, as in `-i.bak`. */
  readonly attached?: string;
  /** Options that take two values. */
  readonly pairs?: string;
  /** Long options that may be shortened. */
  readonly abbreviated?: string;
  /** Options that make it do nothing. A subcommand without its own has the program's. */
  readonly dry?: string;
  /** Without a style, `-ab` is two options. */
  readonly style?: "single-dash" | "powershell" | "cmd";
  /** Options end once it has more operands than this. */
  readonly optionsEnd?: number;
  /** Set if its first operand is a subcommand. Keys are lists of names. */
  readonly verbs?: Readonly<Record<string, this>>;
}

/** One option, out of its cluster. */
export interface Option {
  readonly name: string;
  readonly value?: Value;
  /** The word that held it. */
  readonly word: string;
  /** It came before the subcommand. */
  readonly global: boolean;
  /** The operand right after it, which is its value if the grammar just does not know. */
  readonly nextOperand?: number;
}

/** A program's arguments, sorted. */
export interface Arguments {
  readonly options: readonly Option[];
  /** Subcommands included. */
  readonly operands: readonly Value[];
  /** How many operands came before `--`, if there was one. */
  readonly dashes?: number;
  /** Its first operand is a subcommand. */
  readonly hasVerbs: boolean;
  /** It would only print help, or what it would do. */
  readonly dry: boolean;
}

const lists = new Map<string, string[]>();

/** The names in a list. */
function namesIn(list = ""): readonly string[] {
  let names = lists.get(list);
  if (!names) lists.set(list, names = list.split(" ").filter((name) => name !== ""));
  return names;
}

/** Whether the list holds the name. */
export function listed(list: string | undefined, name: string): boolean {
  return list !== undefined && list.includes(name) && namesIn(list).includes(name);
}

const indexes = new WeakMap<object, Map<string, unknown>>();

/** The entry of a table whose key lists the name. */
export function entryFor<T>(table: Readonly<Record<string, T>>, name: string): T | undefined {
  let found = indexes.get(table);
  if (!found) indexes.set(table, found = new Map());
  if (found.has(name)) return found.get(name) as T;
  // Only names that are in the table are remembered, so the memory is bounded by the table.
  for (const key in table) if (listed(key, name)) return found.set(name, table[key]).get(name) as T;
}

/** Whether one of the listed options was given. */
export function hasOption(args: Pick<Arguments, "options">, list: string | undefined): boolean {
  return args.options.some((option) => listed(list, option.name));
}

/** The values of the listed options, in order. */
export function optionValues(args: Pick<Arguments, "options">, list: string | undefined): Value[] {
  return args.options.flatMap((option) => option.value && listed(list, option.name) ? [option.value] : []);
}

function isOption(text: string, style: Grammar["style"]): boolean {
  return style === "cmd" ? /^(\/\/?[a-z?](:[^\s/]*)?){1,16}$/i.test(text) : text[0] === "-" && text.length > 1;
}

/** The options in one word, each with the value that is attached to it. */
function unpack(
  text: string,
  style: Grammar["style"],
  { abbreviated, attached }: Grammar,
  takesValue: (name: string) => boolean,
): [string, string?][] {
  if (style === "cmd") return text.toLowerCase().split("/").filter(Boolean).map((flag) => [`/${flag[0]}`]);
  if (style || text[1] === "-") {
    const at = text.indexOf(style === "powershell" ? ":" : "=");
    let name = at < 0 ? text : text.slice(0, at);
    if (style === "powershell") name = name.toLowerCase();
    if (style === "single-dash") name = name.replace(/^--/, "-");
    if (!listed(abbreviated, name) && !takesValue(name) && (style || name.length > 3)) {
      name = namesIn(abbreviated).find((long) => long.startsWith(name)) ?? name;
    }
    return [at < 0 ? [name] : [name, text.slice(at + 1)]];
  }
  if (takesValue(text)) return [[text]];
  const options: [string, string?][] = [];
  // No real cluster is longer than the alphabet twice.
  for (let at = 1; at < Math.min(text.length, 64); at++) {
    const name = `-${text[at]}`;
    if (at + 1 < text.length && (takesValue(name) || listed(attached, name) || text[at + 1] === "=")) {
      return [...options, [name, text.slice(text[at + 1] === "=" ? at + 2 : at + 1)]];
    }
    options.push([name]);
  }
  return options;
}

/** Sorts words into options and operands. Also returns the grammar of the last subcommand, and how many there were. */
export function parseArguments<G extends Grammar>(
  words: readonly Value[],
  program: G,
): Arguments & { grammar: Partial<G>; verbCount: number } {
  const options: Option[] = [];
  const operands: Value[] = [];
  let grammar: Partial<G> = program;
  let dry = words.length === 1 && words[0].text === "--version";
  let verbCount = 0, dashes: number | undefined, ended = false;
  const takesValue = (name: string): boolean =>
    listed(grammar.values, name) || listed(program.globals, name) || listed(grammar.pairs, name);
  for (let at = 0; at < words.length; at++) {
    const word = words[at];
    const style = grammar.style ?? program.style;
    if (!ended && word.text === "--") {
      [ended, dashes] = [true, operands.length];
    } else if (ended || !isOption(word.text, style)) {
      const verbs = operands.length === verbCount ? grammar.verbs : undefined;
      const verb = verbs && entryFor(verbs, word.text);
      if (verb) [grammar, verbCount] = [verb as G, verbCount + 1];
      else if (verbs && grammar.optionsEnd === undefined) grammar = {};
      operands.push(word);
      ended ||= operands.length - verbCount > (grammar.optionsEnd ?? Infinity);
    } else {
      for (const [name, attached] of unpack(word.text, style, grammar, takesValue)) {
        const value = attached !== undefined ? { ...word, text: attached } : takesValue(name) ? words[++at] : undefined;
        if (listed(grammar.pairs, name)) at++;
        const nextOperand = !value && words[at + 1]?.text[0] !== "-" ? operands.length : undefined;
        options.push({ name, value, word: word.text, global: operands.length === 0, nextOperand });
        const on = !value || !/^(\$?false|none)$/i.test(value.text);
        dry ||= on && (listed("--help -help /?", name) || listed(grammar.dry ?? program.dry, name));
      }
    }
  }
  return { options, operands, dashes, dry, hasVerbs: program.verbs !== undefined, grammar, verbCount };
}
