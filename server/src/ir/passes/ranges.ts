// What the type of a value promises: that an integer fits the machine's type, that an object is of its class, and that the value of an
// enum is one of its constants. Every write keeps these promises, so they are assumed, and only where a proof can need them. Core knows
// the bounds of a method's variables by itself.
//
//   x = o.f + 1;   ~>   inhale perm(o.f) > 0 ==> MIN <= o.f <= MAX;  x = o.f + 1;
import { isPure, mapLeaves, mayReadHeap } from "../assertions";
import * as make from "../build";
import { and, binary, builtin, command, equal, HIDDEN, implies, integer, truth, unchecked, use } from "../build";
import { printExpression } from "../print";
import * as walk from "../traversal";
import { allExpressions, children, ownExpressions } from "../traversal";
import type { Block, Expr, FieldAccess, Routine, Variable } from "../tree";
import { BOOLEAN, INT, RATIONAL } from "../types";
import type { Work } from "../work";
import { withinType } from "./integers";

/** The pass `integers` has left a signed type only on the operations that may overflow. */
function mayOverflow(expr: Expr): boolean {
  return expr.type.bounds !== undefined && (expr.kind === "binary" || expr.kind === "unary");
}

function classFacts({ declarations: { hierarchy } }: Work, value: Expr): Expr[] {
  const { type, span } = value;
  const constants = hierarchy.constantsOf(type)?.map((_, i) => equal(value, builtin("constant", type, integer(i, span))));
  const cases = constants ?? (hierarchy.isTested(type) ? [make.instanceOf(value, type)] : undefined);
  return cases ? [cases.reduce((a, b) => binary("or", a, b), equal(value, make.nullOf(type, span)))] : [];
}

/** Under which conditions a value can be computed with no check. Undefined if that is not plain to see. */
function guardsOf(expr: Expr): Expr[] | undefined {
  const isTotal =
    ["variable", "integer", "field"].includes(expr.kind) ||
    (expr.kind === "binary" && ["add", "sub", "mul"].includes(expr.operator) && !expr.type.bounds) ||
    (expr.kind === "builtin" && ["cell", "extent", "statics"].includes(expr.operator)) ||
    (expr.kind === "collection" && expr.operator === "index" && expr.args[0].type.kind === "seq");
  const below = isTotal ? children(expr).map(guardsOf) : [undefined];
  if (!below.every((each) => each !== undefined)) return undefined;
  const { span } = expr;
  if (expr.kind === "collection")
    return [...below.flat(), make.between(integer(0, span), expr.args[1], make.collection("size", INT, expr.args[0]))];
  if (expr.kind !== "field" || expr.isFinal) return below.flat();
  return [...below.flat(), binary("lt", make.amount("none", span), { kind: "perm", location: expr, type: RATIONAL, span })];
}

/** The same value where it has one, with no checks. */
function exact(expr: Expr): Expr {
  const visit = (each: Expr): Expr => (each.kind === "binary" && each.type.bounds?.least ? { ...each, type: INT } : each);
  return walk.rebuild(unchecked(expr), visit);
}

/** Under a quantifier, to assume that a number fits would be to assume it of all values. So no assumption waives this check. */
function insisting(expr: Expr): Expr {
  if (expr.kind !== "unary" || expr.operator !== "narrow" || !expr.type.bounds) return expr;
  const { operand, type, span } = expr;
  const fits = and(span, withinType(unchecked(operand), type));
  return make.asserting(make.because(fits, `this number might not fit in ${type.name}.`, "integer.overflow"), operand);
}

