// Statements. An error in one is reported, and the others are still checked.
import { remember } from "../../../core/maps";
import { encoding, isHidden, type Origin, written } from "../../../core/origin";
import type { Span } from "../../../core/span";
import { attempt } from "../../../frontend/problems";
import { because, declare, HIDDEN, isTrue, truth } from "../../../ir/build";
import { type Block, type Expr, HERE, PRE, type Statement } from "../../../ir/tree";
import { VOID } from "../../../ir/types";
import { illTyped, unsupported } from "../problems";
import type * as syntax from "../syntax/tree";
import { NOW } from "./contracts";
import { checkStaticAssertion, declaration } from "./declarations";
import { conditionOf, valueAs, valueOf } from "./expressions";
import { checkReal } from "./ghosts";
import { loop } from "./loops";
import { type Body, type Label, nested, type Scope, type Target, textOf } from "./scope";
import { caseLabel, switchStatement } from "./switches";
import { operation } from "./values";

export type InBody = Scope & { readonly body: Body };

export const inner = (scope: InBody): InBody => ({ ...nested(scope), body: scope.body });
export const inLogic = (scope: Scope): Scope => ({ ...scope, logic: { moment: NOW } });
const shown = (scope: Scope, span: Span): Origin => written(textOf(scope, span).replace(/;$/, ""));

export function label(text: string, span: Span, origin: Origin = HIDDEN): Statement & { readonly kind: "label" } {
  return { kind: "label", name: { text, span }, invariants: [], span, origin };
}

export const goto = (text: string, span: Span, origin: Origin = HIDDEN): Statement => ({
  kind: "goto",
  label: { text, span },
  span,
  origin,
});
export const newTarget = ({ task }: Scope, hint: string): Target => ({ label: task.names.invent(hint), jumps: 0 });
export const landing = (target: Target, span: Span): Block => (target.jumps > 0 ? [label(target.label, span)] : []);

export function jump(target: Target, span: Span, origin?: Origin): Statement {
  target.jumps++;
  return goto(target.label, span, origin);
}

/** Its variables end where it does. */
export function scoped(body: Block, span: Span): Block {
  return body.some(({ kind }) => kind === "declare") ? [{ kind: "block", body, span }] : body;
}

export function statements(scope: InBody, list: readonly syntax.Statement[]): Block {
  const { temporaries } = scope.task;
  return list.flatMap((each) => {
    const outer = temporaries.length;
    const block = attempt(each.span, scope.body.report, () => statement(scope, each)) ?? [];
    return [...temporaries.splice(outer).map((variable) => declare(variable)), ...block];
  });
}

/** The body of a branch or a loop, which is a scope whether or not it has braces. */
export function substatement(scope: InBody, node: syntax.Statement): Block {
  return statements(inner(scope), node.kind === "block" ? node.body : [node]);
}

export function statement(scope: InBody, node: syntax.Statement): Block {
  const { span } = node;
  switch (node.kind) {
    case "declaration":
      return declaration(scope, node, scope.body.report);
    case "static-assert":
      checkStaticAssertion(scope, node);
      return [];
    case "expression":
      return effect(scope, node.value, span);
    case "block":
      return scoped(substatement(scope, node), span);
    case "empty":
      return [];
    case "if": {
      const condition = conditionOf(scope, node.condition);
      const [then, otherwise] = [node.then, node.otherwise].map((each) => (each ? substatement(scope, each) : []));
      return [{ kind: "if", condition, then, otherwise, span }];
    }
    case "while":
    case "do":
    case "for":
      return scoped(loop(inner(scope), node), span);
    case "switch":
      return switchStatement(scope, node);
    case "case":
    case "default":
      return [caseLabel(scope, node.kind === "case" ? node.value : undefined, span)];
    case "break":
    case "continue": {
      const target = node.kind === "break" ? scope.breakTo : scope.continueTo;
      if (!target) checkReal(scope, span, `\`${node.kind}\` out of itself`);
      const around = node.kind === "break" ? "a loop or a `switch`" : "a loop";
      return [jump(target ?? illTyped(span, `This \`${node.kind}\` is not inside ${around}.`), span, written(node.kind))];
    }
    case "return":
      return leave(scope, node.value, span);
    case "goto":
    case "label":
      return [labelled(scope, node)];
    case "assert": {
      const assertion = conditionOf(inLogic(scope), node.term);
      return [{ kind: node.mode === "admit" ? "assume" : "assert", assertion, span, origin: shown(scope, span) }];
    }
    case "ghost":
      return statements({ ...scope, isGhost: true, breakTo: undefined, continueTo: undefined, cases: undefined }, node.body);
    case "foreign":
      return unsupported(span, node.what);
  }
}

