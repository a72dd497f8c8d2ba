// Marks in the text the step that the proof panel shows, and the branches that its path takes.
import * as vscode from "vscode";
import type { Highlight, Place } from "../server/src/protocol";
import { rangeOf, sameUri } from "./places";

const color = (id: string) => new vscode.ThemeColor(id);

/** At the end of the condition's line, so that the text does not move from path to path. */
function branchMark(document: vscode.TextDocument, { place, title }: Highlight["branches"][number]): vscode.DecorationOptions {
  const end = document.validatePosition(new vscode.Position(place.range.end.line, Number.MAX_SAFE_INTEGER));
  return { range: new vscode.Range(end, end), renderOptions: { after: { contentText: `▸ ${title}` } } };
}

export class StepMarks implements vscode.Disposable {
  private readonly types = {
    step: vscode.window.createTextEditorDecorationType({
      backgroundColor: color("editor.stackFrameHighlightBackground"),
      outline: "1px dashed",
      outlineColor: color("contrastActiveBorder"),
      overviewRulerColor: color("editorOverviewRuler.rangeHighlightForeground"),
    }),
    whole: vscode.window.createTextEditorDecorationType({
      backgroundColor: color("editor.focusedStackFrameHighlightBackground"),
    }),
    failure: vscode.window.createTextEditorDecorationType({
      outline: "1px solid",
      outlineColor: color("editorError.foreground"),
      borderRadius: "2px",
    }),
    branch: vscode.window.createTextEditorDecorationType({
      after: { color: color("charts.purple"), fontStyle: "italic", margin: "0 0 0 1.5em" },
    }),
    pointed: vscode.window.createTextEditorDecorationType({ outline: "1px solid", outlineColor: color("focusBorder") }),
  };
  private readonly listener = vscode.window.onDidChangeVisibleTextEditors(() => this.draw(false));
  private highlight?: Highlight;
  private visible = true;

  /** With `scroll`, editors bring the step into view. */
  show(highlight: Highlight | undefined, scroll = false): void {
    this.highlight = highlight;
    this.draw(scroll);
  }

  setVisible(visible: boolean): void {
    if (visible === this.visible) return;
    this.visible = visible;
    this.draw(false);
  }

  /** Outlines a place until the next step. */
  point(editor: vscode.TextEditor, { range }: Place): void {
    editor.setDecorations(this.types.pointed, [rangeOf(range)]);
  }

  dispose(): void {
    this.listener.dispose();
    for (const type of Object.values(this.types)) type.dispose();
  }

  private draw(scroll: boolean): void {
    const { step, whole, failure, branches = [] } = (this.visible ? this.highlight : undefined) ?? {};
    for (const editor of vscode.window.visibleTextEditors) {
      const rangesOf = (...places: (Place | undefined)[]) =>
        places.flatMap((place) => (place && sameUri(place.uri, editor.document.uri) ? rangeOf(place.range) : []));
      editor.setDecorations(this.types.step, rangesOf(step));
      editor.setDecorations(this.types.whole, rangesOf(whole));
      editor.setDecorations(this.types.failure, rangesOf(failure));
      const own = branches.filter(({ place }) => sameUri(place.uri, editor.document.uri));
      editor.setDecorations(
        this.types.branch,
        own.map((each) => branchMark(editor.document, each)),
      );
      editor.setDecorations(this.types.pointed, []);
      if (scroll)
        for (const range of rangesOf(step)) editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    }
  }
}
