// The commonest mistake is a loop with no invariant, and it shows as a failure somewhere else.
import type { Diagnostic } from "../core/diagnostics";
import { isWritten } from "../core/origin";
import type { Method, While } from "../core/program";
import { outermost, type Span } from "../core/span";
import { allExpressions, allStatements, assignedIn, bodyExpressions } from "../core/traversal";

const ADVICE = {
  permission: "The loop has no invariant, so its body holds no permission: give it one with those that it needs.",
  fact: "The loop has no invariant, so nothing is known of what it changes: give it one that says what stays true.",
};

function contains(outer: Span, inner: Span): boolean {
  const [around, place] = [outermost(outer), outermost(inner)];
  return around.file === place.file && around.start <= place.start && place.end <= around.end;
}

/** Names such a loop, if the failure is in it for want of a permission, or in or after it and about a variable that it assigns. */
export function withLoopAdvice(method: Method, failure: Diagnostic): Diagnostic {
  const { severity, code, span, focus, related = [] } = failure;
  if (severity !== "error" || code.startsWith("inconclusive:") || code.startsWith("termination.failed:")) return failure;
  const isPermission = code.endsWith(":insufficient.permission");
  const isAtEnd = method.ensures.some((clause) => contains(clause.span, span));
  const named = allExpressions([...method.ensures, ...bodyExpressions(method)]).flatMap((each) =>
    each.kind === "variable" &&
    contains(span, each.span) &&
    (!focus || !contains(span, focus.span) || contains(focus.span, each.span))
      ? [each.name]
      : [],
  );
  const isCause = (loop: While): boolean => {
    if (loop.invariants.some(isWritten)) return false;
    if (isPermission) return contains(loop.span, span);
    return (
      (isAtEnd || outermost(loop.span).start <= outermost(span).start) && named.some((name) => assignedIn(loop.body).has(name))
    );
  };
  const loop = allStatements(method.body ?? [])
    .filter((each) => each.kind === "while")
    .findLast(isCause);
  if (!loop) return failure;
  return {
    ...failure,
    message: `${failure.message} ${isPermission ? ADVICE.permission : ADVICE.fact}`,
    related: [...related, { span: loop.condition.span, message: "This loop has no invariant." }],
  };
}
