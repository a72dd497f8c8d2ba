// Quantifiers over blocks, offsets and pointers, such as a frame:
//
//     forall b, o :: b != block(p) ==> load(after, b, o) == load(before, b, o)
//
// They have no end of instances. Those at the cells that the run has touched can refute one, and they decide a frame.
import type { DomainApplication, Expr, Quantifier, Variable } from "../core/expressions";
import { BLOCK, POINTER } from "../core/memory";
import { freeNames } from "../trees/shapes";
import { allExpressions } from "../core/traversal";
import { isNamed } from "./blocks";
import { evaluate, holds } from "./evaluate";
import { instances, premises } from "./quantifiers";
import { bind, type State } from "./state";
import { asMemory, int, type Pointer, show } from "./values";

const isRead = (expr: Expr): expr is DomainApplication =>
  expr.kind === "domainApplication" && (expr.memory === "load" || expr.memory === "alive");
const names = (expr: Expr | undefined, { name }: Variable): boolean => expr?.kind === "variable" && expr.name === name;
const claimOf = (body: Expr): Expr => (body.kind === "binary" && body.operator === "implies" ? claimOf(body.right) : body);

/** The variables that stand for a place: a block with the offset at which it is read, or a pointer. */
function placeVariables({ variables, body }: Quantifier): { whole: Variable; offset?: Variable } | undefined {
  const whole = variables.find(({ type }) => isNamed(type, BLOCK) || isNamed(type, POINTER));
  if (!whole) return undefined;
  const reads = allExpressions([body]).filter(isRead);
  return { whole, offset: variables.find((each) => reads.some(({ args }) => names(args[1], whole) && names(args.at(2), each))) };
}

function at(state: State, { whole, offset }: { whole: Variable; offset?: Variable }, place: Pointer): State {
  const bound = bind(state, whole.name, isNamed(whole.type, POINTER) ? place : place.block);
  return offset ? bind(bound, offset.name, int(place.offset)) : bound;
}

/** Of a frame: the two memories that it compares at each place. */
function framed(expr: Quantifier): Expr[] | undefined {
  const [claim, place] = [claimOf(expr.body), placeVariables(expr)];
  if (!place || expr.quantifier !== "forall" || claim.kind !== "binary" || claim.operator !== "eq") return undefined;
  const { whole, offset } = place;
  const reads = [claim.left, claim.right]
    .filter(isRead)
    .filter(({ args }) => names(args[1], whole) && (args.length === 2 || (offset && names(args[2], offset))));
  const isClosed = reads.every(({ args }) => !expr.variables.some(({ name }) => freeNames(args[0]).has(name)));
  return reads.length === 2 && isClosed && expr.variables.length === (offset ? 2 : 1)
    ? reads.map(({ args }) => args[0])
    : undefined;
}

/** Undefined if the quantifier is not over places. With `areAll`, no other instance can change its value. */
export function cellInstances(
  state: State,
  expr: Quantifier,
  guards: readonly Expr[],
): { states: State[]; areAll: boolean } | undefined {
  const variables = placeVariables(expr);
  if (!variables) return undefined;
  const isFixed = (memory: Expr) =>
    [...freeNames(memory)].every((name) => state.store.has(name) && !expr.variables.some((each) => each.name === name));
  const reads = allExpressions([claimOf(expr.body)]).filter(isRead);
  const memories = reads
    .map(({ args }) => args[0])
    .filter(isFixed)
    .map((each) => asMemory(evaluate(state, each)));
  const places = new Map(memories.flatMap((each) => each.places()).map((place) => [show(place), place]));
  state.machine.spend(expr.span, places.size);
  const others = expr.variables.filter((each) => each !== variables.whole && each !== variables.offset);
  const states = [...places.values()].flatMap((place) => instances(at(state, variables, place), others, guards));
  return { states, areAll: framed(expr) !== undefined && memories.length === 2 && memories[0].differsOnlyAtPlaces(memories[1]) };
}

/** If it is a frame on a memory that is still arbitrary: makes it hold of the cells that have yet to be read, and returns the others. */
export function assumeFrame(state: State, expr: Quantifier): State[] | undefined {
  const variables = placeVariables(expr);
  const memories = framed(expr)?.map((each) => asMemory(evaluate(state, each)));
  if (!variables || !memories) return undefined;
  const [first, second] = memories;
  // The older one must not lean on the newer, or a cell would be defined by itself.
  const [older, newer] = first.isOlderThan(second) ? [first, second] : [second, first];
  const contents = newer.untouched;
  if (!contents || !older.isOlderThan(newer) || (contents.frame && contents.frame.older.name !== older.name)) return undefined;
  const guards = premises(expr.body);
  const read = [...contents.cells.values()].map(({ place }) => at(state, variables, place));
  (contents.frame ??= { older, keeps: [] }).keeps.push((place) =>
    state.machine.nested(expr.span, () => guards.every((each) => holds(at(state, variables, place), each))),
  );
  return read;
}
