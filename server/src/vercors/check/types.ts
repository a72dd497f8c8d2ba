// The types that PVL's text stands for, and which values fit where.
import { Abandoned, counted } from "../../frontend/problems";
import { illTyped, unsupported } from "../../ir/problems";
import { BOOLEAN, isFraction, isNumber, isWithin, opaque, RATIONAL, same, type Type, typeOf } from "../../ir/types";
import type { TypeSyntax } from "../syntax/tree";
import type { Context, Meaning } from "./context";

/** Of what has an error. It fits everywhere, so that the names after the error are still resolved. */
export const UNKNOWN = opaque("?");

export const isUnknown = (type: Type): boolean => type === UNKNOWN || type.args.some(isUnknown);

const PLAIN = ["int", "boolean", "frac", "zfrac", "rational"] as const;
const UNARY = ["seq", "set", "bag", "option"] as const;
const BINARY = ["map", "either", "tuple"] as const;

export const isType = ({ kind }: Meaning): boolean => kind === "owner" || kind === "typeParameter";

export function resolveType(context: Pick<Context, "scope" | "work">, syntax: TypeSyntax, wanted = isType): Type {
  const args = syntax.args.map((each) => resolveType(context, each, wanted));
  const name = { text: syntax.name, span: { ...syntax.span, end: syntax.span.start + syntax.name.length } };
  const meaning = syntax.isNamed ? context.scope.resolve(name, wanted)?.meaning : undefined;
  const type = typeNamed(syntax, meaning, args);
  if (!(type instanceof Abandoned) && !isUnknown(type)) return type;
  context.work.fail(type instanceof Abandoned ? type.diagnostic : undefined);
  return UNKNOWN;
}

function typeNamed({ name, span }: TypeSyntax, meaning: Meaning | undefined, args: Type[]): Type | Abandoned {
  const taking = (count: number, type: Type) =>
    args.length === count ? type : illTyped(span, `${name} takes ${counted(count, "type argument")}, but has ${args.length}.`);
  if (meaning?.kind === "typeParameter") return taking(0, meaning.type);
  if (meaning?.kind === "owner")
    return meaning.type === UNKNOWN ? UNKNOWN : taking(meaning.type.args.length, { ...meaning.type, args });
  if (name === "[]") return typeOf("array", ...args);
  if (name === "bool") return BOOLEAN;
  if (name === "string" || name === "char") return opaque(name);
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
  if (actual.kind === "null") return wanted.kind === "class" || wanted.kind === "array";
  if (actual.kind === "boolean") return wanted.kind === "resource";
  if (actual.kind === wanted.kind && ["seq", "set", "bag"].includes(actual.kind)) {
    // These elements are the same in core, so the collection needs no conversion.
    const [element] = actual.args;
    return (element.kind === "null" || isFraction(element)) && fits(element, wanted.args[0]);
  }
  const isSum = actual.kind === wanted.kind && (actual.kind === "option" || actual.kind === "either");
  return isSum && actual.args.every((each, i) => each.kind === "nothing" || fits(each, wanted.args[i]));
}

/** The type that both fit. */
export function common(a: Type, b: Type): Type | undefined {
  if (isNumber(a) && isNumber(b)) return same(a, b) ? a : RATIONAL;
  if (fits(a, b) && (isWithin(a, b) || !fits(b, a))) return b;
  return fits(b, a) ? a : undefined;
}

/** Binds those of the type parameters in the pattern that are still open to the matching parts of the actual type. */
export function infer(pattern: Type, actual: Type, found: Map<Type, Type | undefined>): void {
  if (actual.kind === "null" || actual.kind === "nothing") return;
  if (found.has(pattern)) found.set(pattern, found.get(pattern) ?? actual);
  else if (pattern.name === actual.name && pattern.args.length === actual.args.length) {
    for (const [i, each] of pattern.args.entries()) infer(each, actual.args[i], found);
  }
}
