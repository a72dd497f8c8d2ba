// The clauses of parallel blocks and barriers that have none: the permissions for what one thread touches, and the values that it
// leaves. They are computed, not searched for. Only a front end can lower a block with them, so the check of the text is their only one.
import { eq, given } from "../../trees/build";
import type { Expr, FieldAccess } from "../../core/expressions";
import type { Method } from "../../core/program";
import { shapeOf } from "../../trees/shapes";
import { allStatements } from "../../core/traversal";
import type { BlockClause, Insertion } from "../../results/repair";
import type { Failure } from "../trial";
import { decided, shortened } from "./conditions";
import { type Holding, holdingOf } from "./shares";
import { familyOf, guardOf, type Team, teamOf, ThreadRun, type Touch, valueAfter, type Written } from "./thread";

export function isInBareThread({ steps }: Failure): boolean {
  return steps.some(
    ({ action }) => "statement" in action && action.statement.kind === "isolated" && action.statement.lacksContract,
  );
}

/** Empty if the method has no such block, or one whose threads cannot be followed. */
export function parallelClauses(method: Method): Insertion[] {
  const insertions: Insertion[] = [];
  let history: readonly Written[] = [];
  for (const block of allStatements(method.body ?? [])) {
    if (block.kind !== "isolated" || block.lacksContract !== "thread") continue;
    const team = teamOf(block.body);
    if (!team) return [];
    const fromStart = new ThreadRun(team, history, () => false);
    const [own, ...barriers] = new TeamContracts(method, team, fromStart).all();
    const contracts = [
      { owner: block.span, clauses: own },
      ...barriers.map((clauses, at) => ({ owner: team.barriers[at].span, clauses })),
    ];
    insertions.push(
      ...contracts.filter(({ clauses }) => clauses.length > 0).map((each) => ({ kind: "contract" as const, ...each })),
    );
    history = fromStart.histories[team.phases.length];
  }
  return insertions;
}

class TeamContracts {
  private readonly run: ThreadRun;
  /** By phase, and then by family. */
  private readonly holdings: readonly ReadonlyMap<string, Holding>[];

  /** `fromStart` has all values in terms of the method's start. Values in terms of what stays as it is read better, and need less. */
  constructor(
    method: Method,
    private readonly team: Team,
    private readonly fromStart: ThreadRun,
  ) {
    const writes = fromStart.touches.filter((each) => each.writes);
    const isWritten = (location: FieldAccess, when: (phase: number) => boolean) =>
      writes.some((each) => when(each.phase) && familyOf(each.location) === familyOf(location));
    const last = team.phases.length - 1;
    // What is borrowed for one phase is not there to be named at the end.
    const stays = (location: FieldAccess, phase: number) =>
      !isWritten(location, (each) => each >= phase) && (phase === last || !isWritten(location, () => true));
    const plain = new ThreadRun(team, fromStart.histories[0], stays);
    this.run = plain;
    this.holdings = holdingsOf(method, team, plain);
    // A value that passes a barrier to another thread can name nothing that needs a permission.
    if (team.barriers.some((_, at) => this.passed(at + 1).length > 0)) {
      this.run = fromStart;
      this.holdings = holdingsOf(method, team, fromStart);
    }
  }

  /** Of the block, and then of each barrier. */
  all(): BlockClause[][] {
    const held = (phase: number) => [...this.holdings[phase].values()].flatMap(({ kept, borrowed }) => [...kept, ...borrowed]);
    const last = this.team.barriers.length;
    const block = clausesOf([held(0), held(last)], [this.initial(), this.final()]);
    return [block, ...this.team.barriers.map((_, at) => this.barrier(at + 1))];
  }

  /** What the thread reads of values that were there before the block. */
  private initial(): Expr[] {
    const { run, team } = this;
    const holds = (location: FieldAccess) => {
      const holding = this.holdings[0].get(familyOf(location));
      return holding?.owned.length === 0 || holding?.owns(location);
    };
    const isFirst = ({ location, phase }: Touch) => phase === 0 || (holds(location) && !this.isWrittenBefore(location, phase));
    const handedOn = team.barriers.flatMap((_, at) => this.passed(at + 1).flatMap(({ owners }) => owners));
    const reads = [...run.told.filter(isFirst), ...handedOn.filter(isFirst)];
    return [...new Set(reads.map(({ location }) => location))].flatMap((location) => {
      const own = (touches: readonly Touch[]) => touches.filter((each) => each.location === location);
      const phase = Math.min(...own(reads).map((each) => each.phase));
      // A branch that leaves the location alone may have no permission for it.
      const held = own(run.touches).filter((each) => each.phase <= phase);
      const guard = shortened([...guardOf(own(reads)), ...(held.length > 0 ? guardOf(held) : [])], team.range);
      return guard ? given(guard, eq(location, valueAfter(run.histories[0], location, [...team.range, ...guard]))) : [];
    });
  }

