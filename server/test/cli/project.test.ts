import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import schema from "../../../syntaxes/krait.schema.json";
import { ASSUMPTIONS } from "../../src/core/assumptions";
import { readInput } from "../../src/host/directories";
import { addToGroup, withProject } from "../../src/host/project";
import { parseProject } from "../../src/host/project-file";
import { KRAIT, ROOT, Scratch, until } from "../support/setup";
import { krait, verifyJson } from "./run";

describe("krait.json", () => {
  const scratch = new Scratch();
  const project = (value: object) => scratch.write("krait.json", JSON.stringify(value));
  const found = (...args: string[]) => {
    const { status, results } = verifyJson(scratch, args);
    const errors = results.flatMap(({ file: own, diagnostics }) =>
      diagnostics.map(({ file, line, column, code }) => `${file ?? own}:${line}:${column} ${code}`),
    );
    return { status, files: results.map(({ file }) => file), errors };
  };
  beforeEach(() => {
    scratch.write("app/main.vpr", "method main() {\n  half(3)\n}\n");
    scratch.write("lib/deep/half.vpr", "method half(n: Int)\n  requires n % 2 == 0\n");
  });

  it("is found upwards, and makes one report of each group", () => {
    project({ together: [["app/main.vpr", "lib/**/*.vpr"]] });
    scratch.write("other.vpr", "method main() {}\n");
    assert.deepEqual(found("."), {
      status: 1,
      files: ["app/main.vpr", "other.vpr"],
      errors: ["app/main.vpr:2:3 call.precondition:assertion.false"],
    });
    assert.deepEqual(found("lib/deep/half.vpr").errors, ["app/main.vpr:2:3 call.precondition:assertion.false"]);
  });

  it("gives way to --together", () => {
    project({ together: [["app/main.vpr", "lib/**/*.vpr"]] });
    scratch.write("any.vpr", "method half(n: Int)\n");
    assert.equal(found("--together", "app/main.vpr", "any.vpr").status, 0);
  });

  it("is followed by --watch, and so are the files that its patterns match", async () => {
    const child = spawn(process.execPath, [KRAIT, "verify", "--watch", "app/main.vpr"], {
      cwd: scratch.path,
      env: scratch.environment,
    });
    let output = "";
    child.stderr.on("data", (chunk: Buffer) => (output += chunk.toString()));
    const settles = async (verdict: string) => {
      await until(() => output.includes(`1 ${verdict}. Waiting`));
      output = "";
    };
    try {
      await settles("invalid");
      project({ together: [["app/main.vpr", "lib/**/*.vpr"]] });
      await settles("failed");
      scratch.write("lib/new/twin.vpr", "method half(n: Int)\n");
      await settles("invalid");
    } finally {
      child.kill();
    }
  });

  it("serves krait fix", () => {
    project({ together: [["*.vpr"]] });
    scratch.write("cell.vpr", "field v: Int\npredicate cell(x: Ref) { acc(x.v) }\n");
    scratch.write("make.vpr", "method make(x: Ref)\n  requires acc(x.v)\n  ensures cell(x)\n{\n}\n");
    assert.match(krait(scratch, ["fix", "make.vpr"]).stdout, /^\+\s+fold cell\(x\)/m);
  });

  it("gives assumptions, which the result names, and only the nearest file counts", () => {
    project({ assume: ["termination"] });
    const endless = "function up(n: Int): Int { 1 + up(n + 1) }\n";
    for (const name of ["a.vpr", "strict/a.vpr"]) scratch.write(name, endless);
    scratch.write("strict/krait.json", "\uFEFF{}\r\n");
    const { results } = verifyJson(scratch, ["a.vpr", "strict/a.vpr"]);
    assert.deepEqual(
      results.map(({ verdict, assumed }) => `${verdict} ${assumed?.join() ?? "-"}`),
      ["verified termination", "inconclusive -"],
    );
  });

  it("reports a fault at its place, and verifies nothing", () => {
    scratch.write("krait.json", '{\n  "together": [["lib/deep/half.vpr", "gone.vpr"]]\n}');
    assert.deepEqual(found("lib"), { status: 2, files: ["lib/deep/half.vpr"], errors: ["krait.json:2:38 project.error"] });
    assert.match(krait(scratch, ["verify", "lib"]).stdout, /^krait\.json:2:38: error: Cannot read "gone\.vpr"/);
  });

  it("matches patterns in the file's own language, without what is left out or hidden", () => {
    project({ together: [["./app/*", "lib/**", "!**/old-*"]] });
    for (const name of ["lib/old-half.vpr", "lib/.hidden/a.vpr", "lib/a.pvl", "app/sub/a.vpr"]) scratch.write(name, "");
    const { together } = withProject({ root: ROOT, read: readInput });
    assert.deepEqual(together(join(scratch.path, "app/main.vpr")), [join(scratch.path, "lib/deep/half.vpr")]);
    assert.deepEqual(together(join(scratch.path, "lib/old-half.vpr")), []);
  });

  const FAULTS: [text: string, marked: string, message: RegExp][] = [
    ["", "", /not valid JSON: value expected/],
    ['{ "together": [] "assume": [] }', '"assume"', /comma expected/],
    ["[]", "[]", /is an object/],
    ['{ "groups": [] }', '"groups"', /no key "groups"/],
    ['{ "assume": [], "assume": [] }', '"assume"', /twice/],
    ['{ "together": ["a.pvl"] }', '"a.pvl"', /list of groups/],
    ['{ "together": [[1]] }', "1", /list of groups/],
    ['{ "together": [["../*.pvl"]] }', '"../*.pvl"', /stays within/],
    ['{ "assume": "termination" }', '"termination"', /list of names/],
    ['{ "assume": ["all"] }', '"all"', /no assumption "all"/],
  ];
  for (const [text, marked, message] of FAULTS) {
    it(`refuses ${text || "an empty file"}`, () => {
      const [error] = parseProject("krait.json", text).errors;
      assert.equal(text.slice(error.span.start, error.span.end), marked);
      assert.match(error.message, message);
    });
  }

  it("has a schema that agrees with the reader", () => {
    assert.deepEqual(schema.properties.assume.items.enum, Object.keys(ASSUMPTIONS));
    const isValid = new Ajv({ strict: false }).compile(schema);
    const good = { $schema: "x", together: [["a.pvl", "*.pvl"], []], assume: ["termination"] };
    for (const value of [{}, good, [], { groups: [] }, { together: ["a"] }, { together: [[1]] }, { assume: ["all"] }])
      assert.equal(isValid(value), parseProject("", JSON.stringify(value)).errors.length === 0, JSON.stringify(value));
  });

  for (const [before, after] of [
    ["{}", '{"together": [["a.vpr", "b.vpr"]]}'],
    ['{ "assume": [] }', '{ "assume": [], "together": [["a.vpr", "b.vpr"]] }'],
    ['{ "together": [["c.vpr"]] }', '{ "together": [["c.vpr"], ["a.vpr", "b.vpr"]] }'],
    ['\uFEFF{\r\n"together": [["a*"]] }', '\uFEFF{\r\n"together": [["a*", "b.vpr"]] }'],
  ]) {
    it(`gains a file and keeps the rest of ${JSON.stringify(before)}`, () => {
      const path = scratch.write("krait.json", before);
      assert.equal(addToGroup(join(scratch.path, "a.vpr"), join(scratch.path, "b.vpr")), undefined);
      assert.equal(readFileSync(path, "utf8"), after);
    });
  }
});
