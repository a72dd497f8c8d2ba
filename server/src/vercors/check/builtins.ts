// What is written like a call and belongs to the language: `Perm`, `held`, `Some`, `\values` and the rest.
import { counted } from "../../frontend/problems";
import { amount, and, binary, builtin, equal, token, unchecked } from "../../ir/build";
import { illTyped, inconsistent, unsupported } from "../../ir/problems";
import type { Expr } from "../../ir/tree";
import { ancestorsOf, BOOLEAN, INT, RATIONAL, RESOURCE, spell, type Type, typeOf } from "../../ir/types";
import type { Call, Expression } from "../syntax/tree";
import { retyped } from "./casts";
import { operation } from "./collections";
import { type Context, specifying } from "./context";
import { convert, plain } from "./conversions";
import { check, checkAs } from "./expressions";
import { accessTo, checkAmount, checkHeld, checkPermission } from "./resources";
import { mathematical } from "./types";

/** Each takes as many arguments as it has parameters. */
type Rules = Readonly<Record<string, (...args: Expression[]) => Expr>>;

/** Undefined if the name is none of the language's. */
export function checkBuiltin(context: Context, call: Call): Expr | undefined {
  const { name, args, span } = call;
  const tables = [permissions(specifying(context), call), values(context, call)];
  const rule = tables.find((each) => Object.hasOwn(each, name.text))?.[name.text];
  if (!rule && name.text.startsWith("\\")) throw unsupported(name.span, `\`${name.text}\``);
  if (!rule) return undefined;
  refuseExtras(call);
  if (rule.length === args.length) return rule(...args);
  context.work.fail(illTyped(span, `${name.text} takes ${counted(rule.length, "argument")}, but has ${args.length}.`).diagnostic);
  return undefined;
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

export function checkObject(context: Context, node: Expression): Expr {
  const object = check(context, node);
  if (object.type.kind !== "class") throw illTyped(node.span, `An object is needed here, but this is ${spell(object.type)}.`);
  return object;
}

export function checkThread(context: Context, node: Expression): Expr {
  const thread = checkObject(context, node);
  const { globals } = context;
  const type = ancestorsOf(thread.type).find((each) => [globals.homeOf(each) ?? []].flat().some((home) => globals.runOf(home)));
  if (!type) throw illTyped(node.span, `${spell(thread.type)} has no \`run\`, so its objects are not threads.`);
  return retyped(thread, type);
}

export function elementType({ span }: Expr, type: Type): Type {
  if (type.kind !== "array") throw illTyped(span, `An array is needed here, but this is ${spell(type)}.`);
  return type.args[0];
}

function permissions(context: Context, { span }: Call): Rules {
  const onArray = (operator: "isArray" | "isMatrix" | "values", node: Expression, ...numbers: Expression[]) => {
    const [array, ...rest] = [check(context, node), ...numbers.map((each) => checkAs(context, each, INT))];
    const element = elementType(array, array.type);
    if (operator === "isMatrix") elementType(array, element);
    return builtin(
      operator,
      { isArray: BOOLEAN, isMatrix: RESOURCE, values: typeOf("seq", mathematical(element)) }[operator],
      array,
      ...rest,
    );
  };
  return {
    Perm: (location, share) => checkPermission(context, location, checkAmount(context, share)),
    Value: (location) => checkPermission(context, location, amount("read", span)),
    AutoValue: (location) => accessTo(context, check(context, location), amount("borrowed", span)),
    PointsTo: (location, share, content) => {
      const [place, held, value] = [check(context, location), checkAmount(context, share), check(context, content)];
      return and(span, [
        accessTo(context, place, held),
        equal({ ...unchecked(place), marks: undefined }, convert(value, place.type)),
      ]);
    },
    perm: (location) => {
      if (!context.mayInspect) throw inconsistent(span, "`perm` can stand only in an assert, assume, inhale or exhale.");
      const held = checkHeld(context, location);
      return held.kind === "predicate"
        ? builtin("amountOf", RATIONAL, held)
        : { kind: "perm", location: held, type: RATIONAL, span };
    },
    "\\polarity_dependent": (inhaled, exhaled) => {
      if (!context.inMethod) throw inconsistent(span, "`\\polarity_dependent` can stand only in a method or its contract.");
      const side = (node: Expression) => checkAs({ ...context, mayInspect: true }, node, BOOLEAN);
      return builtin("polarity", RESOURCE, side(inhaled), side(exhaled));
    },
    held: (lock) => token("held", checkObject(context, lock)),
    idle: (thread) => token("idle", checkThread(context, thread)),
    running: (thread) => token("running", checkThread(context, thread)),
    "\\matrix": (matrix, rows, columns) => onArray("isMatrix", matrix, rows, columns),
    "\\array": (array, length) => onArray("isArray", array, length),
    "\\values": (array, from, to) => onArray("values", array, from, to),
  };
}

function values(context: Context, { name }: Call): Rules {
  const nothing = typeOf("nothing");
  const wrapping = (operator: "Some" | "Left" | "Right", typeFor: (held: Type) => Type) => (node: Expression) => {
    const value = plain(check(context, node));
    return builtin(operator, typeFor(mathematical(value.type)), value);
  };
  const property = (node: Expression) => operation(context, check(context, node), name, []);
  const euclidean = (operator: "div" | "mod") => (left: Expression, right: Expression) =>
    binary(operator, checkAs(specifying(context), left, INT), checkAs(specifying(context), right, INT));
  return {
    Some: wrapping("Some", (held) => typeOf("option", held)),
    Left: wrapping("Left", (held) => typeOf("either", held, nothing)),
    Right: wrapping("Right", (held) => typeOf("either", nothing, held)),
    "\\choose": (node) => {
      const whole = check(specifying(context), node);
      if (whole.type.kind !== "set" && whole.type.kind !== "seq")
        throw illTyped(node.span, `A set or a sequence is needed here, but this is ${spell(whole.type)}.`);
      return builtin("choose", whole.type.args[0], whole);
    },
    head: property,
    tail: property,
    isEmpty: property,
    committed: (lock) => builtin("committed", BOOLEAN, checkObject(context, lock)),
    "\\euclidean_div": euclidean("div"),
    "\\euclidean_mod": euclidean("mod"),
  };
}
