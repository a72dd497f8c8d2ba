// L(k, n) = C; L(k + 1, n). The induction hypothesis is the goal for the part of the array that the rest of the loop works on.
// docs/soundness.md has the argument for this rule, which is the one transformation of a loop that a proof relies on.
import { element, eq, exists, forall, given, integer, le, lt, not, or, size, use, variable, all } from "../../trees/build";
import type { Expr, Variable } from "../../core/expressions";
import { inferred, spelled, uniqueName } from "../../core/origin";
import type { Block, Method, Statement, While } from "../../core/program";
import { replaceVariables } from "../../core/rewriting";
import { allExpressions, allStatements, isPure, statementExpressions } from "../../core/traversal";
import type { Clauses } from "../houdini";
import type { Candidates } from "./candidates";
import { counterBounds } from "./candidates/bounds";
import { restricted } from "./candidates/goals";
import type { LoopHead } from "./candidates/head";
import { type Box, CellTable } from "./candidates/table";
import { quantifiedGoals } from "./pre-recursive";
import { annotated, candidatesOf, invariantProof, type LoopProof, type Scheme, withLoops } from "./scheme";
import { numberAt } from "./sampling/evaluate";
import { nestOf } from "./analysis";

const PLAIN: readonly Statement["kind"][] = ["declare", "assign", "assert", "assume", "block", "if", "while", "label", "goto"];
const OF_THE_HEAP: readonly Expr["kind"][] = ["field", "predicate", "application", "old", "perm", "forperm", "inhaleExhale"];

/** The loop changes nothing but these variables and its own, is entered and left only at its head, and promises no termination. */
function isSelfContained(method: Method, loop: While, changed: readonly Variable[]): boolean {
  const inside = allStatements([loop]);
  const covered = [...changed, ...inside.flatMap((each) => (each.kind === "declare" ? [each.variable] : []))];
  const labels = inside.flatMap((each) => (each.kind === "label" ? [each.name] : []));
  const jumps = allStatements(method.body ?? []).filter((each) => each.kind === "goto");
  return (
    method.decreases.length + loop.decreases.length === 0 &&
    inside.every(({ kind }) => PLAIN.includes(kind)) &&
    inside.every((each) => each.kind !== "assign" || covered.some(({ name }) => name === each.target.name)) &&
    jumps.every((each) => labels.includes(each.label) === inside.includes(each)) &&
    allExpressions(inside.flatMap(statementExpressions)).every((each) => isPure(each) && !OF_THE_HEAP.includes(each.kind))
  );
}

const copyOf = (original: Variable, when: string): Variable =>
  variable(uniqueName(`${original.name} ${when}`, 0), original.type, inferred(`${spelled(original)} ${when}`));
const [START, STEP] = ["before", "after the step"];

export function postRecursive(head: LoopHead, others: readonly Candidates[]): Scheme | undefined {
  const { loop, analysis } = head;
  const { statement } = loop;
  const changed = loop.scope.filter(({ name }) => loop.assigned.has(name));
  const renaming =
    (from: (each: Variable) => Variable, when: string) =>
    (expr: Expr): Expr =>
      replaceVariables(expr, new Map(changed.map((each) => [from(each).name, use(copyOf(each, when))])));
  const [atStart, atStep] = [renaming((each) => each, START), renaming((each) => copyOf(each, START), STEP)];

  const grids = head.grids.filter((each) => head.varies(each));
  const window = grids.length === 1 && grids[0].rank === 1 && loop.counter ? windowOf(new CellTable(head, grids[0])) : undefined;
  const goals = quantifiedGoals(head);
  if (!window || goals.length === 0 || !isSelfContained(analysis.method, statement, changed)) return undefined;
  const [low, high] = window.ends[0].map(atStart);
  const hypothesis = goals.map((goal) => restricted(restricted(goal, "lower", low), "upper", high));
  const frame = (): Expr[] => frameOf(grids[0].whole, atStart(grids[0].whole), low, high, analysis.spare);
  const present = new Map(changed.map((each) => [copyOf(each, START).name, use(each)]));
  const own: LoopProof = {
    ...invariantProof(head, counterBounds(head), "post-recursive"),
    hypothesis,
    frame: frame(),
    present,
  };
  const proofs = others.map((each) => {
    const isInside = nestOf(each.head.loop).includes(loop);
    return invariantProof(each.head, isInside ? [...each.rich, ...(each.head.varies(grids[0]) ? frame() : [])] : each.plain);
  });
  const build = (clauses: Clauses): Method => {
    const change = (original: While, body: Block): Statement => {
      if (original === statement) return induction(own, body, changed, clauses, atStep);
      const proof = proofs.find((each) => each.loop === original);
      return proof ? annotated(proof, body, clauses) : { ...original, body };
    };
    return { ...analysis.method, body: withLoops(analysis.method.body ?? [], change) };
  };
  return { proofs: [own, ...proofs], candidates: candidatesOf([own, ...proofs]), build };
}

