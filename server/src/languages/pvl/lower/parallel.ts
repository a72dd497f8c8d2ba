// Parallel blocks. One arbitrary thread is verified apart; the block takes all preconditions together, and gives all postconditions.
import { displayName, type Expr, type Variable } from "../../../core/expressions";
import type { Statement } from "../../../core/program";
import { replaceVariables } from "../../../core/rewriting";
import type { Span } from "../../../core/span";
import { allExpressions, isPure, statementExpressions } from "../../../core/traversal";
import { INTEGER } from "../check/types";
import { illTyped, unsupported } from "../problems";
import type { Region, Threads } from "../syntax/tree";
import {
  and,
  at,
  between,
  binary,
  command,
  declare,
  forall,
  implies,
  integer,
  mayReadHeap,
  mentions,
  unchecked,
  use,
  wording,
} from "./build";
import { type Code, type Iterator, keywordOf, type Team } from "./code";
import { AFTER, allowOnly, BEFORE, clauses, EVERYWHERE } from "./contracts";
import { lowerAs } from "./expressions";
import { tidied } from "./quantifiers";
import { scale, splitLeaves } from "./resources";
import { bind, freezing, nested, remember, resolve, specifying, visibleVariables } from "./scope";
import { lowerApart } from "./statements";
import { checkBarriers } from "./uniformity";

export type Role = "thread" | "iteration";

export interface Plan {
  /** Evaluates the bounds, once and before any thread starts. */
  readonly setup: readonly Statement[];
  readonly proofs: readonly Statement[];
  readonly requires: readonly Expr[];
  readonly ensures: readonly Expr[];
}

export function lowerRegion(code: Code, region: Region): Statement[] {
  if (region.kind === "sequential") return region.parts.flatMap((part) => lowerRegion(code, part));
  const plan = planOf(code, region);
  return [...plan.setup, ...runPlan(code, plan, keywordOf(code, region.span), "thread")];
}

/** `meanwhile` is checked with what the threads leave behind. */
export function runPlan(code: Code, plan: Plan, span: Span, role: Role, meanwhile: readonly Statement[] = []): Statement[] {
  const shared = sharedContext(code);
  return [
    ...plan.proofs,
    ...command(
      "exhale",
      and(span, [...shared, ...plan.requires]),
      wording(`start the ${role}s`, "par.precondition", `The preconditions of all ${role}s together are not met`),
    ),
    ...meanwhile,
    ...command(
      "inhale",
      and(span, [...shared, ...plan.ensures]),
      wording(`end the ${role}s`, "par.postcondition", `The postconditions of all ${role}s together are not well defined`),
    ),
  ];
}

/** The method's `context_everywhere` goes to each thread if it only reads. Its facts about variables are known there anyway. */
function sharedContext({ everywhere }: Code): readonly Expr[] {
  const resources = allExpressions(everywhere).filter((each) => each.kind === "acc" || each.kind === "wand");
  const onlyReads = resources.every(
    (each) => each.kind === "acc" && each.amount?.kind === "amount" && each.amount.amount === "wildcard",
  );
  return onlyReads && !everywhere.every(isPure) ? everywhere : [];
}

function planOf(code: Code, region: Region): Plan {
  if (region.kind === "threads") return lowerThreads(code, region, "thread");
  const plans = region.parts.map((part) => planOf(code, part));
  const all = <Key extends keyof Plan>(key: Key) => plans.flatMap((plan): Plan[Key][number][] => [...plan[key]]);
  if (region.kind === "parallel" || plans.length === 0)
    return { setup: all("setup"), proofs: all("proofs"), requires: all("requires"), ensures: all("ensures") };
  // Among other threads, a sequence has only what its first part asks for.
  const span = keywordOf(code, region.span);
  const [{ requires }, { ensures }] = [plans[0], plans[plans.length - 1]];
  const late = plans
    .slice(1)
    .flatMap(({ setup }) => setup.flatMap(statementExpressions))
    .find(mayReadHeap);
  if (late) throw unsupported(late.span, "A bound that reads the heap in a later part of a nested `sequential`");
  const steps = plans.flatMap((plan) => runPlan(code, plan, span, "thread"));
  const proof = proofOf(span, "thread", [...sharedContext(code), ...requires], steps, [...sharedContext(code), ...ensures]);
  return { setup: all("setup"), proofs: [{ kind: "isolated", body: proof, span, title: "sequential" }], requires, ensures };
}

