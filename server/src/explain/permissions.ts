// The permissions of a heap, as assertions that the user could write.
import { access, all, forall, implies, not } from "../trees/build";
import type { Expr, FieldAccess, PredicateInstance } from "../core/expressions";
import { rewrite } from "../core/rewriting";
import { freeNames } from "../trees/shapes";
import { subexpressions } from "../core/traversal";
import { sameTerms, type Term } from "../logic/term";
import { type Heap, type Part, type Share, wandShape } from "../engine";
import { amountIn } from "./amounts";
import type { Permissions } from "./claims";
import type { StateContext } from "./context";
import { hasWildcard, isPlain, type Viewpoint } from "./viewpoint";

export type Held = Share & { readonly value?: Term };

export interface Permission {
  readonly share: Held;
  /** Such as `acc(x.f, 1/2)` or `list(x)`. */
  readonly assertion: Expr;
  /** Such as `x.f`, or `forall i: Int :: 0 <= i ==> a[i].f`. */
  readonly resource: Expr;
  readonly amount: Expr;
}

/** The entries of a heap. Under quantified permissions some are negative, and only their sum means anything. */
export function entriesOf({ run, history }: StateContext, heap: Heap): Held[] {
  const entries = [...heap].flatMap(([family, table]): readonly Held[] =>
    table.kind === "total" ? table.parts : table.chunks.map((chunk) => ({ family, ...chunk })),
  );
  return entries.map((each) => ({ ...each, amount: history.resolve(each.amount) })).filter(({ amount }) => amount !== run.t.zero);
}

/** Shares that are really held. */
export function sharesOf(at: Viewpoint, heap: Heap): Held[] {
  return [...heap].flatMap(([family, table]) =>
    table.kind === "total" && !table.parts.every((part) => isGain(at, part))
      ? remainders(at, heap, table.parts)
      : entriesOf(at.context, new Map([[family, table]])),
  );
}

function isGain({ run: { t } }: Viewpoint, { intact, amount }: Part): boolean {
  return intact || t.le(t.zero, amount) === t.true;
}

/** Each single location with its whole amount, and each range without those, split where a range was subtracted from it. */
function remainders(at: Viewpoint, heap: Heap, parts: readonly Part[]): Share[] {
  const { t, theories } = at.run;
  const singles = parts
    .filter(({ range }) => !range)
    .filter((part, index, among) => among.findIndex(({ args }) => sameTerms(args, part.args)) === index);
  // `i != 3` can be written in any language, and that two elements are different locations cannot.
  const keys = (args: readonly Term[], others: readonly Term[]): Term[] =>
    args.flatMap((each, index) => {
      const other = others[index];
      return each.kind === "application" && other.kind === "application" && each.symbol === other.symbol && each.args.length > 0
        ? each.args
        : each;
    });
  const isLoss = (part: Part): boolean => t.le(part.amount, t.zero) === t.true;
  const ranges = parts.flatMap((part) => {
    const { args, range, amount } = part;
    if (!range || isLoss(part)) return [];
    const apart = singles.map((each) => t.not(theories.allEqual(keys(args, each.args), keys(each.args, args))));
    const losses = parts.flatMap((each) =>
      each.range && isLoss(each) && sameTerms(each.args, args) ? [{ where: each.range.condition, amount: each.amount }] : [],
    );
    const piece = (conditions: readonly Term[], left: Term): Share => ({
      ...part,
      amount: left,
      range: { ...range, condition: t.and(range.condition, ...apart, ...conditions) },
    });
    const untouched = losses.map(({ where }) => t.not(where));
    return [piece(untouched, amount), ...losses.map((each) => piece([each.where], t.add(amount, each.amount)))];
  });
  return [...ranges, ...singles.map((each) => ({ ...each, amount: amountIn(at, heap, each) }))].filter(
    ({ amount }) => amount !== t.zero,
  );
}

/** Those of the shares that can be written, such that `assert` passes for all of them together. */
export function heldPermissions(at: Viewpoint, shares: readonly Held[]): Permission[] {
  const kept: Permission[] = [];
  for (const share of shares) {
    const alike = kept.filter((each) => each.share.family === share.family).map(({ assertion }) => assertion);
    const isHeld = (permission: Permission | undefined): permission is Permission =>
      permission !== undefined && (isEvident(at, permission) || at.accepts(all([...alike, permission.assertion])));
    // In a function an amount counts only as zero or positive.
    const exact = at.run.member.kind === "function" ? undefined : permissionOf(at, share);
    const some = (): Permission | undefined => permissionOf(at, { ...share, amount: at.run.wildcard() });
    const permission = isHeld(exact) ? exact : [some()].find(isHeld);
    if (permission) kept.push({ ...permission, share });
  }
  return kept;
}

