// The defaults that the command line and the language server share.
import { availableParallelism, homedir } from "node:os";
import { join } from "node:path";
import { EMBEDDED } from "./messages";

/** Only a backstop: the solver's resource limits end a hopeless proof long before. */
export const MEMBER_TIMEOUT_S = 120;

export function defaultWorkers(): number {
  return Math.min(availableParallelism(), 4);
}

export function defaultSolver({ KRAIT_SOLVER = "" }: NodeJS.ProcessEnv): string {
  return KRAIT_SOLVER === "" ? EMBEDDED : KRAIT_SOLVER;
}

/** Undefined if what is given is no seed. */
export function solverSeed({ KRAIT_SEED = "" }: NodeJS.ProcessEnv): number | undefined {
  return /^\d{0,9}$/.test(KRAIT_SEED) ? Number(KRAIT_SEED) : undefined;
}

export function defaultCacheDirectory(environment: NodeJS.ProcessEnv): string {
  if (environment.KRAIT_CACHE_DIR) return environment.KRAIT_CACHE_DIR;
  if (environment.XDG_CACHE_HOME) return join(environment.XDG_CACHE_HOME, "krait");
  if (process.platform === "win32") return join(environment.LOCALAPPDATA ?? homedir(), "krait", "Cache");
  return join(homedir(), process.platform === "darwin" ? "Library/Caches" : ".cache", "krait");
}
