// A wand owns a footprint: resources that, with any state that satisfies the left side, give the right side.
//
// `package` tries concrete left sides, and takes the most that any of them needs. A verifier that serves every left side
// takes at least that much, so a program that misses it later is wrong.
// `apply` then runs the proof script on the real left side and the
// footprint, and checks the right side there.
import type { Wand } from "../core/expressions";
import type { Package } from "../core/program";
import { Rational } from "../core/rational";
import type { Span } from "../core/span";
import { allExpressions } from "../core/traversal";
import { isSymmetric } from "./assertions";
import { consume } from "./consume";
import { executeScript } from "./execute";
import { allFields, contentsOf, fieldKey, give, type Heap, type Loan, split, total, type WandChunk } from "./heap";
import type { Machine } from "./machine";
import { catchStop, Stop } from "./outcome";
import { produce } from "./produce";
import { giveUp, LEFT_SIDE, setAside, type State, withLabel } from "./state";
import type { Value } from "./values";
import { wandKey } from "./wand-keys";

const TRIALS = 12;

/** What one left side needs of each chunk of the current heap, or how it fails. */
interface Trial {
  readonly left: Heap;
  readonly needs: readonly Rational[];
  readonly failure?: Stop;
}

export function packageWand(state: State, statement: Package): Heap {
  const { wand, span } = statement;
  if (!isSymmetric([wand])) giveUp("unsupported", span);
  const key = wandKey(state, wand);
  const portion = (amounts: readonly Rational[]) =>
    state.heap.flatMap((chunk, i) => split({ ...chunk, loan: undefined }, amounts[i]).taken);
  // A left side that cannot exist beside the footprint asks nothing of the wand.
  const fits = ({ left }: Trial, amounts: readonly Rational[]) =>
    isConsistent(state.machine, [...left, ...portion(amounts)], span);

  const trials = Array.from({ length: TRIALS }, (_, i) => attempt(state, statement, i < TRIALS / 2)).filter(
    (each) => each !== undefined,
  );
  let footprint = state.heap.map(() => Rational.ZERO);
  for (const trial of trials) {
    const grown = larger(footprint, trial.needs);
    if (!trial.failure && fits(trial, grown)) footprint = grown;
  }
  for (const trial of trials) if (trial.failure && fits(trial, larger(footprint, trial.needs))) throw trial.failure;

  const parts = state.heap.map((chunk, i) => split(chunk, footprint[i]));
  const contents = parts.flatMap(({ taken }) => taken);
  const chunk: WandChunk = { kind: "wand", key, amount: Rational.ONE, contents, origin: { kind: "packaged", statement, state } };
  return give(
    parts.flatMap(({ rest }) => rest),
    [chunk],
  );
}

const larger = (a: readonly Rational[], b: readonly Rational[]) => a.map((each, i) => (each.compare(b[i]) < 0 ? b[i] : each));

/** A left side need not agree with the current state, but one that does is the likeliest to fit with the footprint. */
function attempt(state: State, statement: Package, agreeing: boolean): Trial | undefined {
  const cellFor = agreeing ? cellsOf(state.heap) : undefined;
  const left = catchStop(() => produce({ ...state, heap: [], aside: [] }, [statement.wand.left], { cellFor }));
  if (left instanceof Stop) {
    if (left.outcome.kind === "wrong") throw left;
    return undefined;
  }
  const loans = state.heap.map(({ amount, loan }): Loan => ({ lent: amount, lowest: amount, outer: loan }));
  const lent = state.heap.map((chunk, i) => ({ ...chunk, loan: loans[i] }));
  const result = catchStop(() => prove({ ...state, aside: [] }, statement, left, lent));
  if (!(result instanceof Stop)) {
    return { left, needs: loans.map((loan) => loan.lent.minus(total(result.rest.filter((chunk) => chunk.loan === loan)))) };
  }
  return result.outcome.kind === "wrong"
    ? { left, needs: loans.map((loan) => loan.lent.minus(loan.lowest)), failure: result }
    : undefined;
}

/** Runs the script on the left side and the other resources, and takes the right side out of what comes of it. */
function prove(state: State, { wand, script, span }: Package, left: Heap, others: Heap): { taken: Heap; rest: Heap } {
  const start = withLabel({ ...state, heap: [...left, ...others], generous: true }, LEFT_SIDE, left);
  const end = state.machine.nested(span, () => executeScript(start, script));
  // Viper lets a `let` on the right side read what the script has left.
  const selfFraming = allExpressions([wand.right]).every(({ kind }) => kind !== "let");
  return consume({ ...start, heap: end.heap }, [wand.right], { selfFraming });
}

export function apply(state: State, wand: Wand): Heap {
  if (!isSymmetric([wand])) giveUp("unsupported", wand.span);
  const amounts = state.anyAmount ? "any" : "exact";
  const { taken: held, rest: others } = consume(state, [wand], { amounts });
  const { taken: left, rest } = consume({ ...state, heap: others }, [wand.left], { amounts });
  const [first] = held;
  if (first.kind !== "wand" || held.some((each) => each.kind === "wand" && each.origin !== first.origin)) {
    return giveUp("footprint", wand.span);
  }
  const { origin } = first;
  const inside = setAside(state, rest, []);

  if (origin.kind === "inhaled") {
    const leftCell = cellsOf(left);
    const cellFor = (receiver: Value, field: string) => {
      const key = fieldKey(receiver, field);
      const hidden =
        origin.cells.get(key) ??
        state.machine.open({ kind: "field", receiver, field }, state.machine.field(field).type, origin.allocated);
      origin.cells.set(key, hidden);
      return leftCell(receiver, field) ?? hidden;
    };
    return give(rest, produce(withLabel(inside, LEFT_SIDE, left), [wand.right], { cellFor }));
  }

  const result = catchStop(() => prove({ ...origin.state, aside: inside.aside }, origin.statement, left, contentsOf(held)));
  if (!(result instanceof Stop)) return give(rest, result.taken);
  // The trials may have missed this left side, and then it is this footprint that is too small, not the verifier's.
  const { outcome } = result;
  const isShortage =
    outcome.kind === "wrong" && (outcome.reason === "insufficient.permission" || outcome.reason === "wand.not.found");
  if (isShortage) giveUp("footprint", wand.span);
  throw result;
}

function cellsOf(heap: Heap) {
  const cells = new Map(allFields(heap).map(({ key, cell }) => [key, cell]));
  return (receiver: Value, field: string) => cells.get(fieldKey(receiver, field));
}

/** Whether no location has more than the full permission, or two values. */
function isConsistent(machine: Machine, heap: Heap, span: Span): boolean {
  const fields = allFields(heap);
  return fields.every(({ key, cell }) => {
    const same = fields.filter((each) => each.key === key);
    return total(same).compare(Rational.ONE) <= 0 && machine.agree(same[0].cell, cell, span);
  });
}
