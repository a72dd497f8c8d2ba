// Parallel blocks, iteration contracts and barriers. Every thread is really there, and takes its own precondition.
import type { Barrier, Expr, Iterations, Region, Threads } from "../../../src/ir/tree";
import { after, before, claimsOf, transfer } from "./assertions";
import { evaluateAll, locate, specified } from "./expressions";
import { Fault } from "./faults";
import type { Claim, Holdings } from "./holdings";
import { restoreInvariants, takeInvariants } from "./locks";
import { type Frame, within } from "./machine";
import { write } from "./memory";
import { execute } from "./statements";
import { Clock, type Task, type Thread } from "./threads";
import { asInteger } from "./values";

/** The threads of one block. */
export interface Team {
  readonly size: number;
  someHaveEnded: boolean;
  meeting?: Meeting;
}

interface Meeting {
  readonly barrier: Barrier;
  readonly arrivals: Frame[];
  readonly pool: Holdings;
  readonly clock: Clock;
  isOver: boolean;
}

/** A thread that has yet to start. `run` gives its postcondition to the heir. */
interface Job {
  readonly needs: readonly { readonly claims: readonly Claim[]; readonly receiver: Holdings }[];
  readonly run: (thread: Thread, heir: Holdings) => Task;
}

export function* runPar(frame: Frame, region: Region): Task {
  if (region.kind === "sequential") for (const part of region.parts) yield* runPar(frame, part);
  else yield* runTogether(frame, fund(frame, yield* jobsOf(frame, region)));
}

function fund({ holdings }: Frame, jobs: readonly Job[]): readonly Job[] {
  for (const { claims, receiver } of jobs.flatMap(({ needs }) => needs)) holdings.give(claims, receiver);
  return jobs;
}

function* runTogether({ machine, thread, holdings }: Frame, jobs: readonly Job[]): Task {
  yield* thread.join(jobs.map(({ run }) => machine.scheduler.start(thread, (child) => run(child, holdings))));
}

function* jobsOf(frame: Frame, region: Region): Task<Job[]> {
  frame.machine.seen.add(region.kind);
  if (region.kind === "threads") return yield* jobsOfThreads(frame, region);
  if (region.kind === "parallel") {
    const jobs: Job[] = [];
    for (const part of region.parts) jobs.push(...(yield* jobsOf(frame, part)));
    return jobs;
  }
  if (region.parts.length === 0) return [];
  // Among other threads, a sequence lives on what its first part needs.
  const [first, ...later] = region.parts;
  const jobs = yield* jobsOf(frame, first);
  function* run(thread: Thread, heir: Holdings): Task {
    const own = { ...frame, thread, holdings: frame.machine.nothing() };
    yield* runTogether(own, jobs);
    for (const part of later) yield* runPar(own, part);
    own.holdings.giveAll(heir);
  }
  return [{ needs: jobs.flatMap(({ needs }) => needs), run }];
}

function onlyReads(assertion: Expr): boolean {
  if (assertion.type.kind !== "resource") return true;
  if (assertion.kind === "binary") return onlyReads(assertion.left) && onlyReads(assertion.right);
  return "amount" in assertion && typeof assertion.amount === "object" && "amount" in assertion.amount
    ? assertion.amount.amount === "read"
    : false;
}

function* jobsOfThreads(outer: Frame, { iterators, contract, body }: Threads): Task<Job[]> {
  let members = [outer];
  for (const { variable, from, to } of iterators) {
    const [low, high] = (yield* evaluateAll(outer, [from, to])).map(asInteger);
    const values = Array.from({ length: Number(high - low) }, (_, i) => low + BigInt(i));
    members = members.flatMap((each) => values.map((value) => within(each, [[variable.name, value]])));
  }
  const shared = outer.everywhere.every(onlyReads) ? outer.everywhere : [];
  const team: Team = { size: members.length, someHaveEnded: false };
  return members.map((member) => {
    const holdings = outer.machine.nothing();
    function* run(thread: Thread, heir: Holdings): Task {
      const frame = { ...member, thread, holdings, team, everywhere: [...shared, ...contract.everywhere] };
      yield* execute(frame, body);
      transfer(frame, [...shared, ...after(contract)], heir);
      team.someHaveEnded = true;
    }
    return { needs: [{ claims: claimsOf(member, [...shared, ...before(contract)]), receiver: holdings }], run };
  });
}

export function* runIterations(frame: Frame, { threads, counter }: Iterations): Task {
  const [{ from, to }] = threads.iterators;
  const [first, bound] = [from, to].map((each) => asInteger(specified(frame, each)));
  const jobs = fund(frame, yield* jobsOfThreads(frame, threads));
  for (const { run } of jobs) {
    yield* run(frame.thread, frame.holdings);
    // The loop that the user wrote reads its bound again.
    if (specified(frame, to) !== bound) throw new Fault("protocol", to.span, "an iteration has changed the bound");
  }
  if (counter) yield* write(frame, yield* locate(frame, counter), first + BigInt(jobs.length));
}

export function* arriveAtBarrier(frame: Frame, barrier: Barrier): Task {
  const { machine, thread, team } = frame;
  const diverge = () => new Fault("protocol", barrier.span, "not all threads meet at this barrier");
  if (!team) throw diverge();
  team.meeting ??= { barrier, arrivals: [], pool: machine.nothing(), clock: new Clock(), isOver: false };
  const { meeting } = team;
  if (meeting.barrier !== barrier) throw diverge();
  transfer(frame, [...frame.everywhere, ...barrier.contract.requires], meeting.pool);
  thread.release(meeting.clock);
  if (meeting.arrivals.push(frame) === team.size) {
    team.meeting = undefined;
    yield* redistribute({ ...frame, holdings: meeting.pool, everywhere: [] }, meeting);
  }
  yield () => meeting.isOver || team.someHaveEnded;
  if (!meeting.isOver) throw diverge();
  thread.acquire(meeting.clock);
}

/** The last thread to arrive runs the body. Each thread then takes the postcondition as its own variables have it. */
function* redistribute(frame: Frame, meeting: Meeting): Task {
  const { barrier, arrivals, pool, clock } = meeting;
  frame.thread.acquire(clock);
  const invariants = yield* takeInvariants(frame, barrier.invariants);
  yield* execute(frame, barrier.body);
  const claims = arrivals.map((each) => claimsOf({ ...each, holdings: pool }, [...each.everywhere, ...barrier.contract.ensures]));
  restoreInvariants(frame, invariants);
  for (const [i, { holdings }] of arrivals.entries()) pool.give(claims[i], holdings);
  frame.thread.release(clock);
  meeting.isOver = true;
}
