// The official Viper extension verifies the same files on each save, so the user chooses which of the two is to.
import * as vscode from "vscode";

const OTHER = "viper-admin.viper";
const CHOICES = { Krait: "krait", "The Viper extension": "viper" } as const;

const setting = (): unknown => vscode.workspace.getConfiguration("krait").get("viperVerifier");
const isInstalled = (): boolean => vscode.extensions.getExtension(OTHER) !== undefined;

export function leavesViperFiles(): boolean {
  return setting() === "viper" && isInstalled();
}

/** Asks once in a window, when the first Viper file is opened, unless the setting has the answer. */
export function askWhoVerifies(): vscode.Disposable {
  let hasAsked = false;
  const ask = async ({ languageId }: vscode.TextDocument) => {
    if (hasAsked || languageId !== "viper" || setting() !== "ask" || !isInstalled()) return;
    hasAsked = true;
    const question = "Krait and the Viper extension both verify Viper files. Which one should?";
    const answer = await vscode.window.showInformationMessage(question, "Krait", "The Viper extension");
    if (!answer) return;
    await vscode.workspace.getConfiguration("krait").update("viperVerifier", CHOICES[answer], vscode.ConfigurationTarget.Global);
    if (answer !== "Krait") return;
    // No extension can turn another off.
    const advice = "Disable the Viper extension, or it will go on verifying beside Krait.";
    if (await vscode.window.showInformationMessage(advice, "Show it"))
      await vscode.commands.executeCommand("extension.open", OTHER);
  };
  for (const document of vscode.workspace.textDocuments) void ask(document);
  return vscode.workspace.onDidOpenTextDocument(ask);
}
