// What the proofs of a program take on trust. docs/soundness.md has the full list, with Krait's own parts.
import type { Decreases, FunctionDeclaration, Method, Program, Statement } from "./program";
import { NOWHERE } from "./repair";
import type { Span } from "./span";
import { allExpressions, allStatements, bodyExpressions, contractExpressions } from "./traversal";

export interface Trusted {
  readonly kind: "assumption" | "axiom" | "bodiless" | "termination" | "pair";
  /** The member or the domain that it lies in. */
  readonly owner: string;
  readonly span: Span;
  /** Of a termination that is not checked: why not. */
  readonly detail?: string;
}

type Routine = FunctionDeclaration | Method;

/** Statements that a front end adds for a construct of its own are part of that front end, and are not listed. */
export function trustedIn(program: Program): Trusted[] {
  const routines = [...program.functions, ...program.methods];
  const isRecursive = recursion(routines);
  const items: Trusted[] = [
    ...program.methods.flatMap(({ name, body = [] }) =>
      allStatements(body)
        .filter(isAssumption)
        .map(({ span }): Trusted => ({ kind: "assumption", owner: name, span })),
    ),
    ...program.domains.flatMap(({ name, axioms, functions }) =>
      [...axioms, ...functions.filter(({ unique, interpretation }) => unique || interpretation)].map(({ span }): Trusted => ({
        kind: "axiom",
        owner: name,
        span,
      })),
    ),
    ...routines.filter(({ body }) => !body).map(({ name, span }): Trusted => ({ kind: "bodiless", owner: name, span })),
    ...routines.flatMap((each) => uncheckedTermination(each, isRecursive)),
    ...[...routines, ...program.predicates].flatMap((member) =>
      allExpressions([...contractExpressions(member), ...bodyExpressions(member)])
        .filter(({ kind }) => kind === "inhaleExhale")
        .map(({ span }): Trusted => ({ kind: "pair", owner: member.name, span })),
    ),
  ];
  const written = items.filter(({ span }) => span.file !== NOWHERE && span.end > span.start);
  return [
    ...new Map(written.map((each) => [`${each.kind} ${each.span.start} ${each.span.end} ${each.span.file}`, each])).values(),
  ];
}

function isAssumption({ kind, title, blame, origin }: Statement): boolean {
  if (origin) return origin.kind === "written" && (kind === "assume" || kind === "inhale");
  return kind === "assume" ? title !== "" : kind === "inhale" && (title === undefined || blame?.error === "assume.failed");
}

function gapIn(clauses: readonly Decreases[]): string | undefined {
  if (clauses.length === 0) return "has no measure";
  if (clauses.some(({ kind }) => kind === "assumed")) return "is assumed to end";
  if (clauses.some(({ kind, condition }) => kind === "measure" && !condition)) return undefined;
  return clauses.some(({ kind }) => kind === "measure") ? "has a measure only under a condition" : "is declared not to end";
}

function uncheckedTermination(routine: Routine, isRecursive: (name: string) => boolean): Trusted[] {
  if (!routine.body) return [];
  const item = (what: string, gap: string | undefined, span: Span): Trusted[] =>
    gap === undefined ? [] : [{ kind: "termination", owner: routine.name, span, detail: `${what} ${gap}` }];
  const own = isRecursive(routine.name) ? item("the recursion", gapIn(routine.decreases), routine.nameSpan) : [];
  const passed = new Set<string>();
  const loops = allStatements(routine.kind === "method" ? routine.body : []).flatMap((each) => {
    if (each.kind === "label") passed.add(each.name);
    if (each.kind === "goto" && passed.has(each.label)) return item("a loop of jumps", gapIn([]), each.span);
    return each.kind === "while"
      ? item("a loop", gapIn(each.decreases), {
          ...each.span,
          end: Math.max(each.span.start + 1, Math.min(each.span.end, each.condition.span.end + 1)),
        })
      : [];
  });
  return [...own, ...loops];
}

function recursion(routines: readonly Routine[]): (name: string) => boolean {
  const calleesOf = (routine: Routine) =>
    routine.kind === "method"
      ? allStatements(routine.body ?? []).flatMap((each) => (each.kind === "call" ? [each.method] : []))
      : allExpressions(bodyExpressions(routine)).flatMap((each) => (each.kind === "application" ? [each.name] : []));
  const callees = new Map(routines.map((each) => [each.name, calleesOf(each)]));
  return (name) => {
    const reached = new Set(callees.get(name));
    for (const each of reached) for (const next of callees.get(each) ?? []) reached.add(next);
    return reached.has(name);
  };
}
