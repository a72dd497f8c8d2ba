// The clauses that allow an exception.
import { and, because, binary, equal, nonNull, nullOf, provided, use } from "../../ir/build";
import { illTyped } from "../../ir/problems";
import type { Expr, Routine, Variable } from "../../ir/tree";
import { spell, type Type } from "../../ir/types";
import type { Clause, TypeSyntax } from "../syntax/tree";
import { typeTest } from "./casts";
import { type Context, nested } from "./context";
import { checkAssertion } from "./expressions";
import { fits, resolveType } from "./types";

export const either = (tests: readonly Expr[]): Expr => tests.reduce((a, b) => binary("or", a, b));

export function exceptionType(throwable: Type, context: Context, written: TypeSyntax): Type {
  const type = resolveType(context, written);
  if (!fits(type, throwable)) throw illTyped(written.span, `${spell(type)} is not a class of exceptions.`);
  return type;
}

/** An exception must be of one of the classes that the clauses name, and each clause for one of its classes holds. */
export function withSignals(before: Context, clauses: readonly Clause[], routine: Routine, makeThrown: () => Variable): Routine {
  const signals = clauses.flatMap(({ exception, ...clause }) => (exception ? [{ ...clause, exception }] : []));
  if (signals.length === 0) return routine;
  const thrown = makeThrown();
  const cases = signals.map(({ exception, assertion, span }) => {
    const context = { ...nested(before, span), labels: new Set<string>() };
    const type = exceptionType(thrown.type, context, exception.type);
    context.scope.declare(exception.name, { kind: "variable", variable: { ...thrown, type } }, () => ({
      kind: "variable",
      signature: exception.name.text,
    }));
    return { test: typeTest(use(thrown, span), type, context), claim: checkAssertion(context, assertion) };
  });
  const { span } = signals[0];
  const isAllowed = either([equal(use(thrown, span), nullOf(thrown.type, span)), ...cases.map(({ test }) => test)]);
  const allowed = because(
    isAllowed,
    "an exception might be thrown that no `throws` or `signals` clause allows.",
    "exception.uncaught",
  );
  const promises = cases
    .filter(({ claim }) => claim.kind !== "boolean" || !claim.value)
    .map(({ test, claim }) => provided(and(test.span, [nonNull(use(thrown, test.span)), test]), claim));
  return { ...routine, thrown, contract: { ...routine.contract, ensures: [allowed, ...routine.contract.ensures, ...promises] } };
}
