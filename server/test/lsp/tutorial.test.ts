// Follows the tutorial's pages, as they are shipped, in the built server. After a step's program:
//   a quotation is an error that is shown now;  a diff is an edit;  a bold "Insert", "Add" or "Write" is a fix that is taken;
//   a further listing is a part of the text now.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { CodeAction, Hover } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { solves } from "../../../client/tutorial-goal";
import manifest from "../../../package.json";
import { PROOF, type ProofKind, type ProofParams, type ProofReply } from "../../src/protocol";
import { ROOT, Scratch } from "../support/setup";
import { Editor } from "./editor";

const NAME = "step.vpr";
const INSTRUCTION =
  /^> (?<error>.*)$|^```diff\n(?<diff>[^]*?)^```$|\*\*(?<fix>(?:Insert|Add|Write) .*?)\*\*|^```viper\n(?<listing>[^]*?)^```$/gm;
/** What the text says of hovers in the finished program: the step, where to hover, and what is shown. */
const HOVERS = [
  { id: "step-2", over: "deposit(mine", shows: /acc\(mine\.balance\)/ },
  { id: "step-4", over: "unfold list", shows: /list\(head\)[^]*head\.value/ },
  { id: "step-8", over: "package list(node) --* list(head) {", shows: /footprint[^]*previousNode\.value/i },
];

const read = (path: string) => readFileSync(join(ROOT, path), "utf8");
const [{ steps }] = manifest.contributes.walkthroughs;

describe("the tutorial", () => {
  const scratch = new Scratch();
  let editor: Editor;
  let document: TextDocument;
  let verdict: string | undefined;
  beforeEach(() => void (editor = new Editor(scratch)));
  afterEach(() => editor.kill());

  const target = () => ({ uri: editor.uri(NAME) });

  const isSolved = (id: string) => solves(editor.lastStatus(NAME) ?? assert.fail(), read(`dist/tutorial/${id}.vpr`));

  async function open(id: string): Promise<void> {
    await editor.initialize({ cache: "memory" }, { capabilities: { textDocument: { codeAction: {}, hover: {} } } });
    document = TextDocument.create("", "", 0, read(`dist/tutorial/${id}.vpr`));
    editor.open(NAME, document.getText());
    ({ verdict } = await editor.done(NAME));
  }

  async function save(text: string): Promise<void> {
    document = TextDocument.create("", "", 0, text);
    editor.edit(NAME, text);
    editor.save(NAME);
    ({ verdict } = await editor.done(NAME));
  }

  function patch(diff: string): Promise<void> {
    const side = (other: RegExp) => diff.replace(other, "").replace(/^./gm, "");
    const parts = document.getText().split(side(/^\+.*\n/gm));
    assert.equal(parts.length, 2, `there must be one place for\n${diff}`);
    return save(parts.join(side(/^-.*\n/gm)));
  }

  async function takeFix(title: string): Promise<void> {
    const actions = await editor.request<CodeAction[]>("textDocument/codeAction", {
      textDocument: target(),
      range: { start: document.positionAt(0), end: document.positionAt(Infinity) },
      context: { diagnostics: editor.diagnostics(NAME) },
    });
    const edits = actions.find((each) => each.title === title)?.edit?.changes?.[editor.uri(NAME)];
    assert(edits, `${title} is not among\n${actions.map((each) => each.title).join("\n")}`);
    await save(TextDocument.applyEdits(document, edits));
  }

  async function ask<Kind extends ProofKind>(kind: Kind, params: ProofParams[Kind]) {
    const reply = await editor.request<ProofReply<Kind>>(PROOF + kind, params);
    return ("value" in reply ? reply.value : null) ?? assert.fail(`no answer to ${kind}`);
  }

  it("is the walkthrough", () => {
    const headings = [...read("docs/tutorial.md").matchAll(/^## (\d+)\. (.*)$/gm)];
    assert.deepEqual(
      steps.map(({ id, title, media, completionEvents }) => [id, title, media.markdown, completionEvents]),
      headings.map(([, n, title]) => [`step-${n}`, title, `dist/tutorial/step-${n}.md`, [`onContext:krait.solved.step-${n}`]]),
    );
    for (const { id, description } of steps) assert(description.endsWith(`(command:krait.openTutorial?%22${id}%22)`), id);
  });

  for (const { id, title, media } of steps) {
    it(`leads from a failure to a proof: ${title}`, async () => {
      await open(id);
      for (const { groups } of read(media.markdown).matchAll(INSTRUCTION)) {
        const { error, diff, fix, listing }: Partial<Record<string, string>> = groups ?? {};
        const messages = editor.diagnostics(NAME).map(({ message }) => message);
        if (diff || fix) assert.equal(verdict, "failed", `nothing is left for ${diff || fix}`);
        if (error) assert(messages.includes(error), `${error} is not among ${JSON.stringify(messages, null, 1)}`);
        if (diff) await patch(diff);
        if (fix) await takeFix(fix);
        if (listing) assert(document.getText().includes(listing), `${listing}is not in\n${document.getText()}`);
      }
      assert.deepEqual([verdict, editor.diagnostics(NAME)], ["verified", []]);
      assert(isSolved(id));
      for (const { over, shows } of HOVERS.filter((each) => each.id === id)) {
        const position = document.positionAt(document.getText().indexOf(over) + 1);
        const hover = await editor.request<Hover>("textDocument/hover", { textDocument: target(), position });
        assert.match(JSON.stringify(hover.contents), shows);
      }
    });
  }

  it("gives no tick for a program whose members are gone", async () => {
    await open("step-1");
    for (const text of ["", "method other() {}"]) {
      await save(text);
      assert.deepEqual([verdict, isSolved("step-1")], ["verified", false]);
    }
  });

  it("is right about the proof panel", async () => {
    await open("step-7");
    const { handle } = await ask("open", { ...target(), position: editor.diagnostics(NAME)[0].range.start });
    const [failure] = (await ask("conditions", { handle })).filter(({ outcome }) => outcome === "failed");
    assert((await ask("counterexample", { handle, condition: failure.id })).confirmed);
    const route = { condition: failure.id };
    const step = (await ask("path", { handle, route })).target ?? -1;
    const tried = /try `(.*?)` and `(.*?)`/.exec(read("dist/tutorial/step-7.md")) ?? assert.fail("it suggests no assertions");
    for (const assertion of tried.slice(1))
      assert.equal((await ask("attempt", { handle, route, step, assertion })).outcome, "proved", assertion);
  });
});
