import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, Scratch } from "../support/setup";
import { krait } from "./run";

const CELL = "class Cell {\n  int x;\n  resource state() = Perm(x, 1);\n\n";

describe("krait fix on PVL", () => {
  const scratch = new Scratch();
  const repaired = (text: string, ...options: string[]) => {
    const path = scratch.write("main.pvl", text);
    const { status, stdout, stderr } = krait(scratch, ["fix", "--write", ...options, path]);
    assert.equal(status, 0, stdout + stderr);
    return readFileSync(path, "utf8");
  };
  /** Takes out what stands in `«»`, and expects it back. */
  const restores = (members: string, ...options: string[]) => {
    const text = `${CELL}${members}\n}\n`;
    assert.equal(repaired(text.replace(/«[^»]*»/g, ""), ...options), text.replace(/[«»]/g, ""));
  };

  it("finds the invariants and the ghost code of a `for` loop together", () => {
    restores(`  context state();
  requires n >= 0;
  ensures \\unfolding state() \\in x == n;
  void count(int n) {
«    unfold state();
»    x = 0;
«    fold state();
    loop_invariant state();
    loop_invariant i <= n;
    loop_invariant \\unfolding state() \\in x == i;
»    for (int i = 0; i < n; i++) {
«      unfold state();
»      x = x + 1;
«      fold state();
»    }
  }`);
  });

  it("puts the folds and unfolds of the gap buffer back", () => {
    const original = readFileSync(join(ROOT, "examples/gap-buffer.pvl"), "utf8");
    assert.equal(repaired(original.replace(/^ *(un)?fold .*\n/gm, "")), original);
  });

  it("folds before a return", () => {
    restores(`  context state();
  int next() {
«    unfold state();\n»    int seen = x;
    x = seen + 1;
«    fold state();\n»    return seen;
  }`);
  });

  it("unfolds for the value of a return", () => {
    restores(String.raw`  context state();
  int get() { return «\unfolding state() \in »x; }

  context state();
  int next() { «unfold state(); »x = x + 1; «fold state(); »return «\unfolding state() \in »x; }`);
  });

  it("applies and packages wands, and adds an else", () => {
    restores(`  requires Perm(x, 1) ** (Perm(x, 1) -* state());
  ensures state();
  void use() {«\n    apply Perm(x, 1) -* state();\n  »}

  ensures Perm(x, 1) -* state();
  void make() {«\n    package Perm(x, 1) -* state() {\n      fold state();\n    }\n  »}

  requires Perm(x, 1);
  ensures state();
  void close(boolean b) {
    if (b) { fold state(); }« else { fold state(); }»
  }`);
  });

  it("gives braces to a branch that has none", () => {
    restores(`  context state();
  void reset(boolean now) {
    if (now) «{ unfold state(); »x = 0;« fold state(); }»
  }`);
  });

  it("unfolds within a function", () => {
    restores(String.raw`  requires state();
  pure int get() = «\unfolding state() \in »x;`);
  });

  it("repairs the body of a par block", () => {
    restores(`  context state();
  void threads() {
    par p context state(); { «unfold state(); »x = 1;« fold state();» }
  }`);
  });

  it("unfolds for a fact about a field of which a part is held outside", () => {
    restores(`  resource positive() = Perm(x, 1\\2) ** x > 0;

  requires Perm(x, 1\\2) ** positive();
  void check() { «unfold positive(); »assert x > 0; }`);
  });

  it("infers the cells that a for loop runs through", () => {
    const cells = String.raw`(\forall* int j; 0 <= j && j < xs.length; Perm(xs[j], write));`;
    restores(
      `  requires xs != null;
«  requires ${cells}\n  ensures ${cells}\n»  void fill(int[] xs) {
    loop_invariant 0 <= i && i <= xs.length;
«    loop_invariant ${cells}\n»    for (int i = 0; i < xs.length; i++) { xs[i] = 1; }
  }`,
      "--contracts",
    );
  });

  it("adds ownership to the contracts of methods and loops", () => {
    restores(
      `«  requires Perm(x, write);\n  ensures Perm(x, write);\n»  void count() {
«    loop_invariant Perm(x, write);\n»    for (int i = 0; i < 3; i++) {
      x = x + 1;
    }
  }`,
      "--contracts",
    );
  });
});
