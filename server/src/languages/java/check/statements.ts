// The statements that Java has beside those of PVL, and those that mean something else in it.
import { encoding, written } from "../../../core/origin";
import { remember } from "../../../core/maps";
import type { Span } from "../../../core/span";
import * as make from "../../../ir/build";
import { binary, declare, HIDDEN, integer, use } from "../../../ir/build";
import { hasEffects } from "../../../ir/passes/effects";
import { illTyped, unsupported } from "../../../ir/problems";
import { allExpressions, assignedIn, expressionsIn } from "../../../ir/traversal";
import type { Block, Expr, Name, Statement } from "../../../ir/tree";
import { BOOLEAN, INT, same, spell } from "../../../ir/types";
import { assignable } from "../../../vercors/check/calls";
import { bind, type Code, nested, textOf, type Work } from "../../../vercors/check/context";
import { plain } from "../../../vercors/check/conversions";
import { check, checkAs } from "../../../vercors/check/expressions";
import { checkRepetition } from "../../../vercors/check/loops";
import { checked } from "../../../vercors/check/operators";
import { checkStatement, checkStatements } from "../../../vercors/check/statements";
import { resolveType } from "../../../vercors/check/types";
import type { Exit, Expression, ForEach, Statement as Source, Switch } from "../../../vercors/syntax/tree";
import { JAVA_INT } from "../primitives";
import { checkConstruct } from "./constructors";
import { checkThrow, checkTry } from "./exceptions";
import { compound, INDEX } from "./expressions";
import type { JavaGlobals } from "./globals";
import { checkSynchronized, synchronising } from "./threads";

const exits = new WeakMap<Work, Map<Exit, string>>();

function labelOf({ work }: Code, exit: Exit, span: Span): Name {
  return {
    text: remember(
      remember(exits, work, () => new Map<Exit, string>()),
      exit,
      () => work.names.invent(exit.hint),
    ),
    span,
  };
}

/** Of code that is run. */
export function checkJavaStatement(globals: JavaGlobals, code: Code, node: Source): Statement | Block | undefined {
  const { span } = node;
  switch (node.kind) {
    case "declaration":
      return checkLocal(code, node);
    case "assignment": {
      const { target: place, value } = node;
      if (value.kind !== "binary" || value.left !== place) return undefined;
      const target = assignable(code, check(code, place));
      return { kind: "assign", target, value: compound(globals, code, value, target), span, origin: written(textOf(code, span)) };
    }
    case "evaluation": {
      const value = check(code, node.value);
      return synchronising(globals, code, value) ?? { kind: "evaluate", value, span };
    }
    case "command": {
      if (node.keyword === "throw") return checkThrow(globals, code, node);
      const assertion = checkAs(code, node.operand, BOOLEAN);
      if (!hasEffects(assertion)) return { kind: "assert", assertion, span };
      throw unsupported(
        assertion.span,
        "An effect in an `assert`, which runs only if assertions are enabled,",
        "Make the method pure, or call it first.",
      );
    }
    case "leave":
      return {
        kind: "goto",
        label: labelOf(code, node.exit, span),
        span,
        origin: encoding(/^(break|continue)/.test(textOf(code, span)) ? textOf(code, span) : undefined),
      };
    case "exit":
      return { kind: "label", name: labelOf(code, node.exit, span), invariants: [], span, origin: HIDDEN };
    case "switch":
      return checkSwitch(globals, nested(code, span), node);
    case "forEach":
      return checkForEach(nested(code, span), node);
    case "try":
      return checkTry(globals, code, node);
    case "synchronized":
      return checkSynchronized(globals, code, node);
    case "construct":
      return checkConstruct(globals, code, node);
    default:
      return undefined;
  }
}

/** No code can read a variable before it is assigned. To a specification it is zero until then, as in VerCors. */
function checkLocal(code: Code, node: Extract<Source, { kind: "declaration" }>): Statement | Block {
  const { binding, value, span } = node;
  if (binding.type.name === "var" && value) {
    const initial = plain(check(code, value));
    return checkStatement(code, {
      ...node,
      binding: { ...binding, type: { ...binding.type, meant: initial.type } },
      value: checked(initial),
    });
  }
  if (!value) {
    const variable = bind(code, binding, resolveType(code, binding.type));
    return declare(variable, make.defaultOf(variable.type, span));
  }
  const statement = checkStatement(code, node);
  // In Java that name already means the new variable.
  const isOwnName = (each: Expr) =>
    each.kind === "field" && each.span.end - each.span.start === each.field.length && each.field === binding.name.text;
  const early = expressionsIn([statement].flat()).find(isOwnName);
  if (early) throw unsupported(early.span, "A variable in its own initial value");
  return statement;
}

