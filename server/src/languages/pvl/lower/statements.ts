// Checks statements and gives their core form.
import type { Expr } from "../../../core/expressions";
import type { Statement } from "../../../core/program";
import type { Span } from "../../../core/span";
import { allStatements } from "../../../core/traversal";
import { BOOLEAN, INTEGER, spell, type Value } from "../check/types";
import { attempt, illTyped, inconsistent, unsupported } from "../problems";
import type { Assignment, Binding, Command, Expression, Statement as Source } from "../syntax/tree";
import { element } from "./arrays";
import { lowerAtomic, lowerBarrier, lowerInvariant } from "./barriers";
import { command, declare, use, wording } from "./build";
import { checkJumps, type Code, zone } from "./code";
import { allowOnly, clauses } from "./contracts";
import { lowerCut } from "./cuts";
import { coerce, inOrder, lower, lowerAs, lowerAssertion } from "./expressions";
import { lowerExtract, lowerFrame } from "./frames";
import { lowerLoop } from "./loops";
import { lowerRegion } from "./parallel";
import { rangeOf } from "./ranges";
import { predicateAccess } from "./resources";
import { freezing, invent, nested, quote, remember, resolve, visibleVariables } from "./scope";
import { store } from "./stores";
import { synchronise } from "./synchronisation";

/** A statement with an error is reported and left out. */
export function lowerAll(code: Code, statements: readonly Source[]): Statement[] {
  return statements.flatMap((each) => {
    const effects: Statement[] = [];
    const own = attempt(each.span, code.work.report, () => lowerStatement({ ...code, effects }, each));
    return own ? [...effects, ...own] : [];
  });
}

/** The body of something that has a scope of its own. */
export function lowerBody(code: Code, body: Source | undefined): Statement[] {
  return lowerAll({ ...nested(code), forks: [...code.forks] }, body?.kind === "block" ? body.body : body ? [body] : []);
}

/** A body that no jump enters or leaves. */
export function lowerApart(code: Code, description: string, body: Source | undefined): Statement[] {
  const inner = { ...code, zone: zone(description) };
  const lowered = lowerBody(inner, body);
  checkJumps(inner);
  return lowered;
}

function lowerStatement(code: Code, node: Source): Statement[] {
  const { span } = node;
  switch (node.kind) {
    case "block":
      return [{ kind: "block", body: lowerBody(code, node), span }];
    case "declaration":
      return lowerDeclaration(code, node.binding, node.value, span);
    case "assignment":
      return lowerAssignment(code, node);
    case "evaluation": {
      const { expr, type } = lower(code, node.value);
      if (type.kind === "resource") throw illTyped(span, "A resource is not a statement. Is `assert` or `fold` missing?");
      return type.kind === "void" || expr.kind === "variable" ? [] : remember(code, expr).statements;
    }
    case "command":
      return lowerCommand(code, node);
    case "cut":
      return [lowerCut(code, node)];
    case "return": {
      const { exit, description } = code.zone;
      if (!exit) throw inconsistent(span, `\`return\` cannot leave this ${description}.`);
      if (exit.result && !node.value) throw illTyped(span, `This must return a value of the type ${spell(exit.result.type)}.`);
      if (!exit.result && node.value) throw illTyped(node.value.span, "This method returns no value.");
      const stored =
        exit.result && node.value ? store(code, exit.result, lower(code, node.value), { span, title: quote(code, span) }) : [];
      return [...stored, { kind: "goto", label: exit.label, span, title: node.value ? "" : "return" }];
    }
    case "goto":
      code.zone.jumps.push(node.label);
      return [{ kind: "goto", label: node.label.text, span }];
    case "label": {
      const { text: name } = node.name;
      if (name === "old" || name === "lhs") throw unsupported(node.name.span, `A label with the name ${name}`);
      if (code.labels.has(name)) throw illTyped(node.name.span, `The label ${name} is declared twice.`);
      allowOnly(node.contract, ["loop_invariant"], "a label");
      const stated = clauses(code, node.contract, ["loop_invariant"]);
      code.labels.add(name);
      code.zone.labels.add(name);
      return [{ kind: "label", name, invariants: stated.length > 0 ? [...code.everywhere, ...stated] : [], span }];
    }
    case "package": {
      const wand = lowerWand(code, node.wand);
      const inner = {
        ...freezing(code, visibleVariables(code), "the proof of a wand changes nothing outside it."),
        team: undefined,
        isHypothetical: true,
      };
      const script = lowerApart(inner, "proof of a wand", node.body);
      const stray = allStatements(script).find(({ kind }) =>
        ["write", "new", "call", "while", "goto", "label", "isolated", "cut"].includes(kind),
      );
      if (stray) throw inconsistent(stray.span, "The proof of a wand may have only ghost statements, and no loop, jump or `by`.");
      return [{ kind: "package", wand, script, span }];
    }
    case "if": {
      const choice = invent(code, "*", BOOLEAN, span);
      const condition = node.condition ? lowerAs(code, node.condition, BOOLEAN) : use(choice);
      const [then, otherwise] = [lowerBody(code, node.then), lowerBody(code, node.otherwise)];
      return [...(node.condition ? [] : [declare(choice)]), { kind: "if", condition, then, otherwise, span }];
    }
    case "loop":
      return lowerLoop(code, node);
    case "extract":
      return lowerExtract(code, node.body, span);
    case "frame":
      return lowerFrame(code, node, false);
    case "threads":
    case "parallel":
    case "sequential":
      return lowerRegion(code, node);
    case "barrier":
      return lowerBarrier(code, node);
    case "invariant":
      return lowerInvariant(code, node);
    case "atomic":
      return lowerAtomic(code, node);
    case "foreign":
      throw unsupported(span, node.what);
  }
}

