// Calls of methods, constructors, functions and predicates.
import type { Span } from "../../core/span";
import { Abandoned } from "../../frontend/problems";
import type { Declared, Name } from "../../frontend/scopes";
import { and, evaluating, implies, nonNull, present, provided, use } from "../../ir/build";
import { illTyped, unsupported } from "../../ir/problems";
import type { Call as CheckedCall, Expr, Instance } from "../../ir/tree";
import { asAncestor, spell, type Type } from "../../ir/types";
import type { Arguments, Call, New } from "../syntax/tree";
import { checkBuiltin, refuseExtras } from "./builtins";
import { operation } from "./collections";
import { type Context, type Meaning, specifying, textOf, visible } from "./context";
import { coerce, convert, inOrder, plain } from "./conversions";
import { check, checkAll } from "./expressions";
import type { Home, Signature } from "./globals";
import { homeNamed, isCallable, isMember, offerOperands } from "./names";
import { type Candidate, type Choice, choose } from "./overloads";
import { infer, nestedOwner, resolveType, UNKNOWN } from "./types";

/** `type` is that of the class or ADT that they are looked for in, if its arguments are known. */
function candidatesAmong({ globals }: Context, found: readonly Declared<Meaning>[], type?: Type): Candidate[] {
  const routines = found.flatMap(({ meaning }) =>
    meaning.kind === "routine" ? (globals.routines.get(meaning.signature.callable) ?? []) : [],
  );
  return routines.map((each) => {
    const { owner } = each.signature;
    return { ...each, ownerArgs: ((type && owner && asAncestor(type, owner)) ?? type)?.args };
  });
}

function membersOf(context: Context, home: Home | undefined, name: Name, type?: Type): Candidate[] {
  const own = home?.members.own(name.text).filter(({ meaning }) => isCallable(meaning)) ?? [];
  return candidatesAmong(
    context,
    visible(context, name, (isVisible) => own.filter(({ meaning }) => isVisible(meaning))),
    type,
  );
}

function candidatesFor(context: Context, { receiver, ownerArgs, name }: Call): { candidates: Candidate[]; object?: Expr } {
  const { globals, scope } = context;
  if (receiver) {
    const named = homeNamed(context, receiver);
    if (!named && ownerArgs)
      throw illTyped(receiver.span, `${textOf(context, receiver.span)} is not a class or an ADT, so it takes no type arguments.`);
    const object = named ? undefined : plain(check(context, receiver));
    const home =
      named ?? (object?.type.kind === "class" ? globals.homeOf(object.type) : object?.type.isReference && globals.root);
    if (home) scope.offer(name.span, isMember, home.members);
    const type =
      named && ownerArgs
        ? resolveType(context, { name: named.owner.name.text, isNamed: true, args: ownerArgs, span: receiver.span })
        : object?.type;
    return { candidates: membersOf(context, home, name, type), object };
  }
  offerOperands(context, name.span);
  // The library's proofs are not repeated, so nothing in the program may change what its text means.
  const isVisible = ({ declared }: Candidate) => !globals.isLibrary(name.span.file) || globals.isLibrary(declared.span.file);
  // The innermost class that has a method of this name is meant, and after that a static import is.
  const found = visible(context, name, (isSeen) => {
    const members = scope.lookup(name.text, (each) => isCallable(each) && isSeen(each));
    return [...new Set([...members, ...globals.scope.own(name.text).filter(({ meaning }) => isSeen(meaning))])];
  });
  const near = candidatesAmong(context, found, context.home?.type).filter(isVisible);
  if (near.length > 0) return { candidates: near };
  const adts = [...globals.homes.values()].filter(({ owner }) => owner.kind === "adt");
  return { candidates: adts.flatMap((each) => membersOf(context, each, name)).filter(isVisible) };
}

/** Whether the call is a statement, and no fact. */
export function callsVoidMethod(context: Context, call: Call): boolean {
  const sized = candidatesFor({ ...context, isCode: true }, call).candidates.filter(
    ({ signature }) => signature.parameters.length === call.args.length,
  );
  return sized.length > 0 && sized.every(({ signature }) => signature.result.kind === "void");
}

export const checkCall = (context: Context, call: Call): Expr => resolveCall(context, call).value;

