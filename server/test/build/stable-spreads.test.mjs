import assert from "node:assert/strict";
import { runInNewContext } from "node:vm";
import { describe, it } from "mocha";
import { stabilized } from "../../../scripts/stable-spreads.mjs";

describe("the build's rewriting of spreads", () => {
  it("changes the objects that begin with a spread and go on, at any depth, and no line's number", () => {
    assert.equal(stabilized("a.ts", "f({\n ...a, b: { ...c, d } })"), "f({...null,\n ...a, b: {...null, ...c, d } })");
  });

  it("leaves alone copies, arrays, patterns and text", () => {
    const source = 'const { ...rest } = { ...a }; f([...a, b], { b, ...a }, "{ ...a, b }"); // { ...a, b }';
    assert.equal(stabilized("a.ts", source), source);
  });

  it("keeps the values and the order of the keys", () => {
    const source = "const a = { x: 1, y: 2 }; JSON.stringify({ ...a, x: 3, z: { ...a, ...{ w: 4 } } })";
    assert.equal(runInNewContext(stabilized("a.ts", source)), '{"x":3,"y":2,"z":{"x":1,"y":2,"w":4}}');
  });
});
