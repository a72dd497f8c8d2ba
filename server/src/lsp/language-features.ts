// Answers the requests that any language server has, from the text as it is now and without waiting for a verification.
import { type Connection, LSPErrorCodes, ResponseError, type ServerCapabilities } from "vscode-languageserver";
import type { ClientCapabilities, Location, Position, TextDocumentIdentifier } from "vscode-languageserver";
import type { Span } from "../core/span";
import { completionsOf } from "../ide/completion";
import { Lines, SourceLines } from "../ide/lines";
import { type Cursor, definitionsAt, occurrenceAt, referencesAt } from "../ide/navigation";
import { foldsOf, selectionsAt } from "../ide/ranges";
import { rename, renameTarget } from "../ide/rename";
import { semanticTokensOf, TOKEN_MODIFIERS, TOKEN_TYPES } from "../ide/semantic-tokens";
import { signatureAt } from "../ide/signature-help";
import { outlineOf, searchSymbols } from "../ide/symbols";
import type { Assistant, Survey } from "../frontend/editing";
import * as convert from "./conversions";
import type { OpenDocument } from "./document";
import type { Programs } from "./programs";
import { fileOf } from "./workspace";

export const LANGUAGE_CAPABILITIES: ServerCapabilities = {
  completionProvider: { triggerCharacters: ["."] },
  signatureHelpProvider: { triggerCharacters: ["(", ","], retriggerCharacters: [")"] },
  definitionProvider: true,
  referencesProvider: true,
  documentHighlightProvider: true,
  documentSymbolProvider: true,
  workspaceSymbolProvider: true,
  foldingRangeProvider: true,
  selectionRangeProvider: true,
  semanticTokensProvider: { legend: { tokenTypes: [...TOKEN_TYPES], tokenModifiers: [...TOKEN_MODIFIERS] }, full: true },
  documentFormattingProvider: true,
};

/** What a request about an open document is answered from. */
export interface Asked extends Cursor {
  readonly document: OpenDocument;
  readonly assistant: Assistant;
  readonly text: string;
  readonly lines: Lines;
}

interface Params {
  readonly textDocument: TextDocumentIdentifier;
  readonly position?: Position;
}

/** Undefined if the document is not open. With no position, the cursor is at its start. */
export async function ask(programs: Programs, { textDocument, position }: Params): Promise<Asked | undefined> {
  const document = programs.workspace.openDocuments.get(fileOf(textDocument.uri));
  if (!document) return undefined;
  // Taken at once, since an edit may come while the parser loads.
  const { file, source: text } = document;
  const offset = position ? document.text.offsetAt(position) : 0;
  const assistant = await programs.assistant(document.language);
  let survey: Survey | undefined;
  return {
    ...{ document, assistant, file, text, offset, lines: new Lines(text) },
    // Completion, for one, does without.
    get survey() {
      return (survey ??= assistant.survey(file, text));
    },
  };
}

