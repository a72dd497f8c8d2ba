// The ways in which a function may not refer to itself.
import type { Diagnostic } from "../core/diagnostics";
import type { Application, Expr } from "../core/expressions";
import type { FunctionDeclaration } from "../core/program";
import { allExpressions, bodyExpressions, decreasesExpressions } from "../core/traversal";
import { staticError } from "./problems";

interface Calls {
  readonly requires: readonly Application[];
  readonly ensures: readonly Application[];
  readonly decreases: readonly Application[];
  readonly body: readonly Application[];
}

function applications(roots: readonly Expr[]): Application[] {
  return allExpressions(roots).filter((expr) => expr.kind === "application");
}

/** The errors of each function that has any. */
export function checkRecursion(functions: readonly FunctionDeclaration[]): Map<string, Diagnostic[]> {
  const calls = new Map<FunctionDeclaration, Calls>();
  const callers = new Map<string, Set<string>>();
  for (const each of functions) {
    const { requires, ensures, decreases } = each;
    const own = {
      requires: applications(requires),
      ensures: applications(ensures),
      decreases: applications(decreasesExpressions(decreases)),
      body: applications(bodyExpressions(each)),
    };
    calls.set(each, own);
    for (const { name } of Object.values(own).flat()) callers.set(name, (callers.get(name) ?? new Set<string>()).add(each.name));
  }

  const errors = new Map<string, Diagnostic[]>();
  for (const [declaration, own] of calls) {
    if (own.requires.length + own.ensures.length + own.decreases.length === 0) continue;
    const leadBack = new Set([declaration.name]);
    for (const name of leadBack) for (const caller of callers.get(name) ?? []) leadBack.add(caller);
    const found = faults(declaration, own, ({ name }) => leadBack.has(name));
    if (found.length > 0) errors.set(declaration.name, found);
  }
  return errors;
}

function faults({ name, nameSpan, decreases }: FunctionDeclaration, calls: Calls, leadsBack: (call: Application) => boolean) {
  const found: Diagnostic[] = [];
  const clauses = [
    ["precondition", calls.requires],
    ["`decreases` clause", calls.decreases],
  ] as const;
  for (const [clause, made] of clauses) {
    const call = made.find(leadsBack);
    const related = call && { span: call.span, message: `This application leads back to ${name}` };
    if (related)
      found.push(staticError("consistency.error", nameSpan, `The function ${name} is recursive through its ${clause}.`, related));
  }
  if (decreases.length > 0) return found;
  const isRecursive = calls.body.some(leadsBack);
  for (const call of calls.ensures) {
    if (call.name !== name && !(isRecursive && leadsBack(call))) continue;
    const message = `This postcondition leads back to ${name}, which is sound only if ${name} terminates. Add a \`decreases\` clause, or write \`result\` for the function's value.`;
    found.push(staticError("consistency.error", call.span, message));
  }
  return found;
}
