// Checks and lowers statements. One with an error may be left out, since its method will not be verified.
import type { Block, Statement } from "../../../core/program";
import { outermost, type Span } from "../../../core/span";
import { BOOL } from "../../../core/types";
import type * as syntax from "../syntax/tree";
import { isOperation, labelsOf, localsOf } from "../syntax/tree";
import { assignment, invocation } from "./assignments";
import { assertion, assertions, decreases, finished, value } from "./clauses";
import type { Context } from "./context";
import { cut, declareLocals } from "./cuts";
import { holdsResources, predicateAccess, resource, wand } from "./expressions";
import { lookup, respelled, shown } from "./names";
import { wandDeclaration, withProofScript } from "./wands";

export function methodBody(context: Context, body: syntax.Block, extent: Span): Block {
  return context.scoped(extent, () => {
    for (const name of labelsOf(body)) {
      const { text, span } = name;
      const other = lookup(context.scope, "label", text).at(0)?.span ?? context.declarationOf(text);
      if (text === "lhs") context.error("parser.error", span, "The label lhs is reserved for the left side of a wand.");
      else if (other) context.duplicate(name, other);
      else
        context.scope.declare(name, { kind: "label", text }, () => ({
          kind: "label",
          signature: `label ${shown(name)}`,
          hoisted: true,
        }));
    }
    return block(context, body);
  });
}

function block(context: Context, statements: syntax.Block): Block {
  if (statements.length === 0) return [];
  const [first, last] = [statements[0].span, statements[statements.length - 1].span];
  const [from, to] = first.use === last.use && last.use ? [first, last] : [outermost(first), outermost(last)];
  return context.scoped({ ...from, end: to.end }, () => {
    context.announce(localsOf(statements));
    return statements.flatMap((each) => statement(context, each));
  });
}

function statement(context: Context, written: syntax.Statement): Statement | Statement[] {
  const { span } = written;
  switch (written.kind) {
    case "block":
      return { kind: "block", body: block(context, written.body), span };
    case "variables":
      return [...declareLocals(context, written)];
    case "wand":
      return wandDeclaration(context, written);
    case "assignment":
      return assignment(context, written);
    case "invocation":
      return invocation(context, written.call, span);
    case "command":
      return command(context, written) ?? [];
    case "cut":
      return cut(context, written, (body) => block(context, body));
    case "package":
      return packageWand(context, withProofScript(context, written)) ?? [];
    case "havoc":
      return havoc(context, written) ?? [];
    case "if":
      return conditional(context, written);
    case "while":
      return {
        kind: "while",
        condition: value(context, written.condition, BOOL),
        invariants: assertions(context, written.invariants),
        decreases: decreases(context, written.decreases),
        body: block(context, written.body),
        span,
      };
    case "label":
      return {
        kind: "label",
        name: written.name.text,
        origin: respelled(written.name, "label "),
        invariants: assertions(context, written.invariants),
        span,
      };
    case "goto":
      return { kind: "goto", label: context.label(written.label), origin: respelled(written.label, "goto "), span };
  }
}

function command(context: Context, written: syntax.Command): Statement | Statement[] | undefined {
  const { command: kind, operand, span } = written;
  // `assume` only looks at the permissions that are held, so it alone may name some under `unfolding`.
  if (kind === "assume" && isOperation(operand, "unfolding") && holdsResources(context, operand.args[1])) {
    const [opened, body] = operand.args;
    const steps = [{ command: "unfold", operand: opened }, { operand: body }, { command: "fold", operand: opened }] as const;
    return steps.flatMap((step) => command(context, { ...written, ...step }) ?? []);
  }
  switch (kind) {
    case "fold":
    case "unfold": {
      const access = finished(context, predicateAccess(context, operand));
      return access && { kind, access, span };
    }
    case "apply": {
      const applied = finished(context, wand(context, operand));
      return applied && { kind, wand: applied, span };
    }
    default:
      return { kind, assertion: assertion(context, operand), span };
  }
}

function packageWand(context: Context, written: syntax.Package): Statement | undefined {
  const packaged = finished(context, wand(context, written.wand));
  const script = block(context, written.script);
  return packaged && { kind: "package", wand: packaged, script, span: written.span };
}

function havoc(context: Context, { variables: bindings, body, span }: syntax.Havoc): Statement | undefined {
  return context.scoped(span, () => {
    const variables = context.declareAll(bindings, "bound");
    const [guard, named] = isOperation(body, "==>") ? body.args : [undefined, body];
    const condition = guard && value(context, guard, BOOL);
    const forgotten = finished(context, resource(context, named));
    return forgotten && { kind: "havoc", variables, ...(condition && { condition }), resource: forgotten, span };
  });
}

function conditional(context: Context, written: syntax.If): Statement[] {
  const branches = written.branches.map(({ condition, body, span }) => ({
    condition: value(context, condition, BOOL),
    then: block(context, body),
    span,
  }));
  return branches.reduceRight<Statement[]>(
    (otherwise, branch) => [{ kind: "if", ...branch, otherwise }],
    [...block(context, written.otherwise)],
  );
}
