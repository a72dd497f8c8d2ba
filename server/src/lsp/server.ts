// `krait lsp --stdio`: connects the protocol's messages to the workspace.
import { type ClientCapabilities, createConnection, NotificationType, TextDocumentSyncKind } from "vscode-languageserver/node";
import { messageOf } from "../host/files";
import type { Installation } from "../host/installation";
import { STATUS, type Status, STOP, type StopParams, VERIFY, type VerifyParams } from "../protocol";
import { FIX_CAPABILITIES, serveFixes } from "./fixes";
import { HOVER_CAPABILITIES, prepareHovers, serveHovers } from "./hover";
import { LANGUAGE_CAPABILITIES, serveLanguageFeatures } from "./language-features";
import { Programs } from "./programs";
import { serveProofs } from "./proofs";
import { changedSettings, readSettings } from "./settings";
import { Subjects } from "./subjects";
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
  let subjects: Subjects | undefined;
  let abilities: ClientCapabilities = {};

  connection.onInitialize((params) => {
    workspace ??= new Workspace(installation, readSettings(params.initializationOptions, complain), client);
    const programs = new Programs(workspace, params);
    serveLanguageFeatures(connection, programs, params.capabilities);
    abilities = params.capabilities;
    subjects = new Subjects(workspace);
    serveHovers(connection, programs, subjects);
    serveProofs(connection, subjects);
    serveFixes(connection, programs, params.capabilities);
    return {
      serverInfo: { name: "krait", version: installation.version },
      capabilities: {
        ...LANGUAGE_CAPABILITIES,
        ...HOVER_CAPABILITIES,
        ...FIX_CAPABILITIES,
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
      },
    };
  });
  connection.onDidChangeConfiguration(({ settings }) => {
    const section = changedSettings(settings);
    if (!section) return;
    workspace?.configure(readSettings(section, complain));
    if (abilities.workspace?.inlayHint?.refreshSupport) void connection.languages.inlayHint.refresh();
  });
  connection.onDidOpenTextDocument(({ textDocument }) => {
    workspace?.open(textDocument);
    if (subjects && abilities.textDocument?.hover) void prepareHovers(subjects, textDocument.uri);
  });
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
