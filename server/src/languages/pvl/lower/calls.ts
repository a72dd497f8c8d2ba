// Finds what a call means, among overloads and generics, and lowers it.
import type { Expr, VariableUse } from "../../../core/expressions";
import type { Statement } from "../../../core/program";
import type { Span } from "../../../core/span";
import { allExpressions } from "../../../core/traversal";
import { BOOL } from "../../../core/types";
import { Abandoned } from "../../../frontend/problems";
import { heading, type Home, type Instance, isInline } from "../check/globals";
import { arePlaceholders, fits, infer, opaque, type PvlType, RESOURCE, same, spell, type Value } from "../check/types";
import { counted, illTyped, inconsistent, unsupported } from "../problems";
import type { Arguments, Call, Callable, GhostArgument, Name, Owner } from "../syntax/tree";
import { present } from "./arrays";
import {
  access,
  and,
  asserting,
  at,
  command,
  declare,
  evaluating,
  implies,
  nonNull,
  truth,
  unchecked,
  use,
  wording,
} from "./build";
import { lowerBuiltin, refuseExtras } from "./builtins";
import { operation } from "./collections";
import { calleeScope, definitionOf, lend } from "./contracts";
import { coerce, convert, inOrder, lower, ownerNamed, plain } from "./expressions";
import { invent, outcome, quote, resolve, type Scope, specifying } from "./scope";
import { store } from "./stores";

export interface Candidate {
  readonly callable: Callable;
  readonly home?: Home;
  /** The type arguments of its ADT are still to be found. */
  readonly isOpen?: boolean;
}

function membersOf(home: Home | undefined, { text }: Name, isOpen = false): Candidate[] {
  const named = home?.owner.callables.filter(({ kind, name }) => name.text === text && kind !== "constructor" && kind !== "run");
  return named?.map((callable) => ({ callable, home, isOpen })) ?? [];
}

function candidatesFor(scope: Scope, { receiver, ownerArgs, name }: Call): { candidates: Candidate[]; object?: Value } {
  const { globals } = scope.world;
  const owner = ownerNamed(scope, receiver);
  if (owner && receiver) {
    const home = ownerArgs
      ? globals.homeOf(resolve(scope, { name: owner.name.text, args: ownerArgs, span: receiver.span }))
      : globals.home(owner);
    return { candidates: membersOf(home, name, !ownerArgs) };
  }
  if (receiver) {
    if (ownerArgs)
      throw illTyped(receiver.span, `${quote(scope, receiver.span)} is not a class or an ADT, so it takes no type arguments.`);
    const object = plain(lower(scope, receiver));
    return { candidates: object.type.kind === "class" ? membersOf(globals.homeOf(object.type), name) : [], object };
  }
  // The library's proofs are not repeated, so nothing in the program may change what its text means.
  const { file } = scope.world.library.span;
  const isVisible = ({ span }: Callable | Owner) => name.span.file === file || span.file !== file;
  const free = globals
    .named(name.text)
    .filter(isVisible)
    .map((callable) => ({ callable }));
  const near = [...membersOf(scope.home, name), ...free];
  const adts = [...globals.owners.values()].filter((each) => each.kind === "adt" && isVisible(each));
  return { candidates: near.length > 0 ? near : adts.flatMap((each) => membersOf(globals.home(each), name, true)) };
}

/** Whether the call is a statement, and no fact. */
export function callsVoidMethod(scope: Scope, call: Call): boolean {
  const { candidates } = candidatesFor({ ...scope, effects: [] }, call);
  const sized = candidates.filter(({ callable }) => callable.parameters.length === call.args.length);
  return sized.length > 0 && sized.every(({ callable }) => callable.kind === "method" && callable.result.name === "void");
}

