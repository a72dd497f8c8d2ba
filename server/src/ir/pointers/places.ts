// Finds the path of a place or a pointer, with the checks that code needs on the way, and reads and writes there.
import type { Span } from "../../core/span";
import { at, binary, collection, conditional, integer, truth, use } from "../build";
import { unsupported } from "../problems";
import { allExpressions } from "../traversal";
import type { Expr, Variable } from "../tree";
import { INT, type Type, typeOf } from "../types";
import type { Context } from "./context";
import { exactly, indicesIn, type Leaf, type Range, type Step, typeOfLeaf } from "./layout";
import {
  after,
  cellOf,
  peeled,
  exactIndex,
  inBounds,
  isInBlock,
  leavesAt,
  type Path,
  shifted,
  STATE,
  type Storage,
} from "./paths";
import type { Regions, Target } from "./regions";
import { asOne } from "./shapes";
import { atMoment, type Variables } from "./storage";
import { alive, blockOf, compared, every, isConstant, isZero, load, offsetOf, operation, pointerAt, rootOf, some } from "./terms";

/** Code is checked, and a specification is total. */
export type Mode = "code" | "logic" | "precondition";

export interface Evaluator {
  scalar(expr: Expr, mode: Mode): Expr;
  leaves(expr: Expr, mode: Mode): readonly Expr[];
}

const OUT_OF_BOUNDS = { code: "index.out.of.bounds", text: "the index might be outside the array." };
/** Of a struct or an array that is copied into or out of memory, cell by cell. */
const MAX_CELLS = 4096;

export class Places {
  constructor(
    private readonly context: Context,
    private readonly regions: Regions,
    private readonly variables: Variables,
    private readonly evaluator: Evaluator,
  ) {}

  variable(variable: Variable, span: Span): Path {
    const { type } = variable;
    const region = { kind: "variable", variable } as const;
    if (!this.regions.isInMemory(region)) return { root: this.variables.storage(region), steps: [], type, preludes: [] };
    const steps = type.kind === "vector" ? [] : [exactly(integer(0, span), integer(1, span))];
    return { root: this.variables.block(variable, span), steps, type, named: variable, preludes: [] };
  }

  place(expr: Expr, mode: Mode): Path {
    const { type, span } = expr;
    if (expr.kind === "variable") return this.variable(expr, span);
    if (expr.kind === "old") return { ...this.place(expr.body, mode), moment: expr.label };
    if (expr.kind === "pointee") return { ...this.pointer(expr.pointer, mode, true), type, moment: undefined };
    if (expr.kind === "member") {
      const record = this.place(expr.record, mode);
      return { ...record, type, steps: [...record.steps, this.context.layout.member(expr.record.type, expr.member)] };
    }
    const values = this.evaluator.leaves(expr, mode);
    const leaves = this.context.layout.leaves(type, span).map((leaf, i) => ({ ...leaf, value: values[i] }));
    return { root: { kind: "storage", leaves }, steps: [], type, preludes: [] };
  }

