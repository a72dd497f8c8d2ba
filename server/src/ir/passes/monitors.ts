// A monitor is a lock that is given back however its block is left. It is also re-entrant: a thread that holds it may take it again,
// and would then get the invariant twice. So no lock with an invariant may be taken while the same thread could be holding it.
import { because, binary, command, wording } from "../build";
import { inconsistent, unsupported } from "../problems";
import { allStatements, computedBy, mapBlocks } from "../traversal";
import type { Block, Expr, Routine, Statement, Synchronisation } from "../tree";
import { reachedFrom, type Work } from "../work";
import { routinesRunBy } from "./statics";

export function lowerMonitors(routine: Routine, work: Work): Routine {
  if (work.declarations.isManaged) refuseHandover(routine, work);
  const isGuarded = ({ type }: Expr) => type.kind === "class" && work.classOf(type).lockInvariant !== undefined;
  const visit = (block: Block, held: readonly Expr[]): Block =>
    block.flatMap((node): Statement | Block => {
      for (const lock of held) refuseReentry(work, routine, node, lock);
      if (node.kind !== "monitor") return mapBlocks(node, (inner) => visit(inner, held));
      const { object, body, span } = node;
      const shown = (lock: Expr) => (work.isSelf(lock) ? "this" : work.quote(lock.span));
      const checks = held
        .filter(({ type }) => type.name === object.type.name)
        .map((outer) => because(binary("ne", object, outer), `it might be ${shown(outer)}, whose lock is held already.`));
      const step = (action: Synchronisation["action"], place: Statement["span"]): Statement => {
        return { kind: "synchronise", action, object, span: place };
      };
      return [
        ...checks.flatMap((each) => command("assert", each, wording(undefined, "lock.failed", `Cannot lock ${shown(object)}`))),
        step("lock", work.keyword(span)),
        {
          kind: "try",
          body: visit(body, isGuarded(object) ? [...held, object] : held),
          after: [step("unlock", { ...span, start: span.end - 1 })],
          span,
        },
      ];
    });
  return { ...routine, body: routine.body && visit(routine.body, []) };
}

/** A monitor belongs to the thread that took it. Another could get its `held` only at its start, or out of a lock. */
function refuseHandover({ id, owner, contract, definition, nameSpan }: Routine, work: Work): void {
  const { run, lockInvariant } = owner?.kind === "class" ? work.classOf(owner) : {};
  if (id !== run && id !== lockInvariant) return;
  const given = [...contract.everywhere, ...contract.requires, ...(definition ? [definition] : [])];
  const parts = reachedFrom(work, given, (each) => (each.kind === "predicate" && each.definition ? [each.definition] : []));
  if (parts.some((each) => each.kind === "token" && each.token === "held"))
    work.report(inconsistent(nameSpan, "A lock belongs to the thread that took it, so `held` cannot be handed to another."));
}

/** A callee or a class's initialiser does not know which locks its thread holds, so it may take none of the same class. */
function refuseReentry(work: Work, { owner }: Routine, node: Statement, { type }: Expr): void {
  const callees = node.kind === "invoke" ? [node.callee.routine] : [];
  const culprit = routinesRunBy(work, computedBy(node), callees, owner ? [owner, type] : [type]).find(
    ({ body = [], damaged }) =>
      damaged || allStatements(body).some((each) => each.kind === "monitor" && each.object.type.name === type.name),
  );
  if (!culprit) return;
  const { id, damaged } = culprit;
  const what = `While the lock of a ${type.name} is held, ${callees.length > 0 ? "a call" : "the use of a class"} that might take such a lock again`;
  const advice = damaged ? `${id} has an error.` : `Move the code of ${id} into a method that requires what the lock guards.`;
  work.report(unsupported(node.span, what, advice));
}
