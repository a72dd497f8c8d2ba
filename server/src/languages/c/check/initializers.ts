// Initialisers (C11 6.7.9), with designators and with braces left out. What they do not mention is zero.
import { remember } from "../../../core/maps";
import type { Span } from "../../../core/span";
import { integer } from "../../../ir/build";
import { hasEffects } from "../../../ir/pointers/effects";
import type { Expr } from "../../../ir/tree";
import { illTyped, unsupported } from "../problems";
import type { Designator, Expression, Initializer, InitializerList } from "../syntax/tree";
import { allocatorOf } from "./allocation";
import { constantOf, valueAs, valueOf } from "./expressions";
import { pathTo } from "./parts";
import type { Scope } from "./scope";
import {
  C_BOOL,
  compatible,
  type CType,
  fixedLength,
  irType,
  isSupported,
  isVariablyModified,
  membersOf,
  wrapped,
} from "./types";
import { converted, operation, type Value, zeroOf } from "./values";

/** An object, or a part of one. It has a `value` or `parts`. */
interface Slot {
  readonly type: CType;
  readonly parts: Map<number, Slot>;
  value?: Expr;
}

/** The part that is to get the next value. */
interface Cursor {
  readonly owner: Slot;
  index: number;
}

const MAX_INDEX = 1_000_000;

const slotFor = (type: CType): Slot => ({ type, parts: new Map() });
const isAggregate = ({ kind }: CType): boolean => kind === "array" || kind === "struct";

/** The type is completed if it is that of an array with no length. */
export function initialized(scope: Scope, declared: CType, initializer: Initializer): Value {
  const { span } = initializer;
  if (declared.kind === "array" && isVariablyModified(declared))
    illTyped(span, "An array of varying length cannot have an initialiser.");
  const slot = slotFor(declared);
  fill(scope, slot, initializer);
  if (declared.kind !== "array" || declared.length) return { expr: assembled(scope, slot, span), type: declared };
  if (slot.parts.size === 0) unsupported(span, "an array with no elements");
  const type = { ...declared, length: integer(extent(slot), span) };
  return { expr: assembled(scope, { ...slot, type }, span), type };
}

const extent = ({ parts }: Slot): number => [...parts.keys()].reduce((most, each) => Math.max(most, each + 1), 0);

function assembled(scope: Scope, slot: Slot, span: Span): Expr {
  const { type, parts, value } = slot;
  if (value) return value;
  if (parts.size === 0) return zeroOf(type, span);
  const part = (index: number, of: CType) => assembled(scope, parts.get(index) ?? slotFor(of), span);
  if (type.kind === "array") scope.task.expansion.grow(extent(slot) - parts.size, span);
  const args =
    type.kind === "struct"
      ? membersOf(type, span).flatMap((each, i) => (isSupported(each.type) ? [part(i, each.type)] : []))
      : Array.from({ length: extent(slot) }, (_, i) => part(i, typeOfPart(type, i, span) ?? type));
  return operation("aggregate", irType(type, span), span, args);
}

/** Undefined past the end. */
function typeOfPart(type: CType, index: number, span: Span): CType | undefined {
  if (type.kind === "struct") return membersOf(type, span).at(index)?.type;
  return type.kind === "array" && index < (fixedLength(type) ?? Infinity) ? type.element : undefined;
}

function partAt({ owner, index }: Cursor, span: Span): Slot {
  const type = typeOfPart(owner.type, index, span) ?? illTyped(span, "This initialiser has more values than there is room for.");
  if (owner.value) unsupported(span, "an initialiser for a part of what has one as a whole");
  return remember(owner.parts, index, () => slotFor(type));
}

function clear(slot: Slot, span: Span): void {
  if (slot.value && hasEffects(slot.value)) unsupported(span, "overriding an initialiser that has a side effect");
  for (const each of slot.parts.values()) clear(each, span);
  slot.parts.clear();
  slot.value = undefined;
}

