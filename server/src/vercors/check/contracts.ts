// The clauses of a contract.
import { inconsistent, unsupported } from "../../ir/problems";
import type { Contract as Checked, Decreases, Expr } from "../../ir/tree";
import { isCollection, spell } from "../../ir/types";
import type { Clause, Contract } from "../syntax/tree";
import { type Context, specifying } from "./context";
import { plain } from "./conversions";
import { check, checkAssertion } from "./expressions";

/** The keywords of the clauses that say what holds before and after. */
export const CONDITIONS = ["requires", "ensures", "context", "context_everywhere"];

/** A clause with an error is reported and left out. */
function checkClause(context: Context, { assertion }: Clause): Expr[] {
  return [context.work.unit(assertion.span, () => checkAssertion(context, assertion)) ?? []].flat();
}

export function clauses(context: Context, contract: Contract, keyword: string): Expr[] {
  return contract.clauses.filter((each) => each.keyword === keyword).flatMap((each) => checkClause(context, each));
}

/** `after` is for the clauses that speak only of the end. A `context` clause is checked once, and holds at both ends. */
export function checkContract(before: Context, contract: Contract, after = before): Checked {
  const checked = contract.clauses
    .filter(({ keyword }) => CONDITIONS.includes(keyword))
    .map((each) => ({ keyword: each.keyword, assertions: checkClause(each.keyword === "ensures" ? after : before, each) }));
  const those = (...keywords: string[]) =>
    checked.flatMap(({ keyword, assertions }) => (keywords.includes(keyword) ? assertions : []));
  return {
    everywhere: those("context_everywhere"),
    requires: those("requires", "context"),
    ensures: those("ensures", "context"),
  };
}

/** Refuses the clauses that mean nothing in this place. */
export function allowOnly(
  { work }: Context,
  { clauses: all, given, yields, decreases }: Contract,
  keywords: readonly string[],
  place: string,
): void {
  const written = [
    ...all,
    ...given.map(({ name: { span } }) => ({ keyword: "given", span })),
    ...yields.map(({ name: { span } }) => ({ keyword: "yields", span })),
    ...decreases.map(({ span }) => ({ keyword: "decreases", span })),
  ];
  const stray = written.find(({ keyword }) => !keywords.includes(keyword));
  if (stray?.keyword === "modifies" || stray?.keyword === "accessible")
    work.fail(unsupported(stray.span, "Process algebra").diagnostic);
  else if (stray)
    work.fail(inconsistent(stray.span, `\`${stray.keyword}\` cannot stand in the contract of ${place}.`).diagnostic);
}

export function checkDecreases(context: Context, { decreases }: Pick<Contract, "decreases">): Decreases[] {
  if (decreases.length > 1)
    context.work.fail(inconsistent(decreases[1].span, "A contract can have only one `decreases`.").diagnostic);
  return decreases.map(({ assumed, measure: written, span }) => {
    const measure = written.map((each) => {
      const value = plain(check(specifying(context), each));
      if (value.type.kind !== "int" && value.type.kind !== "boolean" && !isCollection(value.type))
        context.work.fail(unsupported(each.span, `A measure of the type ${spell(value.type)}`).diagnostic);
      return value;
    });
    return { kind: assumed ? "assumed" : "measure", measure, span };
  });
}
