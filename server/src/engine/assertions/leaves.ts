// The resources that an assertion names, and the slots in which a snapshot keeps their values.
import type { Expr, Let, Quantifier, Resource, Variable } from "../../core/expressions";
import { assertionParts, conjuncts, isPure } from "../../core/traversal";
import { BOOL } from "../../core/types";
import type { Sort } from "../../logic/term";
import { Unsupported } from "../blame";
import type { Family } from "../heap/table";
import type { Run } from "../run";

/** What stands between a quantifier and one of its conjuncts. */
export type Guard = { readonly kind: "if"; readonly condition: Expr; readonly holds: boolean } | Let;

/** One conjunct of a quantified permission, with all that encloses it. A plain conjunct has no variables and no guards. */
export interface Leaf {
  readonly variables: readonly Variable[];
  readonly triggers: readonly (readonly Expr[])[];
  readonly guards: readonly Guard[];
  readonly body: Expr;
  /** Its place among the resources of the whole assertion. */
  readonly position: number;
}

export function resourceOf(body: Expr): Resource {
  if (body.kind === "acc") return body.location;
  if (body.kind === "wand") return body;
  throw new Unsupported("Permissions cannot stand in this kind of expression.", body.span);
}

export function countResources(assertion: Expr): number {
  if (isPure(assertion)) return 0;
  if (assertion.kind === "acc" || assertion.kind === "wand") return 1;
  return assertionParts(assertion).reduce((count, part) => count + countResources(part), 0);
}

/** Distributes a quantifier over the conjuncts and cases of its body. */
export function splitQuantifier(quantifier: Quantifier, side: "inhale" | "exhale", first: number): Leaf[] {
  const visit = (body: Expr, around: Omit<Leaf, "body">): Leaf[] => {
    const guarded = (guard: Guard, skipped = 0): typeof around => ({
      ...around,
      guards: [...around.guards, guard],
      position: around.position + skipped,
    });
    if (isPure(body)) return [{ ...around, body }];
    switch (body.kind) {
      case "quantifier": {
        const triggers =
          around.triggers.length === 0
            ? body.triggers
            : [...body.triggers, ...around.triggers.flatMap((a) => body.triggers.map((b) => [...a, ...b]))];
        return visit(body.body, { ...around, variables: [...around.variables, ...body.variables], triggers });
      }
      case "let":
        return visit(body.body, guarded(body));
      case "conditional":
        return [
          ...visit(body.then, guarded({ kind: "if", condition: body.condition, holds: true })),
          ...visit(body.otherwise, guarded({ kind: "if", condition: body.condition, holds: false }, countResources(body.then))),
        ];
      case "inhaleExhale":
        return side === "inhale"
          ? visit(body.inhaled, around)
          : visit(body.exhaled, { ...around, position: around.position + countResources(body.inhaled) });
      case "binary": {
        if (body.operator === "implies") return visit(body.right, guarded({ kind: "if", condition: body.left, holds: true }));
        let { position } = around;
        return conjuncts(body).flatMap((part) => {
          const leaves = visit(part, { ...around, position });
          position += countResources(part);
          return leaves;
        });
      }
      default:
        return [{ ...around, body }];
    }
  };
  return visit(quantifier, { variables: [], triggers: [], guards: [], position: first });
}

/** A pure leaf as a quantifier of its own. */
export function asQuantifier({ variables, triggers, guards, body }: Leaf): Expr {
  const node = { type: BOOL, span: body.span };
  const guarded = guards.reduceRight((inner: Expr, guard): Expr => {
    if (guard.kind === "let") return { ...guard, body: inner };
    const left: Expr = guard.holds ? guard.condition : { ...node, kind: "unary", operator: "not", operand: guard.condition };
    return { ...node, kind: "binary", operator: "implies", left, right: inner };
  }, body);
  return { ...node, kind: "quantifier", quantifier: "forall", variables, triggers, body: guarded };
}

/** A slot holds the value of one location or, for a family that is quantified over, a store for all of its locations. */
export interface Slot {
  readonly family: Family;
  readonly whole: boolean;
  readonly sort: Sort;
}

export interface Layout {
  readonly slots: readonly Slot[];
  /** For each position, the index of its slot. */
  readonly slotAt: readonly (number | undefined)[];
  /** Whether it has an inhale-exhale pair, so that exhaling it may leave a slot unfilled. */
  readonly lopsided: boolean;
}

/** Two instances of a predicate have one snapshot, yet may hold different wands; so only a wand's sides keep wands' values. */
export function layoutOf(run: Run, assertions: readonly Expr[], keepWands = false): Layout {
  const found: { readonly family: Family; readonly quantified: boolean }[] = [];
  let lopsided = false;
  const visit = (expr: Expr, quantified: boolean): void => {
    if (isPure(expr)) return;
    lopsided ||= expr.kind === "inhaleExhale";
    if (expr.kind === "acc" || expr.kind === "wand") found.push({ family: run.vocabulary.family(resourceOf(expr)), quantified });
    else for (const part of assertionParts(expr)) visit(part, quantified || expr.kind === "quantifier");
  };
  for (const each of assertions) visit(each, false);
  const slots: Slot[] = [];
  const slotAt = found.map(({ family }) => {
    const whole = found.some((each) => each.quantified && each.family === family);
    if (family.kind === "wand" && (whole || !keepWands)) return undefined;
    const shared = whole ? slots.findIndex((each) => each.family === family) : -1;
    return shared >= 0 ? shared : slots.push({ family, whole, sort: whole ? family.stores.sort : family.value }) - 1;
  });
  return { slots, slotAt, lopsided };
}
