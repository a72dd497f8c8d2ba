// Starts the language server, and connects it to the gutter, the status bar and the commands.
import * as vscode from "vscode";
import { LanguageClient, State, TransportKind } from "vscode-languageclient/node";
import { STATUS, type Status, STOP, type StopParams, VERIFY, type VerifyParams } from "../server/src/protocol";
import { C, hasSpecifications, JAVA, languageOf, selectorOf, serveC } from "./c-files";
import { fixCommands } from "./fixes";
import { Gutter } from "./gutter";
import { manualCommand } from "./manual";
import { Proofs } from "./proofs";
import { serverSettings } from "./settings";
import { StatusBar } from "./status-bar";
import { Tutorial } from "./tutorial";
import { askWhoVerifies, leavesViperFiles } from "./viper-extension";

const OWN_LANGUAGES = ["viper", "pvl", "qfis"];
const LANGUAGES = [...OWN_LANGUAGES, C, JAVA];
const served = (): string[] => OWN_LANGUAGES.filter((language) => language !== "viper" || !leavesViperFiles());
const SOURCE_FILES = "**/*.{vpr,sil,pvl,java,qfis}";

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const watcher = vscode.workspace.createFileSystemWatcher(SOURCE_FILES);
  const client = new LanguageClient(
    "krait",
    "Krait",
    {
      module: context.asAbsolutePath("dist/krait.js"),
      args: ["lsp"],
      transport: TransportKind.stdio,
      options: { cwd: context.extensionPath },
    },
    {
      documentSelector: selectorOf(served()),
      initializationOptions: settings,
      synchronize: { fileEvents: watcher },
    },
  );
  const statuses = new Map<string, Status>();
  const gutter = new Gutter(context.extensionUri);
  const statusBar = new StatusBar();
  const statusOf = (document: vscode.TextDocument): Status | undefined => {
    const status = statuses.get(document.uri.toString());
    // An edit makes results stale before the server has heard of it.
    return status && status.version !== document.version ? { ...status, stale: true } : status;
  };
  const proofs = new Proofs(context.extensionUri, client, LANGUAGES, statusOf, () => refresh());
  /** No text editor is active while the proof panel is. */
  const documentInUse = () =>
    vscode.window.activeTextEditor?.document ?? proofs.document ?? vscode.window.visibleTextEditors.at(0)?.document;
  const tutorial = new Tutorial(context);
  const refresh = (): void => {
    for (const editor of vscode.window.visibleTextEditors) gutter.show(editor, statusOf(editor.document));
    const active = documentInUse();
    statusBar.show(active && statusOf(active));
    const busy = [...statuses.values()].some((status) => status.state === "verifying");
    void vscode.commands.executeCommand("setContext", "krait.verifying", busy);
    void vscode.commands.executeCommand("setContext", "krait.hasResults", active !== undefined && statusOf(active) !== undefined);
  };

  /** Fulfilled once the server has been told of the open C files. */
  let serving = Promise.resolve();
  const startFor = async (document: vscode.TextDocument) => {
    if (client.state === State.Stopped && (served().includes(document.languageId) || (await hasSpecifications(document))))
      await client.start();
  };

  const sendSettings = () =>
    client.needsStop() && client.sendNotification("workspace/didChangeConfiguration", { settings: { krait: settings() } });

  /** The client reads its languages only when it starts. */
  const reselect = async () => {
    const selector = selectorOf(served());
    if (selector.length === client.clientOptions.documentSelector?.length) return;
    client.clientOptions.documentSelector = selector;
    await (client.needsStop() ? client.restart() : Promise.all(vscode.workspace.textDocuments.map(startFor)));
  };

  context.subscriptions.push(
    client,
    watcher,
    gutter,
    statusBar,
    proofs,
    tutorial,
    manualCommand(context),
    askWhoVerifies(),
    vscode.extensions.onDidChange(reselect),
    vscode.workspace.onDidChangeConfiguration(reselect),
    ...fixCommands(client, LANGUAGES),
    client.onNotification(STATUS, (status: Status) => {
      const uri = vscode.Uri.parse(status.uri).toString();
      if (vscode.workspace.textDocuments.some((document) => document.uri.toString() === uri)) statuses.set(uri, status);
      proofs.update(status);
      void tutorial.update(status);
      refresh();
    }),
    client.onDidChangeState(({ newState }) => {
      if (newState !== State.Running) statuses.clear();
      else serving = client.start().then(() => serveC(client));
      refresh();
    }),
    vscode.workspace.onDidOpenTextDocument(startFor),
    vscode.workspace.onDidSaveTextDocument(startFor),
    vscode.workspace.onDidCloseTextDocument((document) => {
      if (statuses.delete(document.uri.toString())) refresh();
    }),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("krait") && sendSettings()),
    vscode.workspace.onDidGrantWorkspaceTrust(sendSettings),
    vscode.window.onDidChangeVisibleTextEditors(refresh),
    vscode.window.onDidChangeActiveTextEditor(refresh),
    vscode.commands.registerCommand("krait.verify", async () => {
      const document = documentInUse();
      if (!document || !LANGUAGES.includes(languageOf(document))) return;
      await client.start();
      await serving;
      await client.sendNotification(VERIFY, { uri: document.uri.toString() } satisfies VerifyParams);
    }),
    vscode.commands.registerCommand("krait.stop", () => client.sendNotification(STOP, {} satisfies StopParams)),
  );
  await Promise.all(vscode.workspace.textDocuments.map(startFor));
}

function settings(): Record<string, unknown> {
  const { workspace } = vscode;
  return serverSettings(workspace.getConfiguration("krait"), workspace.workspaceFolders?.at(0)?.uri.fsPath, workspace.isTrusted);
}
