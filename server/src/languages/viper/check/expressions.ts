// Resolves, types and lowers expressions and assertions. The types are final only after `Inference.finish`.
import type { Access, Expr, FieldAccess, PredicateInstance, Resource, Wand } from "../../../core/expressions";
import { at, use } from "../../../trees/build";
import type { Span } from "../../../core/span";
import { BOOL, INSTANCE, INT, PERM, REF, substituteType, type Type } from "../../../core/types";
import { counted } from "../../../frontend/problems";
import type { Describe } from "../../../frontend/scope-index";
import type * as syntax from "../syntax/tree";
import { ASCRIPTION, isOperation } from "../syntax/tree";
import type { Context } from "./context";
import type { DomainFunctionSignature } from "./globals";
import { UNKNOWN } from "./inference";
import { isGlobal, type Meaning, OFFERS, respelled, shown } from "./names";
import { applyOperator, collectionType, expect } from "./operators";

/** Only an assertion may hold resources. */
export type Position = "value" | "assertion";

const NOT_A_VALUE =
  "is a resource, but a value is needed here. Resources stand only in assertions, under `&&`, `==>`, `? :`, `let` and `forall`.";

export function infer(context: Context, expr: syntax.Expr, position: Position): Expr {
  const pairs = context.innerPairs.length;
  const lowered = expr.kind === "operation" ? operation(context, expr, position) : other(context, expr, position);
  if (position === "value" || context.innerPairs.length === pairs) return context.inference.settle(lowered);
  context.innerPairs.length = pairs;
  return pairOf(context, expr);
}

/** In the core language a pair is an assertion, never a value: `[a, b] || c` becomes `[a || c, b || c]`. */
function pairOf(context: Context, expr: syntax.Expr): Expr {
  const [inhaled, exhaled] = ([0, 1] as const).map((side) => {
    context.pairSide = side;
    return check(context, expr, BOOL, "assertion");
  });
  context.pairSide = undefined;
  return { kind: "inhaleExhale", inhaled, exhaled, type: BOOL, span: expr.span };
}

export function check(context: Context, expr: syntax.Expr, type: Type, position: Position = "value"): Expr {
  return expect(context, infer(context, expr, position), type);
}

function other(context: Context, expr: Exclude<syntax.Expr, syntax.Operation>, position: Position): Expr {
  switch (expr.kind) {
    case "integer":
      return { kind: "integer", value: expr.value, type: INT, span: expr.span };
    case "constant":
      return constant(context, expr);
    case "name":
      return variable(context, expr, position);
    case "call":
      return call(context, expr, position);
    case "selection":
      return selection(context, expr);
    case "collection":
      return collection(context, expr);
    case "old":
      return old(context, expr, infer(context, expr.body, "value"));
    case "let":
      return letIn(context, expr, position);
    case "quantifier":
      return quantifier(context, expr, position);
    case "forperm":
      return forPerm(context, expr);
    case "invalid":
      return context.invalid(expr.span);
  }
}

function constant(context: Context, { word, span }: syntax.Constant): Expr {
  switch (word) {
    case "true":
    case "false":
      return { kind: "boolean", value: word === "true", type: BOOL, span };
    case "null":
      return { kind: "null", type: REF, span };
    case "result":
      if (context.resultType) return { kind: "result", type: context.resultType, span };
      return context.invalid(span, "`result` may stand only in the postcondition of a function.");
    case "epsilon":
      context.error("unsupported", span, "Krait has no `epsilon` amounts. Use `wildcard`, or a fraction.");
      return context.invalid(span);
    case "none":
    case "write":
    case "wildcard":
      return { kind: "amount", amount: word, type: PERM, span };
  }
}

function variable(context: Context, name: syntax.Name, position: Position): Expr {
  const { span } = name;
  context.offer(name, OFFERS.operand, context.resultType ? ["result"] : []);
  const local = context.local(name);
  if (!local) context.misplaced(name, context.global(name, "variable"), "variable");
  else if (local.role !== "wand") return at(span, use(local.variable));
  else if (position === "value") context.report(span, `The wand ${shown(name)} ${NOT_A_VALUE}`);
  else if (local.wand) return { ...local.wand, span };
  return context.invalid(span);
}

