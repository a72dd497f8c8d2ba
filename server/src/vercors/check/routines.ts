// Checks one method, constructor, function or predicate, or the lock invariant of a class.
import type { ScopeIndex } from "../../frontend/scope-index";
import { binary, NO_CONTRACT } from "../../ir/build";
import { illTyped } from "../../ir/problems";
import type { Block, Expr, Routine, Variable } from "../../ir/tree";
import { keywordOf } from "../../ir/work";
import type { Binding, Callable, Expression, Statement } from "../syntax/tree";
import { bind, type Code, type Context, nested, resolveName, type Work } from "./context";
import { allowOnly, checkContract, checkDecreases, clauses, CONDITIONS } from "./contracts";
import { coerce, convert } from "./conversions";
import { check } from "./expressions";
import { declareTypeParameters, type DeclaredRoutine, type Globals, type Home, type Signature } from "./globals";
import { checkBody } from "./statements";
import { isType, resolveType } from "./types";

const ALLOWED: Readonly<Record<Callable["kind"], readonly [place: string, keywords: readonly string[]]>> = {
  method: ["a method", [...CONDITIONS, "decreases", "given", "yields"]],
  constructor: ["a method", [...CONDITIONS, "decreases", "given", "yields"]],
  run: ["run", [...CONDITIONS, "decreases"]],
  function: ["a pure function", [...CONDITIONS, "decreases", "given"]],
  predicate: ["a predicate", []],
};

/** Undefined after an error anywhere but in the body of a method. */
export function checkRoutine(
  globals: Globals,
  work: Work,
  index: ScopeIndex | undefined,
  { signature, declared }: DeclaredRoutine,
): Routine | undefined {
  const { callable, home, kind, hasReceiver, id, name, owner, overload, typeParameters, inline } = signature;
  const { span } = callable;
  const isPure = kind === "function" || kind === "predicate";
  // A probe stands outside all classes, and takes the receiver of the member that it looks at as a parameter.
  const seat = signature.parameters.find((_, i) => callable.parameters[i].name.text === "this");
  const around = home ?? (seat && globals.homeOf(seat));
  const scope = (around?.members ?? globals.scopeAround(callable)).enter(index, span, declared);
  declareTypeParameters(scope, callable.typeParameters, typeParameters.slice(owner?.args.length));
  const self =
    home && (hasReceiver || kind === "constructor") ? work.names.named("this", home.type, callable.name.span) : undefined;
  const outside: Context = { globals, work, scope, home: around, inMethod: !isPure };
  work.unit(span, () => checkHeading(outside, signature));

  const declare = (context: Context, bindings: readonly Binding[]) =>
    bindings.map((each) => bind({ ...context, hoists: true }, each, resolveType(context, each.type), "parameter"));
  const parameters = work.unit(span, () => declare(outside, [...callable.parameters, ...callable.contract.given])) ?? [];
  const before: Context = {
    ...outside,
    self: hasReceiver ? self : home ? undefined : parameters.find((each) => each.name === "this"),
  };

  const hasResult = kind === "function" || (kind === "method" && signature.result.kind !== "void");
  const result = hasResult ? work.names.named("\\result", signature.result, callable.name.span) : undefined;
  const inside = { ...nested(before, span), self: self ?? before.self };
  const yields = work.unit(span, () => declare(inside, callable.contract.yields)) ?? [];
  const both = checkContract(before, callable.contract, { ...inside, result, labels: isPure ? undefined : new Set() });
  const decreases = work.unit(span, () => checkDecreases(before, callable.contract)) ?? [];
  const code: Code = {
    ...inside,
    isCode: true,
    labels: new Set(),
    method: { scope: inside.scope, jumps: [], parameters, result, signature },
    mustEnd: decreases.length > 0,
  };
  const definition = isPure ? work.unit(span, () => checkDefinition(before, code, signature)) : undefined;
  const failures = work.failures;
  const body = isPure ? undefined : checkMethodBody(code, callable);
  const inBody = work.failures - failures;

  const routine: Routine = {
    ...{ kind, id, name, owner, overload, typeParameters, hasReceiver, inline, span, nameSpan: callable.name.span },
    parameters: self && hasReceiver ? [self, ...parameters] : parameters,
    result: kind === "constructor" ? self : result,
    yields,
    // A function takes nothing away, so it has nothing to give back.
    contract: kind === "function" ? { ...both, ensures: both.ensures.filter((each) => !both.requires.includes(each)) } : both,
    decreases,
    definition,
    body,
    opaque: callable.modifiers.includes("opaque"),
    damaged: callable.damaged || work.failures > 0,
  };
  const complete = work.unit(span, () => globals.completeRoutine(before, signature, routine));
  return work.failures > inBody || (isPure && callable.damaged) ? undefined : complete;
}