export function lowerCall(scope: Scope, call: Call): Value {
  const { name, span } = call;
  const { candidates, object } = candidatesFor(scope, call);
  if (candidates.length === 0) {
    if (object && object.type.kind !== "class") {
      refuseExtras(call);
      const [target, ...args] = inOrder(scope, call.args, [object]);
      return operation(scope, target, name, args);
    }
    const builtin = call.receiver ? undefined : lowerBuiltin(scope, call);
    if (builtin) return builtin;
    const where = call.receiver ? `in ${object ? spell(object.type) : quote(scope, call.receiver.span)}` : "here";
    const { diagnostic } = illTyped(name.span, `There is no method, function or predicate ${name.text} ${where}.`);
    throw new Abandoned({ ...diagnostic, unknownCallee: call.receiver ? undefined : name.text });
  }
  const typeArgs = call.typeArgs?.map((each) => resolve(scope, each));
  const { instance, receiver, unused, args } = bindCall(scope, call, name, candidates, typeArgs, object);
  const { kind } = instance.callable;
  if (call.nullSafe && (kind !== "predicate" || !receiver))
    throw illTyped(span, "`?.` can stand only before a predicate of an object.");
  if (call.reveal && kind !== "function") throw illTyped(span, "`reveal` can stand only before a call of a pure function.");
  if (kind === "method") {
    const words = wording("", "call.failed", `Cannot call ${name.text}`);
    if (unused) scope.effects?.push(...command("assert", evaluating([unused], truth(true, unused.span)), words));
    return invoke(scope, instance, call, receiver ? [receiver, ...args] : args, span);
  }
  if (unused && kind === "predicate")
    throw unsupported(unused.span, "An expression before a static predicate", "Name the predicate by its class.");
  if (call.yields.length > 0) throw illTyped(call.yields[0].name.span, "Only a method can yield values.");

  const { library, instances } = scope.world;
  const operands = receiver ? [call.nullSafe ? unchecked(receiver) : receiver, ...args] : args;
  const type = library.type(instance.result);
  if (instance.home?.owner.kind === "adt") {
    library.type(instance.home.type);
    return { expr: library.datatype(instance.home.type).apply(instance.name, type, ...operands), type: instance.result };
  }
  const inlined = isInline(instance.callable) ? inline(scope, instance, operands, span) : undefined;
  if (!inlined) instances.set(instance.name, instance);
  if (kind === "function") {
    const expr = inlined ?? { kind: "application", name: instance.name, args: operands, reveal: call.reveal, type, span };
    return { expr: evaluating(unused ? [unused] : [], expr), type: instance.result };
  }
  const held = inlined ?? access({ kind: "predicate", predicate: instance.name, args: operands, type: BOOL, span });
  if (!receiver || !call.receiver || (receiver.kind === "variable" && receiver.name === "this" && !call.nullSafe))
    return { expr: held, type: RESOURCE };
  return { expr: call.nullSafe ? implies(nonNull(receiver), held) : and(span, [present(scope, receiver), held]), type: RESOURCE };
}

/**
 * The instance that the arguments fit, with the ordinary arguments and then the given ones. `unused` is the receiver of a
 * static member, which must still be evaluated.
 */
export function bindCall(
  scope: Scope,
  call: Arguments,
  name: Name,
  candidates: readonly Candidate[],
  typeArgs?: readonly PvlType[],
  object?: Value,
) {
  const values = inOrder(scope, [...call.args, ...call.given.map(({ value }) => value)], object ? [object] : []).map(plain);
  const target = object ? values.shift() : scope.self && { ...scope.self, expr: at(name.span, scope.self.expr) };
  const [actual, given] = [values.slice(0, call.args.length), values.slice(call.args.length)];
  const { overloads } = scope.world;
  const place = `${name.span.file}:${name.span.start}`;
  const settled = candidates.filter(({ callable }) => callable === overloads.get(place));
  const instance = choose(scope, name, settled.length > 0 ? settled : candidates, actual, typeArgs);
  if (scope.types.size > 0 && arePlaceholders([...scope.types.values()])) overloads.set(place, instance.callable);
  const isOwn = object !== undefined || ("receiver" in call ? call.receiver === undefined : true);
  if (instance.hasReceiver && (!target || !isOwn))
    throw illTyped(name.span, `${name.text} belongs to an object, and there is none here.`);
  checkGhosts(
    call.given.map((each) => each.name),
    instance.given.map((each) => each.name),
    `${name.text} has no given parameter`,
  );
  // Where there is a precondition, that has the ranges of the parameters.
  const hasPrecondition =
    instance.callable.kind !== "predicate" && !isInline(instance.callable) && instance.home?.owner.kind !== "adt";
  const pass = hasPrecondition ? convert : coerce;
  const ghosts = instance.given.map((parameter) => {
    const value = given.find((_, i) => call.given[i].name.text === parameter.name.text);
    if (!value)
      throw illTyped(
        name.span,
        `${name.text} needs a value for ${parameter.name.text}: add \`given { ${parameter.name.text} = ... }\`.`,
      );
    return pass(scope, value, parameter.type);
  });
  const args = [...actual.map((each, i) => pass(scope, each, instance.parameters[i].type)), ...ghosts];
  const unused = object && !instance.hasReceiver && target?.expr.kind !== "variable" ? target?.expr : undefined;
  return { instance, receiver: instance.hasReceiver ? target?.expr : undefined, unused, args };
}

function checkGhosts(used: readonly Name[], declared: readonly Name[], complaint: string): void {
  for (const [i, { text, span }] of used.entries()) {
    if (!declared.some((each) => each.text === text)) throw illTyped(span, `${complaint} ${text}.`);
    if (used.slice(0, i).some((each) => each.text === text)) throw illTyped(span, `${text} is named twice in this call.`);
  }
}

