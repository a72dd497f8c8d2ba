// An access as one element sees it: `a[i + 1]` is at `k` where `i` is `k - 1`.
import { binary, eq, integer, mod, not } from "../../../trees/build";
import type { Expr } from "../../../core/expressions";
import { replaceVariables } from "../../../core/rewriting";
import { type ArrayAccess, nestOf } from "../analysis";
import { factsOf, mentions, put } from "../formulas";
import { Polynomial } from "../polynomial";

export interface View {
  /** Says of the element what an expression says of the counters, or of an index that is chosen at will. */
  readonly view: (expr: Expr) => Expr;
  /** What must hold of the element for the access to come to it. */
  readonly conditions: readonly Expr[];
  /** One of the indices is chosen at will. */
  readonly isScattered: boolean;
}

export function viewFrom(place: readonly Expr[], { indices, loop, guards }: ArrayAccess): View {
  const values = new Map<string, Expr>();
  const conditions: Expr[] = [];
  const multiples: { variable: Expr; slope: number; distance: Expr }[] = [];
  let isScattered = false;
  const nest = nestOf(loop);
  const unified = (expr: Expr): Expr => nest.reduce((sofar, { companions }) => replaceVariables(sofar, companions), expr);
  for (const [at, index] of indices.map(unified).entries()) {
    const chosen = Polynomial.of(index).atoms.flatMap((variable) =>
      variable.kind === "variable" && loop?.chosen.has(variable.name) ? { variable, step: 1, start: undefined } : [],
    );
    const movers = [...chosen, ...nest.flatMap(({ counter }) => counter ?? [])];
    const mover = movers.find(({ variable }) => !values.has(variable.name) && Polynomial.of(index).linearIn(variable)?.slope);
    const form = mover && Polynomial.of(index).linearIn(mover.variable);
    if (!form) {
      if (mentions(index, new Set(values.keys()))) conditions.push(eq(place[at], replaceVariables(index, values)));
      continue;
    }
    const isChosen = chosen.some((each) => each === mover);
    isScattered ||= isChosen;
    const rest = replaceVariables(form.rest.expr, values);
    const distance = Polynomial.of(place[at]).minus(rest).times(Math.sign(form.slope)).expr;
    const [slope, stride] = [Math.abs(form.slope), Math.abs(form.slope * mover.step)];
    const first = mover.start ? replaceVariables(put(index, mover.variable.name, mover.start), values) : isChosen && rest;
    values.set(mover.variable.name, slope === 1 ? distance : binary("div", distance, integer(slope)));
    if (slope > 1) multiples.push({ variable: mover.variable, slope, distance });
    if (stride > 1 && first) conditions.push(eq(mod(Polynomial.of(place[at]).minus(first).expr, integer(stride)), integer(0)));
  }
  // Seen from a[2 * i], 2 * i + 1 is k + 1, which needs no division.
  const undivided = (expr: Expr): Expr =>
    multiples.reduce((sofar, { variable, slope, distance }) => {
      const form = sofar.type.kind === "int" ? Polynomial.of(sofar).linearIn(variable) : undefined;
      return form?.slope && form.slope % slope === 0
        ? Polynomial.of(distance)
            .times(form.slope / slope)
            .plus(form.rest).expr
        : sofar;
    }, expr);
  const view = (expr: Expr): Expr => replaceVariables(undivided(unified(expr)), values);
  const unseen = new Set([...(loop?.chosen ?? [])].filter((name) => !values.has(name)));
  const known = guards.flatMap(factsOf).filter((each) => !mentions(each, unseen));
  return { view, conditions: [...conditions, ...known.map(view)], isScattered };
}

/** The branches of a conditional value. */
export function alternativesOf(value: Expr): { readonly guards: readonly Expr[]; readonly value: Expr }[] {
  if (value.kind !== "conditional") return [{ guards: [], value }];
  const under = (guard: Expr, part: Expr) => alternativesOf(part).map((each) => ({ ...each, guards: [guard, ...each.guards] }));
  return [...under(value.condition, value.then), ...under(not(value.condition), value.otherwise)];
}
