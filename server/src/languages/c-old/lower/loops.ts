// All three loops become a core `while`, whose invariants hold just before the condition, or for `do` before the body.
import type { Expr } from "../../../core/expressions";
import type { Block } from "../../../core/program";
import { allStatements } from "../../../core/traversal";
import { illTyped } from "../problems";
import type { Clause, Loop } from "../syntax/tree";
import { locationsOf, unchangedOutside } from "./assigns";
import { binary, flag, negation, number } from "./build";
import { lowerCondition, lowerEffect } from "./expressions";
import { lowerFormula, lowerTerm } from "./logic";
import { Snapshots } from "./moments";
import type { Scope } from "./scope";
import { onlyChecks } from "./sequencing";
import { changedBy } from "./sizes";
import { lowerNested, lowerStatement } from "./statements";

export function lowerLoop(outer: Scope, loop: Loop): void {
  const { code } = outer;
  const { span, testsLast } = loop;
  if (loop.start) lowerStatement(outer, loop.start);
  const entry = new Snapshots(code, "LoopEntry");
  const [exit, next] = [code.target("end of loop"), code.target("end of iteration")];
  const scope = { ...outer, exit, next, moments: { ...outer.moments, LoopEntry: entry.moment } };
  const clauses = (keyword: Clause["keyword"]): Clause[] => loop.clauses.filter((each) => each.keyword === keyword);
  const invariants = clauses("loop invariant").map(({ terms }) => lowerFormula(scope, terms[0]));
  const [testing, test] = code.capture(() =>
    loop.condition ? lowerCondition({ ...scope, inLoopCondition: true }, loop.condition) : flag(true, span),
  );
  const isPlain = !testsLast && onlyChecks(testing);
  const isOnce = testsLast && test.kind === "boolean" && !test.value && testing.length === 0 && loop.clauses.length === 0;
  const leaveUnless = (): void => {
    code.append(testing);
    if (!isPlain && !isOnce)
      code.emit({
        kind: "if",
        span: test.span,
        condition: negation(test),
        then: code.block(() => code.jump(exit, test.span)),
        otherwise: [],
      });
  };
  const body = code.block(() => {
    const checkVariant = startVariant(scope, clauses("loop variant"));
    if (!testsLast) leaveUnless();
    code.append(lowerNested(scope, [loop.body]));
    code.land(next, loop.body.span);
    if (loop.step) lowerEffect(scope, loop.step);
    if (testsLast) leaveUnless();
    checkVariant?.();
  });
  invariants.unshift(...frameOf(scope, clauses("loop assigns"), body, entry));
  code.append(entry.statements);
  if (isOnce) code.append(body);
  else code.emit({ kind: "while", span, condition: isPlain ? test : flag(true, test.span), invariants, decreases: [], body });
  // The condition's checks are made after each evaluation of it: at the start of the body, and here.
  if (isPlain) code.append(testing.map((each) => ({ ...each })));
  code.land(exit, span);
}

/** As in ACSL: an iteration that leads to another starts with a variant that is not negative, and makes it smaller. */
function startVariant(scope: Scope, [clause, second]: readonly (Clause | undefined)[]): (() => void) | undefined {
  if (second) illTyped(second.span, "A loop may have only one variant.");
  if (!clause) return undefined;
  const { code } = scope;
  const variant = lowerTerm(scope, clause.terms[0]);
  const { span } = variant;
  const before = code.keep(variant, span, `\\at(${code.quote(span)}, LoopCurrent)`);
  return () => {
    const lead = "The loop might not terminate";
    code.check(
      binary("le", number(0, span), before, span),
      "termination.failed:tuple.bounded.false",
      lead,
      "its variant might be negative.",
    );
    code.check(
      binary("lt", variant, before, span),
      "termination.failed:tuple.decrease.false",
      lead,
      "its variant might not decrease.",
    );
  };
}

function frameOf(scope: Scope, clauses: readonly Clause[], body: Block, entry: Snapshots): Expr[] {
  if (clauses.length === 0) return [];
  const locations = locationsOf(scope, clauses);
  // The result of an inlined function is assigned only on the way out of the loop.
  const result = scope.frame?.result?.storage.variable.name;
  const changed = changedBy(allStatements(body)).filter(({ name }) => name !== result);
  return changed.flatMap((variable) => unchangedOutside(locations, variable, () => entry.of(variable), clauses[0]) ?? []);
}
