// The static errors of checkers and passes. Thrown, each ends the work on what it is found in.
import type { Span } from "../core/span";
import { Abandoned, staticError } from "../frontend/problems";

export function illTyped(span: Span, message: string): Abandoned {
  return new Abandoned(staticError("typechecker.error", span, message));
}

export function inconsistent(span: Span, message: string): Abandoned {
  return new Abandoned(staticError("consistency.error", span, message));
}

export function unsupported(span: Span, what: string, advice = ""): Abandoned {
  return new Abandoned(staticError("unsupported", span, `${what} is not supported by Krait. ${advice}`.trimEnd()));
}
