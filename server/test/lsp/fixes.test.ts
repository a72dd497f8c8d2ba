import assert from "node:assert/strict";
import { type CodeAction, DiagnosticSeverity, DiagnosticTag, type TextEdit } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { NEEDLESS_GHOSTS, REPAIR, type RepairReply, STOP } from "../../src/protocol";
import { Scratch, until } from "../support/setup";
import { Editor } from "./editor";

const NAME = "a.vpr";
const CELL = "field val: Int\npredicate cell(x: Ref) { acc(x.val) }\n";
const setter = (name: string, body: string) => `method ${name}(x: Ref)\n  requires cell(x)\n  ensures cell(x)\n{\n${body}}\n`;
const BARE = "  x.val := 1\n";
const WHOLE = `  unfold cell(x)\n${BARE}  fold cell(x)\n`;

describe("quick fixes over the protocol", () => {
  const scratch = new Scratch();
  let editor: Editor;
  let text = "";
  beforeEach(async () => {
    editor = new Editor(scratch);
    await editor.initialize({ cache: "memory" }, { capabilities: { textDocument: { codeAction: {} } } });
  });
  afterEach(() => editor.kill());

  async function open(program: string): Promise<void> {
    editor.open(NAME, (text = program));
    await editor.done(NAME);
  }

  function edit(program: string): void {
    editor.edit(NAME, (text = program));
  }

  const positionOf = (part: string) => TextDocument.create("", "", 0, text).positionAt(text.indexOf(part));
  const applied = (edits: readonly TextEdit[]) => TextDocument.applyEdits(TextDocument.create("", "", 0, text), [...edits]);
  const resultOf = (action: CodeAction) => applied(action.edit?.changes?.[editor.uri(NAME)] ?? []);
  const titles = (actions: CodeAction[]) => actions.map(({ title }) => title);

  function actionsAt(part: string, only?: string[]): Promise<CodeAction[]> {
    const position = positionOf(part);
    return editor.request("textDocument/codeAction", {
      textDocument: { uri: editor.uri(NAME) },
      range: { start: position, end: position },
      context: { diagnostics: editor.diagnostics(NAME), only },
    });
  }

  /** Does what an editor does with an action, and returns the verdicts that follow. */
  async function take(action: CodeAction): Promise<string[]> {
    edit(resultOf(action));
    const done = editor.done(NAME);
    assert(action.command);
    await editor.request("workspace/executeCommand", action.command);
    return (await done).members.map(({ name, verdict }) => `${name} ${verdict}`);
  }

  it("leads from one error to the next, and then to a verified method", async () => {
    await open(CELL + setter("set", BARE));
    const [unfold] = await actionsAt("x.val :=");
    assert.deepEqual(
      [unfold.title, unfold.kind, unfold.diagnostics],
      ["Insert `unfold cell(x)`", "quickfix", editor.diagnostics(NAME)],
    );
    assert.deepEqual(await take(unfold), ["cell verified", "set failed"]);
    const actions = await actionsAt("ensures");
    assert.deepEqual(titles(actions), ["Insert `fold cell(x)`", "Write the proof of set"]);
    assert.deepEqual(await take(actions[0]), ["cell verified", "set verified"]);
    assert.equal(text, CELL + setter("set", WHOLE));
  });

  it("proves a lemma by induction, with its measure", async () => {
    const twice = "function twice(n: Int): Int\n  decreases n\n{ n <= 0 ? 0 : 2 + twice(n - 1) }\n";
    const head = "method even(n: Int)\n  ensures twice(n) % 2 == 0\n";
    await open(`${twice}${head}{\n}\n`);
    const actions = await actionsAt("ensures");
    assert.deepEqual(titles(actions), ["Write the proof of even"]);
    assert.deepEqual(await take(actions[0]), ["twice verified", "even verified"]);
    assert.equal(text, `${twice}${head}  decreases n\n{\n  if (n > 0) {\n    even(n - 1)\n  }\n}\n`);
  });

  it("writes the measure of a member that is not known to end, from the light bulb and on command", async () => {
    const inner =
      "    var i: Int := 0\n    var step: Int := 1\n    while (i < n)\n    {\n      i := i + step\n      step := step + 1\n    }\n";
    await open(
      `method climb(n: Int)\n{\n  var k: Int := n\n  while (k > 0)\n    decreases k\n  {\n${inner}    k := k - 1\n  }\n}\n`,
    );
    assert.deepEqual(
      editor.diagnostics(NAME).map(({ code }) => code),
      ["inconclusive:termination"],
    );
    const reply = await editor.request<RepairReply>(REPAIR, { uri: editor.uri(NAME), position: positionOf("climb") });
    assert("edits" in reply);
    const action = (await actionsAt("i < n")).find(({ title }) => title === "Write the proof of climb") ?? assert.fail();
    assert.equal(resultOf(action), applied(reply.edits));
    assert.deepEqual(await take(action), ["climb verified"]);
    assert.match(text, /decreases n - i/);
  });

  it("offers the proof so far where no proof is enough", async () => {
    const loop = "  r := 0\n  var i: Int := 0\n  while (i < n)\n  {\n    r := r + 5\n    i := i + 1\n  }\n";
    await open(
      `method scale(n: Int) returns (r: Int)\n  requires 0 <= n\n{\n${loop}  assert r == 5 * n\n  assert r != 7000\n}\n`,
    );
    const title = "Write the proof so far (scale still fails)";
    const find = async (): Promise<CodeAction> => (await actionsAt("assert")).find((each) => each.title === title) ?? find();
    assert.deepEqual(await take(await find()), ["scale failed"]);
    assert.match(text, /invariant r == 5 \* i/);
    assert.deepEqual(
      editor.diagnostics(NAME).map(({ range }) => range.start.line),
      [positionOf("assert r != 7000").line],
    );
  });

  it("says that a clause changes a contract, and verifies the callers again", async () => {
    const callee = "method get(x: Ref) returns (v: Int)\n  requires acc(x.other)\n{\n  v := x.val\n}\n";
    await open(`${CELL}field other: Int\n${callee}method use(x: Ref)\n  requires acc(x.other)\n{\n  var v: Int := get(x)\n}\n`);
    const [action] = await actionsAt("v := x.val");
    assert.match(
      action.title,
      /^Add `requires acc\(x\.val, 1\/2\)`.* \(changes the contract of get; use will no longer verify\)$/,
    );
    assert.equal(action.isPreferred, false);
    assert.deepEqual(await take(action), ["cell verified", "get verified", "use failed"]);
  });

  it("gives a method with no permission clauses all of them", async () => {
    await open(`${CELL}method both(x: Ref, y: Ref) {\n  x.val := 1\n  y.val := 2\n}\n`);
    const title = "Add all permission clauses (changes the contract of both)";
    const find = async (): Promise<CodeAction> => (await actionsAt("x.val :=")).find((each) => each.title === title) ?? find();
    assert.deepEqual(await take(await find()), ["cell verified", "both verified"]);
  });

  it("offers nothing for a real bug, away from an error, or on a stale one", async () => {
    await open(`${CELL + setter("set", BARE)}method bug(n: Int) {\n  assert n > 0\n}\n`);
    assert.deepEqual([await actionsAt("assert"), await actionsAt("field")], [[], []]);
    edit(`\n${text}`);
    assert.deepEqual(await actionsAt("x.val :="), []);
  });

  it("fixes all of an unsaved text in one edit, with ghost code alone", async () => {
    const program = (body: string) =>
      `${CELL + setter("a", body)}method raw(x: Ref) {\n${BARE}}\n${setter("b", body)}`.replaceAll("\n", "\r\n");
    await open(CELL);
    edit(program(BARE));
    const actions = await actionsAt("field", ["source.fixAll"]);
    assert.deepEqual(
      actions.map((action) => [action.kind, resultOf(action)]),
      [["source.fixAll.krait", program(WHOLE)]],
    );
  });

  it("repairs the method at the cursor, or says why not", async () => {
    await open(CELL + setter("set", BARE) + setter("good", WHOLE) + setter("bug", "  assert false\n"));
    const repair = (part: string) => editor.request<RepairReply>(REPAIR, { uri: editor.uri(NAME), position: positionOf(part) });
    const reply = await repair("set");
    assert("edits" in reply);
    assert.equal(applied(reply.edits), text.replace(BARE, WHOLE));
    assert.deepEqual(await repair("good"), { message: "good is verified, so there is nothing to repair." });
    assert.deepEqual(await repair("bug"), { message: "No proof of bug was found. Nothing was changed." });
  });

  it("offers the nearest name", async () => {
    const right = CELL + setter("set", WHOLE);
    await open(right);
    for (const [from, to, title] of [
      ["unfold cell", "unfold clel", "Change `clel` to `cell`"],
      ["x.val := 1", "x.vall := 1", "Change `vall` to `val`"],
      ["set(x: Ref)", "set(x: ref)", "Change `ref` to `Ref`"],
    ]) {
      edit(right.replace(from, to));
      assert.deepEqual(
        (await actionsAt(to)).map((action) => [action.title, resultOf(action)]),
        [[title, right]],
      );
    }
    edit(right.replace("x.val := 1", "x.weight := 1"));
    assert.deepEqual(await actionsAt("x.weight"), []);
  });

  it("marks needless ghost statements on request, until the next edit", async () => {
    await open(CELL + setter("set", WHOLE) + setter("idle", "  unfold cell(x)\n  fold cell(x)\n"));
    assert.equal(await editor.request(NEEDLESS_GHOSTS, { uri: editor.uri(NAME) }), 2);
    assert.deepEqual(editor.squiggles(NAME), ["needless.ghost 14", "needless.ghost 15"]);
    const [{ severity, tags }] = editor.diagnostics(NAME);
    assert.deepEqual([severity, tags], [DiagnosticSeverity.Hint, [DiagnosticTag.Unnecessary]]);
    edit(`${text}\n`);
    await editor.checked(NAME);
    assert.deepEqual(editor.squiggles(NAME), []);
  });

  for (const [cause, interrupt] of Object.entries({
    "an edit": () => edit(`${text}\n`),
    "a stop": () => editor.notify(STOP, {}),
    closing: () => editor.close(NAME),
  })) {
    it(`ends a search at ${cause}`, async () => {
      editor.notify("workspace/didChangeConfiguration", {
        settings: { krait: { cache: "off", solver: scratch.fakeSolver("hang") } },
      });
      editor.open(NAME, (text = CELL));
      await until(() => editor.statuses.length > 0);
      edit(CELL + setter("set", "  var n: Int\n  assert n * n >= 0\n"));
      const reply = editor.request(REPAIR, { uri: editor.uri(NAME), position: positionOf("set") });
      await scratch.queriedSolver();
      interrupt();
      assert.deepEqual(await reply, { message: "The search was stopped." });
    });
  }
});
