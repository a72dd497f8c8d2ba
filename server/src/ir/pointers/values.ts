// Expressions without places, structs and pointer operations: in terms of variables, sequences and `core/memory.ts`.
import { STORAGE } from "../../core/memory";
import { written } from "../../core/origin";
import type { Span } from "../../core/span";
import { and, asserting, at, because, binary, conditional, integer, not, provided, truth, use } from "../build";
import { withinType } from "../passes/integers";
import { unsupported } from "../problems";
import { expect, mapChildren } from "../traversal";
import { type Application, type Binary, type Expr, HERE, type Quantifier } from "../tree";
import { BOOLEAN, INT, same, type Type } from "../types";
import type { Context } from "./context";
import { erased, indicesIn, isCompound, onlyIndex } from "./layout";
import { after, cellOf, cellsApart, cellsOf, exactIndex, isEmpty, type Path, rangesApart, STATE } from "./paths";
import { cellsIn, checksIndex, type Evaluator, literalOf, type Mode, Places } from "./places";
import { regionKey, type Regions } from "./regions";
import { asOne } from "./shapes";
import { atMoment, Variables } from "./storage";
import {
  alive,
  compared,
  every,
  isConstant,
  isZero,
  minus,
  nowhere,
  operation,
  plus,
  pointerAt,
  rootOf,
  sizeOf,
  some,
} from "./terms";
import type { Views } from "./views";

type Builtin = Expr & { readonly kind: "builtin" };

const MAX_LITERAL = 20_000;

export class Values implements Evaluator {
  readonly variables: Variables;
  readonly places: Places;
  /** The innermost reason around the expression that is being lowered. */
  private wording?: Expr["reason"];

  constructor(
    private readonly context: Context,
    private readonly regions: Regions,
    views?: Views,
  ) {
    this.variables = new Variables(context, regions, (value) => this.leaves(value, "logic"), views);
    this.places = new Places(context, regions, this.variables, this);
  }

  /** The value of each leaf of any type. A pointer is one into memory. */
  leaves(expr: Expr, mode: Mode): readonly Expr[] {
    const { type, span } = expr;
    if (!isCompound(type)) return [this.scalar(expr, mode)];
    if (expr.kind === "conditional") {
      const [condition, otherwise] = [this.scalar(expr.condition, mode), this.leaves(expr.otherwise, mode)];
      return this.leaves(expr.then, mode).map((each, i) => conditional(condition, each, otherwise[i]));
    }
    if (expr.kind === "asserting")
      return this.leaves(expr.body, mode).map((each) => asserting(this.scalar(expr.assertion, "logic"), each));
    if (expr.kind === "builtin") return this.aggregate(type, expr.args, mode, span);
    if (expr.kind === "application") throw unsupported(span, "A recursive or axiomatic logic function that yields a struct");
    return this.places.read(this.places.place(expr, mode), mode, span);
  }

  /** The parts that are not given are zero. */
  private aggregate(type: Type, args: readonly Expr[], mode: Mode, span: Span): readonly Expr[] {
    const { layout } = this.context;
    const part = (of: Type, given: Expr | undefined): readonly Expr[] => {
      if (given) return this.leaves(given, mode);
      return isCompound(of) ? this.aggregate(of, [], mode, span) : [zeroOf(of, span)];
    };
    if (type.kind === "struct") return layout.members(type).flatMap((each, i) => part(each.type, args.at(i)));
    const leaves = layout.leaves(type, span);
    if (leaves.some((each) => cellsIn(each) > MAX_LITERAL))
      throw unsupported(span, `A table of more than ${MAX_LITERAL} elements`);
    const elements = Array.from({ length: Number(type.length) }, (_, i) => part(type.args[0], args.at(i)));
    return leaves.map((leaf, i) =>
      literalOf(
        leaf,
        elements.map((each) => each[i]),
        span,
      ),
    );
  }

