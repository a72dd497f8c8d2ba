// A final field is a mathematical function of its object, so it is read with no permission.
//
// Its assignment is an assumption: that `new` happened to pick an object with this value. Some object has each value, so this is sound
// if nothing has been learnt about the field before, which is what `checkConstructor` sees to.
import { encoding, isWritten } from "../../core/origin";
import { asserting, at, equal, present, unchecked } from "../build";
import { inconsistent } from "../problems";
import { allStatements, blocksOf, children, ownExpressions, rebuildBody, rebuildRoutine } from "../traversal";
import type { Block, Expr, FieldAccess, Routine, Statement } from "../tree";
import type { Work } from "../work";

function initialisedBy(statement: Statement): FieldAccess | undefined {
  return statement.kind === "assign" && statement.target.kind === "field" && statement.target.isFinal
    ? statement.target
    : undefined;
}

export function lowerFinals(routine: Routine, work: Work): Routine {
  if (routine.kind === "constructor") checkConstructor(work, routine.body ?? []);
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

/** The final fields that are assigned on all paths to a place, and on some. */
interface Assigned {
  readonly surely: ReadonlySet<string>;
  readonly maybe: ReadonlySet<string>;
}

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
      for (const each of ownExpressions(statement).slice(field === undefined ? 0 : 1)) checkUses(each, now.surely);
      if (field !== undefined) {
        const why = obstacle ?? (afterJump.has(statement) ? "after a label or a `goto`" : now.maybe.has(field) && "twice");
        if (why) work.report(inconsistent(statement.span, `The final field ${field} cannot be assigned ${why}.`));
        return { surely: new Set([...now.surely, field]), maybe: new Set([...now.maybe, field]) };
      }
      if (statement.kind === "return") return { surely: fields, maybe: new Set() };
      if (statement.kind === "block" || statement.kind === "atomic") return visit(statement.body, now, obstacle);
      if (statement.kind === "if") {
        const [then, otherwise] = [statement.then, statement.otherwise].map((each) => visit(each, now, obstacle));
        const surely = new Set([...then.surely].filter((each) => otherwise.surely.has(each)));
        return { surely, maybe: new Set([...then.maybe, ...otherwise.maybe]) };
      }
      for (const each of blocksOf(statement))
        visit(each, now, statement.kind === "loop" ? "in a loop" : "in a block with a contract");
      return now;
    }, before);

  if (fields.size > 0) visit(body, { surely: new Set(), maybe: new Set() });
}
