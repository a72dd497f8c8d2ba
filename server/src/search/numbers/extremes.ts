// Bounds for loops that add more or less, by a test or a remainder. If each such choice always went one way, the numbers would
// have closed forms; and those often bound the real ones.
import { binary, integer, rebuild } from "../../core/build";
import type { Expr } from "../../core/expressions";
import { isWritten } from "../../core/origin";
import type { Block, Method, Statement } from "../../core/program";
import { allExpressions, allStatements } from "../../core/traversal";
import type { LoopHead } from "./candidates/head";
import { isComparison, withClaim } from "./formulas";
import { Polynomial } from "./polynomial";
import { withLoops } from "./scheme";

/** The method with all its choices made in one way. Each variant has the method's loops, in their order. */
export function extremesOf(method: Method): Method[] {
  let [tests, remainders] = [0, 0];
  const variant = (taken: boolean, high: boolean): Method => {
    const pinned = (root: Expr): Expr =>
      rebuild(root, (expr) => {
        if (expr.kind === "conditional" && isChoice(expr.condition) && ++tests) return taken ? expr.then : expr.otherwise;
        if (!isRemainder(expr) || expr.kind !== "binary") return expr;
        remainders++;
        return high ? Polynomial.of(expr.right).minus(1).expr : integer(0);
      });
    const inLoop = (block: Block): Block =>
      block.map((each): Statement => {
        if (each.kind === "block" || each.kind === "while") return { ...each, body: inLoop(each.body) };
        if (each.kind === "assign" || each.kind === "write") return { ...each, value: pinned(each.value) };
        if (each.kind !== "if") return each;
        const [then, otherwise] = [inLoop(each.then), inLoop(each.otherwise)];
        const isPlain = allStatements([each]).every(({ kind }) => kind !== "while" && kind !== "goto");
        return isPlain && isChoice(each.condition) && ++tests
          ? { kind: "block", span: each.span, body: taken ? then : otherwise }
          : { ...each, then, otherwise };
      });
    return { ...method, body: withLoops(method.body ?? [], (loop, body) => ({ ...loop, body: inLoop(body) })) };
  };
  const [first, second] = [variant(true, true), variant(false, false)];
  if (tests + remainders === 0) return [];
  return tests > 0 && remainders > 0 ? [first, second, variant(true, false), variant(false, true)] : [first, second];
}

function isRemainder(expr: Expr): boolean {
  return expr.kind === "binary" && (expr.operator === "mod" || expr.operator === "remainder");
}

/** A test of the counters alone, such as for the first iteration, is part of the loop's shape. A temporary holds a call's result. */
function isChoice(condition: Expr): boolean {
  return allExpressions([condition]).some(
    (each) =>
      isRemainder(each) || each.kind === "collection" || each.kind === "field" || (each.kind === "variable" && !isWritten(each)),
  );
}

/** The inequalities, made of a variant's equations, that hold of the real loop. */
export function boundsFrom(equations: readonly Expr[], real: LoopHead): Expr[] {
  return equations
    .filter((each) => !real.admits(each))
    .flatMap((equation) =>
      (["le", "ge"] as const).map((operator) =>
        withClaim(equation, (claim) => (isComparison(claim) ? binary(operator, claim.left, claim.right) : claim)),
      ),
    )
    .filter((each) => real.admits(each));
}