function checkSwitch(globals: JavaGlobals, code: Code, { subject: source, cases, span }: Switch): Statement {
  const value = plain(check(code, source));
  const { type } = value;
  const [kept, home] = [code.work.names.temporary(textOf(code, source.span), type, source.span), globals.homeOf(type)];
  const isString = same(type, globals.stub("String").type);
  if (type.kind !== "int" && !isString && home?.owner.kind !== "enum")
    throw illTyped(source.span, `\`switch\` cannot be applied to ${spell(type)}.`);
  const test = (label: Expression): Expr => {
    const constant = check(home?.owner.kind === "enum" ? { ...code, scope: home.members } : code, label);
    if (
      hasEffects(constant) ||
      allExpressions([constant]).some(({ kind }) => kind === "variable" || kind === "field") ||
      constant.type.kind !== type.kind
    )
      throw illTyped(label.span, `A constant of the type ${spell(type)} is needed here.`);
    const sides = [use(kept, label.span), constant].map((each) =>
      isString ? globals.applyStub("String.data", [each], label.span) : each,
    );
    return make.equal(sides[0], sides[1]);
  };
  const names = [...cases, { span }].map((each): Name => ({ text: code.work.names.invent("case"), span: each.span }));
  const jump = (label: Name): Statement => ({ kind: "goto", label, span: label.span, origin: HIDDEN });
  const tests = cases.flatMap(({ labels, span: place }, i) =>
    labels.flatMap((each): Statement[] =>
      each === "default" ? [] : [{ kind: "if", condition: test(each), then: [jump(names[i])], otherwise: [], span: place }],
    ),
  );
  const present =
    type.kind === "int"
      ? []
      : make.command(
          "assert",
          make.present(use(kept), textOf(code, source.span)),
          make.wording(undefined, "switch.failed", "Cannot switch"),
        );
  const arms = cases.flatMap(({ body, span: place }, i): Block => [
    { kind: "label", name: names[i], invariants: [], span: place, origin: written(textOf(code, place)) },
    ...checkStatements(code, body),
  ]);
  const otherwise = names.at(cases.findIndex(({ labels }) => labels.includes("default"))) ?? names[cases.length];
  const end: Statement = { kind: "label", name: names[cases.length], invariants: [], span, origin: HIDDEN };
  return { kind: "block", body: [declare(kept, value), ...present, ...tests, jump(otherwise), ...arms, end], span };
}

function checkForEach(code: Code, { binding, array: source, loop, span }: ForEach): Statement {
  const [value, place] = [check(code, source), source.span];
  if (value.type.kind !== "array") throw unsupported(place, "A `for` over anything but an array");
  const kept = value.kind === "variable" ? undefined : code.work.names.temporary(textOf(code, place), value.type, place);
  const array = kept ? use(kept) : value;
  const size = make.builtin("length", JAVA_INT, array);
  const index = bind(code, { type: binding.type, name: { kind: "name", text: INDEX, span: place } }, JAVA_INT);
  const element: Expr = { kind: "element", array, index: use(index), type: value.type.args[0], span: place };
  const bounds = make.and(place, [binary("le", integer(0, place), use(index)), binary("le", use(index), size)]);
  const { loop: repeated } = checkRepetition(code, {
    ...loop,
    contract: {
      ...loop.contract,
      clauses: [{ keyword: "loop_invariant", assertion: checked(bounds), span: place }, ...loop.contract.clauses],
    },
    condition: checked(binary("lt", use(index), size)),
    remaining: checked(binary("sub", size, use(index))),
    body: {
      kind: "block",
      body: [{ kind: "declaration", binding, value: checked(element), span: binding.name.span }, loop.body],
      span: loop.body.span,
    },
  });
  const stored = expressionsIn(repeated.body).flatMap((each) =>
    each.kind === "builtin" && each.operator === "store" ? each.args[0] : [],
  );
  if (
    [...assignedIn(repeated.body), ...stored].some(
      (each) => each.kind === "variable" && array.kind === "variable" && each.name === array.name,
    )
  )
    throw unsupported(place, "A `for` whose body assigns to the variable that it runs over");
  const step = make.assign(index, { ...binary("add", use(index), integer(1, place)), type: INT });
  const present = make.command(
    "assert",
    make.present(array, textOf(code, place)),
    make.wording(undefined, "while.failed", "Cannot run over the array"),
  );
  const start = [...(kept ? [declare(kept, value)] : []), ...present, declare(index, integer(0, place))];
  return { kind: "block", body: [...start, { ...repeated, body: [...repeated.body, step] }], span };
}
