// What only shows in the real editor: the project file, a race and a counterexample in both themes, Stop, the disk and a reload.
import assert from "node:assert/strict";
import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { FrameLocator, Locator, Page } from "playwright-core";
import { Workbench } from "./workbench";

const HOVER_TRIES = 30;

const RACE = `class Smoother {
  context_everywhere samples != null && samples.length > 1;
  context (\\forall* int k; 0 <= k && k < samples.length; Perm(samples[k], write));
  void smooth(int[] samples) {
    par workers (int t = 1 .. samples.length)
      context Perm(samples[t], write) ** Perm(samples[t - 1], 1\\2);
    {
      samples[t] = samples[t] + samples[t - 1];
    }
  }
}
`;

const BANK = `field balance: Int
field overdraftProtectionAccount: Ref

method withdraw(customerAccount: Ref, requestedAmount: Int)
  requires acc(customerAccount.balance) && acc(customerAccount.overdraftProtectionAccount, 1/2)
  requires acc(customerAccount.overdraftProtectionAccount.balance)
  requires customerAccount.balance >= 0 && requestedAmount > 0
{
  customerAccount.balance := customerAccount.balance - requestedAmount
  assert customerAccount.balance >= 0
}
`;

describe("a sitting in VS Code", () => {
  const workbench = new Workbench();
  let page: Page;
  let panel: FrameLocator;
  const write = (name: string, text: string) => writeFileSync(join(workbench.folder, name), text);
  before(async () => {
    page = await workbench.open("race.pvl", RACE, { width: 1440, height: 1000 });
    panel = page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
    write("bank.vpr", BANK);
    write("user.pvl", "void open() {\n  Account a = new Account();\n}\n");
    write("account.pvl", "class Account {\n  int balance;\n}\n");
  });
  afterEach(function () {
    return workbench.photograph(this.currentTest?.title);
  });
  after(() => workbench.close());

  const shows = (where: Locator, text: string | RegExp) => where.filter({ hasText: text }).first().waitFor();
  const status = (text: string) => shows(page.locator(".statusbar-item"), `Krait: ${text}`);
  const section = (name: string) => panel.getByRole("region", { name });
  async function pick(key: string, text: string, row = text): Promise<void> {
    await page.keyboard.press(key);
    await page.locator(".quick-input-box input").waitFor();
    await page.keyboard.insertText(text);
    await shows(page.locator(".quick-input-list .monaco-list-row.focused"), row);
    await page.keyboard.press("Enter");
  }
  async function open(name: string): Promise<void> {
    await page.locator(".view-line").first().click();
    // By its whole path, since the editor's list of files lags behind the disk.
    await pick("Control+p", join(workbench.folder, name), name);
    await shows(page.locator(".tab.active"), name);
  }
  async function photographInBothThemes(title: string): Promise<void> {
    for (const [theme, kind] of [
      ["Light Modern", "light"],
      ["Dark Modern", "dark"],
    ]) {
      workbench.configure({ "workbench.colorTheme": theme });
      await panel.locator(`body.vscode-${kind}`).waitFor();
      await workbench.photograph(`${title}, ${kind}`);
    }
  }

  it("shows a data race", async () => {
    await status("1 of");
    page.setDefaultTimeout(30_000);
    await page.keyboard.press("Control+b");
    await page.locator(".codelens-decoration a", { hasText: "Show why it fails" }).first().click();
    await shows(section("Conditions").locator(".message"), /samples\[/);
    await shows(section("State").locator(".goal.failed"), "no two threads collide");
    await photographInBothThemes("a race");
  });

  it("shows a counterexample, and breaks no name", async () => {
    await open("bank.vpr");
    await page.locator(".view-line", { hasText: "assert" }).click();
    await shows(section("Counterexample"), /confirmed[^]*requestedAmount = \d+/);
    await shows(section("State").locator(".entry"), "overdraftProtectionAccount");
    await shows(panel.getByRole("group", { name: "Values of the run" }), /customerAccount.balance = -\d+/);
    const broken = await panel.locator("main code").evaluateAll((all) =>
      all
        .flatMap((code) => [code, ...code.children])
        .flatMap((element) => [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE))
        .flatMap((node) =>
          [...(node.textContent ?? "").matchAll(/\w+/g)].flatMap(({ 0: word, index }) => {
            const range = new Range();
            range.setStart(node, index);
            range.setEnd(node, index + word.length);
            return new Set([...range.getClientRects()].map(({ top }) => top)).size > 1 ? word : [];
          }),
        ),
    );
    assert.deepEqual(broken, []);
    await photographInBothThemes("a counterexample");
  });

  it("verifies a file that changes on disk, and keeps the assertion box", async () => {
    await panel.getByLabel("Assertion").fill("requestedAmount > 0");
    await page.keyboard.press("Enter");
    write("bank.vpr", BANK.replace("requestedAmount > 0", "requestedAmount == 1 && customerAccount.balance > 0"));
    await status("1 of 1 verified");
    await panel.locator("header .failed").waitFor({ state: "detached" });
    await panel.locator("form").getByRole("img", { name: "proved" }).waitFor();
    assert.equal(await panel.getByLabel("Assertion").inputValue(), "requestedAmount > 0");
  });

  it("verifies a file that is reverted", async () => {
    await page.locator(".view-line", { hasText: "assert" }).click();
    await page.keyboard.insertText(" ");
    await status("edited");
    await pick("F1", "File: Revert File");
    await status("1 of 1 verified");
  });

  it("has the panel back after a reload", async () => {
    // An address that names a file to open brings back no other tab.
    await page.evaluate(() => history.replaceState(null, "", location.href.replace(/&payload=.*/, "")));
    await Promise.all([page.waitForEvent("load"), pick("F1", "Developer: Reload Window")]);
    await shows(panel.getByRole("heading", { level: 1 }), "method withdraw");
    await section("State").waitFor();
  });

  it("shows the panel's file in the status bar while the panel has the focus", async () => {
    write("notes.txt", "Nothing to verify.\n");
    await open("notes.txt");
    await page.locator(".statusbar-item", { hasText: "Krait:" }).waitFor({ state: "hidden" });
    await panel.getByRole("heading", { level: 1 }).click();
    await status("1 of 1 verified");
  });

  it("starts no proof in a stale panel at Stop, and stops one that runs", async () => {
    write("hang", '#!/bin/sh\ncase "$*" in *version*) echo "Z3 version 0.0";; *) exec sleep 200;; esac\n');
    chmodSync(join(workbench.folder, "hang"), 0o755);
    await open("bank.vpr");
    await page.locator(".view-line", { hasText: "assert" }).click();
    await page.keyboard.press("End");
    await page.keyboard.insertText(" && requestedAmount * requestedAmount < 7");
    await shows(panel.getByRole("status"), "Stale");
    workbench.configure({ "krait.solver": "./hang" });
    await status("verifying");
    await pick("F1", "Krait: Stop Verification");
    await status("1 of 1 inconclusive");
    await panel.getByRole("button", { name: "Prove it again" }).click();
    await panel.getByRole("button", { name: "Stop" }).click();
    await shows(panel.getByRole("alert"), "The work was stopped.");
    workbench.configure({});
  });

  it("adds the file that declares a type to krait.json, whose schema is known", async () => {
    await open("user.pvl");
    await status("syntax or type errors");
    await page.locator(".view-line", { hasText: "Account" }).click({ position: { x: 40, y: 8 } });
    await page.locator(".lightBulbWidget, .glyph-margin-widgets [class*=lightbulb]").first().waitFor();
    await page.keyboard.press("Control+.");
    await shows(page.locator(".action-widget .monaco-list-row.focused"), "Verify together with account.pvl");
    await workbench.photograph("the fix for an unknown type");
    await page.keyboard.press("Enter");
    await shows(page.locator(".statusbar-item"), /Krait: \d+ of \d+ verified/);
    await open("krait.json");
    await page.locator(".view-line", { hasText: "together" }).click({ position: { x: 50, y: 8 } });
    // A hover that is asked for before the editor's JSON server has started never shows.
    const hover = page.locator(".monaco-hover").filter({ hasText: "each verified as one program" }).first();
    for (let tries = 0; tries < HOVER_TRIES && !(await hover.isVisible()); tries++) {
      await page.keyboard.press("Escape");
      await page.keyboard.press("Control+k");
      await page.keyboard.press("Control+i");
      await hover.waitFor({ timeout: 3000 }).catch(() => undefined);
    }
    await hover.waitFor();
  });
});
