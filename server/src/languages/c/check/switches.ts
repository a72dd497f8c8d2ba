// A `switch` becomes a chain of `if`s. These hold the cases themselves where none falls into the next, and otherwise jumps to them.
import type { Span } from "../../../core/span";
import { binary, declare, integer, use } from "../../../ir/build";
import type { Block, Expr, Statement } from "../../../ir/tree";
import { illTyped } from "../problems";
import type { Expression, Switch } from "../syntax/tree";
import { constantOf, valueOf } from "./expressions";
import { type Cases, type Scope, type Target, textOf } from "./scope";
import { goto, type InBody, jump, label, landing, newTarget, scoped, substatement } from "./statements";
import { promoted, wrapped } from "./types";
import { castInteger, integerTypeOf } from "./values";

interface Arm {
  /** `default` is undefined. */
  readonly values: (bigint | undefined)[];
  readonly body: Statement[];
  readonly span: Span;
}

export function caseLabel(scope: Scope, written: Expression | undefined, span: Span): Statement {
  const { cases, task } = scope;
  if (!cases) illTyped(span, `This \`${written ? "case" : "default"}\` is not inside a \`switch\`.`);
  const value = written && wrapped(constantOf(scope, written, "The value of a `case`"), cases.type.ir);
  if (cases.labels.has(value)) illTyped(written?.span ?? span, "This `switch` has that case already.");
  const statement = label(task.names.invent("case"), span);
  cases.labels.set(value, statement);
  return statement;
}

export function switchStatement(outer: InBody, node: Switch): Block {
  const { span } = node;
  const value = valueOf(outer, node.value);
  const type = promoted(integerTypeOf(value));
  const tested = castInteger(outer, value, type);
  const kept =
    value.expr.kind === "variable" ? undefined : outer.task.names.temporary(textOf(outer, tested.span), type.ir, tested.span);
  const subject = kept ? use(kept) : tested;
  const [breakTo, cases]: [Target, Cases] = [newTarget(outer, "end of switch"), { type, labels: new Map() }];
  const body = substatement({ ...outer, breakTo, cases }, node.body);

  const apart = separateArms(body, cases, breakTo);
  const arms =
    apart ??
    [...cases.labels].map(([each, { name, span: at }]): Arm => ({ values: [each], body: [goto(name.text, at)], span: at }));
  const otherwise: Block = arms.find(({ values }) => values.includes(undefined))?.body ?? (apart ? [] : [jump(breakTo, span)]);
  const chain = arms.reduceRight((rest, { values, body: then, span: at }): Block => {
    if (values.includes(undefined)) return rest;
    const tests = values.map((each): Expr => ({ ...binary("eq", subject, integer(each ?? 0n, at, type.ir)), span: at }));
    return [{ kind: "if", condition: tests.reduce((a, b) => binary("or", a, b)), then, otherwise: rest, span: at }];
  }, otherwise);
  return [...(kept ? [declare(kept, tested)] : []), ...chain, ...(apart ? [] : scoped(body, span)), ...landing(breakTo, span)];
}

/** Undefined unless each case stands at the top of the body, shares no variable with another, and ends in a jump or the body's end. */
function separateArms(body: Block, { labels }: Cases, exit: Target): Arm[] | undefined {
  const values = new Map<Statement, bigint | undefined>([...labels].map(([value, statement]) => [statement, value]));
  const arms: Arm[] = [];
  for (const statement of body) {
    const last = arms.at(-1);
    if (!values.has(statement)) {
      if (!last || statement.kind === "declare") return undefined;
      last.body.push(statement);
    } else if (last?.body.length === 0) last.values.push(values.get(statement));
    else if (last && !endsInJump(last.body)) return undefined;
    else arms.push({ values: [values.get(statement)], body: [], span: statement.span });
  }
  if (arms.flatMap((each) => each.values).length !== labels.size) return undefined;
  return arms.map((arm) => ({ ...arm, body: [...withoutBreak(arm.body, exit)] }));
}

function endsInJump(block: Block): boolean {
  const last = block.at(-1);
  return last?.kind === "block" ? endsInJump(last.body) : last?.kind === "goto" || last?.kind === "return";
}

function withoutBreak(block: Block, exit: Target): Block {
  const last = block.at(-1);
  if (last?.kind === "block") return block.with(-1, { ...last, body: withoutBreak(last.body, exit) });
  if (last?.kind !== "goto" || last.label.text !== exit.label) return block;
  exit.jumps--;
  return block.slice(0, -1);
}
