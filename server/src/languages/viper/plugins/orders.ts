// The well-founded orders that a program's termination measures need.
import { applied, implies, le, lt, size } from "../../../trees/build";
import type { Expr } from "../../../core/expressions";
import type { Decreases, Domain, Member } from "../../../core/program";
import { allStatements } from "../../../core/traversal";
import { BOOL, type Type } from "../../../core/types";
import type { Import } from "../../../frontend/sources";
import { selfType } from "../check/globals";
import type { Adt } from "../syntax/tree";
import { axiom, bound, theory } from "./axioms";

export const ORDER = "WellFoundedOrder";

/** The library's file for a type, and the names of the domains with which a program takes its place. */
const STANDARD_ORDERS: Partial<Record<Type["kind"], readonly [file: string, ...domains: string[]]>> = {
  int: ["int", "IntWellFoundedOrder"],
  bool: ["bool", "BoolWellFoundedOrder"],
  ref: ["ref", "RefWellFoundedOrder"],
  perm: ["perm", "PermWellFoundedOrder", "RationalWellFoundedOrder"],
  seq: ["seq", "SeqWellFoundedOrder"],
  set: ["set", "SetWellFoundedOrder"],

  multiset: ["multiset", "MultiSetWellFoundedOrder"],
};

export function measureClauses(member: Member): Decreases[] {
  if (member.kind === "predicate") return [];
  const statements = member.kind === "method" && member.body ? allStatements(member.body) : [];
  const clauses = [...member.decreases, ...statements.flatMap((each) => (each.kind === "while" ? each.decreases : []))];
  return clauses.filter(({ measure }) => measure.length > 0);
}

export function missingImports(clauses: readonly Decreases[], isDeclared: (domain: string) => boolean): Import[] {
  return clauses.flatMap(({ measure, span }) =>
    measure.flatMap(({ type }): Import[] => {
      const [file, ...domains] = STANDARD_ORDERS[type.kind] ?? [];
      const files = [...(isDeclared(ORDER) ? [] : ["declaration"]), ...(file && !domains.some(isDeclared) ? [file] : [])];
      return files.map((each) => ({ path: `decreases/${each}.vpr`, library: true, span }));
    }),
  );
}

/** Whether a program's own declaration of the order has the two functions that termination proofs use. */
export function isProperOrder({ typeParameters, functions }: Domain): boolean {
  const has = (wanted: string, arity: number) =>
    functions.some(
      ({ name, parameters, type }) =>
        name === wanted &&
        type.kind === "bool" &&
        parameters.length === arity &&
        parameters.every(({ kind }) => kind === "parameter"),
    );
  return typeParameters.length === 1 && has("decreasing", 2) && has("bounded", 1);
}

/** A value is above all that have a smaller height, such as its parts and theirs. */
export function structuralOrder(adt: Adt, lowered: Domain): Domain {
  const { span } = adt.name;
  const self = selfType(adt);
  const [smaller, middle, larger] = ["smaller", "middle", "larger"].map((name) => bound(name, self));
  const below = (a: Expr, b: Expr) => applied(ORDER, "decreasing", [self], [a, b], BOOL);
  const [decreasing, known] = [below(smaller, larger), below(smaller, middle)];
  const bounded = applied(ORDER, "bounded", [self], [larger], BOOL);
  return theory(span, lowered.name + ORDER, lowered.typeParameters, [
    axiom(span, [larger], [[bounded]], bounded),
    axiom(span, [smaller, larger], [[decreasing]], implies(lt(size(smaller), size(larger)), decreasing)),
    // For a lemma that proves by induction that a value is below another.
    axiom(
      span,
      [smaller, middle, larger],
      [[known, decreasing]],
      implies(known, implies(le(size(middle), size(larger)), decreasing)),
    ),
  ]);
}
