// The clauses of a contract, as its member sees them and as its callers do.
import type { Expr, Variable } from "../../../core/expressions";
import type { Decreases, Statement } from "../../../core/program";
import type { Span } from "../../../core/span";
import { PERM } from "../../../core/types";
import type { Instance } from "../check/globals";
import { RATIONAL, spell } from "../check/types";
import { LOAN } from "../printer";
import { attempt, illTyped, inconsistent, unsupported } from "../problems";
import type { Callable, Contract, Expression, Statement as Source } from "../syntax/tree";
import { amount, and, binary, command, declare, implies, integer, use } from "./build";
import { lower, lowerAssertion, plain } from "./expressions";
import { lends, loansIn, splitLeaves } from "./resources";
import { emptyScope, invent, type Scope, specifying } from "./scope";

export const EVERYWHERE = "context_everywhere";
export const BEFORE = ["requires", "context"];
export const AFTER = ["ensures", "context"];

/** A clause with an error is reported and left out. */
export function clauses(scope: Scope, contract: Contract, keywords: readonly string[]): Expr[] {
  return contract.clauses
    .filter(({ keyword }) => keywords.includes(keyword))
    .flatMap(({ assertion }) => attempt(assertion.span, scope.work.report, () => lowerAssertion(scope, assertion)) ?? []);
}

/** Refuses the clauses that mean nothing in this place. */
export function allowOnly(
  { clauses: all, given, yields, decreases }: Contract,
  keywords: readonly string[],
  place: string,
): void {
  const written = [
    ...all,
    ...given.map(({ name: { span } }) => ({ keyword: "given", span })),
    ...yields.map(({ name: { span } }) => ({ keyword: "yields", span })),
    ...decreases.map(({ span }) => ({ keyword: "decreases", span })),
  ];
  const stray = written.find(({ keyword }) => !keywords.includes(keyword));
  if (stray?.keyword === "modifies" || stray?.keyword === "accessible") throw unsupported(stray.span, "Process algebra");
  if (stray) throw inconsistent(stray.span, `\`${stray.keyword}\` cannot stand in the contract of ${place}.`);
}

export function lowerDecreases(scope: Scope, { decreases }: Contract): Decreases[] {
  if (decreases.length > 1) throw inconsistent(decreases[1].span, "A contract can have only one `decreases`.");
  return decreases.map(({ assumed, measure: written, span }) => {
    const measure = written.map((each) => {
      const { expr, type } = plain(lower(specifying(scope), each));
      if (!["int", "boolean", "seq", "set", "bag", "map"].includes(type.kind))
        throw unsupported(each.span, `A measure of the type ${spell(type)}`);
      scope.world.library.order(expr.type);
      return expr;
    });
    return { kind: assumed ? "assumed" : "measure", measure, span };
  });
}

/** Inside the callee, with the receiver and the arguments of a call for its parameters. */
export function calleeScope({ world, work, triggers }: Scope, instance: Instance, operands: readonly Expr[]): Scope {
  const { home, types, hasReceiver, parameters, given } = instance;
  const args = operands.slice(hasReceiver ? 1 : 0);
  const locals = new Map([...parameters, ...given].map(({ name, type }, i) => [name.text, { expr: args[i], type }]));
  const self = hasReceiver && home ? { expr: operands[0], type: home.type } : undefined;
  return { ...emptyScope(world, work, home, types), locals, self, triggers };
}

export function preconditions(scope: Scope, { contract }: Callable): Expr[] {
  return [...clauses(scope, contract, [EVERYWHERE]), ...clauses(scope, contract, BEFORE)];
}

export function loanVariable(scope: Scope, span: Span): Variable {
  return invent(scope, LOAN, RATIONAL, span);
}

/**
 * A method whose precondition has AutoValue takes the amount as a further argument, and gives back as much. The caller picks
 * one that is small enough to leave it at least half of each location.
 */
export function lend(
  scope: Scope,
  instance: Instance,
  operands: readonly Expr[],
  span: Span,
): { amount: Expr; statements: Statement[] } | undefined {
  if (![...scope.world.texts.values()].some((text) => text.includes("AutoValue"))) return undefined;
  const loan = loanVariable(scope, span);
  const inner = { ...calleeScope(scope, instance, operands), triggers: [], loan: use(loan) };
  const wanted = preconditions(inner, instance.callable)
    .flatMap(splitLeaves)
    .filter((each) => lends(each, loan.name));
  if (wanted.length === 0) return undefined;
  const none = amount("none", span);
  const small = loansIn(and(span, wanted), loan.name, ({ location }) => {
    const held: Expr = { kind: "perm", resource: location, type: PERM, span };
    return implies(binary("lt", none, held), binary("lt", binary("mul", integer(2 * wanted.length, span), use(loan)), held));
  });
  const blame = { error: "call.precondition", lead: `The precondition of ${instance.name} is not met` };
  const choice = command("inhale", and(span, [binary("lt", none, use(loan)), small]), { title: "", blame });
  return { amount: use(loan), statements: [declare(loan), ...choice] };
}

/** The body of a function or predicate. A block of declarations, `if`s and `return`s is read as one expression. */
export function definitionOf({ definition, body, name }: Callable): Expression | undefined {
  if (!body) return definition;
  const whole = asExpression([body], undefined);
  if (!whole) throw illTyped(name.span, `${name.text} is pure, so each path through it must end in a \`return\` with a value.`);
  return whole;
}

function asExpression(statements: readonly Source[], after: Expression | undefined): Expression | undefined {
  const [first, ...others] = statements;
  if (statements.length === 0) return after;
  const { span } = first;
  if (first.kind === "return") return first.value;
  // What follows the block must not come under a declaration inside it.
  const rest = asExpression(others, first.kind === "declaration" ? undefined : after);
  if (first.kind === "block") return asExpression(first.body, rest);
  if (first.kind === "declaration" && first.value)
    return rest && { kind: "let", binding: first.binding, value: first.value, body: rest, span };
  if (first.kind !== "if" || !first.condition)
    throw illTyped(span, "A pure method may have only declarations with a value, `if` and `return`.");
  const [then, otherwise] = [asExpression([first.then], rest), first.otherwise ? asExpression([first.otherwise], rest) : rest];
  return then && otherwise && { kind: "conditional", condition: first.condition, then, otherwise, span };
}
