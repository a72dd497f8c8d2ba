// Viper's rules on what may stand where, checked on the core form of a declaration.
import type { Expr, ForPerm, Quantifier } from "../../../core/expressions";
import { spelled } from "../../../core/origin";
import type { Block, Decreases, FunctionDeclaration, Predicate, Statement } from "../../../core/program";
import {
  allStatements,
  allExpressions,
  assertionParts,
  decreasesExpressions,
  statementExpressions,
  subexpressions,
  substatements,
} from "../../../core/traversal";
import { viperPrinter } from "../printer";
import type { StaticCode } from "../../../frontend/problems";
import type { Context } from "./context";
import { UNKNOWN } from "./inference";

/** What the expressions of a place may use. */
export interface Place {
  /** Completes "may not stand in". */
  readonly name: string;
  readonly old?: true;
  readonly lhs?: true;
  /** `perm` and `forperm`; `paired` allows them inside an inhale-exhale pair. */
  readonly introspection?: "anywhere" | "paired";
  readonly wands?: true;
  readonly inPredicate?: true;
  readonly stateless?: true;
  readonly inFunction?: true;
  readonly wildcard?: true;
}

const STATEMENT: Place = { name: "a statement", old: true, introspection: "anywhere", wands: true };
const INVARIANT: Place = { ...STATEMENT, name: "an invariant", introspection: "paired" };
/** A callee or an iteration starts with less than is held before it, so `perm` would go down for ever. */
const MEASURE: Place = { name: "a `decreases` clause", old: true, wands: true };
export const PRECONDITION: Place = { name: "a precondition", introspection: "paired", wands: true };
export const POSTCONDITION: Place = { ...PRECONDITION, name: "a postcondition", old: true };
export const AXIOM: Place = { name: "an axiom", stateless: true };
const FUNCTION: Place = { name: "a function", inFunction: true };

export function checkPredicate(context: Context, { body }: Predicate): void {
  if (body) checkPlace(context, [body], { name: "a predicate", wands: true, inPredicate: true });
}

export function checkFunction(context: Context, { requires, ensures, decreases, body }: FunctionDeclaration): void {
  checkPlace(context, requires, { ...FUNCTION, introspection: "paired" });
  checkPlace(context, [...ensures, ...decreasesExpressions(decreases), ...(body ? [body] : [])], FUNCTION);
  const pending = [...ensures];
  for (let part = pending.pop(); part; part = pending.pop()) {
    if (part.kind !== "acc") for (const each of assertionParts(part)) pending.push(each);
    else
      context.error(
        "consistency.error",
        part.span,
        "A function's postcondition cannot hold permissions: a function takes none away.",
      );
  }
}

export function checkMeasures(context: Context, clauses: readonly Decreases[]): void {
  checkPlace(context, decreasesExpressions(clauses), MEASURE);
}

/** `scriptLocals` is given inside a proof script, and has the variables that the script declares. */
export function checkBlock(context: Context, block: Block, scriptLocals?: Set<string>): void {
  const pending = block.toReversed();
  const scripts = allStatements(block).flatMap((each) => (each.kind === "package" ? allStatements(each.script) : []));
  const scriptLabels = new Set(scripts.flatMap((each) => (each.kind === "label" ? [each.name] : [])));
  const [inInvariant, elsewhere] = [INVARIANT, STATEMENT].map((place): Place => (scriptLocals ? { ...place, lhs: true } : place));
  for (let next = pending.pop(); next; next = pending.pop()) {
    const invariants = next.kind === "while" || next.kind === "label" ? next.invariants : [];
    const measures = next.kind === "while" ? decreasesExpressions(next.decreases) : [];
    const others = statementExpressions(next).filter((each) => !invariants.includes(each) && !measures.includes(each));
    checkPlace(context, measures, MEASURE);
    checkPlace(context, invariants, inInvariant);
    checkPlace(context, others, elsewhere);
    if (scriptLocals) checkScriptStatement(context, next, scriptLocals);
    if (next.kind === "goto" && scriptLabels.has(next.label))
      context.error("consistency.error", next.span, "A jump cannot lead into a proof script.");
    if (next.kind === "package") checkBlock(context, next.script, new Set());
    else for (const each of substatements(next).toReversed()) pending.push(each);
  }
}

/** A proof script only rearranges permissions: it runs in a state that never exists, so it may change nothing outside itself. */
function checkScriptStatement(context: Context, statement: Statement, locals: Set<string>): void {
  const forbid = (what: string) => context.error("consistency.error", statement.span, `A proof script cannot ${what}.`);
  if (statement.kind === "declare") locals.add(statement.variable.name);
  if (statement.kind === "write") forbid("assign to a field");
  if (statement.kind === "new") forbid("create an object");
  if (statement.kind === "while") forbid("contain a loop");
  if (statement.kind === "cut") forbid("contain `@by()`");
  if (statement.kind === "goto") forbid("contain a jump");
  for (const target of statement.kind === "assign" ? [statement.target] : statement.kind === "call" ? statement.targets : []) {
    if (!locals.has(target.name)) forbid(`assign to ${spelled(target)}, which is declared outside it`);
  }
}

