// Candidates that weaken a goal or the loop's condition, as a first course teaches (Gries, "The Science of Programming", 1981,
// chapter 16; Furia and Meyer, "Inferring Loop Invariants Using Postconditions", 2010). They need no counter.
//
//     lo * lo <= n && n < (lo + 1) * (lo + 1)      a term replaced by a variable:  n < hi * hi
//     r == pow(x, n), after b := x; e := n         what is left to do:             r * pow(b, e) == pow(x, n)
import { binary, element, eq, forall, given, integer, le, lt, not, size, truth, use, variable } from "../../../trees/build";
import type { Expr } from "../../../core/expressions";
import { rewrite } from "../../../core/rewriting";
import { freeNames, shapeOf } from "../../../trees/shapes";
import { allExpressions } from "../../../core/traversal";
import { bare, distinct, factsOf, isComparison, mentions, put, withClaim, withGuards } from "../formulas";
import { shifted } from "../polynomial";
import { aimsOf, restricted } from "./goals";
import type { LoopHead } from "./head";

const MOST_TERMS = 8;
const MOST_FOR_A_GOAL = 6;

function replaced(root: Expr, term: Expr, value: Expr): Expr {
  return rewrite(root, (each) => (shapeOf(each) === shapeOf(term) ? value : undefined));
}

/** The numbers that the loop assigns to, and that are read again. */
function movingAt({ loop, lookahead }: LoopHead): Expr[] {
  return loop.scope
    .filter(({ name, type }) => type.kind === "int" && loop.assigned.has(name) && lookahead.live.has(name))
    .map(use);
}

/** The comparisons of the condition, one step further; and that each number stays on one side of its start. */
export function rangesOf(head: LoopHead): Expr[] {
  const { statement, starts } = head.loop;
  const tests = allExpressions([bare(statement.condition)]).filter(isComparison);
  const limits = tests.flatMap(({ operator, left, right }) => {
    const [low, high] = operator === "gt" || operator === "ge" ? [right, left] : [left, right];
    if (operator === "eq" || operator === "ne") return [le(low, high), le(high, low)];
    return [le(low, operator === "lt" || operator === "gt" ? high : shifted(high, 1))];
  });
  const origins = movingAt(head).flatMap((each) => {
    const start = each.kind === "variable" && starts.get(each.name);
    return start ? [le(start, each), le(each, start)] : [];
  });
  return [...origins, ...limits].filter((each) => head.varies(each) && head.admits(each));
}

/** For a goal `r == E`: E of the variables that start as its arguments, with what has been gathered so far, is E. */
export function conservedBy(head: LoopHead): Expr[] {
  const moving = head.loop.scope.filter(({ name }) => head.loop.starts.has(name));
  const sides = head.lookahead.goals
    .flatMap((goal) => (goal.kind === "binary" && goal.operator === "eq" ? [goal.left, goal.right] : []))
    .filter((side) => head.sees(side) && !head.varies(side));
  return sides.flatMap((whole) => {
    const rest = rewrite(whole, (term) => {
      const heir = moving.find(
        ({ name }) => freeNames(term).size > 0 && shapeOf(head.loop.starts.get(name) ?? whole) === shapeOf(term),
      );
      return heir && use(heir);
    });
    if (shapeOf(rest) === shapeOf(whole)) return [];
    const gathered = whole.type.kind === "int" ? movingAt(head).filter((each) => !mentions(rest, freeNames(each))) : [];
    const forms = [rest, ...gathered.flatMap((each) => [binary("add", each, rest), binary("mul", each, rest)])];
    return forms.map((each) => eq(each, whole)).filter((each) => head.admits(each));
  });
}

