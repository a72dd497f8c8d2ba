// Lowers one method, constructor, function or predicate.
import type { Expr, Variable } from "../../../core/expressions";
import type { FunctionDeclaration, Member, Method, Predicate, Statement } from "../../../core/program";
import { allExpressions, allStatements, isPure, statementExpressions } from "../../../core/traversal";
import { type Home, type Instance, isInline } from "../check/globals";
import { attempt, illTyped, inconsistent, unsupported } from "../problems";
import { access, amount, and, assign, because, binary, command, declare, nonNull, use } from "./build";
import { checkJumps, type Code, keywordOf, zone } from "./code";
import {
  AFTER,
  allowOnly,
  BEFORE,
  clauses,
  definitionOf,
  EVERYWHERE,
  loanVariable,
  lowerDecreases,
  preconditions,
} from "./contracts";
import { convert, lower } from "./expressions";
import { checkConstructor } from "./finals";
import { create } from "./objects";
import { rangeOf } from "./ranges";
import { lends, loansIn } from "./resources";
import { bind, emptyScope, nested, type Scope, type Work, type World } from "./scope";
import { lowerBody } from "./statements";
import { lockInvariant, refuseCommitted } from "./synchronisation";

function selfOf(scope: Scope, { type }: Home, span: Variable["span"]) {
  const variable = { name: scope.work.name("this"), type: scope.world.library.type(type), span };
  return { variable, value: { expr: use(variable), type } };
}

/** The parameters, and what their types promise. */
function enter(world: World, work: Work, { home, types, hasReceiver, parameters, given, yields, callable }: Instance) {
  const outside = emptyScope(world, work, home, types);
  const self = hasReceiver && home ? selfOf(outside, home, callable.name.span) : undefined;
  const scope = { ...outside, self: self?.value };
  const names = [...parameters, ...given, ...yields].map(({ name }) => name);
  const twice = names.find(({ text }, i) => names.findIndex((each) => each.text === text) < i);
  if (twice) throw illTyped(twice.span, `The parameter ${twice.text} is declared twice.`);
  const variables = [
    ...(self ? [self.variable] : []),
    ...[...parameters, ...given].map(({ name, type }) => bind(scope, name, type)),
  ];
  const receiver = self ? [because(nonNull(self.value.expr), "its receiver might be null.", "receiver.null")] : [];
  // A probe stands outside all classes, and takes the receiver of the member that it looks at as a parameter.
  const explicit = self ? undefined : scope.locals.get("this");
  const seat = explicit && { self: explicit, home: world.globals.homeOf(explicit.type) };
  return {
    scope: { ...scope, ...seat },
    variables,
    implied: [...receiver, ...[...scope.locals.values()].flatMap((each) => rangeOf(scope, each))],
  };
}

const headingOf = ({ name, callable }: Instance) => ({ name, nameSpan: callable.name.span, span: callable.span });

/** Undefined after an error in the contract, or in the body of a function or predicate. */
export function lowerMember(world: World, work: Work, instance: Instance, withBody: boolean): Member | undefined {
  const { kind, span } = instance.callable;
  return attempt(span, work.report, () => {
    if (kind !== "function" && kind !== "predicate") return lowerMethod(world, work, instance, withBody);
    const member = kind === "function" ? lowerFunction(world, work, instance) : lowerPredicate(world, work, instance);
    return work.diagnostics.length > 0 || instance.callable.damaged ? undefined : member;
  });
}

function bodyOf(scope: Scope, { callable, result }: Instance): Expr | undefined {
  const definition = definitionOf(callable);
  if (!definition) return undefined;
  // The range of the result is a postcondition.
  return convert(scope, lower({ ...scope, inlining: isInline(callable) ? [callable] : [] }, definition), result);
}

function lowerPredicate(world: World, work: Work, instance: Instance): Predicate {
  allowOnly(instance.callable.contract, [], "a predicate");
  const { scope, variables, implied } = enter(world, work, instance);
  const body = bodyOf(scope, instance);
  return { kind: "predicate", ...headingOf(instance), parameters: variables, body: body && and(body.span, [...implied, body]) };
}

/** The invariant must frame itself, as the body of a predicate must. */
export function lowerLockInvariant(world: World, work: Work, home: Home): Predicate | undefined {
  const { contract, name } = home.owner;
  const scope = emptyScope(world, work, home);
  const { variable, value } = selfOf(scope, home, name.span);
  const [first, last] = [contract.clauses[0].span, contract.clauses[contract.clauses.length - 1].span];
  const span = { ...first, end: last.end };
  const body = and(span, [nonNull(value.expr), ...lockInvariant(scope, value)]);
  const nameSpan = keywordOf(scope, span);
  return work.diagnostics.length > 0
    ? undefined
    : { kind: "predicate", name: `${name.text}'s lock invariant`, nameSpan, span, parameters: [variable], body };
}

function lowerFunction(world: World, work: Work, instance: Instance): FunctionDeclaration {
  const { callable } = instance;
  const { contract, name } = callable;
  allowOnly(contract, [...BEFORE, ...AFTER, EVERYWHERE, "given", "decreases"], "a pure function");
  const { scope, variables, implied } = enter(world, work, instance);
  const type = world.library.type(instance.result);
  const result = { expr: { kind: "result", type, span: name.span }, type: instance.result } as const;
  const requires = [...implied, ...preconditions(scope, callable)];
  const ensures = [...rangeOf(scope, result), ...clauses({ ...scope, result }, contract, ["ensures"])];
  const wand = allExpressions(requires).find(({ kind }) => kind === "wand");
  if (wand) throw unsupported(wand.span, "A magic wand in the precondition of a pure function");
  const resource = ensures.find((each) => !isPure(each));
  if (resource)
    throw inconsistent(resource.span, "A pure function takes no permissions away, so its postcondition cannot give any.");
  const [decreases, body] = [lowerDecreases(scope, contract), bodyOf(scope, instance)];
  refuseCommitted(scope, body ? [body, ...ensures] : ensures);
  return {
    kind: "function",
    ...headingOf(instance),
    parameters: variables,
    type,
    requires,
    ensures,
    decreases,
    body,
    opaque: callable.modifiers.includes("opaque"),
  };
}

