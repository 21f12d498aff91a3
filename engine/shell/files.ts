import { baseName, resolve } from "../paths.ts";
import { hasOption, optionValues } from "./arguments.ts";
import { type Frame, pathOf, touch, writer } from "./line.ts";
import type { FileUse } from "./programs/program.ts";
import type { Run } from "./reading.ts";
import { join, split, UNKNOWN, unknown, type Value } from "./value.ts";
import { linesOf } from "./walk.ts";

function given(run: Run, options: true | string | undefined): boolean {
  return options === true || hasOption(run, options);
}

/** What a run finds in the file that a word names. */
export function contentsOf(word: Value, frame: Frame): Value {
  if (word.text === "-" || word.text === "/dev/stdin") return frame.input ?? unknown();
  return word.text === "/dev/null" ? { text: "" } : frame.line.contents(pathOf(frame, word));
}

function transfer(run: Run, moves: boolean, files: readonly Value[], frame: Frame): void {
  const [folder] = optionValues(run, "-t --target-directory");
  const target = folder ?? optionValues(run, "-destination -newname")[0] ?? files.at(-1);
  const sources = files.at(-1) === target ? files.slice(0, -1) : files;
  if (!target || sources.length === 0) return;
  const intoFolder = folder || sources.length > 1 || /(^|\/)\.{0,2}$/.test(target.text) ||
    frame.line.place.world.stat(pathOf(frame, target))?.kind === "folder";
  for (const source of sources) {
    const from = pathOf(frame, source);
    const name = source.text.endsWith("/.") ? "." : baseName(from);
    const to = intoFolder ? { text: `${target.text}/${name}` } : target;
    const contents = contentsOf(source, frame);
    writer(frame, to, hasOption(run, "-n --no-clobber -i"))(contents, frame);
    if (moves) touch(frame, "delete", from, { tree: true, moved: true });
  }
}

function print(run: Run, use: FileUse, files: readonly Value[], frame: Frame): Value {
  if (use.downloads) return { text: UNKNOWN, origins: [{ kind: "download" }] };
  if (!use.prints || hasOption(run, use.quiet)) return unknown();
  if (use.keysOnly?.test(run.words.slice(0, 8).map((word) => word.text.slice(0, 200)).join(" "))) return unknown();
  const contents = join((files.length > 0 ? files : [{ text: "-" }]).map((file) => contentsOf(file, frame)));
  // The whole stands in for a part of it: whatever is true of no line of the whole is true of no line of the part.
  return use.prints === "changed" ? unknown(contents) : contents;
}

/** Reads what a program does to files, from its entry in the table. */
export function useFiles(run: Run, use: FileUse, operands: readonly Value[], frame: Frame): void {
  // macOS has `sed -i ''`.
  const named = operands.filter((word, at) => word.text !== "" || at === 0 && !hasOption(run, "-i"));
  let files = [...optionValues(run, use.options), ...named.slice(hasOption(run, use.skipUnless) ? 0 : use.skip)]
    .filter((word) => word.text !== "");
  // PowerShell pipes paths into a command.
  if (files.length === 0 && use.deletes && frame.dialect !== "posix" && run.input) files = linesOf(run.input);
  const tree = given(run, use.recursive);

  if (use.transfers) return transfer(run, use.transfers === "move", files, frame);
  if (use.deletes) {
    for (const file of files) touch(frame, "delete", pathOf(frame, file), { tree: tree || file.text.includes("**") });
    return;
  }
  if (given(run, use.writes)) {
    for (const file of files) writer(frame, file)(unknown(contentsOf(file, frame), run.input), frame);
    return;
  }
  const printed = print(run, use, files, frame);
  const outputs = optionValues(run, use.output);
  for (const output of outputs) writer(frame, output)(printed, frame);
  if (outputs.length === 0) frame.out(printed, frame);
}

/** `tee` copies its input to its files and to its output. */
export function tee(run: Run, frame: Frame): void {
  const input = run.input ?? unknown();
  for (const file of run.operands) writer(frame, file, hasOption(run, "-a --append"))(input, frame);
  frame.out(input, frame);
}

/** `dd` names its files as `if=` and `of=`. */
export function dd(run: Run, frame: Frame): void {
  const [from, to] = ["if=", "of="].map((key) => {
    const word = run.operands.findLast(({ text }) => text.startsWith(key));
    return { text: word?.text.slice(key.length) ?? "-" };
  });
  const contents = contentsOf(from, frame);
  writer(frame, to)(contents, frame);
}

/** With `--delete`, `rsync` removes whatever the source lacks from the destination. */
export function rsync(run: Run, frame: Frame): void {
  const [target, ...sources] = run.operands.toReversed();
  if (sources.length === 0) return;
  const [, host, place] = /^([^/]{2,}?:)?(.*)$/s.exec(target.text)!;
  if (!host) transfer({ ...run, options: [] }, false, run.operands, frame);
  if (host || !run.options.some((option) => option.name.startsWith("--del"))) return;
  for (const source of sources) {
    // Without a trailing slash, the source folder is mirrored inside the destination.
    const inner = /(^|\/)\.?$/.test(source.text) ? "" : baseName(source.text);
    touch(frame, "delete", pathOf(frame, { text: `${place}/${inner}` }), { tree: true });
  }
}

/** `wget` and `curl -O` save a download under the last name in its address. */
export function download(run: Run, frame: Frame): void {
  const wget = run.program === "wget";
  const output = wget ? "-O --output-document" : "-o --output -outfile";
  const saves = wget ? !hasOption(run, output) : hasOption(run, "-O --remote-name");
  const names = run.operands.map((url) => ({
    text: baseName(resolve("/", split(url, /[?#]/)[0]?.text)) || "index.html",
  }));
  const options = saves ? names.map((value) => ({ name: "-O", value, word: "-O", global: false })) : run.options;
  useFiles({ ...run, options }, { downloads: true, output: saves ? "-O" : output }, [], frame);
}