export function checkArguments(context: Context, { callee, args, span }: syntax.Call, parameters: readonly Type[]): Expr[] {
  const fits = args.length === parameters.length;
  if (!fits) context.report(span, `${callee.text} takes ${counted(parameters.length, "argument")}, but is given ${args.length}.`);
  const checked: Expr[] = [];
  for (const arg of args) checked.push(check(context, arg, fits ? parameters[checked.length] : UNKNOWN));
  return checked;
}

/** Finds the names and the errors in what is not lowered, such as the arguments of something that cannot be called. */
export function skip(context: Context, exprs: readonly syntax.Expr[]): void {
  for (const expr of exprs) check(context, expr, UNKNOWN);
}

function call(context: Context, expr: syntax.Call, position: Position): Expr {
  const { callee, span } = expr;
  const signature = context.callee(expr, position === "value" ? "function" : "function or predicate");
  let applied: Expr;
  if (signature?.kind === "function") {
    const args = checkArguments(context, expr, signature.parameters);
    applied = { kind: "application", name: callee.text, args, type: signature.type, span, ...(expr.reveal && { reveal: true }) };
  } else if (signature?.kind === "domainFunction") {
    applied = domainApplication(context, signature, span, (parameters) => checkArguments(context, expr, parameters));
  } else if (signature?.kind === "predicate" && position === "assertion") {
    applied = { kind: "acc", location: instance(context, expr, signature.parameters), type: BOOL, span };
  } else {
    if (signature?.kind === "predicate") context.report(span, `The predicate ${callee.text} ${NOT_A_VALUE}`);
    else if (signature?.kind !== "method") context.misplaced(callee, signature, "function");
    else
      context.report(span, `The method ${callee.text} cannot be called in an expression. Assign its result to a variable first.`);
    skip(context, expr.args);
    return context.invalid(span);
  }
  return expr.ascribed ? expect(context, applied, context.type(expr.ascribed)) : applied;
}

function instance(context: Context, expr: syntax.Call, parameters: readonly Type[]): PredicateInstance {
  return {
    kind: "predicate",
    predicate: expr.callee.text,
    args: checkArguments(context, expr, parameters),
    type: INSTANCE,
    span: expr.span,
  };
}

function domainApplication(
  context: Context,
  { domain, name, typeParameters, parameters, type }: DomainFunctionSignature,
  span: Span,
  argumentsFor: (parameters: readonly Type[]) => Expr[],
): Expr {
  if (typeParameters.length === 0)
    return { kind: "domainApplication", domain, name, typeArgs: [], args: argumentsFor(parameters), type, span };
  const typeArgs = typeParameters.map((each) =>
    context.inference.fresh(domain === context.domain ? { kind: "parameter", name: each } : undefined),
  );
  const instantiation = new Map(typeParameters.map((each, i) => [each, typeArgs[i]]));
  const args = argumentsFor(parameters.map((each) => substituteType(each, instantiation)));
  return { kind: "domainApplication", domain, name, typeArgs, args, type: substituteType(type, instantiation), span };
}

function selection(context: Context, { receiver: base, name, span }: syntax.Selection): Expr {
  const receiver = infer(context, base, "value");
  const type = context.inference.head(receiver.type);
  const isMember = (each: Meaning) =>
    each.kind === "selector"
      ? type.kind === "domain" && type.name === each.signature.domain
      : type.kind === "ref" && isGlobal(each, "field");
  context.offer(name, type.kind === "parameter" ? (each) => each.kind === "selector" || isGlobal(each, "field") : isMember);
  const selectors = context.globals.selectorsNamed(name.text);
  const selector = context.scope.refer(name.span, selectors.find(({ meaning }) => isMember(meaning)) ?? selectors.at(0));
  if (selector) {
    const { signature } = selector.meaning;
    context.use(signature.domain);
    return domainApplication(context, signature, span, ([parameter]) => [expect(context, receiver, parameter)]);
  }
  const signature = context.global(name, type.kind === "domain" ? "destructor or field" : "field");
  if (signature?.kind === "field")
    return { kind: "field", receiver: expect(context, receiver, REF), field: name.text, type: signature.type, span };
  context.misplaced(name, signature, "field");
  return context.invalid(span);
}

function collection(context: Context, expr: syntax.Collection): Expr {
  const declared = expr.type && context.type(expr.type);
  const { type, parts } = collectionType(context, expr.collection);
  if (declared) context.inference.unify(type, declared);
  const args = expr.args.map((arg, i) => check(context, arg, parts[i % parts.length]));
  return { kind: "collection", operator: "literal", args, type, span: expr.span };
}

