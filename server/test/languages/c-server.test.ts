import assert from "node:assert/strict";
import type { CodeAction, Hover } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { PROOF, type ProofKind, type ProofParams, type ProofReply, VERIFY } from "../../src/protocol";
import { Editor } from "../lsp/editor";
import { verifyJson } from "../cli/run";
import { Scratch, until } from "../support/setup";

const PLAIN = "/** @param a */ // assert(p)\nint first(int a[]) { return a[0]; }\n";
const ORDINARY = "#include <assert.h>\n/*@null@*/ void step(int *p) { assert(p); p++; }\n";
const ASSERTING = "void f(int x) { __VERIFIER_assert(x > 0); }\n";

describe("C files over the protocol", () => {
  const scratch = new Scratch();
  let editor: Editor;
  beforeEach(() => void (editor = new Editor(scratch)));
  afterEach(() => editor.kill());

  const codes = (name: string) => editor.diagnostics(name).map(({ code }) => code);

  it("are left alone unless they have specifications, or the user asks", async () => {
    await editor.initialize();
    editor.open("plain.c", PLAIN);
    editor.open("ordinary.c", ORDINARY);
    editor.save("plain.c");
    editor.open("asserting.c", ASSERTING);
    editor.open("specified.c", "//@ ensures \\result > 0;\nfloat f(void) { return 1; }\n");
    const results = await Promise.all([editor.done("asserting.c"), editor.done("specified.c")]);
    assert.deepEqual(
      results.map(({ verdict }) => verdict),
      ["failed", "invalid"],
    );
    for (const name of ["plain.c", "ordinary.c"]) {
      assert.equal(editor.lastStatus(name), undefined);
      assert.deepEqual(codes(name), []);
      const place = { textDocument: { uri: editor.uri(name) }, position: { line: 1, character: 29 } };
      assert.equal(await editor.request("textDocument/hover", place), null);
    }

    editor.notify(VERIFY, { uri: editor.uri("plain.c") });
    await editor.done("plain.c");
    assert.deepEqual(codes("plain.c"), ["assignment.failed:index.out.of.bounds"]);

    editor.edit("asserting.c", ORDINARY);
    editor.save("asserting.c");
    assert.deepEqual((await editor.done("asserting.c")).members, []);
    assert.deepEqual(codes("asserting.c"), []);
  });

  it("show what is inferred of a loop, also in an inlined function, and write it down", async () => {
    const loop = "  for (int i = 0; i < n; i++) a[i] = i;\n";
    const filling = `//@ ensures \\forall integer k; 0 <= k < n ==> a[k] == k;\nvoid fill(int n, int a[n]) {\n${loop}}\n`;
    const text = `${filling}void count(int n, int a[]) {\n${loop}}\nvoid client(int n) { if (n < 1) return; int a[n]; count(n, a); assert(a[n - 1] == n - 1); }\n`;
    await editor.initialize();
    editor.open("a.c", text);
    assert.equal((await editor.done("a.c")).verdict, "verified");
    const textDocument = { uri: editor.uri("a.c") };
    for (const line of [2, 5]) {
      const hover = await editor.request<Hover | null>("textDocument/hover", { textDocument, position: { line, character: 3 } });
      assert.match(JSON.stringify(hover), /a\[.*\] == /);
    }
    const position = { line: 2, character: 3 };
    const asked = { textDocument, range: { start: position, end: position }, context: { diagnostics: [] } };
    const [action] = await editor.request<CodeAction[]>("textDocument/codeAction", asked);
    const written = TextDocument.applyEdits(
      TextDocument.create("", "c", 0, text),
      action.edit?.changes?.[textDocument.uri] ?? [],
    );
    assert.match(written, /\{\n {2}\/\*@ loop invariant [^]*\\forall[^]*; \*\/\n {2}for /);
  });

  const SOURCE = "#include <limit.h>\nint last(void) { return SIZE - 1; }\n";
  const header = (size: string) => `#define SIZE ${size}\n//@ ensures \\result == 7;\nint last(void);\n`;

  it("follow their headers, and show an error there and at the #include", async () => {
    const becomes = (verdict: string) => editor.status("src/a.c", (status) => status.verdict === verdict);
    scratch.write("krait.json", '{ "include": ["include"] }');
    scratch.write("include/limit.h", header("8"));
    await editor.initialize();
    editor.open("src/a.c", SOURCE);
    await becomes("verified");
    scratch.write("include/limit.h", `\uFEFF${header("9").replaceAll("\n", "\r\n")}`);
    await becomes("failed");
    await until(() => editor.squiggles("include/limit.h").length > 0);
    assert.deepEqual(editor.squiggles("include/limit.h"), ["postcondition.violated:assertion.false 1"]);
    assert.deepEqual(editor.squiggles("src/a.c"), ["postcondition.violated:assertion.false 0"]);

    editor.open("include/limit.h", `${header("8")}int broken = ;\n`);
    editor.save("include/limit.h");
    await becomes("invalid");
    await until(() => editor.squiggles("include/limit.h").join() === "parser.error 3");
    assert.deepEqual(editor.squiggles("src/a.c"), ["parser.error 0"]);
  });

  it("get -I and -D on the command line, where the cache tells them apart", () => {
    scratch.write("a.c", SOURCE);
    scratch.write("include/limit.h", header("N"));
    const verdictWith = (...flags: string[]) => verifyJson(scratch, [...flags, "a.c"]).results[0];
    assert.equal(verdictWith("-I", "include", "-DN=8").verdict, "verified");
    assert.deepEqual(
      verdictWith("-Iinclude", "-D", "N=9").diagnostics.map(({ file, line }) => `${file ?? ""}:${line}`),
      ["include/limit.h:2"],
    );
    assert.match(verdictWith().diagnostics[0].message, /Cannot include <limit.h>/);
  });

  it("offer the precondition that prevents an overflow", async () => {
    const text =
      "//@ ensures \\result > x;\nint next(int x) { return x + 1; }\n//@ ensures \\true;\nint user(int y) { return next(y); }\n";
    await editor.initialize();
    editor.open("a.c", text);
    await editor.done("a.c");
    const textDocument = { uri: editor.uri("a.c") };
    const asked = { textDocument, range: editor.diagnostics("a.c")[0].range, context: { diagnostics: [] } };
    const [action] = await editor.request<CodeAction[]>("textDocument/codeAction", asked);
    assert.equal(action.title, "Add `requires x < INT_MAX;` (changes the contract of next; user will no longer verify)");
  });

  it("show the proof of a function in a header, and try assertions there", async () => {
    const swap =
      "//@ requires \\valid(p) && \\valid(q); ensures *p == 1;\nstatic void set(int *p, int *q) {\n  *p = 1;\n  *q = 2;\n}\n";
    scratch.write("set.h", swap);
    await editor.initialize();
    editor.open("set.h", swap);
    await editor.done("set.h");
    async function ask<Kind extends ProofKind>(kind: Kind, params: ProofParams[Kind]) {
      const reply = await editor.request<ProofReply<Kind>>(PROOF + kind, params);
      return "value" in reply ? reply.value : assert.fail(reply.problem);
    }
    const { handle } =
      (await ask("open", { uri: editor.uri("set.h"), position: { line: 2, character: 3 } })) ?? assert.fail("no member");
    const conditions = await ask("conditions", { handle });
    assert.deepEqual(
      conditions.map(({ goal }) => goal),
      ["*p may be written", "*q may be written", "no other block changes", "*p == 1"],
    );
    const route = { condition: conditions[3].id };
    const { steps } = await ask("path", { handle, route });
    assert.deepEqual(
      steps.map(({ title }) => title),
      ["precondition", "*p = 1", "*q = 2", "postcondition"],
    );
    const outcomeOf = async (assertion: string) =>
      (await ask("attempt", { handle, route, step: steps[2].id, assertion })).outcome;
    assert.deepEqual(
      [await outcomeOf("p == q || *p == 1"), await outcomeOf("*p == 1"), await outcomeOf("p->x")],
      ["proved", "failed", "invalid"],
    );
    assert.ok((await ask("counterexample", { handle, ...route }))?.confirmed);
  });
});
