import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Program } from "../../src/core/program";
import { readSource } from "../../src/host/files";
import { languageOf } from "../../src/languages";
import { pack, unpack } from "../../src/service/packing";
import { ROOT } from "../support/setup";

const send = (program: Program) => unpack(structuredClone(pack(program)));
const EMPTY: Program = { domains: [], fields: [], predicates: [], functions: [], methods: [] };

describe("a packed program", () => {
  for (const name of ["linked-list.vpr", "gap-buffer.pvl", "c/bubble-sort.c"]) {
    it(`arrives as a structured clone would: ${name}`, async () => {
      const path = join(ROOT, "examples", name);
      const document = await languageOf(path)?.open(path, { root: ROOT, read: readSource });
      assert.ok(document);
      const { program } = document.analyze(readFileSync(path, "utf8"));
      assert.ok(program.methods.length > 0);
      assert.deepEqual(send(program), structuredClone(program));
    });
  }

  it("keeps values of every kind, and what was one node stays one", () => {
    const shared = { kind: "int" };
    const values = [
      -1,
      2 ** 28 - 1,
      2 ** 28,
      -(2 ** 28),
      0.5,
      10n ** 30n,
      "",
      "1",
      true,
      null,
      undefined,
      new Set(["a"]),
      [[]],
      {},
    ];
    const program = { ...EMPTY, values, pair: [shared, shared] };
    const received = send(program);
    assert.deepEqual(received, program);
    assert.equal(received.pair[0], received.pair[1]);
  });
});