/** The variable is declared even if its value has an error, so that its uses add none. */
function lowerDeclaration(code: Code, { name, type: syntax }: Binding, written: Expression | undefined, span: Span): Statement[] {
  const type = resolve(code, syntax);
  const variable = { name: code.work.name(name.text), type: code.world.library.type(type), span: name.span };
  const value =
    written &&
    attempt(span, code.work.report, () => lower({ ...code, destination: { span: written.span, variable, type } }, written));
  const target = { expr: use(variable), type };
  code.locals.set(name.text, target);
  if (!value) return [{ kind: "declare", variable, span }, ...rangeOf(code, target).flatMap((each) => command("inhale", each))];
  if (value.expr.kind === "variable" && value.expr.name === variable.name) return [];
  return [declare(variable), ...store(code, target, value, { span, title: quote(code, span) })];
}

/** The object, or the array and the index, are evaluated before the value. */
function lowerAssignment(code: Code, { target, value, span }: Assignment): Statement[] {
  const done = (place: Value, source: Value) => store(code, place, source, { span, title: quote(code, span) });
  // Only these forms: a parameter gets its copy where its name is the target, and an inline call or a trigger would hide that.
  if (target.kind !== "name" && target.kind !== "member" && target.kind !== "index")
    throw illTyped(target.span, `Cannot assign to ${quote(code, target.span)}: it is not a variable, a field or an element.`);
  if (target.kind === "index") {
    const [array, index, source] = inOrder(code, [target.target, target.index, value]);
    if (array.type.kind !== "array") return done(lower(code, target), source);
    return done({ expr: element(code, array, coerce(code, index, INTEGER), target.span), type: array.type.args[0] }, source);
  }
  const place = lower(code, target);
  if (place.expr.kind !== "field" || target.kind === "name") return done(place, lower(code, value));
  const [receiver, source] = inOrder(code, [value], [{ ...place, expr: place.expr.receiver }]);
  return done({ ...place, expr: { ...place.expr, receiver: receiver.expr } }, source);
}

function lowerWand(code: Code, node: Expression): Extract<Expr, { kind: "wand" }> {
  const wand = lowerAssertion(code, node);
  if (wand.kind !== "wand") throw illTyped(node.span, "A magic wand, `A -* B`, is needed here.");
  return wand;
}

function lowerCommand(code: Code, node: Command): Statement[] {
  const { keyword, operand, span } = node;
  switch (keyword) {
    case "assert":
    case "assume":
    case "inhale":
    case "exhale":
    case "refute":
      return [{ kind: keyword, assertion: lowerAssertion({ ...code, mayInspect: true }, operand), span }];
    case "fold":
    case "unfold": {
      const { access, guard, assertion } = predicateAccess(code, operand);
      if (!access)
        return command(
          "assert",
          assertion,
          wording(quote(code, span), `${keyword}.failed`, `Cannot ${keyword} ${quote(code, operand.span)}`),
        );
      const step: Statement = { kind: keyword, access, span };
      return [guard ? { kind: "if", condition: guard, then: [step], otherwise: [], span } : step];
    }
    case "apply":
      return [{ kind: "apply", wand: lowerWand(code, operand), span }];
    default:
      return synchronise(code, node);
  }
}