/** The smallest part of the array outside which the rest of the loop changes nothing. */
function windowOf(table: CellTable): Box | undefined {
  const { head, rows, grid, cell, boxes, regions } = table;
  const values = table.column(cell);
  const changes = (row: number): boolean => {
    const { state } = head.samples[rows[row].sample].ending;
    return state !== undefined && numberAt(grid.at(rows[row].indices.map(integer)), state) !== values[row];
  };
  const touched = regions.filter((each) => each.some(changes));
  return boxes.findLast(
    (box) => touched.every((each) => box.regions.includes(each)) && box.ends[0].some((each) => head.varies(each)),
  );
}

/** Outside the window the elements stay, and inside it each is one that was there. */
function frameOf(now: Expr, before: Expr, low: Expr, high: Expr, [first, second]: readonly string[]): Expr[] {
  const [k, l] = [variable(first), variable(second)];
  const inArray = (index: Variable): Expr[] => [le(integer(0), use(index)), lt(use(index), size(before))];
  const inWindow = (index: Variable): Expr => all([le(low, use(index)), lt(use(index), high)]);
  const cell = element(now, use(k));
  const same = eq(cell, element(before, use(k)));
  const drawn = exists([l], all([...inArray(l), inWindow(l), eq(cell, element(before, use(l)))]));
  return [
    forall([k], given([...inArray(k), not(inWindow(k))], same), [cell]),
    // Where nothing has changed yet, the first case settles it, and the second cannot feed its own trigger.
    forall([k], given([...inArray(k), inWindow(k)], or(same, drawn)), [cell]),
  ];
}

/**
 * With `P` the invariants and `Q(s)` the hypothesis and frame, which relate a state `s` to the loop's end:
 * `P` holds now; from any `s` with `P` in which the loop does not run, `Q(s)`; from any in which it does, one iteration leads to
 * an `s'` with `P`, and `Q(s')` implies `Q(s)`. Then the loop is replaced by `Q(now)`.
 */
function induction(
  proof: LoopProof,
  body: Block,
  changed: readonly Variable[],
  clauses: Clauses,
  atStep: (expr: Expr) => Expr,
): Statement {
  const { loop, hypothesis, frame } = proof;
  const { condition } = loop;
  const span = condition.span;
  const hidden = { span, origin: inferred() };
  const set = (target: Variable, value: Variable): Statement => ({
    kind: "assign",
    ...hidden,
    target: use(target),
    value: use(value),
  });
  const declare = (each: Variable): Statement => ({ kind: "declare", ...hidden, variable: each });
  const remember = (when: string): Block =>
    changed.flatMap((each) => [declare(copyOf(each, when)), set(copyOf(each, when), each)]);
  const forget = (when: string): Block => changed.flatMap((each) => [declare(copyOf(each, when)), set(each, copyOf(each, when))]);
  const state = (kind: "assume" | "assert", spelling: string, assertions: readonly Expr[]): Block =>
    assertions.map((assertion, place) => ({
      kind,
      span,
      assertion,
      origin: inferred(place === assertions.length - 1 ? spelling : undefined),
    }));
  const invariants = (): Expr[] => annotated(proof, body, clauses).invariants.slice();
  const outcome = (form = (each: Expr): Expr => each): Expr[] =>
    [...frame, ...hypothesis].flatMap((each) => clauses(each, form(each)));
  const rest = (spelling: string, when: string, form?: (each: Expr) => Expr): Block => [
    ...forget(when),
    ...state("assume", spelling, [...invariants(), not(condition), ...outcome(form)]),
  ];
  const arbitrary = (spelling: string, test: Expr): Block => [
    ...forget("at first"),
    ...state("assume", spelling, [...invariants(), test]),
    ...remember(START),
  ];
  const base = [...arbitrary("no iteration is left", not(condition)), ...state("assert", "the goal holds of nothing", outcome())];
  const step: Block = [
    ...arbitrary("an arbitrary first iteration", condition),
    { kind: "block", span, body },
    ...state("assert", "the rest of the loop can start", invariants()),
    ...remember(STEP),
    ...rest("the induction hypothesis, for the rest of the loop", "at last", atStep),
    ...state("assert", "the goal holds of the iteration and the rest together", outcome()),
  ];
  const parts: Block = [
    ...state("assert", "the loop can start", invariants()),
    { kind: "isolated", span, origin: inferred("base case"), body: base },
    { kind: "isolated", span, origin: inferred("induction step"), body: step },
    ...remember(START),
    ...rest("what the induction has proved of the loop", "in the end"),
  ];
  return { kind: "block", span: loop.span, body: parts };
}
