import { hasOption, listed, optionValues, parseArguments } from "./arguments.ts";
import { useFiles } from "./files.ts";
import { runFile, runShellCode } from "./interpreters.ts";
import { cwdOf, folderOf, type Frame, inside, pathOf } from "./line.ts";
import { programName, programNamed } from "./programs/mod.ts";
import type { Wrapping } from "./programs/program.ts";
import type { Run } from "./reading.ts";
import { ELSEWHERE, hasUnknown, join, unknown, type Value } from "./value.ts";

function unwrap(run: Run, wraps: Wrapping, operands: readonly Value[], outer: Frame): void {
  let command = operands.slice(wraps.skip);
  // These two run their command in the same shell.
  const scope = listed("command builtin", run.program) ? outer.scope : outer.scope.child(wraps.remote);
  const frame = inside(outer, { scope, remote: outer.remote || wraps.remote === true });
  if (wraps.remote) scope.set("PWD", [{ text: ELSEWHERE }]);
  const end = command.findIndex((word) => !/^(\w+=|--?$)/.test(word.text));
  const assignments = [...optionValues(run, wraps.env), ...command.slice(0, end < 0 ? undefined : end)];
  command = end < 0 ? [] : command.slice(end);
  for (const { text, origins } of assignments) {
    const at = text.indexOf("=");
    if (at > 0) scope.set(text.slice(0, at), [{ text: text.slice(at + 1), origins }], true);
  }
  const [script] = optionValues(run, wraps.script);
  if (script) runShellCode(run, script, frame, wraps.joins);
  else if (command.length > 0 && wraps.joins) runShellCode(run, join(command, " "), frame, wraps.joins);
  else if (command.length > 0) invoke(command, frame);
  else if (run.input && (wraps.shell === true || hasOption(run, wraps.shell))) {
    runShellCode(run, run.input, { ...frame, input: undefined }, wraps.joins);
  } else frame.out(unknown(...run.program === "env" ? scope.get("-environment") ?? [] : []), frame);
}

/** Reads the start of a program, and whatever it starts in turn. */
export function invoke(words: readonly Value[], outer: Frame): void {
  const [name, ...args] = words;
  const { line, scope } = outer;
  const program = programName(name.text);
  const known = programNamed(program, args, outer.dialect);
  const { grammar, verbCount, ...parsed } = parseArguments(args, known);
  let frame = outer;
  for (const { name, value, global } of parsed.options) {
    if (!value || !(listed(grammar.chdir, name) || global && listed(known.chdir, name))) continue;
    const folder = folderOf(frame, value);
    if (frame === outer) frame = { ...frame, scope: scope.child() };
    frame.scope.set("PWD", [{ text: folder }]);
  }
  const index = line.runs.length;
  const { input, remote, decisive, span } = frame;
  const env = (name: string): Value | undefined => scope.exported(name, index);
  const run: Run = { ...parsed, program, words: args, cwd: cwdOf(frame), input, remote, decisive, span, index, env };
  line.charge(words.length);
  line.runs.push(run);

  const operands = parsed.operands.slice(verbCount);
  const { wraps, files } = grammar;
  const code = grammar.code ?? (wraps || files ? undefined : known.code);
  if (hasUnknown(name.text)) run.code = name;
  if (parsed.dry) frame.out(unknown(), frame);
  else if (name.text.includes("/") && line.wrote(pathOf(frame, name))) runFile(run, name, args, frame);
  else if (code) code(run, frame, operands);
  else if (files) useFiles(run, files, operands, frame);
  else if (wraps && !hasOption(run, wraps.unless) && (!wraps.only || listed(wraps.only, operands[0]?.text ?? ""))) {
    unwrap(run, wraps, operands, frame);
  } else frame.out(unknown(), frame);
}
