import assert from "node:assert/strict";
import { PROOF, type ProofKind, type ProofParams, type ProofReply } from "../../src/protocol";
import { Editor } from "../lsp/editor";
import { Scratch } from "../support/setup";

const PROGRAM = `global g
routine r (A: SEQUENCE; n: INTEGER)
require 1 <= n <= |A|
modify g
do
  g := g + A[n]
  assert _grown: g > old g
end
`;

describe("a qfis proof over the protocol", () => {
  const scratch = new Scratch();
  let editor: Editor;
  beforeEach(() => void (editor = new Editor(scratch)));
  afterEach(() => editor.kill());

  async function ask<Kind extends ProofKind>(kind: Kind, params: ProofParams[Kind]) {
    const reply = await editor.request<ProofReply<Kind>>(PROOF + kind, params);
    assert.ok("value" in reply, JSON.stringify(reply));
    return reply.value;
  }

  it("lists conditions and tries assertions in the routine's own terms", async () => {
    await editor.initialize();
    editor.notify("textDocument/didOpen", {
      textDocument: { uri: editor.uri("a.qfis"), languageId: "qfis", version: 1, text: PROGRAM },
    });
    const opened = await ask("open", { uri: editor.uri("a.qfis"), position: { line: 5, character: 2 } });
    assert.ok(opened);
    const { handle } = opened;
    const conditions = await ask("conditions", { handle });
    const failed = conditions.filter(({ outcome }) => outcome === "failed");
    assert.deepEqual(
      failed.map(({ goal }) => goal),
      ["g > old g"],
    );
    assert.ok(conditions.some(({ goal }) => goal === "n <= |A|"));
    const route = { condition: failed[0].id };
    const step = (await ask("path", { handle, route })).target ?? -1;
    const tried = async (assertion: string) => (await ask("attempt", { handle, route, step, assertion })).outcome;
    assert.equal(await tried("g = old g + A[n]"), "proved");
    assert.equal(await tried("g = old g"), "failed");
    assert.equal(await tried("g = A"), "invalid");
  });
});
