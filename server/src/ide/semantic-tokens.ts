// Colours names by what they mean, and marks ghost code. What a grammar alone colours rightly gets no token.
import type { Extent, Survey, SymbolKind } from "../frontend/editing";

export const TOKEN_TYPES = [
  ...["type", "typeParameter", "property", "function", "method", "macro", "enumMember", "parameter", "variable"],
  ...["label", "predicate", "keyword", "number", "operator"],
] as const;
export const TOKEN_MODIFIERS = ["declaration", "defaultLibrary", "ghost"] as const;

export interface SemanticToken extends Extent {
  readonly type: (typeof TOKEN_TYPES)[number];
  readonly modifiers: readonly (typeof TOKEN_MODIFIERS)[number][];
}

function typeOf(kind: SymbolKind): SemanticToken["type"] {
  return kind === "field" ? "property" : kind === "constructor" ? "enumMember" : kind === "axiom" ? "label" : kind;
}

export function semanticTokensOf(survey: Survey, file: string): SemanticToken[] {
  const occurrences = new Map(survey.occurrences(file).map((each) => [each.span.start, each]));
  return survey.lexemes(file).flatMap(({ start, end, kind, ghost }) => {
    const occurrence = occurrences.get(start);
    const entity = occurrence?.entities[0];
    if (!entity && !ghost) return [];
    const applies = {
      declaration: occurrence?.declares,
      defaultLibrary: entity && survey.files.get(entity.nameSpan.file)?.isLibrary,
      ghost,
    };
    const type = entity ? typeOf(entity.kind) : kind === "name" ? "variable" : kind;
    return { start, end, type, modifiers: TOKEN_MODIFIERS.filter((each) => applies[each]) };
  });
}
