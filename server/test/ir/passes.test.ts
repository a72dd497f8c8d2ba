// The tree is well formed after the checker and after each pass, for every PVL and Java program that Krait has.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { integer, truth } from "../../src/ir/build";
import { PASS_NAMES } from "../../src/ir/passes";
import { allExpressions, children, mapRoutine, rebuildBody, rebuildRoutine, withChildren } from "../../src/ir/traversal";
import type { Routine } from "../../src/ir/tree";
import { validate } from "../../src/ir/validate";
import { ROOT } from "../support/setup";
import { openJava, openPvl } from "./support";

const programs = ["test-fixtures", "examples", "library"].flatMap((folder) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".pvl") || (name.endsWith(".java") && folder !== "library"))
    .map((name) => join(folder, name)),
);

async function checked(text: string): Promise<Routine> {
  const document = await openPvl();
  const { program, diagnostics } = document.check(text);
  document.dispose();
  assert.deepEqual(diagnostics, []);
  return program.routines[program.routines.length - 1];
}

/** The two walks that know the operands of each node must agree. */
function assertOperandsStay(routine: Routine): void {
  mapRoutine(routine, (root) => {
    for (const expr of allExpressions([root])) {
      const others = children(expr).map((each) => ({ ...each }));
      const found = children(withChildren(expr, others));
      assert.ok(found.length === others.length && found.every((each, i) => each === others[i]), expr.kind);
    }
    return root;
  });
}

describe("the passes", () => {
  for (const name of programs) {
    it(`keep ${name} well formed`, async () => {
      const [document, text] = [
        await (name.endsWith(".java") ? openJava : openPvl)(join(ROOT, name)),
        readFileSync(join(ROOT, name), "utf8"),
      ];
      const whole = document.check(text).program.routines.filter(({ damaged }) => !damaged);
      const complaints = whole.flatMap((each) => validate(each));
      const seen = new Set<string>();
      const { members } = document.analyze(text, (pass, routine) => {
        seen.add(pass);
        complaints.push(...validate(routine, pass));
        if (pass === PASS_NAMES[0] || pass === PASS_NAMES.at(-1)) assertOperandsStay(routine);
      });
      document.dispose();
      assert.deepEqual(complaints, []);
      if (members.some(({ valid }) => valid)) assert.deepEqual([...seen], PASS_NAMES);
    });
  }
});

describe("the validator of the IR", () => {
  it("finds a construct that a pass should have removed", async () => {
    const routine = await checked("int first(int[] a) { return a[0]; }");
    assert.deepEqual(validate(routine, "jumps"), ["first, after jumps: A return is left."]);
    assert.match(validate(routine, "arrays").join(), /A element is left/);
  });

  it("finds a variable that is not declared, and one that shadows another", async () => {
    const routine = await checked("void m(int n) { int k = n; }");
    assert.match(validate({ ...routine, parameters: [] }).join(), /n is not declared/);
    assert.match(validate(rebuildBody(routine, (each) => [each, each])).join(), /k shadows/);
  });

  it("finds types that do not agree", async () => {
    const routine = await checked("void m() { int k = 1; if (true) {} }");
    const swapped = rebuildRoutine(routine, ({ kind, span }) => (kind === "integer" ? truth(true, span) : integer(1, span)));
    assert.match(validate(swapped).join(), /mixes int and boolean.*is no Boolean/);
  });
});
