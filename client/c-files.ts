// People have their own tools for C and Java. So Krait starts only for such a file that has specifications, and offers no formatter, outline,
// rename or the like for any.
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { TextDocumentSyncKind } from "vscode-languageclient/node";
import { C_INCLUDE, C_SPECIFICATION, JAVA_SPECIFICATION } from "../server/src/protocol";

export const C = "c";
export const JAVA = "java";

/** VS Code takes a header for C++, or for plain text. */
const C_FILES = [...selectorOf([C]), { scheme: "file", pattern: "**/*.{h,acsl}" }];
/** The search for a specification reads about this many files. */
const MOST_HEADERS = 100;

export function selectorOf(languages: readonly string[]): { language: string; scheme: string }[] {
  return languages.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme })));
}

/** A header counts as C. */
export function languageOf(document: vscode.TextDocument): string {
  return vscode.languages.match(C_FILES, document) > 0 ? C : document.languageId;
}

/** Also if they stand in a header that it includes in quotes. Only the server knows the include path, so any of that name counts. */
export async function hasSpecifications(document: vscode.TextDocument): Promise<boolean> {
  if (document.languageId === JAVA) return JAVA_SPECIFICATION.test(document.getText());
  if (languageOf(document) !== C) return false;
  const files = new Map([[document.uri.toString(), { uri: document.uri, text: document.getText() }]]);
  const add = async (uri: vscode.Uri): Promise<boolean> => {
    if (files.has(uri.toString())) return true;
    const bytes = await Promise.resolve(vscode.workspace.fs.readFile(uri)).catch(() => undefined);
    if (bytes) files.set(uri.toString(), { uri, text: new TextDecoder().decode(bytes) });
    return bytes !== undefined;
  };
  const searched = new Set<string>();
  for (const { uri, text } of files.values()) {
    if (C_SPECIFICATION.test(text)) return true;
    const missing: string[] = [];
    for (const [, bracket, name] of document.languageId === C && files.size < MOST_HEADERS ? text.matchAll(C_INCLUDE) : []) {
      if (bracket !== '"' || (await add(vscode.Uri.joinPath(uri, "..", name))) || searched.has(name)) continue;
      searched.add(name);
      missing.push(name.replace(/^(\.\.?\/)+/, ""));
    }
    if (missing.length === 0) continue;
    for (const found of await vscode.workspace.findFiles(`**/{${missing.join(",")}}`, undefined, MOST_HEADERS)) await add(found);
  }
  return false;
}

/** To be done after each start of the client. */
export function serveC(client: LanguageClient): void {
  const registration = <Options>(options: Options) => ({
    id: C,
    registerOptions: { documentSelector: [...C_FILES, ...selectorOf([JAVA])], ...options },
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
