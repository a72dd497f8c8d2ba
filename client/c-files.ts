// People have their own tools for C. So Krait starts only for a C file that has specifications, and offers no formatter, outline,
// rename or the like for any.
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { TextDocumentSyncKind } from "vscode-languageclient/node";
import { C_SPECIFICATION } from "../server/src/protocol";

export const C = "c";

export function selectorOf(languages: readonly string[]): { language: string; scheme: string }[] {
  return languages.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme })));
}

export function hasSpecifications(document: vscode.TextDocument): boolean {
  return document.languageId === C && C_SPECIFICATION.test(document.getText());
}

/** To be done after each start of the client. */
export function serveC(client: LanguageClient): void {
  const registration = <Options>(options: Options) => ({
    id: C,
    registerOptions: { documentSelector: selectorOf([C]), ...options },
  });
  client.getFeature("textDocument/didChange").register(registration({ syncKind: TextDocumentSyncKind.Incremental }));
  client.getFeature("textDocument/didSave").register(registration({}));
  client.getFeature("textDocument/didClose").register(registration({}));
  client.getFeature("textDocument/didOpen").register(registration({}));
  client.getFeature("textDocument/hover").register(registration({}));
  client.getFeature("textDocument/completion").register(registration({ triggerCharacters: ["\\"] }));
  client
    .getFeature("textDocument/codeAction")
    .register(registration({ codeActionKinds: [vscode.CodeActionKind.QuickFix.value] }));
}
