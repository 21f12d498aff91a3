import { homeFolder } from "./folders.ts";
import { baseName, below, isAbsolute, parent, resolve } from "./paths.ts";
import { expandBraces, hasWildcard, matchSequence, wildcard } from "./wildcard.ts";
import type { World } from "./world.ts";

/** What a policy's globs are relative to. */
export interface Place {
  readonly project: string;
  readonly world: World;
}

const MOST_FILES = 1000;

function matchSegments(pattern: readonly string[], path: readonly string[]): boolean {
  const step = (at: number, item: number): number => wildcard(pattern[at], path[item]) ? at + 1 : -1;
  return matchSequence(pattern.length, path.length, (at) => pattern[at] === "**", step);
}

/** Matches a whole path, without regard to letter case: `**` crosses folders, and `*` does not. */
export function matchGlob(glob: string, path: string): boolean {
  const segments = path.toLowerCase().split("/");
  return expandBraces(glob.toLowerCase()).some((one) => matchSegments(one.split("/"), segments));
}

/** The folder that a glob starts from, and the rest of it. No folder means that it may start anywhere. */
function anchor(glob: string, { project, world }: Place): [folder: string | undefined, rest: string] | undefined {
  const [first, ...rest] = glob.replace(/\/$/, "").split("/");
  if (first === "~") return [homeFolder(world), rest.join("/")];
  if (first[0] === "$" && rest.length > 0) {
    const folder = world.env(first.slice(1));
    return folder === undefined ? undefined : [resolve(project, folder), rest.join("/")];
  }
  if (isAbsolute(glob)) return [resolve("/", `${first}/`), rest.join("/")];
  if (first === "**" || rest.length === 0) return [undefined, ["**", first, ...rest].join("/")];
  const ups = glob.split("/").findIndex((segment) => segment !== "." && segment !== "..");
  return [resolve(project, glob.split("/").slice(0, ups).join("/")), [first, ...rest].slice(ups).join("/")];
}

function covers(glob: string, path: string, place: Place, tree: boolean): boolean {
  const anchored = anchor(glob, place);
  if (!anchored) return false;
  const [folder, rest] = anchored;
  const relative = below(folder ?? place.project, path);
  if (folder !== undefined && relative === undefined) return false;
  const pattern = rest.toLowerCase().split("/").filter((segment) => segment !== "");
  const segments = (relative ?? path).toLowerCase().split("/").filter((segment) => segment !== "");
  // A glob that ends in a plain name covers a folder of that name whole. Outside the project, a bare name covers
  // only itself, or `build` would match all of /build/x.
  const whole = !hasWildcard(pattern.at(-1) ?? "") && (relative !== undefined || glob.includes("/"));
  if (matchSegments(whole ? [...pattern, "**"] : pattern, segments)) return true;
  const start = pattern.slice(0, segments.length);
  return tree && segments.length > 0 && !start.includes("**") && matchSegments(start, segments);
}

/**
 * Whether a policy's globs cover a path. A glob with `!` in front takes paths out again. With `tree`, the path stands
 * for all that is in it.
 */
export function globsCover(globs: readonly string[], path: string, place: Place, tree = false): boolean {
  const name = path.toLowerCase();
  const hit = (glob: string, tree: boolean): boolean =>
    expandBraces(glob).some((one) => (tree || mayCover(one, name)) && covers(one, path, place, tree));
  return globs.some((glob) => glob[0] !== "!" && hit(glob, tree)) &&
    !globs.some((glob) => glob[0] === "!" && hit(glob.slice(1), false));
}

/** A quick test that spares most globs the full one: the plain text at the end of a glob must occur in the path. */
function mayCover(glob: string, lowerPath: string): boolean {
  let start = glob.length;
  while (start > 0 && !"/*?]~".includes(glob[start - 1])) start--;
  return lowerPath.includes(glob.slice(start).toLowerCase());
}

/** The files on disk that a path with wildcards stands for, as a shell would list them. It does not follow `**`. */
export function expandOnDisk(path: string, world: World): string[] {
  if (!hasWildcard(path) || path.includes("**") || path.length > 4096) return [];
  const pattern = baseName(path);
  const folders = hasWildcard(parent(path)) ? expandOnDisk(parent(path), world) : [parent(path)];
  const found: string[] = [];
  for (const folder of folders) {
    for (const name of world.list(folder)) {
      if ((name[0] !== "." || pattern[0] === ".") && wildcard(pattern, name)) found.push(resolve(folder, `./${name}`));
    }
    if (found.length >= MOST_FILES) break;
  }
  return found.slice(0, MOST_FILES);
}

/** The path with links resolved as far as it exists. */
export function followLinks(path: string, world: World): string {
  // No file system takes a longer path, and walking one up would cost the square of its length.
  if (path.length > 4096) return path;
  const real = world.realPath(path);
  if (real !== undefined || parent(path) === path) return real ?? path;
  return resolve(followLinks(parent(path), world), `./${baseName(path)}`);
}

/** The paths to hold against a policy's globs for one that an agent wrote: itself, its matches, and their targets. */
export function candidates(path: string, { project, world }: Place): string[] {
  // A pattern also stands for files that are not there yet, so its shortest matches are tried too.
  const samples = (one: string): string[] =>
    hasWildcard(one) ? [one.replaceAll("**/", "").replaceAll("*", ""), ...expandOnDisk(one, world)] : [];
  const written = expandBraces(path).flatMap((one) => [one, ...samples(one).filter((sample) => !sample.endsWith("/"))]);
  const targets = written.map((one) => {
    const real = followLinks(one, world);
    if (real === one) return one;
    // The project or the home may itself lie behind a link, and globs start from them as they are spelled.
    const root = [project, homeFolder(world)].find((root) => below(followLinks(root, world), real) !== undefined);
    return root ? resolve(root, `./${below(followLinks(root, world), real)}`) : real;
  });
  return [...new Set([...written, ...targets])];
}
