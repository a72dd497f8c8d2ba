// The contracts with which the shape analysis gets through a method. It needs no solver, so it can try hundreds.
import { placed, truth } from "../../trees/build";
import type { Expr, Variable } from "../../core/expressions";
import type { Method, Program } from "../../core/program";
import { allStatements } from "../../core/traversal";
import { newSpan } from "../blocks";
import { applied, UNCHANGED, withMember } from "../draft";
import { Gatherer } from "../shapes/gather";
import type { Env, State } from "../shapes/state";
import { GhostVariables } from "../shapes/variables";
import { Walk } from "../shapes/walk";
import { type Claim, type Claims, isInstance } from "./claims";

const MOST_WALKS = 1500;
/** A walk through a loop has to find its invariant. */
const COST_OF_LOOPS = 8;
const MOST_SKIPPED = 2;
const MOST_COMBINATIONS = 2000;
const DEMAND = { nothing: 0, optional: 2, instance: 3, nonempty: 4, fields: 5 };

export interface Outline {
  readonly before: readonly Claim[];
  readonly after: readonly Claim[];
}

interface Outcome {
  /** How many facts the walk took for granted. */
  readonly doubts: number;
  /** The most resources that a path is left with, and no caller gets. */
  readonly leaks: number;
}

export function withContract(method: Method, requires: readonly Expr[], ensures: readonly Expr[]): Method {
  const added = (clauses: readonly Expr[]): Expr[] => clauses.map((each) => placed(each, newSpan()));
  // The written clauses may read what the new ones give.
  return { ...method, requires: [...added(requires), ...method.requires], ensures: [...added(ensures), ...method.ensures] };
}

const clausesOf = (claims: readonly Claim[]): Expr[] => claims.flatMap((each) => each.clauses());
const isReference = ({ type }: Variable): boolean => type.kind === "ref";

/** The best first: it takes least for granted, loses least, describes most results, asks least, and gives most back. */
export function outlines(program: Program, method: Method, claims: Claims): Outline[] {
  const walker = new Walker(program, method);
  const results = method.results.filter(isReference);
  const demand = (before: readonly Claim[]): number => before.reduce((sum, { kind }) => sum + DEMAND[kind], 0);
  const starts = combinations(method.parameters.filter(isReference).map((each) => claims.before(each)));
  const found: (Outline & { readonly rank: readonly number[] })[] = [];
  for (const before of starts.sort((a, b) => demand(a) - demand(b))) {
    // A precondition is hopeless if it fails even where no recursive call returns.
    const start = withContract(method, clausesOf(before), []);
    if (!walker.walk({ ...start, ensures: [] }, { ...start, ensures: [truth(false)] })) continue;
    const proved: (readonly Claim[])[] = [];
    for (const after of combinations([
      ...results.map((each) => claims.after(each)),
      ...before.map((each) => claims.back(each)),
    ])) {
      if (proved.some((other) => after.every((each, index) => isImplied(each, other[index])))) continue;
      const whole = withContract(method, clausesOf(before), clausesOf(after));
      const outcome = walker.walk(whole, whole);
      if (!outcome) continue;
      if (outcome.doubts === 0) proved.push(after);
      const described = after.slice(0, results.length).filter(isInstance).length;
      const silent = after.filter(({ kind }) => kind === "nothing").length;
      found.push({ before, after, rank: [outcome.doubts, outcome.leaks, -described, demand(before), silent] });
    }
  }
  return found.sort((a, b) => a.rank.map((each, index) => each - b.rank[index]).find((each) => each !== 0) ?? 0);
}

export function getsThrough(program: Program, method: Method): boolean {
  return new Walker(program, method).walk(method, method) !== undefined;
}

function isImplied(claim: Claim, by: Claim): boolean {
  return claim === by || claim.kind === "nothing" || (claim.kind === "optional" && by.kind === "instance");
}

function combinations<Item>(choices: readonly (readonly Item[])[]): Item[][] {
  return choices.reduce<Item[][]>(
    (starts, items) => starts.flatMap((start) => items.map((item) => [...start, item])).slice(0, MOST_COMBINATIONS),
    [[]],
  );
}

/** Notes what is left once the postcondition has been given away. */
class LeakCounter extends Gatherer {
  leaks = 0;

  constructor(
    program: Program,
    private readonly ensures: readonly Expr[],
  ) {
    super(program);
  }

  override consume(state: State, clauses: readonly Expr[], env: Env): State[] {
    const states = super.consume(state, clauses, env);
    for (const { heap, facts } of clauses === this.ensures ? states : []) {
      const lost = heap.filter(
        (each) => each.kind === "field" || (each.kind === "instance" && !facts.same(each.args[0], "null")),
      );
      this.leaks = Math.max(this.leaks, lost.length);
    }
    return states;
  }
}

class Walker {
  private spent = 0;
  private readonly ghosts: GhostVariables;

  constructor(
    private readonly program: Program,
    private readonly method: Method,
  ) {
    this.ghosts = new GhostVariables(program);
  }

  /** `callee` is what its recursive calls see. */
  walk(method: Method, callee: Method): Outcome | undefined {
    const loops = allStatements(this.method.body ?? []).filter((each) => each.kind === "while");
    const program = applied(this.program, withMember(UNCHANGED, callee));
    for (let count = 0; count <= (loops.length > 0 ? MOST_SKIPPED : 0) && this.spent < MOST_WALKS; count++) {
      this.spent += loops.length > 0 ? COST_OF_LOOPS : 1;
      const skipped = new Map(loops.slice(0, 1).map((loop) => [loop, count]));
      const search = new Walk(new Gatherer(program), this.ghosts, method, { skipped });
      if (!search.run()) continue;
      // The invariants that were tried in vain have left their doubts.
      const counter = new LeakCounter(program, method.ensures);
      if (new Walk(counter, this.ghosts, method, { given: search.outline.invariants }).run())
        return { doubts: counter.doubts.size, leaks: counter.leaks };
    }
    return undefined;
  }
}
