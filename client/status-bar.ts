// The active document's verdict or progress, in the status bar.
import * as vscode from "vscode";
import { type MemberState, type Status, trustPhrases } from "../server/src/protocol";

interface Look {
  readonly text: string;
  readonly tooltip: string;
  readonly command: string;
  readonly background?: "error" | "warning";
}

const SHOW_PROBLEMS = "workbench.actions.view.problems";

export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);

  constructor() {
    this.item.name = "Krait";
  }

  show(status: Status | undefined): void {
    if (!status) {
      this.item.hide();
      return;
    }
    const { text, tooltip, command, background } = lookOf(status);
    this.item.text = text;
    this.item.tooltip = tooltip;
    this.item.command = command;
    this.item.backgroundColor = background && new vscode.ThemeColor(`statusBarItem.${background}Background`);
    this.item.show();
  }

  dispose(): void {
    this.item.dispose();
  }
}

function lookOf({ members, verdict, stale, assumed, trusted }: Status): Look {
  const trusts = trustPhrases({ assumed, trusted });
  const names = (state: MemberState) => members.filter((member) => member.verdict === state).map((member) => member.name);
  const total = members.length;
  if (stale) {
    return {
      text: "$(history) Krait: edited",
      tooltip: "The results are for an earlier text. Save, or click, to verify.",
      command: "krait.verify",
    };
  }
  const problems = (icon: string, state: "failed" | "inconclusive", background: Look["background"]): Look => ({
    text: `$(${icon}) Krait: ${names(state).length} of ${total} ${state}`,
    tooltip: `${list(names(state))}\nClick to see why.`,
    command: SHOW_PROBLEMS,
    background,
  });
  switch (verdict) {
    case undefined:
      return {
        text: `$(sync~spin) Krait: verifying ${total - names("running").length - names("waiting").length}/${total}`,
        tooltip: `${list(names("running"))}\nClick to stop.`.trim(),
        command: "krait.stop",
      };
    case "verified":
      return {
        text:
          total === 0
            ? "$(circle-large-outline) Krait: nothing to verify"
            : `$(pass-filled) Krait: ${total} of ${total} verified${trusts.length > 0 ? ` (${trusts.join("; ")})` : ""}`,
        tooltip: "Click to verify again.",
        command: "krait.verify",
      };
    case "failed":
      return problems("error", "failed", "error");
    case "inconclusive":
      return problems("question", "inconclusive", "warning");
    case "invalid":
      return {
        text: "$(error) Krait: syntax or type errors",
        tooltip: `${names("verified").length} of ${total} members are verified.\nClick to see the errors.`,
        command: SHOW_PROBLEMS,
        background: "error",
      };
  }
}

function list(names: readonly string[]): string {
  const shown = names.slice(0, 8);
  return shown.join(", ") + (names.length > shown.length ? ` and ${names.length - shown.length} more` : "");
}
