import { zipSync } from "npm:fflate@0.8.4";
import { createTarGzip } from "npm:nanotar@0.3.0";

/** A file in an archive. */
export interface Member {
  readonly name: string;
  readonly data: Uint8Array;
  readonly mode: number;
}

/** Writes the members as a zip file or a gzipped tar file, as the path's ending says. */
export async function writeArchive(path: string, members: readonly Member[]): Promise<void> {
  const bytes = path.endsWith(".zip")
    ? zipSync(Object.fromEntries(members.map(({ name, data }) => [name, data])))
    : await createTarGzip(members.map(({ name, data, mode }) => (
      { name, data, attrs: { mode: mode.toString(8), uid: 0, gid: 0 } }
    )));
  await Deno.writeFile(path, bytes);
}

/** Lists every archive of the folder in its `SHA256SUMS`, as `sha256sum` would. With no archive there is no list. */
export async function writeChecksums(folder: string): Promise<void> {
  const names = Array.from(Deno.readDirSync(folder), ({ name }) => name).sort();
  let lines = "";
  for (const name of names.filter((name) => /^picket-.*\.(tar\.gz|zip)$/.test(name))) {
    const digest = await crypto.subtle.digest("SHA-256", await Deno.readFile(`${folder}/${name}`));
    lines += `${new Uint8Array(digest).toHex()}  ${name}\n`;
  }
  if (lines) await Deno.writeTextFile(`${folder}/SHA256SUMS`, lines);
  else if (names.includes("SHA256SUMS")) await Deno.remove(`${folder}/SHA256SUMS`);
}
