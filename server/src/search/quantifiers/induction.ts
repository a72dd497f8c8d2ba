// Well-founded induction. To prove P(x) for all x, take any integer measure m, and prove P(x) for an arbitrary x from
//
//     -1 <= m(x) && m(y) < m(x) ⇒ P(y)        for all y.
//
// The recursion of the claim's functions suggests m, and the y at which the hypothesis is needed, as in Boyer and Moore,
// "A Computational Logic" (1979), chapter 14.
import { type Application, Int, isOperation, subterms, type Term } from "../../logic/term";
import type { Terms } from "../../logic/terms";
import { normal, solve, sumOf } from "./linear";
import type { Claim, Theory } from "./theory";

export interface Hypothesis {
  /** The claim at the smaller values that are likely to be needed. */
  readonly instances: readonly Term[];
  /** The claim at all smaller values. */
  readonly general: Claim;
}

/** Values for the variables of the claim. */
type Step = readonly Term[];

const MOST_MEASURES = 4;
/** That of `signed char`. */
const SMALLEST_LIMIT = 127n;

export class Induction {
  constructor(
    private readonly t: Terms,
    private readonly theory: Theory,
    private readonly claim: Claim,
  ) {}

  /** One for each measure, the likeliest first. */
  hypotheses(): Hypothesis[] {
    const { t, theory, claim } = this;
    const recursions = this.recursiveTerms(claim.body).map((term) => this.recursion(term));
    const suggested = recursions.flatMap(({ steps }) => steps);
    const integers = claim.variables.filter(({ sort }) => sort === Int);
    const ranges = gapsIn(t, claim.body).filter((gap) => this.isPlain(gap) && !this.isLimitOfType(gap));
    const candidates = [...recursions.flatMap((each) => each.measures), ...ranges, ...integers];
    const measures = new Set(candidates.map((each) => normal(t, t.sub(each, t.int(constantOf(t, each))))));
    return [...measures].slice(0, MOST_MEASURES).map((measure) => {
      const at = (step: Step): Term => {
        const isSmaller = t.and(t.le(t.int(-1), measure), t.le(this.change(measure, step), t.int(-1)));
        return isSmaller === t.false ? t.true : t.implies(isSmaller, theory.instance(claim, step));
      };
      const variables = claim.variables.map(({ sort }) => t.newVariable(sort));
      const neighbours = measure.free.flatMap((changed) =>
        [-1, 1].map((by) => claim.variables.map((each) => (each === changed ? t.add(each, t.int(by)) : each))),
      );
      const useful = suggested.some((step) => at(step) !== t.true) ? suggested : neighbours;
      return { instances: useful.map(at), general: { variables, body: at(variables) } };
    });
  }

  private change(measure: Term, step: Step): Term {
    const { t, theory, claim } = this;
    return normal(t, t.sub(theory.instance({ ...claim, body: measure }, step), measure));
  }

  /** It is arithmetic on the variables of the claim. */
  private isPlain(gap: Term): boolean {
    const isOwn = gap.free.length > 0 && gap.free.every((each) => this.claim.variables.includes(each));
    return isOwn && !subterms([gap]).some(({ kind }) => kind === "application");
  }

  private isLimitOfType(gap: Term): boolean {
    const constant = constantOf(this.t, gap);
    return constant >= SMALLEST_LIMIT || -constant >= SMALLEST_LIMIT;
  }

  /** The applications of recursive functions, also in the definitions of others. */
  private recursiveTerms(root: Term): Application[] {
    const { theory } = this;
    return theory.applicationsIn([root]).flatMap((term) => {
      const definition = theory.definition(term.symbol);
      if (!definition) return [];
      return definition.isRecursive ? [term] : this.recursiveTerms(theory.instance(definition, term.args));
    });
  }

  /** The changes of variables that turn the term into its recursive calls, and the gaps in its tests that these may narrow. */
  private recursion(term: Application): { readonly steps: Step[]; readonly measures: Term[] } {
    const { t, theory, claim } = this;
    const definition = theory.definition(term.symbol);
    const body = definition ? theory.instance(definition, term.args) : t.true;
    const isClosed = ({ free }: Term) => free.every((each) => claim.variables.includes(each));
    const calls = theory.applicationsIn([body]).filter(({ symbol }) => symbol === term.symbol);
    const steps = calls.map((call) => this.stepTo(term, call)).filter((step) => step.every(isClosed));
    const narrows = (gap: Term, step: Step) => {
      const change = this.change(gap, step);
      return change.kind !== "number" || change.value.sign < 0;
    };
    const gaps = gapsIn(t, body).flatMap((gap) => [gap, t.negate(gap)]);
    const plain = gaps.filter((gap) => this.isPlain(gap));
    return { steps, measures: plain.filter((gap) => steps.length > 0 && steps.every((step) => narrows(gap, step))) };
  }

  private stepTo(term: Application, call: Application): Step {
    const { t, claim } = this;
    const kept = term.args.filter((each, at) => each === call.args[at]).flatMap(({ free }) => free);
    const changes = new Map<Term, Term>();
    for (const [at, from] of term.args.entries()) {
      const to = call.args[at];
      if (from === to) continue;
      const unknowns = from.free.filter((each) => !changes.has(each));
      for (const unknown of unknowns.toSorted((a, b) => Number(kept.includes(a)) - Number(kept.includes(b)))) {
        const value = from === unknown ? to : from.sort === Int ? solve(t, from, unknown, to) : undefined;
        if (!value) continue;
        changes.set(unknown, value);
        break;
      }
    }
    return claim.variables.map((each) => changes.get(each) ?? each);
  }
}

function constantOf(t: Terms, term: Term): bigint {
  return sumOf(t, term).get(t.int(1)) ?? 0n;
}

/** For each comparison of integers, the difference of its sides that is not negative where it holds. */
function gapsIn(t: Terms, root: Term): Term[] {
  const parts = subterms([root]);
  const denied = new Set(parts.flatMap((each) => (isOperation(each, "not") ? each.args : [])));
  return parts.flatMap((each) => {
    const [left, right] = each.args;
    if (!(isOperation(each, "<=") || isOperation(each, "=")) || left.sort !== Int) return [];
    return [normal(t, t.sub(right, left)), ...(denied.has(each) ? [normal(t, t.sub(left, right))] : [])];
  });
}
