// Loops, with invariants or with an iteration contract.
import type { Expr, Variable } from "../../../core/expressions";
import type { Decreases, Statement } from "../../../core/program";
import { replaceVariables } from "../../../core/rewriting";
import { allStatements, writtenIn } from "../../../core/traversal";
import { BOOLEAN, INTEGER } from "../check/types";
import { unsupported } from "../problems";
import type { Expression, Loop } from "../syntax/tree";
import {
  and,
  because,
  between,
  binary,
  command,
  conditional,
  declare,
  equal,
  implies,
  integer,
  mayReadHeap,
  mentions,
  not,
  truth,
  use,
  wording,
} from "./build";
import { type Code, type Iterator, keywordOf } from "./code";
import { allowOnly, clauses, lowerDecreases } from "./contracts";
import { lower, lowerAs } from "./expressions";
import { lowerThreads, runPlan } from "./parallel";
import { rangeOf } from "./ranges";
import { bind, nested, quote, remember, specifying } from "./scope";
import { lowerAll, lowerBody } from "./statements";
import { store } from "./stores";

export function hasIterationContract({ contract }: Loop): boolean {
  return contract.clauses.some(({ keyword }) => keyword !== "loop_invariant");
}

export function lowerLoop(outer: Code, node: Loop): Statement[] {
  if (hasIterationContract(node)) return lowerIterations(outer, node);
  const code = nested(outer);
  const start = lowerAll(code, node.start);
  const { statements } = lowerRepetition(code, node);
  return start.length === 0 ? statements : [{ kind: "block", body: [...start, ...statements], span: node.span }];
}

/** The loop after its start. `exit` holds where it ends by its condition, if the condition is an expression. */
export function lowerRepetition(code: Code, node: Loop): { statements: Statement[]; invariants: Expr[]; exit?: Expr } {
  const { contract, span } = node;
  allowOnly(contract, ["loop_invariant", "decreases"], "a loop");
  const stated = clauses(code, contract, ["loop_invariant"]);
  const counter =
    code.mustEnd && node.remaining ? [{ assumed: false, measure: [node.remaining], span: node.remaining.span }] : [];
  const measures = lowerDecreases(code, contract.decreases.length > 0 ? contract : { ...contract, decreases: counter });
  const effects: Statement[] = [];
  const condition = node.condition ? lowerAs({ ...code, effects }, node.condition, BOOLEAN) : truth(true, span);
  const steps = [...lowerBody(code, node.body), ...lowerAll(code, node.step)];
  const counted = effects.length === 0 ? counting(code, measures, condition, steps) : undefined;
  const [body, decreases] = counted ? [counted, []] : [steps, measures];
  const assigned = writtenIn([...effects, ...body]);
  const ranges = [...code.locals.values()]
    .filter(({ expr }) => expr.kind === "variable" && assigned.has(expr.name))
    .flatMap((each) => rangeOf(code, each));
  const invariants = [...ranges, ...code.everywhere, ...stated];
  if (effects.length === 0)
    return { statements: [{ kind: "while", condition, invariants, decreases, body, span }], invariants, exit: not(condition) };

  const label = code.work.invent("done");
  const test: Statement = {
    kind: "if",
    condition: not(condition),
    then: [{ kind: "goto", label, span, title: "" }],
    otherwise: [],
    span: condition.span,
  };
  const loop: Statement = {
    kind: "while",
    condition: truth(true, span),
    invariants,
    decreases,
    body: [...effects, test, ...body],
    span,
  };
  return { statements: [loop, { kind: "label", name: label, invariants: [], span, title: "" }], invariants };
}

/**
 * In a method that does not promise to end, a measure only bounds the number of iterations, and what they call may run for ever.
 * Core asks for more, so here the body checks the measure itself.
 */
function counting(
  code: Code,
  clauses: readonly Decreases[],
  condition: Expr,
  body: readonly Statement[],
): Statement[] | undefined {
  const measure = clauses.at(0)?.measure ?? [];
  const mayHang = allStatements(body).some(({ kind }) => kind === "call" || kind === "while");
  if (code.mustEnd || !mayHang || measure.length !== 1 || measure[0].type.kind !== "int") return undefined;
  const [now] = measure;
  const before = remember(code, now);
  return [...before.statements, ...body, ...checkMeasure(implies(condition, decreasing(before.expr, now)))];
}

