// The page of the proof panel. It may run its own script and use its own style sheet, and nothing else.
import { randomUUID } from "node:crypto";
import * as vscode from "vscode";

export function panelPage(webview: vscode.Webview, dist: vscode.Uri): string {
  const nonce = randomUUID();
  const address = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Proof</title>
    <link rel="stylesheet" nonce="${nonce}" href="${address("panel.css")}">
    <script defer nonce="${nonce}" src="${address("panel.js")}"></script>
  </head>
  <body></body>
</html>`;
}
