// One sitting with the light bulb: each step goes on from the one before.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { Workbench } from "./workbench";

const NAME = "cells.vpr";
/** The lines that start with `+` are missing at first. */
const MARKED = `field val: Int
predicate cell(x: Ref) { acc(x.val) }

method close(a: Ref)
  requires acc(a.val)
  ensures cell(a)
{
  a.val := 0
+  fold cell(a)
}
method open(b: Ref)
  requires cell(b)
{
+  unfold cell(b)
  b.val := 1
}
method lend(c: Ref)
  ensures acc(c.val) --* cell(c)
{
+  package acc(c.val) --* cell(c) {
+    fold cell(c)
+  }
}
method redeem(d: Ref, e: Ref)
  requires cell(d) && (cell(d) --* cell(e))
  ensures cell(e)
{
+  apply cell(d) --* cell(e)
}
method update(g: Ref)
  requires cell(g)
  ensures cell(g)
{
+  unfold cell(g)
  g.val := 2
+  fold cell(g)
}
method idle(h: Ref)
  requires cell(h)
{
  unfold cell(h)
}
`;

const REVERSAL = `field next: Ref
predicate list(x: Ref) { x != null ==> acc(x.next) && list(x.next) }

method reverse(xs: Ref) returns (r: Ref)
  requires list(xs)
  ensures list(r)
{
  var cur: Ref := xs
  r := null
  while (cur != null)
  {
    var rest: Ref := cur.next
    cur.next := r
    r := cur
    cur := rest
  }
}
`;

describe("quick fixes in VS Code", () => {
  const workbench = new Workbench();
  let page: Page;
  before(async () => {
    page = await workbench.open(NAME, MARKED.replace(/^\+.*\n/gm, ""), { width: 1100, height: 1040 });
    await statusBar("5 of 7 failed");
  });
  afterEach(function () {
    return workbench.photograph(this.currentTest?.title);
  });
  after(() => workbench.close());

  const statusBar = (text: string) => page.locator(".statusbar-item", { hasText: `Krait: ${text}` }).waitFor();
  const lineWith = (text: RegExp) => page.locator(".view-line", { hasText: text });

  async function run(command: string): Promise<void> {
    await page.keyboard.press("F1");
    await page.keyboard.insertText(`Krait: ${command}`);
    await page.locator(".quick-input-list .monaco-list-row", { hasText: command }).first().waitFor();
    await page.keyboard.press("Enter");
  }

  const FIXES = [
    { line: /ensures\scell\(a\)/, title: "Insert `fold cell(a)`" },
    { line: /b\.val\s:=/, title: "Insert `unfold cell(b)`" },
    { line: /ensures\sacc\(c/, title: "Insert `package acc(c.val) --* cell(c)`" },
    { line: /ensures\scell\(e\)/, title: "Insert `apply cell(d) --* cell(e)`" },
  ];
  for (const [done, { line, title }] of FIXES.entries()) {
    it(`turns a method green with ${title.split(/[ `]+/)[1]}`, async () => {
      const bulb = page.locator(".codicon-lightbulb-autofix, .codicon-gutter-lightbulb-auto-fix").first();
      // The last step's bulb must go first: the editor's own request for the new one would cancel that of the key.
      await page.keyboard.press("Control+Home");
      await bulb.waitFor({ state: "hidden" });
      await lineWith(line).click();
      await bulb.waitFor();
      await page.keyboard.press("Control+.");
      await page.locator(".action-widget .monaco-list-row.focused", { hasText: title }).waitFor();
      await page.keyboard.press("Enter");
      await statusBar(`${4 - done} of 7 failed`);
    });
  }

  it("writes a proof on command, and takes that back with one undo", async () => {
    await lineWith(/g\.val\s:=/).click();
    await run("Write the Proof");
    await statusBar("7 of 7 verified");
    assert.equal(await lineWith(/fold\scell\(g\)/).count(), 2);
    await page.keyboard.press("Control+z");
    await statusBar("edited");
    assert.equal(await lineWith(/fold\scell\(g\)/).count(), 0);
    assert.equal(await lineWith(/apply/).count(), 1);
  });

  it("fixes all on saving", async () => {
    workbench.configure({ "editor.codeActionsOnSave": { "source.fixAll.krait": "explicit" }, "editor.lineNumbers": "off" });
    // The line numbers go when the window has read the settings.
    await page.locator(".margin-view-overlays .line-numbers", { hasText: /^12$/ }).waitFor({ state: "detached" });
    await page.keyboard.press("Control+s");
    await statusBar("7 of 7 verified");
    assert.equal(readFileSync(join(workbench.folder, NAME), "utf8"), MARKED.replace(/^\+/gm, ""));
  });

  it("dims a needless statement on command", async () => {
    await run("Mark Needless Ghost Statements");
    await lineWith(/unfold\scell\(h\)/)
      .locator(".squiggly-inline-unnecessary")
      .first()
      .waitFor();
    assert.equal(await page.locator(".view-line:has(.squiggly-inline-unnecessary)").count(), 1);
  });

  it("takes a bare loop over a list to green with the light bulb", async () => {
    writeFileSync(join(workbench.folder, NAME), REVERSAL);
    await statusBar("1 of 2 failed");
    await lineWith(/var\srest/).click();
    await page.locator(".lightBulbWidget, [class*=codicon-gutter-lightbulb]").first().waitFor();
    await page.keyboard.press("Control+.");
    const chosen = page.locator(".action-widget .monaco-list-row.focused");
    await page.locator(".action-widget .monaco-list-row", { hasText: "Write the proof of reverse" }).waitFor();
    while (!(await chosen.innerText()).includes("Write the proof of reverse")) await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await statusBar("2 of 2 verified");
    assert.equal(await lineWith(/invariant\slist\((cur|r)\)/).count(), 2);
  });
});
