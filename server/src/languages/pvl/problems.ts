// The static errors of PVL. Each ends the work on the statement, clause or declaration in which it is found.
import type { Span } from "../../core/span";
import { Abandoned, staticError } from "../../frontend/problems";

export { attempt, counted, isTooLarge, MAX_DEPTH, staticError, tooDeep } from "../../frontend/problems";

export function illTyped(span: Span, message: string): Abandoned {
  return new Abandoned(staticError("typechecker.error", span, message));
}

export function inconsistent(span: Span, message: string): Abandoned {
  return new Abandoned(staticError("consistency.error", span, message));
}

export function unsupported(span: Span, what: string, advice = ""): Abandoned {
  return new Abandoned(staticError("unsupported", span, `${what} is not supported by Krait. ${advice}`.trimEnd()));
}