function isEvident({ state }: Viewpoint, { share, resource }: Permission): boolean {
  const isChunk = state.heap.get(share.family)?.kind === "chunks" && share.value !== undefined;
  const isSimple = resource.kind !== "wand" && subexpressions(resource).every(isPlain);
  return isChunk && isSimple && share.amount.kind === "number" && share.amount.value.sign > 0;
}

export function held(at: Viewpoint, shares: readonly Held[]): Permissions {
  const permissions = heldPermissions(at, shares).map(({ assertion }) => assertion);
  return { permissions, more: permissions.length < shares.length };
}

export function asked(at: Viewpoint, shares: readonly Share[]): Permissions {
  const permissions = shares.flatMap((each) => permissionOf(at, each)?.assertion ?? []);
  return { permissions, more: permissions.length < shares.length };
}

export function permissionOf(at: Viewpoint, share: Held): Permission | undefined {
  const { run, names, reifier, history } = at.context;
  const { family, range } = share;
  const found = names.binding(range?.variables ?? [], (variables): Permission | undefined => {
    const location = family.kind === "wand" ? wandOf(at.context, share) : reifier.resource(share);
    const amount = reifier.reify(share.amount);
    const condition = range && range.condition !== run.t.true ? [reifier.reify(range.condition)] : [];
    if (!location || !amount || !isAmount(amount) || !condition.every((each) => each !== undefined)) return undefined;
    if (condition.some(hasWildcard)) return undefined;
    const isWhole = history.resolve(share.amount) === run.t.one;
    // A condition on all of the range goes in front, since the range may be well defined only under it.
    const around = (body: Expr): Expr =>
      body.kind === "binary" && body.operator === "implies" && !variables.some(({ name }) => freeNames(body.left).has(name))
        ? implies(body.left, around(body.right))
        : forall(variables, condition.length > 0 ? implies(condition[0], body) : body);
    if (location.kind !== "field" && location.kind !== "predicate")
      return isWhole ? { share, assertion: around(location), resource: around(location), amount } : undefined;
    return { share, assertion: around(accessTo(location, amount)), resource: around(location), amount };
  });
  return found && at.canWrite(found.assertion) ? found : undefined;
}

/** `c ==> acc(x.f)` for the amount `c ? write : none`, since the location may be ill-defined elsewhere. */
function accessTo(location: FieldAccess | PredicateInstance, amount: Expr): Expr {
  const is = (expr: Expr, name: string): boolean => expr.kind === "amount" && expr.amount === name;
  if (amount.kind === "conditional" && is(amount.otherwise, "none"))
    return implies(amount.condition, accessTo(location, amount.then));
  if (amount.kind === "conditional" && is(amount.then, "none"))
    return implies(not(amount.condition), accessTo(location, amount.otherwise));
  return access(location, is(amount, "write") ? undefined : amount);
}

/** `write - wildcard` is none. */
function isAmount(expr: Expr): boolean {
  if (expr.kind === "conditional") return !hasWildcard(expr.condition) && isAmount(expr.then) && isAmount(expr.otherwise);
  return expr.kind === "amount" || !hasWildcard(expr);
}

/** The wand as it was written where it was gained, with today's names for the values that it was made of. */
function wandOf({ run, reifier }: StateContext, { family, args }: Share): Expr | undefined {
  const uses = run.trace.steps.flatMap((step) => step.uses).filter(({ share }) => share.family === family);
  const wand = (uses.find(({ share }) => sameTerms(share.args, args)) ?? uses.at(0))?.resource;
  if (wand?.kind !== "wand") return undefined;
  const holes = wandShape(run.declarations, wand).holes.map((hole) => (hole.kind === "value" ? hole.expr : undefined));
  const values = holes.map((hole, index) => hole && reifier.reify(args[index]));
  if (holes.some((hole, index) => hole && !values[index])) return undefined;
  return rewrite(wand, (expr) => (holes.includes(expr) ? values[holes.indexOf(expr)] : undefined));
}
