// Windows has many spellings for one path: VS Code writes `c:\`, and a shell `C:\`.
import { posix, win32 } from "node:path";

const IS_WINDOWS = process.platform === "win32";

/** The spelling that a path gets where it enters Krait. */
export function canonical(path: string, windows = IS_WINDOWS): string {
  return windows ? win32.normalize(path).replace(/^[a-z]:/, (drive) => drive.toUpperCase()) : posix.normalize(path);
}

/** Of canonical paths, one of which a user has typed. */
export function samePath(a: string, b: string, windows = IS_WINDOWS): boolean {
  return windows ? a.toLowerCase() === b.toLowerCase() : a === b;
}

/** The other files of the groups that have this one. */
export function partnersIn(groups: readonly (readonly string[])[], file: string, windows = IS_WINDOWS): string[] {
  const isOwn = (each: string) => samePath(each, file, windows);
  return [...new Set(groups.filter((group) => group.some(isOwn)).flat())].filter((each) => !isOwn(each));
}