  /** If it `isFollowed` at once, the check of that access covers the making of the pointer. */
  pointer(expr: Expr, mode: Mode, isFollowed = false): Path {
    const { span } = expr;
    const [type] = expr.type.args;
    const target = this.regions.plainTarget(expr);
    if (expr.kind === "builtin" && (expr.operator === "address" || expr.operator === "decay")) {
      const path = this.address(expr, mode);
      return mode === "code" && !isFollowed ? this.checked(path, expr, this.exists(path, span, true)) : path;
    }
    if (expr.kind === "builtin" && expr.operator === "shift") {
      const [start, index] = expr.args;
      const isCovered = start.kind === "builtin" && start.operator === "decay" && (isFollowed || !isZero(index));
      const base = this.pointer(start, mode, isCovered);
      const by = this.range(index, mode);
      const path = { ...base, steps: shifted(base.steps, by) };
      if (mode !== "code" || isFollowed || isZero(by.first)) return path;
      const stays = base.steps.length === 1 && by.first ? [compared("eq", by.first, integer(0, span))] : [];
      return this.checked(path, expr, some(span, [...stays, this.exists(path, span, true)]));
    }
    if (expr.kind === "builtin" && expr.operator === "base") {
      const base = this.pointer(expr.args[0], mode);
      const zero = integer(0, span);
      if (base.root.kind !== "storage") return { ...base, root: rootOf(base.root), steps: [exactly(zero)], named: undefined };
      return { ...base, steps: base.steps.map(() => exactly(zero)) };
    }
    if (target) return this.plainPointer(expr, target, mode);
    const [checks, value] = peeled(this.evaluator.scalar(expr, mode));
    // Its checks name a pointer several times, which would multiply along `p->next->next`.
    const isLong = mode === "code" && allExpressions([value]).length > 60;
    const variable = isLong ? this.context.work.names.temporary(this.context.work.quote(span), expr.type, span) : undefined;
    const whole = variable ? use(variable) : value;
    return {
      root: blockOf(whole),
      steps: [exactly(offsetOf(whole))],
      type,
      preludes: variable ? [...checks, { kind: "binding", variable, value }] : checks,
    };
  }

  private address(
    {
      operator,
      args,
      type: {
        args: [type],
      },
      span,
    }: Expr & { kind: "builtin" },
    mode: Mode,
  ): Path {
    const path = { ...this.place(args[0], mode), type };
    const start = (length: Expr) => ({ ...path, steps: [...path.steps, exactly(integer(0, span), length)] });
    if (operator === "decay") return start(this.evaluator.scalar(args[1], "logic"));
    if (path.root.kind === "storage" || path.steps.at(-1)?.kind === "index") return path;
    if (type.kind === "vector") throw unsupported(span, "Keeping the address of a whole array", "Point to its first element.");
    return start(integer(1, span));
  }

  /** It may also be null, or one of two. */
  plainPointer(expr: Expr, target: Target, mode: Mode): Path {
    const { span } = expr;
    const make = (indices: readonly Expr[], state?: Expr): Path => {
      let next = 0;
      const steps = target.steps.map((each) => (each.kind === "index" ? exactly(indices[next++]) : each));
      return { root: this.variables.storage(target.region), steps, type: expr.type.args[0], state, preludes: [] };
    };
    const zeros = indicesIn(target.steps).map(() => integer(0, span));
    if (expr.kind === "null") return make(zeros, integer(STATE.null, span));
    if (expr.kind === "builtin") return this.pointer(expr, mode);
    if (expr.kind === "asserting") {
      const path = this.plainPointer(expr.body, target, mode);
      return { ...path, preludes: [this.evaluator.scalar(expr.assertion, "logic"), ...path.preludes] };
    }
    if (expr.kind === "conditional") {
      const condition = this.evaluator.scalar(expr.condition, mode);
      const [a, b] = [expr.then, expr.otherwise].map((each) => {
        const { steps, state = integer(STATE.set, span), preludes } = this.plainPointer(each, target, mode);
        return [state, ...indicesIn(steps).map((index) => exactIndex(index, span))].map((part) => after(preludes, part));
      });
      const [state, ...indices] = a.map((part, i) => conditional(condition, part, b[i], INT));
      return make(indices, state);
    }
    const [variable, moment] = expr.kind === "old" ? [expr.body, expr.label] : [expr, undefined];
    const parts = variable.kind === "variable" ? this.variables.cursor(variable) : undefined;
    const value = (part: Variable | undefined) => part && atMoment(use(part, span), moment);
    return make(
      zeros.map((zero, i) => value(parts?.indices[i]) ?? zero),
      value(parts?.state),
    );
  }

  private range(index: Expr, mode: Mode): Range {
    if (index.kind !== "builtin" || index.operator !== "interval") return exactly(this.evaluator.scalar(index, mode));
    const [first, last] = index.args.map((each) => (each.kind === "null" ? undefined : { ...this.evaluator.scalar(each, mode) }));
    return { first, last };
  }

