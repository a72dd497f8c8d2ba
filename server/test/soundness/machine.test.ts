// The engine and the interpreter agree on the machine's integers. See docs/testing-soundness.md.
import assert from "node:assert/strict";
import fc from "fast-check";
import { randomChoices } from "../../src/concrete/choices";
import { CompiledMethod } from "../../src/concrete/compiled";
import { runMethod, showSnapshot } from "../../src/concrete/run";
import { collection, int as number } from "../../src/concrete/values";
import type { Assumption } from "../../src/core/assumptions";
import {
  and,
  assign,
  declare,
  element,
  eq,
  implies,
  integer,
  le,
  lt,
  ne,
  or,
  size,
  sub,
  UNPLACED,
  use,
} from "../../src/trees/build";
import { CallGraph } from "../../src/core/call-graph";
import type { BinaryOperator, Expr } from "../../src/core/expressions";
import { LARGEST_BLOCK } from "../../src/core/memory";
import type { Block, Program, Statement } from "../../src/core/program";
import { verifyMember } from "../../src/engine";
import { viper } from "../../src/languages/viper";
import { decideMember } from "../../src/search/verify";
import { loadEmbedded } from "../../src/service/solvers/embedded";
import type { Solver } from "../../src/solver/solver";
import { Dependencies } from "../../src/trees/dependencies";
import { Z3_DIRECTORY } from "../solver/queries";
import { Dice } from "./dice";
import { ARRAY, check, loop, method, on, programOf, randomProgram, signed, typed, unary, unsigned } from "./machine-programs";

const RUNS = Number(process.env.KRAIT_SOUNDNESS_RUNS ?? 200);
const SEED = Number(process.env.KRAIT_SOUNDNESS_SEED ?? 1);

const [int, uint] = [signed(32n), unsigned(32n)];
const parameters = [typed("x", int), typed("y", int), typed("u", uint), typed("v", uint), typed("a", uint, ARRAY)];
const [x, y, u, v, a] = parameters.map(use);
const [zero, one] = [integer(0), integer(1)];
const [band, bor, bxor, shl, shr] = (["bitAnd", "bitOr", "bitXor", "shiftLeft", "shiftRight"] as const).map(
  (operator) => (left: Expr, right: Expr) => on(undefined, operator, left, right),
);
const between = (low: bigint | number, value: Expr, high: bigint | number) =>
  and(le(integer(low), value), le(value, integer(high)));
const computes = (operator: BinaryOperator, left: Expr, right: Expr) => assign(parameters[0], on(int, operator, left, right));
const under = (condition: Expr, ...then: Block): Statement => ({ kind: "if", span: UNPLACED, condition, then, otherwise: [] });

