// `assigns` and `loop assigns` become claims that everything else keeps its value.
import { element, eq, given, integer, lt, or } from "../../../core/build";
import type { Expr, Variable } from "../../../core/expressions";
import { spelled } from "../../../core/origin";
import { illTyped, unsupported } from "../problems";
import type { Clause, Expression } from "../syntax/tree";
import { dimensionsOf, everywhere, useAt } from "./build";
import { lowerTerm } from "./logic";
import { lookUp } from "./places";
import type { Scope, Storage } from "./scope";

interface Range {
  readonly first?: Expr;
  readonly last?: Expr;
}

/** With fewer ranges than dimensions, it takes in whole rows. */
export interface Location {
  readonly storage: Storage;
  readonly ranges: readonly Range[];
}

export function locationsOf(scope: Scope, clauses: readonly Clause[]): Location[] {
  return clauses.flatMap(({ terms }) =>
    terms.filter((each) => each.kind !== "name" || each.name !== "\\result").map((each) => locationOf(scope, each)),
  );
}

function locationOf(scope: Scope, term: Expression): Location {
  if (term.kind === "name") {
    const binding = lookUp(scope, term.name, term.span);
    if (binding.kind === "value") illTyped(term.span, `${term.name} is a constant, so it cannot be assigned.`);
    return { storage: binding.place.storage, ranges: binding.place.indices.map((index) => ({ first: index, last: index })) };
  }
  const pointer = term.kind === "unary" && term.operator === "*" ? term.operand : undefined;
  const [array, index] =
    term.kind === "index"
      ? [term.array, term.index]
      : pointer?.kind === "binary" && pointer.operator === "+"
        ? [pointer.left, pointer.right]
        : [pointer, undefined];
  if (!array) unsupported(term.span, "this as a location", "Write a variable, a[i], or a[i .. j].");
  const { storage, ranges } = locationOf(scope, array);
  if (ranges.length === dimensionsOf(storage.variable.type))
    return index ? illTyped(array.span, "This is not an array.") : { storage, ranges };
  const [first, last] = (index?.kind === "range" ? [index.from, index.to] : [index, index]).map(
    (each) => each && lowerTerm(scope, each),
  );
  return { storage, ranges: [...ranges, index ? { first, last } : { first: integer(0), last: integer(0) }] };
}

/** That a variable differs from its earlier value only in the locations. Undefined if they cover it all. */
export function unchangedOutside(
  locations: readonly Location[],
  now: Variable,
  earlier: () => Variable,
  { span, keyword }: Clause,
): Expr | undefined {
  const own = locations.filter(({ storage }) => storage.variable.name === now.name);
  if (own.some(({ ranges }) => ranges.every(({ first, last }) => !first && !last))) return undefined;
  const before: Expr = useAt(earlier(), span);
  const claim = everywhere(useAt(now, span), dimensionsOf(now.type), (cell, indices) => {
    const outside = own.map(({ ranges }) =>
      ranges
        .flatMap(({ first, last }, level) => [
          ...(first ? [lt(indices[level], first)] : []),
          ...(last ? [lt(last, indices[level])] : []),
        ])
        .reduce((a, b) => or(a, b)),
    );
    return given(outside, eq(cell, indices.reduce(element, before)));
  });
  const what =
    own.length > 0
      ? `${spelled(now)} might be changed outside the cells that`
      : `${spelled(now)} might be changed, which is not among what`;
  return { ...claim, reason: { code: "assigns.exceeded", text: `${what} \`${keyword}\` lists.` } };
}
