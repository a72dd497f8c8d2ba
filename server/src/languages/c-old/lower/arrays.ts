// Arrays and the blocks that pointers own. A pointer that points nowhere owns an empty block, so any access through it fails.
import { eq, integer, size } from "../../../core/build";
import type { Expr } from "../../../core/expressions";
import { written } from "../../../core/origin";
import type { Span } from "../../../core/span";
import { illTyped, unsupported } from "../problems";
import type { Expression } from "../syntax/tree";
import { type ArrayType, C_SIZE, cellType, type CType, isArray } from "../types";
import {
  asInteger,
  binary,
  constantOf,
  coreType,
  dimensionsOf,
  everywhere,
  flag,
  lengthOf,
  number,
  sequence,
  useAt,
  type Value,
  withinType,
} from "./build";
import { inlineAllocation } from "./calls";
import { lowerValue } from "./expressions";
import { designate, nameOf, type Pointer, read, write } from "./places";
import type { Place, Scope } from "./scope";
import { allInAnyOrder, onlyChecks } from "./sequencing";

const POINTER_BYTES = 8;

export function isNull(expression: Expression): boolean {
  if (expression.kind === "cast") return expression.type.kind === "pointer" && isNull(expression.operand);
  return expression.kind === "name" ? expression.name === "NULL" : expression.kind === "number" && expression.value === 0n;
}

export function withoutCast(expression: Expression): Expression {
  return expression.kind === "cast" && expression.type.kind === "pointer" ? expression.operand : expression;
}

/** The size of each dimension from this type inwards; none where it is a pointer. */
export function lowerSizes(scope: Scope, type: CType): (Expr | undefined)[] {
  const levels: ArrayType[] = [];
  for (let each = type; isArray(each); each = each.element) levels.push(each);
  const written = levels.flatMap(({ kind, size }) => (kind === "array" && size ? size : []));
  if (written.length === 0) return levels.map(() => undefined);
  const sizes = allInAnyOrder(
    scope,
    written[0].span,
    written.map((each) => () => asInteger(lowerValue(scope, each))),
  );
  for (const each of sizes) if ((constantOf(each) ?? 1n) <= 0n) illTyped(each.span, "The size of an array must be positive.");
  return levels.map(({ kind, size }) => (kind === "array" && size ? sizes.shift() : undefined));
}

function sizeFacts(array: Expr, sizes: readonly (Expr | undefined)[]): Expr[] {
  return sizes.map((each, depth) => everywhere(array, depth, (row) => eq(size(row), each ?? integer(0))));
}

/** Says of a new array how large it is and what its cells may hold. */
export function assumeShape({ code }: Scope, array: Expr, type: CType, sizes: readonly (Expr | undefined)[]): void {
  const facts = sizeFacts(array, sizes);
  const last = facts.map((each) => code.assume(each)).at(-1);
  if (last && array.kind === "variable") code.shapes.set(last, { array: array.name, facts });
  const cells = cellType(type);
  if (cells.kind === "integer") code.assume(withinType(array, cells));
}

export function assumePositive({ code }: Scope, sizes: readonly (Expr | undefined)[], test: "gt" | "ge" = "gt"): void {
  for (const each of sizes) {
    if (!each || constantOf(each) !== undefined) continue;
    code.discard(each);
    code.stops.add(code.emit({ kind: "assume", span: each.span, assertion: binary(test, each, number(0, each.span)) }));
  }
}

export function assumeZero({ code }: Scope, array: Expr): void {
  code.assume(everywhere(array, dimensionsOf(array.type), (each) => eq(each, integer(0))));
}

/** Allocation never fails, so a pointer may be tested only where it points to a block. */
export function pointsSomewhere(scope: Scope, { kind, place }: Pointer, span: Span): Expr {
  if (kind === "reference" || place.type.kind === "array") return flag(true, span);
  const exists = binary("gt", lengthOf(read(scope, place, span)), number(0, span), span);
  if (scope.logic) unsupported(span, "comparing a pointer in ACSL", "Use \\valid.");
  scope.code.check(
    exists,
    "pointer.invalid:block.not.allocated",
    `Cannot use the pointer ${nameOf(place)}`,
    "it might not point to an allocated block that has an element.",
  );
  return flag(true, span);
}

function bytesOf(type: CType, sizes: readonly (Expr | undefined)[], span: Span): Expr {
  if (type.kind === "integer" && type.bits !== Infinity) return number(Math.ceil(type.bits / 8), span);
  if (type.kind === "pointer") return number(POINTER_BYTES, span);
  if (type.kind === "foreign") unsupported(span, type.what);
  if (type.kind !== "array" || !sizes[0]) illTyped(span, "This has no known size.");
  const product = binary("mul", sizes[0], bytesOf(type.element, sizes.slice(1), span), span);
  const constant = constantOf(product);
  return constant === undefined ? product : number(constant, span);
}

function sizesAt(scope: Scope, place: Place, span: Span): Expr[] {
  return place.storage.sizes.slice(place.indices.length).map((each, depth) => {
    const indices = [...place.indices, ...Array.from({ length: depth }, () => 0)].map(() => number(0, span));
    return each === undefined ? lengthOf(read(scope, { ...place, indices }, span)) : number(each, span);
  });
}

