import assert from "node:assert/strict";
import { Scratch } from "../support/setup";
import { Editor } from "./editor";

const TEXT = `function steps(n: Int): Int { n == 1 ? 0 : 1 + steps(3 * n + 1) }
method uses() { assert steps(1) == 0 }
method apart(n: Int) { assume n > 0 }
`;

describe("the setting krait.assume", () => {
  const scratch = new Scratch();

  async function statusWith(settings: object) {
    const editor = new Editor(scratch);
    try {
      await editor.initialize(settings);
      editor.open("a.vpr", TEXT);
      return await editor.done("a.vpr");
    } finally {
      await editor.kill();
    }
  }

  it("is empty by default", async () => {
    const { verdict, assumed, members } = await statusWith({});
    assert.deepEqual([verdict, assumed], ["inconclusive", undefined]);
    assert.deepEqual(
      members.map(({ reliesOn }) => reliesOn),
      [undefined, ["steps"], undefined],
    );
  });

  it("shows in the status of the file, and of each member that leans on it", async () => {
    const { verdict, assumed, trusted, members } = await statusWith({ assume: ["termination"] });
    assert.deepEqual([verdict, assumed, trusted], ["verified", ["termination"], { assumption: 1 }]);
    assert.deepEqual(
      members.map((each) => each.assumed),
      [["termination"], ["termination"], undefined],
    );
  });
});
