// Reads specifiers and declarators.
import type { Span } from "../../../core/span";
import { MAX_DEPTH } from "../../../frontend/problems";
import { malformed, tooDeep } from "../problems";
import { type Attribute, firstForeign, readAttributes, startsAttribute } from "./attributes";
import type { Cursor } from "./cursor";
import { readAssignment, readConditional, takeGhostList } from "./read-expressions";
import { words } from "./tokens";
import type { BasicName, Enumerator, Field, Foreign, Named, Parameter, Qualifier, Storage, WrittenType } from "./tree";

const QUALIFIERS = ["const", "volatile", "restrict", "_Atomic"] as const;
const STORAGE = ["typedef", "static", "extern", "auto", "register"] as const;
const LOGIC_TYPES = ["integer", "boolean", "real"] as const;
const BASIC_WORDS = words("void _Bool char short int long signed unsigned float double _Complex __int128");
const FOREIGN_TYPES = words(
  `__auto_type __builtin_va_list __int128_t __uint128_t __float128 _Float16 _Float32 _Float64 _Float128`,
);
const TYPE_WORDS = new Set([...BASIC_WORDS, ...FOREIGN_TYPES, ...QUALIFIERS, "struct", "union", "enum", "__typeof__"]);
const DECLARATION_WORDS = new Set([...STORAGE, "inline", "_Noreturn", "_Thread_local"]);

/** By its words in alphabetical order. */
const BASIC_TYPES = new Map<string, BasicName>();
const sorted = (text: string) => text.trim().split(/ +/).sort().join(" ");
for (const name of ["void", "_Bool", "char", "signed char", "unsigned char", "float", "double", "long double"] as const)
  BASIC_TYPES.set(sorted(name), name);
for (const name of ["short", "int", "long", "long long"] as const)
  for (const sign of ["", "signed", "unsigned"])
    for (const ending of ["", "int"])
      BASIC_TYPES.set(sorted(`${sign} ${name === "int" ? "" : name} ${ending}`), sign === "unsigned" ? `unsigned ${name}` : name);

export interface Specifiers {
  readonly base: WrittenType;
  readonly storage?: Storage;
  readonly inline: boolean;
  readonly attributes: readonly Attribute[];
}

export function startsType(cursor: Cursor, ahead = 0): boolean {
  if (cursor.token(ahead)?.kind !== "name") return false;
  const text = cursor.peek(ahead);
  if (TYPE_WORDS.has(text) || cursor.names.isType(text)) return true;
  const isLogicType = cursor.logic && (LOGIC_TYPES.some((each) => each === text) || isGeneric(cursor, ahead));
  return (isLogicType || isTypeof(cursor, ahead)) && !cursor.names.meaning(text);
}

export function startsDeclaration(cursor: Cursor): boolean {
  return startsType(cursor) || DECLARATION_WORDS.has(cursor.peek()) || startsAttribute(cursor) || isUnknownType(cursor);
}

const isTypeof = (cursor: Cursor, ahead = 0) => cursor.peek(ahead) === "typeof" && cursor.peek(ahead + 1) === "(";
const isGeneric = (cursor: Cursor, ahead = 0) => ["set", "\\list"].includes(cursor.peek(ahead)) && cursor.peek(ahead + 1) === "<";

/** A name that nothing declares, where only a type makes sense. The checker reports it, so that it spoils only its users. */
function isUnknownType(cursor: Cursor): boolean {
  const text = cursor.peek();
  if (!cursor.isName() || !(cursor.isName(1) || cursor.peek(1) === "*" || cursor.peek(1) === "const")) return false;
  return !cursor.names.meaning(text) && !cursor.names.implicit.constants.has(text);
}

export function readSpecifiers(cursor: Cursor): Specifiers {
  const [start, first] = [cursor.here, cursor.position];
  const [qualifiers, basic, attributes]: [Qualifier[], string[], Attribute[]] = [[], [], []];
  let storage: Storage | undefined;
  let type: WrittenType | undefined;
  let inline = false;
  for (;;) {
    readAttributes(cursor, attributes);
    const [text, span] = [cursor.peek(), cursor.here];
    const isAtomicType = text === "_Atomic" && cursor.peek(1) === "(";
    const qualifier = isAtomicType ? undefined : cursor.takeOneOf(QUALIFIERS);
    const storageClass = qualifier ? undefined : cursor.takeOneOf(STORAGE);
    if (qualifier) qualifiers.push(qualifier);
    else if (storageClass)
      storage = storage ? malformed(span, `This is both \`${storage}\` and \`${storageClass}\`.`) : storageClass;
    else if (cursor.take("inline")) inline = true;
    else if (cursor.takeOneOf(["_Noreturn", "_Thread_local"]))
      attributes.push({ name: text === "_Noreturn" ? "noreturn" : text, foreign: cursor.foreign(span, text) });
    else if (!type && BASIC_WORDS.has(text) && cursor.take(text)) basic.push(text);
    else if (!type && basic.length === 0 && (startsType(cursor) || isUnknownType(cursor)))
      type = cursor.nested(() => readOtherType(cursor));
    else if (!cursor.take("__extension__")) break;
  }
  // Old programs leave out `int` before `main`, and after another specifier.
  if (cursor.position === first && cursor.peek() !== "main") cursor.expected("a type");
  type ??= basicType(basic, cursor.position === first ? start : cursor.since(start));
  const base = qualifiers.length > 0 && "qualifiers" in type ? { ...type, qualifiers } : type;
  return { base, storage, inline, attributes };
}

