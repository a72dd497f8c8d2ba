// From the protocol's places to the editor's.
import * as vscode from "vscode";
import type { Range } from "../server/src/protocol";

export function rangeOf({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

/** The server and the editor escape different characters. */
export function sameUri(given: string, uri: vscode.Uri): boolean {
  return vscode.Uri.parse(given).toString() === uri.toString();
}
