// A mark beside each member, and a line about it on hover.
import * as vscode from "vscode";
import type { MemberStatus, Status } from "../server/src/protocol";
import { rangeOf } from "./places";

/** Each has an icon of its name. They differ in shape, not only in colour. */
const MARKS = ["proved", "conditional", "failed", "inconclusive", "running", "waiting", "stale"] as const;
type Mark = (typeof MARKS)[number];

export class Gutter implements vscode.Disposable {
  private readonly types: ReadonlyMap<Mark, vscode.TextEditorDecorationType>;

  constructor(extension: vscode.Uri) {
    const typeOf = (mark: Mark) =>
      vscode.window.createTextEditorDecorationType({
        gutterIconPath: vscode.Uri.joinPath(extension, "client", "icons", `${mark}.svg`),
        gutterIconSize: "75%",
        rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
      });
    this.types = new Map(MARKS.map((mark) => [mark, typeOf(mark)]));
  }

  show(editor: vscode.TextEditor, status: Status | undefined): void {
    const members = status?.members.filter((member) => member.uri === undefined) ?? [];
    const marked = members.map((member) => ({ member, mark: status?.stale ? "stale" : markOf(member) }));
    for (const [mark, type] of this.types) {
      editor.setDecorations(
        type,
        marked.flatMap((each) => (each.mark === mark ? [decoration(each.member, mark)] : [])),
      );
    }
  }

  dispose(): void {
    for (const type of this.types.values()) type.dispose();
  }
}

function markOf({ verdict, reliesOn }: MemberStatus): Mark {
  if (verdict === "verified") return reliesOn ? "conditional" : "proved";
  return verdict === "invalid" ? "failed" : verdict;
}

function decoration(member: MemberStatus, mark: Mark): vscode.DecorationOptions {
  const text = mark === "stale" ? "The program has changed since it was verified. Save to verify it again." : describe(member);
  return {
    range: rangeOf(member.nameRange),
    hoverMessage: new vscode.MarkdownString().appendText(`Krait: ${text}`),
  };
}

function describe({ name, verdict, reliesOn, assumed, cached, ms }: MemberStatus): string {
  const time = cached ? "from the cache" : `${ms} ms`;
  switch (verdict) {
    case "verified":
      if (!reliesOn) return `${name} is verified${assumed ? `, assuming ${assumed.join(", ")}` : ""} (${time}).`;
      return `${name} is verified, but relies on ${reliesOn.join(", ")}, which ${reliesOn.length > 1 ? "are" : "is"} not.`;
    case "failed":
      return `${name} does not verify (${time}).`;
    case "inconclusive":
      return `${name} is neither proved nor refuted.`;
    case "invalid":
      return `${name} cannot be verified until the syntax and type errors in it, or in what it uses, are mended.`;
    case "running":
      return `${name} is being verified.`;
    case "waiting":
      return `${name} is waiting to be verified.`;
  }
}
