// V8's settings for the embedded solver. They hold for the whole process, and V8 takes no code cache once one has changed.
import { setFlagsFromString } from "node:v8";

function setFlags(...flags: string[]): void {
  // An embedder may freeze V8's flags, and setting one then ends the process.
  if (!process.versions.electron) for (const flag of flags) setFlagsFromString(flag);
}

/**
 * Most of Z3 never runs, so each function is validated only when it is first called. And by default V8 optimises thousands of
 * lukewarm functions in the first second, which takes more processor time than it saves.
 */
export function tuneForStart(): void {
  setFlags("--wasm-lazy-validation", "--wasm-tiering-budget=100000000", ...(process.env.KF?.split(" ") ?? []));
}

/**
 * Has lukewarm functions optimised after all, in the instances of Z3 that are made from now on. Each thread optimises Krait's own
 * code anew, and with so few hot spots in it, inlining costs more than it saves.
 */
export function tuneForLongRun(): void {
  setFlags("--wasm-tiering-budget=5000000", "--no-turbo-inlining", ...(process.env.KL?.split(" ") ?? []));
}
