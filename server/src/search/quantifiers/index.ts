// Proves checks in a logic whose quantifiers have no triggers and whose lemmas need no call, as in ACSL. It only ever replaces
// what is assumed by consequences of it, and adds definitions, axioms, lemmas and hypotheses of an induction: see docs/soundness.md.
//
//     lemma: k <= m <= n ⇒ sum(k, n) == sum(k, m) + sum(m, n)
//
// is proved by induction on n - k, as the recursion of `sum` suggests. A goal that the definitions do not settle gets it first with
// the trigger {sum(k, n), sum(k, m), sum(m, n)}, whose instances make no new term, and then with any two of the three.
import { remember } from "../../core/maps";
import { isWritten } from "../../core/origin";
import type { OpenRun, Prover } from "../../engine";
import { usesMemory } from "../../explain/machine-runs";
import type { Path } from "../../logic/path";
import { isOperation, subterms, type Sym, type Term } from "../../logic/term";
import type { Terms } from "../../logic/terms";
import type { Answer } from "../../solver/session";
import { stepwise } from "../stepwise";
import { Encoding } from "./encoding";
import { focused } from "./focus";
import { Induction } from "./induction";
import { BUDGET, FURTHER, LONG, OTHERWISE, PLAIN, type Plan, SHORT, type Strategy } from "./strategies";
import { type Claim, hasQuantifier, Theory } from "./theory";
import { replaced, TriggerChoice } from "./triggers";
import { Wraps } from "./wraps";

type Attempt = () => Answer;

export function prover(run: OpenRun): Prover {
  const { member, declarations } = run;
  if (member.kind !== "method") return stepwise(run);
  if (member.lemma) return new Attempts(run).lemma();
  const { methods, domains } = declarations.program;
  const hasAxioms = member.infersInvariants && domains.some(({ axioms }) => axioms.some(isWritten));
  return hasAxioms || methods.some(({ lemma }) => lemma) || usesMemory(member) ? new Attempts(run).checks() : stepwise(run);
}

class Attempts {
  private readonly theory: Theory;
  private readonly wraps: Wraps;
  private readonly choice: TriggerChoice;
  private readonly encodings = new Map<Strategy, Encoding>();
  private readonly deep = new Map<Claim, boolean>();
  /** Strategies often come to the same question. */
  private readonly asked = new Map<Term, { readonly answer: Answer; readonly budget: number }>();

  constructor(private readonly run: OpenRun) {
    this.wraps = new Wraps(run);
    this.theory = new Theory(run);
    this.choice = new TriggerChoice(run.t, this.theory);
  }

  /** Most checks are easy, and the engine's way is the cheaper for those, since the solver keeps their path. */
  checks(): Prover {
    const { session } = this.run;
    const last = stepwise(this.run);
    return (path, goal, byEngine) => {
      const brief = session.prove(path, goal, BUDGET.engine);
      if (brief === "proved") return brief;
      const answer = best(this.ofCheck(path, goal));
      // What hides from the strategies, which know the lemmas, is seldom found by a long search that does not.
      const isHopeless = answer === "failed" && brief === "exhausted" && !session.nonlinear && this.theory.lemmas().length > 0;
      return isHopeless ? answer : best([() => answer, () => last(path, goal, byEngine)]);
    };
  }

  /** Each check of a lemma is a part of its claim, and holds if that does. */
  lemma(): Prover {
    let whole: Answer | undefined;
    return (_path, _goal, byEngine) => {
      whole ??= best(this.ofClaim(this.theory.own()));
      return whole === "proved" || !this.run.session.nonlinear ? whole : byEngine();
    };
  }

  private ofCheck(path: Path, check: Term): Attempt[] {
    const { theory, run } = this;
    const known = path.since(path.ancestorAt(0)).map(({ fact }) => fact);
    const terms = [check, ...known].map((each) => theory.translate(each));
    if (!terms.some(hasQuantifier) && theory.symbolsIn(terms).size + theory.lemmas().length + theory.axioms().length === 0)
      return [];
    const [goal, ...facts] = [check, ...known].map(this.wraps.on(path)).map((each) => theory.translate(each));
    const cases = casesOf(run.t, goal).map((each) => {
      const within = (term: Term) => theory.translate(replaced(run.t, term, each.values));
      return () => best(this.ofPlan(SHORT, BUDGET.short, [...facts.map(within), each.condition], within(goal)));
    });
    const byCases = () => cases.reduce<Answer>((answer, next) => (answer === "proved" ? next() : answer), "proved");
    const otherwise = () => {
      run.session.restart();
      const answer = best(this.ofPlan(OTHERWISE, BUDGET.medium, facts, goal));
      run.session.restart();
      return answer;
    };
    return run.options.impatient ? [byCases] : [byCases, otherwise, ...this.ofPlan(LONG, BUDGET.long, facts, goal)];
  }

