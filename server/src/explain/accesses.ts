// What a hover says of one access: how much is held and needed, where it came from or went, and its value.
import { type Heap, tableOf, type Use } from "../engine";
import type { Path } from "../logic/path";
import { isOperation, type Term } from "../logic/term";
import { amountIn, describeAmount } from "./amounts";
import { type Claim, remark } from "./claims";
import { aliasOf } from "./facts";
import { asked, held, sharesOf } from "./permissions";
import { type Direction, evidentAmount, lastMoves } from "./provenance";
import type { Viewpoint } from "./viewpoint";

/** How many predicates deep a location is looked for, and in how many instances of each heap. */
const FOLDED = { depth: 3, instances: 8 };

/** `when` says which state is meant, as "here" or "before the loop". */
export function accessClaims(at: Viewpoint, use: Use, when: string): Claim[] {
  const { kind, share, wild, value, heap, resource } = use;
  const { run } = at;
  const { t } = run;
  if (kind === "give") {
    const gained = wild && share.amount === t.one ? { ...share, amount: run.wildcard() } : share;
    return [{ kind: "asked", at, label: "Gained here", ...asked(at, [gained]), more: false }];
  }
  const label = `Held ${when}`;
  if (at.path.dead) return needed(at, use);
  if (share.range) {
    const shares = sharesOf(at, new Map([[share.family, tableOf(heap, share.family)]]));
    return [{ kind: "held", at, label, empty: "`none`", ...held(at, shares) }, ...needed(at, use)];
  }
  const access = { at, resource, location: share };
  const exact = amountIn(at, heap, share);
  const amount = describeAmount(at, share, exact);
  const branches =
    amount?.is === "exactly" &&
    isOperation(exact, "ite") &&
    tableOf(heap, share.family).kind === "chunks" &&
    evidentAmount(run, heap, at.path, share) !== t.zero;
  const isSome = at.proves(t.positive(exact));
  const isEnough = kind === "read" || (wild && share.amount === t.zero) ? isSome : at.proves(t.le(share.amount, exact));
  const alias = kind === "read" && value && isSome && resource.kind === "field" && use.after && aliasOf(at, value, resource);
  return [
    ...(amount ? [{ kind: "amount" as const, ...access, ...amount, label, branches }] : []),
    ...needed(at, use),
    ...(exact === t.zero ? [] : moves(at, use, "gained", () => "Origin:")),
    ...(isEnough
      ? []
      : moves(at, use, "lost", (sure) => `${exact === t.zero ? "It" : "Some"} ${sure ? "was" : "may have been"}`)),
    ...(isEnough ? [] : folded(at, use, exact === t.zero)),
    ...(alias ? [{ kind: "value" as const, ...access, value: alias }] : []),
  ];
}

function needed(at: Viewpoint, { kind, share, wild }: Use): Claim[] {
  const label = `Needed ${kind === "read" ? "to read it" : kind === "write" ? "to write it" : "here"}`;
  if (kind === "read" || (wild && share.amount === at.run.t.zero)) return [remark(`${label}: any positive amount`)];
  const amount = at.say(share.amount);
  return amount ? [remark(`${label}: ${wild ? "more than " : ""}\`${at.context.reifier.print(amount)}\``)] : [];
}

function moves(at: Viewpoint, { after, heap, share }: Use, direction: Direction, lead: (sure: boolean) => string): Claim[] {
  const { run, path } = at;
  const measure = (each: Heap): Term =>
    tableOf(each, share.family).kind === "total" ? amountIn(at, each, share) : evidentAmount(run, each, path, share);
  // What has moved within the step itself, as by `unfolding` or an earlier conjunct, is in no earlier step.
  if (!after || measure(after.state.heap) !== measure(heap)) return [];
  return lastMoves(run, after, path, share, direction, measure)
    .filter(({ sure }) => sure || direction === "lost")
    .map(({ text, step, sure }) => remark(`${lead(sure)} ${text}`, step.span));
}

/** The held instance that has some of the location in it. */
function folded(at: Viewpoint, { share, heap, resource }: Use, isAll: boolean): Claim[] {
  const { run } = at;
  const instancesIn = (within: Heap) =>
    [...within]
      .flatMap(([family, table]) =>
        family.kind === "predicate" && table.kind === "chunks" ? table.chunks.map((chunk) => ({ family, ...chunk })) : [],
      )
      .slice(0, FOLDED.instances);
  type Instance = ReturnType<typeof instancesIn>[number];
  const depthIn = (instance: Instance, path: Path, depth: number): number | undefined => {
    if (depth > FOLDED.depth || !at.proves(run.t.positive(instance.amount), path)) return undefined;
    const { value: body, facts } = run.open(path, instance.family, instance);
    const inside = run.knowledge.extend(path, facts, "branch");
    if (at.proves(run.t.positive(run.amountAt(body, share.family, share.args, inside)), inside)) return depth;
    return instancesIn(body)
      .map((each) => depthIn(each, inside, depth + 1))
      .find((each) => each !== undefined);
  };
  for (const each of instancesIn(heap)) {
    const instance = at.context.reifier.resource(each);
    const depth = instance && at.canWrite(instance) ? depthIn(each, at.path, 1) : undefined;
    if (instance && depth !== undefined)
      return [{ kind: "inside", at, resource, location: share, instance, nested: depth > 1, isAll }];
  }
  return [];
}
