// What may stand in a cut, in any language.
import { arbitraryIn } from "../core/cuts";
import type { Diagnostic } from "../core/diagnostics";
import { spelled } from "../core/origin";
import type { Cut, Statement } from "../core/program";
import type { Span } from "../core/span";
import { allStatements, isPure } from "../core/traversal";
import { staticError } from "./problems";

const FORBIDDEN: Readonly<Partial<Record<Statement["kind"], string>>> = {
  assume: "assume anything, since that would narrow what it proves",
  inhale: "assume or inhale anything, since that would narrow what it proves",
  write: "write to the heap, since it is never run",
  havoc: "write to the heap, since it is never run",
  new: "create an object, since it is never run",
  goto: "contain a jump",
  label: "contain a label",
  isolated: "start threads or a frame",
};

/** The engine relies on the claim being pure, and on an argument that neither assumes nor jumps. The rest would only mislead. */
export function checkCut({ assertion, body }: Cut): Diagnostic[] {
  const error = (span: Span, message: string) => staticError("consistency.error", span, message);
  if (!isPure(assertion))
    return [error(assertion.span, "`by` proves a fact, and no permission. Assert the permission on its own.")];
  const statements = allStatements(body);
  const own = new Set(statements.flatMap((each) => (each.kind === "declare" ? [each.variable.name] : [])));
  const arbitrary = new Set(arbitraryIn(assertion).map(({ name }) => name));
  const offence = (statement: Statement): string | undefined => {
    const targets = statement.kind === "assign" ? [statement.target] : statement.kind === "call" ? statement.targets : [];
    const target = targets.find((each) => !own.has(each.name));
    if (!target) return FORBIDDEN[statement.kind];
    return `assign to ${spelled(target)}, which ${arbitrary.has(target.name) ? "stands for an arbitrary value" : "is declared outside it"}`;
  };
  const errors = new Map<number, Diagnostic>();
  for (const statement of statements) {
    const what = errors.has(statement.span.start) ? undefined : offence(statement);
    if (what) errors.set(statement.span.start, error(statement.span, `The argument after \`by\` cannot ${what}.`));
  }
  return [...errors.values()];
}
