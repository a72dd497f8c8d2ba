// The ways in which a run goes wrong.
import type { Span } from "../../../src/core/span";

/** A `protocol` fault is a misuse of a lock, a thread or a barrier. `undefined` is null, an index or a divisor out of range. */
export type FaultKind = "race" | "permission" | "assertion" | "undefined" | "protocol";

export class Fault extends Error {
  constructor(
    readonly kind: FaultKind,
    readonly span: Span,
    message: string,
  ) {
    super(message);
  }
}

/** What the interpreter has no meaning for stops the test, so that it cannot pass for a good run. */
export function uncovered(construct: string): never {
  throw new Error(`The oracle does not interpret \`${construct}\`.`);
}
