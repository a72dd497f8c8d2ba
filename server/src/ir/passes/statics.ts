// A static final field is zero until its initialiser has ended, so no code that runs before then may read it. That includes the
// initialisers of the other classes that such code is the first to use. This pass changes nothing.
import { inconsistent } from "../problems";
import { allExpressions, allStatements, computedBy } from "../traversal";
import type { Block, Expr, FieldAccess, Routine } from "../tree";
import type { Type } from "../types";
import type { Work } from "../work";

const codeIn = (block: Block): Expr[] => allStatements(block).flatMap(computedBy);
const codeOf = ({ body = [], definition }: Routine): Expr[] => [...codeIn(body), ...(definition ? [definition] : [])];
const withAncestors = (type: Type): string[] => [type.name, ...(type.ancestry?.parents ?? []).flatMap(withAncestors)];

/** Each statement of the routine is one initialiser, in the order of the text. */
export function checkStatics(routine: Routine, work: Work): Routine {
  const { initialisesClass, owner, body = [] } = routine;
  if (!initialisesClass || !owner) return routine;
  for (const initialiser of body) {
    const { span } = initialiser;
    const later = work.classOf(owner).fields.filter((each) => each.isStatic && each.isFinal && each.span.start >= span.start);
    const own = codeIn([initialiser]);
    // The first use of a subclass runs this before that class's own initialisers.
    const isUnassigned = ({ owner: home, field, isStatic, isFinal }: FieldAccess) =>
      home.name === owner.name
        ? later.some(({ name }) => name === field)
        : isStatic && isFinal && withAncestors(home).includes(owner.name);
    const early = allExpressions([...own, ...routinesRunBy(work, own, [], [owner]).flatMap(codeOf)]).find(
      (each) => each.kind === "field" && isUnassigned(each),
    );
    if (early?.kind === "field")
      work.report(inconsistent(span, `This might read the final field ${early.field} before it is assigned.`));
  }
  return routine;
}

/** All that the expressions and the callees may run, with the initialisers of the classes that they use, unless those have `started`. */
export function routinesRunBy(
  work: Work,
  roots: readonly Expr[],
  callees: readonly string[],
  started: readonly Type[],
): Routine[] {
  const initialisers = work.declarations.initialisers.filter(({ owner }) => !started.some(({ name }) => name === owner?.name));
  const reached = new Set(callees);
  const initialise = (type: Type | undefined): void => {
    for (const { id, owner } of initialisers) if (type && owner && withAncestors(type).includes(owner.name)) reached.add(id);
  };
  const visit = (code: readonly Expr[]): void => {
    for (const expr of allExpressions(code)) {
      if ("callee" in expr) reached.add(expr.callee.routine);
      initialise(expr.kind === "field" && expr.isStatic ? expr.owner : expr.kind === "new" ? expr.type : undefined);
    }
  };
  visit(roots);
  // A set's iterator also visits what is added on the way.
  for (const id of reached) {
    const routine = work.routine(id);
    for (const each of routine.overriders ?? []) reached.add(each);
    initialise(routine.owner);
    visit(codeOf(routine));
  }
  return [...reached].map((id) => work.routine(id));
}
