// Which permissions a thread holds in each phase.
//
// A thread owns what it writes. In a phase in which nobody writes an array, each owner lends equal shares to the neighbours that read
// its element, and keeps one, so it still knows the value. Of what is only read, the method keeps a half for the same reason.
import { access, amount, binary, given, integer, mul, WILDCARD } from "../../trees/build";
import type { Expr, FieldAccess } from "../../core/expressions";
import type { Method } from "../../core/program";
import { allExpressions, allStatements } from "../../core/traversal";
import { Polynomial } from "../numbers/polynomial";
import { areOpposite, type Condition, mentions, opposite, shortened, soleThread } from "./conditions";
import { bare, familyOf, guardOf, type Team, type Touch, whoHas } from "./thread";

interface Place {
  readonly location: FieldAccess;
  readonly guard: readonly Expr[];
}

/** What a thread has of one array or field. */
export interface Holding {
  /** The elements that it is the owner of, as assertions that give all of each. */
  readonly owned: readonly Expr[];
  /** What it has of those after lending. */
  readonly kept: readonly Expr[];
  readonly lent: readonly Expr[];
  readonly borrowed: readonly Expr[];
  readonly owns: (location: FieldAccess) => boolean;
}

const fraction = (top: Expr, bottom: Expr) => binary("fraction", top, bottom);

function permission(condition: Condition, location: FieldAccess, share: Expr): Expr[] {
  return condition ? [given(condition, access(location, share))] : [];
}

function placesOf(touches: readonly Touch[]): Place[] {
  return [...new Set(touches.map(({ location }) => location))].map((location) => ({
    location,
    guard: guardOf(touches.filter((each) => each.location === location)),
  }));
}

/** `touches` are those of one family, in all phases. */
export function holdingOf(method: Method, team: Team, touches: readonly Touch[], phase: number): Holding {
  const writing = touches.filter(({ writes }) => writes).map((each) => each.phase);
  if (writing.length === 0) {
    const places = placesOf(touches);
    const borrowed = places.flatMap((each) =>
      permission(each.guard, each.location, readShare(method, team, each, places.length)),
    );
    return { owned: [], kept: [], lent: [], borrowed, owns: () => false };
  }
  const nearest = writing.findLast((each) => each <= phase) ?? writing[0];
  const own = placesOf(touches.filter((each) => each.phase === nearest));
  const owns = (location: FieldAccess) => own.some((each) => each.location === location);
  // What one thread has written for all is borrowed like a neighbour's.
  const isOwn = ({ location, guard }: Touch) =>
    own.some(
      (each) =>
        each.location === location &&
        (shortened(each.guard, guard)?.length === 0 || team.iterators.every(({ variable }) => mentions(location, variable))),
    );
  const foreign = (some: readonly Touch[]) => placesOf(some.filter((each) => !writing.includes(each.phase) && !isOwn(each)));
  const [reads, allReads] = [foreign(touches.filter((each) => each.phase === phase)), foreign(touches)];
  const parts = allReads.length + 1;
  const share = fraction(integer(1), integer(parts));
  const owned = own.flatMap(({ location, guard }) => permission(guard, location, amount("write")));

  // With a pattern that cannot be solved, such as `2 * t`, each element is taken to have its reader.
  const readers = (read: Place, mine: Place): Condition =>
    shortened(whoHas(team, read.location, read.guard, mine.location)?.tests ?? [], [...team.range, ...mine.guard]);
  const under = (place: Place, condition: Condition) =>
    permission(condition && shortened([...place.guard, ...condition], team.range), place.location, share);
  // Two shares under opposite conditions are one share.
  const shares = (mine: Place, conditions: readonly Condition[], always: number): Expr[] => {
    const possible = conditions.filter((each) => each !== undefined);
    const open = possible.filter((each) => each.length > 0);
    const facts = [...team.range, ...mine.guard];
    const isPair = open.length === 2 && areOpposite(open[0], open[1], facts);
    const count = always + possible.length - open.length + (isPair ? 1 : 0);
    return [
      ...(count > 0
        ? permission(mine.guard, mine.location, count === parts ? amount("write") : fraction(integer(count), integer(parts)))
        : []),
      ...(isPair ? [] : open.flatMap((each) => under(mine, each))),
    ];
  };
  const kept = own.flatMap((mine) =>
    shares(
      mine,
      reads.map((read) => opposite(readers(read, mine), team.range)),
      parts - reads.length,
    ),
  );
  // An element that no thread owns stays with its reader all along.
  const unowned = allReads
    .filter((read) => own.length === 1 && !reads.some(({ location }) => location === read.location))
    .flatMap((read) => under(read, opposite(readers(own[0], read), team.range)));
  return {
    owned,
    kept: reads.length > 0 ? kept : owned,
    lent: own.flatMap((mine) =>
      shares(
        mine,
        reads.map((read) => readers(read, mine)),
        0,
      ),
    ),
    borrowed: [
      ...reads.flatMap((read) => permission(read.guard, read.location, parted(integer(1), parts, team, read))),
      ...unowned,
    ],
    owns,
  };
}

/** A half of what the method requires, parted among the patterns, and among the blocks of `par { } and { }`. */
function readShare({ requires, body = [] }: Method, team: Team, place: Place, patterns: number): Expr {
  const held = allExpressions(requires.map(bare)).find(
    (each) => each.kind === "acc" && each.location.kind === "field" && familyOf(each.location) === familyOf(place.location),
  );
  const whole = (held?.kind === "acc" && held.amount) || amount("write");
  if (whole.kind === "amount" && whole.amount === "wildcard") return WILDCARD;
  const blocks =
    team.iterators.length > 0 ? 1 : allStatements(body).filter((each) => each.kind === "isolated" && each.lacksContract).length;
  const parts = 2 * patterns * blocks;
  if (whole.kind === "binary" && whole.operator === "fraction" && whole.right.kind === "integer")
    return parted(whole.left, parts * Number(whole.right.value), team, place);
  return parted(whole.kind === "amount" ? integer(1) : whole, parts, team, place);
}

/** One of so many parts, parted again among the threads that read the same location. */
function parted(whole: Expr, parts: number, { iterators }: Team, { location, guard }: Place): Expr {
  const alike = iterators.filter(({ variable }) => !mentions(location, variable) && !soleThread(guard, variable));
  return fraction(whole, [integer(parts), ...alike.map(({ from, to }) => Polynomial.of(to).minus(from).expr)].reduce(mul));
}
