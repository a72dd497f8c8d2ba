// One sitting at the editor: each step goes on from the one before.
import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { Workbench } from "./workbench";

const PROGRAM = `field balance: Int

method deposit(account: Ref, amount: Int)
  requires acc(account.balance) && amount > 0
  ensures acc(account.balance) && account.balance == old(account.balance) + amount
{
  account.balance := account.balance + amount
}

method withdraw(account: Ref, amount: Int)
  requires acc(account.balance) && amount <= account.balance
  ensures acc(account.balance) && account.balance == old(account.balance) - amount
{
  account.balance := account.balance - amount
}

method transfer(from: Ref, to: Ref, amount: Int)
  requires acc(from.balance) && acc(to.balance) && 0 < amount && amount <= from.balance
  ensures acc(from.balance) && acc(to.balance)
{
  withdraw(from, amount + 1)
  deposit(to, amount)
}
`;

describe("the extension in VS Code", () => {
  const workbench = new Workbench();
  let page: Page;
  before(async () => {
    page = await workbench.open("account.vpr", PROGRAM);
  });
  afterEach(function () {
    return workbench.photograph(this.currentTest?.title);
  });
  after(() => workbench.close());

  const squiggles = () => page.locator(".monaco-editor .squiggly-error");
  const statusBar = (text: string) => page.locator(".statusbar-item", { hasText: `Krait: ${text}` }).waitFor();
  const lineWith = (text: RegExp) => page.locator(".view-line", { hasText: text });

  /** Waits until the gutter shows these icons, from top to bottom. */
  async function gutter(...expected: string[]): Promise<void> {
    const read = () =>
      page.locator(".glyph-margin-widgets > *").evaluateAll((marks) => {
        const sorted = marks.sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top);
        return sorted.flatMap((mark) => /([a-z]+)\.svg/.exec(getComputedStyle(mark).backgroundImage)?.[1] ?? []);
      });
    for (let tries = 0; tries < 300 && String(await read()) !== String(expected); tries++) await page.waitForTimeout(100);
    assert.deepEqual(await read(), expected);
  }

  it("shows a squiggle on opening", async () => {
    await statusBar("1 of 3 failed");
    await squiggles().waitFor();
    await gutter("proved", "proved", "failed");
  });

  it("explains it on hover", async () => {
    await page.keyboard.press("Control+b");
    await lineWith(/withdraw\(from/).click({ position: { x: 40, y: 8 } });
    await page.keyboard.press("Control+k");
    await page.keyboard.press("Control+i");
    const hover = page.locator(".monaco-hover", { hasText: "call.precondition" });
    await hover.waitFor();
    assert.match(await hover.innerText(), /account\.vpr\(11, \d+\)/);
  });

  it("turns stale when the line is mended", async () => {
    await page.keyboard.press("Escape");
    for (const key of ["End", "ArrowLeft", "Backspace", "Backspace", "Backspace", "Backspace"]) await page.keyboard.press(key);
    await statusBar("edited");
    await gutter("stale", "stale", "stale");
  });

  it("turns green on saving", async () => {
    await page.keyboard.press("Control+s");
    await statusBar("3 of 3 verified");
    await gutter("proved", "proved", "proved");
    await squiggles().waitFor({ state: "detached" });
  });

  it("shows a type error while typing", async () => {
    await page.keyboard.insertText(" == 0");
    await squiggles().first().waitFor();
    assert.equal(await squiggles().count(), 1);
  });

  it("verifies the unsaved text on command", async () => {
    await page.getByRole("button", { name: "Verify File" }).click();
    await statusBar("syntax or type errors");
    await gutter("proved", "proved", "failed");
  });
});
