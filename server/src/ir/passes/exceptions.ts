// Exceptions become jumps, and a routine that may throw gets a further result: the exception, or null.
//
//   try { f(); } catch (e) { H }     ~>   t := f(); if (t != null) { e = t; goto catch }; goto end; catch: H; end:
//   try { B; return; } finally { F } ~>   B; way = 1; goto finally; way = 0; finally: F; if (way == 1) return
//
// The cleanup stands once, so that it is one place in the text for the editor and for a repair.
import { encoding } from "../../core/origin";
import type { Span } from "../../core/span";
import * as make from "../build";
import { assign, command, declare, equal, HIDDEN, integer, nonNull, nullOf, truth, use, wording } from "../build";
import { allStatements, mapBlocks, mentions } from "../traversal";
import type { Block, Expr, Name, Routine, Statement, Variable } from "../tree";
import { INT } from "../types";
import type { Work } from "../work";

type Try = Extract<Statement, { kind: "try" }>;
/** A way to leave a block early. */
type Exit = Extract<Statement, { kind: "throw" | "return" | "goto" }>;
/** What an exit becomes at some place. */
type Route = (exit: Exit) => Block;

const jump = (label: Name, span: Span): Statement => ({ kind: "goto", label, span, origin: HIDDEN });
const target = (name: Name): Statement => ({ kind: "label", name, invariants: [], span: name.span, origin: HIDDEN });
const when = (condition: Expr, then: Block): Statement => {
  return { kind: "if", condition, then, otherwise: [], span: condition.span, origin: HIDDEN };
};

export function lowerExceptions(routine: Routine, work: Work): Routine {
  const { thrown, body, nameSpan } = routine;
  if (!body) return routine;
  const leave: Route = (exit) => {
    if (exit.kind !== "throw") return [exit];
    const { value, span } = exit;
    const end: Statement = { kind: "return", span, origin: HIDDEN };
    if (thrown) return [assign(thrown, value), end];
    const why = "it is not caught, and no `throws` or `signals` clause allows it.";
    const refusal = make.because(truth(false, span), why, "exception.uncaught");
    return command("assert", refusal, wording(undefined, "throw.failed", "An exception might be thrown here"));
  };
  const start = thrown ? [assign(thrown, nullOf(thrown.type, nameSpan))] : [];
  return {
    ...routine,
    body: [...start, ...new Routing(work, routine.kind === "method" ? routine.result : undefined).block(body, leave)],
  };
}

class Routing {
  constructor(
    private readonly work: Work,
    private readonly result?: Variable,
  ) {}

  block(statements: Block, route: Route): Block {
    return statements.flatMap((each) => this.statement(each, route));
  }

  private statement(node: Statement, route: Route): Statement | Block {
    const { work } = this;
    const { span } = node;
    switch (node.kind) {
      case "return":
      case "goto":
        return route(node);
      case "throw": {
        const { statement, variable } = work.remember(node.value);
        const check = make.present(variable, work.quote(node.value.span));
        const words = wording(work.quote(span), "throw.failed", `Cannot throw ${work.quote(node.value.span)}`);
        return [statement, ...command("assert", check, words), ...route({ ...node, value: variable })];
      }
      case "invoke": {
        const { thrown } = work.routine(node.callee.routine);
        if (!thrown) return node;
        const raised = work.names.temporary(`the exception of ${work.quote(span)}`, thrown.type, span);
        const call = { ...node, targets: [...node.targets, use(raised)] };
        return [declare(raised), call, when(nonNull(use(raised)), route({ kind: "throw", value: use(raised), span }))];
      }
      case "try":
        return node.caught ? this.catching(node, node.caught, route) : this.finishing(node, route);
      default:
        return mapBlocks(node, (inner) => this.block(inner, route));
    }
  }

  private label(hint: string, span: Span): Name {
    return { text: this.work.names.invent(hint), span: { ...span, start: span.end - 1 } };
  }

  private catching({ body, after, span }: Try, caught: NonNullable<Try["caught"]>, outer: Route): Block {
    const [handler, end] = [this.label("catch", span), this.label("caught", span)];
    const raised: Exit[] = [];
    const tried = this.block(body, (exit) => {
      if (exit.kind !== "throw") return outer(exit);
      raised.push(exit);
      return [assign(caught, exit.value), jump(handler, exit.span)];
    });
    const guarded: Statement = { kind: "block", body: tried, span };
    if (raised.length === 0) return [guarded];
    return [guarded, jump(end, end.span), target(handler), { kind: "block", body: this.block(after, outer), span }, target(end)];
  }

  private finishing({ body, after, span }: Try, outer: Route): Block {
    const { names } = this.work;
    const [cleanup, way] = [this.label("finally", span), names.temporary("the way out", INT, span)];
    const inside = new Set(allStatements(body).flatMap((each) => (each.kind === "label" ? each.name.text : [])));
    const [saved, resumed] = [new Array<Statement>(), new Array<Statement>()];
    const tried = this.block(body, (exit) => {
      if (exit.kind === "goto" && inside.has(exit.label.text)) return [exit];
      const number = integer(resumed.length + 1, exit.span);
      const value = exit.kind === "goto" ? undefined : (exit.value ?? (this.result && use(this.result, exit.span)));
      // The cleanup may change what the value was computed from.
      const kept = value && names.temporary(this.work.quote(value.span), value.type, value.span);
      if (kept) saved.push(declare(kept));
      resumed.push(when(equal(use(way), number), outer(kept && exit.kind !== "goto" ? { ...exit, value: use(kept) } : exit)));
      const origin = exit.kind === "return" ? encoding(this.work.quote(exit.span)) : HIDDEN;
      return [
        ...(kept ? [{ ...assign(kept, value), span: exit.span, origin }] : []),
        assign(way, number),
        jump(cleanup, exit.span),
      ];
    });
    const [first, last] = [tried, this.block(after, outer)].map((each): Statement => ({ kind: "block", body: each, span }));
    if (resumed.length === 0) return [first, last];
    return [declare(way), ...saved, first, assign(way, integer(0, span)), target(cleanup), last, ...resumed];
  }
}

/** It comes after the passes that add postconditions, since those too hold only at a normal end. */
export function lowerSignals(routine: Routine): Routine {
  const { thrown, contract, yields } = routine;
  if (!thrown) return routine;
  const isNormal = (span: Span) => equal(use(thrown, span), nullOf(thrown.type, span));
  const ensures = contract.ensures.map((each) => (mentions(each, [thrown]) ? each : make.implies(isNormal(each.span), each)));
  return { ...routine, thrown: undefined, yields: [...yields, thrown], contract: { ...contract, ensures } };
}
