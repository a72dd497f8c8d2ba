// Resolves and types statements. Where they may stand is for the IR's pass `restrictions` to say.
import { written } from "../../core/origin";
import type { Span } from "../../core/span";
import { command, declare, use, wording } from "../../ir/build";
import { illTyped, unsupported } from "../../ir/problems";
import type { Block, Expr, Statement, Synchronisation } from "../../ir/tree";
import { BOOLEAN, spell } from "../../ir/types";
import type { Assignment, Binding, Command, Cut, Expression, Statement as Source } from "../syntax/tree";
import { checkAtomic, checkBarrier, checkExtract, checkFrame, checkInvariant, checkRegion } from "./blocks";
import { checkObject, checkThread } from "./builtins";
import { assignable, callsVoidMethod } from "./calls";
import { bind, type Code, expecting, nested, textOf } from "./context";
import { allowOnly, clauses } from "./contracts";
import { coerce } from "./conversions";
import { describeLabel } from "./descriptions";
import { check, checkAs, checkAssertion } from "./expressions";
import { checkLoop } from "./loops";
import { checkFolded } from "./resources";
import { resolveType } from "./types";

/** A statement with an error is reported and left out. */
export function checkStatements(code: Code, statements: readonly Source[]): Block {
  return statements.flatMap(
    (each) => code.work.unit(each.span, () => code.globals.checkStatement(code, each) ?? checkStatement(code, each)) ?? [],
  );
}

/** The body of something that has a scope of its own. */
export function checkBody(code: Code, body: Source | undefined): Block {
  return body ? checkStatements(nested(code, body.span), body.kind === "block" ? body.body : [body]) : [];
}

export function checkStatement(code: Code, node: Source): Statement | Block {
  const { span } = node;
  switch (node.kind) {
    case "block":
      return { kind: "block", body: checkBody(code, node), span };
    case "declaration":
      return checkDeclaration(code, node.binding, node.value, span);
    case "assignment":
      return checkAssignment(code, node);
    case "evaluation": {
      const value = check(code, node.value);
      if (value.type.kind === "resource") throw illTyped(span, "A resource is not a statement. Is `assert` or `fold` missing?");
      return { kind: "evaluate", value, span };
    }
    case "command":
      return checkCommand(code, node);
    case "cut":
      return checkCut(code, node);
    case "return": {
      const [{ result }, value] = [
        code.method,
        node.value && check(expecting(code, node.value, code.method.result?.type), node.value),
      ];
      if (result && !value) throw illTyped(span, `This must return a value of the type ${spell(result.type)}.`);
      if (!result && value) throw illTyped(value.span, "This method returns no value.");
      const returned = result && value && coerce(value, result.type);
      if (!node.then || !result || !returned) return { kind: "return", value: returned, span };
      return [
        { kind: "assign", target: use(result), value: returned, span, origin: written(`return ${textOf(code, returned.span)}`) },
        { kind: "block", body: checkBody({ ...code, result }, node.then), span: node.then.span },
        { kind: "return", span },
      ];
    }
    case "goto":
      code.method.jumps.push(node.label);
      return { kind: "goto", label: node.label, span };
    case "label": {
      const { name, contract } = node;
      if (name.text === "old" || name.text === "lhs") throw unsupported(name.span, `A label with the name ${name.text}`);
      if (code.method.scope.own(name.text).some(({ meaning }) => meaning.kind === "label"))
        throw illTyped(name.span, `The label ${name.text} is declared twice.`);
      allowOnly(code, contract, ["loop_invariant"], "a label");
      const invariants = clauses(code, contract, "loop_invariant");
      code.method.scope.declare(name, { kind: "label" }, describeLabel("label", name));
      code.labels.add(name.text);
      return { kind: "label", name, invariants, span };
    }
    case "package": {
      const [wand, body] = [checkAssertion(code, node.wand), checkBody(code, node.body)];
      return { kind: "package", wand: wandOf(wand), body, span };
    }
    case "if": {
      const choice = code.work.names.temporary("*", BOOLEAN, span);
      const test = node.condition ? check(code, node.condition) : use(choice);
      const [then, otherwise] = [checkBody(code, node.then), checkBody(code, node.otherwise)];
      return [
        ...(node.condition ? [] : [declare(choice)]),
        { kind: "if", condition: coerce(test, BOOLEAN), then, otherwise, span },
      ];
    }
    case "loop":
      return checkLoop(code, node);
    case "extract":
      return checkExtract(code, node.body, span);
    case "frame":
      return checkFrame(code, node, false);
    case "threads":
    case "parallel":
    case "sequential":
      return { kind: "par", region: checkRegion(code, node), shared: [], span };
    case "barrier":
      return checkBarrier(code, node);
    case "invariant":
      return checkInvariant(code, node);
    case "atomic":
      return checkAtomic(code, node);
    case "foreign":
      throw unsupported(span, node.what);
    default:
      throw unsupported(span, "This statement");
  }
}

