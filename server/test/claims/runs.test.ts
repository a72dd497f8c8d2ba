// The path to a confirmed failure is that of the run, and so are the values at its steps.
import assert from "node:assert/strict";
import { inspectMember } from "../../src/explain";
import { readSource } from "../../src/host/files";
import { viper } from "../../src/languages/viper";
import { loadEmbedded } from "../../src/service/solvers/embedded";
import type { Solver } from "../../src/solver/solver";
import { Z3_DIRECTORY } from "../solver/queries";
import { ROOT } from "../support/setup";

describe("the steps of a counterexample", () => {
  let solver: Solver;
  before(() => (solver = loadEmbedded(Z3_DIRECTORY)));

  /** For each failure of `m`: its status, and then each step's title with the values that the step changes. */
  async function walks(text: string): Promise<string[][]> {
    const document = await viper.open("/run.vpr", { root: ROOT, read: readSource });
    const inspection = inspectMember(document.analyze(text).program, "m", { solver, printer: viper.printer });
    document.dispose();
    const failures = inspection.conditions().filter(({ outcome }) => outcome === "failed");
    return failures.map(({ id: condition }) => [
      inspection.counterexample(condition)?.status ?? "none",
      ...inspection.path({ condition }).steps.map(({ id, title }) => {
        const changed = inspection.state({ condition }, id).run?.filter(({ change }) => change !== "same");
        return changed ? `${title} [${changed.map(({ name, value = "" }) => `${name} = ${value}`).join(", ")}]` : title;
      }),
    ]);
  }

  it("take the run's branch after a loop, where the solver may take either", async () => {
    const text = `method m(n: Int) requires n == 4 {
      var left: Int := n
      var area: Int := 0
      while (left > 0) invariant true { area := area + n; left := left - 1 }
      var kind: Int
      if (area < 10) { kind := 1 } else { if (area == 12) { kind := 2 } else { kind := 3 } }
      assert kind == 0
    }`;
    assert.deepEqual(await walks(text), [
      [
        "confirmed",
        "precondition [n = 4]",
        "left := n [left = 4]",
        "area := 0 [area = 0]",
        "establish the loop's invariant []",
        "an arbitrary iteration [left = 0, area = 16]",
        "left > 0 is false []",
        "leave the loop []",
        "var kind: Int []",
        "area < 10 is false []",
        "area == 12 is false []",
        "kind := 3 [kind = 3]",
        "assert kind == 0 []",
      ],
    ]);
  });

  it("show the iteration that fails, with its fields", async () => {
    const text = `field level: Int
    method m(tank: Ref) requires acc(tank.level) && tank.level == 5 {
      var isEven: Bool := true
      while (true) invariant acc(tank.level) {
        if (isEven) { tank.level := tank.level - 1 } else { tank.level := tank.level - 3 }
        isEven := !isEven
        assert tank.level >= 0
      }
    }`;
    assert.deepEqual(await walks(text), [
      [
        "confirmed",
        "precondition [tank = an object, tank.level = 5]",
        "isEven := true [isEven = true]",
        "establish the loop's invariant []",
        "an arbitrary iteration [isEven = false, tank.level = 0]",
        "true is true []",
        "isEven is false []",
        "tank.level := tank.level - 3 [tank.level = -3]",
        "isEven := !isEven [isEven = true]",
        "assert tank.level >= 0 []",
      ],
    ]);
  });

  it("end at the run's own check of a postcondition that fails on two ways", async () => {
    const text = `method m() returns (r: Int) ensures r == 0 {
      var i: Int := 0
      label again invariant true
      i := i + 2
      if (i < 5) { goto again }
      if (i == 5) { r := 1 } else { r := i }
    }`;
    const walk = [
      "confirmed",
      "precondition []",
      "i := 0 [i = 0]",
      "establish the loop's invariant []",
      "an arbitrary iteration [i = 4]",
      "label again []",
      "i := i + 2 [i = 6]",
      "i < 5 is false []",
      "leave the loop []",
      "i == 5 is false []",
      "r := i [r = 6]",
      "postcondition []",
    ];
    assert.deepEqual(await walks(text), [walk, walk]);
  });

  it("have no values if no run fails", async () => {
    const text = "method m() { var i: Int := 0; while (i < 3) invariant true { i := i + 1 }; assert i == 3 }";
    const [[status, ...steps]] = await walks(text);
    assert.deepEqual([status, steps.at(-1), steps.filter((each) => each.includes("["))], ["possible", "assert i == 3", []]);
  });
});
