// The ways to prove that two members agree. Each builds a program, which the ordinary engine then has to verify.
import { truth } from "../../trees/build";
import type { Caveat, Rule } from "../../results/comparison";
import type { Block, FunctionDeclaration, Program, Statement } from "../../core/program";
import { allStatements, hasLoopOfJumps } from "../../core/traversal";
import { Declarations } from "../../engine";
import { replaceLeaves } from "../blocks";
import type { Clauses } from "../houdini";
import { STOP } from "../transform/statements";
import { withHypotheses } from "./calls";
import { Inapplicable } from "../transform/rename";
import { Depths } from "./depth";
import { unseenEffect } from "./effects";
import { Expansion, type Limit } from "./expand";
import { Lockstep } from "./lockstep";
import { both, claim, type Pair, Product, PRODUCT, type Two } from "./product";
import { caveatOf, isUnreached, type Prover } from "./prover";
import { appliesItself, LEMMA, ordersFor, withLemma } from "./recursion";

/** Nothing if the rule is not for these members; else why it fails, or `true`. */
type Attempt = Caveat | true | undefined;

const TITLES = { contracts: "By contracts", bodies: "By bodies", induction: "By induction", lockstep: "In lock step" } as const;

const hasLoop = (block: Block) => allStatements(block).some(({ kind }) => kind === "while");

export class Rules {
  /** Why each rule that was tried gave no proof. */
  readonly obstacles: Caveat[] = [];
  /** What stands in the way of every rule. */
  readonly unseen?: Caveat;
  private readonly declarations: Declarations;

  constructor(
    private readonly pair: Pair,
    private readonly prover: Prover,
  ) {
    this.declarations = new Declarations(pair.program);
    this.unseen = unseenEffect(pair);
  }

  prove(): Rule | undefined {
    if (this.unseen) return undefined;
    for (const rule of ["contracts", "bodies", "induction", "lockstep"] as const) {
      const attempt = this.attempt(rule);
      if (attempt === true) return rule;
      if (attempt) this.obstacles.push({ ...attempt, message: `${TITLES[rule]}: ${attempt.message}` });
    }
    return undefined;
  }

  /** One body after the other, with invariants that Krait looks for. The search knows nothing of rewinding a heap. */
  proveByInvariants(): boolean {
    const product = new Product(this.pair);
    const bodies = this.expanded(product);
    if (this.unseen || !product.heapless || !bodies.some(hasLoop)) return false;
    const rest = product.inTurn(bodies).filter((each) => each !== product.reached);
    const program = product.program(rest, this.pair.program, true);
    const proved = this.prover.withInvariants(program, PRODUCT);
    if (!proved || this.prover.unfounded(program, PRODUCT)) return false;
    const methods = proved.methods.map((each) =>
      each.name === PRODUCT ? { ...each, body: [...(each.body ?? []), product.reached] } : each,
    );
    return !this.prover.run({ ...proved, methods }, PRODUCT).errors.some(isUnreached);
  }

  /** Whether all runs within the bound agree. */
  upTo(bound: number) {
    const program = this.unrolled(bound, STOP);
    const { errors, run } = this.prover.run(program, PRODUCT);
    return { errors, run, unfounded: errors.length === 0 ? this.prover.unfounded(program, PRODUCT) : undefined };
  }

  /** Whether no run goes past the bound. */
  staysWithin(bound: number): boolean {
    return (
      this.prover.run(this.unrolled(bound, claim(truth(false), "A run might go past the bound")), PRODUCT).errors.length === 0
    );
  }

  private attempt(rule: keyof typeof TITLES): Attempt {
    try {
      return this[rule]();
    } catch (error) {
      if (!(error instanceof Inapplicable)) throw error;
      return { message: `This cannot be tried, since ${error.message}.` };
    }
  }

