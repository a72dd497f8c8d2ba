// Proves checks in a logic whose quantifiers have no triggers and whose lemmas need no call, as in ACSL. It only ever replaces
// what is assumed by consequences of it, and adds definitions, axioms, lemmas and hypotheses of an induction: see docs/soundness.md.
//
//     lemma: k <= m <= n ⇒ sum(k, n) == sum(k, m) + sum(m, n)
//
// is proved by induction on n - k, as the recursion of `sum` suggests. A goal that the definitions do not settle gets it first with
// the trigger {sum(k, n), sum(k, m), sum(m, n)}, whose instances make no new term, and then with any two of the three.
import { remember } from "../../core/maps";
import type { OpenRun, Prover } from "../../engine";
import type { Path } from "../../logic/path";
import type { Sym, Term } from "../../logic/term";
import type { Answer } from "../../solver/session";
import { stepwise } from "../stepwise";
import { Encoding } from "./encoding";
import { Induction } from "./induction";
import { FURTHER, GLANCE, PLAIN, type Strategy } from "./strategies";
import { type Claim, Theory } from "./theory";
import { TriggerChoice } from "./triggers";

type Attempt = () => Answer;

export function prover(run: OpenRun): Prover {
  const { member, declarations } = run;
  if (member.kind !== "method" || !declarations.program.methods.some(({ lemma }) => lemma)) return stepwise(run);
  return member.lemma ? new Attempts(run).lemma() : new Attempts(run).checks();
}

class Attempts {
  private readonly theory: Theory;
  private readonly choice: TriggerChoice;
  private readonly encodings = new Map<Strategy, Encoding>();
  private readonly deep = new Map<Claim, boolean>();

  constructor(private readonly run: OpenRun) {
    this.theory = new Theory(run);
    this.choice = new TriggerChoice(run.t, this.theory);
  }

  checks(): Prover {
    return (path, goal, byEngine) => best([...this.direct(path, goal), byEngine]);
  }

  /** Each check of a lemma is a part of its claim, and holds if that does. */
  lemma(): Prover {
    let whole: Answer | undefined;
    return (_path, _goal, byEngine) => {
      whole ??= best(this.ofClaim(this.theory.own()));
      return whole === "proved" || !this.run.session.nonlinear ? whole : byEngine();
    };
  }

  private direct(path: Path, goal: Term): Attempt[] {
    const { theory } = this;
    const facts = path.since(path.ancestorAt(0)).map(({ fact }) => theory.translate(fact));
    return [PLAIN, ...FURTHER].map((strategy) => () => this.ask(strategy, facts, theory.translate(goal)));
  }

  private ofClaim(claim: Claim): Attempt[] {
    const hypotheses = new Induction(this.run.t, this.theory, claim).hypotheses();
    const direct = (strategy: Strategy) => () => this.ask(strategy, [], claim.body);
    return [
      direct(PLAIN),
      ...hypotheses.map((each) => () => this.ask(PLAIN, each.instances, claim.body)),
      ...FURTHER.map(direct),
      ...hypotheses
        .slice(0, 1)
        .flatMap((each) => FURTHER.map((how) => () => this.ask(how, each.instances, claim.body, [each.general]))),
    ];
  }

  private ask(strategy: Strategy, facts: readonly Term[], goal: Term, claims: readonly Claim[] = []): Answer {
    const { run } = this;
    const encoding = remember(this.encodings, strategy, () => new Encoding(run, this.theory, this.choice, strategy));
    const question = encoding.question(facts, [...claims, ...this.laws(strategy, [...facts, goal])], goal);
    // The solver works on a path's facts as it takes them in, which no budget stops. So here they are part of the question.
    return run.session.prove(run.knowledge.root, question, strategy.budget);
  }

  /** Those that share a function with the terms or with one another, or have none. A deep lemma brings no recursion of its own. */
  private laws({ lemmas }: Strategy, terms: readonly Term[]): Claim[] {
    const { theory } = this;
    const symbols = theory.symbolsIn(terms);
    const symbolsOf = ({ body }: Claim): Sym[] => [...theory.symbolsIn([body])];
    const isNear = (claim: Claim) => symbolsOf(claim).length === 0 || symbolsOf(claim).some((each) => symbols.has(each));
    const isWithin = (claim: Claim) =>
      symbolsOf(claim).every((each) => symbols.has(each) || theory.definition(each)?.isRecursive === false);
    const pool = [...theory.axioms(), ...(lemmas === "all" ? theory.lemmas() : [])];
    for (let before = -1; before < symbols.size;) {
      before = symbols.size;
      for (const each of pool.filter(isNear).flatMap(symbolsOf)) symbols.add(each);
    }
    const deep = lemmas === "deep" ? theory.lemmas().filter((each) => isNear(each) && isWithin(each) && this.isDeep(each)) : [];
    return [...pool.filter(isNear), ...deep];
  }

  private isDeep(lemma: Claim): boolean {
    return remember(this.deep, lemma, () => this.ask(GLANCE, [], lemma.body) !== "proved");
  }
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
