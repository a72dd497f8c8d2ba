// The settings as the server gets them. It runs outside the workspace, so no name of a program can lead there by itself.
import { resolve } from "node:path";

/** What is used of VS Code's section `krait`. */
export interface Section {
  get(name: string): unknown;
  inspect(name: string): { readonly globalValue?: unknown } | undefined;
}

/** Relative paths start at `folder`. What is not a path is left for the server to refuse. */
export function serverSettings(section: Section, folder: string | undefined, isTrusted: boolean): Record<string, unknown> {
  const absolute = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(absolute);
    return typeof value === "string" && folder !== undefined ? resolve(folder, value) : value;
  };
  const solver = isTrusted ? section.get("solver") : section.inspect("solver")?.globalValue;
  const isPath = typeof solver === "string" && /[/\\]/.test(solver);
  return {
    ...Object.fromEntries(
      ["cache", "memberTimeout", "inlayHints", "verifyOn", "assume"].map((name) => [name, section.get(name)]),
    ),
    solver: isTrusted && isPath ? absolute(solver) : solver,
    together: absolute(section.get("together")),
  };
}
