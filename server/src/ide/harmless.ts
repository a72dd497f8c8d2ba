// A program's text is shown, and must not be able to steer the terminal or the editor that shows it.

/** Control characters, line separators, and the marks that reorder text. */
const UNSAFE = /[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

/** The escapes are also valid in a JSON string. */
export function harmless(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Keeps line breaks and tabs. */
export function harmlessLines(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/[^\n\t]+/g, harmless);
}
