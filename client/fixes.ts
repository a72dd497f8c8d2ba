// The commands that write the proof of a member and that mark needless ghost statements. The light bulb needs nothing of the client.
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { NEEDLESS_GHOSTS, type NeedlessGhostsReply, REPAIR, type RepairParams, type RepairReply } from "../server/src/protocol";
import { STOP, type StopParams, VERIFY, type VerifyParams } from "../server/src/protocol";

export function fixCommands(client: LanguageClient, languages: readonly string[]): vscode.Disposable[] {
  const command = (name: string, title: string, work: (editor: vscode.TextEditor) => Promise<string | undefined>) =>
    vscode.commands.registerCommand(name, async () => {
      const editor = vscode.window.activeTextEditor;
      if (!editor || !languages.includes(editor.document.languageId)) return;
      const stop = () => client.sendNotification(STOP, { uri: editor.document.uri.toString() } satisfies StopParams);
      // Only a notification has a button to cancel with.
      const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
      const message = await vscode.window.withProgress(options, (_, token) => {
        token.onCancellationRequested(stop);
        return work(editor);
      });
      if (message) void vscode.window.showInformationMessage(message);
    });
  return [
    command("krait.repairMethod", "Writing the proof", (editor) => repair(client, editor)),
    command("krait.markNeedlessGhosts", "Searching for needless ghost code", (editor) => markNeedless(client, editor)),
  ];
}

async function repair(client: LanguageClient, { document, selection }: vscode.TextEditor): Promise<string | undefined> {
  const uri = document.uri.toString();
  const position = client.code2ProtocolConverter.asPosition(selection.active);
  const reply = await client.sendRequest<RepairReply>(REPAIR, { uri, position } satisfies RepairParams);
  if ("message" in reply) return reply.message;
  const edit = new vscode.WorkspaceEdit();
  edit.set(document.uri, await client.protocol2CodeConverter.asTextEdits([...reply.edits]));
  if (document.version !== reply.version || !(await vscode.workspace.applyEdit(edit)))
    return "The text has changed since the search began, so the proof was not written.";
  await client.sendNotification(VERIFY, { uri } satisfies VerifyParams);
  return undefined;
}

async function markNeedless(client: LanguageClient, { document }: vscode.TextEditor): Promise<string> {
  const params: VerifyParams = { uri: document.uri.toString() };
  const count = await client.sendRequest<NeedlessGhostsReply>(NEEDLESS_GHOSTS, params);
  if (count === null) return "The search was stopped.";
  if (count === 0) return "No needless ghost statement was found in the verified methods.";
  return count === 1
    ? "One ghost statement is not needed, and is dimmed."
    : `${count} ghost statements are not needed, and are dimmed.`;
}
