// `malloc` and its kin. Memory is typed, so a block is of the elements that its pointer is converted to, and its size becomes a count.
import { and, asserting, at, because, binary, integer } from "../../../ir/build";
import { hasEffects } from "../../../ir/pointers/effects";
import type { Builtin, Expr } from "../../../ir/tree";
import { BOOLEAN, VOID } from "../../../ir/types";
import { unsupported } from "../problems";
import type { Call, Expression } from "../syntax/tree";
import { sharing } from "./builtins";
import { argumentsOf, libraryName } from "./calls";
import { valueAs, valueOf } from "./expressions";
import { checkReal } from "./ghosts";
import { helperCall, settingErrno } from "./library";
import { arithmetic, pointerTypeOf, sizeOf } from "./operators";
import type { Scope } from "./scope";
import { C_SIZE, C_VOID, type CType, irType, isVariablyModified, lengthsOf, type PointerType } from "./types";
import {
  asCondition,
  choice,
  converted,
  isNullConstant,
  loaded,
  negation,
  nothing,
  operation,
  sequenced,
  type Value,
  zeroOf,
} from "./values";
import { typeOf } from "./written-types";

const ALLOCATORS = new Map<string | undefined, Builtin>([
  ["malloc", "allocate"],
  ["realloc", "allocate"],
  ["calloc", "allocateZeros"],
  ["alloca", "allocateOnStack"],
]);

/** No request for this many bytes succeeds. */
const IMPOSSIBLE = 2n ** 63n;

export function allocatorOf(scope: Scope, expression: Expression): Builtin | undefined {
  return expression.kind === "call" && !scope.logic ? ALLOCATORS.get(libraryName(scope, expression)) : undefined;
}

/** Undefined unless the expression is a call that allocates. */
export function allocation(scope: Scope, expression: Expression, type: CType): Value | undefined {
  const allocator = allocatorOf(scope, expression);
  if (!allocator || expression.kind !== "call" || type.kind !== "pointer" || type.target.kind === "void") return undefined;
  const { span } = expression;
  checkReal(scope, span, "allocate");
  irType(type.target, span);
  const size = sizeOf(scope, type.target, span);
  const name = libraryName(scope, expression) ?? "";
  const block = (count: Expr): Value => ({
    expr: operation(allocator, irType(type, span), span, [count, ...lengthsOf(type.target)]),
    type,
  });
  if (name === "realloc")
    return settingErrno(
      scope,
      name,
      resized(scope, expression, type, (bytes) => block(countOfBytes(scope, bytes, size))),
    );
  const args = argumentsOf(scope, expression, name === "calloc" ? 2 : 1).map((each) => valueAs(scope, each, C_SIZE));
  return settingErrno(
    scope,
    name,
    block(args.length === 2 ? countOfProduct(args, size.expr) : countOfBytes(scope, args[0], size)),
  );
}

/** As in glibc, a size of 0 frees the block and gives null. Otherwise the old block is copied and freed if there is a new one. */
function resized(scope: Scope, call: Call, type: PointerType, allocate: (bytes: Expr) => Value): Value {
  const { span } = call;
  const [first, second] = argumentsOf(scope, call, 2);
  const [start, bytes] = [converted(scope, typedPointer(scope, first), type), valueAs(scope, second, C_SIZE)];
  if ([start, bytes].some(hasEffects)) unsupported(span, "a side effect in an argument of realloc");
  if (isVariablyModified(type)) unsupported(span, "realloc on rows of varying length");
  return sharing(scope, { expr: start, type }, (old) => {
    const free = () => operation("release", VOID, span, [old.expr]);
    const moved = sharing(scope, allocate(bytes), (fresh) => {
      const move = sequenced(scope, helperCall(scope, "__krait_copy", [fresh, old], span), free());
      return { expr: sequenced(scope, choice(asCondition(fresh), move, nothing(span), VOID, span), fresh.expr), type };
    });
    const isDropped = and(span, [negation(asCondition({ expr: bytes, type: C_SIZE })), asCondition(old)]);
    const result = choice(isDropped, sequenced(scope, free(), zeroOf(type, span)), moved.expr, start.type, span);
    // Also in the runs that get no new block, and so free nothing.
    const isOwned = binary("or", negation(asCondition(old)), operation("freeable", BOOLEAN, span, [old.expr]));
    const text = "it might be given neither null nor the start of a block from malloc that has not been freed.";
    return { expr: at(span, asserting(because(at(span, isOwned), text, "block.not.allocated"), result)), type };
  });
}

/** A negative number becomes a `size_t` so large that the request fails, which is also what a negative count means. */
const unconverted = (expr: Expr): Expr =>
  expr.kind === "unary" && expr.operator === "cast" && expr.type === C_SIZE.ir ? expr.operand : expr;

/** The other factor, if one is the size of an element. */
function otherFactor([a, b]: readonly Expr[], size: Expr): Expr | undefined {
  const isSize = (each: Expr) => each.kind === "integer" && size.kind === "integer" && each.value === size.value;
  return isSize(b) ? unconverted(a) : isSize(a) ? unconverted(b) : undefined;
}

/** `calloc` fails where the product would wrap around. */
function countOfProduct(factors: readonly Expr[], size: Expr): Expr {
  return otherFactor(factors, size) ?? binary("quotient", binary("mul", factors[0], factors[1]), size);
}

/** In `n * sizeof(T)` the count is `n` only if the product cannot wrap around to a small number. */
function countOfBytes(scope: Scope, bytes: Expr, size: Value): Expr {
  const { span } = bytes;
  const each = size.expr.kind === "integer" ? size.expr.value : undefined;
  if (bytes.kind === "integer" && bytes.value >= IMPOSSIBLE) return integer(-1, span);
  if (each === 1n) return unconverted(bytes);
  const factor =
    bytes.kind === "binary" && bytes.operator === "mul" ? otherFactor([bytes.left, bytes.right], size.expr) : undefined;
  const most = factor?.type.bounds?.most;
  if (factor && each && most && (most + 1n) * each < IMPOSSIBLE) return factor;
  return arithmetic(scope, "/", { expr: bytes, type: C_SIZE }, size, span).expr;
}

/** A pointer that is passed as a `void *`, in the type that it had before. */
export function typedPointer(scope: Scope, argument: Expression): Value {
  const cast = argument.kind === "cast" && argument.type.kind === "pointer" ? typeOf(scope, argument.type) : undefined;
  const isErased = argument.kind === "cast" && cast?.kind === "pointer" && cast.target.kind === "void";
  const value = isErased ? typedPointer(scope, argument.operand) : valueOf(scope, argument);
  if (isNullConstant(value)) return value;
  const [{ expr }, { target }] = [value, pointerTypeOf(value)];
  // The address of an array is that of its first element.
  const isArray = target.kind === "array" && expr.kind === "builtin" && expr.operator === "address";
  return isArray ? loaded(scope, { expr: expr.args[0], type: target, isPlace: true }) : value;
}

export function release(scope: Scope, call: Call): Value {
  const { span } = call;
  const address = typedPointer(scope, argumentsOf(scope, call, 1)[0]);
  if (isNullConstant(address)) return { expr: nothing(span), type: C_VOID };
  if (pointerTypeOf(address).target.kind === "void") unsupported(span, "freeing a pointer to void");
  return { expr: operation("release", VOID, span, [address.expr]), type: C_VOID };
}
