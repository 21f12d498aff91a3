/** Decodes UTF-8, or the UTF-16 that Windows PowerShell writes, and drops the BOM. */
export function decodeText(bytes: Uint8Array): string {
  const mark = bytes[0] << 8 | bytes[1];
  return new TextDecoder(mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8").decode(bytes);
}

/** The chunks as one array. */
export function concat(chunks: readonly Uint8Array[]): Uint8Array {
  if (chunks.length === 1) return chunks[0];
  const all = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    all.set(chunk, at);
    at += chunk.length;
  }
  return all;
}

function writeLine(stream: { writeSync(bytes: Uint8Array): number }, text: string): void {
  const bytes = new TextEncoder().encode(`${text}\n`);
  for (let at = 0; at < bytes.length;) {
    try {
      at += stream.writeSync(bytes.subarray(at));
    } catch (error) {
      // A full non-blocking pipe drains. Any other failure means that nobody is listening.
      if (!(error instanceof Deno.errors.WouldBlock)) return;
    }
  }
}

/** Prints a line on stdout. */
export function print(text: string): void {
  writeLine(Deno.stdout, text);
}

/** Prints a line on stderr. */
export function printError(text: string): void {
  writeLine(Deno.stderr, text);
}
