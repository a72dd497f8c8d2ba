// Where a permission came from, or where it went: the last step on the way here that changed its amount.
import { EMPTY_HEAP, type Heap, type RunFacts, type Share, type Step, tableOf } from "../engine";
import { spelled } from "../core/origin";
import type { Path } from "../logic/path";
import { isOperation, subterms, type Term } from "../logic/term";

export type Direction = "gained" | "lost";

export interface Move {
  /** Such as "folded into `list(x)`". */
  readonly text: string;
  readonly step: Step;
  /** False if the step moves it only under some condition. */
  readonly sure: boolean;
}

const MOST_MOVES = 3;

/** What the heap evidently holds of the location, with no solver. */
export function evidentAmount(run: RunFacts, heap: Heap, path: Path, { family, args }: Pick<Share, "family" | "args">): Term {
  const { t, knowledge, theories } = run;
  const table = tableOf(heap, family);
  const entries = table.kind === "chunks" ? table.chunks : table.parts.filter((part) => !part.range);
  const same = entries.filter((each) => knowledge.holds(path, theories.allEqual(each.args, args)));
  return knowledge.simplify(path, t.sum(same.map((each) => each.amount)));
}

/** The steps that can come just before this one. */
export function predecessors({ action, previous }: Step): Step[] {
  return (action.kind === "join" ? [action.then, action.otherwise] : [previous]).filter((each) => each !== undefined);
}

/**
 * There may be one move for each way through the branches before. `measure` tells what a heap holds of the location; with none,
 * the search ends at a step that moves a quantified permission, which may or may not cover it.
 */
export function lastMoves(
  run: RunFacts,
  from: Step | undefined,
  path: Path,
  share: Share,
  direction: Direction,
  measure?: (heap: Heap) => Term,
): Move[] {
  if (!from || share.range || path.dead) return [];
  const { t, knowledge } = run;
  const amount = measure ?? ((heap: Heap): Term => evidentAmount(run, heap, path, share));
  const exceeds = (a: Term, b: Term): boolean => t.le(t.sub(a, b), t.zero) !== t.true;
  const ranges = (heap: Heap): string => {
    const table = tableOf(heap, share.family);
    return table.kind === "total"
      ? table.parts.flatMap(({ range, amount }) => (range ? [range.condition.id, amount.id] : [])).join()
      : "";
  };
  const now = amount(from.state.heap);
  const moves: Move[] = [];
  const ended = new Set<object>();
  const seen = new Set([from]);
  for (const step of seen) {
    if (moves.length === MOST_MOVES) break;
    const { action, frame = EMPTY_HEAP, state } = step;
    if (action.kind === "leave") ended.add(action.statement);
    if (action.kind === "join") {
      if (action.then && !knowledge.holds(path, t.not(action.term))) seen.add(action.then);
      if (action.otherwise && !knowledge.holds(path, action.term)) seen.add(action.otherwise);
      continue;
    }
    // A loop's head is two steps, of which one takes the invariant and the other gives it. Only their sum is a move.
    const isHead = action.kind === "invariant";
    const previous = isHead ? step.previous?.previous : step.previous;
    const former = previous?.state.heap ?? EMPTY_HEAP;
    const isInside = isHead && !ended.has(action.statement);
    if (isInside && direction === "lost" && exceeds(amount(frame), t.zero)) {
      moves.push({ text: "left out of the loop by its invariant", step, sure: amount(frame).kind === "number" });
      continue;
    }
    const text = describe(run, step, direction);
    if (text !== undefined && (isHead || state.heap.get(share.family) !== former.get(share.family))) {
      if (!measure && ranges(state.heap) !== ranges(former)) continue;
      const before = isInside && direction === "gained" ? t.zero : amount(former);
      const after = isHead && !isInside ? t.add(amount(state.heap), amount(frame)) : amount(state.heap);
      // A loss that has been made up for since explains nothing.
      if (direction === "gained" ? exceeds(after, before) : exceeds(before, after) && exceeds(before, now)) {
        moves.push({ text, step, sure: !subterms([t.sub(after, before)]).some((each) => isOperation(each, "ite")) });
        continue;
      }
    }
    if (previous) seen.add(previous);
  }
  return moves;
}

/** Undefined for a step that moves no permission, though it may rearrange the heap. */
function describe({ options: { printer }, declarations }: RunFacts, { action }: Step, direction: Direction): string | undefined {
  const either = (gained: string, lost: string): string => (direction === "gained" ? gained : lost);
  if (action.kind !== "statement") {
    if (action.kind === "precondition") return "from the precondition";
    if (action.kind === "body") return "from the predicate's body";
    return action.kind === "invariant" ? either("from the loop's invariant", "given to the loop's invariant") : undefined;
  }
  const { statement } = action;
  switch (statement.kind) {
    case "fold":
      return either("folded", `folded into \`${printer.expression(statement.access.location)}\``);
    case "unfold":
      return either(`unfolded from \`${printer.expression(statement.access.location)}\``, "unfolded");
    case "call": {
      const callee = spelled(declarations.method(statement.method));
      return either(`returned by \`${callee}\``, `given to \`${callee}\``);
    }
    case "new":
      return "allocated";
    case "package":
      return either("packaged", "put in the footprint of the wand");
    case "apply":
      return either("from the right side of the wand", "used up by applying the wand");
    case "inhale":
    case "exhale": {
      if (!statement.origin) return either("inhaled", "exhaled");
      const by = statement.origin.spelling === undefined ? "a statement" : `\`${statement.origin.spelling}\``;
      return either(`gained by ${by}`, `given up by ${by}`);
    }
    default:
      return undefined;
  }
}