export function lowerRanges(source: Routine, work: Work): Routine {
  const { isManaged, classes } = work.declarations;
  if (!isManaged && ![...classes.values()].some(({ constants }) => constants)) return source;
  const parts: Expr[] = [];
  const routine = walk.rebuildRoutine(source, (expr) => {
    parts.push(expr);
    if (expr.kind !== "quantifier") return expr;
    const guard = and(
      expr.span,
      expr.variables.flatMap((each) => classFacts(work, use(each, expr.span))),
    );
    const body = expr.quantifier === "forall" ? implies(guard, expr.body) : and(expr.span, [guard, expr.body]);
    return walk.rebuild({ ...expr, body }, insisting);
  });
  const computes = parts.some(mayOverflow);
  if (routine.kind === "function") return ofFunction(work, routine, computes);
  if (!routine.body) return routine;
  const fields = computes ? parts.filter((each) => each.kind === "field" && each.owner.kind === "class" && each.type.bounds) : [];

  const factsAbout = (values: readonly Expr[], visible: ReadonlyMap<string, Variable>): Block => {
    const facts = values.flatMap((each) => {
      const declared = each.kind === "variable" ? visible.get(each.name) : undefined;
      const value = declared ? use(declared, each.span) : exact(each);
      const claims = [...(computes && !declared ? withinType(value) : []), ...classFacts(work, value)];
      const guards = claims.length > 0 && [...walk.variablesIn([value])].every((name) => visible.has(name)) && guardsOf(value);
      return guards ? [implies(and(each.span, guards), and(each.span, claims))] : [];
    });
    // With their own places, a hover would take their reads for the user's.
    const span = { ...routine.span, start: routine.span.end };
    const distinct = new Map(facts.map((each) => [printExpression(each), walk.rebuild(each, (part) => ({ ...part, span }))]));
    return [...distinct.values()].flatMap((each) => command("inhale", each));
  };
  const visit = (block: Block, outer: ReadonlyMap<string, Variable>): Block => {
    const visible = new Map(outer);
    return block.flatMap((node) => {
      // A proof script may be replayed elsewhere, and the argument of a cut may assume nothing.
      if (node.kind === "package" || node.kind === "cut") return node;
      const own = allExpressions(
        node.kind === "loop"
          ? [node.condition]
          : ownExpressions(node).slice(node.kind === "assign" && node.target.kind === "variable" ? 1 : 0),
      );
      const read = own.filter(({ kind }) => kind === "variable" || kind === "field" || kind === "collection");
      const isComputed = walk.computedBy(node).length > 0;
      const near = own.some(mayOverflow)
        ? [...fields, ...read.flatMap((each) => (each.kind === "field" ? siblingsOf(work, each) : []))]
        : [];
      const facts = factsAbout([...(isComputed ? read : read.filter(({ type }) => !type.bounds)), ...near], visible);
      const inner = walk.mapBlocks(node, (each) => [...(node.kind === "loop" ? facts : []), ...visit(each, visible)]);
      if (node.kind === "declare") visible.set(node.variable.name, node.variable);
      return [...facts, inner];
    });
  };
  const heading = new Map(walk.headingOf(routine).map((each) => [each.name, each]));
  const promised = allExpressions(routine.contract.ensures).filter(({ type }) => !type.bounds);
  const atEnd = factsAbout(
    promised.filter(({ kind }) => kind === "variable" || kind === "field"),
    heading,
  );
  return { ...routine, body: [...visit(routine.body, heading), ...atEnd] };
}

/** A bound that keeps a field from overflowing is often another field, which only a predicate or a lock invariant names. */
function siblingsOf(work: Work, access: FieldAccess): Expr[] {
  if (access.owner.kind !== "class") return [];
  const fields = work.classOf(access.owner).fields.filter(({ type, isStatic }) => type.bounds && isStatic === !!access.isStatic);
  return fields.map(({ name, type, isFinal }) => ({ ...access, field: name, type, isFinal }));
}

/** A function has no statements, so its contract has clauses that are assumed and never checked. */
function ofFunction(work: Work, routine: Routine, computes: boolean): Routine {
  const { parameters, result, definition, contract, nameSpan: span } = routine;
  const factsOf = (value: Expr, withBounds: boolean) =>
    and(span, [...(withBounds ? withinType(value) : []), ...classFacts(work, value)]);
  const free = (facts: readonly Expr[]): Expr[] => {
    const whole = and(span, facts);
    return make.isTrue(whole) ? [] : [{ ...builtin("polarity", BOOLEAN, whole, truth(true, span)), origin: HIDDEN }];
  };
  const needsBounds = computes || contract.ensures.length > 0;
  const ofLeaf = (leaf: Expr) =>
    leaf.kind === "permission" && isPositive(leaf.amount) ? factsOf(leaf.location, computes) : truth(true, span);
  const held = contract.requires.filter((each) => !isPure(each)).map((each) => unchecked(mapLeaves(each, ofLeaf)));
  const requires = [
    ...contract.requires,
    ...free(held.filter((each) => allExpressions([each]).some(({ kind }) => kind === "field"))),
  ];
  const isOpaque = !definition || mayReadHeap(definition);
  const ensures = [...contract.ensures, ...free(result && isOpaque ? [factsOf(use(result), true)] : [])];
  return {
    ...routine,
    contract: {
      ...contract,
      requires: [...free(parameters.map((each) => factsOf(use(each), needsBounds))), ...requires],
      ensures,
    },
  };
}

/** `write`, `read`, or a literal such as `1\2`. */
function isPositive(share: Expr | undefined): boolean {
  if (!share || share.kind === "amount") return share?.amount !== "none";
  if (share.kind === "integer") return share.value > 0n;
  return share.kind === "binary" && share.operator === "fraction" && isPositive(share.left) && isPositive(share.right);
}
