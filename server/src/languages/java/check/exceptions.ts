// `throw`, `try`, and the clauses that allow an exception. What the JVM would throw by itself, as for a null receiver, is an error.
import { because, binary, declare, equal, HIDDEN, nullOf, provided, use } from "../../../ir/build";
import { illTyped, inconsistent } from "../../../ir/problems";
import type { Block, Expr, Routine, Statement, Variable } from "../../../ir/tree";
import { spell, type Type } from "../../../ir/types";
import { typeTest } from "../../../vercors/check/casts";
import { bind, type Code, type Context, nested } from "../../../vercors/check/context";
import { checkAs, checkAssertion } from "../../../vercors/check/expressions";
import { checkBody } from "../../../vercors/check/statements";
import { fits, resolveType } from "../../../vercors/check/types";
import { ancestorsOf } from "../../../ir/types";
import type { Clause, Command, Try, TypeSyntax } from "../../../vercors/syntax/tree";
import type { JavaGlobals } from "./globals";

const either = (tests: readonly Expr[]): Expr => tests.reduce((a, b) => binary("or", a, b));

function exceptionType(globals: JavaGlobals, context: Context, written: TypeSyntax): Type {
  const type = resolveType(context, written);
  if (!fits(type, globals.stub("Throwable").type)) throw illTyped(written.span, `${spell(type)} is not a class of exceptions.`);
  return type;
}

export function checkThrow(globals: JavaGlobals, code: Code, { operand, span }: Command): Statement {
  return { kind: "throw", value: checkAs(code, operand, globals.stub("Throwable").type), span };
}

/** The handlers are one block, which tests the exception and throws it again if none is for it. */
export function checkTry(globals: JavaGlobals, code: Code, { body, handlers, cleanup, span }: Try): Block {
  const tried = checkBody(code, body);
  const caught = code.work.names.temporary("the exception", globals.stub("Throwable").type, span);
  const earlier: Type[] = [];
  const cases = handlers.map(({ name, types: written, body: handler }) => {
    const types = written.map((each) => exceptionType(globals, code, each));
    const covered = types.findIndex((type) => earlier.some((each) => fits(type, each)));
    if (covered >= 0) throw inconsistent(written[covered].span, `An earlier \`catch\` takes every ${spell(types[covered])}.`);
    earlier.push(...types);
    const inner = nested(code, handler.span);
    const type =
      ancestorsOf(types[0])
        .filter(({ name: each }) => !globals.homes.get(each)?.owner.java?.isInterface)
        .find((each) => types.every((one) => fits(one, each))) ?? caught.type;
    const start = declare(bind(inner, { name, type: written[0] }, type), use(caught, name.span));
    const condition = either(types.map((each) => typeTest(use(caught, written[0].span), each, code)));
    return { condition, then: [start, ...checkBody(inner, handler)], span: handler.span };
  });
  const again: Block = [{ kind: "throw", value: use(caught), span: { ...span, end: span.start + "try".length }, origin: HIDDEN }];
  const after = cases.reduceRight((otherwise, each): Block => [{ kind: "if", ...each, otherwise, origin: HIDDEN }], again);
  const guarded: Block =
    cases.length > 0 ? [declare(caught), { kind: "try", body: tried, caught: use(caught), after, span }] : tried;
  return cleanup ? [{ kind: "try", body: guarded, after: checkBody(code, cleanup), span }] : guarded;
}

/** An exception must be of one of the classes that the clauses name, and each clause for one of its classes holds. */
export function withSignals(
  globals: JavaGlobals,
  before: Context,
  clauses: readonly Clause[],
  routine: Routine,
  makeThrown: () => Variable,
): Routine {
  const signals = clauses.flatMap(({ exception, ...clause }) => (exception ? [{ ...clause, exception }] : []));
  if (signals.length === 0) return routine;
  const thrown = makeThrown();
  const cases = signals.map(({ exception, assertion, span }) => {
    const context = { ...nested(before, span), labels: new Set<string>() };
    const type = exceptionType(globals, context, exception.type);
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
    .map(({ test, claim }) => provided(test, claim));
  return { ...routine, thrown, contract: { ...routine.contract, ensures: [allowed, ...routine.contract.ensures, ...promises] } };
}