/** Inhale the precondition, run the body, exhale the postcondition. */
export function proofOf(
  span: Span,
  role: string,
  requires: readonly Expr[],
  body: readonly Statement[],
  ensures: readonly Expr[],
): Statement[] {
  return [
    ...requires.flatMap((clause) =>
      command(
        "inhale",
        clause,
        wording(`precondition of the ${role}`, "not.wellformed", `The precondition of the ${role} is not well defined`),
      ),
    ),
    ...body,
    ...command(
      "exhale",
      and(span, ensures),
      wording(`postcondition of the ${role}`, "postcondition.violated", `The postcondition of the ${role} is not met`),
    ),
  ];
}

export function lowerThreads(outer: Code, node: Threads, role: Role): Plan & { readonly iterators: readonly Iterator[] } {
  const { contract } = node;
  const span = keywordOf(outer, node.span);
  allowOnly(
    contract,
    [...BEFORE, ...AFTER, EVERYWHERE],
    role === "thread" ? "a par block" : "a loop that has an iteration contract",
  );
  const scope = nested(outer);
  const setup: Statement[] = [];
  const earlier: Variable[] = [];
  const iterators = node.iterators.map(({ name, type, range }): Iterator => {
    if (resolve(outer, type).kind !== "int" || !range) throw illTyped(type.span, "Only an int can have a range.");
    const [from, to] = [range.from, range.to].map((each) => {
      const bound = lowerAs(specifying(scope), each, INTEGER);
      if (mentions(bound, earlier))
        throw unsupported(each.span, "A bound that depends on another iterator", "Nest two `par` blocks.");
      const kept = mayReadHeap(bound) ? remember(outer, bound) : { statements: [], expr: bound };
      // Where nothing is quantified over it, it must still be well defined.
      setup.push(
        ...(bound.kind === "integer" || bound.kind === "variable" || kept.expr !== bound ? kept : remember(outer, bound))
          .statements,
      );
      return unchecked(kept.expr);
    });
    const variable = bind(scope, name, INTEGER);
    earlier.push(variable);
    return { variable, from, to };
  });

  const [own, shared] = [clauses(scope, contract, [EVERYWHERE]), sharedContext(outer)];
  const [requires, ensures] = [BEFORE, AFTER].map((keywords) => [...own, ...clauses(scope, contract, keywords)]);
  const team: Team = { name: node.name?.text, iterators, own, shared, barriers: new Map() };
  const reason =
    role === "thread"
      ? "the threads share it, so this would be a data race."
      : "the iterations must be independent of each other.";
  const inside = {
    ...freezing(scope, visibleVariables(scope), reason),
    everywhere: [...shared, ...own],
    team: role === "thread" ? team : undefined,
  };
  const body = lowerApart(inside, role, node.body);
  checkBarriers(outer, team, body);

  const chosen = iterators.flatMap(({ variable, from, to }) => [
    declare(variable),
    ...command("inhale", between(from, use(variable), to)),
  ]);
  const proof = [...chosen, ...proofOf(span, role, [...shared, ...requires], body, [...shared, ...ensures])];
  const all = (assertions: readonly Expr[]) => overAll(outer, iterators, assertions);
  return {
    setup,
    iterators,
    proofs: [{ kind: "isolated", body: proof, span: node.span, title: `one ${role}` }],
    requires: all(requires),
    ensures: all(ensures),
  };
}

/** The separating conjunction of the assertions, over all values of the iterators. */
export function overAll(code: Code, iterators: readonly Iterator[], assertions: readonly Expr[]): Expr[] {
  if (iterators.length === 0) return [...assertions];
  return assertions.flatMap(splitLeaves).map((leaf) =>
    at(
      leaf.span,
      iterators.reduceRight((inner, each) => overOne(code, each, inner), leaf),
    ),
  );
}

function overOne({ work }: Code, { variable, from, to }: Iterator, leaf: Expr): Expr {
  // What is the same for each thread is needed as many times as there are threads.
  if (!mentions(leaf, [variable])) {
    const count = binary("fraction", binary("sub", to, from), integer(1, to.span));
    return implies(binary("lt", from, to), scale(leaf, count));
  }
  const only = leaf.kind === "binary" && leaf.operator === "implies" ? soleValue(leaf.left, variable) : undefined;
  const bound = { ...variable, name: work.invent(displayName(variable.name)) };
  const value = only ?? use(bound);
  const body = implies(between(from, value, to), replaceVariables(leaf, new Map([[variable.name, value]])));
  const all = only ? body : forall([bound], body);
  return all.kind === "quantifier" ? tidied(all) : all;
}

/** For a condition such as `tid == 0`, the one value that meets it. */
function soleValue(condition: Expr, variable: Iterator["variable"]): Expr | undefined {
  if (condition.kind !== "binary" || condition.operator !== "eq") return undefined;
  const sides = [condition.left, condition.right];
  const other = sides.find((each) => !mentions(each, [variable]) && !mayReadHeap(each));
  return sides.some((each) => each.kind === "variable" && each.name === variable.name) ? other : undefined;
}
