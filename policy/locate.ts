/** The way to a value in a TOML document: keys, and positions in lists. */
export type Path = readonly PropertyKey[];

/** A place in a file, counted from 1. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

const TOKEN = /#.*|"""(?:[^\\]|\\[^])*?"{3,5}|'''[^]*?'{3,5}|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[\w+:-]+|\n|\S/g;

/** Finds where the keys and values of a valid TOML document stand, which the parser does not tell. */
export function locator(text: string): (path: Path, part?: "key" | "value") => Position {
  const tokens = Array.from(text.matchAll(TOKEN)).filter(([token]) => token[0] !== "#");
  const offsets = new Map<string, { key: number; value: number }>();
  const lengths = new Map<string, number>();
  const name = (path: Path): string => path.join("\0");
  let at = 0;
  const peek = (): string | undefined => tokens[at]?.[0];
  const offset = (): number => tokens[at]?.index ?? text.length;

  function note(path: Path, key: number, value = key): void {
    if (!offsets.has(name(path))) offsets.set(name(path), { key, value });
  }

  /** Reads a dotted key. In a header, a name that is a list of tables means its last table so far. */
  function readKey(base: Path, header: boolean): Path {
    const path = [...base];
    for (;; at++) {
      const start = offset();
      path.push(tokens[at++]?.[0].replace(/^["']|["']$/g, "") ?? "");
      note(path, start, peek() === "=" ? tokens[at + 1]?.index : start);
      if (peek() !== ".") return path;
      if (header && lengths.has(name(path))) path.push(lengths.get(name(path))! - 1);
    }
  }

  function readPair(base: Path): void {
    const path = readKey(base, false);
    at++;
    readValue(path);
  }

  function readValue(path: Path): void {
    const opening = tokens[at++]?.[0];
    if (opening !== "[" && opening !== "{") {
      while (at < tokens.length && !",]}\n".includes(tokens[at][0])) at++;
      return;
    }
    for (let index = 0; at < tokens.length && peek() !== "]" && peek() !== "}";) {
      if (peek() === "," || peek() === "\n") at++;
      else if (opening === "{") readPair(path);
      else {
        note([...path, index], offset());
        readValue([...path, index++]);
      }
    }
    at++;
  }

  for (let table: Path = []; at < tokens.length;) {
    if (peek() === "\n" || peek() === "]") at++;
    else if (peek() !== "[") readPair(table);
    else {
      const start = offset();
      const repeats = tokens[++at]?.[0] === "[";
      if (repeats) at++;
      table = readKey([], true);
      if (!repeats) continue;
      const index = lengths.get(name(table)) ?? 0;
      lengths.set(name(table), index + 1);
      note(table = [...table, index], start);
    }
  }

  const starts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  return (path, part = "value") => {
    // A key that is missing is reported at the table that lacks it.
    const nearest = path.map((_, up) => offsets.get(name(path.slice(0, path.length - up)))).find(Boolean);
    const found = nearest?.[part] ?? 0;
    let line = 0;
    for (let step = 1 << 20; step > 0; step >>= 1) if (starts[line + step] <= found) line += step;
    return { line: line + 1, column: found - starts[line] + 1 };
  };
}
