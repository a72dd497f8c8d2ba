// Takes a program through the passes to core, member by member, and leaves out the members that use something with an error.
import { CallGraph } from "../core/call-graph";
import type { Diagnostic } from "../core/diagnostics";
import type { Expr as CoreExpr } from "../core/expressions";
import { append, remember } from "../core/maps";
import type { Member, Program as CoreProgram } from "../core/program";
import type { Span } from "../core/span";
import { identityOf, type Move, movesBetween, Shift } from "../trees/moved";
import { declareSums } from "../trees/sums";
import { allExpressions, allStatements, bodyExpressions, contractExpressions } from "../core/traversal";
import type { MemberOutline } from "../frontend/language";
import { MAX_TOTAL_EXPANSION } from "../frontend/problems";
import { checkRecursion } from "../frontend/recursion";
import { mergeParts } from "./core/theories";
import { Declarations } from "./declarations";
import { adtKey, lowerAdt, lowerRoutine, type Observer, type Setting, type Unit } from "./member";
import { unsupported } from "./problems";
import type { Callee, Program, Routine } from "./tree";
import { isFraction, substituteType, type Type } from "./types";

export interface LoweredProgram {
  readonly program: CoreProgram;
  readonly members: readonly MemberOutline[];
  readonly diagnostics: readonly Diagnostic[];
}

export interface Request {
  readonly program: Program;
  /** By file. */
  readonly texts: ReadonlyMap<string, string>;
  /** The place of all that is Krait's own. */
  readonly start: Span;
  /** False for a routine of the library, which is lowered only if it is used. */
  readonly needsProof: (routine: Routine) => boolean;
  readonly observe?: Observer;
}

interface Kept {
  /** As it was lowered, from these routines. */
  readonly first: Unit;
  readonly sources: readonly (readonly [id: string, routine: Routine | undefined])[];
  /** The unit at its latest place, and how far each of the routines had moved by then. */
  latest: { readonly unit: Unit; readonly distances: string };
}

/** A generic member that calls itself at ever larger types would never run out of instances. */
const MAX_INSTANCES = 2000;
/** Enough to add up the literal sequences of examples and tests. */
const SUM_DEPTH = 12;

/**
 * Of the successive versions of one program. A member is lowered again only if its routine, or one that it looked at, has changed
 * in more than its place, or if a class has changed.
 */
export class Lowering {
  private kept = new WeakMap<object, Map<string, Kept>>();
  private outline = "";

  lower({ program, texts, start, needsProof, observe }: Request): LoweredProgram {
    const declarations = new Declarations(program);
    const outline = declarations.outline();
    if (outline !== this.outline && program.routines.length > 0) [this.kept, this.outline] = [new WeakMap(), outline];
    const setting: Setting = { declarations, texts, start, observe, expanded: 0 };
    const [units, outlines, diagnostics] = [new Array<Unit>(), new Array<MemberOutline>(), new Array<Diagnostic>()];
    /** By name. One that is undefined has an error. */
    const lowered = new Map<string, Member | undefined>();
    const unproved: MemberOutline[] = [];
    const roots = program.routines.filter((each) => needsProof(each) && each.owner?.kind !== "adt");
    // A map's iterator also visits what is added on the way.
    const wanted = new Map<string, Callee | Type>([
      ...roots.map(({ id, typeParameters }) => [id, { routine: id, typeArgs: typeParameters }] as const),
      ...program.adts.map(({ type }) => [adtKey(type), type] as const),
    ]);
    const limit = wanted.size + MAX_INSTANCES;
    let lacksAxioms = false;

    for (const [name, item] of wanted) {
      const routine = "routine" in item ? declarations.routines.get(item.routine) : undefined;
      if (units.length > limit) {
        const what = `A program with more than ${MAX_INSTANCES} instances of generic declarations`;
        diagnostics.push(unsupported(routine?.nameSpan ?? start, what).diagnostic);
        lacksAxioms = true;
        break;
      }
      let unit: Unit;
      if (routine && "routine" in item) {
        const isProved =
          (name === routine.id && needsProof(routine)) ||
          (needsOwnProof(routine, item.typeArgs) && (!program.isManaged || needsProof(routine)));
        unit = this.unit(setting, routine, item.typeArgs, name, isProved);
        if (!routine.inline) lowered.set(name, unit.member);
        if (!routine.inline) (isProved ? outlines : unproved).push(outlineOf(routine, name, unit.isSound));
      } else if ("kind" in item) {
        unit = lowerAdt(setting, item);
        lacksAxioms ||= !unit.isSound;
      } else continue;
      units.push(unit);
      setting.expanded += unit.nodes;
      for (const [key, each] of unit.wanted) if (!wanted.has(key)) wanted.set(key, each);
    }

    const functions = [...lowered.values()].filter((each) => each?.kind === "function");
    // `f<T>` may apply `f<int>`, which is no recursion to its own proof. So each instance answers for the recursion that it is part of.
    const calls = new CallGraph(functions);
    outlines.push(...unproved.filter(({ name }) => calls.recursive(name, name)));
    for (const [name, errors] of checkRecursion(functions)) {
      diagnostics.push(...errors.map((each) => ({ ...each, message: each.message.replace("`result`", "`\\result`") })));
      lowered.set(name, undefined);
    }
    const members = usable(lowered);
    const parts = [...mergeParts(units.flatMap((each) => each.parts)), ...members.values()];
    const isWhole = (name: string) => members.has(name) && members.get(name) === lowered.get(name) && !lacksAxioms;
    return {
      diagnostics: [...units.flatMap((each) => each.diagnostics), ...diagnostics],
      members: outlines.map((each) => ({ ...each, valid: each.valid && isWhole(each.name) })),
      program: declareSums(
        {
          domains: parts.filter((each) => each.kind === "domain"),
          fields: parts.filter((each) => each.kind === "field"),
          predicates: parts.filter((each) => each.kind === "predicate"),
          functions: parts.filter((each) => each.kind === "function"),
          methods: parts.filter((each) => each.kind === "method"),
        },
        SUM_DEPTH,
      ),
    };
  }

