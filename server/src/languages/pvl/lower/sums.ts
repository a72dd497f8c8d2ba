// `\sum` over a range of integers is a function of the bounds, which takes off one term at a time from the top.
import type { Expr, Variable } from "../../../core/expressions";
import { replaceVariables, rewrite } from "../../../core/rewriting";
import type { Span } from "../../../core/span";
import { allExpressions, conjuncts } from "../../../core/traversal";
import { INT } from "../../../core/types";
import { INTEGER, typeOf, type Value } from "../check/types";
import { unsupported } from "../problems";
import { stretch } from "./arrays";
import {
  and,
  asserting,
  binary,
  conditional,
  equal,
  forall,
  implies,
  integer,
  mayReadHeap,
  mentions,
  unchecked,
  use,
} from "./build";
import { shapeOf } from "./quantifiers";
import type { Scope } from "./scope";

/** How many terms the solver may take off a sum that the program names. */
const UNROLLINGS = 12;

export function lowerSum(scope: Scope, variables: readonly Variable[], condition: Expr, body: Expr, span: Span): Value {
  const [index] = variables;
  const { from, to, rest } = boundsOf(index, unchecked(condition));
  if (variables.length > 1 || index.type.kind !== "int" || !from || !to)
    throw unsupported(span, "This form of `\\sum`", "Give it one int variable, with a lower and an upper bound.");
  const term = rest.length === 0 ? unchecked(body) : conditional(and(span, rest), unchecked(body), integer(0, span));
  const sum = ofArray(scope, index, term, from, to) ?? ofValues(scope, index, term, from, to);
  const defined = forall(variables, implies(condition, equal(body, unchecked(body))));
  return { expr: asserting(defined, sum), type: INTEGER };
}

function boundsOf(index: Variable, condition: Expr): { from?: Expr; to?: Expr; rest: Expr[] } {
  const found: ReturnType<typeof boundsOf> = { rest: [] };
  const isIndex = (expr: Expr) => expr.kind === "variable" && expr.name === index.name;
  const next = (expr: Expr) => binary("add", expr, integer(1, expr.span));
  for (const part of conjuncts(condition)) {
    if (part.kind !== "binary" || !["lt", "le", "gt", "ge"].includes(part.operator)) {
      found.rest.push(part);
      continue;
    }
    const [low, high] = part.operator.startsWith("l") ? [part.left, part.right] : [part.right, part.left];
    const isStrict = part.operator.endsWith("t");
    if (!found.from && isIndex(high) && !mentions(low, [index])) found.from = isStrict ? next(low) : low;
    else if (!found.to && isIndex(low) && !mentions(high, [index])) found.to = isStrict ? high : next(high);
    else found.rest.push(part);
  }
  return found;
}

/** The sum of a[k] reads the heap, so it is a recursive function with a precondition. */
function ofArray({ world: { library } }: Scope, index: Variable, term: Expr, start: Expr, end: Expr): Expr | undefined {
  const cell =
    term.kind === "field" && term.receiver.kind === "domainApplication" && term.receiver.name === "$cell"
      ? term.receiver.args
      : undefined;
  if (cell?.[1].kind !== "variable" || cell[1].name !== index.name || mentions(cell[0], [index])) return undefined;
  const call = (...args: Expr[]): Expr => ({ kind: "application", name: "$sum of elements", args, type: INT, span: term.span });
  library.once("$sum of elements", (heading) => {
    const { parameters, array, from, to, cell: at, readable } = stretch(library, typeOf("array", INTEGER));
    const last = binary("sub", to, integer(1, heading.span));
    const body = conditional(binary("lt", from, to), binary("add", call(array, from, last), at(last)), integer(0, heading.span));
    const decreases = [{ kind: "assumed", measure: [], span: heading.span } as const];
    return {
      kind: "function",
      ...heading,
      parameters,
      type: INT,
      requires: [readable],
      ensures: [
        implies(binary("le", to, from), equal({ kind: "result", type: INT, span: heading.span }, integer(0, heading.span))),
      ],
      decreases,
      body,
      opaque: false,
    };
  });
  return call(cell[0], start, end);
}

/** The parts of the term that do not depend on the index are arguments, so that sums of one shape share their function. */
function ofValues({ world: { library } }: Scope, index: Variable, term: Expr, start: Expr, end: Expr): Expr {
  const args: Expr[] = [];
  const shape = rewrite(term, (expr) => {
    if (expr.kind === "variable" && expr.name === index.name) return { ...expr, name: "k" };
    if (expr.kind === "integer" || mentions(expr, [index])) return undefined;
    return use({ name: `part#${args.push(expr)}`, type: expr.type, span: expr.span });
  });
  if (mayReadHeap(shape) || allExpressions([shape]).some(({ kind }) => kind === "quantifier" || kind === "let" || kind === "old"))
    throw unsupported(
      term.span,
      "A `\\sum` of this term",
      "Sum over the elements of a sequence or an array, or write a recursive function.",
    );

  const key = shapeOf(shape);
  const isPlain =
    shape.kind === "collection" && shape.operator === "index" && shape.args[1].kind === "variable" && args.length === 1;
  if (!library.sums.has(key)) library.sums.set(key, `$sum${isPlain ? " of items" : ""} ${library.sums.size}`);
  const name = library.sums.get(key) ?? "";
  const fuels = library.theory("$fuel");
  const fuel = { kind: "domain", name: fuels.name, args: [] } as const;
  const more = (less: Expr) => fuels.apply("$more", fuel, less);
  const sums = library.theory(`$theory of ${name}`, (theory) => {
    theory.axiom([INT, INT, fuel, ...args.map(({ type }) => type)], (from, to, left, ...parts) => {
      const sum = (upTo: Expr, steps: Expr) => theory.apply(name, INT, from, upTo, steps, ...parts);
      const last = binary("sub", to, integer(1, theory.span));
      const item = replaceVariables(shape, new Map([["k", last], ...parts.map((part, i) => [`part#${i + 1}`, part] as const)]));
      const unrolled = conditional(binary("lt", from, to), binary("add", sum(last, left), item), integer(0, theory.span));
      const whole = sum(to, more(left));
      return [and(theory.span, [equal(whole, sum(to, left)), equal(whole, unrolled)]), [whole]];
    });
  });
  const steps = Array.from({ length: UNROLLINGS }).reduce<Expr>(more, fuels.apply("$spent", fuel));
  return sums.apply(name, INT, start, end, steps, ...args);
}