function isText({ type }: Slot, value: Initializer): boolean {
  const element = type.kind === "array" ? type.element : undefined;
  return value.kind === "string" && element?.kind === "integer" && element.size === 1n && element.ir !== C_BOOL.ir;
}

function fill(scope: Scope, slot: Slot, initializer: Initializer): void {
  const { type } = slot;
  const { span } = initializer;
  clear(slot, span);
  if (initializer.kind === "string" && isText(slot, initializer) && type.kind === "array") {
    const { bytes } = initializer;
    const ir = irType(type.element, span);
    // The zero at the end is dropped if there is no room for it.
    for (const [index, byte] of (fixedLength(type) === BigInt(bytes.length) ? bytes : [...bytes, 0]).entries())
      partAt({ owner: slot, index }, span).value = integer(wrapped(BigInt(byte), ir), span, ir);
  } else if (initializer.kind !== "list") {
    if (type.kind === "array") illTyped(span, "An array is initialised with a list in braces.");
    slot.value = valueAs(scope, initializer, type);
  } else {
    const [first, second] = [initializer.items.at(0), initializer.items.at(1)];
    const isWrapped = first?.designators.length === 0 && (!isAggregate(type) || isText(slot, first.value));
    if (isWrapped && second) illTyped(second.value.span, "This initialiser has more values than there is room for.");
    if (isWrapped) fill(scope, slot, first.value);
    else fillParts(scope, slot, initializer);
  }
}

function fillParts(scope: Scope, whole: Slot, { items }: InitializerList): void {
  let path: Cursor[] = [{ owner: whole, index: 0 }];
  const last = (): Cursor => path[path.length - 1];
  for (const [i, { designators, value }] of items.entries()) {
    const { span } = value;
    if (designators.length > 0) path = designated(scope, whole, designators);
    while (path.length > 1 && !typeOfPart(last().owner.type, last().index, span)) {
      path.pop();
      last().index++;
    }
    if (value.kind === "list") fill(scope, partAt(last(), span), value);
    else place(scope, path, value, i === items.length - 1);
    last().index++;
  }
}

/** Goes down into first parts until one can take the value. */
function place(scope: Scope, path: Cursor[], expression: Expression, isLast: boolean): void {
  const { span } = expression;
  let value: Value | undefined;
  for (;;) {
    const slot = partAt(path[path.length - 1], span);
    const { type } = slot;
    if (isText(slot, expression)) return fill(scope, slot, expression);
    const mayBeStruct = !allocatorOf(scope, expression);
    if (type.kind === "struct" && mayBeStruct) value ??= valueOf(scope, expression);
    if (!isAggregate(type) || (value && compatible(value.type, type))) {
      clear(slot, span);
      // `{0}` also suits a member that the IR leaves out, of which it is not known how many values it takes.
      if (isSupported(type) || !isLast || expression.kind !== "integer" || expression.value !== 0n)
        slot.value = value ? converted(scope, value, type) : valueAs(scope, expression, type);
      return;
    }
    path.push({ owner: slot, index: 0 });
  }
}

function designated(scope: Scope, whole: Slot, designators: readonly Designator[]): Cursor[] {
  const path: Cursor[] = [];
  for (const designator of designators) {
    const { span } = designator;
    const current = (): Slot => (path.length === 0 ? whole : partAt(path[path.length - 1], span));
    if (designator.kind === "foreign") unsupported(span, designator.what);
    if (designator.kind === "element") {
      const owner = current();
      if (owner.type.kind !== "array") illTyped(span, "An index designates an element only of an array.");
      const index = constantOf(scope, designator.index, "This index");
      if (index < 0n) illTyped(span, "This index is negative.");
      if (index > MAX_INDEX) unsupported(span, `a designator beyond ${MAX_INDEX}`);
      path.push({ owner, index: Number(index) });
      continue;
    }
    for (const each of pathTo(current().type, { name: designator.name, nameSpan: span })) {
      const owner = current();
      path.push({ owner, index: owner.type.kind === "struct" ? membersOf(owner.type, span).indexOf(each) : 0 });
    }
  }
  return path;
}