/** The variable is declared even if its value has an error, so that its uses add none. */
function checkDeclaration(code: Code, binding: Binding, initial: Expression | undefined, span: Span): Statement {
  const type = resolveType(code, binding.type);
  const value = initial && code.work.unit(span, () => checkAs(code, initial, type));
  const variable = bind(code, binding, type);
  return { kind: "declare", variable, value, span, ...(value && { origin: written(textOf(code, span)) }) };
}

function checkAssignment(code: Code, { target, value, span }: Assignment): Statement {
  if (target.kind !== "name" && target.kind !== "member" && target.kind !== "index")
    code.work.fail(
      illTyped(target.span, `Cannot assign to ${textOf(code, target.span)}: it is not a variable, a field or an element.`)
        .diagnostic,
    );
  const place = check(code, target);
  const stored = checkAs(code, value, place.type);
  return { kind: "assign", target: assignable(code, place), value: stored, span, origin: written(textOf(code, span)) };
}

function wandOf(assertion: Expr): Expr {
  if (assertion.kind !== "wand") throw illTyped(assertion.span, "A magic wand, `A -* B`, is needed here.");
  return assertion;
}

const ON_LOCKS: readonly Synchronisation["action"][] = ["commit", "lock", "unlock", "wait", "notify"];

function checkCommand(code: Code, { keyword, operand, span }: Command): Statement | Block {
  switch (keyword) {
    case "assert":
    case "assume":
    case "inhale":
    case "exhale":
    case "refute":
      return { kind: keyword, assertion: checkAssertion({ ...code, mayInspect: true }, operand), span };
    case "fold":
    case "unfold": {
      const folded = checkFolded(code, operand);
      const words = wording(textOf(code, span), `${keyword}.failed`, `Cannot ${keyword} ${textOf(code, operand.span)}`);
      if (!folded.instance) return command("assert", folded.assertion, words);
      const step: Statement = { kind: keyword, instance: folded.instance, amount: folded.amount, span };
      return folded.guard ? { kind: "if", condition: folded.guard, then: [step], otherwise: [], span } : step;
    }
    case "apply":
      return { kind: "apply", wand: wandOf(checkAssertion(code, operand)), span };
    case "fork":
    case "join":
      return { kind: "synchronise", action: keyword, object: checkThread(code, operand), span };
    default: {
      const action = ON_LOCKS.find((each) => each === keyword);
      if (!action) throw unsupported(span, `\`${keyword}\``);
      return { kind: "synchronise", action, object: checkObject(code, operand), span };
    }
  }
}

/** `assert A by B so C;` */
function checkCut(outer: Code, { claim, body, span }: Cut): Statement {
  const code = { ...nested(outer, span), mustEnd: true };
  const assertion = checkAssertion({ ...code, mayInspect: true, opened: new Set(leadingQuantifiers(claim)) }, claim);
  // A step that calls a method states no fact of its own.
  const steps = body.map((step): Source =>
    step.kind === "command" && step.operand.kind === "call" && callsVoidMethod(code, step.operand)
      ? { kind: "evaluation", value: step.operand, span: step.span }
      : step,
  );
  return { kind: "cut", assertion, body: checkStatements(code, steps), span };
}

function leadingQuantifiers(node: Expression): Expression[] {
  if (node.kind === "quantifier" && (node.quantifier === "forall" || node.quantifier === "forall*"))
    return [node, ...leadingQuantifiers(node.body)];
  return node.kind === "binary" && node.operator === "==>" ? leadingQuantifiers(node.right) : [];
}
