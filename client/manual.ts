// Opens a page of the manual, which is shipped with the extension.
import { readdir, readFile } from "node:fs/promises";
import * as vscode from "vscode";

export function manualCommand({ extensionUri }: vscode.ExtensionContext): vscode.Disposable {
  return vscode.commands.registerCommand("krait.openManual", async () => {
    const folder = vscode.Uri.joinPath(extensionUri, "docs");
    const names = (await readdir(folder.fsPath)).filter((name) => name.endsWith(".md"));
    const pages = names.map(async (name) => {
      const uri = vscode.Uri.joinPath(folder, name);
      const [heading] = (await readFile(uri.fsPath, "utf8")).split("\n", 1);
      return { label: heading.replace(/^# /, ""), uri };
    });
    const page = await vscode.window.showQuickPick(Promise.all(pages), { title: "Krait's manual" });
    if (page) await vscode.commands.executeCommand("markdown.showPreview", page.uri);
  });
}