/** An expression whose value is not used. */
export function effect(scope: Scope, expression: syntax.Expression, span = expression.span): Block {
  if (expression.kind === "binary" && expression.operator === ",")
    return [expression.left, expression.right].flatMap((each) => effect(scope, each));
  if (expression.kind === "cast" && expression.type.kind === "basic" && expression.type.name === "void")
    return effect(scope, expression.operand, span);
  const origin = shown(scope, span);
  const steps = (value: Expr): Block => {
    if (value.kind === "let" && isHidden(value.variable)) return [...steps(value.value), ...steps(value.body)];
    if (value.kind === "update" && !value.previous)
      return [{ kind: "assign", target: value.target, value: value.value, span, origin }];
    if (value.kind === "asserting" && isTrue(value.body))
      return [
        {
          kind: "assert",
          assertion: value.assertion,
          span,
          origin,
          blame: { error: "call.precondition", lead: "Cannot make this call" },
        },
      ];
    const isIdle = value.kind === "integer" || (value.kind === "builtin" && value.operator === "arbitrary");
    return isIdle ? [] : [{ kind: "evaluate", value, span, origin }];
  };
  return steps(valueOf(scope, expression).expr);
}

export function neverReturns({ symbol }: Body, span: Span): Block {
  if (!symbol.noreturn) return [];
  const claim = because(truth(false, span), `${symbol.name} is declared not to return, but might.`);
  return [{ kind: "evaluate", value: operation("demand", VOID, span, [claim]), span, origin: HIDDEN }];
}

function leave(scope: InBody, value: syntax.Expression | undefined, span: Span): Block {
  const { body } = scope;
  if (!body.symbol.isGhost) checkReal(scope, span, "return");
  const step = { kind: "return", span, origin: shown(scope, span) } as const;
  if (value && body.result.kind !== "void")
    return [...neverReturns(body, span), { ...step, value: valueAs(scope, value, body.result) }];
  return [...(value ? effect(scope, value) : []), ...neverReturns(body, span), step];
}

function labelled(scope: InBody, { kind, name, span }: Extract<syntax.Statement, { kind: "goto" | "label" }>): Statement {
  const { body, task, level, isGhost } = scope;
  const known = remember(body.labels, name, (): Label => ({
    label: name === PRE || name === HERE ? task.names.invent(name) : name,
  }));
  if (kind === "goto") {
    checkReal(scope, span, "use `goto`");
    known.firstJump ??= span;
    return goto(known.label, span, written(`goto ${name}`));
  }
  if (known.isPlaced) illTyped(span, `The label ${name} stands twice in this function.`);
  [known.isPlaced, known.isGhost] = [true, isGhost];
  if (!/^(Pre|Old|Here|Post|Init|LoopEntry|LoopCurrent)$/.test(name))
    level.moments.set(name, { label: known.label, clock: task.clock });
  return label(known.label, span, isGhost ? encoding(name) : written(`${name}:`));
}

export function checkJumps({ labels, report }: Body): void {
  for (const [name, { firstJump, isPlaced, isGhost }] of labels) {
    if (!firstJump || (isPlaced && !isGhost)) continue;
    attempt(firstJump, report, () =>
      illTyped(firstJump, `There is no label ${name} in ${isGhost ? "the compiled code of " : ""}this function.`),
    );
  }
}