export function checkPlace(context: Context, roots: readonly Expr[], outermost: Place): void {
  const pending = roots.toReversed();
  const places = pending.map(() => outermost);
  for (let expr = pending.pop(), place = places.pop(); expr && place; expr = pending.pop(), place = places.pop()) {
    if (!checkNode(context, expr, place)) continue;
    const children = subexpressions(expr);
    for (let i = children.length - 1; i >= 0; i--) {
      pending.push(children[i]);
      places.push(placeOf(children[i], expr, place));
    }
  }
}

function placeOf(child: Expr, parent: Expr, place: Place): Place {
  if (parent.kind === "acc" && child === parent.amount) return { ...place, wildcard: true };
  // A wand's sides are proved in one heap and used in another, in which more is held.
  if (parent.kind === "wand")
    return { ...place, name: "a wand", introspection: undefined, lhs: child === parent.right ? true : place.lhs };
  if (parent.kind === "inhaleExhale" && place.introspection) return { ...place, introspection: "anywhere" };
  if (parent.kind === "forperm" && child === parent.body)
    return { ...place, name: "the body of `forperm`", introspection: undefined };
  // Inside a function only the sign of an amount matters, so a wildcard may be part of any calculation there.
  const keepsWildcard = place.inFunction || (parent.kind === "conditional" && child !== parent.condition);
  return place.wildcard && !keepsWildcard ? { ...place, wildcard: undefined } : place;
}

/** Tells whether to go on to the children. */
function checkNode(context: Context, expr: Expr, place: Place): boolean {
  const forbid = (what: string, code: StaticCode = "consistency.error", advice = "") => {
    context.error(code, expr.span, `${what} may not stand in ${place.name}${advice}.`);
    return false;
  };
  switch (expr.kind) {
    case "amount":
      if (expr.amount !== "wildcard" || place.wildcard) return true;
      context.error("consistency.error", expr.span, "`wildcard` is not a value: it may stand only as the amount in `acc`.");
      return false;
    case "old":
      if (expr.label !== "lhs") return place.old ?? forbid("`old`");
      if (!place.lhs)
        context.error(
          "consistency.error",
          expr.span,
          "`old[lhs]` may stand only on the right side of a wand or in its proof script.",
        );
      return true;
    case "perm":
    case "forperm":
      if (place.introspection !== "anywhere") {
        const advice = place.introspection ? ", unless it is inside an inhale-exhale pair `[A, B]`" : "";
        return forbid(`\`${expr.kind}\``, "consistency.error", advice);
      }
      if (expr.kind === "forperm") checkForPerm(context, expr);
      return true;
    case "wand":
      return place.wands ?? forbid("A wand", "typechecker.error");
    case "field":
    case "predicate":
      return !place.stateless || forbid(expr.kind === "field" ? "A field access" : "A predicate instance");
    case "unfolding":
    case "applying":
    case "asserting":
      if (expr.kind === "applying" && place.inPredicate) return forbid("`applying`", "typechecker.error");
      return !place.stateless || forbid(`\`${expr.kind}\``);
    case "application": {
      const signature = place.stateless && context.globals.signatureOf(expr.name);
      const isPartial = signature?.kind === "function" && signature.hasPrecondition;
      return !isPartial || forbid(`The function ${expr.name} has a precondition, so it`, "typechecker.error");
    }
    case "quantifier":
      checkTriggers(context, expr);
      return true;
    default:
      return true;
  }
}

/** The variables are bound by matching the resource's arguments against those of the chunks that are held. */
function checkForPerm(context: Context, { variables, resource }: ForPerm): void {
  const args = resource.kind === "wand" ? allExpressions([resource]) : subexpressions(resource);
  for (const variable of variables) {
    if (args.some((arg) => arg.kind === "variable" && arg.name === variable.name)) continue;
    context.report(
      resource.span,
      `The variable ${spelled(variable)} of \`forperm\` must itself be a receiver or an argument of this resource.`,
    );
  }
}

const TRIGGER_HEADS: readonly Expr["kind"][] = ["application", "domainApplication", "collection", "field", "predicate", "wand"];

function isInterpreted(expr: Expr): boolean {
  if (expr.kind === "binary" && expr.operator === "fraction" && subexpressions(expr).every(({ kind }) => kind === "integer"))
    return false;
  return expr.kind === "conditional" || (expr.kind === "binary" && !["and", "or", "implies", "eq", "ne"].includes(expr.operator));
}

function checkTriggers(context: Context, { variables, triggers }: Quantifier): void {
  for (const terms of triggers) {
    const parts = allExpressions(terms);
    if (terms.length === 0 || parts.some(({ type }) => type === UNKNOWN)) continue;
    for (const term of terms) {
      const fault = triggerFault(context, term);
      if (fault) context.report(term.span, `${viperPrinter.expression(term)} cannot be a trigger: ${fault}.`);
    }
    for (const variable of variables) {
      if (parts.some((part) => part.kind === "variable" && part.name === variable.name)) continue;
      context.error("consistency.error", terms[0].span, `This trigger does not mention the variable ${spelled(variable)}.`);
    }
  }
}

function triggerFault(context: Context, term: Expr): string | undefined {
  if (term.kind === "old") return triggerFault(context, term.body);
  const isDiscriminator = term.kind === "domainApplication" && context.globals.isDiscriminator(term.name);
  if (!TRIGGER_HEADS.includes(term.kind) || isDiscriminator)
    return "it must be a function application, a collection operation or a resource";
  const inner = term.kind === "wand" ? undefined : allExpressions([term]).find(isInterpreted);
  return inner && `the solver cannot match on ${viperPrinter.expression(inner)}`;
}
