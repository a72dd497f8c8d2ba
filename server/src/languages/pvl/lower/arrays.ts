// An array is an object with a length. Its elements are one field of its cells, which differ for each array and index.
import type { Expr, FieldAccess, Variable } from "../../../core/expressions";
import type { Statement } from "../../../core/program";
import type { Span } from "../../../core/span";
import { INT, REF } from "../../../core/types";
import { INTEGER, isFraction, type PvlType, spell, typeOf, type Value } from "../check/types";
import { illTyped } from "../problems";
import {
  access,
  amount,
  and,
  asserting,
  at,
  because,
  between,
  binary,
  collection,
  command,
  declare,
  equal,
  forall,
  implies,
  integer,
  nonNull,
  size,
  truth,
  unchecked,
  use,
  wording,
} from "./build";
import type { Library, Theory } from "./library";
import { rangeOf } from "./ranges";
import { invent, quote, type Scope } from "./scope";

function arrays(library: Library): Theory {
  return library.theory("$arrays", (theory) => {
    const { span } = theory;
    theory.axiom([REF, INT], (array, index) => {
      const cell = theory.apply("$cell", REF, array, index);
      return [
        and(span, [equal(theory.apply("$array", REF, cell), array), equal(theory.apply("$index", INT, cell), index)]),
        [cell],
      ];
    });
    theory.axiom([REF], (array) => {
      const length = theory.apply("$length", INT, array);
      return [binary("ge", length, integer(0, span)), [length]];
    });
  });
}

export const lengthOf = (library: Library, array: Expr): Expr => arrays(library).apply("$length", INT, array);

/** With no checks. */
export function cellOf(library: Library, { expr, type }: Value, index: Expr): FieldAccess {
  const [element] = type.args;
  return library.field(arrays(library).apply("$cell", REF, expr, index), `$element ${spell(element)}`, element, expr.span);
}

export function elementType({ expr, type }: Value): PvlType {
  if (type.kind !== "array") throw illTyped(expr.span, `An array is needed here, but this is ${spell(type)}.`);
  return type.args[0];
}

export function present(scope: Scope, object: Expr): Expr {
  return because(nonNull(object), `${quote(scope, object.span)} might be null.`, "receiver.null");
}

export function checkedLength(scope: Scope, array: Expr): Expr {
  return asserting(present(scope, array), lengthOf(scope.world.library, unchecked(array)));
}

/** a[i] needs a != null and 0 <= i < a.length. */
export function element(scope: Scope, array: Value, index: Expr, span: Span): FieldAccess {
  const { library } = scope.world;
  const [plainArray, plainIndex] = [unchecked(array.expr), unchecked(index)];
  const cell = cellOf(library, { ...array, expr: plainArray }, plainIndex);
  const outside = (check: Expr, how: string) =>
    because(at(span, check), `the index ${quote(scope, index.span)} might be ${how}.`, "index.out.of.bounds");
  const checks = and(span, [
    present(scope, array.expr),
    outside(binary("le", integer(0, span), index), "negative"),
    outside(binary("lt", plainIndex, lengthOf(library, plainArray)), `past the end of ${quote(scope, array.expr.span)}`),
  ]);
  return { ...cell, receiver: asserting(checks, cell.receiver), span };
}

/** An assertion about each element. */
export function everyElement(scope: Scope, array: Value, claim: (cell: FieldAccess) => Expr): Expr {
  const { span } = array.expr;
  elementType(array);
  const index = invent(scope, "i", INTEGER, span);
  const cell = cellOf(scope.world.library, { ...array, expr: unchecked(array.expr) }, use(index));
  return forall([index], implies(between(integer(0, span), use(index), checkedLength(scope, array.expr)), claim(cell)));
}

export function isArrayOf(scope: Scope, array: Expr, length: Expr): Expr {
  return and(array.span, [nonNull(array), equal(lengthOf(scope.world.library, unchecked(array)), length)]);
}

/** The rows can be read, have one length, and are different arrays. */
export function isMatrix(scope: Scope, matrix: Value, rows: Expr, columns: Expr, span: Span): Expr {
  elementType({ ...matrix, type: elementType(matrix) });
  const [i, j] = ["i", "j"].map((name) => invent(scope, name, INTEGER, span));
  const row = (index: Variable) => cellOf(scope.world.library, { ...matrix, expr: unchecked(matrix.expr) }, use(index));
  const valid = (index: Variable) => between(integer(0, span), use(index), unchecked(rows));
  return and(span, [
    isArrayOf(scope, matrix.expr, rows),
    forall([i], implies(valid(i), access(row(i), amount("wildcard", span)))),
    forall([i], implies(valid(i), isArrayOf(scope, row(i), columns)), [row(i)]),
    forall([i, j], implies(and(span, [valid(i), valid(j), equal(row(i), row(j))]), equal(use(i), use(j))), [row(i), row(j)]),
  ]);
}

