// Evaluate: from an expression to a term, checking on the way that it is well defined.
import type { Binary, BinaryOperator, Conditional, DomainApplication, Expr, Old, Resource } from "../../core/expressions";
import { conjuncts } from "../../core/traversal";
import { substituteType, type Type } from "../../core/types";
import { Rational } from "../../core/rational";
import { Int, Real, subterms, type Term } from "../../logic/term";
import { locationArguments } from "../assertions/claims";
import { consume } from "../assertions/consume";
import { Unsupported, because } from "../blame";
import { constructorsOf } from "../datatypes";
import { evaluateApplication } from "../functions/application";
import { NO_DEMAND, amountAt, read } from "../heap/heap";
import type { Demand } from "../heap/table";
import { unreadable } from "../lacks";
import { evaluateUnfolding } from "../predicates/folding";
import { rankOf } from "../predicates/symbols";
import type { Run } from "../run";
import { type Env, OLD } from "../state";
import { evaluateApplying } from "../wands/apply";
import { evaluateCollection } from "./collections";
import { onMachine } from "./machine";
import { evaluateForPerm, evaluateQuantifier } from "./quantifiers";

export function evaluate(run: Run, expr: Expr, env: Env): Term {
  const { t } = run;
  switch (expr.kind) {
    case "integer":
      return expr.type.kind === "perm" ? t.real(Rational.of(expr.value)) : t.int(expr.value);
    case "boolean":
      return t.boolean(expr.value);
    case "null":
      return t.null;
    case "amount":
      return expr.amount === "wildcard" ? run.wildcard() : expr.amount === "write" ? t.one : t.zero;
    case "variable":
      return defined(env.store.get(expr.name), expr.name);
    case "result":
      return defined(env.result, "result");
    case "unary": {
      const operand = evaluate(run, expr.operand, env);
      const exact = expr.operator === "cast" ? operand : t[expr.operator](operand);
      return expr.machine ? onMachine(run, expr, expr.machine, exact, [operand], env) : exact;
    }
    case "binary":
      return evaluateBinary(run, expr, env);
    case "collection":
      return evaluateCollection(run, expr, env);
    case "conditional":
      return evaluateConditional(run, expr, env);
    case "let":
      return evaluate(run, expr.body, {
        ...env,
        store: env.store.set(expr.variable.name, keepForTriggers(run, evaluate(run, expr.value, env), env)),
      });
    case "quantifier":
      return evaluateQuantifier(run, expr, env, (body, inner) => evaluate(run, body, inner));
    case "application":
      return run.trace.muted("uses", () => evaluateApplication(run, expr, env));
    case "domainApplication":
      return evaluateDomainApplication(run, expr, env);
    case "field":
      return readResource(run, expr, locationArguments(run, expr, env), env);
    case "predicate": {
      const args = locationArguments(run, expr, env);
      const snapshot = readResource(run, expr, args, env);
      if (expr.contents) return snapshot;
      const rank = rankOf(run, run.vocabulary.family(expr), snapshot, args);
      run.assume(t.le(t.int(0), rank));
      return rank;
    }
    case "old":
      return evaluate(run, expr.body, atLabel(run, expr, env));
    case "unfolding":
      return evaluateUnfolding(run, expr, env);
    case "applying":
      return evaluateApplying(run, expr, env);
    case "asserting":
      if (env.blame)
        run.trace.muted("uses", () =>
          consume(run, [expr.assertion], { ...env, reason: undefined }, { blame: () => env.blame, firsthand: true }),
        );
      return evaluate(run, expr.body, env);
    case "perm": {
      const [family, args] = [run.vocabulary.family(expr.resource), locationArguments(run, expr.resource, env)];
      run.vocabulary.touch({ family, args }, env.remaining ?? env.heap);
      return amountAt(run, env.remaining ?? env.heap, family, args);
    }
    case "forperm":
      return evaluateForPerm(run, expr, env);
    case "inhaleExhale":
      return evaluate(run, env.side === "inhale" ? expr.inhaled : expr.exhaled, env);
    case "acc":
    case "wand":
      throw new Unsupported("Permissions cannot stand in this kind of expression.", expr.span);
  }
}

function defined(value: Term | undefined, name: string): Term {
  if (!value) throw new Error(`${name} has no value`);
  return value;
}

/** Lets triggers match a value even if no fact mentions it: users write terms just to instantiate quantifiers and definitions. */
export function keepForTriggers(run: Run, value: Term, env: Env): Term {
  const applies = (term: Term): boolean => term.kind === "application" && term.args.length > 0;
  if (env.quantified.length > 0 || env.axiomOf !== undefined) return value;
  const { mentioned } = run.vocabulary;
  const enter = (term: Term): boolean => term.kind === "operation" && term.operator !== "ite" && !mentioned.holds(term);
  const outermost = subterms([value], enter).filter(applies);
  run.assume(run.t.all(outermost.map((each) => run.names.mention(each))));
  mentioned.note(value);
  return value;
}

export function readResource(run: Run, resource: Resource, args: readonly Term[], env: Env): Term {
  const { blame } = env;
  const family = run.vocabulary.family(resource);
  const varying = args.some((arg) => arg.free.some((each) => env.quantified.includes(each)));
  const demand: Demand = blame
    ? (goal) => {
        run.require(goal, blame, unreadable(run, resource, args, env));
      }
    : NO_DEMAND;
  const { path } = run;
  const value = read(run, env.heap, family, args, varying, demand);
  run.trace.use({ kind: "read", resource, share: { family, args, amount: run.t.zero }, wild: true, value, heap: env.heap, path });
  return value;
}