function choose(
  scope: Scope,
  name: Name,
  candidates: readonly Candidate[],
  args: readonly Value[],
  typeArgs?: readonly PvlType[],
): Instance {
  const sized = candidates.filter(({ callable }) => callable.parameters.length === args.length);
  if (sized.length === 0 && candidates.length === 1)
    throw illTyped(
      name.span,
      `${name.text} takes ${counted(candidates[0].callable.parameters.length, "argument")}, but has ${args.length}.`,
    );
  const instances = sized.map((each) => instantiate(scope, name, each, args, typeArgs));
  const matching = (test: typeof fits) =>
    instances.find(({ parameters }) => parameters.every(({ type }, i) => test(args[i].type, type)));
  const chosen = matching(same) ?? matching(fits) ?? (candidates.length === 1 ? instances[0] : undefined);
  if (chosen) return chosen;
  const options = candidates.map(({ callable }) => heading(callable)).join(", ");
  throw illTyped(name.span, `The arguments (${args.map(({ type }) => spell(type)).join(", ")}) fit none of ${options}.`);
}

function instantiate(
  scope: Scope,
  name: Name,
  { callable, home, isOpen }: Candidate,
  args: readonly Value[],
  typeArgs?: readonly PvlType[],
): Instance {
  const { globals } = scope.world;
  const count = callable.typeParameters.length;
  if (typeArgs && typeArgs.length !== count)
    throw illTyped(name.span, `${name.text} takes ${counted(count, "type argument")}, but has ${typeArgs.length}.`);
  const unknowns = (names: readonly Name[]) => names.map(({ text }) => opaque(text));
  const [outer, own] = [
    home && isOpen ? unknowns(home.owner.typeParameters) : undefined,
    typeArgs ? undefined : unknowns(callable.typeParameters),
  ];
  const found = new Map<PvlType, PvlType | undefined>([...(outer ?? []), ...(own ?? [])].map((each) => [each, undefined]));
  const instance = (solve: (unknown: PvlType) => PvlType) =>
    globals.instance(callable, home && outer ? globals.home(home.owner, outer.map(solve)) : home, typeArgs ?? own?.map(solve));
  if (found.size > 0) for (const [i, { type }] of instance((each) => each).parameters.entries()) infer(type, args[i].type, found);
  return instance((unknown) => {
    const type = found.get(unknown);
    if (!type)
      throw illTyped(
        name.span,
        `The type argument ${unknown.name} of ${name.text} does not follow from the arguments. Write it out.`,
      );
    return type;
  });
}

function inline(scope: Scope, instance: Instance, operands: readonly Expr[], span: Span): Expr {
  const { callable } = instance;
  if (scope.inlining.includes(callable)) throw inconsistent(span, `${callable.name.text} is inline, so it cannot be recursive.`);
  const isFunction = callable.kind === "function";
  const inner = {
    ...calleeScope(specifying(scope), instance, isFunction ? operands.map(unchecked) : operands),
    inlining: [...scope.inlining, callable],
    loan: scope.loan,
  };
  const definition = definitionOf(callable);
  const body = definition ? coerce(inner, lower(inner, definition), instance.result) : truth(true, span);
  scope.work.spend(allExpressions([body]).length, span);
  if (!isFunction) return body;
  // Each argument is evaluated, even one that the body does not use.
  const [first] = operands;
  const mayBeNull = instance.hasReceiver && !(first.kind === "variable" && first.name === "this");
  return evaluating(operands, mayBeNull ? asserting(present(scope, unchecked(first)), body) : body);
}

function yieldTargets(instance: Instance, yields: readonly GhostArgument[]): Name[] {
  const names = yields.map(({ value }) => {
    if (value.kind !== "name") throw unsupported(value.span, "Anything but the name of a yielded value here");
    return value;
  });
  checkGhosts(
    names,
    instance.yields.map((each) => each.name),
    `${instance.callable.name.text} does not yield`,
  );
  return names;
}

/** Adds a call of a method or constructor to the statements before the expression, whose value is then a variable. */
export function invoke(scope: Scope, instance: Instance, { yields }: Arguments, operands: readonly Expr[], span: Span): Value {
  const { effects } = scope;
  const { result: type, callable } = instance;
  if (!effects)
    throw illTyped(span, `${callable.name.text} is not pure, so it cannot be called in a function or a specification.`);
  scope.world.instances.set(instance.name, instance);
  const result = type.kind === "void" ? undefined : outcome(scope, type, span);
  const ghosts = instance.yields.map((each) => invent(scope, each.name.text, each.type, span));
  const variables = result ? [result, ...ghosts] : ghosts;
  const stores = yieldTargets(instance, yields).flatMap(({ text }, i): Statement[] => {
    const index = instance.yields.findIndex(({ name }) => name.text === text);
    return store(
      scope,
      lower(scope, yields[i].name),
      { expr: use(ghosts[index]), type: instance.yields[index].type },
      { span, title: "" },
    );
  });
  const loan = lend(scope, instance, operands, span);
  const targets: VariableUse[] = variables.map((each) => use(each));
  const args = loan ? [...operands, loan.amount] : operands;
  effects.push(
    ...(loan?.statements ?? []),
    ...variables.map(declare),
    { kind: "call", method: instance.name, args, targets, span, title: quote(scope, span) },
    ...stores,
  );
  return { expr: result ? use(result) : truth(true, span), type };
}