function old(context: Context, { label, span }: syntax.Old, body: Expr): Expr {
  if (!label) return { kind: "old", body, type: body.type, span };
  context.offer(label, OFFERS.label, ["lhs"]);
  return {
    kind: "old",
    label: label.text === "lhs" ? "lhs" : context.label(label),
    origin: respelled(label),
    body,
    type: body.type,
    span,
  };
}

function letIn(context: Context, expr: syntax.Let, position: Position): Expr {
  const value = infer(context, expr.value, "value");
  return context.scoped(expr.span, () => {
    const describe: Describe = (quote) => ({
      kind: "variable",
      signature: `let ${shown(expr.name)} == (${quote(expr.value.span)})`,
    });
    const bound = context.inference.settle(context.declare(expr.name, value.type, "bound", describe));
    const body = infer(context, expr.body, position);
    return { kind: "let", variable: bound, value, body, type: body.type, span: expr.span };
  });
}

function quantifier(context: Context, expr: syntax.Quantifier, position: Position): Expr {
  return context.scoped(expr.span, () => {
    const variables = context.declareAll(expr.variables, "bound");
    const triggers = expr.triggers.map(({ terms, span }) => {
      if (terms.length === 0) context.error("consistency.error", span, "A trigger must have at least one term.");
      return terms.map((term) => triggerTerm(context, term));
    });
    const body = check(context, expr.body, BOOL, expr.quantifier === "forall" ? position : "value");
    return { kind: "quantifier", quantifier: expr.quantifier, variables, triggers, body, type: BOOL, span: expr.span };
  });
}

function triggerTerm(context: Context, term: syntax.Expr): Expr {
  if (term.kind === "old") return context.inference.settle(old(context, term, triggerTerm(context, term.body)));
  const named = isOperation(term, "acc") ? term.args[0] : term;
  if (!isPredicate(context, named) && !isWand(context, named)) return infer(context, term, "value");
  return (named === term ? resource(context, term) : access(context, term)?.location) ?? context.invalid(term.span);
}

function forPerm(context: Context, expr: syntax.ForPerm): Expr {
  return context.scoped(expr.span, () => {
    const variables = context.declareAll(expr.variables, "bound");
    const held = resource(context, expr.resource);
    const body = check(context, expr.body, BOOL);
    return held ? { kind: "forperm", variables, resource: held, body, type: BOOL, span: expr.span } : context.invalid(expr.span);
  });
}

function operation(context: Context, expr: syntax.Operation, position: Position): Expr {
  const { operator, args, span } = expr;
  switch (operator) {
    case "acc":
    case "--*":
    case "inhaleExhale":
    case "perm":
    case "unfolding":
    case "applying":
    case "asserting":
    case "folding":
    case "packaging":
      return heapOperation(context, expr, position) ?? context.invalid(span);
    default: {
      const operands: Expr[] = [];
      for (let i = 0; i < args.length; i++) {
        const mayHoldResources = operator === "&&" || (i > 0 && (operator === "==>" || operator === "?:"));
        operands.push(infer(context, args[i], mayHoldResources ? position : "value"));
      }
      return applyOperator(context, operator, operands, span);
    }
  }
}

function heapOperation(context: Context, expr: syntax.Operation, position: Position): Expr | undefined {
  const { operator, args, span } = expr;
  if (operator === "acc" || operator === "--*") {
    const held = operator === "acc" ? access(context, expr) : wand(context, expr);
    return position === "assertion" ? held : context.invalid(span, `${operator === "acc" ? "`acc`" : "A wand"} ${NOT_A_VALUE}`);
  }
  if (operator === "inhaleExhale") {
    if (context.pairSide !== undefined) return check(context, args[context.pairSide], BOOL, position);
    if (position === "value") context.innerPairs.push(span);
    const [inhaled, exhaled] = args.map((arg) => check(context, arg, BOOL, position));
    return { kind: "inhaleExhale", inhaled, exhaled, type: BOOL, span };
  }
  if (operator === "perm") {
    const held = resource(context, args[0]);
    return held && { kind: "perm", resource: held, type: PERM, span };
  }
  const withBody = () => {
    const body = infer(context, args[1], "value");
    return { body, type: body.type, span };
  };
  if (operator === "asserting")
    return { kind: "asserting", assertion: check(context, args[0], BOOL, "assertion"), ...withBody() };
  if (operator === "unfolding") {
    const [opened, rest] = [predicateAccess(context, args[0]), withBody()];
    return opened && { kind: "unfolding", access: opened, ...rest };
  }
  if (operator === "applying") {
    const [applied, rest] = [wand(context, args[0]), withBody()];
    return applied && { kind: "applying", wand: applied, ...rest };
  }
  context.aside(() => skip(context, args));
  return context.invalid(span, `\`${operator}\` may stand only at the start of the right side of a wand that is being packaged.`);
}

