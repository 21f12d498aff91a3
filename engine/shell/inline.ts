import { homeFolder } from "../folders.ts";
import { entryFor } from "./arguments.ts";
import { contentsOf } from "./files.ts";
import { invoke } from "./invoke.ts";
import { cwdOf, type Frame, pathOf, touch, writer } from "./line.ts";
import { unknown } from "./value.ts";
import { walkScript } from "./walk.ts";

/** The languages whose plain cases are understood. */
export type Language = "python" | "javascript";

type Effect = "run" | "open" | "read" | "write" | "delete" | "delete-tree";

/** What a function does with its first argument, or a `Path` method with its path. */
const CALLS: Readonly<Record<string, Effect>> = {
  "system popen run call check_call check_output Popen getoutput exec execSync execFile execFileSync spawn spawnSync":
    "run",
  "open": "open",
  "read_text read_bytes readFile readFileSync readTextFile readTextFileSync dotenv_values": "read",
  "write_text write_bytes writeFile writeFileSync appendFileSync writeTextFile writeTextFileSync": "write",
  "remove unlink unlinkSync rm rmSync rmdirSync removeSync": "delete",
  "rmtree": "delete-tree",
};

const STRING = String.raw`"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^])*'`;
const TOKENS: Readonly<Record<Language, string>> = {
  python: String.raw`#.*|[rbfu]{0,2}(?:"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|${STRING})|\w+|\n|\S`,
  javascript: String.raw`//.*|/\*[^]*?(?:\*/|$)|${STRING}|\x60[^\x60]*\x60|[\w$]+|\n|\S`,
};

/** A program as tokens, with the variables that hold plain paths. */
class Program {
  readonly variables = new Map<string, string>();

  constructor(readonly tokens: readonly string[], readonly frame: Frame) {}

  /** The arguments inside the bracket at `open`, each as a range of tokens. Only short lists are plain cases. */
  argumentsAt(open: number): [number, number][] {
    const found: [number, number][] = [];
    for (let at = open + 1, start = at, depth = 0; at < Math.min(this.tokens.length, open + 200); at++) {
      const token = this.tokens[at];
      if ("([{".includes(token)) depth++;
      else if (depth > 0 && ")]}".includes(token)) depth--;
      else if (depth === 0 && ",)]}".includes(token)) {
        if (at > start) found.push([start, at]);
        if (token !== ",") break;
        start = at + 1;
      }
    }
    return found;
  }

