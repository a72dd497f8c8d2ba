// The types that PVL's text stands for, and which values fit where.
import { Abandoned, counted } from "../../frontend/problems";
import { illTyped, unsupported } from "../../ir/problems";
import {
  asAncestor,
  BOOLEAN,
  CHAR,
  INT,
  isFraction,
  isNumber,
  isReference,
  isRootClass,
  isWithin,
  opaque,
  RATIONAL,
  same,
  STRING,
  type Type,
  typeOf,
} from "../../ir/types";
import type { TypeSyntax } from "../syntax/tree";
import type { Context, Meaning } from "./context";

/** Of what has an error. It fits everywhere, so that the names after the error are still resolved. */
export const UNKNOWN = opaque("?");

export const isUnknown = (type: Type): boolean => type === UNKNOWN || type.args.some(isUnknown);

const PLAIN = ["int", "boolean", "frac", "zfrac", "rational"] as const;
const UNARY = ["seq", "set", "bag", "option"] as const;
const BINARY = ["map", "either", "tuple"] as const;

export const isType = ({ kind }: Meaning): boolean => kind === "owner" || kind === "typeParameter";

type Place = Pick<Context, "globals" | "scope" | "work">;

/** What a name means that may have dots: a class by its package, or one that is nested in another. */
export function nestedOwner({ globals, scope }: Omit<Place, "work">, path: string): Meaning | undefined {
  const [whole, dot] = [scope.lookup(path, isType).at(0), path.lastIndexOf(".")];
  const outer = dot < 0 ? undefined : nestedOwner({ globals, scope }, path.slice(0, dot));
  const members = outer?.kind === "owner" ? globals.homeOf(outer.type)?.members : undefined;
  return (members ? members.own(path.slice(dot + 1)).find(({ meaning }) => meaning.kind === "owner") : whole)?.meaning;
}

export function resolveType(context: Place, syntax: TypeSyntax, wanted = isType): Type {
  if (syntax.meant) return syntax.meant;
  const args = syntax.args.map((each) => resolveType(context, each, wanted));
  const name = { text: syntax.name, span: { ...syntax.span, end: syntax.span.start + syntax.name.length } };
  const simple = () => (syntax.isNamed ? context.scope.resolve(name, wanted)?.meaning : undefined);
  const meaning = syntax.name.includes(".") ? nestedOwner(context, syntax.name) : simple();
  const type = typeNamed(syntax, meaning, args);
  if (!(type instanceof Abandoned) && !isUnknown(type)) return type;
  context.work.fail(type instanceof Abandoned ? type.diagnostic : undefined);
  return UNKNOWN;
}

function typeNamed({ name, span, foreign }: TypeSyntax, meaning: Meaning | undefined, args: Type[]): Type | Abandoned {
  if (foreign) return unsupported(span, foreign);
  if (meaning?.kind === "owner" && meaning.type === UNKNOWN)
    return unsupported(span, `The class ${name}`, "Krait has no source of it.");
  if (meaning?.kind === "owner" && meaning.type.ancestry && meaning.type.args.length > 0 && !args.some(isUnknown)) {
    if (args.length === 0) return unsupported(span, "A raw type", `Give ${name} its type arguments.`);
    if (!args.every(isReference)) return illTyped(span, `The type arguments of ${name} must be classes or arrays.`);
  }
  const taking = (count: number, type: Type) =>
    args.length === count ? type : illTyped(span, `${name} takes ${counted(count, "type argument")}, but has ${args.length}.`);
  if (meaning?.kind === "typeParameter") return taking(0, meaning.type);
  if (meaning?.kind === "owner") return taking(meaning.type.args.length, { ...meaning.type, args });
  if (name === "[]") return typeOf("array", ...args);
  if (name === "bool") return BOOLEAN;
  if (name === "string" || name === "char") return name === "char" ? CHAR : STRING;
  for (const [count, kinds] of [PLAIN, UNARY, BINARY].entries()) {
    const kind = kinds.find((each) => each === name);
    if (kind) return taking(count, typeOf(kind, ...args));
  }
  if (name === "process") return unsupported(span, "Process algebra");
  if (["float32", "float64", "pointer", "resource", "any", "nothing", "ref"].includes(name))
    return unsupported(span, `A value of the type ${name}`);
  if (name === "void") return illTyped(span, "Only the result of a method can be void.");
  return new Abandoned({ ...illTyped(span, `There is no type ${name}.`).diagnostic, unknownType: name });
}

export function writtenType({ name, args }: TypeSyntax): string {
  if (name === "[]") return `${writtenType(args[0])}[]`;
  return args.length === 0 ? name : `${name}<${args.map(writtenType).join(", ")}>`;
}

export function fits(actual: Type, wanted: Type): boolean {
  if (same(actual, wanted) || actual === UNKNOWN || wanted === UNKNOWN) return true;
  if (isFraction(wanted)) return isNumber(actual);
  if (actual.kind === "int" && wanted.kind === "int") return !actual.bounds || contains(wanted, actual);
  if (actual.kind === "null") return isReference(wanted);
  if (wanted.ancestry) {
    const ancestor = asAncestor(actual, wanted);
    return ancestor ? same(ancestor, wanted) : actual.isReference === true && isRootClass(wanted);
  }
  if (actual.kind === "boolean") return wanted.kind === "resource";
  if (actual.kind === wanted.kind && ["seq", "set", "bag"].includes(actual.kind)) {
    // These elements are the same in core, so the collection needs no conversion.
    const [element] = actual.args;
    return (isReference(element) || isFraction(element)) && fits(element, wanted.args[0]);
  }
  const isSum = actual.kind === wanted.kind && (actual.kind === "option" || actual.kind === "either");
  return isSum && actual.args.every((each, i) => each.kind === "nothing" || fits(each, wanted.args[i]));
}

/** Of two types of integers: whether the first has all values of the second. */
export function contains({ bounds: outer }: Type, { bounds: inner }: Type): boolean {
  return !outer || (inner !== undefined && outer.least <= inner.least && inner.most <= outer.most);
}

/** The type that a specification has for such a value: its integers are mathematical, unless they are an array's. */
export const mathematical = (type: Type): Type => (type.bounds ? INT : type);

/** The type that both fit. */
export function common(a: Type, b: Type): Type | undefined {
  if (a.kind === "int" && b.kind === "int") return contains(a, b) ? a : contains(b, a) ? b : INT;
  if (isNumber(a) && isNumber(b)) return same(a, b) ? a : RATIONAL;
  if (fits(a, b) && (isWithin(a, b) || !fits(b, a))) return b;
  return fits(b, a) ? a : undefined;
}

/** Binds those of the type parameters in the pattern that are still open to the matching parts of the actual type. */
export function infer(pattern: Type, actual: Type, found: Map<Type, Type | undefined>): void {
  if (actual.kind === "null" || actual.kind === "nothing") return;
  if (found.has(pattern)) found.set(pattern, found.get(pattern) ?? mathematical(actual));
  else {
    const { name, args } = asAncestor(actual, pattern) ?? actual;
    if (pattern.name !== name || pattern.args.length !== args.length) return;
    for (const [i, each] of pattern.args.entries()) infer(each, args[i], found);
  }
}
