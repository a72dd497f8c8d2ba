// `assert A by B so C;`
import { arbitraryIn } from "../../../core/cuts";
import type { Diagnostic } from "../../../core/diagnostics";
import type { Cut, Member, Method } from "../../../core/program";
import { allStatements } from "../../../core/traversal";
import { checkCut } from "../../../frontend/cuts";
import { inconsistent } from "../problems";
import type { Cut as Source, Expression, Statement } from "../syntax/tree";
import { callsVoidMethod } from "./calls";
import type { Code } from "./code";
import { lowerAssertion } from "./expressions";
import type { Local } from "./scope";
import { lowerApart } from "./statements";
import { synchronises } from "./synchronisation";

export function lowerCut(code: Code, { claim, body, span }: Source): Cut {
  const opened = new Map(leadingQuantifiers(claim).map((each) => [each, new Map<string, Local>()]));
  const assertion = lowerAssertion({ ...code, mayInspect: true, opened }, claim);
  const arbitrary = new Set(arbitraryIn(assertion).map(({ name }) => name));
  const bound = [...opened.values()]
    .flatMap((locals) => [...locals])
    .filter(([, { expr }]) => expr.kind === "variable" && arbitrary.has(expr.name));
  const inner = { ...code, locals: new Map([...code.locals, ...bound]), mustEnd: true, team: undefined };
  const steps = body.map((each) => asLemmaCall(inner, each));
  const lowered: Cut = {
    kind: "cut",
    assertion,
    body: lowerApart(inner, "argument", { kind: "block", body: steps, span }),
    span,
  };
  for (const each of checkCut(lowered)) code.work.report(each);
  return lowered;
}

/** A step that calls a method states no fact of its own. */
function asLemmaCall(code: Code, step: Statement): Statement {
  const isLemma = step.kind === "command" && step.operand.kind === "call" && callsVoidMethod(code, step.operand);
  return isLemma ? { kind: "evaluation", value: step.operand, span: step.span } : step;
}

function leadingQuantifiers(node: Expression): Expression[] {
  if (node.kind === "quantifier" && node.quantifier.startsWith("forall")) return [node, ...leadingQuantifiers(node.body)];
  return node.kind === "binary" && node.operator === "==>" ? leadingQuantifiers(node.right) : [];
}

/** A method that takes a lock may wait for ever in spite of its measure, and one that commits a lock does so only if it is run. */
export function refuseSynchronisation({ body = [] }: Method, members: ReadonlyMap<string, Member | undefined>): Diagnostic[] {
  const steps = allStatements(body).flatMap((each) => (each.kind === "cut" ? allStatements(each.body) : []));
  return steps.flatMap((step) => {
    const reached = new Set(step.kind === "call" ? [step.method] : []);
    for (const name of reached) {
      const callee = members.get(name);
      if (callee?.kind !== "method") continue;
      if (synchronises(callee))
        return inconsistent(step.span, `The argument after \`by\` is never run, so it cannot use ${name}, which synchronises.`)
          .diagnostic;
      for (const each of allStatements(callee.body ?? [])) if (each.kind === "call") reached.add(each.method);
    }
    return [];
  });
}
