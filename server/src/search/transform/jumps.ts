// Loops of `goto`s as `while` loops, which is where the search puts invariants. docs/soundness.md has the argument.
//
//     label L; A; if (c) goto L; B        becomes        label L; while (true) { A; if (c) goto again; goto out; label again }; label out; B
import { assign, declare, truth, use, variable } from "../../trees/build";
import { encoding } from "../../core/origin";
import type { Block, Method, Statement } from "../../core/program";
import { allStatements, hasLoopOfJumps } from "../../core/traversal";
import { BOOL } from "../../core/types";
import { replaceLeaves, withBlocks } from "../blocks";
import { NameSupply } from "./rename";
import { branch, label } from "./statements";

/** Above the numbers of the names in a product, and in an unrolled loop. */
const FIRST_NUMBER = 3_000_000;

/** A label that has invariants stays the head of its loop. */
export function withoutBackwardJumps(method: Method): Method {
  const { body } = method;
  return body && hasLoopOfJumps(body) ? { ...method, body: structured(body, new NameSupply(FIRST_NUMBER)) } : method;
}

function structured(outer: Block, supply: NameSupply): Block {
  let block: Block = outer.map((each) => withBlocks(each, (inner) => structured(inner, supply)));
  // The last label first, so that loops which overlap come to be nested.
  for (const target of allStatements(block)
    .filter((each) => each.kind === "label")
    .reverse()) {
    const has = (statement: Statement, test: (each: Statement) => boolean): boolean => allStatements([statement]).some(test);
    const isJump = (each: Statement): boolean => each.kind === "goto" && each.label === target.name;
    const first = block.findIndex((each) => has(each, (inner) => inner.kind === "label" && inner.name === target.name));
    const last = block.findLastIndex((each) => has(each, isJump));
    const inOrder = allStatements(block);
    const isBackward =
      inOrder.findLastIndex(isJump) > inOrder.findIndex((each) => each.kind === "label" && each.name === target.name);
    if (!isBackward || target.invariants.length > 0) continue;

    const { span } = target;
    const jump = (name: string): Statement => ({ kind: "goto", label: name, span, origin: encoding() });
    const mark = (name: string): Statement => ({ ...label(name), span, origin: encoding() });
    const [again, out] = [supply.name("again"), supply.name("out")];
    const repeated = (part: Block): Block =>
      replaceLeaves(part, (each) => (each.kind === "goto" && isJump(each) ? [{ ...each, label: again }] : [each]));
    const loop = (body: Block): Block => [
      { kind: "while", span, condition: { ...truth(true), span }, invariants: [], decreases: [], body },
      mark(out),
    ];
    const part = block.slice(first, last + 1);
    // What the loop declares may be used after it.
    const declarations = part.filter(({ kind }) => kind === "declare");
    const resumes = variable(supply.name("resumes"), BOOL, encoding());
    const replacement =
      part[0].kind === "label"
        ? [part[0], ...loop([...repeated(part.slice(1)), jump(out), mark(again)])]
        : [
            declare(resumes, encoding()),
            assign(resumes, truth(false), encoding()),
            ...loop([
              branch(use(resumes), [jump(target.name)]),
              ...repeated(part),
              jump(out),
              mark(again),
              assign(resumes, truth(true), encoding()),
            ]),
          ];
    block = [...block.slice(0, first), ...declarations, ...replacement, ...block.slice(last + 1)];
  }
  return block;
}
