// Plays the editor, against the built server over its standard streams.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  CancellationToken,
  createProtocolConnection,
  type Diagnostic,
  type PublishDiagnosticsParams,
  type WorkspaceEdit,
} from "vscode-languageserver/node";
import { languageOf } from "../../src/languages";
import { type Range, STATUS, type Status } from "../../src/protocol";
import { KRAIT, type Scratch, until } from "../support/setup";

export class Editor {
  readonly process;
  readonly exited: Promise<unknown[]>;
  readonly statuses: Status[] = [];
  readonly messages: string[] = [];
  readonly publications: PublishDiagnosticsParams[] = [];
  /** What the server has logged, which it does only for its own faults. */
  readonly log: string[] = [];
  /** The edits that the server has asked for. */
  readonly applied: WorkspaceEdit[] = [];
  private readonly connection;
  private readonly published = new Map<string, PublishDiagnosticsParams>();
  private readonly versions = new Map<string, number>();

  constructor(private readonly scratch: Scratch) {
    this.process = spawn(process.execPath, [KRAIT, "lsp", "--stdio"], {
      env: scratch.environment,
      stdio: ["pipe", "pipe", "inherit"],
    });
    this.exited = once(this.process, "exit");
    this.connection = createProtocolConnection(this.process.stdout, this.process.stdin);
    this.connection.onNotification(STATUS, (status: Status) => void this.statuses.push(status));
    this.connection.onNotification("textDocument/publishDiagnostics", (params: PublishDiagnosticsParams) => {
      this.published.set(params.uri, params);
      this.publications.push(params);
    });
    this.connection.onNotification("window/logMessage", ({ message }: { message: string }) => void this.log.push(message));
    this.connection.onRequest(
      "window/showMessageRequest",
      ({ message }: { message: string }) => void this.messages.push(message),
    );
    this.connection.onRequest("workspace/applyEdit", ({ edit }: { edit: WorkspaceEdit }) => {
      this.applied.push(edit);
      return { applied: true };
    });
    this.connection.listen();
  }

  async initialize(initializationOptions: object = {}, further: object = {}): Promise<void> {
    await this.connection.sendRequest("initialize", {
      processId: process.pid,
      rootUri: null,
      capabilities: {},
      initializationOptions,
      ...further,
    });
    this.notify("initialized", {});
  }

  request<Result>(method: string, params: object, token = CancellationToken.None): Promise<Result> {
    return this.connection.sendRequest(method, params, token);
  }

  notify(method: string, params: object): void {
    void this.connection.sendNotification(method, params);
  }

  async shutDown(): Promise<void> {
    await this.connection.sendRequest("shutdown");
    await this.connection.sendNotification("exit");
  }

  async kill(): Promise<void> {
    this.process.kill("SIGTERM");
    await this.exited;
    this.connection.dispose();
  }

  uri(name: string): string {
    return name.includes(":") ? name : pathToFileURL(join(this.scratch.path, name)).href;
  }

  open(name: string, text: string): void {
    const [version, languageId] = [this.version(name) + 1, languageOf(name)?.id ?? (name.endsWith(".h") ? "cpp" : "viper")];
    this.versions.set(name, version);
    this.notify("textDocument/didOpen", { textDocument: { uri: this.uri(name), languageId, version, text } });
  }

  version(name: string): number {
    return this.versions.get(name) ?? 0;
  }

  /** Waits until the server has dealt with all earlier messages. */
  async caughtUp(): Promise<void> {
    await this.request("textDocument/foldingRange", { textDocument: { uri: "untitled:none" } });
  }

  lastStatus(name: string): Status | undefined {
    return this.statuses.findLast(({ uri }) => uri === this.uri(name));
  }

  /** Replaces the range, or else the whole text. */
  edit(name: string, text: string, range?: Range): void {
    const version = this.version(name) + 1;
    this.versions.set(name, version);
    this.notify("textDocument/didChange", { textDocument: { uri: this.uri(name), version }, contentChanges: [{ text, range }] });
  }

  save(name: string): void {
    this.notify("textDocument/didSave", { textDocument: { uri: this.uri(name) } });
  }

  close(name: string): void {
    this.notify("textDocument/didClose", { textDocument: { uri: this.uri(name) } });
  }

  diagnostics(name: string): Diagnostic[] {
    return this.published.get(this.uri(name))?.diagnostics ?? [];
  }

  /** The code and line, from 0, of each diagnostic. */
  squiggles(name: string): string[] {
    return this.diagnostics(name).map(({ code, range }) => `${code ?? ""} ${range.start.line}`);
  }

  /** Waits for the diagnostics of the present version. */
  checked(name: string): Promise<void> {
    return until(() => this.published.get(this.uri(name))?.version === this.versions.get(name));
  }

  /** Waits for the next status of the document that passes the test. */
  async status(name: string, test: (status: Status) => boolean): Promise<Status> {
    for (let next = this.statuses.length; ; next++) {
      await until(() => next < this.statuses.length);
      if (this.statuses[next].uri === this.uri(name) && test(this.statuses[next])) return this.statuses[next];
    }
  }

  /** Waits for the next final result of the present version. */
  done(name: string): Promise<Status> {
    return this.status(name, ({ state, version, stale }) => state === "done" && version === this.versions.get(name) && !stale);
  }
}
