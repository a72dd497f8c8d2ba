// The wand syntax of 2015, in terms of today's: named wands, and ghost operations on the right side of a packaged wand.
import type { VariableUse, Variable } from "../../../core/expressions";
import { spelled } from "../../../core/origin";
import type { Statement } from "../../../core/program";
import { allExpressions } from "../../../core/traversal";
import type * as syntax from "../syntax/tree";
import { isOperation } from "../syntax/tree";
import { temporary } from "./assignments";
import { finished } from "./clauses";
import type { Context } from "./context";
import { holdsResources, wand } from "./expressions";

/** `wand w := A --* B` saves the variables that may change, so that `w` stays the wand that it is now. */
export function wandDeclaration(context: Context, { name, wand: written, span }: syntax.WandDeclaration): Statement[] {
  const errors = context.diagnostics.length;
  let named = finished(context, wand(context, written));
  const saving: Statement[] = [];
  if (named && context.diagnostics.length === errors) {
    const copies = new Map<string, Variable & VariableUse>();
    for (const use of allExpressions([named])) {
      if (use.kind !== "variable" || copies.has(use.name)) continue;
      const role = context.local({ text: use.name })?.role;
      if (role !== "local" && role !== "result") continue;
      const copy = temporary(context, spelled(use), use.type, span, saving);
      saving.push({ kind: "assign", target: copy, value: use, span });
      copies.set(use.name, copy);
    }
    named = context.scoped(span, () => {
      for (const [text, copy] of copies) context.redirect(text, copy);
      context.renamesBound = true;
      const saved = finished(context, wand(context, written));
      context.renamesBound = false;
      return saved;
    });
  }
  context.introduce(name, { role: "wand", wand: named }, (quote) => ({ kind: "variable", span, signature: quote(span) }));
  return saving;
}

/** `package A --* folding P in B` is `package A --* B { fold P }`, and likewise for the other ghost operations. */
export function withProofScript(context: Context, statement: syntax.Package): syntax.Package {
  const { wand: written } = statement;
  if (!isOperation(written, "--*")) return statement;
  const script: syntax.Statement[] = [];
  let right = written.args[1];
  for (let step = ghostStep(context, right); step && right.kind === "operation"; step = ghostStep(context, right)) {
    script.push(step);
    right = right.args[1];
  }
  return { ...statement, wand: { ...written, args: [written.args[0], right] }, script: [...script, ...statement.script] };
}

function ghostStep(context: Context, expr: syntax.Expr): syntax.Statement | undefined {
  if (expr.kind !== "operation") return undefined;
  const [operand, body] = expr.args;
  // An operand from a macro's body lies elsewhere in the text.
  const isInside = operand.span.use === expr.span.use && operand.span.start > expr.span.start && operand.span.end < expr.span.end;
  const span = isInside ? { ...expr.span, end: operand.span.end } : expr.span;
  switch (expr.operator) {
    case "folding":
      return { kind: "command", command: "fold", operand, span };
    case "packaging":
      return { kind: "package", wand: operand, script: [], span };
    case "unfolding":
    case "applying":
      if (!holdsResources(context, body)) return undefined;
      return { kind: "command", command: expr.operator === "unfolding" ? "unfold" : "apply", operand, span };
    default:
      return undefined;
  }
}
