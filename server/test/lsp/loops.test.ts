// Inferred loop invariants in the editor: the quick fix, and in C the hover, the code action and the panel.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { CodeAction, MarkupContent } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { PROOF, type ProofKind, type ProofParams, type ProofReply } from "../../src/protocol";
import { ROOT, Scratch } from "../support/setup";
import { Editor } from "./editor";

const VIPER = `field val: Int
method increment(cells: Seq[Ref])
  requires forall p: Int, q: Int :: 0 <= p && p < q && q < |cells| ==> cells[p] != cells[q]
  requires forall j: Int :: 0 <= j && j < |cells| ==> acc(cells[j].val)
  ensures forall j: Int :: 0 <= j && j < |cells| ==> acc(cells[j].val)
  ensures forall j: Int :: 0 <= j && j < |cells| ==> cells[j].val == old(cells[j].val) + 1
{
  var i: Int := 0
  while (i < |cells|)
  {
    cells[i].val := cells[i].val + 1
    i := i + 1
  }
}
`;

const PVL = `class Tables {
  requires a != null;
  context (\\forall* int j; 0 <= j && j < a.length; Perm(a[j], write));
  ensures (\\forall int j; 0 <= j && j < a.length; a[j] == j * j);
  void squares(int[] a) {
    for (int i = 0; i < a.length; i++) {
      a[i] = 0;
      for (int m = 0; m < i; m++) {
        a[i] = a[i] + i;
      }
    }
  }
}
`;

const JAVA = String.raw`class Tables {
  int size;

  //@ requires a != null;
  //@ context Perm(size, write) ** Perm(a[*], write);
  //@ ensures (\forall int j = 0 .. a.length; a[j] == 0);
  void clear(int[] a) {
    size = a.length;
    for (int i = 0; i < a.length; i++) a[i] = 0;
  }
}
`;

const QFIS = `routine largest (A: SEQUENCE): (m: INTEGER)
require
  _some: |A| > 0
local
  i: INTEGER
do
  from
    m := A[1]
    i := 2
  until
    i > |A|
  loop
    if A[i] > m then
      m := A[i]
    end
    i := i + 1
  end
ensure
  _above: forall j :: 1 <= j <= |A| implies A[j] <= m
end
`;

const example = (name: string) => readFileSync(join(ROOT, "examples/c", name), "utf8");

