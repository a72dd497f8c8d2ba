// HTML from templates. Whatever is put into one is text, unless it came from a template itself.
import { harmless } from "../../ide/harmless";

export class Markup {
  constructor(readonly source: string) {}
}

type Part = Markup | string | number | false | undefined | readonly Part[];

function render(part: Part): string {
  if (part instanceof Markup) return part.source;
  if (part === false || part === undefined) return "";
  if (typeof part === "object") return part.map(render).join("");
  return String(part)
    .replace(/[^\t\n]+/g, harmless)
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Not named `html`, since Prettier would then lay the templates out, and white space counts in source text. */
export function markup(template: TemplateStringsArray, ...parts: readonly Part[]): Markup {
  return new Markup(template.map((literal, index) => literal + render(parts[index])).join(""));
}
