// `krait lsp --stdio`: connects the protocol's messages to the workspace.
import { createConnection, NotificationType, TextDocumentSyncKind } from "vscode-languageserver/node";
import { messageOf } from "../host/files";
import type { Installation } from "../host/installation";
import { STATUS, type Status, STOP, type StopParams, VERIFY, type VerifyParams } from "../protocol";
import { LANGUAGE_CAPABILITIES, serveLanguageFeatures } from "./language-features";
import { Programs } from "./programs";
import { changedSettings, readSettings } from "./settings";
import { type Client, Workspace } from "./workspace";

/** The connection ends the process on `exit`, at the end of its input, and when the client's process is gone. */
export function serve(installation: Installation): void {
  const connection = createConnection(process.stdin, process.stdout);
  const client: Client = {
    diagnostics: (params) => void connection.sendDiagnostics(params),
    status: (status) => void connection.sendNotification(new NotificationType<Status>(STATUS), status),
  };
  const complain = (message: string) => connection.window.showWarningMessage(message);
  let workspace: Workspace | undefined;

  connection.onInitialize((params) => {
    workspace ??= new Workspace(installation, readSettings(params.initializationOptions, complain), client);
    const programs = new Programs(workspace, params);
    serveLanguageFeatures(connection, programs, params.capabilities);
    return {
      serverInfo: { name: "krait", version: installation.version },
      capabilities: {
        ...LANGUAGE_CAPABILITIES,
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
      },
    };
  });
  connection.onDidChangeConfiguration(({ settings }) => {
    const section = changedSettings(settings);
    if (section) workspace?.configure(readSettings(section, complain));
  });
  connection.onDidOpenTextDocument(({ textDocument }) => workspace?.open(textDocument));
  connection.onDidChangeTextDocument(({ textDocument, contentChanges }) => {
    workspace?.change(textDocument.uri, contentChanges, textDocument.version);
  });
  connection.onDidSaveTextDocument(({ textDocument }) => workspace?.save(textDocument.uri));
  connection.onDidCloseTextDocument(({ textDocument }) => workspace?.close(textDocument.uri));
  connection.onDidChangeWatchedFiles(({ changes }) => changes.forEach(({ uri }) => workspace?.changedOnDisk(uri)));
  connection.onNotification(new NotificationType<VerifyParams>(VERIFY), ({ uri }) => workspace?.verify(uri));
  connection.onNotification(new NotificationType<StopParams | undefined>(STOP), (params) => workspace?.stop(params?.uri));
  connection.onShutdown(() => workspace?.dispose());

  // A fault in the work for one document must not take the others with it.
  process.on("uncaughtException", (error) => connection.console.error(error.stack ?? messageOf(error)));
  process.once("exit", () => void workspace?.dispose());
  connection.listen();
}
