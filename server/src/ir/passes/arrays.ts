// An array is an object with a length. Its elements are one field of its cells, which differ for each array and index.
//
//   a[i]   ~>   (asserting a != null && 0 <= i && i < extent(a) in cell(a, i)).element
import { encoding } from "../../core/origin";
import type { Span } from "../../core/span";
import * as make from "../build";
import { and, asserting, because, between, binary, equal, forall, implies, integer, unchecked, use } from "../build";
import { allExpressions, rebuildBody, rebuildRoutine } from "../traversal";
import type { Block, Element, Expr, FieldAccess, Routine, Variable } from "../tree";
import { INT, opaque } from "../types";
import type { Work } from "../work";

/** The type of the objects that hold the elements. */
export const CELL = opaque("cell");

const extent = (array: Expr): Expr => make.builtin("extent", INT, array);

/** With no checks. */
function cellOf(array: Expr, index: Expr): FieldAccess {
  const receiver = make.builtin("cell", CELL, array, index);
  return { kind: "field", receiver, owner: array.type, field: "element", type: array.type.args[0], span: array.span };
}

export function lowerArrays(routine: Routine, work: Work): Routine {
  return rebuildBody(
    rebuildRoutine(routine, (expr) => lowerArrayExpression(work, expr)),
    (each) => (each.kind === "declare" && each.value?.kind === "newArray" ? allocate(work, each.variable, each.value) : each),
  );
}

function lowerArrayExpression(work: Work, expr: Expr): Expr {
  const { span } = expr;
  if (expr.kind === "element") return element(work, expr);
  if (expr.kind === "elements") {
    const index = work.names.temporary("i", INT, expr.array.span);
    const valid = between(integer(0, span), use(index), length(work, expr.array));
    return make.at(
      span,
      forall([index], implies(valid, make.permission(cellOf(unchecked(expr.array), use(index)), expr.amount))),
    );
  }
  if (expr.kind !== "builtin") return expr;
  const [array, first, second] = expr.args;
  switch (expr.operator) {
    case "length":
      return make.at(span, length(work, array));
    case "isArray":
      return make.at(span, isArray(array, first));
    case "isMatrix":
      return isMatrix(work, array, first, second, span);
    case "values": {
      const args = expr.args.map(unchecked);
      const bounds = [
        binary("le", integer(0, span), first),
        binary("le", args[1], second),
        binary("le", args[2], extent(args[0])),
      ];
      const within = because(and(span, bounds), "the range might not lie within the array.", "index.out.of.bounds");
      return asserting(and(span, [present(work, array), within]), { ...expr, args });
    }
    default:
      return expr;
  }
}

const present = (work: Work, array: Expr): Expr => make.present(array, work.quote(array.span));
const length = (work: Work, array: Expr): Expr => asserting(present(work, array), extent(unchecked(array)));

function element(work: Work, { array, index, span }: Element): FieldAccess {
  const [plainArray, plainIndex] = [unchecked(array), unchecked(index)];
  const outside = (check: Expr, how: string) =>
    because(make.at(span, check), `the index ${work.quote(index.span)} might be ${how}.`, "index.out.of.bounds");
  const checks = and(span, [
    present(work, array),
    outside(binary("le", integer(0, span), index), "negative"),
    outside(binary("lt", plainIndex, extent(plainArray)), `past the end of ${work.quote(array.span)}`),
  ]);
  return {
    ...cellOf(plainArray, plainIndex),
    receiver: asserting(checks, make.builtin("cell", CELL, plainArray, plainIndex)),
    span,
  };
}

function isArray(array: Expr, size: Expr): Expr {
  return and(array.span, [make.nonNull(array), equal(extent(unchecked(array)), size)]);
}

function isMatrix(work: Work, matrix: Expr, rows: Expr, columns: Expr, span: Span): Expr {
  const [i, j] = ["i", "j"].map((name) => work.names.temporary(name, INT, span));
  const row = (index: Variable) => cellOf(unchecked(matrix), use(index));
  const valid = (index: Variable) => between(integer(0, span), use(index), unchecked(rows));
  return and(span, [
    isArray(matrix, rows),
    forall([i], implies(valid(i), make.permission(row(i), make.amount("read", span)))),
    forall([i], implies(valid(i), isArray(row(i), columns)), [row(i)]),
    forall([i, j], implies(and(span, [valid(i), valid(j), equal(row(i), row(j))]), equal(use(i), use(j))), [row(i), row(j)]),
  ]);
}

/** A new array, with all of each element. Where there are further sizes, its elements are new arrays in turn. */
function allocate(work: Work, variable: Variable, { sizes: written, span }: Extract<Expr, { kind: "newArray" }>): Block {
  // A function in a size is run, so it must end where the method does. In the assertions below it would pass for specification.
  const kept = written.map((each) =>
    allExpressions([each]).some(({ kind }) => kind === "application") ? work.remember(each) : undefined,
  );
  const sizes = written.map((each, level) => kept[level]?.variable ?? each);
  const target = use(variable, span);
  const [first, second] = ["i", "j"].map((name) => sizes.map(() => work.names.temporary(name, INT, span)));
  const reach = (path: readonly Variable[]) => path.reduce<Expr>((array, index) => cellOf(array, use(index)), target);
  const valid = (path: readonly Variable[]) =>
    and(
      span,
      path.map((index, i) => between(integer(0, span), use(index), sizes[i])),
    );
  const facts = sizes.flatMap((_, level) => {
    const [path, other] = [first.slice(0, level + 1), second.slice(0, level + 1)];
    const cell = cellOf(reach(path.slice(0, -1)), use(path[level]));
    const each = (claim: Expr) => forall(path, implies(valid(path), claim), [cell]);
    const initial = make.defaultOf(cell.type, span);
    if (level === sizes.length - 1) return [each(make.permission(cell)), ...(initial ? [each(equal(cell, initial))] : [])];
    const twin = reach(other);
    const alike = and(
      span,
      path.map((index, i) => equal(use(index), use(other[i]))),
    );
    const coincide = and(span, [valid(path), valid(other), equal(cell, twin)]);
    const distinct = forall([...path, ...other], implies(coincide, alike), [cell, twin]);
    return [each(make.permission(cell)), each(isArray(cell, sizes[level + 1])), distinct];
  });
  const checks = sizes.map((each, level) =>
    because(
      binary("ge", each, integer(0, span)),
      `the size ${work.quote(written[level].span)} might be negative.`,
      "negative.size",
    ),
  );
  return [
    ...kept.flatMap((each) => each?.statement ?? []),
    ...make.command("assert", and(span, checks), make.wording(undefined, "allocation.failed", "Cannot make the array")),
    make.declare(variable),
    { kind: "allocate", target, fields: [], span, origin: make.HIDDEN },
    ...make.command("inhale", and(span, [equal(extent(target), sizes[0]), ...facts]), { origin: encoding(work.quote(span)) }),
  ];
}
