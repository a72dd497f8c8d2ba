import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { JAVA_SPECIFICATION } from "../../src/protocol";
import { ROOT, Scratch } from "../support/setup";
import { krait, verifyJson } from "./run";

const example = (name: string) => readFileSync(join(ROOT, "examples/java", name), "utf8");
const CELL = "class Cell {\n  int x;\n  //@ resource state() = Perm(x, write);\n\n";

describe("Java on the command line", () => {
  const scratch = new Scratch();
  const verified = (name: string, text: string, ...options: string[]) =>
    verifyJson(scratch, [...options, scratch.write(name, text)]).results[0];
  const errorsOf = (text: string, ...options: string[]) =>
    verified("Main.java", text, ...options).diagnostics.map(({ code, line }) => `${line} ${code}`);
  const repaired = (text: string) => {
    const path = scratch.write("Main.java", text);
    const { status, stdout, stderr } = krait(scratch, ["fix", "--write", path]);
    assert.equal(status, 0, stdout + stderr);
    return readFileSync(path, "utf8");
  };

  for (const [name, right, wrong, code] of [
    ["GapBuffer.java", "a[--r] = a[--l];", "a[r--] = a[--l];", "assignment.failed:index.out.of.bounds"],
    ["LinkedList.java", "rest.next = done;", "rest.next = rest;", "fold.failed:insufficient.permission"],
    [
      "BoundedBuffer.java",
      "count < room ? first + count : count - room",
      "(first + count) % items.length",
      "assignment.failed:integer.overflow",
    ],
  ]) {
    it(`catches the bug in a twin of ${name}`, () => {
      const { diagnostics, trusted } = verified(name, example(name).replace(right, wrong));
      assert.deepEqual([diagnostics.at(0)?.code, trusted], [code, undefined]);
    });
  }

  for (const name of ["GapBuffer.java", "LinkedList.java", "BoundedBuffer.java"]) {
    it(`writes the proof of ${name}, and only in comments`, () => {
      const bare = example(name).replace(/^ *\/\/@ +((un)?fold|loop_invariant|package|apply|ghost|\}).*\n/gm, "");
      const code = (text: string) => text.replace(/^ *\/\/.*\n| ?\/\*@[^]*?\*\//gm, "");
      assert.equal(code(repaired(bare)), code(bare));
    });
  }

  it("writes ghost code into a branch with no braces, after a value, and around one", () => {
    const text = String.raw`${CELL}  //@ context state();
  void clear(boolean now) {
    if (now) «{ /*@ unfold state(); @*/ »x = 0;« /*@ fold state(); @*/ }»
  }

  //@ requires state();
  /*@ pure @*/ int get() {
    return «/*@ \Unfolding state() \in @*/ »x;
  }

  //@ context state();
  int swap(int y) {
«    //@ unfold state();
»    return x = y« /*@ then { fold state(); } @*/»;
  }
}
`;
    assert.equal(repaired(text.replace(/«[^»]*»/g, "")), text.replace(/[«»]/g, ""));
  });

  it("leaves overflow out only when asked to", () => {
    const text = "class Main {\n  //@ ensures \\result > x;\n  int next(int x) { return x + 1; }\n}\n";
    assert.deepEqual([errorsOf(text), errorsOf(text, "--assume", "no-overflow")], [["3 assignment.failed:integer.overflow"], []]);
  });

  it("finds code that a carriage return or an escape puts after a comment", () => {
    const text = (end: string) => `\uFEFFclass Main {\r\n  void m() { // nothing${end} assert false;\r\n  }\r\n}\r\n`;
    assert.deepEqual(errorsOf(text("\r")), ["3 assert.failed:assertion.false"]);
    assert.deepEqual(errorsOf(text("\\u000a")), ["2 unsupported"]);
  });

  it("says where the syntax of the code or of an annotation is wrong", () => {
    assert.deepEqual(errorsOf("class Main {\n  void m() {\n    int x = 1\n  }\n  void n() {\n    //@ assert 1 +;\n  }\n}\n"), [
      "3 parser.error",
      "6 parser.error",
    ]);
    assert.deepEqual(errorsOf("class Main {\n  //@ requires true\n  void m() {}\n}\n"), ["2 parser.error"]);
  });

  it("takes the contracts of another file on trust, unless it is verified too, and reports only the errors there that matter", () => {
    const other = scratch.write(
      "Other.java",
      "class Other {\n  //@ ensures \\result == 1;\n  static int one() { return 2; }\n  static double half() { return 0.5; }\n}\n",
    );
    const main = (call: string) => `class Main {\n  void m() {\n    ${call};\n  }\n}\n`;
    const { verdict, trusted } = verified("Main.java", main("int n = Other.one(); assert n == 1"));
    assert.deepEqual([verdict, trusted], ["verified", { bodiless: 1 }]);
    assert.ok(errorsOf(main("Other.half()")).includes("4 unsupported"));
    assert.ok(errorsOf(main("Other.one()"), "--together", other).includes("2 postcondition.violated:assertion.false"));
  });

  it("asks for a proof only where there is an annotation", () => {
    const texts = [
      "//@ requires x > 0;",
      "/*@\n  @ ensures true; */",
      "// @author me",
      "//@Override",
      "/** @param x */ assert x;",
    ];
    assert.deepEqual(
      texts.map((each) => JAVA_SPECIFICATION.test(each)),
      [true, true, false, false, false],
    );
  });
});
