// What a repaired text must achieve, judged by the reports of its verification.
import type { Diagnostic } from "../core/diagnostics";
import type { Program } from "../core/program";
import { outermost, type Span } from "../core/span";
import { allStatements } from "../core/traversal";
import type { Replacement } from "../frontend/editing";
import { isError, isGivingUp, type MemberReport } from "./results";

/** With no error, the whole member is to verify. */
export interface Goal {
  readonly member: string;
  readonly error?: Problem;
}

export type Problem = Pick<Diagnostic, "code" | "span">;

/** The additions to a file, with the program and the diagnostics that it had without them. */
export interface Change {
  readonly file: string;
  readonly additions: readonly Replacement[];
  readonly program: Program;
  readonly known: readonly Problem[];
}

/** The reports are on the goal's member, and on others whose contracts changed. Those must keep their new promises. */
export function meetsGoal({ member, error }: Goal, reports: readonly MemberReport[], change: Change): boolean {
  const isKnown = (problem: Problem) => change.known.some((each) => isSame(each, problem));
  const isTolerable = (found: Diagnostic): boolean => {
    const span = formerPlace(outermost(found.span), change);
    const former = span && { code: found.code, span };
    if (!isError(found)) return found.code !== "vacuous.precondition" || change.known.some(({ code }) => code === found.code);
    if (!error || !former || isGivingUp(found) || isSame(former, error)) return false;
    return isKnown(former) || momentOf(former, member, change.program) >= momentOf(error, member, change.program);
  };
  return reports.every(
    ({ outline, state, diagnostics }) =>
      (state === "verified" || (state === "failed" && outline.name === member)) && diagnostics.every(isTolerable),
  );
}

export function isSame(a: Problem, b: Problem): boolean {
  const [first, second] = [outermost(a.span), outermost(b.span)];
  return a.code === b.code && first.file === second.file && first.start === second.start && first.end === second.end;
}

/** Where a span of the new text was in the old. Undefined if it is all new. */
export function formerPlace(span: Span, { file, additions }: Pick<Change, "file" | "additions">): Span | undefined {
  if (span.file !== file) return span;
  const former = (offset: number) =>
    additions.reduce((at, { start, text }) => (at <= start ? at : Math.max(start, at - text.length)), offset);
  const [start, end] = [former(span.start), former(span.end)];
  return start < end ? { file, start, end } : undefined;
}

/** The offset at which execution comes to a check. Some are written above the code that they are checked after. */
function momentOf({ code, span }: Problem, member: string, { functions, methods }: Program): number {
  const { start, end } = outermost(span);
  const declaration = [...functions, ...methods].find(({ name }) => name === member);
  if (!declaration) return start;
  if (code.startsWith("postcondition.violated")) return declaration.span.end + start;
  if (code.startsWith("package.failed")) return end;
  if (!code.startsWith("invariant.not.preserved") || declaration.kind !== "method") return start;
  const loops = allStatements(declaration.body ?? []).flatMap((each) => (each.kind === "while" ? [outermost(each.span)] : []));
  return loops.findLast((loop) => loop.start <= start && end <= loop.end)?.end ?? declaration.span.end;
}
