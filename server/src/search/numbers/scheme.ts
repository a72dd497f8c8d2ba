// A way to prove a method's loops, with the guesses that it leaves open.
import { placed } from "../../trees/build";
import type { Expr } from "../../core/expressions";
import type { Block, Method, Program, Statement, While } from "../../core/program";
import { outermost, type Span } from "../../core/span";
import { allExpressions, isPure } from "../../core/traversal";
import { withBlocks } from "../blocks";
import { withMethod } from "../draft";
import type { Clauses, Template } from "../houdini";
import { framed } from "./candidates/framing";
import type { LoopHead } from "./candidates/head";
import { cellsIn } from "./cells";

/** `invariant` is the ordinary rule, with whatever clauses are found. The last two go through all iterations. */
export type LoopRule = "invariant" | "pre-recursive" | "post-recursive" | "run" | "unrolled";

/** What one loop's proof is made of. */
export interface LoopProof {
  readonly loop: While;
  readonly rule: LoopRule;
  /** They hold whenever the loop's head is reached. */
  readonly invariants: readonly Expr[];
  /** Of a post-recursive loop: what the rest of it is taken to achieve, and what it is taken to leave alone. */
  readonly hypothesis: readonly Expr[];
  readonly frame: readonly Expr[];
  /** How to show the variables that the hypothesis keeps from the start of that rest. */
  readonly present?: ReadonlyMap<string, Expr>;
}

export interface Scheme extends Template {
  readonly proofs: readonly LoopProof[];
}

export function candidatesOf(proofs: readonly LoopProof[]): Expr[] {
  return proofs.flatMap(({ invariants, hypothesis, frame }) => [...invariants, ...hypothesis, ...frame]);
}

/** Rewrites each loop, once those inside it have been rewritten. */
export function withLoops(block: Block, change: (loop: While, body: Block) => Statement): Block {
  return block.map((each) => {
    if (each.kind === "block" || each.kind === "if") return withBlocks(each, (inner) => withLoops(inner, change));
    return each.kind === "while" ? change(each, withLoops(each.body, change)) : each;
  });
}

/** The loop with more invariants after its own. */
export function annotated({ loop, invariants }: LoopProof, body: Block, clauses: Clauses): While {
  return { ...loop, body, inductive: true, invariants: [...loop.invariants, ...invariants.flatMap((each) => clauses(each))] };
}

export function byInvariants(method: Method, proofs: readonly LoopProof[]): Scheme {
  const build = (clauses: Clauses): Method => {
    const change = (loop: While, body: Block): Statement => {
      const proof = proofs.find((each) => each.loop === loop);
      return proof ? annotated(proof, body, clauses) : { ...loop, body };
    };
    return { ...method, body: withLoops(method.body ?? [], change) };
  };
  return { proofs, candidates: candidatesOf(proofs), build };
}

/** The program with just the guesses that are needed, each at the place of its loop's condition. */
export function settle(program: Program, scheme: Scheme, needed: ReadonlySet<Expr>): { program: Program; proofs: LoopProof[] } {
  const keep = (guesses: readonly Expr[]): Expr[] => guesses.filter((each) => needed.has(each) || !isPure(each));
  const proofs = scheme.proofs.map((each) => ({
    ...each,
    invariants: keep(each.invariants),
    hypothesis: keep(each.hypothesis),
    frame: keep(each.frame),
  }));
  const places = new Map(proofs.flatMap((proof) => candidatesOf([proof]).map((each) => [each, headOf(proof)])));
  const method = scheme.build((guess, form = guess) => {
    const place = places.get(guess);
    return place ? [placed(form, place)] : [];
  });
  return { program: withMethod(program, method), proofs };
}

/** From the loop's keyword to its condition. */
export function headOf({ loop: { span, condition } }: Pick<LoopProof, "loop">): Span {
  const [whole, test] = [outermost(span), outermost(condition.span)];
  return { ...whole, end: whole.start < test.start && test.start <= whole.end ? test.start : whole.end };
}

/** Copies, in an order in which each is well defined given those before it. */
export function invariantProof(head: LoopHead, guesses: readonly Expr[], rule: LoopRule = "invariant"): LoopProof {
  const rank = (guess: Expr): number => {
    const parts = allExpressions([guess]);
    if (!isPure(guess)) return parts.some(({ kind }) => kind === "quantifier") ? 3 : 1;
    const reads = parts.some(
      (each) =>
        (each.kind === "collection" && each.operator === "index") || (each.kind === "field" && each.receiver.kind !== "variable"),
    );
    if (parts.some(({ kind }) => kind === "quantifier"))
      return cellsIn(guess).some(({ indices }) => indices.flatMap(cellsIn).length > 0) ? 6 : 5;
    if (reads || parts.some(({ kind }) => kind === "application")) return 4;
    if (!parts.some(({ kind }) => kind === "field")) return 0;
    // An array in a field has a length only once it is known not to be null.
    return guess.kind === "binary" && guess.left.type.kind === "ref" ? 1.5 : 2;
  };
  const invariants = guesses.toSorted((a, b) => rank(a) - rank(b)).map((each) => ({ ...framed(head, each, guesses) }));
  return { loop: head.loop.statement, rule, invariants, hypothesis: [], frame: [] };
}
