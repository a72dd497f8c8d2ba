// Loop unrolling and inlining.
import { assign, declare, use } from "../../trees/build";
import type { Block, Call, Method, Statement, While } from "../../core/program";
import { allStatements } from "../../core/traversal";
import { type NameSupply, rename, renameBlock, renameVariable, unchanged } from "./rename";
import { branch } from "./statements";

interface Unrolling {
  readonly bound: number;
  /** Stands where a run would go past the bound. */
  readonly beyond: Statement;
  /** Is applied to each copy of the body, and to each test of the condition before its branches are filled in. */
  readonly expand?: (block: Block) => Block;
}

/** `while (c) B` is `if (c) { B; if (c) { B; ... } }`. Its invariants play no part. */
export function unroll(loop: While, supply: NameSupply, { bound, beyond, expand = (block) => block }: Unrolling): Block {
  const { condition, span } = loop;
  const own = new Set(allStatements(loop.body).flatMap((each) => (each.kind === "label" ? [each.name] : [])));
  const test = (then: Block): Block => [...expand([branch(condition, [])]).slice(0, -1), { ...branch(condition, then), span }];
  let rest = test([beyond]);
  for (let copies = 0; copies < bound; copies++) {
    const fresh = supply.renamer();
    const copy = renameBlock(loop.body, { variable: unchanged, label: (name) => (own.has(name) ? fresh(name) : name) });
    rest = test([{ kind: "block", body: expand(copy), span }, ...rest]);
  }
  return rest;
}

/** The callee's body under new names, after a check of its precondition. `start` is the label of the heap at the call. */
export function inline({ args, targets, span }: Call, callee: Method, supply: NameSupply, start?: string): Block {
  const renaming = { variable: supply.renamer(), label: supply.renamer(), start };
  const [parameters, results] = [callee.parameters, callee.results].map((list) =>
    list.map((each) => renameVariable(each, renaming)),
  );
  const blame = { error: "call.precondition", lead: `The precondition of ${callee.name} is not met` };
  return [
    ...[...parameters, ...results].map((each) => declare(each)),
    ...parameters.map((each, index) => assign(each, args[index])),
    ...callee.requires.map((each): Statement => ({ kind: "assert", assertion: rename(each, renaming), span, blame })),
    { kind: "block", body: renameBlock(callee.body ?? [], renaming), span },
    ...targets.map((each, index) => assign(each, use(results[index]))),
  ];
}
