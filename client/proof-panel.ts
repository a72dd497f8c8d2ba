// The proof panel's side in the editor: it follows the cursor, notices edits, and passes requests on to the server.
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import {
  type FromPanel,
  type PanelMove,
  type Place,
  PROOF,
  type Proof,
  type ProofKind,
  type ProofParams,
  type ProofReply,
  type Status,
  type ToPanel,
} from "../server/src/protocol";
import { languageOf } from "./c-files";
import { panelPage } from "./panel-page";
import { rangeOf, sameUri } from "./places";
import { StepMarks } from "./step-marks";

/** How long the cursor has to rest before the panel follows it. */
const FOLLOW_DELAY_MS = 150;

interface Cursor {
  readonly uri: vscode.Uri;
  readonly position: vscode.Position;
}

export interface Surroundings {
  readonly extension: vscode.Uri;
  readonly client: LanguageClient;
  readonly languages: readonly string[];
  /** The messages of the verification errors in a place, unless they are stale. */
  errorsIn(place: Place): string[];
  /** The panel has gained or lost the focus, or shows another proof. */
  onPanelChange(): void;
}

export class ProofPanel {
  private readonly marks = new StepMarks();
  private proof?: Proof;
  private stale = false;
  /** Covers the requests about the proof that is shown. */
  private requests = new vscode.CancellationTokenSource();
  private followTimer?: NodeJS.Timeout;
  /** Counts the looks at the cursor, so that only the latest has an effect. */
  private look = 0;
  private closed = false;

  constructor(
    private readonly surroundings: Surroundings,
    private readonly webviewPanel: vscode.WebviewPanel,
    private cursor: Cursor,
    onClose: () => void,
  ) {
    const dist = vscode.Uri.joinPath(surroundings.extension, "dist");
    const { webview } = webviewPanel;
    webview.options = { enableScripts: true, enableForms: true, localResourceRoots: [dist] };
    const listeners = vscode.Disposable.from(
      webview.onDidReceiveMessage((message: FromPanel) => this.receive(message)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.follow(textEditor)),
      vscode.window.onDidChangeActiveTextEditor((editor) => {
        if (editor && editor.document.uri.toString() !== this.cursor.uri.toString()) this.follow(editor);
      }),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0 && this.proof?.sources.some((uri) => sameUri(uri, document.uri))) this.turnStale();
      }),
      vscode.languages.onDidChangeDiagnostics(() => this.postErrors()),
      webviewPanel.onDidChangeViewState(() => {
        this.marks.setVisible(webviewPanel.visible);
        surroundings.onPanelChange();
      }),
    );
    this.webviewPanel.onDidDispose(() => {
      this.closed = true;
      clearTimeout(this.followTimer);
      this.requests.cancel();
      this.marks.dispose();
      listeners.dispose();
      onClose();
    });
    webview.html = panelPage(webview, dist);
  }

  /** The document whose proof is in view, if any is. */
  get document(): vscode.TextDocument | undefined {
    const uri = this.proof?.uri ?? this.cursor.uri.toString();
    return this.webviewPanel.visible ? vscode.workspace.textDocuments.find((each) => sameUri(uri, each.uri)) : undefined;
  }

  show(cursor: Cursor): Promise<void> {
    this.cursor = cursor;
    this.webviewPanel.reveal();
    return this.lookAtCursor();
  }

  move(move: PanelMove): void {
    this.post({ kind: "move", move });
  }

  /** A verification of the present text ends the wait of a stale panel. It may also be due to a change on disk. */
  verified({ uri, state, stale, stopped }: Status): void {
    this.postErrors();
    const isNews = state === "done" && !stale && !stopped;
    if (isNews && sameUri(uri, this.cursor.uri) && this.webviewPanel.visible) void this.lookAtCursor(true);
  }

  private follow({ document, selection }: vscode.TextEditor): void {
    if (!this.surroundings.languages.includes(languageOf(document))) return;
    this.cursor = { uri: document.uri, position: selection.active };
    clearTimeout(this.followTimer);
    // To follow while the user types would prove the member again at each key.
    if (!this.webviewPanel.visible || (this.stale && document.isDirty)) return;
    this.followTimer = setTimeout(() => void this.lookAtCursor(), FOLLOW_DELAY_MS);
  }

  private turnStale(): void {
    clearTimeout(this.followTimer);
    this.look++;
    this.stale = true;
    this.marks.show(undefined);
    this.post({ kind: "stale" });
  }

  /** With `ifChanged`, the step that the user has walked to stays as long as the proof is the same. */
  private async lookAtCursor(ifChanged = false): Promise<void> {
    const look = ++this.look;
    const { line, character } = this.cursor.position;
    const position = { line, character };
    const reply = await this.request("open", { uri: this.cursor.uri.toString(), position });
    if (look !== this.look) return;
    const proof = "value" in reply ? reply.value : null;
    const isSame = "value" in reply && (proof ?? this.proof)?.handle === this.proof?.handle && !this.stale;
    // Between members the last proof stays.
    if (isSame && (ifChanged || !proof)) return;
    if (proof?.handle !== this.proof?.handle) {
      this.requests.cancel();
      this.requests = new vscode.CancellationTokenSource();
      this.marks.show(undefined);
    }
    this.proof = proof ?? undefined;
    this.stale = false;
    if (!this.closed) this.webviewPanel.title = proof ? `Proof of ${proof.name}` : "Proof";
    this.post(
      proof ? { kind: "show", proof, position } : { kind: "notice", text: "problem" in reply ? reply.problem : undefined },
    );
    this.postErrors();
    this.surroundings.onPanelChange();
  }

  private postErrors(): void {
    if (this.proof && !this.stale) this.post({ kind: "errors", messages: this.surroundings.errorsIn(this.proof) });
  }

  private async receive(message: FromPanel): Promise<void> {
    switch (message.kind) {
      case "ready":
      case "refresh":
        return this.lookAtCursor();
      case "stop":
        return vscode.commands.executeCommand("krait.stop");
      case "request": {
        const reply = await this.request(message.request, message.params, this.requests.token);
        this.post({ kind: "reply", id: message.id, replies: { [message.request]: reply } });
        return;
      }
      case "highlight": {
        this.marks.show(this.stale ? undefined : message.highlight, message.scroll);
        return;
      }
      case "reveal":
        return this.reveal(message.place);
    }
  }

  private async request<Kind extends ProofKind>(
    kind: Kind,
    params: ProofParams[Kind],
    token = new vscode.CancellationTokenSource().token,
  ): Promise<ProofReply<Kind>> {
    try {
      return await this.surroundings.client.sendRequest<ProofReply<Kind>>(PROOF + kind, params, token);
    } catch (error) {
      return { problem: `The language server gave no answer: ${error instanceof Error ? error.message : String(error)}` };
    }
  }

  /** Shows a place with no move of the cursor, which the panel would follow away from its proof. */
  private async reveal(place: Place): Promise<void> {
    const editors = vscode.window.visibleTextEditors;
    const viewColumn = (editors.find(({ document }) => sameUri(place.uri, document.uri)) ?? editors.at(0))?.viewColumn;
    const options = { viewColumn: viewColumn ?? vscode.ViewColumn.One, preserveFocus: true };
    const { cursor } = this;
    const editor = await vscode.window.showTextDocument(vscode.Uri.parse(place.uri), options);
    clearTimeout(this.followTimer);
    this.cursor = cursor;
    editor.revealRange(rangeOf(place.range), vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    this.marks.point(editor, place);
  }

  private post(message: ToPanel): void {
    if (!this.closed) void this.webviewPanel.webview.postMessage(message);
  }
}
