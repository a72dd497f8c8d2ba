// The resources of an assertion: without its facts, and as a claim that two heaps agree on them.
import { all, amount, binary, eq, given, rebuild, truth, UNPLACED } from "../../trees/build";
import type { Access, Expr } from "../../core/expressions";
import { remember } from "../../core/maps";
import { shapeOf } from "../../trees/shapes";
import { conjuncts, isPure } from "../../core/traversal";
import { PERM } from "../../core/types";
import { Inapplicable, rename, unchanged } from "../transform/rename";
import { mapAssertion } from "./assertions";

const isPositive = (value: Expr): Expr => binary("lt", amount("none"), value);

export const at = (label: string, body: Expr): Expr => ({ kind: "old", label, body, type: body.type, span: body.span });

interface Mapping {
  readonly access: (access: Access) => Expr;
  /** Facts are left out if this is absent. */
  readonly fact?: (fact: Expr) => Expr;
  /** For the conditions and bound values on the way to a resource. */
  readonly guard?: (guard: Expr) => Expr;
}

function mapResources(assertion: Expr, { access, fact, guard = (each) => each }: Mapping): Expr {
  const dropped = truth(true);
  const leaf = (expr: Expr): Expr => {
    if (expr.kind === "acc") return access(expr);
    if (isPure(expr)) return fact?.(expr) ?? dropped;
    throw new Inapplicable("a contract or an invariant holds a magic wand, and wands cannot be compared");
  };
  return mapAssertion(assertion, {
    leaf,
    guard,
    join: (parts) => all(parts.filter((each) => each !== dropped)),
    dropsTriggers: !fact,
  });
}

/** The conditions under which the access names any permission at all. */
function wanted({ amount: value }: Access): Expr[] {
  return !value || (value.kind === "amount" && value.amount !== "none") ? [] : [isPositive(value)];
}

/** A function's precondition as a method would say it: any positive amount will do, so its locations may be aliases. */
export function loosened(assertion: Expr): Expr {
  const anyAmount = (expr: Expr): Expr =>
    expr.kind === "unfolding" ? { ...expr, access: { ...expr.access, amount: amount("wildcard") } } : expr;
  return mapResources(rebuild(assertion, anyAmount), {
    access: (each) => given(wanted(each), { ...each, amount: amount("wildcard") }),
    fact: (each) => each,
  });
}

export function factsOf(assertion: Expr): Expr {
  return mapResources(assertion, { access: () => truth(true), fact: (each) => each });
}

/** Equal for assertions that are written alike over the free variables, whatever they call their bound ones. */
export function writtenAs(assertion: Expr, free: readonly string[]): string {
  const numbered = new Map(free.map((name) => [name, name]));
  const variable = (name: string) => remember(numbered, name, () => `#${numbered.size}`);
  return shapeOf(rename(assertion, { variable, label: unchanged }));
}

/** One key for each conjunct that holds a resource. */
export function resourcesOf(clauses: readonly Expr[], free: readonly string[]): string[] {
  const resources = clauses.flatMap(conjuncts).filter((each) => !isPure(each));
  return resources.map((each) => writtenAs(mapResources(each, { access: (access) => access }), free));
}

export function sameResources(a: readonly Expr[], b: readonly Expr[], free: readonly string[]): boolean {
  return resourcesOf(a, free).join() === resourcesOf(b, free).join();
}

/**
 * `required`: both heaps hold each location. `alike`: each is held by both or by neither. `shared`: those that only one holds are
 * passed over.
 */
type Presence = "required" | "alike" | "shared";

/** That the heaps at two labels have the same values in the locations that the assertion names at a third. */
export function agreement(assertion: Expr, named: string, [a, b]: readonly [string, string], presence: Presence): Expr {
  const guard = (expr: Expr) => at(named, expr);
  const access = (each: Access): Expr => {
    const { location } = each;
    const resource =
      location.kind === "field"
        ? { ...location, receiver: guard(location.receiver) }
        : { ...location, args: location.args.map(guard) };
    const value: Expr = resource.kind === "field" ? resource : { ...resource, contents: true };
    const [first, second] = [a, b].map((heap) => isPositive(at(heap, { kind: "perm", resource, type: PERM, span: UNPLACED })));
    const same = given(presence === "required" ? [] : [first, second], eq(at(a, value), at(b, value)));
    return given(wanted(each).map(guard), presence === "alike" ? all([eq(first, second), same]) : same);
  };
  return mapResources(assertion, { access, guard });
}
