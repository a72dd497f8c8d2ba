// The nearest names to one that means nothing.
import distance from "leven";
import type { Span } from "../core/span";
import type { Assistant, Replacement } from "../frontend/editing";

const MOST_GUESSES = 5;
const MOST_DISTANCE = 3;

/** Of the words that may be written at the start of the span, those close to the one that is. The closest come first. */
export function respellings(assistant: Assistant, text: string, { file, start }: Span): Replacement[] {
  const { word, entities, keywords } = assistant.suggestions(file, text, start);
  const written = text.slice(word.start, word.end);
  const names = new Set([...entities.map(({ name }) => name), ...keywords]);
  if (written === "" || names.has(written)) return [];
  // A name must keep something of the one that was written, or every letter would be near to every other.
  const allowed = Math.min(MOST_DISTANCE, Math.ceil(written.length / 3), written.length - 1);
  return [...names]
    .filter((name) => Math.abs(name.length - written.length) <= allowed)
    .map((name) => ({ name, away: distance(name.toLowerCase(), written.toLowerCase()) }))
    .filter(({ away }) => away <= allowed)
    .sort((a, b) => a.away - b.away)
    .slice(0, MOST_GUESSES)
    .map(({ name }) => ({ ...word, text: name }));
}
