import assert from "node:assert/strict";
import { Scratch } from "../support/setup";
import { verifyJson } from "./run";

describe("krait verify --together", () => {
  const scratch = new Scratch();
  const verify = (...files: string[]) => {
    const { status, results } = verifyJson(scratch, ["--together", ...files]);
    assert.equal(results.length, 1);
    return { status, found: results[0].diagnostics.map(({ file, line, code }) => `${file ?? files[0]}:${line} ${code}`) };
  };
  beforeEach(() => {
    scratch.write("main.vpr", "method main() {\n  half(4)\n} // and no line break");
    scratch.write("half.vpr", "method half(n: Int)\n  requires n % 2 == 0\n");
  });

  it("lets each file use the others, and takes one that is named twice once", () => {
    assert.deepEqual(verify("main.vpr", "half.vpr", "./half.vpr"), { status: 0, found: [] });
  });

  it("places an error in its own file", () => {
    scratch.write("odd.vpr", "method odd() {\n  half(3)\n}\n");
    assert.deepEqual(verify("main.vpr", "half.vpr", "odd.vpr"), {
      status: 1,
      found: ["odd.vpr:2 call.precondition:assertion.false"],
    });
  });

  it("does not let a comment run on into the next file", () => {
    scratch.write("open.vpr", "method m() {}\n/*");
    scratch.write("hidden.vpr", "method wrong() { assert false } /* */");
    assert.deepEqual(verify("half.vpr", "open.vpr", "hidden.vpr"), { status: 1, found: ["open.vpr:2 parser.error"] });
  });

  it("looks for an import beside its own file, then beside the first, and takes one that is also listed once", () => {
    scratch.write("more/user.vpr", 'import "own.vpr"\nimport "half.vpr"\nmethod user() { own() half(2) }\n');
    scratch.write("more/own.vpr", "method own()\n");
    assert.deepEqual(verify("main.vpr", "more/user.vpr", "half.vpr"), { status: 0, found: [] });
  });

  it("keeps a macro of C to its own file", () => {
    scratch.write("first.c", "#define size 1\nint one(void) { return size; }\n");
    scratch.write("second.c", "int one(void);\nint size = 2;\nint main(void) {\n  __VERIFIER_assert(one() == size);\n}\n");
    assert.deepEqual(verify("first.c", "second.c"), { status: 1, found: ["second.c:4 assert.failed:assertion.false"] });
  });

  it("refuses a file that is missing or in another language", () => {
    scratch.write("other.pvl", "class C {}");
    for (const name of ["missing.vpr", "other.pvl"])
      assert.deepEqual(verify("half.vpr", name), { status: 2, found: ["half.vpr:1 parser.error"] });
  });
});
