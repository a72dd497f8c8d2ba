// All three loops become the IR's, whose invariants hold just before the condition, or for `do` before the body.
import { encoding } from "../../../core/origin";
import { HIDDEN, truth, use } from "../../../ir/build";
import type { Assigns, Block, Decreases, Expr, Loop } from "../../../ir/tree";
import { illTyped, unsupported } from "../problems";
import type * as syntax from "../syntax/tree";
import { claimOf, NOW, placesOf } from "./contracts";
import { conditionOf, integerOf } from "./expressions";
import type { Moment, Scope } from "./scope";
import {
  effect,
  type InBody,
  inLogic,
  inner,
  jump,
  label,
  landing,
  newTarget,
  scoped,
  statement,
  substatement,
} from "./statements";
import { negation } from "./values";

export function loop(outer: InBody, node: syntax.Loop): Block {
  const { task } = outer;
  const { span } = node;
  const start = node.start ? statement(outer, node.start) : [];
  const [entry, current] = ["LoopEntry", "LoopCurrent"].map((name): Moment => ({
    label: task.names.invent(name),
    clock: task.clock,
  }));
  const mark = (moment: Moment, name: string): Block => (moment.isUsed ? [label(moment.label, span, encoding(name))] : []);
  const [breakTo, continueTo] = [newTarget(outer, "end of loop"), newTarget(outer, "end of iteration")];
  const scope = { ...inner(outer), breakTo, continueTo };
  scope.level.moments.set("LoopEntry", entry).set("LoopCurrent", NOW);
  const clauses = clausesOf(inLogic(scope), node);
  scope.level.moments.set("LoopCurrent", current);

  const earlier = task.temporaries.length;
  const test = node.condition ? conditionOf(outer, node.condition) : truth(true, span);
  const own = substatement(scope, node.body);
  const isOnce = node.kind === "do" && test.kind === "boolean" && !test.value && node.clauses.length === 0;
  if (outer.isGhost && !isOnce && clauses.decreases.length === 0)
    illTyped(span, "A loop in ghost code must end. Give it a `loop variant`.");
  const leaves = node.kind === "do" && !isOnce;
  const rest: Block = [
    ...landing(continueTo, node.body.span),
    ...(node.step ? effect(outer, node.step) : []),
    ...(leaves
      ? [
          {
            kind: "if",
            condition: negation(test),
            then: [jump(breakTo, test.span)],
            otherwise: [],
            span: test.span,
            origin: HIDDEN,
          } as const,
        ]
      : []),
  ];
  const body = [...mark(current, "LoopCurrent"), ...(rest.length > 0 || isOnce ? scoped(own, node.body.span) : own), ...rest];
  const hidden = task.temporaries.slice(earlier).map((each) => use(each));
  const assigns = clauses.assigns?.map((each) => ({ ...each, places: [...each.places, ...hidden] }));
  const whole: Block = isOnce
    ? body
    : [{ kind: "loop", condition: leaves ? truth(true, test.span) : test, ...clauses, assigns, body, span }];
  return [...start, ...mark(entry, "LoopEntry"), ...whole, ...landing(breakTo, span)];
}

function clausesOf(scope: Scope, { clauses }: syntax.Loop): Pick<Loop, "invariants" | "decreases" | "assigns"> {
  const [invariants, decreases] = [new Array<Expr>(), new Array<Decreases>()];
  let frame: Assigns | undefined;
  for (const clause of clauses) {
    const { span } = clause;
    switch (clause.kind) {
      case "invariant":
        invariants.push(claimOf(scope, clause));
        break;
      case "variant":
        if (decreases.length > 0) illTyped(span, "A loop may have only one variant.");
        decreases.push({ kind: "measure", measure: [integerOf(scope, clause.term)], span });
        break;
      case "assigns": {
        if (clause.from) unsupported(span, "\\from in `loop assigns`");
        const places = [...(frame?.places ?? []), ...placesOf(scope, clause.locations)];
        frame = { kind: "assigns", condition: truth(true, span), places, span: frame?.span ?? span };
        break;
      }
      case "foreign":
        unsupported(span, clause.what);
    }
  }
  return { invariants, decreases, ...(frame && { assigns: [frame] }) };
}