  /** Both are called, and their postconditions alone leave no room for a difference. */
  private contracts(): Attempt {
    const { members, program } = this.pair;
    if (members.some(({ ensures }) => ensures.length === 0)) return undefined;
    const product = new Product(this.pair);
    const calls = both(product.sides, ({ call, body }, index) => (members[index].kind === "method" ? [call] : body()));
    const functions = program.functions.map((each) => (members.includes(each) ? { ...each, opaque: true } : each));
    return this.check(product.program(product.inTurn(calls), { ...program, functions }));
  }

  /** One body after the other. A loop is known by its invariants, and a recursive callee by its contract. */
  private bodies(): Attempt {
    const product = new Product(this.pair);
    return this.check(product.program(product.inTurn(this.expanded(product))));
  }

  private induction(): Attempt {
    const [a, b] = this.pair.members;
    if (a.kind !== "function" || b.kind !== "function") {
      const product = new Product(this.pair);
      const rest = product.heapless && a.body && b.body ? withHypotheses(product, this.expanded(product)) : undefined;
      return rest && this.check(product.program(rest));
    }
    const orientations: Two<FunctionDeclaration>[] = [
      [a, b],
      [b, a],
    ];
    const tried = orientations.filter(([leader]) => appliesItself(leader));
    for (const functions of tried) {
      for (const order of ordersFor(functions[0])) {
        const program = withLemma(this.pair.program, functions, order);
        if (this.prover.run(program, LEMMA).errors.length > 0) continue;
        const measured = (each: FunctionDeclaration) =>
          each === functions[0] && order.kind === "clause" ? { ...each, decreases: [order.clause] } : each;
        const ends = () =>
          this.prover.run({ ...program, functions: program.functions.map(measured) }, functions[0].name).errors.length === 0;
        if (order.kind !== "clause" || ends()) return this.prover.unfounded(program, LEMMA) ?? this.hasInput();
      }
    }
    return tried.length > 0 ? { message: "That they agree on smaller arguments does not show that they agree." } : undefined;
  }

  private lockstep(): Attempt {
    const product = new Product(this.pair);
    const bodies = this.expanded(product);
    if (!bodies.every(hasLoop)) return undefined;
    if (bodies.some(hasLoopOfJumps)) throw new Inapplicable("a loop is made of jumps");
    const lockstep = new Lockstep(product);
    const body = lockstep.build(bodies);
    const candidates = new Set(lockstep.candidates);
    const choose = (clauses: Clauses): Block =>
      replaceLeaves(body, (each) =>
        "assertion" in each && candidates.has(each.assertion)
          ? clauses(each.assertion).map((assertion) => ({ ...each, assertion }))
          : [each],
      );
    const template = { candidates: lockstep.candidates, build: (clauses: Clauses) => product.method(choose(clauses)) };
    const houdini = this.prover.houdini(product.program(body), template);
    const open = houdini.prove();
    if (open) return caveatOf({ ...houdini.complaint(open), severity: "error" });
    const needed = houdini.needed();
    return this.check(product.program(choose((each) => (needed.has(each) ? [each] : []))));
  }

  private hasInput(): Attempt {
    const product = new Product(this.pair);
    return this.check(product.program([product.reached]));
  }

  private check(program: Program): Attempt {
    const error = this.prover.run(program, PRODUCT).errors.at(0);
    return error ? caveatOf(error) : (this.prover.unfounded(program, PRODUCT) ?? true);
  }

  private expanded(product: Product, limit?: Limit): Two<Block> {
    const expansion = new Expansion(product, this.declarations, limit);
    return both(product.sides, ({ body, method }) => expansion.expand(body(), [method.name]));
  }

  private unrolled(bound: number, beyond: Statement): Program {
    const product = new Product(this.pair);
    const depths = new Depths(this.declarations, bound);
    const rest = product.inTurn(this.expanded(product, { bound, beyond, within: (expr) => depths.within(expr) }));
    const { program } = this.pair;
    return product.program(rest, { ...program, functions: [...program.functions, ...depths.functions] });
  }
}
