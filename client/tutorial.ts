// Opens the walkthrough and the programs of its steps, and ticks a step off once its program verifies.
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import type { Status } from "../server/src/protocol";
import { solves } from "./tutorial-goal";

/** A step's id, which is also the name of its program. */
const STEP = /^step-\d+$/;
const READING_MS = 700;
const START_OVER = "Start over";

export class Tutorial implements vscode.Disposable {
  private readonly command = vscode.commands.registerCommand("krait.openTutorial", (step: unknown) =>
    typeof step === "string" && STEP.test(step) ? this.openProgram(step) : this.openWalkthrough(),
  );

  private hasAsked = false;

  constructor(private readonly context: vscode.ExtensionContext) {}

  async update(status: Status): Promise<void> {
    const path = vscode.Uri.parse(status.uri).fsPath;
    const step = basename(path, ".vpr");
    if (
      path === this.copyOf(step).fsPath &&
      existsSync(this.originalOf(step)) &&
      solves(status, await readFile(this.originalOf(step), "utf8"))
    )
      await vscode.commands.executeCommand("setContext", `krait.solved.${step}`, true);
  }

  dispose(): void {
    this.command.dispose();
  }

  /** VS Code starts to read extensions' walkthroughs at the first request for one, and in a new profile shows its own meanwhile. */
  private async openWalkthrough(): Promise<void> {
    const open = () =>
      vscode.commands.executeCommand("workbench.action.openWalkthrough", `${this.context.extension.id}#tutorial`);
    if (!this.hasAsked) {
      this.hasAsked = true;
      await open();
      await sleep(READING_MS);
    }
    await open();
  }

  private originalOf(step: string): string {
    return this.context.asAbsolutePath(`dist/tutorial/${step}.vpr`);
  }

  /** The user works on a copy, which can be saved, needs no open folder and outlasts an update of the extension. */
  private copyOf(step: string): vscode.Uri {
    return vscode.Uri.file(join(this.context.globalStorageUri.fsPath, "tutorial", `${step}.vpr`));
  }

  private async openProgram(step: string): Promise<void> {
    const original = await readFile(this.originalOf(step), "utf8");
    const copy = this.copyOf(step);
    await mkdir(dirname(copy.fsPath), { recursive: true });
    if (!existsSync(copy.fsPath)) await writeFile(copy.fsPath, original);
    // A walkthrough that shares the window is too narrow to show its text, so that gets a tab of its own.
    const page = vscode.Uri.joinPath(this.context.extensionUri, `dist/tutorial/${step}.md`);
    const left = { viewColumn: vscode.ViewColumn.One, preview: false };
    await vscode.commands.executeCommand("vscode.openWith", page, "vscode.markdown.preview.editor", left);
    const { document } = await vscode.window.showTextDocument(copy, { viewColumn: vscode.ViewColumn.Two, preview: false });
    if (document.getText() !== original) void offerToRestore(document, original);
  }
}

/** It is an edit like any other, so an undo brings the user's work back. */
async function offerToRestore(document: vscode.TextDocument, original: string): Promise<void> {
  const choice = await vscode.window.showInformationMessage(`${basename(document.fileName)} is as you left it.`, START_OVER);
  if (choice !== START_OVER) return;
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), original);
  if (await vscode.workspace.applyEdit(edit)) await document.save();
}
