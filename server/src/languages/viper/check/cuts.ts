// `assert A` followed by `@by()` and `@so()` statements.
import { arbitraryIn } from "../../../core/cuts";
import type { Block, Cut } from "../../../core/program";
import { sameType } from "../../../core/types";
import { checkCut } from "../../../frontend/cuts";
import type { Describe } from "../../../frontend/scope-index";
import type * as syntax from "../syntax/tree";
import { assertion } from "./clauses";
import type { Context } from "./context";
import { typed } from "./descriptions";
import { shown } from "./names";

/** Other tools see an ordinary block, so the argument declares each quantified variable that it wants to speak of. */
export function cut(context: Context, written: syntax.Cut, lower: (body: syntax.Block) => Block): Cut {
  const claim = assertion(context, written.operand);
  const outer = context.argument;
  context.argument = { span: written.span, arbitrary: arbitraryIn(claim) };
  const lowered: Cut = { kind: "cut", assertion: claim, body: lower(written.body), span: written.span };
  context.argument = outer;
  context.diagnostics.push(...checkCut(lowered));
  return lowered;
}

/** In an argument, `var k` names the arbitrary value of the claim's `k`, if it has one. */
export function declareLocals(context: Context, { variables, span }: Extract<syntax.Statement, { kind: "variables" }>): Block {
  return variables.flatMap(({ name, type: written }): Block => {
    const [type, variable] = [context.type(written), context.arbitrary(name)];
    const describe: Describe = (quote) => ({ kind: "variable", span, signature: `var ${typed({ name, type: written }, quote)}` });
    if (!variable) return [{ kind: "declare", variable: context.declare(name, type, "local", describe), span }];
    if (!sameType(type, variable.type))
      context.report(written.span, `The assertion's ${shown(name)} has the type ${context.show(variable.type)}.`);
    context.introduce(name, { role: "local", variable }, describe);
    return [];
  });
}
