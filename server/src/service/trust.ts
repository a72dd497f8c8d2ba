// What the proofs of a program take on the user's word. docs/soundness.md has the full list, with Krait's own parts.
import { CallGraph } from "../core/call-graph";
import type { Expr } from "../core/expressions";
import { isWritten, spelled } from "../core/origin";
import type { Decreases, Domain, FunctionDeclaration, Member, Method, Program, Statement } from "../core/program";
import { NOWHERE, type Span } from "../core/span";
import { allExpressions, allStatements, bodyExpressions, contractExpressions } from "../core/traversal";
import type { TrustCounts } from "../protocol";
import { positionless } from "../trees/moved";

export interface Trusted {
  readonly kind: keyof TrustCounts;
  /** The member or the domain that it lies in. */
  readonly owner: string;
  readonly span: Span;
  /** Of a termination that is not checked: why not. */
  readonly detail?: string;
}

type Routine = FunctionDeclaration | Method;

/** What a front end or the library adds for a construct of its own is part of Krait, and is not listed. */
export function trustedIn({ domains, predicates, functions, methods }: Program): Trusted[] {
  const routines = [...functions, ...methods].filter(isWritten);
  const of = (kind: Trusted["kind"], owner: string, places: readonly { readonly span: Span }[]) =>
    places.map(({ span }): Trusted => ({ kind, owner, span }));
  // An instance of a generic method has no body of its own, and rests on the proof of the generic one.
  const placeOf = ({ span }: Routine) => `${span.start} ${span.file}`;
  const withBody = new Set(routines.filter(hasBody).map(placeOf));
  return distinct([
    ...methods.filter(trustsAnything).flatMap((each) => of("assumption", each.name, assumptionsIn(each))),
    ...domains.flatMap((each) => of("axiom", spelled(each), axiomsOf(each))),
    ...routines.flatMap((each) => of("bodiless", each.name, withBody.has(placeOf(each)) ? [] : [each])),
    ...routines
      .filter(trustsAnything)
      .flatMap((each) => of("termination", each.name, assumedEndsIn(each)))
      .map((item) => ({ ...item, detail: "it is assumed to end" })),
    ...[...routines, ...predicates].filter(trustsAnything).flatMap((each) => of("pair", each.name, pairsIn(each))),
  ]);
}

const hasBody = positionless(({ body }: Routine) => body !== undefined);
const trustsAnything = positionless((member: Member) =>
  [assumptionsIn, assumedEndsIn, pairsIn].some((each) => each(member).length > 0),
);

function assumptionsIn(member: Member): Statement[] {
  return member.kind === "method" ? allStatements(member.body ?? []).filter(isAssumption) : [];
}

function assumedEndsIn(member: Member): Decreases[] {
  const owners = member.kind === "predicate" ? [] : [member, ...loopsOf(member)];
  return owners.flatMap(({ decreases }) => decreases.filter(({ kind }) => kind === "assumed"));
}

function pairsIn(member: Member): Expr[] {
  const parts = allExpressions([...contractExpressions(member), ...bodyExpressions(member)]);
  return parts.filter((each) => each.kind === "inhaleExhale" && isWritten(each));
}

/** Undefined if there is nothing. */
export function countsOf(items: readonly Trusted[]): TrustCounts | undefined {
  if (items.length === 0) return undefined;
  const counts: { -readonly [Kind in keyof TrustCounts]: TrustCounts[Kind] } = {};
  for (const { kind } of items) counts[kind] = (counts[kind] ?? 0) + 1;
  return counts;
}

/** The recursions and loops of methods that promise no end, and the recursions of the functions that are `assumed` to have one. */
export function openEnded(program: Program, assumed: (name: string) => boolean): Trusted[] {
  const routines = [...program.functions.filter(({ name }) => assumed(name)), ...program.methods].filter(({ body }) => body);
  const calls = new CallGraph([...program.functions, ...program.methods]);
  return distinct(
    routines.flatMap((routine) => {
      const item = (what: string, clauses: readonly Decreases[], span: Span): Trusted[] => {
        const gap = gapIn(clauses);
        return gap ? [{ kind: "termination", owner: routine.name, span, detail: `${what} ${gap}` }] : [];
      };
      const passed = new Set<string>();
      const loops = allStatements(routine.kind === "method" ? (routine.body ?? []) : []).flatMap((each) => {
        if (each.kind === "label") passed.add(each.name);
        if (each.kind === "goto" && passed.has(each.label)) return item("a loop of jumps", [], each.span);
        if (each.kind !== "while") return [];
        const end = Math.max(each.span.start + 1, Math.min(each.span.end, each.condition.span.end + 1));
        return item("a loop", each.decreases, { ...each.span, end });
      });
      const isRecursive = calls.recursive(routine.name, routine.name);
      return [...(isRecursive ? item("the recursion", routine.decreases, routine.nameSpan) : []), ...loops];
    }),
  );
}

/** Text that is lowered several times, as a macro or a generic is, counts once. */
function distinct(items: readonly Trusted[]): Trusted[] {
  const placed = items.filter(({ span }) => span.file !== NOWHERE && span.end > span.start);
  return [
    ...new Map(placed.map((each) => [`${each.kind} ${each.span.start} ${each.span.end} ${each.span.file}`, each])).values(),
  ];
}

function isAssumption(statement: Statement): boolean {
  return isWritten(statement) && ["assume", "inhale", "havoc"].includes(statement.kind);
}

/** An algebraic data type's own axioms only define it. */
function axiomsOf(domain: Domain): readonly { readonly span: Span }[] {
  const { axioms, functions } = domain;
  if (!isWritten(domain) || functions.some(({ constructs }) => constructs)) return [];
  return [...axioms, ...functions.filter(({ unique, interpretation }) => unique || interpretation)].filter(isWritten);
}

function loopsOf(routine: Routine) {
  return allStatements(routine.kind === "method" ? (routine.body ?? []) : []).filter((each) => each.kind === "while");
}

function gapIn(clauses: readonly Decreases[]): string | undefined {
  if (clauses.length === 0) return "has no measure";
  if (clauses.some(({ kind, condition }) => kind !== "never" && !condition)) return undefined;
  return clauses.some(({ kind }) => kind !== "never") ? "has a measure only under a condition" : "is declared not to end";
}
