// What a name can mean in Viper, and which names the editor offers at each kind of place.
import type { Variable, Wand } from "../../../core/expressions";
import { type Origin, written } from "../../../core/origin";
import type { Declared, Scope, Wanted } from "../../../frontend/scopes";
import type { Macro, Name } from "../syntax/tree";
import type { DomainFunctionSignature, Owner, Signature } from "./globals";

export type Role = "parameter" | "result" | "local" | "bound";
export type Local = { readonly role: Role; readonly variable: Variable } | { readonly role: "wand"; readonly wand?: Wand };

export type Meaning =
  /** `owner` is the top-level declaration that it is, or is part of. */
  | { readonly kind: "global"; readonly signature: Signature; readonly owner: Owner }
  /** A destructor or discriminator. Different ADTs may use the same name. */
  | { readonly kind: "selector"; readonly signature: DomainFunctionSignature; readonly owner: Owner }
  | { readonly kind: "macro"; readonly macro: Macro }
  | { readonly kind: "local"; readonly text: string; readonly local: Local }
  | { readonly kind: "label"; readonly text: string }
  | { readonly kind: "typeParameter" }
  | { readonly kind: "macroParameter" }
  /** Nothing can refer to it. */
  | { readonly kind: "inert" };

export type Named<Kind extends Meaning["kind"]> = Declared<Extract<Meaning, { kind: Kind }>>;

export function ofKind<Kind extends Meaning["kind"]>(kind: Kind, all: readonly Declared<Meaning>[]): Named<Kind>[] {
  return all.filter((each): each is Named<Kind> => each.meaning.kind === kind);
}

export function lookup<Kind extends Meaning["kind"]>(scope: Scope<Meaning>, kind: Kind, text: string): Named<Kind>[] {
  const found = scope.lookup(text, (meaning) => meaning.kind === kind);
  return ofKind(kind, found);
}

export const shown = ({ text, spelling = text }: Pick<Name, "text" | "spelling">): string => spelling;

export function isGlobal(meaning: Meaning, ...kinds: readonly Signature["kind"][]): boolean {
  return meaning.kind === "global" && kinds.includes(meaning.signature.kind);
}

function isMacro(meaning: Meaning, isStatement: boolean): boolean {
  return meaning.kind === "macroParameter" || (meaning.kind === "macro" && (meaning.macro.body.kind === "block") === isStatement);
}

const operand: Wanted<Meaning> = (each) =>
  each.kind === "local" || isGlobal(each, "function", "domainFunction", "predicate") || isMacro(each, false);

export const OFFERS = {
  operand,
  assigned: (each) => operand(each) || isGlobal(each, "method"),
  statement: (each) => each.kind === "local" || isGlobal(each, "method", "function", "domainFunction") || isMacro(each, true),
  predicate: (each) => isGlobal(each, "predicate") || isMacro(each, false),
  field: (each) => isGlobal(each, "field"),
  type: (each) => each.kind === "typeParameter" || isGlobal(each, "domain"),
  label: (each) => each.kind === "label",
} satisfies Record<string, Wanted<Meaning>>;

/** The origin of a label's use, if a macro has renamed the label. */
export function respelled({ spelling }: Name, keyword = ""): Origin | undefined {
  return spelling === undefined ? undefined : written(keyword + spelling);
}