function checkHeading(context: Context, { callable, home, result }: Signature): void {
  const { kind, name, contract } = callable;
  if (result.kind !== "void" && kind !== "predicate" && kind !== "constructor") resolveType(context, callable.result);
  if (home?.owner.kind === "adt") {
    if (kind !== "function" || callable.definition || callable.body)
      throw illTyped(name.span, "An ADT may have only pure functions with no body, and axioms.");
    allowOnly(context, contract, [], "a function of an ADT");
  }
  const [place, keywords] = ALLOWED[kind];
  const mayThrow = context.globals.isCode(name.span) && (kind === "method" || kind === "constructor");
  allowOnly(context, contract, mayThrow ? [...keywords, "signals"] : keywords, place);
  if (kind === "constructor" && name.text !== kind) {
    if (name.text !== home?.owner.name.text)
      throw illTyped(name.span, `${name.text} has no result type, and is not the name of its class.`);
    context.scope.resolve(name, isType);
  }
  const names = [...callable.parameters, ...contract.given, ...contract.yields].map((each) => each.name);
  const twice = names.find(({ text }, i) => names.findIndex((each) => each.text === text) < i);
  if (twice) throw illTyped(twice.span, `The parameter ${twice.text} is declared twice.`);
}

function checkMethodBody(code: Code, { body }: Callable): Block | undefined {
  const checked = body && checkBody(code, body);
  for (const each of code.method.jumps) resolveName(code, each, ({ kind }) => kind === "label");
  return checked;
}

/** The body of a function or predicate. A block of declarations, `if`s and `return`s is read as one expression. */
function checkDefinition(context: Context, code: Code, { callable, result, inline }: Signature): Expr | undefined {
  const { definition, body, name } = callable;
  // The editor also needs the names of a block that is no such expression yet, and of statements after a `return`.
  if (body && context.scope.index) checkMethodBody(code, callable);
  const whole = body ? asExpression([body], undefined) : definition;
  if (body && !whole)
    throw illTyped(name.span, `${name.text} is pure, so each path through it must end in a \`return\` with a value.`);
  // The range of the result is a postcondition, unless the function is inline.
  return whole && (inline ? coerce : convert)(check(context, whole), result);
}

function asExpression(statements: readonly Statement[], after: Expression | undefined): Expression | undefined {
  const [first, ...others] = statements;
  if (statements.length === 0) return after;
  const { span } = first;
  if (first.kind === "return" && !first.then) return first.value;
  // What follows the block must not come under a declaration inside it.
  const rest = asExpression(others, first.kind === "declaration" ? undefined : after);
  if (first.kind === "block") return asExpression(first.body, rest);
  if (first.kind === "declaration" && first.value)
    return rest && { kind: "let", binding: first.binding, value: first.value, body: rest, span };
  if (first.kind !== "if" || !first.condition)
    throw illTyped(span, "A pure method may have only declarations with a value, `if` and a plain `return`.");
  const [then, otherwise] = [asExpression([first.then], rest), first.otherwise ? asExpression([first.otherwise], rest) : rest];
  return then && otherwise && { kind: "conditional", condition: first.condition, then, otherwise, span };
}

export const lockInvariantId = ({ type }: Home): string => `${type.name}'s lock invariant`;

/** It is a predicate, so that it must frame itself. */
export function checkLockInvariant(context: Context, home: Home): Routine | undefined {
  const { contract, name } = home.owner;
  const self: Variable = context.work.names.named("this", home.type, name.span);
  const parts = clauses({ ...context, self }, contract, "lock_invariant");
  if (parts.length === 0 || context.work.failures > 0) return undefined;
  const [id, span] = [
    lockInvariantId(home),
    { ...contract.clauses[0].span, end: contract.clauses[contract.clauses.length - 1].span.end },
  ];
  return {
    ...{
      kind: "predicate",
      id,
      name: id,
      owner: home.type,
      overload: "",
      span,
      nameSpan: keywordOf(context.globals.texts, span),
    },
    ...{
      typeParameters: home.type.args,
      hasReceiver: true,
      parameters: [self],
      yields: [],
      contract: NO_CONTRACT,
      decreases: [],
    },
    ...{ inline: false, opaque: false, damaged: false },
    definition: parts.reduce((left, right) => binary("and", left, right)),
  };
}
