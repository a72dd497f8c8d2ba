// When the pointer parameters of a routine can be *views*: sequences of their own, which start at the pointer. The search for invariants is
// strong on those. A proof with views holds for real pointers too if the routine cannot tell the difference (docs/soundness.md):
//
// - it never learns that a cell is not valid, and no cell before a pointer is said to be valid;
// - views that might overlap are only read, or are kept apart by the precondition over all that it says is valid.
//
// `Regions` sees to the rest: a view is never compared with another pointer, stored, or passed on as anything but a view.
import { printExpression } from "../print";
import { rangeOf } from "../passes/integers";
import { allExpressions, allStatements, children, ownExpressions, variablesIn } from "../traversal";
import type { Expr, Routine, Variable } from "../tree";
import type { Context } from "./context";
import type { Form } from "./forms";
import { rootsOf } from "./order";
import { isZero } from "./terms";

type Polarity = 1 | 0 | -1;
type Validity = Expr & { readonly kind: "builtin" };

/** Each `valid` and `readable` of the present moment, with 1 if the claim can only gain by its truth, -1 if only lose, and else 0. */
export function validities(expr: Expr, polarity: Polarity = 1): (readonly [Validity, Polarity])[] {
  if (expr.kind === "builtin" && ["valid", "readable", "freeable"].includes(expr.operator)) return [[expr, polarity]];
  const opposite = polarity === 0 ? 0 : polarity === 1 ? -1 : 1;
  const operator = "operator" in expr ? expr.operator : expr.kind;
  return children(expr).flatMap((each, i) => {
    if (operator === "not" || (operator === "implies" && i === 0)) return validities(each, opposite);
    const isMonotone = ["and", "or", "implies", "quantifier", "old"].includes(operator) || (operator === "conditional" && i > 0);
    return validities(each, isMonotone ? polarity : 0);
  });
}

function conjunctsOf(expr: Expr): Expr[] {
  return expr.kind === "binary" && expr.operator === "and" ? [...conjunctsOf(expr.left), ...conjunctsOf(expr.right)] : [expr];
}

/** The parameter and the first index of `p`, `p + i` or `p + (i .. j)`. */
function startOf(set: Expr): { readonly name: string; readonly first?: Expr } | undefined {
  if (set.kind === "variable") return { name: set.name };
  if (set.kind !== "builtin" || set.operator !== "shift" || set.args[0].kind !== "variable") return undefined;
  const [{ name }, index] = [set.args[0], set.args[1]];
  return { name, first: index.kind === "builtin" && index.operator === "interval" ? index.args[0] : index };
}

export class Views {
  /** The sets that the precondition says are valid, by parameter. */
  private readonly valid = new Map<string, Validity[]>();
  private readonly apart: { readonly names: readonly string[]; readonly byRange: boolean }[] = [];
  /** The routine without the clauses that keep views apart. */
  readonly routine: Routine;

  private constructor(
    original: Routine,
    readonly parameters: readonly Variable[],
  ) {
    const { contract } = original;
    for (const [each] of contract.requires.flatMap((clause) => validities(clause))) {
      const name = startOf(each.args[0])?.name ?? "";
      this.valid.set(name, [...(this.valid.get(name) ?? []), each]);
    }
    const requires = contract.requires.flatMap((clause) => {
      const parts = conjunctsOf(clause);
      const kept = parts.filter((each) => !this.keepsApart(each));
      return kept.length === parts.length ? [clause] : kept;
    });
    this.routine = { ...original, contract: { ...contract, requires } };
  }

  static of(routine: Routine, { layout }: Context): Views | undefined {
    const parameters = routine.parameters.filter(({ type }) => type.kind === "pointer");
    const others = [
      ...routine.parameters.filter(({ type }) => type.kind !== "pointer"),
      ...(routine.result ? [routine.result] : []),
    ];
    const types = [...parameters.map(({ type }) => type.args[0]), ...others.map(({ type }) => type)];
    if (parameters.length === 0 || types.some((each) => layout.hasPointers(each))) return undefined;
    if (parameters.some(({ type, span }) => layout.leaves(type.args[0], span).length === 0)) return undefined;
    const views = new Views(routine, parameters);
    return views.seesNoEdge() ? views : undefined;
  }

  has(name: string): boolean {
    return this.parameters.some((each) => each.name === name);
  }

  isWritable(name: string): boolean {
    return this.valid.get(name)?.every(({ operator }) => operator === "valid") ?? false;
  }

  isSingle(name: string): boolean {
    return this.valid.get(name)?.every(({ args }) => args[0].kind === "variable") ?? false;
  }

  mustBeWritable(name: string): boolean {
    return this.valid.get(name)?.some(({ operator }) => operator === "valid") ?? false;
  }

  /** Whether the precondition says that this very set is valid. */
  assumes(set: Expr): boolean {
    return [...this.valid.values()].flat().some(({ args }) => args[0] === set);
  }

  pairs(): (readonly string[])[] {
    return this.apart.map(({ names }) => names);
  }

