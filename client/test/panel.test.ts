// One sitting with the proof panel: each step goes on from the one before.
import assert from "node:assert/strict";
import type { FrameLocator, Locator, Page } from "playwright-core";
import { Workbench } from "./workbench";

const PROGRAM = `field value: Int
field next: Ref

predicate list(node: Ref) {
  acc(node.value) && acc(node.next) &&
  node.value >= 0 &&
  (node.next != null ==> list(node.next))
}

method borrow(head: Ref, amount: Int)
  requires list(head) && amount > 0
  ensures list(head)
{
  unfold list(head)
  var rest: Ref := head.next
  if (rest != null) {
    unfold list(rest)
    rest.value := rest.value - amount
    fold list(rest)
  }
  head.value := head.value + amount
  fold list(head)
}

method clear(head: Ref)
  requires list(head)
  ensures list(head)
{
  unfold list(head)
  head.value := 0
  fold list(head)
}
`;

const LOOPING = `
function height(i: Int): Int

method climb()
  requires forall i: Int :: {height(i)} height(i) > height(2 * i) + height(2 * i + 1)
  ensures height(1) > 0
{}
`;

describe("the proof panel in VS Code", () => {
  const workbench = new Workbench();
  let page: Page;
  let panel: FrameLocator;
  const violations: string[] = [];
  before(async () => {
    page = await workbench.open("list.vpr", PROGRAM, { width: 1440, height: 1040 });
    panel = page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
    page.on("console", (message) => {
      if (message.text().includes("script-src 'nonce-") || message.text().includes("style-src 'nonce-"))
        violations.push(message.text());
    });
  });
  afterEach(function () {
    return workbench.photograph(this.currentTest?.title);
  });
  after(() => workbench.close());

  const hover = () => page.locator(".monaco-hover");
  const section = (name: string) => panel.getByRole("region", { name });
  const shows = (where: Locator, text: string | RegExp) => where.filter({ hasText: text }).first().waitFor();
  const atStep = (title: string) => shows(panel.getByRole("treeitem", { selected: true }), title);
  const clickLine = (text: RegExp, x: number) =>
    page
      .locator(".view-line", { hasText: text })
      .first()
      .click({ position: { x, y: 8 } });
  async function press(...keys: string[]): Promise<void> {
    for (const key of keys) await page.keyboard.press(key);
  }
  async function attempt(assertion: string, outcome: string): Promise<void> {
    await panel.getByLabel("Assertion").fill(assertion);
    await press("Enter");
    await panel.locator("form").getByRole("img", { name: outcome }).waitFor();
  }

  it("tells on hover where a permission came from", async () => {
    await page.locator(".statusbar-item", { hasText: "Krait: 1 of 3 failed" }).waitFor();
    await press("Control+b");
    await shows(page.locator(".codelens-decoration"), "Show why it fails");
    await clickLine(/rest\.value\s:=/, 95);
    await press("Control+k", "Control+i");
    await shows(hover(), /list\(rest\).*line 17/);
    assert.match(await hover().first().innerText(), /field.value:.Int/);
  });

  it("follows the hover's link", async () => {
    await hover().getByText("line 17").click();
    await shows(page.locator(".statusbar-item"), "Ln 17, Col 5");
  });

  it("opens from the link on a failure", async () => {
    await press("Escape");
    await clickLine(/\sfold\slist\(rest\)/, 45);
    await press("Control+k", "Control+i");
    await hover().getByText("Explain in the proof panel").click();
    await shows(panel.getByRole("heading", { level: 1 }), "method borrow");
    await atStep("rest.value >= 0");
  });

  it("steps by keys from the start to the failure", async () => {
    await panel.getByRole("button", { name: "First step" }).click();
    await atStep("precondition");
    await press("ArrowDown");
    await atStep("unfold list(head)");
    await shows(section("State").locator(".removed"), "list(head)");
    await shows(section("State").locator(".added"), "head.next");
    const marks = () =>
      page.locator(".view-line span").evaluateAll((all) => all.map((each) => getComputedStyle(each, "::after").content));
    assert.match(String(await marks()), /rest != null is true/);
    const steps = await panel.getByRole("treeitem").count();
    await press(...Array<string>(steps).fill("ArrowDown"), "ArrowRight");
    await atStep("acc(rest.value)");
    await press("ArrowDown", "ArrowDown");
    await atStep("rest.value >= 0");
    await shows(section("State").locator(".goal.failed"), "rest.value >= 0");
  });

  it("shows the counterexample, with its heap", async () => {
    await shows(section("Counterexample"), /confirmed[^]*amount = \d+/);
    await shows(section("Counterexample").locator(".node.object"), /value = -\d+/);
    assert.ok((await section("Counterexample").locator(".arrow").count()) > 0);
  });

  it("tries assertions", async () => {
    await attempt("rest.value > 0", "failed");
    await attempt("<b>rest</b>", "invalid");
    await attempt("rest.value + amount >= 0", "proved");
  });

  for (const [theme, kind] of [
    ["Light Modern", "vscode-light"],
    ["Default High Contrast", "vscode-high-contrast"],
    ["Dark Modern", "vscode-dark"],
  ]) {
    it(`follows the theme ${theme}`, async () => {
      const ink = () => panel.locator("h1").evaluate((heading) => getComputedStyle(heading).color);
      const before = await ink();
      workbench.configure({ "workbench.colorTheme": theme });
      await panel.locator(`body.${kind}`).waitFor();
      assert.notEqual(await ink(), before);
    });
  }

  it("follows the cursor into another member", async () => {
    await clickLine(/head\.value\s:=\s0/, 60);
    await shows(panel.getByRole("heading", { level: 1 }), "method clear");
    await atStep("head.value := 0");
  });

  it("turns stale after an edit", async () => {
    await press("End", "Backspace");
    await page.keyboard.insertText("-1");
    await shows(panel.getByRole("status"), "Stale");
  });

  it("is renewed on saving", async () => {
    await press("Control+s");
    await shows(panel.locator("header"), "1 failed");
    assert.equal(await panel.getByText("Stale").count(), 0);
  });

  it("profiles a member that is inconclusive", async () => {
    await press("Control+End");
    await page.keyboard.insertText(LOOPING);
    await press("Control+s");
    await page.locator(".codelens-decoration a", { hasText: "Show where it is stuck" }).first().waitFor();
    await press("ArrowUp", "ArrowUp");
    await shows(panel.getByRole("heading", { level: 1 }), "method climb");
    await shows(section("Profile"), "matching loop");
    await shows(section("Profile").locator(".quantifier"), /forall.*line \d+/);
  });

  it("shows an error that belongs to no condition", async () => {
    await press("Control+End");
    await page.keyboard.insertText("method doubt() { refute true }");
    await press("Control+s");
    await shows(panel.locator("header"), /method doubt[^]*Cannot refute/);
    await press("Control+Home");
  });

  it("opens from a lens", async () => {
    await page.locator(".codelens-decoration a", { hasText: "Show why it fails" }).first().click();
    await shows(panel.getByRole("heading", { level: 1 }), "method borrow");
    await atStep("rest.value >= 0");
  });

  it("opens from a quick fix, and filters the state", async () => {
    await page.getByRole("tab", { name: "Proof of borrow" }).getByRole("button", { name: "Close" }).click();
    await clickLine(/\sfold\slist\(rest\)/, 45);
    await press("Control+.");
    await shows(page.locator(".action-widget .monaco-list-row"), "Explain in the proof panel");
    await press("Enter");
    await atStep("rest.value >= 0");
    await shows(section("State").locator(".entry"), "head.value");
    await panel.getByLabel("Filter").fill("amount > 0");
    assert.deepEqual(await section("State").locator(".entry code").allInnerTexts(), ["amount > 0"]);
  });

  it("shows inlay hints once they are turned on", async () => {
    assert.equal(await page.locator(".view-line", { hasText: "−list(head)" }).count(), 0);
    workbench.configure({ "krait.inlayHints": true });
    await shows(page.locator(".view-line"), "−list(head)");
  });

  it("has kept to its content security policy, which stops any other script", async () => {
    assert.deepEqual(violations, []);
    const ran = await panel.locator("body").evaluate((body) => {
      body.append(Object.assign(document.createElement("script"), { text: "document.body.dataset.ran = 'yes'" }));
      return body.dataset.ran;
    });
    assert.deepEqual([ran, violations.length], [undefined, 1]);
  });
});
