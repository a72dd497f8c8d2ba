// The permissions of a heap, in the user's terms.
import type { Expr } from "../core/expressions";
import { rewrite } from "../core/rewriting";
import { BOOL } from "../core/types";
import { sameTerms, type Term } from "../logic/term";
import { type Heap, type Share, wandShape } from "../engine";
import type { StateContext } from "./context";

export type Held = Share & { readonly value?: Term };

export function sharesOf({ run, history }: StateContext, heap: Heap): Held[] {
  const all = [...heap].flatMap(([family, table]): readonly Held[] =>
    table.kind === "total" ? table.parts : table.chunks.map((chunk) => ({ family, ...chunk })),
  );
  return all.map((share) => ({ ...share, amount: history.resolve(share.amount) })).filter(({ amount }) => amount !== run.t.zero);
}

/** Such as `x.f`, `list(x)` or `forall i: Int :: 0 <= i ==> a[i].f`. */
export function resourceText(context: StateContext, share: Share): string {
  return render(context, share, (location) => location);
}

export function amountText({ names, reifier }: StateContext, { amount, range }: Pick<Share, "amount" | "range">): string {
  return names.binding(range?.variables ?? [], () => reifier.text(amount) ?? "some");
}

/** As an assertion: `acc(x.f, 1/2)` or `list(x)`. */
export function permissionText(context: StateContext, share: Share): string {
  const { run, reifier } = context;
  return render(context, share, (location) => {
    if (location.kind !== "field" && location.kind !== "predicate") return location;
    const whole = context.history.resolve(share.amount) === run.t.one;
    const amount = whole
      ? undefined
      : (reifier.reify(share.amount) ?? { kind: "amount", amount: "wildcard", type: BOOL, span: location.span });
    return whole && location.kind === "predicate" ? location : { kind: "acc", type: BOOL, span: location.span, location, amount };
  });
}

function render(context: StateContext, share: Share, wrap: (location: Expr) => Expr): string {
  const { run, names, reifier } = context;
  const { family, range } = share;
  return names.binding(range?.variables ?? [], (variables) => {
    const location = family.kind === "wand" ? wandOf(context, share) : reifier.resource(share);
    if (!location) return family.kind === "field" ? `….${family.name}` : family.kind === "wand" ? "a wand" : `${family.name}(…)`;
    if (!range) return reifier.print(wrap(location));
    const condition = range.condition === run.t.true ? undefined : reifier.reify(range.condition);
    const body = reifier.binary("implies", condition, wrap(location)) ?? wrap(location);
    return reifier.print({
      kind: "quantifier",
      type: BOOL,
      span: location.span,
      quantifier: "forall",
      variables,
      triggers: [],
      body,
    });
  });
}

/** The wand as it was written where it was gained, with today's names for the values that it was made of. */
function wandOf({ run, reifier }: StateContext, { family, args }: Share): Expr | undefined {
  const uses = run.trace.steps.flatMap((step) => step.uses).filter(({ share }) => share.family === family);
  const wand = (uses.find(({ share }) => sameTerms(share.args, args)) ?? uses.at(0))?.resource;
  if (wand?.kind !== "wand") return undefined;
  const holes = wandShape(run.declarations, wand).holes.map((hole) => (hole.kind === "value" ? hole.expr : undefined));
  return rewrite(wand, (expr) => (holes.includes(expr) ? reifier.reify(args[holes.indexOf(expr)]) : undefined));
}