export function atLabel(run: Run, expr: Old, env: Env): Env {
  const labelled = env.labels.get(expr.label ?? OLD);
  if (!labelled && expr.label === undefined) return env;
  const reason = because(
    "labelled.state.not.reached",
    expr,
    (shown) => `the label in ${shown} might not have been passed.`,
    (shown) => `the label in ${shown} has been passed`,
  );
  run.require(labelled ? (labelled.reached ?? run.t.true) : run.t.false, env.blame, reason);
  return { ...env, heap: labelled?.heap ?? env.heap, remaining: undefined };
}

function evaluateConditional(run: Run, expr: Conditional, env: Env): Term {
  const condition = evaluate(run, expr.condition, env);
  if (condition.kind === "boolean") return evaluate(run, condition.value ? expr.then : expr.otherwise, env);
  const [then, otherwise] = [guarded(run, condition, expr.then, env), guarded(run, run.t.not(condition), expr.otherwise, env)];
  return run.t.ite(env.quantified.length > 0 ? condition : run.simplify(condition), then, otherwise);
}

/** Evaluates an operand that is reached only under a condition. */
function guarded(run: Run, condition: Term, expr: Expr, env: Env): Term {
  return expr.kind === "variable" || expr.kind === "boolean" || expr.kind === "integer"
    ? evaluate(run, expr, env)
    : run.under(condition, () => evaluate(run, expr, env));
}

function evaluateDomainApplication(run: Run, expr: DomainApplication, env: Env): Term {
  const typeArgs = expr.typeArgs.map((each) => substituteType(each, env.types));
  run.vocabulary.domains.noteTypeArguments(typeArgs);
  return run.t.apply(
    run.vocabulary.domainFunction(expr.domain, expr.name, typeArgs, expr),
    ...expr.args.map((each) => evaluate(run, each, env)),
  );
}

/** A value of an enumeration is one of its constants. The axioms say so only of a value that is tested or taken apart. */
function assumeEnumerated(run: Run, type: Type, values: readonly Term[]): void {
  const { t } = run;
  const constructors = constructorsOf(run, type);
  if (constructors.length === 0 || constructors.some(({ parts }) => parts.length > 0)) return;
  for (const value of values) run.assume(t.any(constructors.map(({ symbol }) => t.eq(value, t.apply(symbol)))));
}

/** Each conjunct is evaluated under those before it. */
function evaluateConjunction(run: Run, parts: readonly Expr[], env: Env): Term {
  if (parts.length === 1) return evaluate(run, parts[0], env);
  const half = parts.length >> 1;
  const left = evaluateConjunction(run, parts.slice(0, half), env);
  return left === run.t.false
    ? left
    : run.t.and(
        left,
        run.under(left, () => evaluateConjunction(run, parts.slice(half), env)),
      );
}

function evaluateBinary(run: Run, expr: Binary, env: Env): Term {
  const { t } = run;
  const { operator } = expr;
  if (operator === "and") return evaluateConjunction(run, conjuncts(expr), env);
  const left = evaluate(run, expr.left, env);
  if (operator === "or") return left === t.true ? left : t.or(left, guarded(run, t.not(left), expr.right, env));
  if (operator === "implies") return left === t.false ? t.true : t.implies(left, guarded(run, left, expr.right, env));
  const right = evaluate(run, expr.right, env);
  const exact = operate(run, expr, operator, left, right, env);
  return expr.machine ? onMachine(run, expr, expr.machine, exact, [left, right], env) : exact;
}

function operate(
  run: Run,
  expr: Binary,
  operator: Exclude<BinaryOperator, "and" | "or" | "implies">,
  left: Term,
  right: Term,
  env: Env,
): Term {
  const { t } = run;
  const real = operator === "fraction" || (left.sort !== right.sort && (left.sort === Real || right.sort === Real));
  const [a, b] = real ? [t.toReal(left), t.toReal(right)] : [left, right];
  switch (operator) {
    case "eq":
    case "ne":
      if (a === b) keepForTriggers(run, a, env);
      if (env.quantified.length === 0) assumeEnumerated(run, substituteType(expr.left.type, env.types), [a, b]);
      return operator === "eq" ? run.theories.equal(a, b) : t.not(run.theories.equal(a, b));
    case "lt":
    case "le":
    case "add":
    case "sub":
    case "mul":
      return t[operator](a, b);
    case "gt":
      return t.lt(b, a);
    case "ge":
      return t.le(b, a);
    case "bitAnd":
    case "bitOr":
    case "bitXor":
    case "shiftLeft":
    case "shiftRight":
      return run.theories.bits[operator](a, b);
    case "div":
    case "mod":
    case "quotient":
    case "remainder":
    case "fraction": {
      const reason = because(
        "division.by.zero",
        expr.right,
        (shown) => `the divisor ${shown} might be zero.`,
        (shown) => `${shown} != 0`,
      );
      if (!expr.total && (expr.right.kind !== "integer" || expr.right.value === 0n))
        run.require(t.ne(right, right.sort === Int ? t.int(0) : t.zero), env.blame, reason);
      if (operator === "quotient" || operator === "remainder")
        return t[expr.machine?.least === 0n ? "euclidean" : "truncated"](operator === "quotient" ? "div" : "mod", a, b);
      return operator === "fraction" ? t.divide(a, b) : t.euclidean(operator, a, b);
    }
  }
}
