// Variables come into being: with an initialiser, with zeros, or with any value.
import type { Expr } from "../../../core/expressions";
import { encoding, written } from "../../../core/origin";
import { freeNames } from "../../../core/shapes";
import type { Span } from "../../../core/span";
import { illTyped, unsupported } from "../problems";
import { charactersOf } from "../syntax/literals";
import type { Enumerator, Expression, Parameter, VariableDeclaration } from "../syntax/tree";
import { C_INT, cellType, type CType, isArray } from "../types";
import { assignPointer, assumePositive, assumeShape, assumeZero, isAllocation, lowerSizes } from "./arrays";
import {
  asInteger,
  binary,
  cell,
  constantOf,
  coreType,
  everywhere,
  lengthOf,
  number,
  sequence,
  useAt,
  withinType,
} from "./build";
import { isArbitrary } from "./builtins";
import { lowerValue } from "./expressions";
import { convert } from "./operators";
import { nameOf, pinned, type Pointer, pointerOf, write } from "./places";
import { type Binding, type Scope, type Storage, whole } from "./scope";
import { allInAnyOrder } from "./sequencing";

const MOST_DIMENSIONS = 8;

export function checkType(type: CType, span: Span): void {
  const cells = cellType(type);
  if (cells.kind === "foreign") unsupported(span, cells.what);
  if (cells.kind === "function") unsupported(span, "pointers to functions");
  if (cells.kind === "void") unsupported(span, "variables of the type void, or pointers to void");
  const count = (each: CType): number => (isArray(each) ? 1 + count(each.element) : 0);
  if (count(type) > MOST_DIMENSIONS) unsupported(span, `arrays of more than ${MOST_DIMENSIONS} dimensions`);
}

export function makeStorage(
  { code }: Scope,
  { name, nameSpan, type }: Parameter,
  sizes: readonly (Expr | undefined)[] = [],
): Storage {
  checkType(type, nameSpan);
  const variable = code.variable(name || "an unnamed parameter", coreType(type), nameSpan);
  const cells = cellType(type);
  const range = cells.kind === "integer" && withinType(useAt(variable, nameSpan), cells);
  if (range) code.ranges.set(variable.name, range);
  return { variable, type, sizes: sizes.map((each) => each && constantOf(each)), age: code.age, aliases: [] };
}

export function enumeratorValue(scope: Scope, { value, nameSpan }: Enumerator): Binding {
  const [, { expr }] = scope.code.capture(() => lowerValue(scope, value));
  const constant = constantOf(expr) ?? illTyped(value.span, "The value of an enumerator must be a constant.");
  return { kind: "value", value: { expr: number(constant, nameSpan), type: C_INT } };
}

/** The sizes of a declared array. An initialiser may give the first. */
export function declaredSizes(scope: Scope, { type, value, nameSpan, name }: VariableDeclaration): (Expr | undefined)[] {
  checkType(type, nameSpan);
  const sizes = lowerSizes(scope, type);
  if (type.kind === "array" && !type.size && value) {
    const cells = initialCells(
      value,
      sizes.map((each) => each && constantOf(each)),
    );
    sizes[0] = number(1 + (cells.at(-1)?.indices[0] ?? 0), nameSpan);
  }
  let level = type;
  for (const size of sizes) {
    if (level.kind === "array" && !size) illTyped(nameSpan, `The array ${name} needs a size.`);
    if (level.kind === "array" && level !== type && type.kind === "pointer" && size && constantOf(size) === undefined)
      unsupported(size.span, "a pointer to rows of variable length");
    if (isArray(level)) level = level.element;
  }
  return sizes;
}

