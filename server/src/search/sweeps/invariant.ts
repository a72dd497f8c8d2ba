// The permissions of a sweep, and the guesses that go with them.
import { access, binary, eq, forall, given, integer, le, lt, or, rebuild, size, use, variable } from "../../trees/build";
import type { Expr } from "../../core/expressions";
import { spelled } from "../../core/origin";
import type { Method, Program } from "../../core/program";
import { replaceVariables } from "../../core/rewriting";
import { freeNames } from "../../trees/shapes";
import { allExpressions, allStatements, assignedIn, bodyExpressions, isPure } from "../../core/traversal";
import { bare, distinct, factsOf, limitOn, mentions, put } from "../numbers/formulas";
import { Polynomial, shifted } from "../numbers/polynomial";
import type { Stretch, Sweep, Touch } from "./sweep";

/** In the order that frames them: fields, bounds, elements, and what the elements hold. */
export function invariantOf(program: Program, method: Method, sweep: Sweep): Expr[] {
  const { counter, values, touches } = sweep;
  const index = indexFor(program, method);
  const groups = [...new Set(touches.map(({ key }) => key))].map((key) => touches.filter((each) => each.key === key));
  const amountOf = (group: readonly Touch[]): Expr | undefined =>
    group.some(({ writes }) => writes) ? undefined : readShare(program, method, group[0].location.field);
  const fields = groups.filter(([first]) => !first.index).map((group) => access(group[0].location, amountOf(group)));
  const elements = groups
    .filter(([first]) => first.index)
    .map((group) => {
      const stretch = group.map((each) => indicesOf(each, values)).reduce(hull);
      return forEach(sweep, group[0], stretch, index, access(group[0].location, amountOf(group)));
    });
  const [first, last] = sweep.rises ? values : [shifted(values[0], -1), shifted(values[1], -1)];
  const counts = sweep.rises
    ? [le(first, counter), le(counter, last), or(le(counter, last), eq(counter, first))]
    : [le(counter, last), le(first, counter), or(le(first, counter), eq(counter, last))];
  const checks = touches.flatMap(({ location }) => checksOf(program, location)).flatMap((each) => throughout(sweep, each));
  return [...fields, ...distinct([...checks, ...counts]), ...elements, ...achieved(sweep, index)];
}

/** What each write that is made in every iteration has done so far, if the loop changes nothing that its value reads. */
function achieved(sweep: Sweep, index: string): Expr[] {
  const { loop, counter, values, touches, rises } = sweep;
  const others = new Set([...assignedIn(loop.body)].filter((name) => name !== counter.name));
  const isChanged = (read: Expr): boolean =>
    touches.some(({ location, key }) => location === read && touches.some((each) => each.writes && each.key === key));
  const passed: Stretch = rises ? [values[0], counter] : [shifted(counter, 1), values[1]];
  const conditional = allStatements(allStatements(loop.body).filter(({ kind }) => kind === "if"));
  return allStatements(loop.body).flatMap((statement) => {
    if (statement.kind !== "write" || conditional.includes(statement)) return [];
    const { target, value } = statement;
    const touch = touches.find(({ location }) => location === target);
    if (!touch?.index || mentions(value, others) || allExpressions([value]).some(isChanged)) return [];
    return forEach(sweep, touch, indicesOf(touch, passed), index, eq(target, value));
  });
}

/** The indices that a touch has for these values of the counter. */
function indicesOf({ index }: Touch, [from, to]: Stretch): Stretch {
  const { slope = 1, offset = Polynomial.of(0) } = index ?? {};
  return slope > 0
    ? [offset.plus(from).expr, offset.plus(to).expr]
    : [offset.minus(to).plus(1).expr, offset.minus(from).plus(1).expr];
}

