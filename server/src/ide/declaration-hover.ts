// Describes the declaration of a name: its signature, its contract, and the comment above it.
import type { Span } from "../core/span";
import type { Entity } from "../frontend/editing";
import { type Cursor, occurrenceAt } from "./navigation";

/** The most clauses, and the most characters of each, that are shown. */
const MAX_CLAUSES = 12;
const MAX_CLAUSE_LENGTH = 300;

/** In Markdown, for the name at the cursor. `language` is the id that code is highlighted by. */
export function declarationHover(
  cursor: Cursor,
  language: string,
): { readonly span: Span; readonly markdown: string } | undefined {
  const occurrence = occurrenceAt(cursor);
  if (!occurrence) return undefined;
  const descriptions = new Set(occurrence.entities.map((each) => describe(each, language)));
  return { span: occurrence.span, markdown: [...descriptions].join("\n\n") };
}

function describe(entity: Entity, language: string): string {
  return [fenced([entity.signature, ...clausesOf(entity).map((each) => `  ${each}`)], language), ...commentOf(entity)].join(
    "\n\n",
  );
}

/** All but the signature, for places that show it anyway. */
export function documentationOf(entity: Entity, language: string): string | undefined {
  const clauses = clausesOf(entity);
  return [...commentOf(entity), ...(clauses.length > 0 ? [fenced(clauses, language)] : [])].join("\n\n") || undefined;
}

function clausesOf({ contract = [] }: Entity): string[] {
  const shown = contract.slice(0, MAX_CLAUSES);
  const lines = shown.map((each) => (each.length > MAX_CLAUSE_LENGTH ? `${each.slice(0, MAX_CLAUSE_LENGTH)} ...` : each));
  return shown.length < contract.length ? [...lines, "..."] : lines;
}

/** Comments are plain text, in which `a * b` or `i < n` is no markup. Only code in backquotes is left as it is. */
function commentOf({ comment }: Entity): string[] {
  return comment ? [comment.replace(/`[^`\n]+`|[\\`*_[\]<>#&~|]/g, (found) => (found.length > 1 ? found : `\\${found}`))] : [];
}

function fenced(lines: readonly string[], language: string): string {
  return ["```" + language, ...lines, "```"].join("\n");
}