describe("the machine's integers", function () {
  this.timeout(0);
  let solver: Solver;
  before(() => (solver = loadEmbedded(Z3_DIRECTORY)));
  const options = (assume?: Assumption[]) => ({ solver, printer: viper.printer, assume });
  const having = (...body: Block): Program => programOf(method("m", parameters, body, { sequencesAreArrays: true }));
  const errors = (program: Program, assume?: Assumption[]) =>
    verifyMember(program, "m", options(assume)).diagnostics.map(({ code }) => code.replace(/.*:/, ""));

  const TRUE = {
    "a variable is within its bounds": between(0, u, uint.most),
    "so is every element, in range or not": between(0, { ...element(a, x), total: true }, uint.most),
    "an array fits in a block": le(size(a), integer(LARGEST_BLOCK)),
    "a total quotient has one value": implies(
      eq(x, y),
      eq({ ...on(undefined, "quotient", u, x), total: true }, { ...on(undefined, "quotient", u, y), total: true }),
    ),
    "a sum wraps": implies(eq(u, integer(uint.most)), eq(on(uint, "add", u, one), zero)),
    "a cast wraps": implies(eq(x, integer(-1)), eq(unary(uint, "cast", x), integer(uint.most))),
    "a mask bounds": between(0, band(x, integer(0xf0)), 0xf0),
    "a negative mask aligns": eq(on(undefined, "mod", band(x, integer(-8)), integer(8)), zero),
    "and is at most its operands": and(le(band(u, v), u), le(band(u, v), v)),
    "or is at least its operands": and(le(u, bor(u, v)), le(v, bor(u, v))),
    "xor with itself": eq(bxor(x, x), zero),
    "xor twice": and(eq(bxor(bxor(x, y), y), x), eq(bxor(bxor(x, y), x), y)),
    "xor is zero only for equals": implies(eq(bxor(x, y), zero), eq(x, y)),
    "a set bit is set": eq(band(bor(u, v), v), v),
    "bytes stay bytes": implies(and(lt(u, integer(256)), lt(v, integer(256))), lt(bxor(u, v), integer(256))),
    "signed operands give a signed result": between(int.least, on(int, "bitAnd", x, y), int.most),
    "a power of two": implies(lt(u, integer(31)), between(1, shl(one, u), 2 ** 30)),
    "one bit": or(eq(band(v, shl(one, u)), zero), eq(band(v, shl(one, u)), shl(one, u))),
    "a mask that the path fixes": implies(eq(v, integer(15)), eq(band(u, v), on(undefined, "mod", u, integer(16)))),
    "a shift to the right shrinks": le(shr(u, v), u),
    "and rounds down": implies(and(eq(x, integer(-5)), eq(u, one)), eq(shr(x, u), integer(-3))),
  };
  for (const [name, claim] of Object.entries(TRUE))
    it(`proves: ${name}`, () => assert.deepEqual(errors(having(check(claim))), []));

  const FALSE = {
    "a sum grows": lt(u, on(uint, "add", u, one)),
    "a difference shrinks": le(on(uint, "sub", u, v), u),
    "and is at most a negative operand": le(band(x, y), x),
    "or is a sum": eq(sub(bor(u, v), v), u),
    "a shift by a negative count is positive": lt(zero, shl(one, x)),
    "a total read is zero": implies(lt(x, zero), eq({ ...element(a, x), total: true }, zero)),
  };
  for (const [name, claim] of Object.entries(FALSE))
    it(`does not prove: ${name}`, () => assert.deepEqual(errors(having(check(claim))), ["assertion.false"]));

  it("checks signed arithmetic, unless that is assumed", () => {
    for (const operator of ["add", "sub", "mul", "quotient", "remainder"] as const) {
      const program = having(under(ne(y, zero), computes(operator, x, y)));
      assert.deepEqual(errors(program), ["integer.overflow"], operator);
      assert.deepEqual(decideMember(program, "m", options(["no-overflow", "allocation"])), {
        verdict: "verified",
        diagnostics: [],
        assumed: ["no-overflow"],
      });
    }
    assert.deepEqual(errors(having(under(lt(x, y), computes("add", x, one)))), []);
    assert.deepEqual(errors(having(under(le(x, y), computes("add", x, one)))), ["integer.overflow"]);
    assert.match(
      verifyMember(having(computes("add", x, y)), "m", options()).diagnostics[0].message,
      /x \+ y might overflow int32_t/,
    );
  });

  it("counts a statement under an assumption only with it", () => {
    const positive = lt(zero, x);
    for (const kind of ["assert", "assume"] as const) {
      const program = having({ kind, span: UNPLACED, assertion: positive, under: "allocation" }, check(positive));
      assert.deepEqual(errors(program, ["no-overflow"]), ["assertion.false"]);
      assert.deepEqual(decideMember(program, "m", options(["allocation"])), {
        verdict: "verified",
        diagnostics: [],
        assumed: ["allocation"],
      });
    }
  });

  it("gives a loop's variable the bounds of its own declaration", () => {
    const counting = (bounds: typeof int): Statement => {
      const i = typed("i", bounds);
      return {
        kind: "block",
        span: UNPLACED,
        body: [declare(i), loop(lt(use(i), y), [assign(i, zero)]), check(le(zero, use(i)))],
      };
    };
    assert.deepEqual(errors(having(counting(uint))), []);
    assert.deepEqual(errors(having(counting(uint), counting(int))), ["assertion.false"]);
  });

  it("treats another form of a method as the method", () => {
    const call = (name: string): Statement => ({ kind: "call", span: UNPLACED, method: name, args: [], targets: [] });
    const program = programOf(
      method("m", [], [call("form")]),
      method("form", [], [], { provedAs: "m" }),
      method("user", [], [call("form")]),
    );
    assert.ok(new CallGraph(program.methods).recursive("m", "form"));
    assert.ok(new Dependencies(program).assumedBy(program.methods[2]).includes("m"));
  });

  it("has compiled runs that end as the interpreter's do", () => {
    const tally = { finished: 0, discarded: 0, wrong: 0, undecided: 0, open: 0 };
    const numbers = fc.noBias(fc.array(fc.nat(1 << 20), { minLength: 97, maxLength: 97 }));
    const assumptions = fc.subarray<Assumption>(["no-overflow", "allocation"]);
    const property = fc.property(fc.noShrink(numbers), assumptions, (throws, assume) => {
      const dice = new Dice(throws);
      const [written] = randomProgram(dice).methods;
      const [first, second, array] = written.parameters;
      const { least, most } = first.bounds ?? int;
      const sizing: Statement = { kind: "assume", span: UNPLACED, assertion: eq(size(use(array)), integer(3)) };
      // The interpreter would choose a local so as to meet an assumption.
      const [local, body] = [{ ...first, name: "z" }, written.body?.slice(1) ?? []];
      const program = programOf({ ...written, parameters: [first, second, local, array], body: [sizing, ...body] });
      const compiled = new CompiledMethod(program, program.methods[0], assume);
      for (let count = 0; count < 20; count++) {
        const pick = () =>
          Number(dice.pick([0n, 1n, 2n, 3n, 7n, least, least < 0n ? -3n : 5n, most < 1n << 53n ? most : 1n << 52n]));
        const given = new Map(compiled.sources.map((each) => [each, pick()]));
        const valueOf = (name: string) => number([...given].find(([{ variable }]) => variable.name === name)?.[1] ?? 0);
        const args = [
          valueOf(first.name),
          valueOf(second.name),
          valueOf(local.name),
          collection(
            "seq",
            Array.from({ length: 3 }, () => valueOf(array.name)),
          ),
        ];
        const { ending } = compiled.run(given, 2000);
        tally[ending.kind]++;
        if (ending.kind === "undecided") continue;
        const { outcome } = runMethod(program, "m", { choices: randomChoices(1), from: { args, heap: [] }, assume, fuel: 1e6 });
        const told = (end: typeof outcome | typeof ending) =>
          end.kind !== "wrong" ? end.kind : ("outcome" in end ? end.outcome : end).reason;
        if (outcome.kind !== "undecided") assert.equal(told(ending), told(outcome), `on ${[...given.values()].join()}`);
      }
    });
    fc.assert(property, { seed: SEED, numRuns: RUNS, includeErrorInReport: true });
    assert.ok(tally.finished >= 4 * RUNS && tally.wrong >= RUNS && tally.discarded > 0, JSON.stringify(tally));
  });

  it("verifies no random program that goes wrong when it is run", () => {
    const tally = { verified: 0, failed: 0, inconclusive: 0 };
    const numbers = fc.noBias(fc.array(fc.nat(1 << 20), { minLength: 97, maxLength: 97 }));
    const assumptions = fc.subarray<Assumption>(["no-overflow", "allocation"]);
    const property = fc.property(fc.noShrink(numbers), assumptions, (throws, assume) => {
      const program = randomProgram(new Dice(throws));
      const { verdict } = verifyMember(program, "m", { ...options(assume), impatient: true });
      tally[verdict]++;
      for (let seed = 1; verdict === "verified" && seed <= 150; seed++) {
        const { outcome, start } = runMethod(program, "m", { choices: randomChoices(seed), assume, fuel: 500 });
        if (outcome.kind === "wrong") assert.fail(`Verified, but ${outcome.reason} with ${start ? showSnapshot(start) : ""}`);
      }
    });
    fc.assert(property, { seed: SEED, numRuns: RUNS, includeErrorInReport: true });
    assert.ok(tally.verified >= RUNS / 5 && tally.failed >= RUNS / 5, JSON.stringify(tally));
  });
});
