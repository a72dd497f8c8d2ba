// Induction for two methods with no heap: where both have called themselves on equal arguments, they have got equal results.
import { all, assign, declare, eq, given, truth, use, variable } from "../../trees/build";
import type { Expr, Variable } from "../../core/expressions";
import type { Block, Call } from "../../core/program";
import { BOOL } from "../../core/types";
import { withBlocks } from "../blocks";
import { assume } from "../transform/statements";
import { both, type Product, type Two } from "./product";

/** What is kept of one call, once it has returned. */
interface Note {
  readonly returned: Variable;
  readonly args: readonly Variable[];
  readonly results: readonly Variable[];
}

/** The two bodies in turn, with the hypothesis after each recursive call of the second. Both members must have bodies. Nothing unless both have such a call. */
export function withHypotheses(product: Product, bodies: Two<Block>): Block | undefined {
  const notes: Two<Note[]> = [[], []];
  const copy = ({ type }: Expr) => variable(product.supply.name("call"), type);
  const same = (a: readonly Variable[], b: readonly Variable[]) => a.map((each, index) => eq(use(each), use(b[index])));
  const noted = (call: Call, side: number): Block => {
    const note = {
      returned: variable(product.supply.name("returned"), BOOL),
      args: call.args.map(copy),
      results: call.targets.map(copy),
    };
    notes[side].push(note);
    const hypotheses = (side === 0 ? [] : notes[0]).map(({ returned, args, results }) =>
      assume(given([use(returned), ...same(args, note.args)], all(same(results, note.results)))),
    );
    return [
      ...note.args.map((each, index) => assign(each, call.args[index])),
      call,
      ...note.results.map((each, index) => assign(each, call.targets[index])),
      assign(note.returned, truth(true)),
      ...hypotheses,
    ];
  };
  const visit = (block: Block, side: number): Block =>
    block.flatMap((each) => {
      if (each.kind === "call" && each.method === product.sides[side].method.name) return noted(each, side);
      return [each.kind === "if" || each.kind === "block" ? withBlocks(each, (inner) => visit(inner, side)) : each];
    });
  const blocks = both(bodies, visit);
  if (notes.some(({ length }) => length === 0)) return undefined;
  const start = notes
    .flat()
    .flatMap(({ returned, args, results }) => [
      ...[returned, ...args, ...results].map((each) => declare(each)),
      assign(returned, truth(false)),
    ]);
  return [...start, ...product.inTurn(blocks)];
}
