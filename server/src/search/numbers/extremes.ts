// Bounds for loops that add more or less, by a test or a remainder. If each such choice always went one way, the numbers would
// have closed forms; and those often bound the real ones.
import { add, all, binary, conditional, integer, rebuild, sub } from "../../trees/build";
import type { Expr } from "../../core/expressions";
import { isWritten } from "../../core/origin";
import type { Block, Method, Statement, While } from "../../core/program";
import { rewrite } from "../../core/rewriting";
import { allExpressions, allStatements } from "../../core/traversal";
import { withBlocks } from "../blocks";
import type { ArrayAccess, LoopAnalysis } from "./analysis";
import type { LoopHead } from "./candidates/head";
import { alternativesOf, viewFrom } from "./candidates/views";
import { assignmentOf, cellOf } from "./cells";
import { isComparison, withClaim } from "./formulas";
import { Polynomial } from "./polynomial";
import { withLoops } from "./scheme";

const MOST_WAYS = 8;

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

/**
 * The same for writes to places that are chosen at will: they are left out, and the loops that follow read the most, or the least, that
 * they can have left there.
 */
export function envelopesOf({ method, accesses, loops }: LoopAnalysis): Method[] {
  const scattered = accesses.filter((each) => each.value?.type.kind === "int" && viewFrom(each.indices, each).isScattered);
  const variant = (beyond: "gt" | "lt"): Method => {
    const change = (loop: While, body: Block): Statement => {
      const place = loops.findIndex(({ statement }) => statement === loop);
      const own = new Set(scattered.flatMap((each) => (each.loop === loops[place] ? each.grid.key : [])));
      const earlier = scattered.filter((each) => each.loop && loops.indexOf(each.loop) < place);
      const pinned = (root: Expr): Expr =>
        rewrite(root, (read) => {
          const cell = cellOf(read);
          const gains = earlier.flatMap((write) =>
            write.grid.key === cell?.grid.key ? gainsBy(write, read, cell.indices, beyond) : [],
          );
          return gains.length > 0 ? gains.reduce(add, read) : undefined;
        });
      const inLoop = (block: Block): Block =>
        block.flatMap((each): Block => {
          if (each.kind === "block") return [withBlocks(each, inLoop)];
          if (each.kind === "if") return [withBlocks({ ...each, condition: pinned(each.condition) }, inLoop)];
          if (each.kind !== "assign" && each.kind !== "write") return [each];
          const written = cellOf(assignmentOf(each)?.target ?? each.target);
          return written && own.has(written.grid.key) ? [] : [{ ...each, value: pinned(each.value) }];
        });
      return { ...loop, body: inLoop(body) };
    };
    return { ...method, body: withLoops(method.body ?? [], change) };
  };
  return scattered.length > 0 ? [variant("gt"), variant("lt")] : [];
}

/** Where two alternatives overlap, both count. That keeps the closed form simple. */
function gainsBy(write: ArrayAccess, read: Expr, place: readonly Expr[], beyond: "gt" | "lt"): Expr[] {
  const { view, conditions } = viewFrom(place, write);
  const ways = (test: Expr): Expr[] =>
    test.kind === "binary" && test.operator === "or" ? [test.left, test.right].flatMap(ways) : [test];
  return alternativesOf(view(write.value ?? read)).flatMap(({ guards, value }) =>
    [...conditions, ...guards]
      .reduce<Expr[][]>(
        (sofar, test) => sofar.flatMap((each) => ways(test).map((way) => [...each, way])).slice(0, MOST_WAYS),
        [[]],
      )
      .map((tests) => conditional(all([...tests, binary(beyond, value, read)]), sub(value, read), integer(0))),
  );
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