function decreasing(before: Expr, after: Expr): Expr {
  return and(after.span, [binary("lt", after, before), binary("ge", before, integer(0, after.span))]);
}

function checkMeasure(claim: Expr): Statement[] {
  const explained = because(claim, "the measure might not decrease, or might not be bounded.", "tuple.false");
  return command("assert", explained, wording("decreases", "termination.failed", "This might not terminate"));
}

/** A loop with an iteration contract ends by its form, but a measure that is stated must be one. */
function measuring({ measure, span }: Decreases, counter: Variable, { from, to }: Iterator): Statement[] {
  if (measure.length === 0) return [];
  const [now] = measure;
  if (measure.length > 1 || now.type.kind !== "int" || mayReadHeap(now))
    throw unsupported(span, "This measure beside an iteration contract", "Such a loop needs none.");
  const next = replaceVariables(now, new Map([[counter.name, binary("add", use(counter), integer(1, span))]]));
  const claim = implies(between(from, use(counter), to), decreasing(now, next));
  return [declare(counter), ...checkMeasure(claim)];
}

/** The parts of `for (int i = from; i < to; i++)`. */
function countedRange({ start, condition, step }: Loop) {
  const [first, next] = [start.at(0), step.at(0)];
  const [counter, from] =
    first?.kind === "declaration"
      ? [first.binding.name, first.value]
      : first?.kind === "assignment"
        ? [first.target, first.value]
        : [];
  if (start.length !== 1 || step.length !== 1 || counter?.kind !== "name" || !from) return undefined;
  const isCounter = (node: Expression) => node.kind === "name" && node.text === counter.text;
  if (next?.kind !== "assignment" || !isCounter(next.target) || next.value.kind !== "binary") return undefined;
  const { operator, left, right } = next.value;
  if (operator !== "+" || !isCounter(left) || right.kind !== "integer" || right.value !== 1n || condition?.kind !== "binary")
    return undefined;
  const [low, high] = condition.operator.startsWith(">") ? [condition.right, condition.left] : [condition.left, condition.right];
  if (!["<", "<=", ">", ">="].includes(condition.operator) || !isCounter(low)) return undefined;
  const to: Expression = condition.operator.endsWith("=") ? { ...next.value, left: high, span: high.span } : high;
  return { counter, from, to, declared: first?.kind === "declaration" ? first.binding.type : undefined };
}

/** The iterations are independent, so they may as well be the threads of a `par` block. */
function lowerIterations(code: Code, node: Loop): Statement[] {
  const { contract, body, span } = node;
  const shape = countedRange(node);
  if (!shape)
    throw unsupported(
      keywordOf(code, span),
      "An iteration contract on this form of loop",
      "Write it as `for (int i = from; i < to; i++)`, or use loop_invariant.",
    );
  const { counter, from, to, declared } = shape;
  const outside = declared ? undefined : lower(code, counter);
  // An iteration could reach a field under another name.
  if (outside && outside.expr.kind !== "variable")
    throw unsupported(counter.span, "An iteration contract on a loop whose counter is a field", "Use a local variable.");
  const iterators = [{ name: counter, type: declared ?? { name: "int", args: [], span }, range: { from, to } }];
  const plan = lowerThreads(
    code,
    { kind: "threads", iterators, contract: { ...contract, decreases: [] }, body, span },
    "iteration",
  );
  const [iterator] = plan.iterators;

  // The loop reads its bound before each iteration. It stays the same if it can be read with what the iterations leave.
  const probe = nested(specifying(code));
  const own = bind(probe, counter, INTEGER);
  const bound = lowerAs(probe, to, INTEGER);
  if (mentions(bound, [own])) throw unsupported(to.span, "An iteration contract on a loop whose bound depends on its counter");
  const text = `the iterations might change ${quote(code, to.span)}.`;
  const stable = mayReadHeap(bound)
    ? command(
        "assert",
        because(equal(bound, iterator.to), text),
        wording("", "loop.failed", "The bound of the loop might not be constant"),
      )
    : [];
  const measured = lowerDecreases(probe, contract).flatMap((each) => measuring(each, own, iterator));
  const end = conditional(binary("lt", iterator.from, iterator.to), iterator.to, iterator.from);
  const last = outside ? store(code, outside, { expr: end, type: INTEGER }, { span, title: "" }) : [];
  return [...plan.setup, ...measured, ...runPlan(code, plan, keywordOf(code, span), "iteration", stable), ...last];
}