export function sizeOf(scope: Scope, { type, operand, span }: Extract<Expression, { kind: "sizeof" }>): Value {
  if (!operand) return { expr: bytesOf(type ?? { kind: "void" }, type ? lowerSizes(scope, type) : [], span), type: C_SIZE };
  // The operand is not evaluated, unless its size varies.
  const [effects, expr] = scope.code.capture(() => {
    const binding = designate(scope, operand);
    if (binding?.kind === "reference") return number(POINTER_BYTES, span);
    return binding?.kind === "place"
      ? bytesOf(binding.place.type, sizesAt(scope, binding.place, span), span)
      : bytesOf(lowerValue(scope, operand).type, [], span);
  });
  if (constantOf(expr) === undefined && !onlyChecks(effects))
    unsupported(span, "a side effect in sizeof of an array of variable length");
  return { expr, type: C_SIZE };
}

function factorsOf(expression: Expression): Expression[] {
  return expression.kind === "binary" && expression.operator === "*"
    ? [...factorsOf(expression.left), ...factorsOf(expression.right)]
    : [expression];
}

/** How many elements fit into as many bytes as the product of the arguments, and a number that is positive if that product is. */
function countOf(scope: Scope, args: readonly Expression[], bytes: bigint, span: Span): { count: Expr; product: Expr } {
  const factors = args.flatMap(factorsOf);
  const unit = factors.find((each) => each.kind === "sizeof" && constantOf(sizeOf(scope, each).expr) === bytes);
  const rest = factors.filter((each) => each !== unit);
  if (rest.length === 0) return { count: number(1, span), product: number(1, span) };
  const product = asInteger(
    lowerValue(
      scope,
      rest.reduce((left, right) => ({ kind: "binary", span, operator: "*", left, right })),
    ),
  );
  return { count: unit || bytes === 1n ? product : binary("quotient", product, number(bytes, span)), product };
}

export function isAllocation(scope: Scope, value: Expression): boolean {
  const call = withoutCast(value);
  return isNull(value) || (call.kind === "call" && !scope.names.find(call.name));
}

export function checkOwned(place: Place, span: Span): void {
  if (place.type.kind === "array") illTyped(span, `${nameOf(place)} is an array, which cannot be assigned or freed.`);
  if (place.storage.lent) unsupported(span, `allocating or freeing ${nameOf(place)}, which belongs to the caller`);
}

/** `p = malloc(...)`, `p = NULL`, or `p = f(...)` for a function that returns a block of its own. */
export function assignPointer(scope: Scope, place: Place, value: Expression, span: Span): void {
  const { code } = scope;
  const { type, storage, indices } = place;
  const call = withoutCast(value);
  if (!isArray(type) || !isAllocation(scope, value))
    unsupported(
      span,
      "assigning one pointer to another",
      "A second name for an array must get it where it is declared, and keep it.",
    );
  checkOwned(place, span);
  if (storage.aliases.some((depth) => depth >= indices.length))
    unsupported(span, `changing a pointer while what it points to has another name`);
  if (call.kind !== "call") return release(scope, place, span);
  if (scope.unit.file.functions.get(call.name)?.body) return replace(scope, place, inlineAllocation(scope, call, type), span);
  const wanted =
    call.name === "calloc"
      ? 2
      : /^(malloc|(__builtin_)?alloca)$/.test(call.name)
        ? 1
        : unsupported(call.span, `the function ${call.name}`);
  if (call.args.length !== wanted) illTyped(call.span, `${call.name} takes ${wanted === 1 ? "one argument" : "two arguments"}.`);
  const inner = storage.sizes.slice(indices.length + 1).map((each) => (each === undefined ? undefined : number(each, span)));
  const bytes = constantOf(bytesOf(type.element, inner, span)) ?? 1n;
  const [effects, { count, product }] = code.capture(() => countOf(scope, call.args, bytes, call.span));
  if (indices.length > 0 && effects.some(({ kind }) => kind !== "assert"))
    unsupported(call.span, "a side effect in the size of a row");
  if ((constantOf(count) ?? 1n) <= 0n) illTyped(call.span, "This block is too small for even one element.");
  code.append(effects);
  // No allocation of a negative size succeeds, but an empty one may.
  assumePositive(scope, [product], "ge");
  const block = useAt(code.temporary(coreType(type), call.span), call.span);
  assumeShape(scope, block, type, [count, ...inner]);
  if (call.name.endsWith("alloca")) {
    if (storage.age <= (scope.frame?.age ?? 0)) unsupported(span, "alloca for a pointer that outlives the function");
    scope.unit.onStack.add(storage);
  }
  if (call.name === "calloc") assumeZero(scope, block);
  replace(scope, place, block, span, [count, ...inner]);
}

function replace(scope: Scope, place: Place, block: Expr, span: Span, sizes?: readonly (Expr | undefined)[]): void {
  const { code } = scope;
  const { variable } = place.storage;
  const statement = write(scope, place, block, span, written(code.quote(span)));
  code.resizings.set(statement, place.indices.length);
  const facts = sizes && sizeFacts(useAt(variable, span), sizes);
  if (facts && place.indices.length === 0) code.shapes.set(statement, { array: variable.name, facts });
}

export function release(scope: Scope, place: Place, span: Span): void {
  replace(scope, place, sequence(coreType(place.type), [], span), span);
}
