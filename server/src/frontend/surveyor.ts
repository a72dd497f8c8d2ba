// The editor's view of a language that declares and resolves through scopes.ts. The language's own checker walks the mended text.
import { remember } from "../core/maps";
import type { Assistant, Entity, Extent, Lexeme, Snippet, Suggestions, Survey } from "./editing";
import type { Host } from "./language";
import { Lexed } from "./lexed";
import type { Concrete } from "./parsing/concrete";
import type { Grammar } from "./parsing/grammar";
import { loaderOf, type Syntax } from "./parsing/pieces";
import { followers, HOLE } from "./parsing/recovery";
import { sectionsOf } from "./parsing/sections";
import { isTooLarge } from "./problems";
import { ScopeIndex } from "./scope-index";
import type { Sources } from "./sources";
import { IndexedSurvey } from "./survey";
import type { Token } from "./tokens";

/** Where the grammar allows the first of the words, each that it allows is offered. */
export interface Keywords {
  /** With spaces between them. */
  readonly words: string;
  /** After an operand, a word on the same line goes on with the expression, and one on a new line starts something else. */
  readonly role?: "infix" | "start";
}

/** What a survey must be told about a language. */
export interface Dialect {
  /** Undefined for punctuation. */
  lexemeKind(token: Token): Lexeme["kind"] | undefined;
  /** The part of the node, if any, that serves only the proof. */
  ghostIn(node: Concrete): Extent | undefined;
  /** The types of the nodes that can be folded away. Those of the type `import` are folded together. */
  readonly folds: readonly string[];
  /** In the order in which they are offered. */
  readonly keywords: readonly Keywords[];
  /** One is offered where the keyword `beside` is, or by default its label. Of two with one label, the first. */
  readonly snippets: readonly (Snippet & { readonly beside?: string })[];
  /** Why the entity cannot have this name whatever else is declared, as a sentence. */
  misnaming(entity: Entity, name: string): string | undefined;
  /** Whether the entity under the new name could not stand beside another whose scope meets its own. Renaming also tries the new name out. */
  wouldClash(entity: Entity, name: string, other: Entity): boolean;
}

/** Checks the program so as to fill the index. It may skip each declaration that the index does not ask for. */
export type Resolve<Declaration> = (sources: Sources<Declaration>, index: ScopeIndex) => void;

/** `resolver` is asked once for a series of programs, so what it gives may remember its results. */
export function surveyor<Declaration extends object>(
  syntax: Syntax<Declaration>,
  dialect: Dialect,
  resolver: () => Resolve<Declaration>,
  { grammar, host }: { readonly grammar: Grammar; readonly host: Host },
): Omit<Assistant, "format" | "write"> {
  const [loader, resolve] = [loaderOf(syntax, grammar, host, "mended"), resolver()];
  const nothing = { problem: "only this file is asked for" };
  const alone = loaderOf(syntax, grammar, { root: host.root, read: () => nothing }, "mended");
  const tokensOf = new WeakMap<object, Lexed>();
  /** Requests come in runs on one program. */
  let latest: IndexedSurvey | undefined;

  const lex = (text: string) => new Lexed(syntax.lexicon, isTooLarge(text) ? "" : text);

  function surveyOf(sources: Sources<Declaration>, check: Resolve<Declaration>): IndexedSurvey {
    return new IndexedSurvey(sources.files, {
      host,
      dialect,
      // The outlines of a file are one object for as long as its text stays the same.
      lex: ({ text, outlines }) => remember(tokensOf, outlines, () => lex(text)),
      resolve(caret) {
        const index = new ScopeIndex(caret);
        check(sources, index);
        return index;
      },
    });
  }

  function suggestions(file: string, text: string, offset: number): Suggestions {
    const lexed = lex(text);
    const near = lexed.around(offset, offset).filter(({ start, end }) => start <= offset && offset <= end);
    const typed = near.find(({ kind }) => kind !== "symbol");
    const word = { start: typed?.start ?? offset, end: typed?.end ?? offset };
    const none = { word, entities: [], keywords: [], snippets: [] };
    if (typed?.kind === "number" || typed?.kind === "path" || lexed.isInTrivia(offset) || isTooLarge(text)) return none;

    const from = syntax.cut(text).findLast(({ start }) => start < word.start)?.start ?? 0;
    const sections = sectionsOf(text.slice(from, word.start), syntax.sectioning);
    const groups = dialect.keywords.map(({ words, role }) => ({ words: words.split(" "), role }));
    const symbols = new Set([syntax.leaves[0], ...groups.flatMap(({ words }) => words)]);
    const fitting = followers(grammar, syntax, sections[sections.length - 1].text, [...symbols]);
    const possible = groups.filter(({ words }) => fitting.includes(words[0]));
    const startsLine = /[\r\n]/.test(text.slice(lexed.endBefore(word.start), word.start));
    const goesOn = !startsLine && possible.some(({ role }) => role === "infix");
    const likely = possible.filter(({ role }) => role !== (goesOn ? "start" : "infix"));
    const keywords = [...new Set(likely.flatMap(({ words }) => words))].filter((each) => fitting.includes(each));
    const offered = dialect.snippets.filter(({ label, beside = label }) => keywords.includes(beside));
    const snippets = offered.filter((each) => offered.find(({ label }) => label === each.label) === each);
    if (goesOn || !fitting.includes(syntax.leaves[0])) return { ...none, keywords, snippets };

    const withHole = loader.load(file, `${text.slice(0, word.start)}${HOLE}${text.slice(word.end)}`);
    const { entities, words } = surveyOf(withHole, resolve).offers(file, word.start + 1);
    return { word, entities, keywords: [...new Set([...keywords, ...words])], snippets };
  }

  return {
    survey(file: string, text: string): Survey {
      const sources = loader.load(file, text);
      if (!latest?.isOf(sources.texts)) latest = surveyOf(sources, resolve);
      return latest;
    },
    suggestions,
    entities: (file, text) => surveyOf(alone.load(file, text), resolver()).files.get(file)?.entities ?? [],
    enclosing(text, offset) {
      const piece = isTooLarge(text) ? undefined : syntax.cut(text).findLast(({ start }) => start <= offset);
      if (!piece) return [];
      const extents = grammar.enclosing(piece.text, offset - piece.start);
      return extents.map(({ start, end }) => ({ start: piece.start + start, end: piece.start + end }));
    },
    dispose() {
      for (const each of [loader, alone, grammar]) each.dispose();
    },
  };
}
