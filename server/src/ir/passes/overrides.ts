// A call is verified against the contract of the method that it names, though an override may run. So an override either inherits that
// contract, which this pass copies, or has a second routine that does, and whose body calls it (Liskov and Wing, TOPLAS 16, 1994).
import { use } from "../build";
import { headingOf, mapContract, mentions } from "../traversal";
import type { Expr, Routine } from "../tree";
import type { Work } from "../work";
import { transplant } from "./inline";

export function lowerOverrides(routine: Routine, work: Work): Routine {
  const { inherits, overriders, kind, thrown, nameSpan } = routine;
  // That its own body ends says nothing of the body that a call runs.
  const isOpen = kind === "method" && overriders !== undefined;
  const own: Routine = isOpen ? { ...routine, decreases: [{ kind: "never", measure: [], span: nameSpan }] } : routine;
  if (!inherits) return own;
  const base = lowerOverrides(work.instance(inherits), work);
  const isKept = (clause: Expr) => thrown !== undefined || !base.thrown || !mentions(clause, [base.thrown]);
  const clauses = { ...base.contract, ensures: base.contract.ensures.filter(isKept) };
  const [from, args] = [{ ...base, parameters: headingOf(base) }, headingOf(routine).map((each) => use(each))];
  const contract = mapContract(clauses, (clause) => transplant(work, from, clause, args));
  return { ...own, contract: { ...contract, ensures: [...contract.ensures, ...own.contract.ensures] } };
}
