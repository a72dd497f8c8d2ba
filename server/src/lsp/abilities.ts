// What a client can take. One that describes a feature is held to its description; one that says nothing of it gets all there is.
import { type ClientCapabilities, type Diagnostic, type MarkupContent, MarkupKind } from "vscode-languageserver";
import { harmlessLines } from "../ide/harmless";

/** In Markdown, unless the client lists the formats that it takes and that is not among them. */
export function markup(markdown: string, formats: readonly MarkupKind[] = [MarkupKind.Markdown]): MarkupContent {
  return formats.includes(MarkupKind.Markdown)
    ? { kind: MarkupKind.Markdown, value: harmlessLines(markdown) }
    : { kind: MarkupKind.PlainText, value: harmlessLines(plainText(markdown)) };
}

/** Undoes the Markdown that Krait writes: fences, code, escapes, links and bold type. */
function plainText(markdown: string): string {
  const marks =
    /^```\w*\n(?<block>[^]*?)\n```$|(?<ticks>`+)(?<code>.+?)\k<ticks>|\\(?<sign>[^\w\s])|\[(?<label>[^\]\n]*)\]\(\S*\)|\*\*/gm;
  return markdown.replace(marks, "$<block>$<code>$<sign>$<label>");
}

/** Related places go into the message for a client that does not show them. */
export function fitted(diagnostic: Diagnostic, { textDocument }: ClientCapabilities): Diagnostic {
  const ability = textDocument?.publishDiagnostics;
  if (!ability) return diagnostic;
  const tags = ability.tagSupport && diagnostic.tags?.filter((tag) => ability.tagSupport?.valueSet.includes(tag));
  if (ability.relatedInformation || typeof diagnostic.message !== "string") return { ...diagnostic, tags };
  const notes = (diagnostic.relatedInformation ?? []).map(
    ({ location: { uri, range }, message }) => `${uri.slice(uri.lastIndexOf("/") + 1)}:${range.start.line + 1}: ${message}`,
  );
  return { ...diagnostic, tags, relatedInformation: undefined, message: [diagnostic.message, ...notes].join("\n") };
}
