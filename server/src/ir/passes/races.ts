// Names the data races that the text of a parallel block shows. The parallel rule refuses these programs anyway: each check here
// fails only where two threads collide, and is there to say which two, and where.
import { Rational } from "../../core/rational";
import { spelled } from "../../core/origin";
import { splitLeaves } from "../assertions";
import { binary, command, implies, integer, nonNull, truth, wording } from "../build";
import { allExpressions, declaredBy, mentions, rebuildBody } from "../traversal";
import type { Block, Expr, Location, Region, Routine, Threads } from "../tree";
import type { Work } from "../work";

/** What one thread does with a location, or asks for it. */
interface Access {
  readonly threads: Threads;
  /** Equal for one field of one object, or for one array, and for an element with a fixed index for that too. */
  readonly base: string;
  /** Of an element whose index is the iterator plus this. */
  readonly offset?: bigint;
  /** A read takes any amount at all. */
  readonly amount: Rational;
  readonly location: Location;
  readonly deed: string;
}

const SOME = Rational.of(1n, 1_000_000n);

export function nameRaces(routine: Routine, work: Work): Routine {
  return rebuildBody(routine, (each) => {
    if (each.kind !== "par") return each;
    // The first takes the place of the block's own error. The second comes after that of the thread, which it does not hide.
    const inContracts = checkFor(work, each.region, claims);
    return inContracts.length > 0 ? [...inContracts, each] : [each, ...checkFor(work, each.region, deeds)];
  });
}

function checkFor(work: Work, region: Region, accessesOf: (work: Work, threads: Threads) => Access[]): Block {
  const span = work.keyword(region.span);
  const teams = (region.kind === "parallel" ? region.parts : [region]).filter((each) => each.kind === "threads");
  const simple = teams.filter(
    ({ iterators }) =>
      iterators.length <= (teams.length > 1 ? 0 : 1) && iterators.every(({ from, to }) => isPlain(from) && isPlain(to)),
  );
  const found = collision(simple.flatMap((each) => accessesOf(work, each)));
  if (!found) return [];
  const [first, second] = found;
  const iterator = first.threads.iterators.at(0);
  const gap = (first.offset ?? 1n) - (second.offset ?? 0n);
  const nameOf = ({ threads }: Access, distance: bigint): string => {
    if (!iterator) return `the thread ${threads.name ?? `of block ${teams.indexOf(threads) + 1}`}`;
    const { variable, from } = iterator;
    const value =
      from.kind === "integer" ? `${from.value + distance}` : work.quote(from.span) + (distance ? ` + ${distance}` : "");
    return `the thread with ${spelled(variable)} = ${value}`;
  };
  const text = `${nameOf(first, 0n)} ${first.deed}, and ${nameOf(second, gap)} ${second.deed}, which is the same location.`;
  const isAlone = iterator ? binary("le", iterator.to, binary("add", iterator.from, integer(gap, span))) : truth(false, span);
  // An array that is null is the block's own error.
  const arrays = allExpressions([isAlone]).flatMap((each) => (each.kind === "builtin" ? each.args : []));
  const claim = arrays.reduce((inner, array) => implies(nonNull(array), inner), isAlone);
  const words = wording("look for a data race", "par.precondition", `There is a data race on ${work.quote(first.location.span)}`);
  return command(
    "assert",
    { ...claim, span, reason: { code: "insufficient.permission", text, goal: "no two threads collide" } },
    words,
  );
}

/** Whether a bound has a value with no permission. */
function isPlain(bound: Expr): boolean {
  if (bound.kind === "binary")
    return ["add", "sub", "mul"].includes(bound.operator) && isPlain(bound.left) && isPlain(bound.right);
  return bound.kind === "builtin"
    ? bound.operator === "length" && isPlain(bound.args[0])
    : bound.kind === "integer" || bound.kind === "variable";
}