  areApart(a: string, b: string): boolean {
    return this.apart.some(({ names }) => names.includes(a) && names.includes(b));
  }

  /** Another view may start right after its end, so nothing may be concluded of the cells there. */
  isGuarded(name: string): boolean {
    return this.apart.some(({ names, byRange }) => byRange && names.includes(name));
  }

  /** The length of the rows of a view of varying vectors, at each depth. Undefined if the parameters do not tell it. */
  rowLengths(targetOf: (decay: Expr) => readonly [name: string, depth: number] | undefined): Map<string, Expr> | undefined {
    const lengths = new Map<string, Expr>();
    for (const each of allExpressions(rootsOf(this.routine))) {
      const place =
        each.kind === "builtin" && each.operator === "decay" && each.args[0].type.length === undefined
          ? targetOf(each)
          : undefined;
      if (!place || each.kind !== "builtin") continue;
      const length = each.args[1].kind === "old" ? each.args[1].body : each.args[1];
      const isGiven = [...variablesIn([length])].every((name) =>
        this.routine.parameters.some((parameter) => parameter.name === name),
      );
      if (!isGiven || printExpression(lengths.get(place.join()) ?? length) !== printExpression(length)) return undefined;
      lengths.set(place.join(), length);
    }
    return lengths;
  }

  private keepsApart(clause: Expr): boolean {
    const byRange = clause.kind === "builtin" && clause.operator === "separated";
    const bases = clause.kind === "binary" && clause.operator === "ne" ? children(clause) : [];
    const sets = byRange
      ? clause.args
      : bases.flatMap((each) => (each.kind === "builtin" && each.operator === "base" ? each.args : []));
    const starts = sets.flatMap((each) => startOf(each) ?? []).filter(({ name }) => this.has(name));
    if (starts.length !== 2 || starts[0].name === starts[1].name) return false;
    const coversAll = starts.every(({ name, first }, i) => {
      const valid = this.valid.get(name) ?? [];
      return (!first || isZero(first)) && valid.every(({ args }) => printExpression(args[0]) === printExpression(sets[i]));
    });
    if (byRange ? !coversAll : starts.some(({ first }) => first)) return false;
    this.apart.push({ names: starts.map(({ name }) => name), byRange });
    return true;
  }

  private seesNoEdge(): boolean {
    const { body = [], contract, decreases } = this.routine;
    const statements = allStatements(body);
    const assumed = statements.flatMap((each) => (each.kind === "assume" ? ownExpressions(each) : []));
    const claims = [
      ...contract.requires,
      ...contract.ensures,
      ...(contract.exits ?? []),
      ...statements.flatMap((each) => (each.kind === "assume" ? [] : ownExpressions(each))),
    ];
    const conditions = [...(contract.assigns ?? []), ...decreases].flatMap(({ condition }) => condition ?? []);
    const startsInside = ({ args }: Validity) => {
      const start = startOf(args[0]);
      return !!start && this.has(start.name) && (!start.first || (rangeOf(start.first)?.least ?? -1n) >= 0n);
    };
    return (
      [...assumed, ...conditions].every((each) => validities(each).length === 0) &&
      claims.every((each) => validities(each).every(([, polarity]) => polarity === 1)) &&
      [...this.valid.values()].flat().every(startsInside)
    );
  }
}

/**
 * What is left to check once a routine has been lowered with views. With no body, or as a twin, it is only called, on arrays that are known to be
 * distinct or that are views in turn, so its own views need not be kept apart.
 */
export function standsForPointers(views: Views, { signature, regions }: Form, context: Context, isTwin: boolean): boolean {
  const { inputs, outputs, conduct } = signature;
  const { body } = views.routine;
  if (conduct.isOpaque || conduct.frees || [...regions.inMemory.values()].some(({ kind }) => kind === "view")) return false;
  const all = views.routine.parameters.flatMap(({ name, type }, i) => {
    const view = signature.views[i];
    return view ? { name, element: type.args[0], isWritten: view.writes.includes(true) } : [];
  });
  const meetsState = all.some(({ element, isWritten }) =>
    inputs.some(({ variable, global }) => {
      if (variable.type.kind === "memory") return context.layout.overlap(element, variable.type.args[0]);
      const whole = global !== undefined && context.isExposed(global) ? context.global(global)?.variable : undefined;
      return (
        !!whole && context.layout.overlap(element, whole.type) && (isWritten || outputs.some((each) => each.global === global))
      );
    }),
  );
  if (meetsState || !body || isTwin) return !meetsState;
  const collide = all.some((a) =>
    all.some((b) => a !== b && a.isWritten && context.layout.overlap(a.element, b.element) && !views.areApart(a.name, b.name)),
  );
  // A specification must stay inside a guarded view. That is worth it only where invariants have to be found.
  const isAnnotated = allStatements(body).every((each) => each.kind !== "loop" || each.invariants.length > 0);
  return !collide && !(isAnnotated && all.some(({ name, isWritten }) => isWritten && views.isGuarded(name)));
}
