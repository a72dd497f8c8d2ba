import assert from "node:assert/strict";
import { join } from "node:path";
import fc from "fast-check";
import { Axioms } from "../../src/logic/axioms";
import { convexHulls } from "../../src/logic/convex-hulls";
import { Path } from "../../src/logic/path";
import { Int, isOperation } from "../../src/logic/term";
import type { Term } from "../../src/logic/term";
import { Terms } from "../../src/logic/terms";
import { loadEmbedded } from "../../src/service/solvers/embedded";
import { Session } from "../../src/solver/session";
import { ROOT } from "../support/setup";

const operand = fc.record({ from: fc.nat(), factor: fc.integer({ min: -2, max: 2 }), plus: fc.integer({ min: -3, max: 3 }) });
const choice = fc.record({ left: operand, right: operand, then: operand, otherwise: operand, strict: fc.boolean() });

describe("the hulls of choices", () => {
  it("say nothing beyond the definitions of their symbols", () => {
    const solver = loadEmbedded(join(ROOT, "dist", "z3"));
    let checked = 0;
    fc.assert(
      fc.property(fc.array(choice, { minLength: 10, maxLength: 10 }), (choices) => {
        const t = new Terms();
        const values = ["x", "y"].map((name) => t.apply(t.symbol(name, [], Int)));
        const root = new Path(t.true);
        let path = root;
        for (const { left, right, then, otherwise, strict } of choices) {
          const [a, b, c, d] = [left, right, then, otherwise].map(({ from, factor, plus }) =>
            t.sub(t.mul(t.int(factor), values[from % values.length]), t.int(plus)),
          );
          const condition = strict ? t.lt(a, b) : t.eq(a, b);
          values.push(t.ite(condition, c, d));
          path = new Path(t.and(t.implies(condition, t.le(a, c)), t.or(condition, t.eq(b, d))), "assumed", path);
        }
        const lemmas = convexHulls(t, path, t.all(values.map((each) => t.le(each, t.int(0)))));
        const isGate = (term: Term) => term.kind === "application" && term.symbol.name.startsWith("gate");
        const defined = new Set<Term>();
        const definitions = lemmas.filter((each) => {
          const gate = isOperation(each, "=") ? each.args.findLast(isGate) : undefined;
          return gate && !defined.has(gate) && defined.add(gate);
        });
        const session = new Session(solver, new Axioms(t), root);
        const known = new Path(t.all(definitions), "assumed", root);
        for (const lemma of lemmas) assert.equal(session.prove(known, lemma, 5_000_000), "proved");
        session.close();
        checked += lemmas.length;
      }),
      { seed: 1, numRuns: 8 },
    );
    assert.ok(checked > 200);
  });
});