function defaultOf(library: Library, type: PvlType, span: Span): Expr | undefined {
  const core = library.type(type);
  if (type.kind === "int" || (isFraction(type) && type.kind !== "frac")) return integer(0, span, core);
  if (type.kind === "boolean") return truth(false, span);
  if (core.kind === "ref") return { kind: "null", type: core, span };
  const isCollection = core.kind === "seq" || core.kind === "set" || core.kind === "multiset" || core.kind === "map";
  return isCollection ? { kind: "collection", operator: "literal", args: [], type: core, span } : undefined;
}

/** A new array, with all of each element. Where there are further sizes, its elements are new arrays in turn. */
export function allocate(scope: Scope, target: Variable, type: PvlType, sizes: readonly Expr[]): Statement[] {
  const { library } = scope.world;
  const { span } = target;
  const indices = (name: string) => sizes.map(() => invent(scope, name, INTEGER, span));
  const [first, second] = [indices("i"), indices("j")];
  const reach = (path: readonly Variable[]): Value =>
    path.reduce((array: Value, index) => ({ expr: cellOf(library, array, use(index)), type: array.type.args[0] }), {
      expr: use(target),
      type,
    });
  const valid = (path: readonly Variable[]) =>
    and(
      span,
      path.map((index, i) => between(integer(0, span), use(index), sizes[i])),
    );
  const facts = sizes.flatMap((_, level) => {
    const [path, other] = [first.slice(0, level + 1), second.slice(0, level + 1)];
    const cell = cellOf(library, reach(path.slice(0, -1)), use(path[level]));
    const each = (claim: Expr) => forall(path, implies(valid(path), claim), [cell]);
    const initial = defaultOf(library, reach(path).type, span);
    if (level === sizes.length - 1)
      return [access(cell), ...(initial ? [equal(cell, initial)] : rangeOf(scope, reach(path)))].map(each);
    const twin = reach(other).expr;
    const alike = and(
      span,
      path.map((index, i) => equal(use(index), use(other[i]))),
    );
    const distinct = forall([...path, ...other], implies(and(span, [valid(path), valid(other), equal(cell, twin)]), alike), [
      cell,
      twin,
    ]);
    return [each(access(cell)), each(isArrayOf(scope, cell, sizes[level + 1])), distinct];
  });
  const checks = sizes.map((each) =>
    because(binary("ge", each, integer(0, span)), `the size ${quote(scope, each.span)} might be negative.`, "negative.size"),
  );
  return [
    ...command("assert", and(span, checks), wording("", "allocation.failed", "Cannot make the array")),
    declare(target),
    { kind: "new", target: use(target), fields: [], span, title: "" },
    ...command("inhale", and(span, [equal(lengthOf(library, use(target)), sizes[0]), ...facts]), { title: quote(scope, span) }),
  ];
}

/** The parameters and precondition of a function that reads a stretch of an array. */
export function stretch(library: Library, type: PvlType) {
  const { span } = library;
  const parameters = [
    { name: "array", type: library.type(type), span },
    ...["from", "to"].map((name) => ({ name, type: INT, span })),
  ];
  const [array, from, to] = parameters.map((each) => use(each));
  const index = { name: "i", type: INT, span };
  const cell = (position: Expr) => cellOf(library, { expr: array, type }, position);
  const each = (claim: (position: Expr) => Expr) => forall([index], implies(between(from, use(index), to), claim(use(index))));
  const readable = each((position) => access(cell(position), amount("wildcard", span)));
  return { parameters, array, from, to, index, cell, each, readable };
}

/** \values(a, from, to): the elements as a sequence. */
export function valuesOf(scope: Scope, source: Value, start: Expr, end: Expr, span: Span): Value {
  const { library } = scope.world;
  const type = typeOf("seq", elementType(source));
  const core = library.type(type);
  const name = library.once(`$values ${spell(source.type)}`, (heading) => {
    const { parameters, from, to, index, cell, each, readable } = stretch(library, source.type);
    const result: Expr = { kind: "result", type: core, span: heading.span };
    const item = (position: Expr) => collection("index", cell(position).type, result, position);
    const position = use(index);
    const ensures = [
      equal(size(result), binary("sub", to, from)),
      forall(
        [index],
        implies(
          between(integer(0, heading.span), position, size(result)),
          equal(item(position), cell(binary("add", from, position))),
        ),
        [item(position)],
      ),
      each((other) => equal(cell(other), item(binary("sub", other, from)))),
    ];
    const decreases = [{ kind: "assumed", measure: [], span: heading.span } as const];
    return {
      kind: "function",
      ...heading,
      parameters,
      type: core,
      requires: [binary("le", from, to), readable],
      ensures,
      decreases,
      opaque: false,
    };
  });
  const args = [source.expr, start, end].map(unchecked);
  const bounds = [
    binary("le", integer(0, span), start),
    binary("le", args[1], end),
    binary("le", args[2], lengthOf(library, args[0])),
  ];
  const checks = and(span, [
    present(scope, source.expr),
    because(and(span, bounds), "the range might not lie within the array.", "index.out.of.bounds"),
  ]);
  return { expr: asserting(checks, { kind: "application", name, args, type: core, span }), type };
}
