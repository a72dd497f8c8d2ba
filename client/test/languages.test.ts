// Each further language in a window of its own: a failed proof is shown, mended, and goes away.
import assert from "node:assert/strict";
import { Workbench } from "./workbench";

/** In each, the line that ends in `+ 2` is wrong, and `+ 1` mends it. */
const PROGRAMS = [
  {
    language: "PVL",
    file: "counter.pvl",
    afterDigit: 1,
    text: String.raw`class Counter {
  int count;

  context Perm(count, 1);
  ensures count == \old(count) + 1;
  void step() {
    count = count + 2;
  }
}
`,
  },
  {
    language: "qfis",
    file: "successor.qfis",
    afterDigit: 0,
    text: `routine successor (n: INTEGER): (m: INTEGER)
do
  m := n + 2
ensure
  _next: m = n + 1
end
`,
  },
];

for (const { language, file, afterDigit, text } of PROGRAMS) {
  describe(`${language} in VS Code`, () => {
    const workbench = new Workbench();
    after(() => workbench.close());

    it("shows a squiggle until the program is mended", async () => {
      const page = await workbench.open(file, text);
      const squiggles = page.locator(".monaco-editor .squiggly-error");
      const status = (words: string) => page.locator(".statusbar-item", { hasText: words }).waitFor();
      await status("Krait: 1 of 1 failed");
      await squiggles.first().waitFor();
      assert.equal((await page.locator('[id="status.editor.mode"]').innerText()).trim(), language);
      await workbench.photograph(language);

      await page.locator(".view-line", { hasText: /\+\s2/ }).click();
      await page.keyboard.press("End");
      for (let i = 0; i < afterDigit; i++) await page.keyboard.press("ArrowLeft");
      for (const key of ["Backspace", "1", "Control+s"]) await page.keyboard.press(key);
      await status("Krait: 1 of 1 verified");
      await squiggles.first().waitFor({ state: "detached" });
    });
  });
}

describe("C in VS Code", () => {
  const workbench = new Workbench();
  const text = String.raw`//@ ensures \forall integer k; 0 <= k < n ==> a[k] == k;
void fill(int n, int a[n]) {
  for (int i = 0; i < n; i++) a[i] = i;
}
`;
  afterEach(() => workbench.photograph("C"));
  after(() => workbench.close());

  it("proves a loop, shows its invariant, and fails once it is broken", async () => {
    const page = await workbench.open("fill.c", text);
    const status = (words: string) => page.locator(".statusbar-item", { hasText: words }).waitFor();
    await status("Krait: 1 of 1 verified");
    await page.locator(".view-line", { hasText: "i++" }).getByText("for", { exact: true }).hover();
    await page.locator(".monaco-hover", { hasText: "\\forall" }).waitFor();
    await workbench.photograph("C with a hover");

    await page.keyboard.press("Escape");
    await page.locator(".view-line", { hasText: "void" }).click();
    for (const key of ["ArrowDown", "End", "ArrowLeft"]) await page.keyboard.press(key);
    await page.keyboard.insertText(" + 1");
    await page.keyboard.press("Control+s");
    await status("Krait: 1 of 1 failed");
    await page.locator(".monaco-editor .squiggly-error").first().waitFor();
  });
});

describe("Java in VS Code", () => {
  const workbench = new Workbench();
  const text = `class Counter {
  int count;

  //@ context Perm(count, write);
  //@ ensures count == 0;
  void reset() {
    count = 0;
  }
}
`;
  afterEach(() => workbench.photograph("Java"));
  after(() => workbench.close());

  it("proves a method, shows its permissions, and fails once it is broken", async () => {
    const page = await workbench.open("Counter.java", text);
    const status = (words: string) => page.locator(".statusbar-item", { hasText: words }).waitFor();
    await status("Krait: 1 of 1 verified");
    const line = page.locator(".view-line", { hasText: /count\s=\s0/ });
    // The token has the indentation in it, so the place is counted in the line: the middle of `count`.
    const { width = 0 } = (await line.locator("> span").boundingBox()) ?? {};
    await line.hover({ position: { x: (6.5 / "    count = 0;".length) * width, y: 5 } });
    await page.locator(".monaco-hover", { hasText: "Needed to write it" }).waitFor();

    await page.keyboard.press("Escape");
    await line.click();
    for (const key of ["End", "ArrowLeft"]) await page.keyboard.press(key);
    await page.keyboard.insertText(" + 1");
    await page.keyboard.press("Control+s");
    await status("Krait: 1 of 1 failed");
    await page.locator(".monaco-editor .squiggly-error").first().waitFor();
  });
});