  private checked(path: Path, pointer: Expr, claim: Expr): Path {
    const shown = this.context.work.quote(pointer.span);
    const goal = `${shown} stays in its array`;
    const text = `${shown} might point outside its array, and not just past the end.`;
    return { ...path, preludes: [...path.preludes, asOne(at(pointer.span, claim), { text, code: OUT_OF_BOUNDS.code, goal })] };
  }

  isSet({ state }: Path, span: Span): Expr {
    return state ? compared("eq", state, integer(STATE.set, span)) : truth(true, span);
  }

  /** That each place of the path is in a live block. */
  exists(path: Path, span: Span, orEnd = false): Expr {
    const { root, steps, moment, named } = path;
    const mayEnd = orEnd && steps.at(-1)?.kind === "index";
    if (root.kind === "storage")
      return every(span, [
        this.isSet(path, span),
        inBounds(indicesIn(steps), (depth) => this.length(path, root, depth, span), span, mayEnd),
      ]);
    const isAlive = named ? [] : [alive(this.variables.allocations(span, moment), root)];
    return every(span, [...isAlive, isInBlock(root, steps, span, mayEnd)]);
  }

  /** Of the sequence that the index at this depth goes into. */
  length({ steps, moment }: Path, root: Storage, depth: number, span: Span): Expr {
    const leaf = leavesAt(root, steps).at(0);
    if (!leaf) throw unsupported(span, "An array of structs with no members");
    const rows = indicesIn(steps)
      .slice(0, depth)
      .map((each) => each.first ?? integer(0, span));
    return at(
      span,
      collection(
        "size",
        INT,
        rows.reduce((row, index) => element(row, index, span, true), atMoment(leaf.value, moment)),
      ),
    );
  }

  /** The value of a pointer into memory. */
  packed({ root, steps, preludes }: Path, type: Type, span: Span): Expr {
    if (root.kind === "storage") throw new Error("A pointer has escaped from a region that is not in memory.");
    return at(span, after(preludes, pointerAt(type, ...cellOf(root, steps))));
  }

  /** With all that code must check before it reads there, or writes. */
  private guarded(path: Path, place: Span, isWrite: boolean): Path {
    const { root, named } = path;
    const shown = this.context.work.quote(place);
    const failing = (claim: Expr, text: string, code: string) =>
      asOne(at(place, claim), { text, code, goal: `${shown} may be ${isWrite ? "written" : "read"}` });
    if (root.kind === "storage") {
      const isSet = failing(
        this.isSet(path, place),
        `the pointer to ${shown} might be null, or have no value.`,
        OUT_OF_BOUNDS.code,
      );
      const isLive = root.isLive && root.mayBeFreed ? compared("eq", use(root.isLive), integer(1, place)) : truth(true, place);
      const freed = failing(isLive, `the block of ${shown} might have been freed.`, OUT_OF_BOUNDS.code);
      return { ...path, preludes: [...path.preludes, isSet, freed] };
    }
    const exists = failing(
      this.exists(path, place),
      named ? OUT_OF_BOUNDS.text : `${shown} might not be valid: its pointer might be null, dangling or outside its block.`,
      OUT_OF_BOUNDS.code,
    );
    const mayWrite = named ? truth(!named.isConstant, place) : { ...binary("eq", isConstant(root), truth(false, place)) };
    const writable = failing(mayWrite, `${shown} might be const, or valid only for reading.`, "memory.read.only");
    return { ...path, preludes: [...path.preludes, exists, ...(isWrite ? [writable] : [])] };
  }

