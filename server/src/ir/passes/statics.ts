// A static final field is zero until its initialiser has ended, so no code that runs before then may read it. That includes the
// initialisers of the other classes that such code is the first to use. This pass changes nothing.
import { inconsistent } from "../problems";
import { allStatements, computedBy } from "../traversal";
import type { Block, Expr, Routine } from "../tree";
import type { Type } from "../types";
import { reachedFrom, type Work } from "../work";

const codeIn = (block: Block): Expr[] => allStatements(block).flatMap(computedBy);
const codeOf = ({ body = [], definition }: Routine): Expr[] => [...codeIn(body), ...(definition ? [definition] : [])];
const withAncestors = (type: Type): string[] => [type.name, ...(type.ancestry?.parents ?? []).flatMap(withAncestors)];

/** Each statement of the routine is one initialiser, in the order of the text. */
export function checkStatics(routine: Routine, work: Work): Routine {
  const { initialisesClass, owner, body = [] } = routine;
  if (!initialisesClass || !owner) return routine;
  const others = [...work.declarations.routines.values()].filter((each) => each.initialisesClass && each.id !== routine.id);
  for (const initialiser of body) {
    const { span } = initialiser;
    const later = work.classOf(owner).fields.filter((each) => each.isStatic && each.isFinal && each.span.start >= span.start);
    const early = runBy(work, codeIn([initialiser]), others).find(
      (each) => each.kind === "field" && each.owner.name === owner.name && later.some(({ name }) => name === each.field),
    );
    if (early?.kind === "field")
      work.report(inconsistent(span, `This might read the final field ${early.field}, which is not assigned yet.`));
  }
  return routine;
}

/** All parts of the code that the expressions may run, with those of the `initialisers` whose classes it uses. */
function runBy(work: Work, roots: readonly Expr[], initialisers: readonly Routine[]): Expr[] {
  const parts = reachedFrom(work, roots, codeOf);
  const ownerOf = (expr: Expr) => {
    if ("callee" in expr) return work.routine(expr.callee.routine).owner;
    return expr.kind === "field" && expr.isStatic ? expr.owner : expr.kind === "new" ? expr.type : undefined;
  };
  const used = new Set(parts.flatMap((each) => ownerOf(each) ?? []).flatMap(withAncestors));
  const started = initialisers.filter(({ owner }) => owner && used.has(owner.name));
  if (started.length === 0) return parts;
  const rest = initialisers.filter((each) => !started.includes(each));
  return [
    ...parts,
    ...runBy(
      work,
      started.flatMap(({ id }) => codeOf(work.routine(id))),
      rest,
    ),
  ];
}
