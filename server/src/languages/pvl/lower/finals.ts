// A `final` field is a mathematical function of its object, so it is read with no permission.
//
// Its assignment is an assumption: that `new` happened to pick an object with this value. Some object has each value, so this is sound
// if nothing has been learnt about the field before, which is what `checkConstructor` sees to.
import type { Expr } from "../../../core/expressions";
import { encoding } from "../../../core/origin";
import type { Block, Statement } from "../../../core/program";
import type { Span } from "../../../core/span";
import { allStatements, statementExpressions, subexpressions, substatements } from "../../../core/traversal";
import { REF } from "../../../core/types";
import type { PvlType } from "../check/types";
import { inconsistent } from "../problems";
import { present } from "./arrays";
import { and, asserting, at, equal, unchecked } from "./build";
import { hasRange, rangeOf } from "./ranges";
import type { Scope } from "./scope";

const PREFIX = "$final ";

const isSelf = ({ self }: Scope, expr: Expr): boolean =>
  expr.kind === "variable" && self?.expr.kind === "variable" && expr.name === self.expr.name;

/** `isStatic` says that the object is the class's own, which is never null. */
export function readFinal(scope: Scope, object: Expr, field: string, type: PvlType, isStatic: boolean): Expr {
  const { library } = scope.world;
  const name = PREFIX + field;
  const theory = library.theory(`$theory of ${name}`, (made) => {
    const read = (of: Expr) => made.apply(name, library.type(type), of);
    if (hasRange(type)) made.axiom([REF], (of) => [and(made.span, rangeOf(scope, { expr: read(of), type })), [read(of)]]);
  });
  const read = (of: Expr) => theory.apply(name, library.type(type), of);
  return isStatic || isSelf(scope, object) ? read(object) : asserting(present(scope, object), read(unchecked(object)));
}

/** The name of the final field that the expression reads, and the object that has it. */
export function finalIn(expr: Expr): { readonly field: string; readonly object: Expr } | undefined {
  if (expr.kind === "asserting") return finalIn(expr.body);
  if (expr.kind !== "domainApplication" || !expr.name.startsWith(PREFIX)) return undefined;
  return { field: expr.name.slice(Math.max(expr.name.lastIndexOf(".") + 1, PREFIX.length)), object: expr.args[0] };
}

/** Undefined if the target is not a final field. */
export function initialise(
  scope: Scope,
  target: Expr,
  value: Expr,
  place: Pick<Statement, "span" | "title">,
): Statement | undefined {
  const final = finalIn(target);
  if (!final) return undefined;
  if (!scope.initialisations || !isSelf(scope, final.object))
    throw inconsistent(
      target.span,
      `${final.field} is final, so only a constructor can assign to it, and only in its own object.`,
    );
  const assertion = at(place.span, equal(target, value));
  const statement: Statement = { kind: "inhale", assertion, origin: encoding(place.title || undefined), ...place };
  scope.initialisations.set(statement, { field: final.field, value });
  return statement;
}

/** The final fields that are assigned on all paths to a place, and on some. */
interface Assigned {
  readonly surely: ReadonlySet<string>;
  readonly maybe: ReadonlySet<string>;
}

/** Each final field is assigned at most once, and before anything can read it: here, or through a copy of `this`. */
export function checkConstructor(scope: Scope, body: Block): void {
  const { initialisations } = scope;
  if (!initialisations || initialisations.size === 0) return;
  const fields = new Set([...initialisations.values()].map(({ field }) => field));
  const refuse = (span: Span, message: string) => {
    scope.work.report(inconsistent(span, message).diagnostic);
  };

  const checkUses = (expr: Expr, surely: ReadonlySet<string>): void => {
    const missing = [...fields].find((field) => !surely.has(field));
    if (missing === undefined || (expr.kind === "field" && isSelf(scope, expr.receiver))) return;
    const final = finalIn(expr);
    if (final && isSelf(scope, final.object)) {
      if (fields.has(final.field) && !surely.has(final.field))
        refuse(expr.span, `The final field ${final.field} might not be assigned yet.`);
    } else if (isSelf(scope, expr))
      refuse(expr.span, `Until the final field ${missing} is assigned, \`this\` can be used only to reach its fields.`);
    else for (const each of subexpressions(expr)) checkUses(each, surely);
  };

  /** `obstacle` says why no final field can be assigned here. */
  const visit = (block: Block, before: Assigned, obstacle?: string): Assigned =>
    block.reduce((now, statement): Assigned => {
      const initialisation = initialisations.get(statement);
      for (const each of initialisation ? [initialisation.value] : statementExpressions(statement)) checkUses(each, now.surely);
      if (initialisation) {
        const { field } = initialisation;
        const why = obstacle ?? (afterJump.has(statement) ? "after a label or a `goto`" : now.maybe.has(field) && "twice");
        if (why) refuse(statement.span, `The final field ${field} cannot be assigned ${why}.`);
        return { surely: new Set([...now.surely, field]), maybe: new Set([...now.maybe, field]) };
      }
      if (statement.kind === "goto") return isJump(statement) ? now : { surely: fields, maybe: new Set() };
      if (statement.kind === "block") return visit(statement.body, now, obstacle);
      if (statement.kind === "if") {
        const [then, otherwise] = [statement.then, statement.otherwise].map((each) => visit(each, now, obstacle));
        const surely = new Set([...then.surely].filter((field) => otherwise.surely.has(field)));
        return { surely, maybe: new Set([...then.maybe, ...otherwise.maybe]) };
      }
      visit(substatements(statement), now, statement.kind === "while" ? "in a loop" : "in a block that is verified on its own");
      return now;
    }, before);

  const isJump = (statement: Statement) =>
    (statement.kind === "goto" && scope.labels?.has(statement.label)) ||
    (statement.kind === "label" && scope.labels?.has(statement.name));
  const inOrder = allStatements(body);
  const afterJump = new Set(inOrder.some(isJump) ? inOrder.slice(inOrder.findIndex(isJump)) : []);
  visit(body, { surely: new Set(), maybe: new Set() });
}