  /** The value of each leaf of the place. */
  read(given: Path, mode: Mode, span: Span): Expr[] {
    const { root, steps, type, moment, preludes } = mode === "code" ? this.guarded(given, span, false) : given;
    if (root.kind === "storage") {
      const isTotal = !root.isConfined && (mode === "precondition" || (mode === "logic" && !root.isGuarded));
      const indices = indicesIn(steps).map((each) => exactIndex(each, span));
      const whole = (value: Expr) => at(span, atMoment(value.kind === "variable" ? at(span, value) : value, moment));
      return leavesAt(root, steps).map(({ value }) =>
        after(
          preludes,
          indices.reduce((row, index) => element(row, index, span, isTotal), whole(value)),
        ),
      );
    }
    return this.cellwise(type, span).map((leaf) => {
      const memory = this.variables.memory(leaf.type, span, moment);
      const gather = (done: readonly Step[], [step, ...rest]: readonly (Step | undefined)[]): Expr => {
        if (!step) return at(span, load(memory, ...cellOf(root, done)));
        const parts = spread(step, span).map((each) => gather([...done, each], rest));
        return step.kind === "member"
          ? parts[0]
          : { kind: "collection", operator: "literal", args: parts, type: typeOf("seq", parts[0].type), span };
      };
      return after(preludes, gather(steps, leaf.steps));
    });
  }

  /** The new value of each variable that changes, in order. An initial value is not checked. */
  write(given: Path, values: readonly Expr[], span: Span, isInitial = false): (readonly [target: Expr, value: Expr])[] {
    const { root, steps, type, preludes } = isInitial ? given : this.guarded(given, span, true);
    if (root.kind === "storage") {
      const indices = indicesIn(steps).map((each) => exactIndex(each, span));
      return leavesAt(root, steps).map(({ value }, i) => [
        at(span, value),
        after(preludes, updated(at(span, value), indices, values[i], span)),
      ]);
    }
    return this.cellwise(type, span).flatMap((leaf, i) => {
      const memory = this.variables.memory(leaf.type, span);
      const scatter = (
        done: readonly Step[],
        [step, ...rest]: readonly (Step | undefined)[],
        value: Expr,
      ): (readonly [Expr, Expr])[] => {
        if (!step)
          return [[memory, after(preludes, at(span, operation("store", memory.type, memory, ...cellOf(root, done), value)))]];
        if (step.kind === "member") return scatter([...done, step], rest, value);
        return spread(step, span).flatMap((each, k) =>
          scatter([...done, each], rest, element(value, integer(k, span), span, true)),
        );
      };
      return scatter(steps, leaf.steps, values[i]);
    });
  }

  private cellwise(type: Type, span: Span): readonly Leaf[] {
    const leaves = this.context.layout.leaves(type, span);
    if (leaves.some((each) => cellsIn(each) > MAX_CELLS))
      throw unsupported(span, `Copying more than ${MAX_CELLS} elements at once`);
    return leaves;
  }
}

/** Of a leaf of a type whose size is fixed. */
export function cellsIn({ steps }: Leaf): number {
  return indicesIn(steps).reduce(
    (count, { length }) => count * (length?.kind === "integer" ? Number(length.value) : Infinity),
    1,
  );
}

function spread(step: Step, span: Span): Step[] {
  if (step.kind === "member") return [step];
  return Array.from({ length: cellsIn({ steps: [step], type: INT }) }, (_, k) => exactly(integer(k, span), step.length));
}

export const checksIndex = (expr: Expr): boolean =>
  allExpressions([expr]).some((each) => each.kind === "collection" && each.operator === "index" && !each.total);

export function element(row: Expr, index: Expr, span: Span, isTotal: boolean): Expr {
  const known =
    isTotal && row.kind === "collection" && row.operator === "literal" && index.kind === "integer" && index.value >= 0n
      ? row.args.at(Number(index.value))
      : undefined;
  return (
    known ?? {
      ...collection("index", row.type.args[0], row, index),
      span,
      ...(isTotal ? { total: true } : { reason: OUT_OF_BOUNDS }),
    }
  );
}

export function updated(whole: Expr, [index, ...rest]: readonly (Expr | undefined)[], value: Expr, span: Span): Expr {
  if (!index) return value;
  const inner = rest.length === 0 ? value : updated(element(whole, index, span, false), rest, value, span);
  return { ...collection("update", whole.type, whole, index, inner), span, reason: OUT_OF_BOUNDS };
}

export const literalOf = (leaf: Leaf, args: readonly Expr[], span: Span): Expr => ({
  kind: "collection",
  operator: "literal",
  args,
  type: typeOfLeaf(leaf),
  span,
});