  /** Those whose reads are confined come last, since another may have their bounds. */
  clauses(clauses: readonly Expr[], mode: Mode): Expr[] {
    const all = clauses.map((each) => this.scalar(each, mode));
    const late = this.regions.outside.confined.size > 0 ? all.filter(checksIndex) : [];
    return [...all.filter((each) => !late.includes(each)), ...late];
  }

  scalar(expr: Expr, mode: Mode): Expr {
    const { reason, origin, span } = expr;
    const outer = this.wording;
    this.wording = reason ?? outer;
    const value = this.named(expr, this.node(expr, mode));
    this.wording = outer;
    const isClause = expr.type.kind === "boolean" && expr.kind !== "variable";
    return {
      ...value,
      span,
      ...(reason && { reason: { goal: value.reason?.goal, ...reason } }),
      ...(isClause && origin && { origin }),
    };
  }

  /** A predicate on pointers into memory becomes several claims, none of which the user has written. */
  private named({ span, ...expr }: Expr, value: Expr): Expr {
    const inner = expr.kind === "old" ? expr.body : expr;
    const isSplit =
      inner.kind === "builtin" &&
      ["valid", "readable", "freeable"].includes(inner.operator) &&
      value.kind === "binary" &&
      value.operator === "and";
    if (!isSplit) return value;
    const goal = this.context.work.quote(span);
    return asOne(value, { text: `${goal} might not hold.`, ...this.wording, goal });
  }

  private node(expr: Expr, mode: Mode): Expr {
    const { type, span } = expr;
    switch (expr.kind) {
      case "null":
        return zeroOf(type, span);
      case "old":
        if (expr.body.kind === "builtin") return this.builtin(expr.body, mode, expr.label);
        return this.places.read(this.places.place(expr, mode), mode, span)[0];
      case "variable":
      case "pointee":
      case "member":
        return this.places.read(this.places.place(expr, mode), mode, span)[0];
      case "builtin":
        return this.builtin(expr, mode);
      case "application":
        return this.application(expr, mode);
      case "asserting":
        return asserting(this.scalar(expr.assertion, "logic"), this.scalar(expr.body, mode));
      case "quantifier":
        return this.quantifier(expr, mode);
      case "binary": {
        if (expr.left.type.kind === "pointer") return this.comparison(expr, mode);
        const divides =
          ["quotient", "remainder", "div", "mod"].includes(expr.operator) &&
          (expr.right.kind !== "integer" || isZero(expr.right));
        return { ...mapChildren(expr, (each) => this.scalar(each, mode)), ...(divides && mode !== "code" && { total: true }) };
      }
      default:
        return mapChildren(expr, (each) => this.scalar(each, mode));
    }
  }

  /** A struct is bound member by member. */
  private quantifier(expr: Quantifier, mode: Mode): Expr {
    const { span } = expr;
    const whole = expect(
      mapChildren(expr, (each) => this.scalar(each, mode)),
      "quantifier",
    );
    const structs = expr.variables.filter(({ type }) => isCompound(type));
    const members = structs.flatMap((each) => this.leaves(use(each), mode)).map((each) => expect(each, "variable"));
    if (members.some(({ type }) => type.kind === "seq"))
      throw unsupported(span, "A quantifier over arrays, or over structs that hold one");
    const guard = every(
      span,
      members.flatMap((each) => withinType(each)),
    );
    const body = expr.quantifier === "forall" ? provided(guard, whole.body) : and(span, [guard, whole.body]);
    return structs.length === 0
      ? whole
      : { ...whole, variables: [...expr.variables.filter((each) => !structs.includes(each)), ...members], body };
  }

