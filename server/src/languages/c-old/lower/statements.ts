// Statements. Every jump is a core `goto`.
import type { Expr } from "../../../core/expressions";
import { remember } from "../../../core/maps";
import { written } from "../../../core/origin";
import type { Block } from "../../../core/program";
import type { Span } from "../../../core/span";
import { illTyped, unsupported } from "../problems";
import type { Expression, Named, Statement, Switch } from "../syntax/tree";
import { promoted } from "../types";
import { asInteger, binary, constantOf } from "./build";
import { checkCompatible, declareLocal, enumeratorValue } from "./declarations";
import { lowerCondition, lowerEffect, lowerValue } from "./expressions";
import { lowerFormula } from "./logic";
import { lowerLoop } from "./loops";
import { convert } from "./operators";
import { pointerOf, read, write } from "./places";
import { type Frame, inside, type Label, type Scope } from "./scope";

export function lowerBody(scope: Scope, frame: Frame): void {
  const { body = [], span } = frame.declaration;
  for (const each of body) lowerStatement({ ...scope, frame }, each);
  for (const [name, { use, placed }] of frame.labels)
    if (use && !placed) illTyped(use, `There is no label ${name} in this function.`);
  scope.code.land(frame.end, span);
}

export function lowerNested(scope: Scope, statements: readonly Statement[]): Block {
  return scope.code.block(() =>
    inside(scope, (inner) => {
      for (const each of statements) lowerStatement(inner, each);
    }),
  );
}

export function lowerStatement(scope: Scope, statement: Statement): void {
  const { code, frame } = scope;
  const { span } = statement;
  scope.unit.file.budget.spend(span);
  switch (statement.kind) {
    case "variable":
      return declareLocal(scope, statement);
    case "enumerator":
      return scope.names.bind(statement, enumeratorValue(scope, statement));
    case "expression":
      return lowerEffect(scope, statement.value, span);
    case "assert":
      return code.append([
        { kind: "assert", span, assertion: lowerFormula(scope, statement.value), origin: written(code.quote(span)) },
      ]);
    case "block":
      return code.append(lowerNested(scope, statement.body));
    case "sequence":
      return statement.body.forEach((each) => lowerStatement(scope, each));
    case "if": {
      const condition = lowerCondition(scope, statement.condition);
      const [then, otherwise] = [statement.then, statement.otherwise].map((each) => (each ? lowerNested(scope, [each]) : []));
      return code.append([{ kind: "if", span, condition, then, otherwise }]);
    }
    case "loop":
      return inside(scope, (inner) => lowerLoop(inner, statement));
    case "switch":
      return lowerSwitch(scope, statement);
    case "break":
      return code.jump(scope.exit ?? illTyped(span, "This `break` is not inside a loop or a `switch`."), span);
    case "continue":
      return code.jump(scope.next ?? illTyped(span, "This `continue` is not inside a loop."), span);
    case "return":
      return frame && lowerReturn(scope, frame, statement.value, span);
    case "goto":
    case "label":
      return frame && lowerLabel(scope, frame, statement);
  }
}

function lowerLabel(
  { code, names }: Scope,
  { labels }: Frame,
  { kind, label, span }: Extract<Statement, { label: string }>,
): void {
  const target = remember(labels, label, (): Label => code.target(label));
  if (kind === "goto") (target.offered ??= []).push(names.aliases);
  else target.needed = names.aliases;
  for (const offered of target.offered?.slice(kind === "goto" ? -1 : 0) ?? []) checkEntry(target.needed ?? [], offered, span);
  if (kind === "goto") {
    target.use ??= span;
    return code.jump(target, span);
  }
  if (target.placed) illTyped(span, `The label ${label} stands twice in this function.`);
  target.placed = true;
  code.emit({ kind: "label", span, name: target.name, invariants: [], origin: written(`${label}:`) });
}

function checkEntry(needed: readonly Named[], offered: readonly Named[], span: Span): void {
  const skipped = needed.find((each) => !offered.includes(each));
  if (skipped) unsupported(span, `a jump past the declaration of the pointer ${skipped.name}`, "Put braces around its scope.");
}

function lowerReturn(scope: Scope, { result, end, declaration, age }: Frame, value: Expression | undefined, span: Span): void {
  const { code } = scope;
  if (value && result?.type.kind === "integer")
    write(scope, result, asInteger(convert(scope, lowerValue(scope, value), result.type)), span, written(code.quote(span)));
  else if (value && declaration.type.result.kind === "pointer") {
    const pointer = pointerOf(scope, value);
    const { storage, indices } = pointer.place;
    const isOwn = storage.age > age && storage.type.kind === "pointer" && indices.length === 0;
    if (!isOwn || scope.unit.onStack.has(storage) || pointer.kind === "reference")
      unsupported(value.span, "returning a pointer to anything but a block that the function has allocated");
    checkCompatible(pointer, result?.type ?? declaration.type.result, value.span);
    if (result) code.resizings.set(write(scope, result, read(scope, pointer.place, span), span, written(code.quote(span))), 0);
  } else if (value) lowerEffect(scope, value);
  code.jump(end, span);
}

/** A chain of `if`s where no case falls into the next, and otherwise jumps. */
function lowerSwitch(outer: Scope, { value, cases, span }: Switch): void {
  const { code } = outer;
  const subject = lowerValue(outer, value);
  const type = promoted(subject.type);
  const seen = new Set<bigint | undefined>();
  const arms: { tests: Expr[]; isDefault: boolean; body: Block; span: Span }[] = [];
  const exit = code.target("end of switch");
  code.discard(subject.expr);
  inside({ ...outer, exit }, (scope) => {
    for (const each of cases) {
      checkEntry(scope.names.ownAliases, [], each.span);
      const label = each.value && asInteger(convert(scope, lowerValue(scope, each.value), type));
      const constant = label && (constantOf(label) ?? illTyped(label.span, "The value of a `case` must be a constant."));
      if (seen.has(constant)) illTyped(label?.span ?? each.span, "This `switch` has that case already.");
      seen.add(constant);
      const shared = arms.at(-1)?.body.length === 0 ? arms.pop() : undefined;
      const tests = [...(shared?.tests ?? []), ...(label ? [binary("eq", asInteger(subject), label, label.span)] : [])];
      const body = code.block(() => each.body.forEach((statement) => lowerStatement(scope, statement)));
      arms.push({ tests, isDefault: !label || shared?.isDefault === true, body, span: each.span });
    }
  });
  const fallsThrough = arms
    .slice(0, -1)
    .some(({ body }) => body.at(-1)?.kind !== "goto" || body.some(({ kind }) => kind === "declare"));
  const targets = arms.map(() => code.target("case"));
  const actions = arms.map(({ body, span: at }, place) => {
    if (fallsThrough) return code.block(() => code.jump(targets[place], at));
    const last = body.at(-1);
    if (last?.kind !== "goto" || last.label !== exit.name) return body;
    exit.jumps--;
    return body.slice(0, -1);
  });
  let chain =
    actions[arms.findIndex(({ isDefault }) => isDefault)] ?? (fallsThrough ? code.block(() => code.jump(exit, span)) : []);
  for (const [place, { tests, isDefault, span: at }] of [...arms.entries()].reverse())
    if (!isDefault)
      chain = [
        { kind: "if", span: at, condition: tests.reduce((a, b) => binary("or", a, b)), then: actions[place], otherwise: chain },
      ];
  code.append(chain);
  for (const [place, { body, span: at }] of fallsThrough ? arms.entries() : []) {
    code.land(targets[place], { ...at, end: at.start + 1 });
    code.append(body);
  }
  code.land(exit, span);
}