/** Two accesses by different threads that need more than all of one location. The second thread is the later. */
function collision(accesses: readonly Access[]): [Access, Access] | undefined {
  for (const first of accesses) {
    const second = accesses.find(({ threads, base, offset, amount }) => {
      if (base !== first.base || amount.plus(first.amount).compare(Rational.ONE) <= 0) return false;
      if (first.offset !== undefined || offset !== undefined) return (first.offset ?? -Infinity) > (offset ?? Infinity);
      return threads !== first.threads || threads.iterators.length > 0;
    });
    if (second) return [first, second];
  }
  return undefined;
}

function claims(work: Work, threads: Threads): Access[] {
  return threads.contract.requires.flatMap(splitLeaves).flatMap((leaf) => {
    const amount = leaf.kind === "permission" ? literalAmount(leaf.amount) : undefined;
    return leaf.kind === "permission" && amount
      ? accessOf(threads, leaf.location, amount, `requires ${work.quote(leaf.span)}`)
      : [];
  });
}

/** The accesses that each thread makes for certain, in a body where nothing could order them. */
function deeds(work: Work, threads: Threads): Access[] {
  if (threads.body.some(({ kind }) => kind !== "assign" && kind !== "declare")) return [];
  return threads.body.flatMap((each) => {
    if (each.kind !== "assign" || allExpressions([each.value]).some(isConditional)) return [];
    const touched = (expr: Expr, amount: Rational, verb: string) =>
      expr.kind === "field" || expr.kind === "element" ? accessOf(threads, expr, amount, `${verb} ${work.quote(expr.span)}`) : [];
    return [
      ...touched(each.target, Rational.ONE, "writes"),
      ...allExpressions([each.value]).flatMap((part) => touched(part, SOME, "reads")),
    ];
  });
}

const isConditional = (expr: Expr): boolean =>
  expr.kind === "conditional" || (expr.kind === "binary" && ["and", "or", "implies"].includes(expr.operator));

/** None unless the text tells which location it is in each thread. */
function accessOf(threads: Threads, location: Location, amount: Rational, deed: string): Access[] {
  const iterator = threads.iterators.at(0)?.variable;
  const own = [...(iterator ? [iterator] : []), ...threads.body.flatMap(declaredBy)];
  const pathOf = (expr: Expr): string | undefined => {
    if (expr.kind === "integer") return `${expr.value}`;
    if (expr.kind === "variable") return mentions(expr, own) ? undefined : expr.name;
    const parts =
      expr.kind === "element" ? [expr.array, expr.index] : expr.kind === "field" && expr.receiver ? [expr.receiver] : [];
    const paths = parts.map(pathOf);
    return paths.length === 0 || paths.includes(undefined)
      ? undefined
      : JSON.stringify([paths, expr.kind === "field" && expr.field]);
  };
  const offsetOf = (index: Expr): bigint | undefined => {
    if (index.kind === "variable") return index.name === iterator?.name ? 0n : undefined;
    if (index.kind !== "binary" || index.right.kind !== "integer" || offsetOf(index.left) !== 0n) return undefined;
    return index.operator === "add" ? index.right.value : index.operator === "sub" ? -index.right.value : undefined;
  };
  const offset = location.kind === "element" ? offsetOf(location.index) : undefined;
  const base = pathOf(location.kind === "element" && offset !== undefined ? location.array : location);
  const isFinal = location.kind === "field" && location.isFinal;
  return base === undefined || isFinal ? [] : [{ threads, base, offset, amount, location, deed }];
}

function literalAmount(amount: Expr | undefined): Rational | undefined {
  if (!amount) return Rational.ONE;
  if (amount.kind === "amount") return amount.amount === "none" ? undefined : amount.amount === "write" ? Rational.ONE : SOME;
  if (amount.kind === "integer") return amount.value > 0n ? Rational.of(amount.value) : undefined;
  if (amount.kind === "unary") return amount.operator === "convert" ? literalAmount(amount.operand) : undefined;
  if (amount.kind !== "binary" || amount.operator !== "fraction") return undefined;
  const [above, below] = [literalAmount(amount.left), literalAmount(amount.right)];
  return above && below && Rational.of(above.numerator * below.denominator, above.denominator * below.numerator);
}
