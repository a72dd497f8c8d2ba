// What is written like a call and belongs to the language: `Perm`, `held`, `Some`, `\values` and the rest.
import type { Expr } from "../../../core/expressions";
import { BOOL, PERM } from "../../../core/types";
import type { Home } from "../check/globals";
import { BOOLEAN, INTEGER, RATIONAL, RESOURCE, spell, typeOf, type Value } from "../check/types";
import { counted, illTyped, inconsistent, unsupported } from "../problems";
import type { Call, Callable, Expression } from "../syntax/tree";
import { elementType, isArrayOf, isMatrix, valuesOf } from "./arrays";
import { access, amount, and, binary, equal, unchecked } from "./build";
import { operation } from "./collections";
import { convert, lower, lowerAs, plain } from "./expressions";
import { finalIn } from "./finals";
import { accessTo, locationOf, lowerAmount, permission, token } from "./resources";
import { type Scope, specifying } from "./scope";

/** Each takes as many arguments as it has parameters. */
type Rules = Readonly<Record<string, (...args: Expression[]) => Value>>;

const resource = (expr: Expr): Value => ({ expr, type: RESOURCE });

/** Undefined if the name is none of the language's. */
export function lowerBuiltin(scope: Scope, call: Call): Value | undefined {
  const { name, args, span } = call;
  const rule = new Map(Object.entries({ ...permissions(specifying(scope), call), ...values(scope, call) })).get(name.text);
  if (!rule && name.text.startsWith("\\")) throw unsupported(name.span, `\`${name.text}\``);
  if (rule && rule.length !== args.length)
    throw illTyped(span, `${name.text} takes ${counted(rule.length, "argument")}, but has ${args.length}.`);
  if (rule) refuseExtras(call);
  return rule?.(...args);
}

/** What only a call of the program's own members can have. */
export function refuseExtras({ name, given, yields, typeArgs, reveal, nullSafe, span }: Call): void {
  const extras = [
    given.length > 0 && "given parameter",
    yields.length > 0 && "yielded value",
    typeArgs && "type parameter",
    reveal && "body to reveal",
    nullSafe && "form with `?.`",
  ];
  const extra = extras.find(Boolean);
  if (extra) throw illTyped(span, `${name.text} is built in, and has no ${extra}.`);
}

export function classOf(scope: Scope, { expr, type }: Value): Home {
  const home = type.kind === "class" ? scope.world.globals.homeOf(type) : undefined;
  if (!home) throw illTyped(expr.span, `An object is needed here, but this is ${spell(type)}.`);
  return home;
}

export function runOf(scope: Scope, thread: Value): Callable {
  const run = classOf(scope, thread).owner.callables.find(({ kind }) => kind === "run");
  if (!run) throw illTyped(thread.expr.span, `${spell(thread.type)} has no \`run\`, so its objects are not threads.`);
  return run;
}

export function committed({ world: { library } }: Scope, object: Expr): Expr {
  return library.theory("$locks").apply("$committed", BOOL, object);
}

function permissions(scope: Scope, { span }: Call): Rules {
  const some = amount("wildcard", span);
  const object = (node: Expression, check: (scope: Scope, value: Value) => unknown): Expr => {
    const value = lower(scope, node);
    check(scope, value);
    return value.expr;
  };
  return {
    Perm: (location, share) => resource(permission(scope, location, lowerAmount(scope, share))),
    Value: (location) => resource(permission(scope, location, some)),
    AutoValue: (location) => {
      if (scope.loan && scope.triggers.length > 0) throw unsupported(span, "AutoValue under a quantifier", "Use Value or Perm.");
      const value = lower(scope, location);
      return resource(scope.loan && !finalIn(value.expr) ? access(locationOf(value), scope.loan) : accessTo(scope, value, some));
    },
    PointsTo: (location, share, content) => {
      const value = lower(scope, location);
      const held = accessTo(scope, value, lowerAmount(scope, share));
      return resource(and(span, [held, equal(unchecked(value.expr), convert(scope, lower(scope, content), value.type))]));
    },
    perm: (location) => {
      if (!scope.mayInspect) throw inconsistent(span, "`perm` can stand only in an assert, assume, inhale or exhale.");
      return { expr: { kind: "perm", resource: locationOf(lower(scope, location)), type: PERM, span }, type: RATIONAL };
    },
    held: (lock) => resource(access(token(scope, "held", object(lock, classOf)))),
    idle: (thread) => resource(access(token(scope, "idle", object(thread, runOf)))),
    running: (thread) => resource(access(token(scope, "running", object(thread, runOf)))),
    "\\matrix": (matrix, rows, columns) =>
      resource(isMatrix(scope, lower(scope, matrix), lowerAs(scope, rows, INTEGER), lowerAs(scope, columns, INTEGER), span)),
    "\\array": (array, length) => {
      const value = lower(scope, array);
      elementType(value);
      return { expr: isArrayOf(scope, value.expr, lowerAs(scope, length, INTEGER)), type: BOOLEAN };
    },
    "\\values": (array, from, to) =>
      valuesOf(scope, lower(scope, array), lowerAs(scope, from, INTEGER), lowerAs(scope, to, INTEGER), span),
  };
}

function values(scope: Scope, { name }: Call): Rules {
  const { library } = scope.world;
  const nothing = typeOf("nothing");
  const wrapped = (node: Expression): Value => {
    const { expr, type: held } = plain(lower(scope, node));
    const type =
      name.text === "Some"
        ? typeOf("option", held)
        : name.text === "Left"
          ? typeOf("either", held, nothing)
          : typeOf("either", nothing, held);
    return { expr: library.data(type, name.text, library.type(type), expr), type };
  };
  const property = (node: Expression) => operation(scope, lower(scope, node), name, []);
  const euclidean = (operator: "div" | "mod") => (left: Expression, right: Expression) => {
    const [a, b] = [left, right].map((each) => lowerAs(specifying(scope), each, INTEGER));
    return { expr: binary(operator, a, b), type: INTEGER };
  };
  return {
    Some: wrapped,
    Left: wrapped,
    Right: wrapped,
    head: property,
    tail: property,
    isEmpty: property,
    committed: (lock) => {
      const value = lower(scope, lock);
      classOf(scope, value);
      return { expr: committed(scope, value.expr), type: BOOLEAN };
    },
    "\\euclidean_div": euclidean("div"),
    "\\euclidean_mod": euclidean("mod"),
  };
}
