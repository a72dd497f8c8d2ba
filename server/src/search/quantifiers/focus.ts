// Leaves out what a goal is unlikely to need. The facts of a path speak of each memory that it has been through, and of each
// property of it, and the instances that they set off can flood the solver. What remains follows from the facts.
import { remember } from "../../core/maps";
import { MEMORY } from "../../core/memory";
import type { OpenRun } from "../../engine";
import { Bool, isOperation, subterms, type Term } from "../../logic/term";
import type { Theory } from "./theory";

/**
 * Which quantifiers and predicates stay, if not `nothing`. `memories`: those that read a memory of the goal, or none, and bring no recursion that the
 * goal lacks. `functions`: those that share a recursive function with the goal, or have none if it has none.
 */
export type Focus = "nothing" | "memories" | "functions";

export function focused(run: OpenRun, theory: Theory, facts: readonly Term[], goal: Term, focus: Focus): Term[] {
  const { t } = run;
  const recursionsIn = (term: Term) => [...theory.symbolsIn([term])].filter((each) => theory.isRecursive(each));
  const recursions = recursionsIn(goal);
  const isNear = nearness(run, facts, goal);
  const isWanted = (term: Term): boolean => {
    if (focus === "nothing") return false;
    const shared = recursionsIn(term).map((each) => recursions.includes(each));
    if (focus === "memories") return isNear(term) && !shared.includes(false);
    return recursions.length > 0 ? shared.includes(true) : shared.length === 0;
  };
  const done = [new Map<Term, Term>(), new Map<Term, Term>()];
  /** Weaker than the term if that holds, and else stronger. */
  const cut = (term: Term, holds: boolean): Term =>
    remember(done[Number(holds)], term, () => {
      if (isOperation(term, "not")) return t.not(cut(term.args[0], !holds));
      if (isOperation(term, "and")) return t.all(term.args.map((each) => cut(each, holds)));
      if (isOperation(term, "or")) return t.any(term.args.map((each) => cut(each, holds)));
      const isCostly = term.kind === "forall" || (term.kind === "application" && term.sort === Bool && theory.has(term.symbol));
      return isCostly && !isWanted(term) ? t.boolean(holds) : term;
    });
  return facts.map((each) => cut(each, true));
}

/** Whether a term reads no memory, or one that those of the goal are made from. */
function nearness({ vocabulary }: OpenRun, facts: readonly Term[], goal: Term): (term: Term) => boolean {
  const isMemory = ({ sort }: Term): boolean => {
    const type = vocabulary.types.get(sort);
    return type?.kind === "domain" && type.name.startsWith(MEMORY);
  };
  const memoriesIn = (term: Term) => subterms([term]).filter((each) => each.args.length === 0 && isMemory(each));
  const equations = subterms(facts).filter((each) => isOperation(each, "=") && isMemory(each.args[0]));
  const near = new Set(memoriesIn(goal));
  // A set's iterator also visits what is added on the way.
  for (const memory of near)
    for (const each of equations.filter(({ args }) => args.includes(memory)).flatMap(memoriesIn)) near.add(each);
  return (term) => {
    const own = memoriesIn(term).filter(({ kind }) => kind !== "variable");
    return own.length === 0 || own.some((each) => near.has(each));
  };
}
