// `krait lsp --stdio`: connects the protocol's messages to the workspace.
import {
  type ClientCapabilities,
  DidChangeWorkspaceFoldersNotification,
  NotificationType,
  TextDocumentSyncKind,
} from "vscode-languageserver/node";
import { messageOf } from "../host/files";
import type { Installation } from "../host/installation";
import { STATUS, type Status, STOP, type StopParams, VERIFY, type VerifyParams } from "../protocol";
import { fitted } from "./abilities";
import { connect } from "./connection";
import { FIX_CAPABILITIES, serveFixes } from "./fixes";
import { HOVER_CAPABILITIES, prepareHovers, serveHovers } from "./hover";
import { LANGUAGE_CAPABILITIES, serveLanguageFeatures } from "./language-features";
import { Programs } from "./programs";
import { serveProofs } from "./proofs";
import { changedSettings, readSettings } from "./settings";
import { Subjects } from "./subjects";
import { type Client, Workspace } from "./workspace";

export function serve(installation: Installation): void {
  const connection = connect();
  let abilities: ClientCapabilities = {};
  const client: Client = {
    diagnostics: (params) =>
      void connection.sendDiagnostics({ ...params, diagnostics: params.diagnostics.map((each) => fitted(each, abilities)) }),
    status: (status) => void connection.sendNotification(new NotificationType<Status>(STATUS), status),
  };
  const complain = (message: string) => connection.window.showWarningMessage(message);
  let workspace: Workspace | undefined;
  let subjects: Subjects | undefined;

  connection.onInitialize((params) => {
    workspace ??= new Workspace(installation, readSettings(params.initializationOptions, complain), client);
    const programs = new Programs(workspace, params);
    connection.onNotification(DidChangeWorkspaceFoldersNotification.type, ({ event }) => programs.changeFolders(event));
    serveLanguageFeatures(connection, programs, params.capabilities);
    abilities = params.capabilities;
    subjects = new Subjects(workspace);
    serveHovers(connection, programs, subjects, abilities);
    serveProofs(connection, subjects);
    serveFixes(connection, programs, params.capabilities);
    const rename = abilities.textDocument?.rename;
    return {
      serverInfo: { name: "krait", version: installation.version },
      capabilities: {
        ...LANGUAGE_CAPABILITIES,
        ...HOVER_CAPABILITIES,
        ...FIX_CAPABILITIES,
        renameProvider: rename && !rename.prepareSupport ? true : { prepareProvider: true },
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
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