export function declareLocal(scope: Scope, declaration: VariableDeclaration): void {
  const { type, value, storage: lifetime, span } = declaration;
  if (type.kind === "function" && !scope.names.find(declaration.name)) return;
  if (type.kind === "function" || lifetime === "extern")
    unsupported(span, "this declaration inside a function", "Move it out of the function.");
  if (lifetime === "static" && nodesIn([type, value]).some(({ kind, name }) => kind === "name" && scope.names.find(String(name))))
    unsupported(span, "a static variable whose size or initial value uses a local name", "Move that name out of the function.");
  if (lifetime === "static") return scope.names.bind(declaration, scope.unit.bindingOf(declaration));
  if (type.kind === "pointer" && value && !isAllocation(scope, value))
    return bindAlias(scope, declaration, pinnedPointer(scope, value), value.span);
  const sizes = declaredSizes(scope, declaration);
  const storage = makeStorage(scope, declaration, sizes);
  scope.names.bind(declaration, { kind: "place", place: whole(storage) });
  initialise(scope, storage, declaration, sizes, false);
}

/** The nodes of a syntax tree, also those in its types. */
function nodesIn(node: unknown): { readonly kind: unknown; readonly name?: unknown }[] {
  if (typeof node !== "object" || node === null) return [];
  return [...("kind" in node ? [node] : []), ...Object.values(node).flatMap(nodesIn)];
}

function pinnedPointer(scope: Scope, value: Expression): Pointer {
  const pointer = pointerOf(scope, value);
  return { ...pointer, place: pinned(scope, pointer.place, value.span) };
}

/** An array may go by another type only if that has the same layout. ACSL reads integers of any type alike. */
export function checkCompatible({ kind, place }: Pointer, type: CType, span: Span, inLogic = false): void {
  const alike = (a: CType, b: CType): boolean =>
    a.kind === "integer"
      ? b.kind === "integer" && (inLogic || (a.bits === b.bits && a.signed === b.signed))
      : isArray(a) && isArray(b) && a.kind === b.kind && alike(a.element, b.element);
  const element = kind === "reference" || !isArray(place.type) ? place.type : place.type.element;
  if (!isArray(type) || !alike(element, type.element))
    unsupported(span, `using ${nameOf(place)} through a pointer of another type`);
  const [from, to] = [cellType(element), cellType(type)];
  if (!inLogic && from.kind === "integer" && from.constant && to.kind === "integer" && !to.constant)
    illTyped(span, `${nameOf(place)} is const, and the pointer is not.`);
}

/** Makes a pointer another name for an array, a row or a variable, until its scope ends. */
export function bindAlias(scope: Scope, declared: Parameter, pointer: Pointer, span: Span): void {
  const { kind, place } = pointer;
  const { type } = declared;
  checkType(type, declared.nameSpan);
  checkCompatible(pointer, type, span);
  if (nodesIn(type).some((each) => each.kind === "assignment" || each.kind === "call"))
    unsupported(declared.nameSpan, "a side effect in the size of a parameter");
  const element = isArray(type) ? type.element : type;
  const array = cell(useAt(place.storage.variable, span), place.indices, span);
  for (const [depth, size] of lowerSizes(scope, element).entries()) {
    const known = place.storage.sizes[place.indices.length + depth + 1];
    if (!size || (known !== undefined && known === constantOf(size))) continue;
    const rows = everywhere(array, depth + 1, (row) => binary("eq", lengthOf(row), size));
    scope.code.check(
      rows,
      "call.precondition:assertion.false",
      `Cannot use ${nameOf(place)} as ${declared.name}`,
      "its rows might have another length.",
    );
  }
  scope.names.ownAliases.push(declared);
  place.storage.aliases.push(place.indices.length);
  scope.names.endings.push(() => place.storage.aliases.pop());
  scope.names.bind(declared, { kind, place: { ...place, type: kind === "reference" ? element : { kind: "pointer", element } } });
}

