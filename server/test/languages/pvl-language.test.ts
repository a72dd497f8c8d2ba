import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Analysis, SourceDocument } from "../../src/frontend/language";
import { pvl } from "../../src/languages/pvl";
import { ROOT, Scratch } from "../support/setup";
import { assertSameTrees, itWithNativeParser } from "./native";

function fixtures(): string[] {
  const folder = join(ROOT, "test-fixtures/pvl");
  return readdirSync(folder)
    .filter((name) => name.endsWith(".pvl"))
    .map((name) => readFileSync(join(folder, name), "utf8"));
}

describe("PVL's front end", () => {
  const scratch = new Scratch();
  let document: SourceDocument;
  before(async () => {
    document = await pvl.open("buffer.pvl", { root: ROOT, read: () => ({ problem: "there are no imports" }) });
  });
  after(() => {
    document.dispose();
  });

  const messagesOf = (text: string) => document.analyze(text).diagnostics.map(({ message }) => message);
  const validity = ({ members }: Analysis) => Object.fromEntries(members.map(({ name, valid }) => [name, valid]));

  it("prints assertions as they were written", () => {
    const header = "class C<T> { int f; int[] a; resource p(int n) = true; pure int g() = 1;";
    for (const assertion of [
      "Perm(this.a[i], 1\\2) ** this.a[i] == this.a.length",
      "[1\\2]this.p(1) ** other.p(this.g())",
      "(\\forall* int k; 0 <= k && k < 3; Perm(this.a[k], read))",
      "(\\let int n = |xs|; xs[..n][1..] == xs[0 -> 1] + [2])",
      "\\unfolding this.p(0) \\in \\old(this.f) > (i + 1) * 2",
      "held(this) ** committed(this) -* Perm(this.f, write)",
      "Some(i).get in \\values(this.a, 0, 1)",
      "(\\sum int k = 0 .. 2; xs[k]) == 1",
    ]) {
      const { diagnostics, program } = document.analyze(
        `${header} void m(int i, seq<int> xs, C<int> other) { assert ${assertion}; } }`,
      );
      assert.deepEqual(diagnostics, []);
      const statement = program.methods[0].body?.[0];
      assert.equal(statement && pvl.printer.statement(statement), `assert ${assertion}`);
    }
  });

  itWithNativeParser("gives the same trees natively and in WebAssembly", async () => {
    await assertSameTrees("pvl", fixtures(), scratch.path);
  });

  it("says what it expected", () => {
    assert.deepEqual(messagesOf("void m() { int x = ; }"), ["Expected an expression, but found `;`."]);
    assert.deepEqual(messagesOf("void m() { /* open }"), ["This comment is never closed: `*/` is missing."]);
    assert.match(messagesOf("class C {")[0], /but the file ends here/);
  });

  it("keeps the members that an error does not reach", () => {
    const text = "void a() { x = ; } void b() { a(); } pure int f() = y; void c() { assert f() == 1; } void d() { c(); }";
    assert.deepEqual(validity(document.analyze(text)), { a: false, b: true, f: false, c: false, d: true });
  });

  it("checks an assertion in the scope of a step", () => {
    const text = "class C { int f; void m(int n) {} }";
    const probe = pvl.probe({ variables: document.analyze(text).program.methods[0].parameters, labels: [] }, "f == n");
    const assertion = probe.assertionIn(document.analyze(`${text}${probe.before}f == n${probe.after}`).program);
    assert.equal(assertion && pvl.printer.expression(assertion), "this.f == n");
  });

  it("refuses what would never end or not fit", () => {
    const doubling = Array.from({ length: 40 }, (_, i) => `inline pure int f${i + 1}(int x) = f${i}(x) + f${i}(x);`);
    for (const text of [
      `void m() { assert ${"(".repeat(20_000)}true${")".repeat(20_000)}; }`,
      `void m() ${"{".repeat(5000)}${"}".repeat(5000)}`,
      "pure int f<T>(T x) = f([x]);",
      `inline pure int f0(int x) = x; ${doubling.slice(0, 16).join("")}`,
    ]) {
      assert.ok(
        document.analyze(text).diagnostics.some(({ code }) => code === "unsupported"),
        text.slice(0, 40),
      );
    }
  });

  it("gives errors within the text for every truncated fixture", () => {
    for (const whole of fixtures()) {
      for (let length = 0; length < whole.length; length += 173) {
        for (const { span } of document.analyze(whole.slice(0, length)).diagnostics) assert.ok(span.end <= length);
      }
    }
  });
});
