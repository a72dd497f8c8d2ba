// What a language tells the editor features. All of it is to be had from text that does not parse, except for formatting.
import type { Program } from "../core/program";
import type { Repair } from "../results/repair";
import type { Span } from "../core/span";

export type Extent = Pick<Span, "start" | "end">;

export type SymbolKind =
  | "type"
  | "field"
  | "predicate"
  | "function"
  | "method"
  | "macro"
  | "constructor"
  | "axiom"
  | "typeParameter"
  | "parameter"
  | "variable"
  | "label";

/** Something that the program gives a name to. */
export interface Entity {
  readonly name: string;
  readonly kind: SymbolKind;
  readonly nameSpan: Span;
  /** The whole declaration. */
  readonly span: Span;
  /** On one line, in the language's syntax. It holds the name and then the text of each parameter. */
  readonly signature: string;
  /** Absent if it is used without parentheses. */
  readonly parameters?: readonly string[];
  /** The clauses, as they are written. */
  readonly contract?: readonly string[];
  /** The comment above it, without its delimiters. */
  readonly comment?: string;
  /** The declaration that it is written in. */
  readonly container?: Entity;
  /** Where in its file it can be named. Absent if that is the whole program. */
  readonly scope?: Extent;
}

/** A name in the text, where it is declared or used. */
export interface Occurrence {
  readonly span: Span;
  /** At least one. A name in a macro's body has one for each thing that it means at some use. */
  readonly entities: readonly Entity[];
  readonly declares: boolean;
  /** Text that stands before the entity's name in the same word. */
  readonly prefix?: string;
}

/** A word, number or operator. */
export interface Lexeme extends Extent {
  readonly kind: "name" | "type" | "keyword" | "number" | "operator";
  /** It serves only the proof, and would not run. */
  readonly ghost: boolean;
}

export interface Region extends Extent {
  readonly kind: "code" | "comment" | "imports";
}

/** In the snippet syntax that editors share: `${1:placeholder}`, and `$0` for where the cursor ends. */
export interface Snippet {
  readonly label: string;
  readonly body: string;
}

/** What may be written at a place. */
export interface Suggestions {
  /** The word that is being typed. */
  readonly word: Extent;
  readonly entities: readonly Entity[];
  readonly keywords: readonly string[];
  readonly snippets: readonly Snippet[];
}

export interface FileSurvey {
  readonly text: string;
  /** It is part of Krait, and is not to be edited. */
  readonly isLibrary: boolean;
  /** In the order of the text. */
  readonly entities: readonly Entity[];
  readonly imports: readonly { readonly span: Span; readonly file: string }[];
  readonly regions: readonly Region[];
}

/** The names of one program. */
export interface Survey {
  /** The file that was asked for, and then all that it imports. */
  readonly files: ReadonlyMap<string, FileSurvey>;
  /** In the order of the text. Names that mean nothing are left out. */
  occurrences(file: string): readonly Occurrence[];
  /** The first of them that touches the offset. It costs less than all, but its entities may be other objects than theirs. */
  occurrenceAt(file: string, offset: number): Occurrence | undefined;
  lexemes(file: string): readonly Lexeme[];
  /** The innermost call that has the offset among its arguments, and which of them it is in, from 0. */
  callAt(file: string, offset: number): { readonly callee: Entity; readonly argument: number } | undefined;
  /** Why the entity cannot have this name instead, as a sentence. */
  objection(entity: Entity, name: string): string | undefined;
}

export interface Replacement extends Extent {
  readonly text: string;
}

export interface FormatOptions {
  readonly tabSize: number;
  readonly insertSpaces: boolean;
}

/** `unsafe`: the new layout would have been read differently, so it was dropped. */
export type Formatting = { readonly replacements: readonly Replacement[] } | { readonly refusal: "syntax" | "unsafe" };

/** A file that is to be repaired. `text` has its own line endings; the rest is from its analysis. */
export interface Draft {
  readonly file: string;
  readonly text: string;
  readonly program: Program;
  readonly sources: ReadonlyMap<string, string>;
}

/** A repair as text. */
export interface Writing {
  /** In the order of the text. Each replaces nothing. */
  readonly additions: readonly Replacement[];
  /** Each new statement, clause and `unfolding`, on one line. */
  readonly phrases: readonly string[];
}

/** One serves any number of files. */
export interface Assistant {
  survey(file: string, text: string): Survey;
  suggestions(file: string, text: string, offset: number): Suggestions;
  /** The declarations of this one file. */
  entities(file: string, text: string): readonly Entity[];
  /** The syntactic units around the offset, from the inside out. */
  enclosing(text: string, offset: number): Extent[];
  format(text: string, options: FormatOptions): Formatting;
  /** With `ownWords` it uses the program's macros. Undefined if the repair cannot be written by adding text to this file. */
  write(draft: Draft, repair: Repair, ownWords: boolean): Writing | undefined;
  dispose(): void;
}

/** The replacements must be in the order of the text, and must not overlap. */
export function applyReplacements(text: string, replacements: readonly Replacement[]): string {
  const parts = replacements.map((each, i) => text.slice(i === 0 ? 0 : replacements[i - 1].end, each.start) + each.text);
  return parts.join("") + text.slice(replacements.at(-1)?.end ?? 0);
}

/** A cursor at either end counts. */
export function touches({ start, end }: Extent, offset: number): boolean {
  return start <= offset && offset <= end;
}
