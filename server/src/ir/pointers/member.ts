// Takes one routine, lemma or axiom of a program with pointers through the passes to core. docs/lowering.md follows one.
import type { Diagnostic } from "../../core/diagnostics";
import type { Expr as CoreExpr } from "../../core/expressions";
import { remember } from "../../core/maps";
import { written } from "../../core/origin";
import type { Member } from "../../core/program";
import type { Span } from "../../core/span";
import { attempt } from "../../frontend/problems";
import { Encoder } from "../core/encode";
import { type Part, Theories } from "../core/theories";
import type { Observer } from "../member";
import { lowerIntegers } from "../passes/integers";
import { lowerJumps } from "../passes/jumps";
import { checkedSum, overRange } from "../passes/sums";
import { rebuildRoutine } from "../traversal";
import type { Global, Lemma, Routine } from "../tree";
import { BrokenDependency } from "../work";
import type { Context, Signature } from "./context";
import { lowerEffects } from "./effects";
import { expandDefinitions, inlineCalls } from "./expansion";
import { lowerForm } from "./forms";
import { checkInitialisation } from "./initialisation";
import { checkVariants, copyParameters } from "./locals";
import { asFunction, closed, lowerLogic } from "./logic";
import { checkOrder } from "./order";
import { checksIndex } from "./places";
import type { Regions } from "./regions";
import { checkRestricted, restrictGlobals } from "./restrict";
import { standsForPointers, Views } from "./views";

type Pass = readonly [name: string, run: (routine: Routine, context: Context) => Routine];

/** A body goes through these before it is inlined. */
const LOCAL: readonly Pass[] = [
  ["order", checkOrder],
  ["restrict", restrictGlobals],
  ["effects", lowerEffects],
  ["jumps", (routine, { work }) => lowerJumps(routine, work)],
];

const PASSES: readonly Pass[] = [
  ...LOCAL,
  ["inline", inlineAll],
  ["reach", checkRestricted],
  ["initialisation", checkInitialisation],
  ["definitions", expandDefinitions],
  ["variants", checkVariants],
  ["parameters", copyParameters],
  ["integers", (routine, { work }) => lowerIntegers(routine, work)],
];

const POINTERS = "pointers";
export const PASS_NAMES: readonly string[] = [...PASSES.map(([name]) => name), POINTERS];

function through(passes: readonly Pass[], routine: Routine, context: Context, observe?: Observer): Routine {
  context.work.enter(routine);
  return passes.reduce((tree, [name, run]) => {
    const next = run(tree, context);
    observe?.(name, next);
    return next;
  }, routine);
}

function inlineAll(routine: Routine, context: Context): Routine {
  const prepared = new Map<Routine, Routine>();
  const prepare = (callee: Routine): Routine =>
    remember(prepared, callee, () => {
      const own = through(LOCAL, callee, context);
      return callee.parameters.some(({ restricts }) => restricts)
        ? checkRestricted(inlineCalls(own, context, prepare), context)
        : own;
    });
  return inlineCalls(routine, context, prepare);
}

/** In which form a method is wanted. */
export interface Task {
  readonly name: string;
  readonly withViews: boolean;
  /** It is another form of a member that has the routine's own name. */
  readonly isTwin: boolean;
  /** Only its contract is looked at. */
  readonly isAbstract: boolean;
  /** Its body has an error, and is taken to do all that the contract does not forbid. */
  readonly isDamaged?: true;
}

export interface Lowered {
  readonly signature: Signature;
  readonly member?: Member;
  /** Of a lemma or an axiom. */
  readonly claim?: CoreExpr;
  /** The globals that it has found to need memory. */
  readonly spilled: readonly string[];
  readonly parts: readonly Part[];
  /** The names of the members that it names. */
  readonly wanted: readonly string[];
}

export interface Outcome {
  readonly lowered?: Lowered;
  readonly diagnostics: readonly Diagnostic[];
}

export const NO_CONDUCT = { allocates: false, frees: false, exits: false, isOpen: false, isOpaque: false, strays: false };

type Made = Omit<Lowered, "parts" | "wanted">;

