// Compares what a member requires with what its body uses.
import type { Remark } from "../results/proof";
import { subterms, type Term } from "../logic/term";
import type { Share, Step, Use } from "../engine";
import { listed } from "./remarks";
import { permissionText, sharesOf } from "./permissions";
import type { StateContext } from "./context";
import type { Executions } from "./executions";

/** What a contract only passes on, from precondition to invariant to postcondition, is no use of it. */
const PASSING = ["precondition", "postcondition", "wellformed", "establish", "invariant", "preserve"];

export function needsOf(context: StateContext, executions: Executions, start: Step): Remark[] {
  const { run } = context;
  const { t } = run;
  const required = sharesOf(context, start.state.heap);
  if (!run.member.body || required.length === 0) return [];
  const uses = run.trace.steps
    .filter((step) => !executions.enclosing(step).some(({ action }) => PASSING.includes(action.kind)))
    .flatMap((step) => step.uses);
  const isGiven = (term: Term): boolean =>
    subterms([term]).every((each) => each.kind !== "application" || each.symbol.birth === undefined || given.has(each));
  const given = new Set(
    subterms([
      ...start.state.store.entries().map(([, value]) => value),
      ...required.flatMap(({ args, value }) => (value ? [...args, value] : args)),
    ]),
  );
  // A use of some other location that the member was given is not a use of this one; any other use may be.
  const mayBe = (share: Share, use: Use): boolean => {
    if (use.kind === "give" || use.share.family !== share.family) return false;
    if (share.range ?? use.share.range) return true;
    const same = run.theories.allEqual(share.args, use.share.args);
    return run.knowledge.holds(use.path, same) || (!run.knowledge.holds(use.path, t.not(same)) && !use.share.args.every(isGiven));
  };
  const [needed, unused]: string[][] = [[], []];
  for (const share of required) {
    const own = uses.filter((use) => mayBe(share, use));
    const exact = own.filter((use) => use.kind !== "read" && use.share.amount !== t.zero);
    // Amounts that are given away may add up, so only a single one tells how much is needed.
    const amount =
      exact.length === 0 ? run.wildcard() : exact.length === 1 && !exact[0].share.range ? exact[0].share.amount : share.amount;
    if (own.length > 0) needed.push(permissionText(context, { ...share, amount }));
    else unused.push(permissionText(context, share));
  }
  return [...listed("The body needs", needed, "no permission"), ...listed("Required but never used", unused)];
}
