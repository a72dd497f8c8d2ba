// The ways into the proof panel: commands, a lens above each member, and an action and a link on each failure.
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { MemberStatus, PanelMemory, PanelMove, Place, Position, Status } from "../server/src/protocol";
import { rangeOf, sameUri } from "./places";
import { ProofPanel, type Surroundings } from "./proof-panel";

const VIEW_TYPE = "krait.proof";
const SHOW = "krait.showProof";
/** Takes a URI as a string, and a position. */
const SHOW_AT = "krait.showProofAt";
const MOVES: Readonly<Record<string, PanelMove>> = {
  "krait.stepForward": "forward",
  "krait.stepBack": "back",
  "krait.stepInto": "into",
  "krait.stepOut": "out",
  "krait.nextFailure": "nextFailure",
  "krait.previousFailure": "previousFailure",
};
const EXPLAIN = "Explain in the proof panel";

export class Proofs implements vscode.Disposable {
  private panel?: ProofPanel;
  private readonly lensesChanged = new vscode.EventEmitter<void>();
  private readonly surroundings: Surroundings;
  private readonly registrations: vscode.Disposable;

  constructor(
    extension: vscode.Uri,
    client: LanguageClient,
    languages: readonly string[],
    statusOf: (document: vscode.TextDocument) => Status | undefined,
    onPanelChange: () => void,
  ) {
    const errorsIn = ({ uri, range }: Place) => {
      const document = vscode.workspace.textDocuments.find((each) => sameUri(uri, each.uri));
      return document && !statusOf(document)?.stale ? failuresIn(document, rangeOf(range)).map(({ message }) => message) : [];
    };
    this.surroundings = { extension, client, languages, errorsIn, onPanelChange };
    this.registrations = vscode.Disposable.from(
      this.lensesChanged,
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (view, memory?: PanelMemory) => this.restore(view, memory),
      }),
      vscode.commands.registerCommand(SHOW, () => {
        const editor = vscode.window.activeTextEditor;
        return editor && this.show(editor.document.uri, editor.selection.active);
      }),
      vscode.commands.registerCommand(SHOW_AT, (uri: string, { line, character }: Position) =>
        this.show(vscode.Uri.parse(uri), new vscode.Position(line, character)),
      ),
      ...Object.entries(MOVES).map(([command, move]) => vscode.commands.registerCommand(command, () => this.panel?.move(move))),
      vscode.languages.registerCodeLensProvider(languages, {
        onDidChangeCodeLenses: this.lensesChanged.event,
        provideCodeLenses: (document) =>
          statusOf(document)?.members.flatMap((member) => (member.uri === undefined ? lensOf(document, member) : [])),
      }),
      vscode.languages.registerCodeActionsProvider(
        languages,
        { provideCodeActions: (document, _, { diagnostics }) => actionsFor(document, diagnostics) },
        { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
      ),
      vscode.languages.registerHoverProvider(languages, { provideHover: linkAt }),
    );
  }

  get document(): vscode.TextDocument | undefined {
    return this.panel?.document;
  }

  update(status: Status): void {
    this.lensesChanged.fire();
    this.panel?.verified(status);
  }

  /** The panel stays, so that a reload brings it back. */
  dispose(): void {
    this.registrations.dispose();
  }

  private async show(uri: vscode.Uri, position: vscode.Position): Promise<void> {
    if (this.panel) return this.panel.show({ uri, position });
    const view = vscode.window.createWebviewPanel(VIEW_TYPE, "Proof", vscode.ViewColumn.Beside, {
      retainContextWhenHidden: true,
    });
    this.attach(view, uri, position);
  }

  /** After a reload of the window. The server knows only open documents, and a hidden tab's is not yet. */
  private async restore(view: vscode.WebviewPanel, memory?: PanelMemory): Promise<void> {
    const opening = memory && vscode.workspace.openTextDocument(vscode.Uri.parse(memory.uri));
    const document = await opening?.then(undefined, () => undefined);
    if (!memory || !document || this.panel) view.dispose();
    else this.attach(view, document.uri, new vscode.Position(memory.position.line, memory.position.character));
  }

  private attach(view: vscode.WebviewPanel, uri: vscode.Uri, position: vscode.Position): void {
    const setPanel = (panel?: ProofPanel) => {
      this.panel = panel;
      void vscode.commands.executeCommand("setContext", "krait.proofShown", panel !== undefined);
      this.surroundings.onPanelChange();
    };
    setPanel(new ProofPanel(this.surroundings, view, { uri, position }, setPanel));
  }
}

function showAt(title: string, { uri }: vscode.TextDocument, { line, character }: Position): vscode.Command {
  return { title, command: SHOW_AT, arguments: [uri.toString(), { line, character }] };
}

function lensOf(document: vscode.TextDocument, { verdict, range }: MemberStatus): vscode.CodeLens {
  const title = verdict === "failed" ? "Show why it fails" : verdict === "inconclusive" ? "Show where it is stuck" : "Show proof";
  return new vscode.CodeLens(rangeOf({ ...range, end: range.start }), showAt(title, document, range.start));
}

/** The codes of failed and undecided checks have a colon, and those of static errors have none. */
function isAboutProof({ source, code, severity }: vscode.Diagnostic): boolean {
  return source === "krait" && severity === vscode.DiagnosticSeverity.Error && typeof code === "string" && code.includes(":");
}

function failuresIn({ uri }: vscode.TextDocument, range: vscode.Range): vscode.Diagnostic[] {
  return vscode.languages.getDiagnostics(uri).filter((each) => isAboutProof(each) && each.range.intersection(range));
}

function actionsFor(document: vscode.TextDocument, diagnostics: readonly vscode.Diagnostic[]): vscode.CodeAction[] {
  const failures = diagnostics.filter(isAboutProof);
  if (failures.length === 0) return [];
  const action = new vscode.CodeAction(EXPLAIN, vscode.CodeActionKind.QuickFix);
  action.diagnostics = failures;
  action.command = showAt(EXPLAIN, document, failures[0].range.start);
  return [action];
}

function linkAt(document: vscode.TextDocument, position: vscode.Position): vscode.Hover | undefined {
  const failure = failuresIn(document, new vscode.Range(position, position)).at(0);
  if (!failure) return undefined;
  const query = encodeURIComponent(JSON.stringify(showAt(EXPLAIN, document, failure.range.start).arguments));
  const link = new vscode.MarkdownString(`[${EXPLAIN}](<command:${SHOW_AT}?${query}>)`);
  link.isTrusted = { enabledCommands: [SHOW_AT] };
  return new vscode.Hover(link);
}
