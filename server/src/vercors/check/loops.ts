// Loops, with invariants or with an iteration contract.
import { mayReadHeap } from "../../ir/assertions";
import { declare, truth, use } from "../../ir/build";
import { hasEffects } from "../../ir/passes/effects";
import { illTyped, unsupported } from "../../ir/problems";
import { mapBlock, mapContract, mapDecreases, mentions, rewrite } from "../../ir/traversal";
import type { Block, Expr, Loop as CheckedLoop, Statement, Threads } from "../../ir/tree";
import { BOOLEAN, INT } from "../../ir/types";
import { keywordOf } from "../../ir/work";
import type { Expression, Loop } from "../syntax/tree";
import { bind, type Code, nested, specifying, textOf } from "./context";
import { allowOnly, checkContract, checkDecreases, clauses, CONDITIONS } from "./contracts";
import { coerce } from "./conversions";
import { check, checkAs } from "./expressions";
import { checkBody, checkStatements } from "./statements";
import { resolveType } from "./types";

export function hasIterationContract({ contract }: Loop): boolean {
  return contract.clauses.some(({ keyword }) => keyword !== "loop_invariant");
}

export function checkLoop(code: Code, node: Loop): Statement {
  if (hasIterationContract(node)) return checkIterations(code, node);
  const { start, loop } = checkRepetition(code, node);
  return start.length === 0 ? loop : { kind: "block", body: [...start, loop], span: node.span };
}

/** The contract stands above the loop, and may name the variables that the loop declares. */
function enter(code: Code, { contract, span }: Loop): Code {
  return nested(code, { ...span, start: contract.spans.at(0)?.start ?? span.start });
}

/** The bounds of a range are evaluated once. One that reads the heap or makes a call is kept in a variable for that. */
function evaluateBounds(code: Code, { bounds = [] }: Loop): { setup: Block; evaluated: Code["evaluated"] } {
  const [setup, evaluated] = [new Array<Statement>(), new Map(code.evaluated)];
  for (const bound of bounds) {
    const value = check(code, bound);
    if (value.type.kind !== "int" || (!mayReadHeap(value) && !hasEffects(value))) continue;
    const variable = code.work.names.temporary(textOf(code, bound.span), INT, bound.span);
    setup.push(declare(variable, value));
    evaluated.set(bound, use(variable));
  }
  return { setup, evaluated };
}

export function checkRepetition(outer: Code, node: Loop): { readonly start: Block; readonly loop: CheckedLoop } {
  const { contract, remaining, span } = node;
  const { setup, evaluated } = evaluateBounds(outer, node);
  const code = { ...enter(outer, node), evaluated };
  const start = [...setup, ...checkStatements({ ...code, hoists: true }, node.start)];
  allowOnly(code, contract, ["loop_invariant", "decreases"], "a loop");
  const invariants = clauses(code, contract, "loop_invariant");
  const counter = code.mustEnd && remaining ? [{ assumed: false, measure: [remaining], span: remaining.span }] : [];
  const decreases = checkDecreases(code, contract.decreases.length > 0 ? contract : { decreases: counter });
  const condition = node.condition ? check(code, node.condition) : truth(true, span);
  const body = [...checkBody(code, node.body), ...checkStatements(code, node.step)];
  return { start, loop: { kind: "loop", condition: coerce(condition, BOOLEAN), invariants, decreases, body, span } };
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
  return {
    counter,
    from,
    to,
    uses: [low, next.target, left],
    binding: first?.kind === "declaration" ? first.binding : undefined,
  };
}

function checkIterations(outer: Code, node: Loop): Statement {
  const { span } = node;
  const shape = countedRange(node);
  if (!shape) {
    const advice = "Write it as `for (int i = from; i < to; i++)`, or use loop_invariant.";
    outer.work.fail(
      unsupported(keywordOf(outer.globals.texts, span), "An iteration contract on this form of loop", advice).diagnostic,
    );
    return checkRepetition(outer, node).loop;
  }
  const code = enter(outer, node);
  const { binding } = shape;
  allowOnly(code, node.contract, [...CONDITIONS, "decreases"], "a loop that has an iteration contract");
  const type = binding ? resolveType(code, binding.type) : check(code, shape.counter).type;
  if (type.kind !== "int" || !["int", "long"].includes(type.name))
    throw illTyped(binding?.type.span ?? shape.counter.span, "Only an int can have a range.");
  const from = checkAs(specifying(code), shape.from, type);
  const counter = binding ? use(bind({ ...code, hoists: true }, binding, type)) : check(code, shape.counter);
  // An iteration could reach a field under another name.
  if (counter.kind !== "variable")
    throw unsupported(counter.span, "An iteration contract on a loop whose counter is a field", "Use a local variable.");
  code.globals.checkEffect(code, counter);
  for (const each of shape.uses) check(code, each);
  const to = checkAs(specifying(code), shape.to, type);
  if (mentions(to, [counter])) throw unsupported(to.span, "An iteration contract on a loop whose bound depends on its counter");

  // A counter from outside is read before the loop and assigned after it. Each iteration has one of its own.
  const variable = binding
    ? { name: counter.name, type, span: counter.span, origin: counter.origin }
    : code.work.names.twin(counter);
  const isParameter = code.method.parameters.some(({ name }) => name === counter.name);
  const own = (root: Expr) =>
    rewrite(root, (expr) => {
      // There a parameter has its value at the call.
      if (isParameter && expr.kind === "old" && expr.label === undefined) return expr;
      const isCounter = expr.kind === "variable" && expr.name === counter.name;
      return isCounter ? { ...use(variable, expr.span), marks: expr.marks } : undefined;
    });
  const contract = mapContract(checkContract(code, node.contract), own);
  const decreases = mapDecreases(checkDecreases(code, node.contract), own);
  const threads: Threads = {
    kind: "threads",
    iterators: [{ variable, from, to }],
    contract,
    body: mapBlock(checkBody(code, node.body), own),
    span,
  };
  return { kind: "iterations", threads, decreases, counter: binding ? undefined : counter, shared: [], span };
}