  private application(expr: Application, mode: Mode): Expr {
    const { name, inputs } = this.context.signature(expr.callee.routine);
    const state = inputs.map(({ label = 0, ...each }) => {
      const moment = expr.labels?.at(label);
      return this.variables.shared(each, expr.span, moment === HERE ? undefined : moment);
    });
    const origin = {
      ...written(this.context.callee(expr.callee.routine).name),
      moments: inputs.map(({ label = 0 }) => label),
    };
    const args = [...state, ...expr.args.flatMap((each) => this.leaves(each, mode))];
    return { ...expr, callee: { routine: name, typeArgs: [] }, args, labels: undefined, origin: expr.origin ?? origin };
  }

  private builtin(expr: Builtin, mode: Mode, moment?: string): Expr {
    const { operator, args, type, span } = expr;
    const path = (pointer: Expr): Path => ({ ...this.places.pointer(pointer, mode), moment });
    switch (operator) {
      case "valid":
      case "readable":
        return this.validity(path(args[0]), operator === "valid", span);
      case "freeable":
        return this.isFreeable(path(args[0]), span);
      case "separated":
        return this.separated(path(args[0]), path(args[1]), span);
      case "distance":
        return this.inOneBlock(expr, mode, minus);
      case "remaining": {
        const whole = path(args[0]);
        const { root, steps } = whole;
        if (root.kind !== "storage") {
          const [block, offset] = cellOf(root, steps);
          return minus(sizeOf(block), offset);
        }
        const last = steps.at(-1);
        if (last?.kind !== "index") return integer(1, span);
        return minus(this.places.length(whole, root, indicesIn(steps).length - 1, span), exactIndex(last, span));
      }
      case "address":
      case "decay":
      case "shift":
      case "base":
        return this.places.packed(path(expr), type, span);
      default:
        throw unsupported(span, operator === "interval" ? "A range in this place" : "This operation in a specification");
    }
  }

  private validity(path: Path, mustBeWritable: boolean, span: Span): Expr {
    const { root, steps, named, state } = path;
    const indices = indicesIn(steps);
    const { first, last } = indices.at(0) ?? {};
    // The search for invariants reads the size of an array from this form.
    if (root.kind === "storage" && !state && indices.length === 1 && isZero(first) && last)
      return binary("ge", this.places.length(path, root, 0, span), plus(last, integer(1, span)));
    const isWritable =
      !mustBeWritable || root.kind === "storage" ? [] : [named ? truth(!named.isConstant, span) : not(isConstant(root))];
    return some(span, [
      isEmpty(indices, span),
      every(span, [this.places.exists({ ...path, named: undefined }, span), ...isWritable]),
    ]);
  }

  isFreeable(path: Path, span: Span): Expr {
    const { root, steps, moment } = path;
    const zero = integer(0, span);
    if (root.kind === "storage") {
      const isLive = root.isLive
        ? compared("eq", atMoment(use(root.isLive, span), moment), integer(1, span))
        : truth(false, span);
      return every(span, [
        this.places.isSet(path, span),
        isLive,
        ...indicesIn(steps).map((each) => compared("eq", exactIndex(each, span), zero)),
      ]);
    }
    const [block, offset] = cellOf(root, steps);
    const isOnHeap = binary("eq", operation("storage", INT, block), integer(STORAGE.heap, span));
    return every(span, [
      alive(this.variables.allocations(span, moment), block),
      compared("eq", offset, zero),
      binary("eq", rootOf(block), block),
      isOnHeap,
      not(isConstant(block)),
    ]);
  }

  private separated(a: Path, b: Path, span: Span): Expr {
    const [one, other] = [a.root, b.root];
    if (one.kind === "storage" || other.kind === "storage") {
      const theirs = indicesIn(b.steps);
      return one === other
        ? some(
            span,
            indicesIn(a.steps).map((each, i) => rangesApart(each, theirs[i], span)),
          )
        : truth(true, span);
    }
    if (same(erased(a.type), erased(b.type))) return cellsApart(cellsOf(one, a.steps), cellsOf(other, b.steps), span);
    const { layout } = this.context;
    const pairs = layout.leaves(a.type, span).flatMap((left) =>
      layout.leaves(b.type, span).flatMap((right) => {
        if (!same(erased(left.type), erased(right.type))) return [];
        return cellsApart(cellsOf(one, [...a.steps, ...left.steps]), cellsOf(other, [...b.steps, ...right.steps]), span);
      }),
    );
    return every(span, pairs);
  }

