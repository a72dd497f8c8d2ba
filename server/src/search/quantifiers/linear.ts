// Integer terms as sums of multiples of atoms, so that `k + (i - k)` is `i`, and an index can be solved for its variable.
import { Int, isOperation, type Term, type Variable } from "../../logic/term";
import type { Terms } from "../../logic/terms";

/** The factor of each atom. The constant is that of the numeral 1. */
export type Sum = Map<Term, bigint>;

export function sumOf(t: Terms, term: Term, factor = 1n, total: Sum = new Map()): Sum {
  const [left, right] = term.args;
  if (isOperation(term, "+") || isOperation(term, "-"))
    return sumOf(t, right, isOperation(term, "+") ? factor : -factor, sumOf(t, left, factor, total));
  if (isOperation(term, "*") && left.kind === "number") return sumOf(t, right, factor * left.value.numerator, total);
  if (isOperation(term, "*") && right.kind === "number") return sumOf(t, left, factor * right.value.numerator, total);
  const [atom, times] = term.kind === "number" ? [t.int(1), factor * term.value.numerator] : [term, factor];
  const sum = (total.get(atom) ?? 0n) + times;
  if (sum === 0n) total.delete(atom);
  else total.set(atom, sum);
  return total;
}

/** Terms with equal sums become one term. */
export function normal(t: Terms, term: Term): Term {
  if (term.sort !== Int || term.kind !== "operation") return term;
  const parts = [...sumOf(t, term)].sort(([a, x], [b, y]) => Number(x < 0n) - Number(y < 0n) || a.id - b.id);
  return parts.reduce((total, [atom, factor]) => {
    const size = factor < 0n ? -factor : factor;
    const part = size === 1n ? atom : t.mul(t.int(size), atom);
    return factor < 0n ? t.sub(total, part) : t.add(total, part);
  }, t.int(0));
}

/** The value of the unknown at which `term` equals `value`, if there is one. */
export function solve(t: Terms, term: Term, unknown: Variable, value: Term): Term | undefined {
  const sum = sumOf(t, term);
  const factor = sum.get(unknown);
  if (factor === undefined || [...sum.keys()].some((atom) => atom !== unknown && atom.free.includes(unknown))) return undefined;
  const rest = t.sub(term, t.mul(t.int(factor), unknown));
  const multiple = normal(t, factor < 0n ? t.sub(rest, value) : t.sub(value, rest));
  return factor === 1n || factor === -1n ? multiple : t.euclidean("div", multiple, t.int(factor < 0n ? -factor : factor));
}
