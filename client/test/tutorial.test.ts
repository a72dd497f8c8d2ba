// A newcomer's first minutes: from a folder with no program in it to the first step's tick.
import type { Frame, Page } from "playwright-core";
import { Workbench } from "./workbench";

describe("the tutorial in VS Code", () => {
  const workbench = new Workbench();
  let page: Page;
  before(async () => {
    page = await workbench.open("notes.txt", "Nothing here starts Krait.\n", { width: 1600, height: 1000 });
    await page.locator(".view-line", { hasText: "Nothing" }).waitFor();
  });
  afterEach(function () {
    return workbench.photograph(this.currentTest?.title);
  });
  after(() => workbench.close());

  it("opens the walkthrough and its first program, and ticks the step off", async () => {
    await page.keyboard.press("F1");
    await page.keyboard.insertText("Krait: Open Tutorial");
    await page.locator(".quick-input-list .monaco-list-row", { hasText: "Open Tutorial" }).first().waitFor();
    await page.keyboard.press("Enter");
    const step = page.locator(".getting-started-step", { hasText: "A first squiggle" });
    const text = page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
    await text.getByText("Krait does not run the method").waitFor();
    await workbench.photograph("the walkthrough");

    await step.getByText("Open the program").click();
    await page.locator(".monaco-editor .squiggly-error").first().waitFor();
    const hasText = async (frame: Frame) =>
      (await frame
        .locator("body.vscode-body", { hasText: "Krait does not run the method" })
        .count()
        .catch(() => 0)) > 0;
    while (!(await Promise.all(page.frames().map(hasText))).includes(true)) await page.waitForTimeout(200);
    await page.locator(".view-line", { hasText: /d\s:=/ }).click();
    for (const key of ["End", "Shift+Home"]) await page.keyboard.press(key);
    await page.keyboard.insertText("d := a < b ? b - a : a - b");
    await page.keyboard.press("Control+s");
    await page.locator(".statusbar-item", { hasText: "Krait: 1 of 1 verified" }).waitFor();
    await workbench.photograph("the first step");
    await page.locator(".tab", { hasText: /Walkthrough|Welcome/ }).click();
    await step.locator(".codicon.complete").waitFor();
  });
});
