import type { Expr } from "../core/expressions";
import { BOOL, INT, PERM, REF } from "../core/types";
import { Real, type Term } from "../logic/term";
import type { FinishedRun } from "../engine";

/** The expression for a constant, or for a wildcard's unknown amount. */
export function literal({ t, member: { nameSpan: span } }: FinishedRun, term: Term): Expr | undefined {
  const integer = (value: bigint): Expr => ({ kind: "integer", type: INT, span, value });
  if (term === t.null) return { kind: "null", type: REF, span };
  if (term.kind === "boolean") return { kind: "boolean", type: BOOL, span, value: term.value };
  if (term.kind === "application" && term.symbol.positive) return { kind: "amount", type: PERM, span, amount: "wildcard" };
  if (term.kind !== "number") return undefined;
  const { numerator, denominator } = term.value;
  if (term.sort !== Real) return integer(numerator);
  if (term === t.zero || term === t.one) return { kind: "amount", type: PERM, span, amount: term === t.zero ? "none" : "write" };
  return { kind: "binary", type: PERM, span, operator: "fraction", left: integer(numerator), right: integer(denominator) };
}
