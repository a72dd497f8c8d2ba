// Candidates made of what is assumed before a loop and asserted after it: the same, as far as the loop has come.
import { all, forall, given, le, lt, use } from "../../../trees/build";
import type { Expr, Variable } from "../../../core/expressions";
import { replaceVariables, rewrite } from "../../../core/rewriting";
import { freeNames, shapeOf } from "../../../trees/shapes";
import { allExpressions, allStatements, isPure } from "../../../core/traversal";
import { cellsIn } from "../cells";
import { distinct, limitOn, mentions, rangeOf, withGuards } from "../formulas";
import { Polynomial, shifted } from "../polynomial";
import { nestOf } from "../analysis";
import type { LoopHead } from "./head";
import { type Box, type CellTable, contains } from "./table";

/** The goal with the counter in place of its last value: first everywhere, then only in the ranges of quantifiers. */
export function atCounter({ loop: { counter } }: LoopHead, goal: Expr): Expr[] {
  if (!counter?.end) return [];
  const { variable, end } = counter;
  const atom = Polynomial.of(end).atoms.at(0);
  const form = atom && Polynomial.of(end).linearIn(atom);
  if (!atom || form?.slope !== 1) return [];
  const value = Polynomial.of(variable).minus(form.rest).expr;
  const replace = (expr: Expr): Expr => rewrite(expr, (each) => (shapeOf(each) === shapeOf(atom) ? value : undefined));
  return distinct([withGuards(replace(goal), (guards) => [...guards]), withGuards(goal, (guards) => guards.map(replace))]).filter(
    (each) => freeNames(each).has(variable.name) && shapeOf(each) !== shapeOf(goal),
  );
}

/**
 * The goal for the indices below a cut, or from it on. That binds the chosen variable of each quantifier; or else those that
 * no other of its variables bounds on this side.
 */
export function restricted(
  goal: Expr,
  side: "upper" | "lower",
  cut: Expr,
  choose?: (variables: readonly Variable[]) => Variable | undefined,
): Expr {
  return withGuards(goal, (guards, variables) => {
    const names = new Set(variables.map(({ name }) => name));
    const limitIn = (guard: Expr, each: Variable): Expr | undefined => {
      const found = limitOn(guard, use(each));
      return found?.side === side ? found.limit : undefined;
    };
    const isOutermost = (each: Variable): boolean => guards.every((guard) => !mentions(limitIn(guard, each) ?? cut, names));
    const chosen = variables.filter(
      (each) => each.type.kind === "int" && (choose ? choose(variables) === each : isOutermost(each)),
    );
    const added = chosen.map((each) => (side === "upper" ? lt(use(each), cut) : le(cut, use(each))));
    return distinct(side === "upper" ? [...guards, ...added] : [...added, ...guards]);
  });
}

/** What the loop is to achieve and to keep. */
export function aimsOf(head: LoopHead): Expr[] {
  const { loop, lookahead } = head;
  const kept = loop.assumed
    .filter((each) => cellsIn(each).length > 0 || head.varies(each))
    .filter((each) => !head.analysis.isAboutSizes(each));
  const parts = allExpressions(lookahead.goals).filter((each) => each.kind === "quantifier");
  return distinct([...lookahead.goals, ...kept, ...parts]).filter((each) => isPure(each) && head.sees(each));
}

/** Each formula whole, or else for the part that the counter has passed and the part that it has not. */
export function partsOf(head: LoopHead, formulas: readonly Expr[], guard?: Expr): Expr[] {
  const { counter } = head.loop;
  const now = counter && (counter.step > 0 ? counter.variable : shifted(counter.variable, 1));
  const admitted = (forms: readonly Expr[]): Expr[] =>
    distinct(forms)
      .map((each) => given(guard ? [guard] : [], each))
      .filter((each) => head.varies(each) && head.admits(each));
  return formulas.flatMap((goal) => {
    const whole = admitted([goal]);
    const isQuantified = allExpressions([goal]).some(({ kind }) => kind === "quantifier");
    if (whole.length > 0 && isQuantified) return whole;
    const moved = admitted(atCounter(head, goal));
    if (!now || !isQuantified) return [...whole, ...moved];
    const halves = (["upper", "lower"] as const).flatMap((side) => {
      const cutAt = (choose: (variables: readonly Variable[]) => Variable | undefined): Expr =>
        restricted(goal, side, now, choose);
      const [plain, ...wider] = [restricted(goal, side, now), cutAt((each) => each.at(0)), cutAt((each) => each.at(-1))];
      const strong = admitted(wider.filter((each) => shapeOf(each) !== shapeOf(plain)));
      return strong.length > 0 || (side === "upper" && moved.length > 0) ? strong : admitted([plain]);
    });
    return [...moved, ...halves];
  });
}

/** What a goal claims of each element, for the largest parts of the array in which the samples bear it out. */
export function goalsWithin(table: CellTable): Expr[] {
  const { head, variables, cell } = table;
  return head.lookahead.goals.flatMap((goal) => {
    if (goal.kind !== "quantifier" || goal.quantifier !== "forall" || goal.variables.length !== variables.length) return [];
    const renamed = new Map(goal.variables.map(({ name }, at) => [name, use(variables[at])]));
    const { guards, claim } = rangeOf({ ...goal, body: replaceVariables(goal.body, renamed) });
    const isRange = (guard: Expr): boolean =>
      cellsIn(guard).length === 0 && variables.some((each) => (limitOn(guard, use(each))?.side ?? "apart") !== "apart");
    const fact = given(
      guards.filter((each) => !isRange(each)),
      claim,
    );
    if (!allExpressions([fact]).some((each) => shapeOf(each) === shapeOf(cell)) || !head.sees(forall(variables, fact))) return [];
    const values = table.column(fact);
    const found: Box[] = [];
    for (const box of table.boxes)
      if (!found.some((each) => contains(each, box)) && box.regions.every((rows) => rows.every((row) => values[row] === 1)))
        found.push(box);
    return found.map((box) => table.throughout(box, fact));
  });
}

/** The permissions that the loop needs, and what was assumed between them. They are not guesses, so none is pruned. */
export function permissionsFor(head: LoopHead): Expr[] {
  const { loop, analysis } = head;
  if (!loop.statement.invariants.every(isPure)) return [];
  const holder = nestOf(loop.parent).find(({ statement }) => !statement.invariants.every(isPure));
  const held = holder ? holder.statement.invariants : loop.assumed;
  const inside = analysis.expressions.filter((each) => nestOf(each.loop).includes(loop));
  const callees = allStatements(loop.statement.body).flatMap((each) => (each.kind === "call" ? [each.method] : []));
  const required = analysis.program.methods.flatMap(({ name, requires }) => (callees.includes(name) ? requires : []));
  const touched = analysis.resourcesIn([...inside.map(({ expr }) => expr), ...required]);
  const usesHeap = head.varies(all(inside.map(({ expr }) => expr).filter(({ kind }) => kind === "application")));
  return distinct(held).filter(
    (each) => !isPure(each) && head.sees(each) && [...analysis.resourcesIn([each])].some((name) => usesHeap || touched.has(name)),
  );
}