function basicType(written: readonly string[], span: Span): WrittenType {
  const odd = written.find((each) => each === "_Complex" || each === "__int128");
  if (odd) return { kind: "foreign", span, what: odd };
  const name =
    BASIC_TYPES.get(written.toSorted().join(" ")) ?? malformed(span, `\`${written.slice(0, 8).join(" ")}\` is not a type.`);
  return { kind: "basic", span, name, qualifiers: [] };
}

function readOtherType(cursor: Cursor): WrittenType {
  const span = cursor.here;
  const tagged = cursor.takeOneOf(["struct", "union", "enum"]);
  if (tagged) return readTagged(cursor, tagged, span);
  const text = cursor.peek();
  const isDeclared = cursor.names.meaning(text) !== undefined;
  if (!isDeclared && cursor.logic && isGeneric(cursor)) {
    cursor.position += 2;
    readTypeName(cursor);
    cursor.expect(">");
    return cursor.foreign(span, "ACSL's sets and lists");
  }
  cursor.next();
  if (!isDeclared && ["_Atomic", "__typeof__", "typeof"].includes(text)) {
    cursor.skipBrackets();
    return cursor.foreign(span, text);
  }
  if (FOREIGN_TYPES.has(text)) return cursor.foreign(span, `the type ${text.replace("__builtin_", "")}`);
  const name = cursor.logic && !isDeclared ? LOGIC_TYPES.find((each) => each === text) : undefined;
  return name ? { kind: "basic", span, name, qualifiers: [] } : { kind: "named", span, name: text, qualifiers: [] };
}

/**
 * An attribute that matters becomes a last member that is foreign. So the tag is still defined, and all that use it are refused.
 */
function readTagged(cursor: Cursor, kind: "struct" | "union" | "enum", start: Span): WrittenType {
  const attributes = readAttributes(cursor);
  const tag = cursor.isName() ? cursor.name().name : undefined;
  if (cursor.peek() !== "{" || cursor.logic) {
    if (tag === undefined) cursor.expected("a tag or `{`");
    return firstForeign(attributes, "type") ?? { kind, span: cursor.since(start), tag, qualifiers: [] };
  }
  const fields = kind === "enum" ? [] : cursor.enclosed("{", () => readFields(cursor));
  const enumerators = kind === "enum" ? cursor.enclosed("{", () => readEnumerators(cursor)) : [];
  const heading = { span: cursor.since(start), tag, qualifiers: [] };
  const foreign = firstForeign(readAttributes(cursor, attributes), "type");
  const extra = foreign ? [{ name: "", nameSpan: foreign.span, type: foreign, value: foreign }] : [];
  return kind === "enum"
    ? { kind, ...heading, enumerators: [...enumerators, ...extra] }
    : { kind, ...heading, fields: [...fields, ...extra] };
}

function readFields(cursor: Cursor): Field[] {
  const fields: Field[] = [];
  while (cursor.peek() !== "}") {
    if (cursor.take(";")) continue;
    const start = cursor.here;
    if (cursor.take("_Static_assert")) {
      cursor.skipBrackets();
      fields.push({ name: "", nameSpan: start, type: cursor.foreign(start, "_Static_assert inside a struct") });
      continue;
    }
    const { base, attributes, storage } = readSpecifiers(cursor);
    if (storage) malformed(start, `A member cannot be \`${storage}\`.`);
    const isAnonymous = (base.kind === "struct" || base.kind === "union") && base.tag === undefined;
    if (cursor.peek() === ";" && !isAnonymous) cursor.expected("the name of a member");
    const readField = (): Field => {
      const own = [...attributes];
      const field = readDeclarator(cursor, base, [":", ";"].includes(cursor.peek()) ? "abstract" : "named", own);
      const width = cursor.take(":") ? readConditional(cursor) : undefined;
      return { ...field, type: firstForeign(readAttributes(cursor, own), "type") ?? field.type, width };
    };
    for (const field of cursor.separated(readField)) fields.push(field);
    cursor.expect(";");
  }
  return fields;
}

function readEnumerators(cursor: Cursor): Enumerator[] {
  const enumerators: Enumerator[] = [];
  do {
    const name = cursor.name();
    const foreign = firstForeign(readAttributes(cursor), "type");
    const value = cursor.take("=") ? readConditional(cursor) : undefined;
    enumerators.push({ ...name, value: foreign ?? value });
    cursor.names.declare(name.name, "value");
  } while (cursor.take(",") && cursor.peek() !== "}");
  return enumerators;
}