  private unit(setting: Setting, routine: Routine, typeArgs: readonly Type[], name: string, isProved: boolean): Unit {
    const instances = remember(this.kept, identityOf(routine), () => new Map<string, Kept>());
    const known = setting.observe ? undefined : instances.get(name);
    const moves = known && movesOf(known, setting.declarations);
    const distances = (all: readonly Move[]) => (all.some(({ by }) => by !== 0) ? all.map(({ by }) => by).join() : "");
    if (moves && known.first.isSound && setting.expanded + known.first.nodes <= MAX_TOTAL_EXPANSION) {
      const { first } = known;
      if (distances(moves) !== known.latest.distances)
        known.latest = {
          unit: { ...first, member: first.member && new Shift(moves).lazily(first.member) },
          distances: distances(moves),
        };
      return known.latest.unit;
    }
    const unit = lowerRoutine(setting, isProved ? routine : { ...routine, body: undefined }, typeArgs, name);
    instances.set(name, { first: unit, sources: [[routine.id, routine], ...unit.consulted], latest: { unit, distances: "" } });
    return unit;
  }
}

/** Undefined if one of the routines has changed. */
function movesOf({ sources }: Kept, { routines }: Declarations): Move[] | undefined {
  const moves: Move[] = [];
  for (const [id, before] of sources) {
    const now = routines.get(id);
    if ((before && identityOf(before)) !== (now && identityOf(now))) return undefined;
    if (before && now) moves.push(...movesBetween(before, now));
  }
  return moves;
}

/**
 * A generic member is verified once, with types of which nothing is known. Its instances need no proof, with two exceptions. Calls
 * between instances could hide a recursion from the proof of termination, and a result that is a frac has a range, of which the
 * generic proof knew nothing.
 */
function needsOwnProof({ decreases, result, yields, typeParameters }: Routine, typeArgs: readonly Type[]): boolean {
  const results = result ? [result, ...yields] : yields;
  return decreases.length > 0 || results.some(({ type }) => isFraction(substituteType(type, typeParameters, typeArgs)));
}

export function outlineOf(
  { kind, span, nameSpan }: Pick<Routine, "kind" | "span" | "nameSpan">,
  name: string,
  valid: boolean,
): MemberOutline {
  return { name, kind: kind === "constructor" ? "method" : kind, span, nameSpan, valid };
}

function namesIn(exprs: readonly CoreExpr[]): string[] {
  return allExpressions(exprs).flatMap((each) =>
    each.kind === "application" ? [each.name] : each.kind === "predicate" ? [each.predicate] : [],
  );
}

/** A method whose body uses something broken keeps its contract. */
export function usable(lowered: ReadonlyMap<string, Member | undefined>): Map<string, Member> {
  const members = new Map([...lowered].flatMap(([name, member]) => (member ? [[name, member] as const] : [])));
  const isBroken = (name: string) => lowered.has(name) && !members.has(name);
  const broken = new Set([...lowered.keys()].filter(isBroken));
  const users = new Map<string, string[]>();
  for (const [name, member] of broken.size > 0 ? members : []) {
    const exposed = [...contractExpressions(member), ...(member.kind === "method" ? [] : bodyExpressions(member))];
    for (const used of namesIn(exposed)) append(users, used, name);
  }
  for (const name of broken) {
    members.delete(name);
    for (const user of users.get(name) ?? []) broken.add(user);
  }
  for (const [name, member] of members) {
    if (member.kind !== "method" || members.size === lowered.size) continue;
    const calls = allStatements(member.body ?? []).flatMap((each) => (each.kind === "call" ? [each.method] : []));
    if ([...calls, ...namesIn(bodyExpressions(member))].some(isBroken)) members.set(name, { ...member, body: undefined });
  }
  return members;
}