/** `instance` is that of a predicate, without what `value` says of its receiver. */
export function resolveCall(context: Context, call: Call): { value: Expr; signature?: Signature; instance?: Instance } {
  const { name, span } = call;
  const { candidates, object } = candidatesFor(context, call);
  if (candidates.length === 0) return { value: checkUndeclared(context, call, object) };
  const typeArgs = call.typeArgs?.map((each) => resolveType(context, each));
  const bound = bindCall(context, call, name, candidates, typeArgs);
  const { signature } = bound.choice;
  const { kind, hasReceiver } = signature;
  const target = call.receiver ? object : context.self && use(context.self, name.span);
  if (hasReceiver && (!target || (!call.receiver && signature.owner && !asAncestor(target.type, signature.owner))))
    throw illTyped(name.span, `${name.text} belongs to an object, and there is none here.`);
  if (call.nullSafe && (!hasReceiver || (kind !== "predicate" && (kind !== "function" || signature.result.kind !== "boolean"))))
    throw illTyped(span, "`?.` can stand only before a predicate or a Boolean function of an object.");
  if (call.reveal && kind !== "function") throw illTyped(span, "`reveal` can stand only before a call of a pure function.");
  if (kind !== "method" && call.yields.length > 0) throw illTyped(call.yields[0].name.span, "Only a method can yield values.");
  // The receiver of a static member is evaluated all the same.
  const receiver = hasReceiver ? target : object?.kind === "variable" ? undefined : object;
  if (receiver && !hasReceiver && kind === "predicate")
    throw unsupported(receiver.span, "An expression before a static predicate", "Name the predicate by its class.");
  const value = applied(context, bound, call, receiver);
  if (value.kind !== "predicate")
    return { value: receiver && call.nullSafe ? provided(nonNull(receiver), value) : value, signature };
  const isSelf = receiver?.kind === "variable" && receiver.name === context.self?.name;
  if (!receiver || (isSelf && !call.nullSafe)) return { value, signature, instance: value };
  const held = call.nullSafe
    ? implies(nonNull(receiver), value)
    : and(span, [present(receiver, textOf(context, receiver.span)), value]);
  return { value: held, signature, instance: value };
}

function checkUndeclared(context: Context, call: Call, object: Expr | undefined): Expr {
  const { name, receiver } = call;
  if (object && object.type.kind !== "class") {
    const args = checkAll(context, call.args);
    refuseExtras(call);
    return operation(context, object, name, args);
  }
  const builtin = receiver ? undefined : checkBuiltin(context, call);
  if (builtin) return builtin;
  context.globals.refuseUndeclared(object?.type ?? homeNamed(context, receiver)?.type, name.span, `The method ${name.text}`);
  const where = receiver ? `in ${object ? spell(object.type) : textOf(context, receiver.span)}` : "here";
  const { diagnostic } = illTyped(name.span, `There is no method, function or predicate ${name.text} ${where}.`);
  context.work.fail({ ...diagnostic, unknownCallee: receiver ? undefined : name.text });
  checkAll(context, [...call.args, ...call.given.map(({ value }) => value)]);
  throw new Abandoned(diagnostic);
}

export function checkNew(context: Context, node: New): Expr {
  const { span } = node;
  if (!context.isCode) context.work.fail(illTyped(span, "`new` cannot stand in a function or a specification.").diagnostic);
  const generic = node.isDiamond ? nestedOwner(context, node.type.name) : undefined;
  const type = generic?.kind === "owner" ? diamond(context, node, generic.type) : resolveType(context, node.type);
  const { kind, java } = context.globals.homeOf(type)?.owner ?? {};
  if (kind === "enum" || java?.isInterface || java?.modifiers.includes("abstract"))
    throw illTyped(node.type.span, `${type.name} is ${kind === "enum" ? "an enum" : "abstract"}, so \`new\` cannot make one.`);
  return construct(context, node, type);
}

/** The type arguments of `new C<>()` follow from the type of its place. */
function diamond({ expected }: Context, node: New, generic: Type): Type {
  const found = new Map<Type, Type | undefined>(generic.args.map((each) => [each, undefined]));
  const pattern = expected?.node === node ? asAncestor(generic, expected.type) : undefined;
  if (pattern && expected) infer(pattern, expected.type, found);
  const args = [...found.values()];
  if (generic !== UNKNOWN && args.every((each) => each !== undefined)) return { ...generic, args };
  throw unsupported(node.type.span, "`<>` in this place", "Write the type arguments.");
}

/** A call of one of the constructors of the type, or a plain `new` if it has none. */
export function construct(context: Context, node: Arguments & Pick<New, "span" | "type">, type: Type): Expr {
  const { span } = node;
  const home = type.kind === "class" ? context.globals.homeOf(type) : undefined;
  const declared = (home?.members.own("constructor") ?? []).filter(
    ({ meaning }) => meaning.kind === "routine" && meaning.signature.kind === "constructor",
  );
  const constructors = candidatesAmong(
    context,
    visible(context, { text: type.name, span }, (isVisible) => declared.filter(({ meaning }) => isVisible(meaning))),
    type,
  );
  if (constructors.length > 0)
    return applied(context, bindCall(context, node, { text: type.name, span: node.type.span }, constructors), node);
  if (!home) context.work.fail(illTyped(node.type.span, `${spell(type)} is not a class.`).diagnostic);
  else if (node.args.length + node.given.length + node.yields.length > 0) {
    context.globals.refuseUndeclared(type, span, "This constructor");
    context.work.fail(illTyped(span, `${type.name} has no constructor that takes arguments.`).diagnostic);
  }
  checkAll(context, node.args);
  return { kind: "new", type, span };
}

interface Bound {
  readonly choice: Choice;
  /** The ordinary arguments and then the given ones, in the order of the text. */
  readonly operands: readonly Expr[];
  /** For each parameter, which operand it gets. */
  readonly order: readonly number[];
  readonly yields: CheckedCall["yields"];
}

