// L(1, n) = L(1, n - 1); C. The induction hypothesis is the goal for the smaller n, which is the counter.
import { eq, forall, given, le, lt, use } from "../../trees/build";
import type { Expr } from "../../core/expressions";
import { freeNames } from "../../trees/shapes";
import { allExpressions, allStatements, statementExpressions } from "../../core/traversal";
import type { Candidates } from "./candidates";
import { counterBounds } from "./candidates/bounds";
import { atCounter, permissionsFor, restricted } from "./candidates/goals";
import { scalarOrder } from "./candidates/order";
import type { LoopHead } from "./candidates/head";
import { CellTable } from "./candidates/table";
import { distinct, mentions } from "./formulas";
import { byInvariants, invariantProof, type Scheme } from "./scheme";

/** The goals after a loop that speak of many elements. */
export function quantifiedGoals(head: LoopHead): Expr[] {
  return head.lookahead.goals.filter(
    (goal) => head.sees(goal) && allExpressions([goal]).some(({ kind }) => kind === "quantifier"),
  );
}

/** The loop counts up to a bound that its body does not mention, so its first iterations are the same loop with a smaller bound. */
export function preRecursive(head: LoopHead, others: readonly Candidates[]): Scheme | undefined {
  const { statement, counter } = head.loop;
  if (counter?.step !== 1) return undefined;
  const { variable, end } = counter;
  const inside = allStatements(statement.body).flatMap(statementExpressions);
  if (end && inside.some((each) => mentions(each, freeNames(end)))) return undefined;
  const hypotheses = quantifiedGoals(head).map((goal) =>
    [
      ...(freeNames(goal).has(variable.name) ? [goal] : []),
      ...atCounter(head, goal).reverse(),
      restricted(goal, "upper", variable),
    ].find((each) => head.admits(each)),
  );
  if (hypotheses.length === 0 || hypotheses.includes(undefined)) return undefined;
  const bounds = [...counterBounds(head), ...(end ? [] : scalarOrder(head, [variable]))];
  const facts = [
    ...permissionsFor(head),
    ...bounds,
    ...hypotheses.filter((each) => each !== undefined),
    ...untouched(head, variable),
  ];
  return byInvariants(head.analysis.method, [
    invariantProof(head, distinct(facts), "pre-recursive"),
    ...others.map((each) => invariantProof(each.head, each.head.loop.parent ? each.rich : each.plain)),
  ]);
}

/** The frame of the smaller loop: it has not been at the elements from the counter on, which are as the method found them. */
function untouched(head: LoopHead, counter: Expr): Expr[] {
  const { grids, loop } = head;
  const { start, end } = loop.counter ?? {};
  const single = grids.filter(({ rank }) => rank === 1);
  return single
    .filter((each) => head.varies(each))
    .flatMap((grid) => {
      const { variables, cell } = new CellTable(head, grid);
      const index = use(variables[0]);
      return single
        .filter((each) => !head.varies(each) && end && start && each.at([index]).type.kind === cell.type.kind)
        .flatMap(
          (before) =>
            [start, counter]
              .flatMap((from) =>
                from && end ? forall(variables, given([le(from, index), lt(index, end)], eq(cell, before.at([index])))) : [],
              )
              .find((each) => head.admits(each)) ?? [],
        );
    });
}