  private ofPlan(plan: Plan, budget: number, facts: readonly Term[], goal: Term): Attempt[] {
    return plan.map(([strategy, focus]) => () => {
      const answer = this.ask(strategy, budget, focus ? focused(this.run, this.theory, facts, goal, focus) : facts, goal);
      // That a part of the facts is not enough shows nothing.
      return answer === "failed" && focus ? "exhausted" : answer;
    });
  }

  private ofClaim(claim: Claim): Attempt[] {
    const hypotheses = new Induction(this.run.t, this.theory, claim).hypotheses();
    const { short, medium } = BUDGET;
    return [
      () => this.ask(PLAIN, short, [], claim.body),
      ...hypotheses.map((each) => () => this.ask(PLAIN, short, each.instances, claim.body)),
      ...FURTHER.map((how) => () => this.ask(how, medium, [], claim.body)),
      ...hypotheses
        .slice(0, 1)
        .flatMap((each) => FURTHER.map((how) => () => this.ask(how, medium, each.instances, claim.body, [each.general]))),
    ];
  }

  private ask(strategy: Strategy, budget: number, facts: readonly Term[], goal: Term, claims: readonly Claim[] = []): Answer {
    const { run } = this;
    const encoding = remember(this.encodings, strategy, () => new Encoding(run, this.theory, this.choice, strategy));
    const question = encoding.question(facts, [...claims, ...this.laws(strategy, facts, goal)], goal);
    const earlier = this.asked.get(question);
    if (earlier && (earlier.answer !== "exhausted" || earlier.budget >= budget)) return earlier.answer;
    // The solver works on a path's facts as it takes them in, which no budget stops. So here they are part of the question.
    const answer = run.session.prove(run.knowledge.root, question, budget);
    this.asked.set(question, { answer, budget });
    return answer;
  }

  /** Those that share a function with the terms, or have none. Only where nothing is held back does a lemma bring a recursion of its own. */
  private laws({ lemmas, recursion }: Strategy, facts: readonly Term[], goal: Term): Claim[] {
    const { theory } = this;
    const symbols = theory.symbolsIn([...facts, goal]);
    const symbolsOf = ({ body }: Claim): Sym[] => [...theory.symbolsIn([body])];
    const isNear = (claim: Claim) => symbolsOf(claim).length === 0 || symbolsOf(claim).some((each) => symbols.has(each));
    const isWithin = (claim: Claim) => symbolsOf(claim).every((each) => symbols.has(each) || !theory.isRecursive(each));
    const isAllowed = ({ body }: Claim) =>
      recursion !== "nothing" || !theory.applicationsIn([body]).some(({ symbol }) => theory.isRecursive(symbol));
    const pool = [...theory.axioms(), ...(lemmas === "all" && recursion === "steps" ? theory.lemmas() : [])];
    for (let before = -1; before < symbols.size;) {
      before = symbols.size;
      for (const each of pool.filter(isNear).flatMap(symbolsOf)) symbols.add(each);
    }
    const own = (lemmas === "none" ? [] : theory.lemmas()).filter((each) => isNear(each) && isWithin(each) && isAllowed(each));
    const appliedIn = (term: Term) => theory.applicationsIn([term]).map(({ symbol }) => symbol);
    const isChosen = (claim: Claim) =>
      lemmas === "direct"
        ? appliedIn(claim.body).some((each) => appliedIn(goal).includes(each))
        : lemmas === "all" || this.isDeep(claim);
    return [...theory.axioms().filter(isNear), ...own.filter(isChosen)];
  }

  private isDeep(lemma: Claim): boolean {
    return remember(this.deep, lemma, () => this.ask(PLAIN, BUDGET.glance, [], lemma.body) !== "proved");
  }
}

/** The two branches whose values meet in the goal, if it comes after a join. Else one case, in which nothing is known. */
function casesOf(t: Terms, goal: Term): { readonly condition: Term; readonly values: ReadonlyMap<Term, Term> }[] {
  const test = subterms([goal], ({ kind }) => kind !== "forall").find((each) => isOperation(each, "ite"))?.args[0];
  if (!test) return [{ condition: t.true, values: new Map() }];
  return [
    { condition: test, values: new Map([[test, t.true]]) },
    { condition: t.not(test), values: new Map([[test, t.false]]) },
  ];
}

/** `failed` if no attempt finds a proof, and one of them has run out of things to try. */
function best(attempts: readonly Attempt[]): Answer {
  let found: Answer = "exhausted";
  for (const attempt of attempts) {
    const answer = attempt();
    if (answer === "proved") return answer;
    if (answer === "failed") found = answer;
  }
  return found;
}
