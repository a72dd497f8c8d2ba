// `frame` and `extract`: code that is verified against a contract of its own, as if it were a method.
import type { Expr, Variable } from "../../../core/expressions";
import type { Statement } from "../../../core/program";
import type { Span } from "../../../core/span";
import { allExpressions, allStatements, statementExpressions, writtenIn } from "../../../core/traversal";
import { displayName } from "../../../core/expressions";
import type { Frame, Statement as Source } from "../syntax/tree";
import { and, assign, command, declare, use, wording } from "./build";
import { checkJumps, type Code, keywordOf, zone } from "./code";
import { AFTER, allowOnly, BEFORE, clauses, EVERYWHERE } from "./contracts";
import { hasIterationContract, lowerRepetition } from "./loops";
import { proofOf } from "./parallel";
import { rangeOf } from "./ranges";
import { nested } from "./scope";
import { lowerAll, lowerApart } from "./statements";

interface Framed {
  readonly requires: readonly Expr[];
  readonly body: readonly Statement[];
  readonly ensures: readonly Expr[];
}

export function lowerFrame(code: Code, { contract, body, span }: Frame, isExtracted: boolean): Statement[] {
  allowOnly(contract, [...BEFORE, ...AFTER, EVERYWHERE], "a frame");
  const everywhere = [...code.everywhere, ...clauses(code, contract, [EVERYWHERE])];
  const [requires, ensures] = [BEFORE, AFTER].map((keywords) => [...everywhere, ...clauses(code, contract, keywords)]);
  return framed(
    code,
    span,
    { requires, body: lowerApart({ ...code, everywhere, team: undefined }, "frame", body), ensures },
    isExtracted,
  );
}

/** An extracted loop has its invariants as its contract. Any other statement has none but the method's context. */
export function lowerExtract(outer: Code, node: Source, span: Span): Statement[] {
  if (node.kind === "frame") return lowerFrame(outer, node, true);
  if (node.kind !== "loop" || hasIterationContract(node)) {
    const contract = { clauses: [], given: [], yields: [], decreases: [] };
    return node.kind === "loop"
      ? lowerAll(outer, [node])
      : lowerFrame(outer, { kind: "frame", contract, body: node, span }, true);
  }
  const code = nested(outer);
  const start = lowerAll(code, node.start);
  const inner = { ...code, zone: zone("extracted loop"), team: undefined };
  const { statements, invariants, exit } = lowerRepetition(inner, node);
  checkJumps(inner);
  const ensures = exit ? [...invariants, exit] : invariants;
  return [
    { kind: "block", body: [...start, ...framed(code, span, { requires: invariants, body: statements, ensures }, true)], span },
  ];
}

function framed(code: Code, whole: Span, { requires, body, ensures }: Framed, isExtracted: boolean): Statement[] {
  const span = keywordOf(code, whole);
  const proof = proofOf(span, "frame", requires, body, ensures);
  const assigned = writtenIn(body);
  const used = new Set(
    allExpressions(allStatements(proof).flatMap(statementExpressions)).map((each) => each.kind === "variable" && each.name),
  );
  const forgetting = (test: (name: string) => boolean) =>
    [...code.locals.values()].flatMap(({ expr, type }) => {
      if (expr.kind !== "variable" || !test(expr.name)) return [];
      const any: Variable = { name: code.work.invent(displayName(expr.name)), type: expr.type, span };
      return [
        declare(any),
        assign({ ...any, name: expr.name }, use(any)),
        ...rangeOf(code, { expr, type }).flatMap((each) => command("inhale", each)),
      ];
    });
  return [
    { kind: "isolated", body: [...forgetting((name) => isExtracted && used.has(name)), ...proof], span: whole, title: "frame" },
    ...command(
      "exhale",
      and(span, requires),
      wording("enter the frame", "frame.precondition", "The precondition of the frame is not met"),
    ),
    ...forgetting((name) => assigned.has(name)),
    ...command(
      "inhale",
      and(span, ensures),
      wording("leave the frame", "not.wellformed", "The postcondition of the frame is not well defined"),
    ),
  ];
}
