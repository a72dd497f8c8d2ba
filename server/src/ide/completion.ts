// What the editor offers at the cursor, most likely first.
import type { Suggestions, SymbolKind } from "../frontend/editing";
import { documentationOf } from "./declaration-hover";

export interface Completion {
  readonly label: string;
  readonly kind: SymbolKind | "keyword" | "snippet";
  readonly detail?: string;
  /** In Markdown. */
  readonly documentation?: string;
  /** What is inserted, if not the label. */
  readonly snippet?: string;
}

/** The editor narrows the list down by the word, which an item then replaces. */
export function completionsOf({ entities, keywords, snippets }: Suggestions, language: string): Completion[] {
  const locals = entities.filter(({ scope }) => scope).reverse();
  const named = new Map<string, Completion>();
  for (const entity of [...locals, ...entities.filter(({ scope }) => !scope)]) {
    const { name, kind, signature } = entity;
    if (!named.has(name))
      named.set(name, { label: name, kind, detail: signature, documentation: documentationOf(entity, language) });
  }
  return [
    ...named.values(),
    ...keywords.map((label): Completion => ({ label, kind: "keyword" })),
    ...snippets.map(({ label, body }): Completion => ({ label, kind: "snippet", detail: preview(body), snippet: body })),
  ];
}

function preview(snippet: string): string {
  return snippet.replace(/\$\{\d+:([^}]*)\}|\$\d+/g, (_, placeholder?: string) => placeholder ?? "...").replace(/\s+/g, " ");
}
