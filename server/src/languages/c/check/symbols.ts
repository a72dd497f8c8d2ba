// What the translation units of a program share: its functions, globals, structs and logic, and their names in the IR.
import { createHash } from "node:crypto";
import { basename } from "node:path";
import type { Diagnostic } from "../../../core/diagnostics";
import { encoding } from "../../../core/origin";
import type { Span } from "../../../core/span";
import type { Expansion } from "../../../frontend/problems";
import type { Expr, Variable } from "../../../ir/tree";
import { vectorOf } from "../../../ir/types";
import { quote } from "../../../ir/work";
import type { ParsedProgram } from "../syntax";
import type {
  Contract,
  FunctionDefinition,
  Inductive,
  Initializer,
  Lemma,
  LogicDefinition,
  Named,
  StringLiteral,
  TopLevel,
  WrittenType,
} from "../syntax/tree";
import type { Heading } from "./headings";
import { type Scope, Unit } from "./scope";
import { C_CHAR, type Component, type CType, type FunctionType, type StructDefinition } from "./types";

export interface GlobalSymbol extends Named {
  readonly kind: "global";
  readonly id: string;
  readonly isExported: boolean;
  readonly isGhost: boolean;
  type: CType;
  nameSpan: Span;
  isDefined: boolean;
  initializer?: { readonly scope: Scope; readonly written: Initializer };
  value?: Expr;
  problem?: Diagnostic;
}

/** One declaration of a function. */
export interface Prototype extends Named {
  readonly scope: Scope;
  readonly span: Span;
  readonly type: FunctionType;
  readonly contract?: Contract;
}

export interface FunctionSymbol {
  readonly kind: "function";
  readonly name: string;
  readonly isExported: boolean;
  readonly isGhost: boolean;
  /** Declared in a header of Krait's. */
  readonly isLibrary: boolean;
  /** The declaration that says most: the definition, if there is one. */
  prototype?: Prototype;
  specified?: Prototype;
  definition?: FunctionDefinition;
  noreturn: boolean;
  problem?: Diagnostic;
  id?: string;
  heading?: Heading;
}

export interface LogicSymbol {
  readonly kind: "logic";
  readonly node: LogicDefinition | Inductive;
  /** One for each unit that declares it. */
  readonly scopes: Scope[];
  readonly parameters: readonly Component[];
  readonly result: CType;
  /** Those of its `axiomatic`. */
  readonly axioms: readonly LemmaSymbol[];
  id?: string;
}

export interface LemmaSymbol {
  readonly node: Lemma;
  readonly scope: Scope;
}

export type Callable = FunctionSymbol | LogicSymbol;

/** Hands out names that differ. */
class Namespace {
  private readonly taken = new Set<string>();

  claim(name: string, fuller = name): string {
    let unique = this.taken.has(name) ? fuller : name;
    for (let count = 2; this.taken.has(unique); count++) unique = `${fuller}@${count}`;
    this.taken.add(unique);
    return unique;
  }

  release(name: string): void {
    this.taken.delete(name);
  }
}

export const inFile = ({ name, nameSpan }: Named): string => `${name}@${basename(nameSpan.file)}`;

export class Symbols {
  /** The unit of library/c/implicit.h. */
  readonly implicit = new Unit();
  /** By name, the user's functions and all variables that have external linkage. */
  readonly externals = new Map<string, GlobalSymbol | FunctionSymbol>();
  /** By name, the functions of Krait's headers, and their instances. */
  readonly library = new Map<string, FunctionSymbol>();
  readonly functions: FunctionSymbol[] = [];
  /** By `id`. */
  readonly globals = new Map<string, GlobalSymbol>();
  /** The string literals, by the names of their constants. */
  readonly strings = new Map<string, { readonly variable: Variable; readonly bytes: readonly number[] }>();
  readonly structs: StructDefinition[] = [];
  /** The structs that files may share, by tag or `typedef`, and the units that have defined each. */
  readonly sharedStructs = new Map<string, { readonly struct: StructDefinition; readonly definers: Set<Unit> }>();
  /** A struct or an enum is defined once, however many declarators it has. */
  readonly defined = new Map<WrittenType, CType>();
  readonly logic: LogicSymbol[] = [];
  readonly lemmas: LemmaSymbol[] = [];
  readonly memberNames = new Namespace();
  readonly globalNames = new Namespace();
  readonly structNames = new Namespace();
  /** Only then does it matter what sets `errno`. */
  readonly mentionsErrno: boolean;
  /** A function declares something that bears on the check of those after it, so none can be checked again alone. */
  isEntangled = false;
  /** The nodes that the tasks before the `latest` have made by repeating terms. */
  expanded = 0;
  latest?: Expansion;

  constructor(public parsed: ParsedProgram) {
    this.mentionsErrno = mentionsErrno(parsed);
  }

  quote(span: Span): string {
    return quote(this.parsed.texts, this.parsed.relocation.span(span));
  }

  isLibrary({ file }: Span): boolean {
    return this.parsed.library.has(file);
  }

  /** The user's body or contract comes before the library's function of that name, and that before a bare prototype. */
  resolve(symbol: FunctionSymbol): FunctionSymbol {
    const own = symbol.isLibrary ? this.externals.get(symbol.name) : symbol;
    if (own?.kind !== "function") return symbol;
    const isDescribed = !own.isExported || (own.definition ?? own.specified ?? own.problem);
    return isDescribed ? own : (this.library.get(symbol.name) ?? own);
  }

  /** Equal literals are one constant, as gcc has them. */
  string({ bytes, span }: StringLiteral): Variable {
    const text = Buffer.from(bytes);
    const name = `string:${createHash("sha256").update(text).digest("hex").slice(0, 16)}`;
    const type = vectorOf(C_CHAR.ir, BigInt(bytes.length + 1));
    const variable: Variable = { name, type, span, origin: encoding(JSON.stringify(text.toString())), isConstant: true };
    this.strings.set(name, { variable, bytes });
    return variable;
  }
}

export function mentionsErrno({ texts, library, units }: ParsedProgram): boolean {
  const isIn = (node: TopLevel): boolean =>
    node.kind === "ghost" ? node.declarations.some(isIn) : node.kind === "function" && node.mentions.has("errno");
  return (
    [...texts].some(([file, text]) => !library.has(file) && /\berrno\b(?!\.h)/.test(text)) ||
    units.some(({ declarations }) => declarations.some(isIn))
  );
}
