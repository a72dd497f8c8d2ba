// The typing rules of the operators that do not touch the heap, and their core forms.
import type { BinaryOperator, CollectionOperator, Expr } from "../../../core/expressions";
import type { Span } from "../../../core/span";
import { BOOL, INT, PERM, type Type, typeParts } from "../../../core/types";
import type { Collection, Operator } from "../syntax/tree";
import type { Context } from "./context";
import { UNKNOWN } from "./inference";

type HeapOperator = "acc" | "--*" | "inhaleExhale" | "perm" | "unfolding" | "applying" | "asserting" | "folding" | "packaging";
type CollectionKind = Collection["collection"];

const BINARY = {
  "<==>": "eq",
  "==>": "implies",
  "||": "or",
  "&&": "and",
  "==": "eq",
  "!=": "ne",
  "<": "lt",
  "<=": "le",
  ">": "gt",
  ">=": "ge",
  "+": "add",
  "-": "sub",
  "*": "mul",
  "/": "fraction",
  "\\": "div",
  "%": "mod",
} as const satisfies Partial<Record<Operator, BinaryOperator>>;

const NUMBERS = [[PERM], [INT]];
const PRODUCTS = [
  [PERM, PERM, PERM],
  [PERM, INT, PERM],
  [INT, PERM, PERM],
  [INT, INT, INT],
];
const QUOTIENTS = [
  [PERM, PERM, PERM],
  [PERM, INT, PERM],
  [INT, INT, PERM],
  [INT, INT, INT],
];

export function expect(context: Context, expr: Expr, type: Type): Expr {
  if (!context.inference.unify(type, expr.type)) {
    const hint = type.kind === "perm" && expr.kind === "integer" ? " Write a fraction such as 1/1, or `write` or `none`." : "";
    context.report(
      expr.span,
      `Expected the type ${context.show(type)}, but this has the type ${context.show(expr.type)}.${hint}`,
    );
  }
  return expr;
}

/** A collection whose element type, or key and value types, are open. */
export function collectionType({ inference }: Context, kind: CollectionKind): { type: Type; parts: readonly Type[] } {
  const element = inference.fresh();
  const type: Type =
    kind === "Map"
      ? { kind: "map", key: element, value: inference.fresh() }
      : { kind: kind === "Seq" ? "seq" : kind === "Set" ? "set" : "multiset", element };
  return { type, parts: typeParts(type) };
}

export function applyOperator(
  context: Context,
  operator: Exclude<Operator, HeapOperator>,
  args: readonly Expr[],
  span: Span,
): Expr {
  const [left, right] = args;
  switch (operator) {
    case "!":
      return { kind: "unary", operator: "not", operand: expect(context, left, BOOL), type: BOOL, span };
    case "negate":
      return { kind: "unary", operator: "negate", operand: left, type: number(context, "-", left), span };
    case "?:":
      expect(context, left, BOOL);
      return {
        kind: "conditional",
        condition: left,
        then: right,
        otherwise: expect(context, args[2], right.type),
        type: right.type,
        span,
      };
    default:
      if (!isBinary(operator)) return collectionOperation(context, operator, args, span);
      return {
        kind: "binary",
        operator: BINARY[operator],
        left,
        right,
        type: binaryType(context, operator, left, right, span),
        span,
      };
  }
}

function isBinary(operator: Operator): operator is keyof typeof BINARY {
  return operator in BINARY;
}

function number(context: Context, symbol: string, { type, span }: Expr): Type {
  if (type === INT || type === PERM) return type;
  let result = type;
  context.inference.overload([type], NUMBERS, () => {
    context.report(span, `\`${symbol}\` needs an Int or a Perm, but this has the type ${context.show(type)}.`);
    result = UNKNOWN;
  });
  return result;
}

