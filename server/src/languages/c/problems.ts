// Static errors of C. Each ends the work on one declaration.
import type { Span } from "../../core/span";
import { Abandoned, type StaticCode, staticError, TOO_DEEP } from "../../frontend/problems";

const raiser =
  (code: StaticCode) =>
  (span: Span, message: string): never => {
    throw new Abandoned(staticError(code, span, message));
  };

type Raise = (span: Span, message: string) => never;

export const malformed: Raise = raiser("parser.error");
export const illTyped: Raise = raiser("typechecker.error");
export const refuse: Raise = raiser("unsupported");

export function tooDeep(span: Span): never {
  return refuse(span, TOO_DEEP);
}

export function unsupported(span: Span, what: string, advice = ""): never {
  return refuse(span, `Krait does not support ${what} in C.${advice && ` ${advice}`}`);
}
