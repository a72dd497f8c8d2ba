// What a user meets first: the extension's page, the manual, and the Viper extension beside Krait.
import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { Workbench } from "./workbench";

describe("the package in VS Code", () => {
  const workbench = new Workbench();
  let page: Page;
  before(async () => {
    workbench.pretendInstalled("viper-admin", "viper");
    page = await workbench.open("a.vpr", "method m() { assert false }\n");
  });
  afterEach(function () {
    return workbench.photograph(this.currentTest?.title);
  });
  after(() => workbench.close());

  const webview = () => page.locator("iframe.webview.ready:visible").last().contentFrame().frameLocator("#active-frame");
  async function pick(text: string): Promise<void> {
    await page.keyboard.type(text);
    await page.locator(".quick-input-list .monaco-list-row.focused", { hasText: text }).waitFor();
    await page.keyboard.press("Enter");
  }
  async function command(title: string): Promise<void> {
    await page.keyboard.press("F1");
    await pick(title);
  }

  it("leaves Viper files to the Viper extension, if the user chooses so", async () => {
    const squiggle = page.locator(".monaco-editor .squiggly-error");
    await squiggle.waitFor();
    await page.getByRole("button", { name: "The Viper extension" }).click();
    await squiggle.waitFor({ state: "detached" });
    workbench.configure({ "krait.viperVerifier": "krait" });
    await squiggle.waitFor();
  });

  it("opens the manual, with its pictures", async () => {
    await command("Krait: Open Manual");
    await page.locator(".quick-input-title", { hasText: "Krait's manual" }).waitFor();
    await pick("The editor");
    const picture = webview().locator("img").first();
    await picture.waitFor();
    await picture.evaluate((each: HTMLImageElement) => each.decode());
  });

  it("has a page with an icon and the tutorial first, and no link that is dead offline and on a marketplace", async () => {
    await command("Extensions: Show Installed Extensions");
    await page.locator(".extension-list-item", { hasText: "Krait" }).click();
    await webview().getByText("Start with the tutorial").waitFor();
    assert.equal(await webview().locator("h2").first().textContent(), "Start with the tutorial");
    assert.equal(await webview().locator("img, a[href]:not([href^='https:'], [href^='#'])").count(), 0);
    assert.match((await page.locator(".extension-editor img.icon").getAttribute("src")) ?? "", /krait\.png/);
  });

  it("shows that page in a light theme", async () => {
    workbench.configure({ "workbench.colorTheme": "Default Light Modern" });
    await webview().locator("body.vscode-light").waitFor();
  });
});
