// Takes the cases that cannot happen out of the machine's arithmetic. An unsigned `k + 1` is a choice between two sums, and so is
// a quotient that rounds to zero. The solver matches no index through a choice, and searches long for integers that satisfy one.
import { remember } from "../../core/maps";
import type { OpenRun } from "../../engine";
import type { Path } from "../../logic/path";
import { rebuild } from "../../logic/substitution";
import { Int, isOperation, type Term } from "../../logic/term";
import { BUDGET } from "./strategies";

export class Wraps {
  /** Where each bound has been proved. */
  private readonly proved = new Map<Term, Path>();

  constructor(private readonly run: OpenRun) {}

  /** Gives terms that are equal to its arguments on the path. */
  on(path: Path): (term: Term) => Term {
    const { t, session } = this.run;
    const answers = new Map<Term, boolean>();
    const holds = (bound: Term): boolean =>
      remember(answers, bound, () => {
        const known = this.proved.get(bound);
        if (known && path.extends(known)) return true;
        if (session.prove(path, bound, BUDGET.glance) !== "proved") return false;
        this.proved.set(bound, path);
        return true;
      });
    const done = new Map<Term, Term>();
    const visit = (term: Term): Term =>
      remember(done, term, () => {
        if (term.kind === "forall") return t.forall(term.variables, [], visit(term.args[0]));
        const [test, then] = term.args;
        const isWrap = isOperation(term, "ite") && term.sort === Int && isBound(test);
        return isWrap && holds(visit(test)) ? visit(then) : rebuild(t, term, term.args.map(visit));
      });
    return visit;
  }
}

function isBound(test: Term): boolean {
  return isOperation(test, "<=") && test.free.length === 0 && test.args.some(({ kind }) => kind === "number");
}