  private comparison(expr: Binary, mode: Mode): Expr {
    const { operator, left, right, span } = expr;
    if (operator !== "eq" && operator !== "ne") return this.inOneBlock(expr, mode, (a, b) => binary(operator, a, b));
    const [one, other] = [left, right].map((each) => this.regions.plainTarget(each));
    const target = one ?? other;
    if (!target) {
      const [p, q] = [left, right].map((each) => this.scalar(each, mode));
      if (mode !== "code" || left.kind === "null" || right.kind === "null") return binary(operator, p, q);
      const isEqual = operation("compare", BOOLEAN, this.variables.allocations(span), p, q);
      return operator === "eq" ? isEqual : not(isEqual);
    }
    const [a, b] = [this.places.plainPointer(left, one ?? target, mode), this.places.plainPointer(right, other ?? target, mode)];
    const [stateA, stateB] = [a, b].map(({ state = integer(STATE.set, span) }) => state);
    const bothNull = every(
      span,
      [stateA, stateB].map((each) => compared("eq", each, integer(STATE.null, span))),
    );
    const theirs = indicesIn(b.steps);
    const indices = one && other && regionKey(one.region) === regionKey(other.region) ? indicesIn(a.steps) : undefined;
    if (indices?.length === 1 && !a.state && !b.state)
      return after([...a.preludes, ...b.preludes], binary(operator, exactIndex(indices[0], span), exactIndex(theirs[0], span)));
    const sameIndex = indices?.map((each, i) => compared("eq", exactIndex(each, span), exactIndex(theirs[i], span))) ?? [
      truth(false, span),
    ];
    const isEqual = some(span, [bothNull, every(span, [this.places.isSet(a, span), this.places.isSet(b, span), ...sameIndex])]);
    return after([...a.preludes, ...b.preludes], operator === "eq" ? isEqual : not(isEqual));
  }

  /** An order or a distance of two pointers, from their offsets. */
  private inOneBlock(expr: Binary | Builtin, mode: Mode, combine: (a: Expr, b: Expr) => Expr): Expr {
    const { span } = expr;
    const operands = expr.kind === "binary" ? [expr.left, expr.right] : expr.args;
    const [a, b] = operands.map((each) => this.places.pointer(each, mode));
    const [[blockA, offsetA], [blockB, offsetB]] = [a, b].map((path): readonly [Expr | undefined, Expr] => {
      if (path.root.kind !== "storage") return cellOf(path.root, path.steps);
      return [undefined, onlyIndex(indicesIn(path.steps).at(0) ?? {}) ?? integer(0, span)];
    });
    const result = at(span, combine(offsetA, offsetB));
    const isOne = blockA && blockB ? [binary("eq", blockA, blockB)] : [a, b].map((each) => this.places.isSet(each, span));
    if (mode !== "code") return result.type.kind === "boolean" ? every(span, [...isOne, result]) : result;
    const isLive = a.root.kind === "storage" && a.root.mayBeFreed ? a.root.isLive : undefined;
    const isAlive = blockA
      ? [alive(this.variables.allocations(span), blockA)]
      : isLive
        ? [compared("eq", use(isLive), integer(1, span))]
        : [];
    const [first, second] = operands.map((each) => this.context.work.quote(each.span));
    const check = because(
      at(span, every(span, [...isOne, ...isAlive])),
      `${first} and ${second} might not point into one array.`,
      "pointers.unrelated",
    );
    return after([...a.preludes, ...b.preludes, check], result);
  }
}

export function zeroOf(type: Type, span: Span): Expr {
  return type.kind === "pointer" ? pointerAt(type, nowhere(span), integer(0, span)) : integer(0, span, type);
}