function outcomeOf({ work }: Context, start: Span, span: Span, make: (encoder: Encoder) => Made | undefined): Outcome {
  const theories = new Theories(start);
  const encoder = new Encoder(work, theories);
  const { diagnostics } = work;
  try {
    const made = attempt(
      span,
      (each) => diagnostics.push(each),
      () => make(encoder),
    );
    return {
      diagnostics,
      lowered:
        made && diagnostics.length === 0 ? { ...made, parts: theories.parts(), wanted: [...encoder.callees.keys()] } : undefined,
    };
  } catch (error) {
    if (!(error instanceof BrokenDependency)) throw error;
    return { diagnostics };
  }
}

function withSums(routine: Routine, { work }: Context): Routine {
  return rebuildRoutine(routine, (expr) => {
    if (expr.kind !== "sum") return expr;
    return checksIndex(expr.term) ? checkedSum(work, expr) : overRange(work, expr);
  });
}

/** A constant with a known value may be in memory for one routine, and not for another. */
function spilledBy({ inMemory }: Regions, context: Context): string[] {
  return [...inMemory.values()].flatMap(({ variable: { name } }) => {
    const global = context.global(name);
    return global && !(global.variable.isConstant && global.value) ? name : [];
  });
}

export function lowerMethod(source: Routine, task: Task, context: Context, start: Span, observe?: Observer): Outcome {
  const { name, withViews, isTwin, isAbstract } = task;
  return outcomeOf(context, start, source.span, (encoder) => {
    const seen: Parameters<Observer>[] = [];
    const given = isAbstract ? { ...source, body: undefined, damaged: task.isDamaged ?? source.damaged } : source;
    const routine = through(PASSES, given, context, (...step) => seen.push(step));
    const views = withViews ? Views.of(routine, context) : undefined;
    if (withViews && !views) return undefined;
    const form = lowerForm(routine, context, views);
    if (views && !standsForPointers(views, form, context, isTwin)) return undefined;
    const whole = withSums(form.routine, context);
    for (const step of isTwin ? [] : [...seen, [POINTERS, whole] as const]) observe?.(step[0], step[1]);
    const marks = { infersInvariants: true, sequencesAreArrays: true, passing: form.passing } as const;
    const twin = isTwin && { provedAs: source.id, origin: written(source.name) };
    const member = encoder.member(whole, name);
    return {
      signature: { ...form.signature, name },
      member: member.kind === "method" ? { ...member, ...marks, ...twin } : member,
      spilled: [...spilledBy(form.regions, context), ...aliased(source, form.signature, context)],
    };
  });
}

/** The globals that a pointer from outside might lead to, while the routine uses both. */
function aliased({ isMain }: Routine, { inputs, outputs, conduct }: Omit<Signature, "name">, context: Context): string[] {
  const isGiven = ({ variable: { name, type }, value }: Global) =>
    !value && context.layout.hasPointers(type) && (context.isInMemory(name) || inputs.some(({ global }) => global === name));
  if (isMain && !conduct.isOpen && !context.globals().some(isGiven)) return [];
  const isWritten = (name: string) => isMain ?? outputs.some(({ variable }) => variable.name === name);
  const memories = inputs.map(({ variable }) => variable).filter(({ type }) => type.kind === "memory");
  return inputs.flatMap(({ variable, global }) => {
    const whole = global !== undefined && context.isExposed(global) ? context.global(global)?.variable : undefined;
    const overlaps = memories.some(
      ({ name, type }) =>
        whole && context.layout.overlap(whole.type, type.args[0]) && (isWritten(name) || isWritten(variable.name)),
    );
    return whole && overlaps ? whole.name : [];
  });
}

/** The solver sees no global of a logic function or a lemma but through memory, where its type needs no stating. */
export function lowerDefinition(source: Routine | Lemma, context: Context, start: Span, observe?: Observer): Outcome {
  return outcomeOf(context, start, source.span, (encoder) => {
    const { routine, inputs, regions } = lowerLogic(
      through(PASSES, "claim" in source ? asFunction(source) : source, context, observe),
      context,
    );
    const whole = withSums(routine, context);
    observe?.(POINTERS, whole);
    return {
      signature: { name: routine.id, inputs, outputs: [], views: [], apart: [], related: [], conduct: NO_CONDUCT },
      spilled: [...spilledBy(regions, context), ...inputs.flatMap(({ global }) => global ?? [])],
      ...("claim" in source ? { claim: encoder.expression(closed(whole)) } : { member: encoder.member(whole, routine.id) }),
    };
  });
}
