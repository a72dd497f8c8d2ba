// Random methods and their near copies: what a rule proves equal, no run may tell apart. KRAIT_PAIRS sets how many are tried.
import assert from "node:assert/strict";
import { prepare } from "../../src/search/compare";
import { differenceIn } from "../../src/search/compare/difference";
import { DifferentialTester } from "../../src/search/compare/testing";
import { Rules } from "../../src/search/compare/rules";
import { viper } from "../../src/languages/viper";
import { sha256 } from "../../src/service/fingerprint";
import { loadEmbedded } from "../../src/service/solvers/embedded";
import { viperParser } from "../concrete/parse";
import { Z3_DIRECTORY } from "../solver/queries";

const PAIRS = Number(process.env.KRAIT_PAIRS ?? 8);
const BOUND = 2;
const HELD = "acc(x.f) && acc(x.g)";
const PRELUDE = `field f: Int
field g: Int
method helper(x: Ref, k: Int) returns (s: Int) requires acc(x.f) ensures acc(x.f) { x.f := x.f + k; s := old(x.f) }
`;

/** Each choice depends on the seed and its place in the tree alone. That with the number `odd` is made otherwise. */
function method(name: string, seed: number, odd: number): string {
  let choices = 0;
  const pick = <Item>(place: string, items: readonly Item[]): Item =>
    items[(parseInt(sha256(`${seed} ${place}`).slice(0, 8), 16) + Number(choices++ === odd)) % items.length];
  const block = (place: string, depth: number, fields: readonly string[]): string => {
    const places = ["r", "a", "b", ...fields];
    const term = (at: string) => pick(at, [...places, "n", "0", "1"]);
    const statement = (at: string): string => {
      const test = () => `${term(`${at}l`)} ${pick(`${at}o`, ["<", "<=", "=="])} ${term(`${at}r`)}`;
      const write = () => `${pick(`${at}t`, places)} := ${term(`${at}l`)} + ${term(`${at}r`)}`;
      const loop = () => {
        const [counter, kept] = [`i${at}`, pick(`${at}k`, [fields, fields.slice(0, 1)])];
        const head = `var ${counter}: Int := ${pick(`${at}s`, [0, 1])}; while (${counter} < n)`;
        return `${head} invariant ${kept.map((each) => `acc(${each})`).join(" && ")} { ${block(at, depth + 1, kept)}; ${counter} := ${counter} + 1 }`;
      };
      const simple = [write, write, () => `b := helper(x, ${term(`${at}l`)})`, () => `if (${test()}) { goto end }`];
      return pick(at, depth > 1 ? simple : [...simple, loop, loop, () => `if (${test()}) { ${block(at, depth + 1, fields)} }`])();
    };
    return Array.from({ length: depth === 0 ? 3 : 2 }, (_, index) => statement(place + String(index))).join("; ");
  };
  return `method ${name}(x: Ref, n: Int) returns (r: Int) requires ${HELD} && n <= ${BOUND} ensures ${HELD} {
    var a: Int := n; var b: Int := 0; r := 0; ${block("", 0, ["x.f", "x.g"])}; label end }\n`;
}

describe("random comparisons", () => {
  it("prove nothing that a run refutes", async function () {
    this.timeout(0);
    const [parse, solver] = [await viperParser(), loadEmbedded(Z3_DIRECTORY)];
    const seen = new Map<string, number>();
    for (let seed = 0; seed < PAIRS; seed++) {
      const text = PRELUDE + method("one", seed, -1) + method("other", seed, (seed * 7) % 30);
      const program = parse(text);
      const { pair, prover } = prepare(program, [program.methods[1], program.methods[2]], { solver, printer: viper.printer });
      const [rules, tester] = [new Rules(pair, prover), new DifferentialTester(pair)];
      const differs = Array.from({ length: 80 }, (_, input) => tester.observe(input)).some(
        (each) => each && differenceIn(each, viper.printer),
      );
      // The precondition keeps every run within the bound.
      const [rule, agrees] = [rules.prove(), rules.upTo(BOUND).errors.length === 0];
      assert.ok(
        !(differs && agrees) && (!rule || (agrees && !differs)),
        `${rule ?? "no rule"} ${String([differs, agrees])}\n${text}`,
      );
      const outcome = differs ? "different" : (rule ?? "open");
      seen.set(outcome, (seen.get(outcome) ?? 0) + 1);
    }
    if (process.env.KRAIT_PAIRS) console.log(seen);
    assert.ok(seen.has("different") && seen.has("lockstep"), JSON.stringify([...seen]));
  });
});