/** Each goal that does not hold all along, with a variable for one of its terms, or for the end of a quantifier's range. */
export function weakenedGoals(head: LoopHead): Expr[] {
  const moving = movingAt(head);
  const marks = [...moving, ...moving.map((each) => shifted(each, 1))];
  const aims = aimsOf(head);
  const denied = aims.flatMap((each): Expr[] =>
    each.kind === "quantifier" && each.quantifier === "exists"
      ? [{ ...each, quantifier: "forall", body: denial(each.body) }]
      : [],
  );
  return [...aims, ...denied].flatMap((goal) => {
    const reached = atCursors(head, goal).filter((each) => head.admits(each));
    if (head.admits(goal)) return [...reached, ...(head.varies(goal) ? [goal] : [])];
    const terms = distinct(allExpressions([goal]))
      .filter((each) => each.type.kind === "int" && head.sees(each) && freeNames(each).size > 0)
      .slice(0, MOST_TERMS);
    const forms = marks.flatMap((mark) => [
      ...terms.flatMap((term) => [
        withGuards(goal, (guards) => guards.map((each) => replaced(each, term, mark))),
        replaced(goal, term, mark),
      ]),
      ...(["upper", "lower"] as const).flatMap((side) => [
        restricted(goal, side, mark, (each) => each.at(0)),
        restricted(goal, side, mark, (each) => each.at(-1)),
      ]),
    ]);
    const holding = distinct([...slicesOf(head, goal, marks), ...forms]).filter(
      (each) => head.varies(each) && saysSomething(head, each) && head.admits(each),
    );
    return [...reached, ...holding.slice(0, MOST_FOR_A_GOAL)];
  });
}

/** The goal with each variable of the condition for its limit, where there are several. */
function atCursors(head: LoopHead, goal: Expr): Expr[] {
  const tests = allExpressions([bare(head.loop.statement.condition)])
    .filter(isComparison)
    .filter(({ operator, left, right }) => operator === "lt" && head.varies(left) && !head.varies(right));
  const reached = tests.reduce((formula, { left, right }) => replaced(formula, right, left), goal);
  return tests.length > 1 && shapeOf(reached) !== shapeOf(goal) ? [reached] : [];
}

/** In an inner loop: the goal for the one row that the outer loop is at, as far as the inner one has come. */
function slicesOf({ loop }: LoopHead, goal: Expr, marks: readonly Expr[]): Expr[] {
  const row = loop.parent?.counter?.variable;
  if (!row || goal.kind !== "quantifier" || goal.variables.length < 2) return [];
  return goal.variables.flatMap((fixed) => {
    const slice = {
      ...goal,
      triggers: [],
      variables: goal.variables.filter((each) => each !== fixed),
      body: put(goal.body, fixed.name, row),
    };
    const names = new Set(slice.variables.map(({ name }) => name));
    const tidy = withGuards(slice, (guards) => guards.filter((each) => mentions(each, names)));
    return marks.flatMap((mark) => [restricted(tidy, "upper", mark), restricted(tidy, "lower", mark)]);
  });
}

/** The body of `forall` that denies an `exists` with this body. */
function denial(body: Expr): Expr {
  const facts = factsOf(body);
  return given(facts.slice(0, -1), not(facts[facts.length - 1]));
}

/** A term that is compared with itself, or a quantifier whose range is empty in every sample, holds for no good reason. */
function saysSomething(head: LoopHead, formula: Expr): boolean {
  if (allExpressions([formula]).some((each) => isComparison(each) && shapeOf(each.left) === shapeOf(each.right))) return false;
  return formula.kind !== "quantifier" || formula.quantifier !== "forall" || !head.admits(withClaim(formula, () => truth(false)));
}

/** That the elements which one cursor has passed are no greater than the one at another, as in a merge. */
export function frontiersOf(head: LoopHead): Expr[] {
  const grown = head.loop.scope.filter(
    ({ name, type }) => type.kind === "seq" && type.element.kind === "int" && head.loop.assigned.has(name),
  );
  const index = variable(head.analysis.spare[0]);
  return grown.flatMap((list) =>
    head.cursors.flatMap((cursor) => {
      if (cursor.kind !== "collection") return [];
      const [source, place] = cursor.args;
      const guards = [le(integer(0), use(index)), lt(use(index), size(use(list))), lt(place, size(source))];
      return (["le", "ge"] as const)
        .map((operator) => forall([index], given(guards, binary(operator, element(use(list), use(index)), cursor))))
        .filter((each) => head.admits(each));
    }),
  );
}
