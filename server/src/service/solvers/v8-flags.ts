// V8's settings for the embedded solver. They hold for the whole process, and V8 takes no code cache once one has changed.
import { setFlagsFromString } from "node:v8";

/** Most of Z3 never runs, so each function is validated only when it is first called. */
const ALWAYS = ["--wasm-lazy-validation"];
/** By default V8 optimises thousands of Z3's lukewarm functions in the first second, which takes longer than a short run gains. */
const SHORT = ["--wasm-tiering-budget=100000000"];
/** Each thread optimises Krait's own code anew. It has few hot spots, so inlining takes longer than it gains. */
const LASTING = ["--wasm-tiering-budget=5000000", "--no-turbo-inlining"];

/** To be called before Z3 is compiled. */
export function tuneV8(lasting = false): void {
  // An embedder may freeze V8's flags, and setting one then ends the process.
  if (!process.versions.electron) for (const flag of [...ALWAYS, ...(lasting ? LASTING : SHORT)]) setFlagsFromString(flag);
}
