// `throw` and `try`. What the JVM would throw by itself, as for a null receiver, is an error.
import { declare, HIDDEN, use } from "../../../ir/build";
import { inconsistent } from "../../../ir/problems";
import type { Block, Statement } from "../../../ir/tree";
import { ancestorsOf, spell, type Type } from "../../../ir/types";
import { typeTest } from "../../../vercors/check/casts";
import { bind, type Code, nested } from "../../../vercors/check/context";
import { checkAs } from "../../../vercors/check/expressions";
import { either, exceptionType } from "../../../vercors/check/signals";
import { checkBody } from "../../../vercors/check/statements";
import { fits } from "../../../vercors/check/types";
import type { Command, Try } from "../../../vercors/syntax/tree";
import type { JavaGlobals } from "./globals";

export function checkThrow(globals: JavaGlobals, code: Code, { operand, span }: Command): Statement {
  return { kind: "throw", value: checkAs(code, operand, globals.stub("Throwable").type), span };
}

/** The handlers are one block, which tests the exception and throws it again if none is for it. */
export function checkTry(globals: JavaGlobals, code: Code, { body, handlers, cleanup, span }: Try): Block {
  const tried = checkBody(code, body);
  const caught = code.work.names.temporary("the exception", globals.stub("Throwable").type, span);
  const earlier: Type[] = [];
  const cases = handlers.map(({ name, types: written, body: handler }) => {
    const types = written.map((each) => exceptionType(caught.type, code, each));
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
