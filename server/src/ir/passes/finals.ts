// A final field is a mathematical function of its object, so it is read with no permission.
//
// Its assignment is an assumption: that `new` happened to pick an object with this value. Some object has each value, so this is sound
// if nothing has been learnt about the field before, which is what `checkConstructor` sees to.
import { append } from "../../core/maps";
import { encoding, isWritten } from "../../core/origin";
import { asserting, at, equal, present, unchecked } from "../build";
import { inconsistent } from "../problems";
import {
  allExpressions,
  allStatements,
  blocksOf,
  children,
  computedBy,
  ownExpressions,
  rebuildBody,
  rebuildRoutine,
} from "../traversal";
import type { Block, Expr, FieldAccess, Routine, Statement } from "../tree";
import type { Work } from "../work";

function initialisedBy(statement: Statement): FieldAccess | undefined {
  return statement.kind === "assign" && statement.target.kind === "field" && statement.target.isFinal
    ? statement.target
    : undefined;
}

export function lowerFinals(routine: Routine, work: Work): Routine {
  if (routine.kind === "constructor") checkConstructor(work, routine.body ?? []);
  if (routine.delegates) checkBase(work, routine);
  const assuming = rebuildBody(routine, (statement) => {
    const target = initialisedBy(statement);
    if (!target || statement.kind !== "assign") return statement;
    if (routine.kind !== "constructor" || target.isStatic || !work.isSelf(target.receiver))
      work.report(
        inconsistent(
          target.span,
          `${target.field} is final, so only a constructor can assign to it, and only in its own object.`,
        ),
      );
    const { value, span, origin } = statement;
    const blame = { error: "assignment.failed", lead: `Cannot assign to ${work.quote(target.span)}` };
    return { kind: "inhale", assertion: at(span, equal(target, value)), span, origin: encoding(origin?.spelling), blame };
  });
  return rebuildRoutine(assuming, (expr) => {
    if (expr.kind !== "field" || !expr.isFinal || expr.isStatic || !expr.receiver || work.isSelf(expr.receiver)) return expr;
    return asserting(present(expr.receiver, work.quote(expr.receiver.span)), { ...expr, receiver: unchecked(expr.receiver) });
  });
}

/** The constructor that runs first must know nothing of the final fields that this one assigns, and no code may read them meanwhile. */
function checkBase(work: Work, { body = [], owner }: Routine): void {
  const statements = allStatements(body);
  const target = statements.map(initialisedBy).find((each) => each !== undefined);
  const base = statements.flatMap((each) => (each.kind === "invoke" && each.callee.isBase ? each.callee.routine : []));
  if (!target) return;
  const reached = new Set(base);
  for (const id of reached) {
    const { body: code = [], result, damaged, owner: maker } = work.routine(id);
    const isSelf = (expr: Expr | undefined) => expr?.kind === "variable" && expr.name === result?.name;
    const leaks = (expr: Expr): boolean =>
      isSelf(expr) || (!(expr.kind === "field" && isSelf(expr.receiver)) && children(expr).some(leaks));
    const values = allStatements(code).flatMap((each) =>
      each.kind === "assign" && isSelf(each.target) ? each.value : computedBy(each),
    );
    if (maker?.name === owner?.name || damaged || values.some(leaks)) {
      const why = maker?.name === owner?.name ? "has had its turn to assign to it" : "might let other code read it first";
      return work.report(inconsistent(target.span, `The final field ${target.field} cannot be assigned here: ${id} ${why}.`));
    }
    for (const each of allExpressions(values)) if (each.kind === "call" && each.callee.isBase) reached.add(each.callee.routine);
  }
}

/** The final fields that are assigned on all paths to a place, and on some. */
interface Assigned {
  readonly surely: ReadonlySet<string>;
  readonly maybe: ReadonlySet<string>;
}

const either = (a: Assigned, b: Assigned): Assigned => ({
  surely: new Set([...a.surely].filter((each) => b.surely.has(each))),
  maybe: new Set([...a.maybe, ...b.maybe]),
});

/** Each final field is assigned at most once, and before anything can read it: here, or through a copy of `this`. */
function checkConstructor(work: Work, body: Block): void {
  const inOrder = allStatements(body);
  const own = (statement: Statement) => {
    const target = initialisedBy(statement);
    return work.isSelf(target?.receiver) ? target?.field : undefined;
  };
  const fields = new Set(inOrder.flatMap((each) => own(each) ?? []));
  const firstJump = inOrder.findIndex((each) => (each.kind === "goto" || each.kind === "label") && isWritten(each));
  const afterJump = new Set(firstJump < 0 ? [] : inOrder.slice(firstJump));

  /** By label, from the jumps to it. A `return` between the two does not keep a run from getting there. */
  const arriving = new Map<string, Assigned[]>();

  const checkUses = (expr: Expr, surely: ReadonlySet<string>): void => {
    const missing = [...fields].find((field) => !surely.has(field));
    if (missing === undefined) return;
    if (expr.kind === "field" && work.isSelf(expr.receiver)) {
      if (fields.has(expr.field) && !surely.has(expr.field))
        work.report(inconsistent(expr.span, `The final field ${expr.field} might not be assigned yet.`));
    } else if (work.isSelf(expr))
      work.report(
        inconsistent(expr.span, `Until the final field ${missing} is assigned, \`this\` can be used only to reach its fields.`),
      );
    else for (const each of children(expr)) checkUses(each, surely);
  };

  /** `obstacle` says why no final field can be assigned here. */
  const visit = (block: Block, before: Assigned, obstacle?: string): Assigned =>
    block.reduce((now, statement): Assigned => {
      const field = own(statement);
      const makesSelf = statement.kind === "assign" && work.isSelf(statement.target);
      for (const each of ownExpressions(statement).slice(field === undefined && !makesSelf ? 0 : 1)) checkUses(each, now.surely);
      if (field !== undefined) {
        const why = obstacle ?? (afterJump.has(statement) ? "after a label or a `goto`" : now.maybe.has(field) && "twice");
        if (why) work.report(inconsistent(statement.span, `The final field ${field} cannot be assigned ${why}.`));
        return { surely: new Set([...now.surely, field]), maybe: new Set([...now.maybe, field]) };
      }
      if (statement.kind === "return") return { surely: fields, maybe: new Set() };
      if (statement.kind === "goto") append(arriving, statement.label.text, now);
      if (statement.kind === "label") return (arriving.get(statement.name.text) ?? []).reduce(either, now);
      if (statement.kind === "block" || statement.kind === "atomic") return visit(statement.body, now, obstacle);
      if (statement.kind === "if") return either(visit(statement.then, now, obstacle), visit(statement.otherwise, now, obstacle));
      for (const each of blocksOf(statement))
        visit(each, now, statement.kind === "loop" ? "in a loop" : "in a block with a contract");
      return now;
    }, before);

  if (fields.size > 0) visit(body, { surely: new Set(), maybe: new Set() });
}