export function serveLanguageFeatures(connection: Connection, programs: Programs, client: ClientCapabilities): void {
  const { workspace } = programs;
  const { completion, signatureHelp, documentSymbol } = client.textDocument ?? {};
  const { snippetSupport: takesSnippets, documentationFormat } = completion?.completionItem ?? {};
  const answer =
    <Given extends Params, Result>(work: (asked: Asked, params: Given) => Result | Promise<Result>) =>
    async (params: Given): Promise<Result | null> => {
      const asked = await ask(programs, params);
      return (asked && (await work(asked, params))) ?? null;
    };
  const locator = (files: readonly (readonly [string, { readonly text: string }])[]) => {
    const lines = new SourceLines(new Map(files.map(([file, { text }]) => [file, text])));
    return { lines, locate: (span: Span): Location => ({ uri: workspace.uriOf(span.file), range: lines.rangeOf(span) }) };
  };
  const locatorIn = (...surveys: Survey[]) => locator(surveys.flatMap(({ files }) => [...files]));
  const othersFor = async (asked: Asked) => {
    const name = occurrenceAt(asked)?.entities[0].name;
    return name === undefined ? [] : programs.others(asked.document, asked.survey, name);
  };
  const refuse = (message: string) => new ResponseError(LSPErrorCodes.RequestFailed, message);

  connection.onCompletion(
    answer(({ assistant, document, file, text, offset, lines }) => {
      const suggestions = assistant.suggestions(file, text, offset);
      const range = convert.rangeOf(lines, { start: suggestions.word.start, end: offset });
      return completionsOf(suggestions, document.language.id)
        .filter(({ snippet }) => takesSnippets || !snippet)
        .map((each, rank) => convert.completionItem(each, rank, range, documentationFormat));
    }),
  );
  connection.onSignatureHelp(
    answer((asked) => {
      const help = signatureAt(asked, asked.document.language.id);
      return help && convert.signatureHelp(help, signatureHelp);
    }),
  );
  connection.onDefinition(answer((asked) => definitionsAt(asked).map(locatorIn(asked.survey).locate)));
  connection.onReferences(
    answer(async (asked, { context }) => {
      const others = await othersFor(asked);
      const { locate } = locatorIn(asked.survey, ...others);
      return referencesAt(asked, others).flatMap(({ span, declares }) =>
        declares && !context.includeDeclaration ? [] : locate(span),
      );
    }),
  );
  connection.onDocumentHighlight(
    answer((asked) =>
      referencesAt(asked, []).flatMap(({ span }) =>
        span.file === asked.file ? { range: convert.rangeOf(asked.lines, span) } : [],
      ),
    ),
  );
  connection.onPrepareRename(
    answer((asked) => {
      const target = renameTarget(asked);
      if ("refusal" in target) throw refuse(target.refusal);
      return convert.rangeOf(asked.lines, target.span);
    }),
  );
  connection.onRenameRequest(
    answer(async (asked, { newName }) => {
      const others = await othersFor(asked);
      const result = await rename(asked, { name: newName, others, language: asked.document.language, host: workspace.host });
      if ("refusal" in result) throw refuse(result.refusal);
      const surveys = [asked.survey, ...others];
      const isCurrent = ({ files }: Survey) =>
        [...files].every(([file, { text }]) => (workspace.openDocuments.get(file)?.source ?? text) === text);
      if (!surveys.every(isCurrent)) throw refuse("The text has changed meanwhile. Rename again.");
      const { lines } = locatorIn(...surveys);
      const edits = [...result.changes].map(
        ([file, each]) => [workspace.uriOf(file), convert.textEdits(lines.of(file), each)] as const,
      );
      return { changes: Object.fromEntries(edits) };
    }),
  );
  connection.onDocumentSymbol(
    answer(({ assistant, document, file, text, lines }) => {
      const symbols = outlineOf(assistant.entities(file, text)).map((each) => convert.documentSymbol(lines, each));
      const isFlat = documentSymbol && !documentSymbol.hierarchicalDocumentSymbolSupport;
      return isFlat ? convert.flatSymbols(document.text.uri, symbols) : symbols;
    }),
  );
  connection.onWorkspaceSymbol(async ({ query }) => {
    const files = [...(await programs.declarations())];
    const { locate } = locator(files);
    const all = files.flatMap(([, { entities }]) => entities);
    return searchSymbols(all, query).map(({ name, kind, nameSpan, container }) => ({
      name,
      kind: convert.symbolKind(kind),
      location: locate(nameSpan),
      containerName: container?.name,
    }));
  });
  connection.onFoldingRanges(
    answer(({ survey, file }) => {
      const own = survey.files.get(file);
      return (
        own &&
        foldsOf(own).map(({ first, last, kind }) => ({
          startLine: first,
          endLine: last,
          kind: kind === "code" ? undefined : kind,
        }))
      );
    }),
  );
  connection.onSelectionRanges(
    answer(({ assistant, document, text, lines }, { positions }) =>
      positions.map((each) => convert.selectionRange(lines, selectionsAt(assistant, text, document.text.offsetAt(each)))),
    ),
  );
  connection.languages.semanticTokens.on(async (params) => {
    const asked = await ask(programs, params);
    return asked ? convert.semanticTokens(asked.lines, semanticTokensOf(asked.survey, asked.file)) : { data: [] };
  });
  connection.onDocumentFormatting(
    answer(({ assistant, document }, { options }) => {
      // The editor's own text, so that its line endings are kept.
      const text = document.text.getText();
      const result = assistant.format(text, options);
      if ("replacements" in result) return convert.textEdits(new Lines(text), result.replacements);
      const why = result.refusal === "syntax" ? "it has a syntax error" : "the new layout would be read differently";
      connection.console.info(`${document.file} was not formatted: ${why}.`);
      return [];
    }),
  );
}
