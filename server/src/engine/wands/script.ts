// A proof script is never run, so a method that it calls must leave every value on the heap as it is.
import type { Expr } from "../../core/expressions";
import { spelled } from "../../core/origin";
import type { Block, Method } from "../../core/program";
import { allStatements, assertionParts } from "../../core/traversal";
import type { Run } from "../run";

export function checkScript({ declarations, obligations }: Run, script: Block): void {
  for (const call of allStatements(script).filter((each) => each.kind === "call")) {
    const reached = [call.method, ...declarations.calls.reach(call.method)].map((name) => declarations.method(name));
    const writer = reached.find(mayWrite);
    if (!writer) continue;
    const how = writer.body ? "writes to the heap" : "has no body, and requires enough permission to write to the heap";
    const message = `A proof script is never run, so it cannot call a method that changes the heap. ${spelled(writer)} ${how}.`;
    obligations.fail({ code: "package.failed:script.writes.heap", span: call.span, message });
  }
}

function mayWrite({ body, requires }: Method): boolean {
  return body ? allStatements(body).some(({ kind }) => kind === "write" || kind === "new") : requires.some(holdsAmount);
}

/** Any amount but a wildcard may add up to all of a location. */
function holdsAmount(assertion: Expr): boolean {
  if (assertion.kind !== "acc") return assertion.kind === "wand" || assertionParts(assertion).some(holdsAmount);
  return assertion.amount?.kind !== "amount" || assertion.amount.amount === "write";
}
