// How objects and classes are initialised (JLS 12.4 and 12.5).
import { written } from "../../../core/origin";
import type { Span } from "../../../core/span";
import { conjuncts } from "../../../ir/assertions";
import { and, defaultOf, equal, permission, token, use } from "../../../ir/build";
import { inconsistent } from "../../../ir/problems";
import { allStatements } from "../../../ir/traversal";
import type { Block, Expr, Routine, Statement } from "../../../ir/tree";
import { ancestorsOf, substituteType } from "../../../ir/types";
import { construct } from "../../../vercors/check/calls";
import { type Code, type Context, type Meaning, specifying, textOf } from "../../../vercors/check/context";
import { checkAs } from "../../../vercors/check/expressions";
import type { Home } from "../../../vercors/check/globals";
import { checkBody } from "../../../vercors/check/statements";
import { namedType } from "../../../vercors/syntax/read-expressions";
import type { Callable, Construct, Field, Initialiser } from "../../../vercors/syntax/tree";
import { NO_CLAUSES } from "../../../vercors/syntax/annotations";
import { implicitSuper } from "../syntax/read-declarations";
import type { JavaGlobals } from "./globals";
import { asLock } from "./threads";

export const STATIC_INITIALISER = "static initialiser";

function meaningOf({ members }: Home, field: Field): Extract<Meaning, { kind: "field" }> | undefined {
  return members
    .own(field.name.text)
    .flatMap(({ meaning }) => (meaning.kind === "field" && meaning.written === field ? meaning : []))
    .at(0);
}

/** Those that run. A constant has its value wherever it is named. */
function initialisersOf(globals: JavaGlobals, home: Home, isStatic: boolean): Initialiser[] {
  const isConstant = (each: Initialiser) =>
    each.kind === "field" && [meaningOf(home, each) ?? []].flat().some((one) => globals.constantOf(one));
  return home.owner.java?.initialisers.filter((each) => each.isStatic === isStatic && !isConstant(each)) ?? [];
}

/** The constructor of a class that declares none, unless `new` has nothing to run; and the code that runs when the class is loaded. */
export function implicitCallables(globals: JavaGlobals, home: Home): Callable[] {
  const { name, java, callables, kind } = home.owner;
  const { span } = name;
  const made = (title: Callable["kind"], text: string, modifiers: string[]): Callable => ({
    ...{ kind: title, name: { ...name, text }, head: span, modifiers, contract: NO_CLAUSES, typeParameters: [], parameters: [] },
    ...{
      result: { name: "void", args: [], span },
      body: { kind: "block", body: [implicitSuper(span)], span },
      damaged: false,
      span,
    },
  });
  const hasCode = (each: Home) =>
    each.owner.callables.some((one) => one.kind === "constructor") || initialisersOf(globals, each, false).length > 0;
  const isMade = !java?.isInterface && kind === "class" && !callables.some((each) => each.kind === "constructor");
  const isPlain = (each: Initialiser) =>
    each.kind === "field" && ["integer", "constant", "text"].includes(each.value?.kind ?? "");
  return [
    ...(isMade && globals.ancestorsOf(home).some(hasCode) ? [made("constructor", name.text, ["public", "implicit"])] : []),
    ...(initialisersOf(globals, home, true).every(isPlain)
      ? []
      : [made("method", STATIC_INITIALISER, ["private", "static", "implicit"])]),
  ];
}

/** `this(...)` or `super(...)`, and after the latter the initialisers. In the static initialiser, it stands for those that are static. */
export function checkConstruct(globals: JavaGlobals, code: Code, node: Construct): Block {
  const { home, self } = code;
  const { span, isSuper } = node;
  if (!home) return [];
  if (!self) return initialise(globals, code, home, true);
  const type = isSuper ? home.parents.at(0) : home.type;
  const made = type && construct({ ...code, self: undefined }, { ...node, type: { ...namedType(home.owner.name), span } }, type);
  const base: Statement[] =
    made?.kind === "call"
      ? [
          {
            kind: "assign",
            target: use(self, span),
            value: { ...made, callee: { ...made.callee, isBase: true } },
            span,
            origin: written(isSuper ? "super(...)" : "this(...)"),
          },
        ]
      : [];
  if (!isSuper && base.length === 0) throw inconsistent(span, "There is no other constructor to call.");
  return isSuper ? [...base, ...initialise(globals, code, home, false)] : base;
}