/** With `zeroed`, what has no initialiser is zero, as a global is. */
export function initialise(
  scope: Scope,
  storage: Storage,
  { value, span }: VariableDeclaration,
  sizes: readonly (Expr | undefined)[],
  zeroed: boolean,
): void {
  const { code } = scope;
  const { variable, type } = storage;
  const origin = written(code.quote(span));
  const self = useAt(variable, span);
  const isChosen = value && type.kind === "integer" && isArbitrary(scope, value, type);
  assumePositive(scope, sizes);
  code.emit({
    kind: "declare",
    span,
    variable,
    origin: (value && !isChosen) || (zeroed && !isArray(type)) ? encoding() : origin,
  });
  if (type.kind === "integer") {
    const single = value?.kind === "list" && value.items.length === 1 ? value.items[0] : value;
    if (isChosen || (!single && !zeroed)) code.assume(withinType(self, type));
    else
      write(
        scope,
        whole(storage),
        single ? asInteger(convert(scope, lowerValue(scope, single), type)) : number(0, span),
        span,
        origin,
      );
  } else if (type.kind === "pointer" && value) assignPointer(scope, whole(storage), value, span);
  else {
    assumeShape(scope, self, type, sizes);
    if (value) fill(scope, storage, value, span);
    else if (zeroed && type.kind === "array") assumeZero(scope, self);
  }
}

interface Cell {
  readonly indices: readonly number[];
  readonly value: Expression;
}

/** Inner braces may be left out, as C allows. */
function initialCells(initialiser: Expression, sizes: readonly (bigint | undefined)[]): Cell[] {
  const cells: Cell[] = [];
  const take = (pending: Expression[], indices: readonly number[]): void => {
    const size = sizes[indices.length];
    if (size === undefined && indices.length > 0)
      unsupported(initialiser.span, "an initialiser for an array of pointers or of variable length");
    for (let index = 0, next = pending.at(-1); next && (size === undefined || index < size); index++, next = pending.at(-1)) {
      const isLast = indices.length === sizes.length - 1;
      if (isLast)
        cells.push({
          indices: [...indices, index],
          value: next.kind === "list" && next.items.length === 1 ? next.items[0] : next,
        });
      if (isLast || next.kind === "list" || (next.kind === "string" && indices.length === sizes.length - 2)) pending.pop();
      else take(pending, [...indices, index]);
      if (!isLast && (next.kind === "list" || (next.kind === "string" && indices.length === sizes.length - 2)))
        braced(next, [...indices, index]);
    }
  };
  const braced = (list: Expression, indices: readonly number[]): void => {
    const isText = list.kind === "string" && indices.length === sizes.length - 1;
    const pending = (
      isText
        ? charactersOf(list)
        : list.kind === "list"
          ? list.items
          : illTyped(list.span, "An array's initialiser must be in braces.")
    ).toReversed();
    take(pending, indices);
    if (pending.length > (isText ? 1 : 0)) illTyped(list.span, "This initialiser has more elements than the array.");
  };
  braced(initialiser, []);
  return cells;
}

function fill(scope: Scope, storage: Storage, initialiser: Expression, span: Span): void {
  const { variable, sizes } = storage;
  const type = cellType(storage.type);
  if (sizes.includes(undefined) || type.kind !== "integer")
    unsupported(initialiser.span, "an initialiser for an array of pointers or of variable length");
  const cells = initialCells(initialiser, sizes);
  const values = allInAnyOrder(
    scope,
    span,
    cells.map(
      ({ value }) =>
        () =>
          asInteger(convert(scope, lowerValue(scope, value), type)),
    ),
  );
  if (values.some((each) => freeNames(each).has(variable.name)))
    unsupported(initialiser.span, "an initialiser that reads its own array");
  const origin = written(scope.code.quote(span));
  if (sizes.length === 1 && BigInt(cells.length) === sizes[0]) {
    write(scope, whole(storage), sequence(variable.type, values, span), span, origin);
    return;
  }
  assumeZero(scope, useAt(variable, span));
  for (const [place, { indices, value }] of cells.entries())
    if (constantOf(values[place]) !== 0n)
      write(scope, { storage, type, indices: indices.map((each) => number(each, value.span)) }, values[place], value.span);
}
