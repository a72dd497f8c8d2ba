// A method whose precondition borrows an amount takes that amount as a further parameter, and gives back as much. The caller picks
// one that is small enough to leave it at least half of each location. Anywhere else, to borrow is to read.
import { mapLeaves, splitLeaves } from "../assertions";
import {
  amount,
  and,
  because,
  binary,
  command,
  declare,
  HIDDEN,
  implies,
  integer,
  old,
  permission,
  truth,
  unchecked,
  use,
} from "../build";
import { LOAN } from "../declarations";
import { unsupported } from "../problems";
import { allExpressions, boundBy, expect, mapChildren, mapRoutine, mentions, rebuildBody, rewrite } from "../traversal";
import type { Block, Expr, Location, Routine, Statement, Variable } from "../tree";
import { RATIONAL } from "../types";
import type { Work } from "../work";
import { transplant } from "./inline";

const isBorrowed = (expr: Expr) => expr.kind === "amount" && expr.amount === "borrowed";
const borrows = (clause: Expr) => allExpressions([clause]).some(isBorrowed);

/** `fork` lends nothing, so the method that it starts cannot borrow. */
function mayBorrow(work: Work, { kind, id, owner }: Routine): boolean {
  return kind === "constructor" || (kind === "method" && !(owner && work.declarations.classes.get(owner.name)?.run === id));
}

export function lowerLoans(routine: Routine, work: Work): Routine {
  const lending = rebuildBody(routine, (each) => (each.kind === "invoke" ? lend(work, each) : each));
  if (!mayBorrow(work, routine) || !routine.contract.requires.some(borrows)) return lending;
  const loan = work.names.temporary(LOAN, RATIONAL, routine.nameSpan);
  const borrowing = mapRoutine(lending, (root) => withLoan(root, loan));
  const { requires, ensures } = borrowing.contract;
  const owed = ensures.some((each) => mentions(each, [loan])) ? [] : requires.filter((each) => mentions(each, [loan]));
  return {
    ...borrowing,
    parameters: [...routine.parameters, loan],
    contract: {
      everywhere: [],
      requires: [binary("lt", amount("none", loan.span), use(loan)), ...requires],
      ensures: [...owed.map((each) => repayment(each, loan)), ...ensures],
    },
  };
}

function withLoan(root: Expr, loan: Variable): Expr {
  return rewrite(root, (expr) => {
    const quantified = expr.kind !== "let" && boundBy(expr).length > 0 ? allExpressions([expr]).find(isBorrowed) : undefined;
    if (quantified) throw unsupported(quantified.span, "AutoValue under a quantifier", "Use Value or Perm.");
    return isBorrowed(expr) ? use(loan, expr.span) : undefined;
  });
}

/** The assertion with only its borrowed locations, each put through `claim`. */
function loansIn(assertion: Expr, loan: Variable, claim: (location: Location) => Expr, guard?: (expr: Expr) => Expr): Expr {
  const keep = (leaf: Expr): Expr =>
    leaf.kind === "permission" && leaf.amount?.kind === "variable" && leaf.amount.name === loan.name
      ? claim(leaf.location)
      : truth(true, leaf.span);
  const kept = splitLeaves(assertion).filter((each) => mentions(each, [loan]));
  return and(
    assertion.span,
    kept.map((each) => mapLeaves(each, keep, guard)),
  );
}

/** What was borrowed at the call goes back to the same locations. */
function repayment(clause: Expr, loan: Variable): Expr {
  const back = (location: Location) => permission(expect(mapChildren(location, old), "field", "element"), use(loan));
  return because(loansIn(clause, loan, back, old), "some of what AutoValue borrowed might not be given back.");
}

function lend(work: Work, call: Extract<Statement, { kind: "invoke" }>): Statement | Block {
  const { span } = call;
  const stated = ({ contract }: Routine) => [...contract.everywhere, ...contract.requires];
  const hidesLoans = (expr: Expr) =>
    (expr.kind === "predicate" || expr.kind === "application") && work.routine(expr.callee.routine).inline;
  const declared = work.routine(call.callee.routine);
  if (!mayBorrow(work, declared) || !allExpressions(stated(declared)).some((each) => isBorrowed(each) || hidesLoans(each)))
    return call;

  const callee = work.instance(call.callee);
  const loan = work.names.temporary(LOAN, RATIONAL, span);
  const clauses = stated(callee).map((each) => transplant(work, callee, each, call.args.map(unchecked)));
  const wanted = clauses.flatMap(splitLeaves).filter(borrows);
  if (wanted.length === 0) return call;
  const none = amount("none", span);
  const small = loansIn(withLoan(and(span, wanted), loan), loan, (location) => {
    const held: Expr = { kind: "perm", location, type: RATIONAL, span };
    return implies(binary("lt", none, held), binary("lt", binary("mul", integer(2 * wanted.length, span), use(loan)), held));
  });
  const blame = { error: "call.precondition", lead: `The precondition of ${work.nameOf(call.callee)} is not met` };
  const choice = command("inhale", and(span, [binary("lt", none, use(loan)), small]), { origin: HIDDEN, blame });
  return [declare(loan), ...choice, { ...call, args: [...call.args, use(loan)] }];
}