export function readTypeName(cursor: Cursor): WrittenType {
  const { base, attributes, storage } = readSpecifiers(cursor);
  if (storage) malformed(base.span, `\`${storage}\` cannot stand here.`);
  const own = [...attributes];
  const { type } = readDeclarator(cursor, base, "abstract", own);
  return firstForeign(own, "type") ?? type;
}

type Naming = "named" | "abstract" | "either";

/** Makes a type from the one that is nearer to the specifiers. */
type Derivation = (inner: WrittenType) => WrittenType;

/** The attributes in it are added to the list. With no list, one that matters makes the type foreign. */
export function readDeclarator(cursor: Cursor, base: WrittenType, naming: Naming, attributes?: Attribute[]): Parameter {
  const found = attributes ?? [];
  const { name, derivations } = readDerivations(cursor, naming, found);
  if (derivations.length > MAX_DEPTH) tooDeep(base.span);
  const type = derivations.reduce((inner, derive) => derive(inner), base);
  return { ...(name ?? { name: "", nameSpan: base.span }), type: (attributes ? undefined : firstForeign(found, "type")) ?? type };
}

/** In the order in which they apply: the stars, then the suffixes from the right, then what is in parentheses. */
function readDerivations(cursor: Cursor, naming: Naming, attributes: Attribute[]): { name?: Named; derivations: Derivation[] } {
  const stars: Derivation[] = [];
  readAttributes(cursor, attributes);
  while (cursor.peek() === "*") {
    const { span } = cursor.next();
    const qualifiers = readQualifiers(cursor, attributes);
    stars.push((target) => ({ kind: "pointer", span, target, qualifiers }));
  }
  let inner: ReturnType<typeof readDerivations> = { derivations: [] };
  const opensGroup =
    ["*", "(", "["].includes(cursor.peek(1)) || (naming === "either" && cursor.isName(1) && !startsType(cursor, 1));
  if (cursor.peek() === "(" && (naming === "named" || opensGroup))
    inner = cursor.enclosed("(", () => cursor.nested(() => readDerivations(cursor, naming, attributes)));
  else if (naming === "named" || (naming === "either" && cursor.isName())) inner.name = cursor.name();
  const suffixes: Derivation[] = [];
  for (readAttributes(cursor, attributes); cursor.peek() === "[" || cursor.peek() === "("; readAttributes(cursor, attributes))
    suffixes.push(
      cursor.nested(() => (cursor.peek() === "[" ? readArraySuffix(cursor, attributes) : readFunctionSuffix(cursor))),
    );
  return { name: inner.name, derivations: [...stars, ...suffixes.reverse(), ...inner.derivations] };
}

function readQualifiers(cursor: Cursor, attributes: Attribute[]): Qualifier[] {
  const qualifiers: Qualifier[] = [];
  for (;;) {
    readAttributes(cursor, attributes);
    const qualifier = cursor.takeOneOf(QUALIFIERS);
    if (!qualifier) return qualifiers;
    qualifiers.push(qualifier);
  }
}

function readArraySuffix(cursor: Cursor, attributes: Attribute[]): Derivation {
  const start = cursor.here;
  const parts = cursor.enclosed("[", () => {
    const before = readQualifiers(cursor, attributes);
    const isStatic = cursor.take("static");
    const qualifiers = [...before, ...readQualifiers(cursor, attributes)];
    if (cursor.peek(1) === "]") cursor.take("*");
    return { qualifiers, isStatic, size: cursor.peek() === "]" && !isStatic ? undefined : readAssignment(cursor) };
  });
  const span = cursor.since(start);
  return (element) => ({ kind: "array", span, element, ...parts });
}

export const OLD_STYLE = "parameters without types";

function readFunctionSuffix(cursor: Cursor): Derivation {
  const start = cursor.here;
  const foreign = (what: string): (() => Foreign) => {
    const type = cursor.foreign(start, what);
    return () => type;
  };
  if (cursor.isName(1) && !startsType(cursor, 1) && [",", ")"].includes(cursor.peek(2))) {
    cursor.skipBrackets();
    return foreign(OLD_STYLE);
  }
  const isPrototype = cursor.peek(1) !== ")";
  const parameters: Parameter[] = [];
  const readList = (): boolean => {
    if (!isPrototype || (cursor.peek(1) === ")" && cursor.take("void"))) return false;
    do {
      if (cursor.take("...")) return true;
      parameters.push(readParameter(cursor));
    } while (cursor.take(","));
    return false;
  };
  const variadic = cursor.enclosed("(", () => cursor.names.scoped(readList));
  const span = cursor.since(start);
  if (takeGhostList(cursor)) return foreign("ghost parameters");
  return (result) => ({ kind: "function", span, result, parameters, variadic, isPrototype });
}

function readParameter(cursor: Cursor): Parameter {
  const { base, attributes, storage } = readSpecifiers(cursor);
  if (storage && storage !== "register") malformed(base.span, `A parameter cannot be \`${storage}\`.`);
  const own = [...attributes];
  const parameter = readDeclarator(cursor, base, "either", own);
  cursor.names.declare(parameter.name, "value");
  return { ...parameter, type: firstForeign(own, "object") ?? parameter.type };
}
