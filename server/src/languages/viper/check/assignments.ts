// Assignments of values, of new objects and of a method's results.
import type { FieldAccess, Variable, VariableUse } from "../../../core/expressions";
import { encoding, spelled } from "../../../core/origin";
import type { Statement } from "../../../core/program";
import type { Span } from "../../../core/span";
import { REF, type Type } from "../../../core/types";
import { viperPrinter } from "../printer";
import { counted } from "../../../frontend/problems";
import type * as syntax from "../syntax/tree";
import { ASCRIPTION } from "../syntax/tree";
import { finished, value } from "./clauses";
import type { Context } from "./context";
import { checkArguments, infer, skip } from "./expressions";
import { UNKNOWN } from "./inference";
import { OFFERS, shown } from "./names";
import { expect } from "./operators";

type Target = VariableUse | FieldAccess;

export function assignment(context: Context, { targets: written, value: source, span }: syntax.Assignment): Statement[] {
  const targets = written.map((each) => target(context, each));
  if (source.kind === "call" || source.kind === "name")
    context.offer(source.kind === "call" ? source.callee : source, OFFERS.assigned);
  if (source.kind === "call" && context.globals.signatureOf(source.callee.text)?.kind === "method") {
    return methodCall(context, source, targets, span);
  }
  const [only] = targets;
  const isUnknown = source.kind === "call" && (context.globals.signatureOf(source.callee.text)?.kind ?? "broken") === "broken";
  if (targets.length > 1 && !isUnknown) context.report(span, "Only a method call can assign to several targets at once.");
  if (source.kind === "new") return allocation(context, source, only, span);

  const assigned = value(context, source, only && targets.length === 1 ? only.type : UNKNOWN);
  if (!only) return [];
  return [
    only.kind === "variable"
      ? { kind: "assign", target: only, value: assigned, span }
      : { kind: "write", target: only, value: assigned, span },
  ];
}

export function invocation(context: Context, written: syntax.Name | syntax.Call, span: Span): Statement[] {
  context.offer(written.kind === "call" ? written.callee : written, OFFERS.statement);
  if (written.kind === "call") return methodCall(context, written, [], span);
  const signature = context.local(written) ?? context.global(written, "macro");
  if (signature) context.report(span, `${shown(written)} alone is not a statement. Is \`:=\` or an argument list missing?`);
  return [];
}

function target(context: Context, expr: syntax.Expr): Target | undefined {
  if (expr.kind === "name") context.offer(expr, OFFERS.statement);
  if (expr.kind === "name" && context.local(expr)?.role === "parameter") {
    context.report(expr.span, `The parameter ${expr.text} cannot be assigned to. Copy it to a local variable.`);
  }
  if (expr.kind === "name" || expr.kind === "selection" || expr.kind === "invalid") {
    const place = finished(context, infer(context, expr, "value"));
    if (place.kind === "variable" || place.kind === "field") return place;
    if (place.type === UNKNOWN) return undefined;
  } else context.aside(() => skip(context, [expr]));
  context.report(expr.span, "Only a variable or a field can be assigned to.");
  return undefined;
}

/** Declares a variable that the program cannot name. */
export function temporary(context: Context, name: string, type: Type, span: Span, into: Statement[]): Variable & VariableUse {
  const variable = { name: context.fresh(name), type, span, origin: encoding(name) };
  into.push({ kind: "declare", variable, span });
  return { kind: "variable", ...variable };
}

/** For a field target the receiver is evaluated first, then the action runs on a temporary, and then the field is written. */
function throughVariables(
  context: Context,
  targets: readonly Target[],
  span: Span,
  action: (targets: VariableUse[]) => Statement,
) {
  const before: Statement[] = [];
  const after: Statement[] = [];
  const variables = targets.map((each) => {
    if (each.kind === "variable") return each;
    const name = each.receiver.kind === "variable" ? spelled(each.receiver) : "receiver";
    const receiver = temporary(context, name, REF, each.receiver.span, before);
    before.push({ kind: "assign", target: receiver, value: each.receiver, span });
    const result = temporary(context, each.field, each.type, each.span, before);
    after.push({ kind: "write", target: { ...each, receiver }, value: result, span });
    return result;
  });
  return [...before, action(variables), ...after];
}

function allocation(
  context: Context,
  { fields: listed, span: newSpan }: syntax.New,
  into: Target | undefined,
  span: Span,
): Statement[] {
  const fields = listed ? [...new Set(listed.map(({ text }) => text))] : context.globals.allFields();
  for (const field of fields) context.use(field);
  for (const name of listed ?? []) {
    context.offer(name, OFFERS.field);
    const signature = context.global(name, "field");
    if (signature?.kind !== "field") context.misplaced(name, signature, "field");
  }
  if (!into) return [];
  expect(context, { kind: "null", type: REF, span: newSpan }, into.type);
  return throughVariables(context, [into], span, ([variable]) => ({ kind: "new", target: variable, fields, span }));
}

function methodCall(context: Context, call: syntax.Call, written: readonly (Target | undefined)[], span: Span): Statement[] {
  const method = call.callee.text;
  const signature = context.callee(call, "method");
  if (signature?.kind !== "method") {
    context.misplaced(call.callee, signature, "method");
    skip(context, call.args);
    return finished(context, []);
  }
  if (call.ascribed) context.report(call.ascribed.span, ASCRIPTION);
  const args = finished(context, checkArguments(context, call, signature.parameters));
  if (written.length !== signature.results.length) {
    context.report(
      span,
      `${method} returns ${counted(signature.results.length, "value")}, but the call has ${counted(written.length, "target")}.`,
    );
    return [];
  }
  const seen = new Set<string>();
  written.forEach((each, i) => {
    if (!each) return;
    expect(context, { ...each, type: signature.results[i] }, each.type);
    const text = each.kind === "variable" ? each.name : viperPrinter.expression(each);
    if (seen.has(text)) context.report(each.span, `${viperPrinter.expression(each)} is a target of this call twice.`);
    seen.add(text);
  });
  const targets = written.filter((each) => each !== undefined);
  return throughVariables(context, targets, span, (variables) => ({ kind: "call", method, args, targets: variables, span }));
}
