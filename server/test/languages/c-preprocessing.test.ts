// What a compiler would read otherwise than Krait spoils the whole file, so each has a file of its own.
import assert from "node:assert/strict";
import { readSource } from "../../src/host/files";
import { languageOf } from "../../src/languages";
import { ROOT } from "../support/setup";

describe("C that depends on what Krait does not do", () => {
  for (const [text, message] of [
    ["int main() { int a = 1, b = -\\\n-a; }", /continued inside a token/],
    ["#define G\\\n(y) + 1\n", /continued inside a token/],
    ["int main() { int a = 1; // what??/\na = 2; }", /trigraph/],
    ["#define NDEBUG\n#include <assert.h>\n", /NDEBUG/],
    ["#include <assert.h>\n#ifdef assert\n#endif\n", /cannot tell whether assert is defined/],
    ["#include <limits.h>\n#if defined(MB_LEN_MAX)\n#endif\n", /cannot tell whether MB_LEN_MAX is defined/],
    ['int g; extern int h asm("g");', /`asm` on a variable/],
  ] as const) {
    it(`is refused: ${JSON.stringify(text)}`, async () => {
      const document = await languageOf("a.c")?.open("/a.c", { root: ROOT, read: readSource });
      const { diagnostics = [] } = document?.analyze(text) ?? {};
      document?.dispose();
      assert.equal(diagnostics.length, 1);
      assert.equal(diagnostics[0].code, "unsupported");
      assert.match(diagnostics[0].message, message);
    });
  }
});