/** Where two limits do not differ by a constant, the first stays. */
function hull([from, to]: Stretch, other: Stretch): Stretch {
  const exceeds = (a: Expr, b: Expr): boolean => (Polynomial.of(a).minus(b).constant ?? 0) > 0;
  return [exceeds(from, other[0]) ? other[0] : from, exceeds(other[1], to) ? other[1] : to];
}

/** A formula about one iteration, for each index that the touch has in a stretch. The bound variable is the index itself, which makes a trigger. */
function forEach({ counter }: Sweep, { index }: Touch, [from, to]: Stretch, name: string, formula: Expr): Expr {
  const bound = variable(name);
  const { slope = 1, offset = Polynomial.of(0) } = index ?? {};
  const isSum = (each: Expr): boolean =>
    each.kind === "binary" && each.type.kind === "int" && ["add", "sub"].includes(each.operator);
  const readsAt = (each: Expr): boolean =>
    allExpressions([each]).some((part) => part.kind === "field" && freeNames(part).has(name));
  const moved = put(formula, counter.name, Polynomial.of(use(bound)).minus(offset).times(slope).expr);
  const body = rebuild(moved, (each) =>
    isSum(each) && freeNames(each).has(name) && !readsAt(each) ? Polynomial.of(each).expr : each,
  );
  return forall([bound], given([le(from, use(bound)), lt(use(bound), to)], body));
}

/** What must hold for a location to be well defined. */
function checksOf({ functions }: Program, location: Expr): Expr[] {
  return allExpressions([location]).flatMap((each): Expr[] => {
    if (each.kind === "asserting") return factsOf(each.assertion);
    if (each.kind === "collection" && each.operator === "index")
      return [le(integer(0), each.args[1]), lt(each.args[1], size(each.args[0]))];
    if (each.kind !== "application") return [];
    const { parameters = [], requires = [] } = functions.find(({ name }) => name === each.name) ?? {};
    const args = new Map(parameters.map(({ name }, place) => [name, each.args[place]]));
    return requires
      .flatMap(factsOf)
      .filter(isPure)
      .map((fact) => replaceVariables(fact, args));
  });
}

/** A check that holds in each iteration, without the counter. */
function throughout({ counter, values: [from, to] }: Sweep, check: Expr): Expr[] {
  if (!freeNames(check).has(counter.name)) return [check];
  const { side, limit } = limitOn(check, counter) ?? {};
  if (!limit || side === "apart") return [];
  const slack = side === "lower" ? Polynomial.of(from).minus(limit) : Polynomial.of(limit).minus(to);
  const positive = new Polynomial(slack.monomials.filter(({ coefficient }) => coefficient > 0));
  return slack.constant === undefined ? [le(positive.minus(slack).expr, positive.expr)] : [];
}

/** Half of what the contract or a predicate names. The other half keeps the value in the frame. */
function readShare({ predicates }: Program, { requires }: Method, field: string): Expr {
  const named = allExpressions([...requires, ...predicates.flatMap(bodyExpressions)].map(bare));
  const held = named.find((each) => each.kind === "acc" && each.location.kind === "field" && each.location.field === field);
  const whole = held?.kind === "acc" ? held.amount : undefined;
  if (whole?.kind === "amount" && whole.amount === "wildcard") return whole;
  if (whole?.kind === "binary" && whole.operator === "fraction" && whole.right.kind === "integer")
    return binary("fraction", whole.left, integer(2n * whole.right.value));
  return binary("fraction", !whole || whole.kind === "amount" ? integer(1) : whole, integer(2));
}

function indexFor({ fields, functions, predicates, methods }: Program, { parameters, results, body = [] }: Method): string {
  const locals = allStatements(body).flatMap((each) => (each.kind === "declare" ? each.variable : []));
  const taken = [...fields, ...functions, ...predicates, ...methods, ...parameters, ...results, ...locals].map(spelled);
  const names = ["j", "k", "m", "q", ...taken.map((_, number) => `j${number + 1}`)];
  return names.find((each) => !taken.includes(each)) ?? names[0];
}
