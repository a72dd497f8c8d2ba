// The results of the editor features in the terms of the protocol.
import * as lsp from "vscode-languageserver";
import type { Completion } from "../ide/completion";
import type { Lines } from "../ide/lines";
import { type SemanticToken, TOKEN_MODIFIERS, TOKEN_TYPES } from "../ide/semantic-tokens";
import type { SignatureHelp } from "../ide/signature-help";
import type { OutlineItem } from "../ide/symbols";
import type { Extent, Replacement, SymbolKind } from "../frontend/editing";
import { markup } from "./abilities";

const KINDS: Readonly<Record<SymbolKind, readonly [lsp.SymbolKind, lsp.CompletionItemKind]>> = {
  type: [lsp.SymbolKind.Class, lsp.CompletionItemKind.Class],
  field: [lsp.SymbolKind.Field, lsp.CompletionItemKind.Field],
  predicate: [lsp.SymbolKind.Interface, lsp.CompletionItemKind.Interface],
  function: [lsp.SymbolKind.Function, lsp.CompletionItemKind.Function],
  method: [lsp.SymbolKind.Method, lsp.CompletionItemKind.Method],
  macro: [lsp.SymbolKind.Constant, lsp.CompletionItemKind.Constant],
  constructor: [lsp.SymbolKind.Constructor, lsp.CompletionItemKind.Constructor],
  axiom: [lsp.SymbolKind.Boolean, lsp.CompletionItemKind.Value],
  typeParameter: [lsp.SymbolKind.TypeParameter, lsp.CompletionItemKind.TypeParameter],
  parameter: [lsp.SymbolKind.Variable, lsp.CompletionItemKind.Variable],
  variable: [lsp.SymbolKind.Variable, lsp.CompletionItemKind.Variable],
  label: [lsp.SymbolKind.Key, lsp.CompletionItemKind.Reference],
};

export const symbolKind = (kind: SymbolKind): lsp.SymbolKind => KINDS[kind][0];

export function rangeOf(lines: Lines, { start, end }: Extent): lsp.Range {
  return { start: lines.positionAt(start), end: lines.positionAt(end) };
}

export function textEdits(lines: Lines, replacements: readonly Replacement[]): lsp.TextEdit[] {
  return replacements.map((each) => ({ range: rangeOf(lines, each), newText: each.text }));
}

export function completionItem(
  { label, kind, detail, documentation, snippet }: Completion,
  rank: number,
  range: lsp.Range,
  formats?: readonly lsp.MarkupKind[],
): lsp.CompletionItem {
  return {
    label,
    kind:
      kind === "keyword" ? lsp.CompletionItemKind.Keyword : kind === "snippet" ? lsp.CompletionItemKind.Snippet : KINDS[kind][1],
    detail,
    documentation: documentation && markup(documentation, formats),
    sortText: String(rank).padStart(6, "0"),
    textEdit: { range, newText: snippet ?? label },
    insertTextFormat: snippet === undefined ? undefined : lsp.InsertTextFormat.Snippet,
  };
}

export function signatureHelp(
  { signature, parameters, active, documentation }: SignatureHelp,
  ability?: lsp.SignatureHelpClientCapabilities,
): lsp.SignatureHelp {
  const { parameterInformation, documentationFormat } = ability?.signatureInformation ?? {};
  const takesOffsets = !ability || parameterInformation?.labelOffsetSupport;
  const places = parameters.map(({ start, end }): lsp.ParameterInformation => ({
    label: takesOffsets ? [start, end] : signature.slice(start, end),
  }));
  const signatures = [
    { label: signature, parameters: places, documentation: documentation && markup(documentation, documentationFormat) },
  ];
  return { signatures, activeSignature: 0, activeParameter: active };
}

export function documentSymbol(lines: Lines, { entity, children }: OutlineItem): lsp.DocumentSymbol {
  const { name, kind, signature, span, nameSpan } = entity;
  return {
    name,
    detail: /[([:].*/.exec(signature)?.[0].replace(/^: /, ""),
    kind: symbolKind(kind),
    range: rangeOf(lines, span),
    selectionRange: rangeOf(lines, nameSpan),
    children: children.map((each) => documentSymbol(lines, each)),
  };
}

export function flatSymbols(
  uri: string,
  symbols: readonly lsp.DocumentSymbol[],
  containerName?: string,
): lsp.SymbolInformation[] {
  return symbols.flatMap(({ name, kind, range, children = [] }) => [
    { name, kind, location: { uri, range }, containerName },
    ...flatSymbols(uri, children, name),
  ]);
}

/** `steps` go from the inside out, and are not empty. */
export function selectionRange(lines: Lines, [innermost, ...outer]: readonly Extent[]): lsp.SelectionRange {
  return { range: rangeOf(lines, innermost), parent: outer.length > 0 ? selectionRange(lines, outer) : undefined };
}

export function semanticTokens(lines: Lines, tokens: readonly SemanticToken[]): lsp.SemanticTokens {
  const builder = new lsp.SemanticTokensBuilder();
  for (const { start, end, type, modifiers } of tokens) {
    const { line, character } = lines.positionAt(start);
    const bits = modifiers.reduce((sum, each) => sum | (1 << TOKEN_MODIFIERS.indexOf(each)), 0);
    builder.push(line, character, end - start, TOKEN_TYPES.indexOf(type), bits);
  }
  return { data: builder.build().data };
}