function binaryType(context: Context, symbol: keyof typeof BINARY, left: Expr, right: Expr, span: Span): Type {
  const both = (type: Type) => {
    expect(context, left, type);
    expect(context, right, type);
    return type;
  };
  const numbers = () => {
    const type = number(context, symbol, left);
    expect(context, right, type);
    return type;
  };
  switch (symbol) {
    case "<==>":
    case "==>":
    case "||":
    case "&&":
      return both(BOOL);
    case "\\":
    case "%":
      return both(INT);
    case "==":
    case "!=":
      expect(context, right, left.type);
      return BOOL;
    case "<":
    case "<=":
    case ">":
    case ">=":
      numbers();
      return BOOL;
    case "+":
    case "-":
      return numbers();
    case "*":
    case "/": {
      const type = context.inference.fresh();
      context.inference.overload([left.type, right.type, type], symbol === "*" ? PRODUCTS : QUOTIENTS, () => {
        const result = context.inference.isOpen(type) ? "" : ` so as to give ${context.show(type)}`;
        context.report(
          span,
          `\`${symbol}\` cannot be applied to ${context.show(left.type)} and ${context.show(right.type)}${result}.`,
        );
      });
      return type;
    }
  }
}

type CollectionSyntax = Exclude<Operator, HeapOperator | keyof typeof BINARY | "!" | "negate" | "?:">;

/** `types` gives those of the other operands and then that of the result, from the collection's type and its parts. */
interface CollectionRule {
  readonly operator: CollectionOperator;
  readonly accepts: readonly CollectionKind[];
  readonly types: (collection: Type, parts: readonly Type[]) => readonly Type[];
}

const ALL: readonly CollectionKind[] = ["Seq", "Set", "Multiset", "Map"];
const keyAndValue = (collection: Type, parts: readonly Type[]) => (collection.kind === "map" ? parts : [INT, parts[0]]);
const setRule = (operator: CollectionOperator): CollectionRule => ({
  operator,
  accepts: ["Set", "Multiset"],
  types: (set) => [set, set],
});

const RULES: Record<Exclude<CollectionSyntax, "interval">, CollectionRule> = {
  size: { operator: "size", accepts: ALL, types: () => [INT] },
  in: { operator: "contains", accepts: ALL, types: ({ kind }, [element]) => [element, kind === "multiset" ? INT : BOOL] },
  index: { operator: "index", accepts: ["Seq", "Map"], types: keyAndValue },
  update: { operator: "update", accepts: ["Seq", "Map"], types: (type, parts) => [...keyAndValue(type, parts), type] },
  "++": { operator: "append", accepts: ["Seq"], types: (seq) => [seq, seq] },
  take: { operator: "take", accepts: ["Seq"], types: (seq) => [INT, seq] },
  drop: { operator: "drop", accepts: ["Seq"], types: (seq) => [INT, seq] },
  union: setRule("union"),
  intersection: setRule("intersection"),
  setminus: setRule("difference"),
  subset: { ...setRule("subset"), types: (set) => [set, BOOL] },
  domain: { operator: "keys", accepts: ["Map"], types: (_, [key]) => [{ kind: "set", element: key }] },
  range: { operator: "values", accepts: ["Map"], types: (_, [, value]) => [{ kind: "set", element: value }] },
};

function collectionOperation(context: Context, symbol: CollectionSyntax, args: readonly Expr[], span: Span): Expr {
  if (symbol === "interval") {
    for (const bound of args) expect(context, bound, INT);
    return { kind: "collection", operator: "range", args, type: { kind: "seq", element: INT }, span };
  }
  const { inference } = context;
  const { operator, accepts, types } = RULES[symbol];
  const [collection, ...others] = symbol === "in" ? args.toReversed() : args;
  const result: Expr = { kind: "collection", operator, args, type: inference.fresh(), span };
  // Either operand of `union` and its like may be the one that tells the kind.
  if (accepts.includes("Multiset") && accepts !== ALL && inference.isOpen(collection.type))
    inference.unify(collection.type, others[0].type);

  const fallback = () => collectionType(context, accepts[0]).type;
  inference.whenKnown(collection.type, fallback, (known) => {
    if (!accepts.some((kind) => kind.toLowerCase() === known.kind)) {
      const kinds = accepts.map((kind) => `a ${kind}`).join(" or ");
      if (known !== UNKNOWN) context.report(collection.span, `Expected ${kinds}, but this has the type ${context.show(known)}.`);
      inference.unify(result.type, UNKNOWN);
      return;
    }
    const expected = types(known, typeParts(known));
    others.forEach((operand, i) => expect(context, operand, expected[i]));
    expect(context, { ...result, type: expected[others.length] }, result.type);
  });
  return result;
}
