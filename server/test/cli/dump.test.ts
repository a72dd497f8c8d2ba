import assert from "node:assert/strict";
import { join } from "node:path";
import { loadEmbedded } from "../../src/service/solvers/embedded";
import { installationAt } from "../../src/host/installation";
import { ROOT, Scratch } from "../support/setup";
import { krait } from "./run";

describe("krait verify --dump", () => {
  const scratch = new Scratch();
  const dump = (...args: string[]) => krait(scratch, ["verify", "--dump", ...args]);
  beforeEach(() => {
    scratch.write(
      "a.pvl",
      "T same<T>(T x) { return x; }\nrequires n > 2;\nint twice(int n) { assert n * n > 4; return same(n) + n; }\n",
    );
    scratch.write("a.vpr", "field f: Int\nmethod m(x: Ref) requires acc(x.f) { x.f := 1 }\n");
  });

  it("prints the tree as it is checked, and after a pass", () => {
    const checked = dump("ir", "a.pvl").stdout;
    assert.match(checked, /^ {2}return same<T>::<int>\(n\) \+ n$/m);
    assert.doesNotMatch(checked, /^method same<int>/m);
    const hoisted = dump("ir", "--after", "effects", "a.pvl").stdout;
    assert.match(hoisted, /^ {2}(`same\(n\)#\d+`) := same<T>::<int>\(n\)\n {2}return \1 \+ n$/m);
    assert.match(hoisted, /^method same<int>\(int x\) returns \(int \\result\)$/m);
  });

  it("prints core for every language", () => {
    assert.equal(dump("core", "a.vpr").stdout, "field f: Int\n\nmethod m(x: Ref)\n  requires acc(x.f)\n{\n  x.f := 1\n}\n");
    assert.match(dump("core", "a.pvl").stdout, /:= `same<int>`\(n\)/);
    scratch.write("a.c", "int main(void) { int k = 1; //@ assert k == 1;\n return 0; }\n");
    assert.match(dump("core", "a.c").stdout, /^method main\(/m);
    assert.match(dump("core", join(ROOT, "examples/qfis/binary-search.qfis")).stdout, /^ *while \(/m);
  });

  it("prints what the solver is sent, as a script that gets the same answers", () => {
    const { status, stdout } = dump("smt", "--member", "twice", "a.pvl");
    assert.equal(status, 0);
    assert.match(stdout, /^; twice\n\(set-option /);
    const recorded = stdout.match(/(?<=^; )(?:unsat|sat|unknown)$/gm);
    assert.ok(recorded?.includes("unsat"));
    const { z3Directory } = installationAt(ROOT);
    const context = loadEmbedded(z3Directory).open();
    assert.deepEqual(context.run(stdout).match(/^(?:unsat|sat|unknown)$/gm), recorded);
    context.close();
  });

  it("prints only the errors of an invalid file", () => {
    scratch.write("bad.pvl", "void m() { x = 1; }");
    const { status, stdout, stderr } = dump("core", "bad.pvl");
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, /bad.pvl:1:12: error: There is no variable or field x here/);
  });

  it("says what is wrong with its options", () => {
    const complaints = {
      "tree a.pvl": /takes ir, core or smt/,
      "ir --after nothing a.pvl": /The passes are generics, overrides, statics, effects, /,
      "core --after effects a.pvl": /needs --dump ir/,
      "ir a.vpr": /has no IR/,
      "core --watch a.vpr": /does not go with --watch/,
      "smt --member twce a.pvl": /No member is named twce/,
    };
    for (const [line, complaint] of Object.entries(complaints)) {
      const { status, stderr } = dump(...line.split(" "));
      assert.equal(status, 2, line);
      assert.match(stderr, complaint);
    }
  });
});