/** An initialiser does not see the parameters of the constructor that runs it. */
function initialise(globals: JavaGlobals, outer: Code, home: Home, isStatic: boolean): Block {
  return initialisersOf(globals, home, isStatic).flatMap((each): Statement | Block => {
    const { span } = each;
    const code = { ...outer, scope: home.members.enter(undefined, span) };
    if (each.kind === "initialiser") return { kind: "block", body: checkBody(code, each.body), span };
    const statement = outer.work.unit(span, (): Statement | undefined => {
      const target = locationOf(code, home, each, span);
      if (!target) outer.work.fail();
      if (!target || !each.value) return undefined;
      const value = checkAs(globals.isCode(span) ? code : specifying(code), each.value, target.type);
      return isStatic && each.isFinal
        ? { kind: "evaluate", value, span }
        : { kind: "assign", target, value, span, origin: written(textOf(code, span)) };
    });
    return statement ?? [];
  });
}

function locationOf({ self }: Pick<Context, "self">, home: Home, { name, isStatic, isFinal }: Field, span: Span) {
  const field = home.fields.find((each) => each.span === name.span);
  const owner = isStatic
    ? { ...home.type, args: [] }
    : ancestorsOf(self?.type ?? home.type).find((each) => each.name === home.type.name);
  if (!field || !owner) return undefined;
  const receiver = isStatic || !self ? undefined : use(self, span);
  return {
    kind: "field",
    receiver,
    owner,
    field: field.name,
    isStatic,
    isFinal,
    type: substituteType(field.type, home.type.args, owner.args),
    span,
  } as const;
}

/** A constructor that promises `committed(this)`, and is the first of its object's, commits the lock at its end unless it says where. */
export function withCommit(globals: JavaGlobals, routine: Routine): Routine {
  const { kind, result, contract, body, span } = routine;
  const promise = contract.ensures
    .flatMap(conjuncts)
    .find(
      (each) =>
        each.kind === "builtin" &&
        each.operator === "committed" &&
        each.args[0].kind === "variable" &&
        each.args[0].name === result?.name,
    );
  const commits = (each: Statement) =>
    each.kind === "synchronise"
      ? each.action === "commit"
      : each.kind === "assign" && each.value.kind === "call" && each.value.callee.isBase;
  if (kind !== "constructor" || !result || !body || !promise || allStatements(body).some(commits)) return routine;
  const object = asLock(globals, use(result, promise.span), true);
  return {
    ...routine,
    body: [...body, { kind: "synchronise", action: "commit", object, span: { ...span, start: span.end - 1 } }],
  };
}

/** The static initialiser starts with the static fields. An implicit constructor gives out the others, with those values that are plain to see. */
export function withImplicitContract(globals: JavaGlobals, home: Home, routine: Routine): Routine {
  const { result: self, nameSpan: span, contract } = routine;
  const isStatic = routine.kind !== "constructor";
  const declaresConstructor = ({ owner }: Home) => owner.callables.some(({ kind }) => kind === "constructor");
  const chain = isStatic
    ? [home]
    : globals
        .ancestorsOf(home)
        .filter(
          (each) =>
            !globals.ancestorsOf(home).some((below) => declaresConstructor(below) && globals.ancestorsOf(below).includes(each)),
        );
  const isPlain =
    isStatic ||
    chain.every((each) =>
      initialisersOf(globals, each, false).every(
        (one) =>
          one.kind === "field" &&
          (globals.initialValue(each, one) !== undefined ||
            (one.value?.kind === "newArray" && one.value.sizes.every(({ kind }) => kind === "integer" || kind === "name"))),
      ),
    );
  const clauses = chain.flatMap((each) => {
    const states = each.owner.fields.flatMap((field): Expr[] => {
      const location = field.isStatic === isStatic && !field.isFinal ? locationOf({ self }, each, field, span) : undefined;
      const value =
        location && isPlain
          ? field.value && !isStatic
            ? globals.initialValue(each, field)
            : defaultOf(location.type, span)
          : undefined;
      return location ? [and(span, [permission(location), ...(value ? [equal(location, { ...value, span })] : [])])] : [];
    });
    return self && globals.runOf(each) ? [...states, token("idle", use(self))] : states;
  });
  return { ...routine, contract: { ...contract, [isStatic ? "requires" : "ensures"]: clauses } };
}