describe("loops with no invariants, over the protocol", () => {
  const scratch = new Scratch();
  let editor: Editor;
  let [name, text] = ["", ""];
  beforeEach(async () => {
    editor = new Editor(scratch);
    await editor.initialize({ cache: "memory" }, { capabilities: { textDocument: { codeAction: {} } } });
  });
  afterEach(() => editor.kill());

  async function open(file: string, program: string) {
    editor.open((name = file), (text = program));
    return (await editor.done(name)).verdict;
  }
  const document = () => TextDocument.create("", "", 0, text);
  const at = (part: string) => ({ textDocument: { uri: editor.uri(name) }, position: document().positionAt(text.indexOf(part)) });
  const hover = async (part: string) =>
    (await editor.request<{ contents: MarkupContent }>("textDocument/hover", at(part))).contents.value;

  /** A search that is not done when another has something to show serves a later request. */
  async function action(
    title: string,
    position = editor.diagnostics(name)[0].range.start,
    tries = 20,
  ): Promise<CodeAction | undefined> {
    const params = {
      textDocument: { uri: editor.uri(name) },
      range: { start: position, end: position },
      context: { diagnostics: [] },
    };
    const found = (await editor.request<CodeAction[]>("textDocument/codeAction", params)).find((each) => each.title === title);
    return found ?? (tries > 1 ? action(title, position, tries - 1) : undefined);
  }

  async function take(found: CodeAction | undefined) {
    assert.ok(found);
    editor.edit(name, (text = TextDocument.applyEdits(document(), found.edit?.changes?.[editor.uri(name)] ?? [])));
    const done = editor.done(name);
    editor.save(name);
    return (await done).verdict;
  }

  async function ask<Kind extends ProofKind>(kind: Kind, params: ProofParams[Kind]) {
    const reply = await editor.request<ProofReply<Kind>>(PROOF + kind, params);
    return "value" in reply ? reply.value : assert.fail(reply.problem);
  }

  /** The titles of the steps on the way to each condition. */
  async function panel(part: string) {
    const { handle } = (await ask("open", { uri: editor.uri(name), position: at(part).position })) ?? assert.fail("no member");
    const conditions = await ask("conditions", { handle });
    const paths = await Promise.all(conditions.map(({ id }) => ask("path", { handle, route: { condition: id } })));
    type Steps = (typeof paths)[number]["steps"];
    const titles = (steps: Steps): string[] => steps.flatMap((each) => [each.title, ...titles(each.parts)]);
    return { handle, conditions, titles: paths.map(({ steps }) => titles(steps)) };
  }

  for (const [file, program, clause] of [
    ["a.vpr", VIPER, "invariant forall k: Int :: i <= k && k < |cells| ==> cells[k].val == old(cells[k].val)"],
    ["a.pvl", PVL, "loop_invariant a[i] == m * i;"],
    ["a.qfis", QFIS, "j <= i - 1 implies A[j] <= m"],
  ]) {
    it(`infers them for ${file}, and the engine verifies the text`, async () => {
      assert.equal(await open(file, program), "failed");
      assert.equal(await take(await action("Infer loop invariants")), "verified");
      assert.ok(text.includes(clause) && !program.includes(clause), text);
    });
  }

  it("in Java, shows permissions, tries an assertion in the panel, and writes the invariants into comments", async () => {
    assert.equal(await open("Tables.java", JAVA), "failed");
    assert.match(await hover("size = a"), /^Held here: `write` +\nNeeded to write it/);
    const { handle, conditions } = await panel("void clear");
    const route = { condition: conditions.find(({ outcome }) => outcome === "failed")?.id ?? -1 };
    const step = (await ask("path", { handle, route })).target ?? -1;
    const tried = async (assertion: string) => (await ask("attempt", { handle, route, step, assertion })).outcome;
    assert.deepEqual([await tried("i < a.length && this instanceof Tables"), await tried("i == 0")], ["proved", "failed"]);
    assert.equal(await take(await action("Infer loop invariants")), "verified");
    assert.match(text, /\n {4}\/\/@ loop_invariant .*a\[\w\] == 0/);
  });

  it("offers none for a wrong program", async () => {
    assert.equal(await open("a.qfis", QFIS.replace("A[i] > m", "A[i] < m")), "failed");
    assert.equal(await action("Infer loop invariants", editor.diagnostics(name).at(-1)?.range.start, 2), undefined);
  });

  it("shows a pre-recursive proof in C, and writes it down", async () => {
    assert.equal(await open("a.c", example("copy1.c")), "verified");
    assert.match(
      await hover("for ("),
      /induction on the number of iterations[^]*`\\forall integer k; 0 <= k < i ==> b\[k\] == a\[k\]`/,
    );
    const titles = (await panel("for (")).titles.flat();
    assert.ok(
      titles.some((each) => each.startsWith("base case")) && titles.some((each) => each.startsWith("induction step")),
      titles.join("\n"),
    );
    assert.equal(await take(await action("Write down the inferred loop invariants", at("for (").position, 1)), "verified");
    assert.match(text, /loop invariant \\forall integer k; 0 <= k < i ==> b\[k\] == a\[k\];/);
    assert.equal(await action("Write down the inferred loop invariants", at("for (").position, 1), undefined);
  });

  it("writes them with the file's macros, and calls a C function a function", async () => {
    const program = `#define SIZE 40
//@ requires \\valid(a + (0 .. SIZE - 1)); ensures \\forall integer k; 0 <= k < SIZE ==> a[k] == 0;
void clear(int a[]) {
  int i;
  for (i = 0; i < SIZE; i++) a[i] = 0;
  //@ assert i == SIZE;
}
`;
    assert.equal(await open("a.c", program), "verified");
    assert.equal((await ask("open", { uri: editor.uri(name), position: at("for (").position }))?.kind, "function");
    assert.equal(await take(await action("Write down the inferred loop invariants", at("for (").position, 1)), "verified");
    assert.match(text, /loop invariant [^]*SIZE[^]*\*\//);
    assert.doesNotMatch(text.slice(text.indexOf("void")), /40|39/);
  });

  it("shows a post-recursive proof with its hypothesis, and offers no clause", async () => {
    assert.equal(await open("a.c", example("selection-sort.c")), "verified");
    assert.match(await hover("while ("), /iterations that are left[^]*`\\forall integer x, y; i <= x.* ==> a\[x\] <= a\[y\]`/);
    const titles = new Set((await panel("while (")).titles.flat());
    for (const title of ["base case", "induction step", "the induction hypothesis, for the rest of the loop"])
      assert.ok(titles.has(title), title);
    assert.equal(await action("Write down the inferred loop invariants", at("while (").position, 1), undefined);
  });

  it("steps through the run that refutes a C function", async () => {
    assert.equal(await open("a.c", example("bugs/copy1.c")), "failed");
    const { handle, conditions, titles } = await panel("for (");
    const failure = conditions.findIndex(({ outcome }) => outcome === "failed");
    assert.deepEqual(
      titles[failure].filter((each) => each.startsWith("i < n is")),
      ["i < n is true", "i < n is true", "i < n is false"],
    );
    assert.ok((await ask("counterexample", { handle, condition: conditions[failure].id }))?.confirmed);
  });
});
