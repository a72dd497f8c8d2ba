// Where a permission came from, or where it went: the last step on the way here that changed its amount.
import { type Heap, type RunFacts, type Share, type Step, tableOf } from "../engine";
import type { Path } from "../logic/path";
import type { Term } from "../logic/term";

export type Direction = "gained" | "lost";

export interface Move {
  /** Such as "folded into `list(x)`". */
  readonly text: string;
  readonly step: Step;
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

/** There may be one move for each way through the branches before. */
export function lastMoves(run: RunFacts, from: Step | undefined, path: Path, share: Share, direction: Direction): Move[] {
  const { t } = run;
  const moves: Move[] = [];
  const seen = new Set(from && !share.range && !path.dead ? [from] : []);
  for (const step of seen) {
    const before = step.action.kind === "join" ? undefined : step.previous?.state.heap;
    const amount = (heap: Heap | undefined): Term => (heap ? evidentAmount(run, heap, path, share) : t.zero);
    const unchanged = step.action.kind === "join" || step.state.heap.get(share.family) === before?.get(share.family);
    const growth = unchanged ? t.zero : t.sub(amount(step.state.heap), amount(before));
    const moved = t.le(direction === "gained" ? growth : t.negate(growth), t.zero) !== t.true;
    // Inside a loop, what the invariant does not take is out of reach.
    const framed = direction === "lost" && step.action.kind === "invariant";
    if (framed && step.frame && amount(step.frame) !== t.zero)
      moves.push({ text: "left out of the loop by its invariant", step });
    else if (moved && !framed && step.action.kind !== "leave") moves.push({ text: describe(run, step, direction), step });
    else for (const each of predecessors(step)) seen.add(each);
    if (moves.length === MOST_MOVES) break;
  }
  return moves;
}

function describe({ options: { printer } }: RunFacts, { action }: Step, direction: Direction): string {
  const either = (gained: string, lost: string): string => (direction === "gained" ? gained : lost);
  if (action.kind !== "statement") {
    if (action.kind === "precondition") return "from the precondition";
    return action.kind === "body"
      ? "from the predicate's body"
      : either("from the loop's invariant", "given to the loop's invariant");
  }
  const { statement } = action;
  switch (statement.kind) {
    case "fold":
      return either("folded", `folded into \`${printer.expression(statement.access.location)}\``);
    case "unfold":
      return either(`unfolded from \`${printer.expression(statement.access.location)}\``, "unfolded");
    case "call":
      return either(`returned by \`${statement.method}\``, `given to \`${statement.method}\``);
    case "new":
      return "allocated";
    case "package":
      return either("packaged", "put in the footprint of the wand");
    case "apply":
      return either("from the right side of the wand", "used up by applying the wand");
    default:
      return either("inhaled", "exhaled");
  }
}
