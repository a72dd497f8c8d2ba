import assert from "node:assert/strict";
import fc from "fast-check";
import { Rational } from "../../src/core/rational";
import { Knowledge } from "../../src/logic/knowledge";
import { substitute } from "../../src/logic/substitution";
import { Bool, Int, Real } from "../../src/logic/term";
import type { Term } from "../../src/logic/term";
import { Terms } from "../../src/logic/terms";

const rational = fc
  .tuple(fc.integer({ min: -4, max: 4 }), fc.integer({ min: 1, max: 4 }))
  .map(([n, d]) => Rational.of(BigInt(n), BigInt(d)));

type Inputs = readonly [reals: readonly Rational[], flags: readonly boolean[]];

/** An expression, as a term and as what it means. */
interface Sample<Value> {
  term(t: Terms): Term;
  value(inputs: Inputs): Value;
}

const ARITHMETIC = {
  add: (a: Rational, b: Rational) => a.plus(b),
  sub: (a: Rational, b: Rational) => a.minus(b),
  mul: (a: Rational, b: Rational) => a.times(b),
  min: (a: Rational, b: Rational) => (a.compare(b) <= 0 ? a : b),
  max: (a: Rational, b: Rational) => (a.compare(b) <= 0 ? b : a),
};
const COMPARISONS = {
  le: (a: Rational, b: Rational) => a.compare(b) <= 0,
  lt: (a: Rational, b: Rational) => a.compare(b) < 0,
  eq: (a: Rational, b: Rational) => a.compare(b) === 0,
};
const CONNECTIVES = {
  and: (a: boolean, b: boolean) => a && b,
  or: (a: boolean, b: boolean) => a || b,
  implies: (a: boolean, b: boolean) => !a || b,
};

const BINARY = ["add", "sub", "mul", "min", "max", "le", "lt", "eq", "and", "or", "implies"] as const;
type Binary = (typeof BINARY)[number];

function binary<In, Out>(meanings: Partial<Record<Binary, (a: In, b: In) => Out>>, operand: fc.Arbitrary<Sample<In>>) {
  const operators = BINARY.flatMap((name) => {
    const meaning = meanings[name];
    return meaning ? [{ name, meaning }] : [];
  });
  return fc.tuple(fc.constantFrom(...operators), operand, operand).map(([{ name, meaning }, a, b]): Sample<Out> => ({
    term: (t) => t[name](a.term(t), b.term(t)),
    value: (inputs) => meaning(a.value(inputs), b.value(inputs)),
  }));
}

const negation = (a: Sample<boolean>): Sample<boolean> => ({
  term: (t) => t.not(a.term(t)),
  value: (inputs) => !a.value(inputs),
});

const { amount, formula } = fc.letrec<{ amount: Sample<Rational>; formula: Sample<boolean> }>((tie) => ({
  amount: fc.oneof(
    { maxDepth: 4 },
    rational.map((value): Sample<Rational> => ({ term: (t) => t.real(value), value: () => value })),
    fc.nat(1).map((at): Sample<Rational> => ({ term: (t) => t.variable(`real${at}`, Real), value: ([reals]) => reals[at] })),
    binary(ARITHMETIC, tie("amount")),
    fc.tuple(tie("formula"), tie("amount"), tie("amount")).map(([c, a, b]): Sample<Rational> => ({
      term: (t) => t.ite(c.term(t), a.term(t), b.term(t)),
      value: (inputs) => (c.value(inputs) ? a : b).value(inputs),
    })),
  ),
  formula: fc.oneof(
    { maxDepth: 3 },
    fc.nat(1).map((at): Sample<boolean> => ({ term: (t) => t.variable(`flag${at}`, Bool), value: ([, flags]) => flags[at] })),
    tie("formula").map(negation),
    binary(CONNECTIVES, tie("formula")),
    binary(COMPARISONS, tie("amount")),
  ),
}));

/** The term's value, found by putting constants for its variables. */
function valueOf(t: Terms, term: Term, [reals, flags]: Inputs) {
  const variables = [t.variable("real0", Real), t.variable("real1", Real), t.variable("flag0", Bool), t.variable("flag1", Bool)];
  const closed = substitute(t, term, variables, [...reals.map((each) => t.real(each)), ...flags.map((each) => t.boolean(each))]);
  return "value" in closed ? String(closed.value) : "not a constant";
}

const anyInputs = fc.tuple(fc.tuple(rational, rational), fc.tuple(fc.boolean(), fc.boolean()));

describe("terms", () => {
  it("keep their meaning when they are simplified", () => {
    const property = fc.property(fc.oneof(amount, formula), anyInputs, (sample, inputs) => {
      const t = new Terms();
      assert.equal(valueOf(t, sample.term(t), inputs), String(sample.value(inputs)));
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });

  it("keep their meaning when they are simplified by a true fact", () => {
    const property = fc.property(formula, fc.oneof(amount, formula), anyInputs, (fact, sample, inputs) => {
      const t = new Terms();
      const knowledge = new Knowledge(t);
      const path = knowledge.extend(knowledge.root, (fact.value(inputs) ? fact : negation(fact)).term(t), "assumed");
      assert.equal(path.dead, false);
      assert.equal(valueOf(t, knowledge.simplify(path, sample.term(t)), inputs), String(sample.value(inputs)));
    });
    fc.assert(property, { seed: 2, numRuns: 3000 });
  });

  it("cancel amounts with no solver", () => {
    const t = new Terms();
    const [p, c] = [t.variable("p", Real), t.variable("c", Bool)];
    assert.equal(t.add(t.sub(t.one, p), p), t.one);
    assert.equal(t.add(t.when(c, t.one), t.when(t.not(c), t.one)), t.one);
  });

  it("are not captured by a quantifier that they are put under", () => {
    const t = new Terms();
    const [x, y] = [t.variable("x", Int), t.variable("y", Int)];
    assert.deepEqual(substitute(t, t.forall([x], [], t.le(x, y)), [y], [x]).free, [x]);
  });

  it("refuse operands of different sorts", () => {
    const t = new Terms();
    assert.throws(() => t.eq(t.variable("x", Int), t.variable("p", Real)), /Int Real/);
  });
});