function bindCall(
  context: Context,
  call: Arguments & { readonly span: Span },
  name: Name,
  candidates: readonly Candidate[],
  typeArgs?: readonly Type[],
): Bound {
  const { scope } = context;
  const [args, given] = [
    checkAll(context, call.args),
    checkAll(
      context.globals.isManaged ? specifying(context) : context,
      call.given.map(({ value }) => value),
    ),
  ];
  const targets = checkAll(
    context,
    call.yields.map((each) => each.name),
  );
  // While the call is being typed no overload may fit, and the editor is given the first that still can.
  let meant = candidates.find(({ signature }) => signature.parameters.length >= args.length) ?? candidates[0];
  let choice: Choice;
  try {
    meant = choice = choose(context.globals, name, candidates, args.map(plain), typeArgs);
  } finally {
    scope.refer(name.span, meant.declared);
    scope.call(meant.declared, { ...call.span, start: name.span.start }, call.args);
  }

  const { signature, ghosts, actual } = choice;
  const indicesOf = (kind: "given" | "yields", names: readonly Name[], complaint: string) =>
    names.map((each, i) => {
      const meaning = scope.select(ghosts, each, (one) => one.kind === kind)?.meaning;
      if (meaning?.kind !== kind) throw illTyped(each.span, `${name.text} ${complaint} ${each.text}.`);
      if (names.slice(0, i).some(({ text }) => text === each.text))
        throw illTyped(each.span, `${each.text} is named twice in this call.`);
      return meaning.index;
    });
  const places = indicesOf(
    "given",
    call.given.map((each) => each.name),
    "has no given parameter",
  );
  const yielded = call.yields.map(({ value }) => {
    if (value.kind !== "name") throw unsupported(value.span, "Anything but the name of a yielded value here");
    return value;
  });
  const yields = (
    signature.kind === "function" || signature.kind === "predicate" ? [] : indicesOf("yields", yielded, "does not yield")
  ).map((index, i) => {
    const target = assignable(context, targets[i]);
    convert({ kind: "variable", name: yielded[i].text, type: actual(signature.yields[index]), span: call.span }, target.type);
    return { index, target };
  });
  const ghostOrder = signature.callable.contract.given.map(({ name: { text } }, index) => {
    if (places.includes(index)) return args.length + places.indexOf(index);
    throw illTyped(name.span, `${name.text} needs a value for ${text}: add \`given { ${text} = ... }\`.`);
  });
  // Where there is a precondition, that has the ranges of the parameters.
  const pass = signature.kind === "predicate" || signature.inline || signature.owner?.kind === "adt" ? coerce : convert;
  const types = [...signature.parameters, ...places.map((index) => signature.given[index])];
  const operands = [...args, ...given.map(plain)].map((each, i) => pass(each, actual(types[i])));
  return { choice, operands, order: [...args.keys(), ...ghostOrder], yields };
}

function applied(
  context: Context,
  { choice, operands, order, yields }: Bound,
  call: Pick<Call, "span" | "reveal">,
  receiver?: Expr,
): Expr {
  const { signature, typeArgs, actual } = choice;
  const { kind, id, hasReceiver, owner } = signature;
  const { span, reveal } = call;
  const node = (args: readonly Expr[]): Expr => {
    const common = { callee: { routine: id, typeArgs }, args, type: actual(signature.result), span };
    if (kind === "function") return { kind: "application", ...common, reveal, ...(owner?.kind === "adt" && { ofAdt: true }) };
    if (kind === "predicate") return { kind, ...common };
    if (!context.isCode)
      throw illTyped(span, `${signature.name} is not pure, so it cannot be called in a function or a specification.`);
    const effect: Expr = { kind: "call", ...common, yields };
    context.globals.checkEffect(context, effect);
    return effect;
  };
  const isInOrder = order.every((place, i) => place === i);
  if (isInOrder && (hasReceiver || !receiver)) return node(receiver ? [receiver, ...operands] : operands);

  const evaluated = (all: readonly Expr[]) => {
    const [first, rest] = receiver ? [all.slice(0, 1), all.slice(1)] : [[], all];
    const value = node([...(hasReceiver ? first : []), ...order.map((place) => rest[place])]);
    return hasReceiver ? value : evaluating(first, value);
  };
  return inOrder(context, receiver ? [receiver, ...operands] : operands, evaluated);
}

export function assignable(context: Context, target: Expr): Extract<Expr, { kind: "variable" | "field" | "element" }> {
  if (
    target.kind === "field" ||
    target.kind === "element" ||
    (target.kind === "variable" && target.name !== context.self?.name)
  ) {
    context.globals.checkEffect(context, target);
    return target;
  }
  const why =
    target.kind === "collection" ? ": sequences and maps are values. Assign an updated copy, as in xs = xs[i -> v]." : ".";
  throw illTyped(target.span, `Cannot assign to ${textOf(context, target.span)}${why}`);
}
