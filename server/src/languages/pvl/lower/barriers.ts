// How the threads of a block work together: barriers, and invariants that `atomic` takes for a moment.
import type { Expr } from "../../../core/expressions";
import type { Statement } from "../../../core/program";
import { allStatements, statementExpressions } from "../../../core/traversal";
import { illTyped, inconsistent } from "../problems";
import type { Atomic, Barrier, Invariant, Name } from "../syntax/tree";
import { and, at, command, variablesIn, wording } from "./build";
import { type Code, keywordOf, refuseHypothetical } from "./code";
import { AFTER, allowOnly, BEFORE, clauses } from "./contracts";
import { lowerAssertion } from "./expressions";
import { overAll } from "./parallel";
import { freezing, visibleVariables } from "./scope";
import { lowerApart } from "./statements";

/** The block gives up the invariant for as long as it runs. The invariant frames itself, so nobody else can break it. */
export function lowerInvariant(code: Code, { name, assertion: written, body, span }: Invariant): Statement[] {
  const assertion = lowerAssertion(code, written);
  const inner = freezing(code, variablesIn([assertion]), `the invariant ${name.text} depends on it.`);
  const lowered = lowerApart(
    { ...inner, invariants: new Map(code.invariants).set(name.text, assertion), team: undefined },
    "invariant block",
    body,
  );
  const framed = command("inhale", assertion, wording("", "not.wellformed", `The invariant ${name.text} is not well defined`));
  return [
    { kind: "isolated", body: framed, span: assertion.span, title: "" },
    ...command(
      "exhale",
      assertion,
      wording(`invariant ${name.text}`, "invariant.not.established", `The invariant ${name.text} is not established`),
    ),
    { kind: "block", body: lowered, span },
    ...command("inhale", at({ ...span, start: span.end - 1 }, assertion), { title: `end of invariant ${name.text}` }),
  ];
}

/** The named invariants, and the place in which they cannot be taken again. */
function take(code: Code, names: readonly Name[]): { readonly assertions: Expr[]; readonly inner: Code } {
  const invariants = new Map(code.invariants);
  const assertions = names.map(({ text, span }) => {
    const assertion = invariants.get(text);
    if (!invariants.has(text)) throw illTyped(span, `There is no invariant ${text} around this place.`);
    if (!assertion) throw inconsistent(span, `The invariant ${text} is already taken here.`);
    invariants.set(text, undefined);
    return assertion;
  });
  return { assertions, inner: { ...code, invariants, team: undefined } };
}

export function lowerAtomic(code: Code, node: Atomic): Statement[] {
  refuseHypothetical(code, node.span);
  const { assertions, inner } = take(code, node.invariants);
  const invariant = and(keywordOf(code, node.span), assertions);
  return [
    ...command("inhale", invariant, { title: "atomic" }),
    { kind: "block", body: lowerApart(inner, "atomic block", node.body), span: node.span },
    ...command(
      "exhale",
      invariant,
      wording("end of atomic", "invariant.not.preserved", "The atomic block does not restore the invariant"),
    ),
  ];
}

/** What all threads hand in must cover what all take out, so a barrier only redistributes. */
export function lowerBarrier(outer: Code, { block, invariants, contract, body, span: whole }: Barrier): Statement[] {
  // Each thread passes a label at a time of its own.
  const code = { ...outer, labels: new Set<string>() };
  const { team } = code;
  if (team?.name !== block.text)
    throw inconsistent(
      block.span,
      `A barrier must stand directly in the par block that it names, and ${block.text} is not that block.`,
    );
  allowOnly(contract, [...BEFORE, ...AFTER], "a barrier");
  const span = keywordOf(code, whole);
  const { assertions, inner } = take(code, invariants);
  const [requires, ensures] = [BEFORE, AFTER].map((keywords) => [...team.own, ...clauses(code, contract, keywords)]);
  const script = lowerApart(
    { ...freezing(inner, visibleVariables(code), "the body of a barrier belongs to no thread."), everywhere: team.shared },
    "barrier",
    body,
  );
  const all = (each: readonly Expr[]) => and(span, [...team.shared, ...overAll(code, team.iterators, each), ...assertions]);
  const proof = [
    ...command(
      "inhale",
      all(requires),
      wording("all threads arrive", "not.wellformed", "The precondition of the barrier is not well defined"),
    ),
    ...script,
    ...command(
      "exhale",
      all(ensures),
      wording("all threads leave", "barrier.failed", "The barrier gives out more than the threads hand in"),
    ),
  ];
  const statement: Statement = {
    kind: "block",
    span: whole,
    body: [
      { kind: "isolated", body: proof, span: whole, title: "all threads at the barrier" },
      ...command(
        "exhale",
        and(span, [...team.shared, ...requires]),
        wording("arrive at the barrier", "barrier.precondition", "The precondition of the barrier is not met"),
      ),
      ...command(
        "inhale",
        and(span, [...team.shared, ...ensures]),
        wording("leave the barrier", "not.wellformed", "The postcondition of the barrier is not well defined"),
      ),
    ],
  };
  team.barriers.set(statement, variablesIn(allStatements(proof).flatMap(statementExpressions)));
  return [statement];
}
