// Marks in the text the step that the proof panel shows, and the branches that its path takes.
import * as vscode from "vscode";
import type { Highlight, Place } from "../server/src/protocol";
import { rangeOf, sameUri } from "./places";

const color = (id: string) => new vscode.ThemeColor(id);

function branchMark(taken: boolean): vscode.DecorationRenderOptions {
  return { after: { contentText: `▸${taken}`, color: color("charts.purple"), fontStyle: "italic", margin: "0 0.2em 0 0.5em" } };
}

export class StepMarks implements vscode.Disposable {
  private readonly types = {
    step: vscode.window.createTextEditorDecorationType({
      backgroundColor: color("editor.stackFrameHighlightBackground"),
      outline: "1px dashed",
      outlineColor: color("contrastActiveBorder"),
      overviewRulerColor: color("editorOverviewRuler.rangeHighlightForeground"),
    }),
    failure: vscode.window.createTextEditorDecorationType({
      outline: "1px solid",
      outlineColor: color("editorError.foreground"),
      borderRadius: "2px",
    }),
    taken: vscode.window.createTextEditorDecorationType(branchMark(true)),
    passed: vscode.window.createTextEditorDecorationType(branchMark(false)),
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
    const { step, failure, branches = [] } = (this.visible ? this.highlight : undefined) ?? {};
    const going = (way: boolean) => branches.flatMap(({ place, taken }) => (taken === way ? place : []));
    for (const editor of vscode.window.visibleTextEditors) {
      const rangesOf = (...places: (Place | undefined)[]) =>
        places.flatMap((place) => (place && sameUri(place.uri, editor.document.uri) ? rangeOf(place.range) : []));
      editor.setDecorations(this.types.step, rangesOf(step));
      editor.setDecorations(this.types.failure, rangesOf(failure));
      editor.setDecorations(this.types.taken, rangesOf(...going(true)));
      editor.setDecorations(this.types.passed, rangesOf(...going(false)));
      editor.setDecorations(this.types.pointed, []);
      if (scroll)
        for (const range of rangesOf(step)) editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    }
  }
}