function lowerMethod(world: World, work: Work, instance: Instance, withBody: boolean): Method | undefined {
  const { callable, home } = instance;
  const { contract, kind, name } = callable;
  allowOnly(
    contract,
    [...BEFORE, ...AFTER, EVERYWHERE, "decreases", ...(kind === "run" ? [] : ["given", "yields"])],
    kind === "run" ? "run" : "a method",
  );
  if (kind === "constructor" && name.text !== "constructor" && name.text !== home?.owner.name.text)
    throw illTyped(name.span, `${name.text} has no result type, and is not the name of its class.`);
  const { scope: entered, variables, implied } = enter(world, work, instance);
  const loan = loanVariable(entered, name.span);
  const before = { ...entered, loan: kind === "run" ? undefined : use(loan) };
  const stated = preconditions(before, callable);
  const loans = stated.filter((each) => lends(each, loan.name));
  const decreases = lowerDecreases(before, contract);

  const made = kind === "constructor" && home ? selfOf(entered, home, name.span) : undefined;
  const returned =
    made || instance.result.kind === "void"
      ? undefined
      : { name: "\\result", type: world.library.type(instance.result), span: name.span };
  const result = returned && { expr: use(returned), type: instance.result };
  const inside = {
    ...nested(entered),
    self: made?.value ?? entered.self,
    loan: loans.length > 0 ? use(loan) : undefined,
    labels: new Set<string>(),
  };
  const ghosts = instance.yields.map((each) => bind(inside, each.name, each.type));
  const ranges = [
    ...(result ? [result] : []),
    ...ghosts.map((each, i) => ({ expr: use(each), type: instance.yields[i].type })),
  ].flatMap((each) => rangeOf(inside, each));
  const promised = [[EVERYWHERE], AFTER].flatMap((keywords) => clauses({ ...inside, result }, contract, keywords));
  const repaid = promised.some((each) => lends(each, loan.name)) ? [] : loans.map((each) => repayment(each, loan));
  if (work.diagnostics.length > 0) return undefined;

  const method: Method = {
    kind: "method",
    ...headingOf(instance),
    parameters: loans.length > 0 ? [...variables, loan] : variables,
    results: [made?.variable, returned, ...ghosts].filter((each) => each !== undefined),
    requires: [...implied, ...(loans.length > 0 ? [binary("lt", amount("none", loan.span), use(loan))] : []), ...stated],
    ensures: [...(made ? [nonNull(made.value.expr)] : []), ...ranges, ...repaid, ...promised],
    decreases,
  };
  if (!withBody || !callable.body) return method;
  const start = [
    ...(made && home ? create(inside, home, made.variable, "") : []),
    ...ranges.flatMap((each) => command("inhale", each)),
  ];
  const code: Code = {
    ...nested(inside),
    zone: zone("method", { label: work.invent("end"), result }),
    everywhere: [],
    invariants: new Map(),
    forks: [],
    initialisations: made && new Map(),
    mustEnd: decreases.length > 0,
  };
  const body = [...start, ...lowerStatements(code, instance)];
  return work.diagnostics.length > 0 ? method : { ...method, body };
}

/** What AutoValue borrowed at the call goes back to the same locations. */
function repayment(clause: Expr, loan: Variable): Expr {
  const old = (body: Expr): Expr => ({ kind: "old", body, type: body.type, span: body.span });
  const back = loansIn(
    clause,
    loan.name,
    ({ location }) => access({ ...location, receiver: old(location.receiver) }, use(loan)),
    old,
  );
  return because(back, "some of what AutoValue borrowed might not be given back.");
}

/** A parameter that the body assigns to gets a copy, since the postcondition speaks of its value at the call. */
function lowerStatements(outer: Code, { callable, parameters, given }: Instance): Statement[] {
  const copies = [...parameters, ...given].flatMap(({ name, type }) => {
    const entry = outer.locals.get(name.text)?.expr;
    if (!entry || !callable.assigned.has(name.text)) return [];
    const copy = bind(outer, name, type);
    outer.locals.set(name.text, { expr: use(copy), type, entry });
    return [declare(copy), assign(copy, entry)];
  });
  const code = { ...outer, everywhere: clauses(outer, callable.contract, [EVERYWHERE]) };
  const statements = lowerBody(code, callable.body);
  checkJumps(code);
  checkConstructor(code, statements);
  refuseCommitted(code, allStatements(statements).flatMap(computedBy));
  refuseCommitted(
    code,
    [...(code.initialisations?.values() ?? [])].map(({ value }) => value),
  );
  const label = code.zone.exit?.label;
  const leaves = (each: Statement | undefined) => each?.kind === "goto" && each.label === label;
  if (leaves(statements.at(-1))) statements.pop();
  const span = { ...callable.span, start: callable.span.end - 1 };
  const exit: Statement[] =
    label && allStatements(statements).some(leaves) ? [{ kind: "label", name: label, invariants: [], span, title: "" }] : [];
  return [...copies, ...statements, ...exit];
}

function computedBy(statement: Statement): readonly Expr[] {
  if (statement.kind === "while") return [statement.condition];
  return ["assign", "write", "call", "if"].includes(statement.kind) ? statementExpressions(statement) : [];
}