export function isPredicate(context: Context, expr: syntax.Expr): boolean {
  return expr.kind === "call" && context.globals.signatureOf(expr.callee.text)?.kind === "predicate";
}

export function isWand(context: Context, expr: syntax.Expr): boolean {
  return isOperation(expr, "--*") || (expr.kind === "name" && context.local({ text: expr.text })?.role === "wand");
}

/** Reports that the expression is not what is wanted, unless it has an error of its own. */
function reject(context: Context, expr: syntax.Expr, wanted: string): void {
  if (infer(context, expr, "assertion").type !== UNKNOWN) context.report(expr.span, `Expected ${wanted} here.`);
}

export function wand(context: Context, expr: syntax.Expr): Wand | undefined {
  if (!isWand(context, expr)) {
    reject(context, expr, "a wand `A --* B`");
    return undefined;
  }
  if (expr.kind !== "operation") {
    const named = infer(context, expr, "assertion");
    return named.kind === "wand" ? named : undefined;
  }
  const left = check(context, expr.args[0], BOOL, "assertion");
  return { kind: "wand", left, right: check(context, expr.args[1], BOOL, "assertion"), type: BOOL, span: expr.span };
}

function location(context: Context, expr: syntax.Expr, wanted: string): FieldAccess | PredicateInstance | undefined {
  if (expr.kind === "call") {
    const signature = context.callee(expr, "predicate");
    if (signature?.kind === "predicate" && expr.ascribed) context.report(expr.ascribed.span, ASCRIPTION);
    if (signature?.kind === "predicate") return instance(context, expr, signature.parameters);
    context.misplaced(expr.callee, signature, "predicate");
    skip(context, expr.args);
    return undefined;
  }
  if (expr.kind !== "selection" || context.globals.selectorsNamed(expr.name.text).length > 0) {
    reject(context, expr, wanted);
    return undefined;
  }
  const field = selection(context, expr);
  return field.kind === "field" ? field : undefined;
}

export function resource(context: Context, expr: syntax.Expr): Resource | undefined {
  return isWand(context, expr) ? wand(context, expr) : location(context, expr, "a field access, a predicate instance or a wand");
}

function access(context: Context, expr: syntax.Expr): Access | undefined {
  const [named, written] = isOperation(expr, "acc") ? [expr.args[0], expr.args.at(1)] : [expr];
  const held = location(context, named, "a field access or a predicate instance");
  const amount = written && check(context, written, PERM);
  return held && { kind: "acc", location: held, ...(amount && { amount }), type: BOOL, span: expr.span };
}

/** What is folded or unfolded: an instance, bare or in `acc`, of a predicate that has a body. */
export function predicateAccess(context: Context, expr: syntax.Expr): Access<PredicateInstance> | undefined {
  const named = isOperation(expr, "acc") ? expr.args[0] : expr;
  context.offer(named.kind === "call" ? named.callee : named, OFFERS.predicate);
  if (named.kind !== "call") {
    reject(context, expr, "a predicate instance");
    return undefined;
  }
  const held = access(context, expr);
  if (held?.location.kind !== "predicate") return undefined;
  const signature = context.globals.signatureOf(named.callee.text);
  if (signature?.kind === "predicate" && signature.abstract) {
    context.report(expr.span, `The predicate ${named.callee.text} has no body, so it cannot be folded or unfolded.`);
  }
  return { ...held, location: held.location };
}

export function holdsResources(context: Context, expr: syntax.Expr): boolean {
  if (isPredicate(context, expr) || isWand(context, expr)) return true;
  if (expr.kind === "let" || expr.kind === "quantifier") return holdsResources(context, expr.body);
  if (expr.kind !== "operation") return false;
  if (["acc", "folding", "packaging", "inhaleExhale"].includes(expr.operator)) return true;
  const parts =
    expr.operator === "&&" ? expr.args : ["==>", "?:", "unfolding", "applying"].includes(expr.operator) ? expr.args.slice(1) : [];
  return parts.some((part) => holdsResources(context, part));
}