  /** The text of an expression made of literals, known variables, the home folder and the usual path helpers. */
  text([start, end]: readonly [number, number]): string | undefined {
    const home = homeFolder(this.frame.line.place.world);
    let text: string | undefined, separator = "";
    for (let at = start; at < end; at++) {
      const token = this.tokens[at];
      const quoted = /^(\w{0,2})("""|'''|["'`])([^]*)\2$/.exec(token);
      if (quoted && (quoted[1].includes("f") || quoted[2] === "`") && quoted[3].includes("{")) return undefined;
      let piece = quoted?.[3].replace(/\\n/g, "\n").replace(/\\(["'\\])/g, "$1").replace(/^~(?=\/|$)/, () => home);
      if (/^(home|homedir|HOME)$/.test(piece ?? token)) piece = home;
      else if (/^(cwd|getcwd)$/.test(token)) piece = cwdOf(this.frame);
      else if (quoted && /^(node:)?(os|path)$/.test(quoted[3]) && this.tokens[at - 2] === "require") continue;
      piece ??= this.variables.get(token);
      if (piece !== undefined) text = text === undefined ? piece : text + separator + piece;
      else if (token === "+" || token === "/" || token === ",") separator = token === "+" ? "" : "/";
      else if (
        !/^([.()[\]\n]|os|path|pathlib|Path|join|resolve|expanduser|environ|getenv|process|env|require|str|split)$/
          .test(token)
      ) {
        return undefined;
      }
    }
    return text !== undefined && text.length <= 4096 ? text : undefined;
  }

  /** The expression that ends just before `end`: a name, or a call such as `Path("x")`. */
  receiver(end: number): string | undefined {
    const start = this.tokens[end - 1] === ")" ? this.tokens.slice(Math.max(0, end - 24), end).lastIndexOf("Path") : -1;
    return this.text([start < 0 ? end - 1 : Math.max(0, end - 24) + start, end]);
  }

  /** The words of a list such as `["git", "status"]`, with unknown ones where it is not plain. */
  list([start]: readonly [number, number]): { text: string }[] | undefined {
    if (this.tokens[start] !== "[") return undefined;
    return this.argumentsAt(start).map((item) => ({ text: this.text(item) ?? unknown().text }));
  }
}

function runCommand(program: Program, [first, second]: [number, number][], frame: Frame): void {
  const text = program.text(first);
  const rest = second && program.list(second);
  const words = program.list(first) ?? (text !== undefined && rest ? [{ text }, ...rest] : undefined);
  const inner = { ...frame, scope: frame.scope.child(true), nested: true, decisive: false, input: undefined };
  if (words?.length) invoke(words, inner);
  else if (text !== undefined) walkScript({ text }, inner, "posix");
}

/** Reads the plain cases of an inline program: those that run a command or open a file named in its own text. */
export function readInline(code: string, language: Language, printsResult: boolean, frame: Frame): void {
  const tokens = (code.match(new RegExp(TOKENS[language], "g")) ?? []).filter((token) => !/^(#|\/[/*])/.test(token));
  const program = new Program(tokens, frame);
  tokens.forEach((token, at) => {
    if (tokens[at + 1] === "=" && tokens[at + 2] !== "=" && !"(,.".includes(tokens[at - 1] ?? " ")) {
      const end = tokens.slice(at, at + 60).findIndex((next) => next === "\n" || next === ";");
      const value = program.text([at + 2, end < 0 ? Math.min(tokens.length, at + 60) : at + end]);
      if (value === undefined) program.variables.delete(token);
      else program.variables.set(token, value);
    }
    let effect = tokens[at + 1] === "(" ? entryFor(CALLS, token) : undefined;
    if (!effect) return;
    const args = program.argumentsAt(at + 1);
    const owner = tokens[at - 1] === "." ? tokens[at - 2] : undefined;
    if (effect === "run") {
      const launcher = language === "python"
        ? /^(os|subprocess|sp|\))$/.test(owner ?? "os")
        : token !== "exec" || /^(cp|child_process|\))$/.test(owner ?? "cp");
      return launcher && args.length > 0 ? runCommand(program, args, frame) : undefined;
    }
    const receiver = owner && language === "python" ? program.receiver(at - 1) : undefined;
    const text = receiver ?? (args[0] && program.text(args[0]));
    if (!text || token === "remove" && language === "python" && owner !== "os") return;
    const rest = tokens.slice(args[receiver ? 0 : 1]?.[0] ?? at, args.at(-1)?.[1] ?? at).join("");
    if (effect === "open") effect = /^(mode=)?["'][^"']{0,2}[wax+]/.test(rest) ? "write" : "read";
    if (effect === "write") writer(frame, { text })(unknown(), frame);
    else if (effect !== "read") {
      touch(frame, "delete", pathOf(frame, { text }), {
        tree: effect === "delete-tree" || rest.includes("recursive:true"),
      });
    } else if (printsResult || prints(tokens, at)) frame.out(unknown(contentsOf({ text }, frame)), frame);
  });
}

/** Whether what is read at `at` looks printed: inside a print, or in a short program that prints after it. */
function prints(tokens: readonly string[], at: number): boolean {
  const near = tokens.length > 80 ? tokens.slice(Math.max(0, at - 6), at) : tokens;
  return near.some((token) => /^(print|pprint|log|stdout)$/.test(token)) &&
    !near.some((token) => /^(len|length|keys)$/.test(token));
}