  private final(): Expr[] {
    const { run, team } = this;
    const history = run.histories[team.phases.length];
    const writes = run.touches.filter(
      ({ writes, location }) => writes && this.holdings[team.barriers.length].get(familyOf(location))?.owns(location),
    );
    return [...new Set(writes.map(({ location }) => location))].flatMap((location) => {
      const phase = writes.findLast((each) => each.location === location)?.phase;
      const guard = guardOf(run.touches.filter((each) => each.location === location && each.phase === phase));
      const value = decided(valueAfter(history, location, [...team.range, ...guard]), [...team.range, ...guard]);
      return given(guard, eq(location, value));
    });
  }

  /** The barrier before the phase. Only what changes hands is named. */
  private barrier(phase: number): BlockClause[] {
    const [handed, taken]: Expr[][] = [[], []];
    const passed = this.passed(phase);
    for (const [family, after] of this.holdings[phase]) {
      const before = this.holdings[phase - 1].get(family) ?? after;
      const isSameOwner = shapesOf(before.owned) === shapesOf(after.owned);
      const isPassed = passed.some(({ read }) => familyOf(read.location) === family);
      if (isSameOwner && !isPassed && shapesOf(before.borrowed) === shapesOf(after.borrowed)) continue;
      handed.push(...before.borrowed, ...(isSameOwner && !isPassed ? after.lent : before.kept));
      taken.push(...(isSameOwner && !isPassed ? before.lent : after.kept), ...after.borrowed);
    }
    const fact = ({ location, guard }: Touch) =>
      given(guard, eq(location, valueAfter(this.run.histories[phase], location, [...this.team.range, ...guard])));
    const owners = passed.flatMap((each) => each.owners);
    const kept = owners.filter(({ location }) => this.holdings[phase].get(familyOf(location))?.owns(location));
    return clausesOf([handed, taken], [owners.map(fact), [...kept, ...passed.map(({ read }) => read)].map(fact)]);
  }

  /** The reads of the phase whose values another thread knows, with the elements that each thread knows of. */
  private passed(phase: number): { readonly read: Touch; readonly owners: readonly Touch[] }[] {
    const { told, touches } = this.run;
    return told.flatMap((read) => {
      const before = this.holdings[phase - 1].get(familyOf(read.location));
      if (read.phase !== phase || !before || before.owned.length === 0 || before.owns(read.location)) return [];
      const own = touches.filter(({ location }) => before.owns(location));
      const owners = [...new Set(own.map(({ location }) => location))].map((location) => ({
        location,
        phase,
        writes: false,
        guard: guardOf(own.filter((each) => each.location === location)),
      }));
      return [{ read, owners }];
    });
  }

  private isWrittenBefore(location: FieldAccess, phase: number): boolean {
    return this.fromStart.touches.some(
      (each) => each.writes && each.phase < phase && familyOf(each.location) === familyOf(location),
    );
  }
}

function holdingsOf(method: Method, team: Team, { touches }: ThreadRun): Map<string, Holding>[] {
  const families = [...new Set(touches.map(({ location }) => familyOf(location)))].filter((each) => !team.shared.includes(each));
  const touchesOf = (family: string) => touches.filter(({ location }) => familyOf(location) === family);
  return team.phases.map(
    (_, phase) => new Map(families.map((family) => [family, holdingOf(method, team, touchesOf(family), phase)])),
  );
}

const shapesOf = (assertions: readonly Expr[]): string => assertions.map(shapeOf).join(";");

/** Each pair is what holds before, and after. A permission that is in both is written once. */
function clausesOf([before, after]: readonly Expr[][], [known, left]: readonly Expr[][]): BlockClause[] {
  const isIn = (list: readonly Expr[]) => (assertion: Expr) => list.some((each) => shapeOf(each) === shapeOf(assertion));
  const distinct = (facts: readonly Expr[]) => facts.filter((each, at) => !isIn(facts.slice(0, at))(each));
  const both = before.filter(isIn(after));
  const only = (list: readonly Expr[]) => list.filter((each) => !isIn(both)(each));
  const parts = [
    ["context", both],
    ["requires", [...only(before), ...distinct(known)]],
    ["ensures", [...only(after), ...distinct(left)]],
  ] as const;
  return parts.flatMap(([keyword, assertions]) => assertions.map((assertion) => ({ keyword, assertion })));
}
