import { listed, optionValues } from "./arguments.ts";
import { invoke } from "./invoke.ts";
import { type Frame, inside, pathOf, touch } from "./line.ts";
import type { Run } from "./reading.ts";
import { join, originsOf, PLAIN, split, unknown, type Value } from "./value.ts";
import { linesOf } from "./walk.ts";

/** Tests that pick out some files by something other than their name. */
const NARROWING = "-regex -iregex -mtime -mmin -atime -amin -ctime -cmin -newer -newermt -size -user -group -perm " +
  "-empty -inum -samefile -links -lname -xtype";

/** Runs a command with `item` wherever `marker` stands in its words. */
function runFor(command: readonly Value[], marker: string, item: Value, frame: Frame): void {
  const words = command.map((word) =>
    word.text.includes(marker)
      ? { text: word.text.replaceAll(marker, () => item.text), origins: originsOf([word, item]) }
      : word
  );
  frame.line.charge(0, words.reduce((size, word) => size + word.text.length, 0));
  if (words.length > 0) invoke(words, inside(frame, { input: undefined, decisive: false }));
}

/** What one alternative of an expression has selected so far. */
interface Selection {
  names: string[];
  narrowed: boolean;
}

/** Reads `find`. What it finds is written as a glob, such as `./**` followed by `/*.pyc`. */
export function find({ words }: Run, frame: Frame): void {
  const start = words.findIndex(({ text }) => !/^-[HLPEXdsx]$/.test(text));
  const tests = words.findIndex(({ text }, at) => at >= start && /^[-(!]/.test(text));
  const named = words.slice(start, tests < 0 ? undefined : tests);
  const roots = named.length > 0 ? named : [{ text: "." }];
  const expression = tests < 0 ? [] : words.slice(tests);
  const rootsOnly = expression.some(({ text }, at) => text === "-maxdepth" && expression[at + 1]?.text === "0");
  const found = ({ names, narrowed }: Selection): Value[] => {
    frame.line.charge(roots.length * (names.length + 1));
    const leaves = names.length > 0 ? names : [narrowed ? PLAIN : "*"];
    return rootsOnly ? roots : roots.flatMap((root) => leaves.map((leaf) => ({ text: `${root.text}/**/${leaf}` })));
  };
  const print = (selection: Selection): void => frame.out(join([...found(selection), { text: "" }], "\n"), frame);

  let selection: Selection = { names: [], narrowed: false };
  const passed: Selection[] = [];
  let depth = 0, negatedFrom = Infinity, acted = false, pruned = false;
  for (let at = 0; at < expression.length; at++) {
    const test = expression[at].text;
    const negated = listed("! -not", expression[at - 1]?.text ?? "") || depth >= negatedFrom;
    if (test === "(") {
      if (negated) negatedFrom = Math.min(negatedFrom, depth + 1);
      depth++;
    } else if (test === ")") {
      if (--depth < negatedFrom) negatedFrom = Infinity;
    } else if (listed("-name -iname -path -ipath -wholename", test)) {
      const pattern = expression[++at]?.text ?? "";
      const name = test.endsWith("name") && test !== "-wholename" ? pattern : pattern.replace(/^(\.|\*+)\//, "");
      if (!negated && name !== "*") selection.names.push(name);
    } else if (listed(NARROWING, test) || test === "-type" && expression[at + 1]?.text === "l") {
      selection.narrowed ||= !negated;
    } else if (test === "-prune") pruned = true;
    else if (listed("-o -or", test) && depth === 0) {
      if (!pruned) passed.push(selection);
      [selection, pruned] = [{ names: [], narrowed: false }, false];
    } else if (test === "-delete") {
      acted = true;
      for (const item of found(selection)) touch(frame, "delete", pathOf(frame, item), { tree: true });
    } else if (listed("-exec -execdir -ok -okdir", test)) {
      acted = true;
      const command: Value[] = [];
      while (++at < expression.length && !listed("; +", expression[at].text)) command.push(expression[at]);
      for (const item of found(selection)) runFor(command, "{}", item, frame);
    } else if (listed("-print -print0", test)) {
      acted = true;
      print(selection);
    } else if (listed("-printf -ls", test)) {
      acted = true;
      frame.out(unknown(), frame);
    }
  }
  if (!acted) [...passed, selection].forEach(print);
}

/** Reads `fd PATTERN PATH --exec COMMAND`. */
export function fd(run: Run, frame: Frame): void {
  const at = run.words.findIndex(({ text }) => listed("-x -X --exec --exec-batch", text));
  const own = at < 0 ? run.operands : run.operands.filter((word) => run.words.slice(0, at).includes(word));
  const [pattern, root = { text: "." }] = own;
  const name = pattern?.text.replace(/[\\^$]/g, "").replace(/^\.\*?$/, "");
  const item = { text: `${root.text}/**/${name || (optionValues(run, "-e --extension").length > 0 ? PLAIN : "*")}` };
  if (at < 0) return frame.out(item, frame);
  runWith(run.words.slice(at + 1), "{}", [item], frame);
}

function runWith(command: readonly Value[], marker: string, items: readonly Value[], frame: Frame): void {
  const marked = command.some((word) => word.text.includes(marker)) ? command : [...command, { text: marker }];
  for (const item of items) runFor(marked, marker, item, frame);
}

/** Reads `xargs`. */
export function xargs(run: Run, frame: Frame): void {
  const input = optionValues(run, "-a --arg-file").length > 0 ? unknown() : run.input ?? unknown();
  const command = run.operands.length > 0 ? run.operands : [{ text: "echo" }];
  const replace = run.options.findLast((option) => listed("-I -i -J --replace", option.name));
  if (replace) return linesOf(input).forEach((item) => runFor(command, replace.value?.text || "{}", item, frame));
  invoke([...command, ...split(input, /[\s\0]+/)], inside(frame, { input: undefined }));
}

/** Reads GNU `parallel`, which gives its command to a shell. */
export function parallel(run: Run, frame: Frame): void {
  const at = run.operands.findIndex(({ text }) => text === ":::");
  const items = at < 0 ? linesOf(run.input ?? unknown()) : run.operands.slice(at + 1);
  const script = join(run.operands.slice(0, at < 0 ? undefined : at), " ");
  const marked = script.text.includes("{}") ? script : join([script, { text: " {}" }]);
  runWith([{ text: "sh" }, { text: "-c" }, marked], "{}", items, frame);
}
