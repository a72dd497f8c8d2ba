// How the threads of a block work together: barriers, and invariants that `atomic` takes for a moment. Part of the pass `parallel`.
import { encoding } from "../../core/origin";
import { and, at, command, HIDDEN, wording } from "../build";
import { allStatements, ownExpressions, variablesIn } from "../traversal";
import type { Barrier, Block, Expr, Iterator, Name, Statement } from "../tree";
import type { Work } from "../work";
import { overAll } from "./teams";

/** The threads of one block. */
export interface Team {
  readonly iterators: readonly Iterator[];
  /** What each barrier has become, with the variables that must have one value in all threads there. */
  readonly barriers: Map<Statement, ReadonlySet<string>>;
}

export interface Surroundings {
  readonly work: Work;
  /** By the names of their blocks. */
  readonly invariants: ReadonlyMap<string, Expr>;
  readonly team?: Team;
}

function named({ invariants }: Surroundings, names: readonly Name[]): Expr[] {
  return names.flatMap(({ text }) => invariants.get(text) ?? []);
}

/** The block gives up the invariant for as long as it runs. The invariant frames itself, so nobody else can break it. */
export function lowerInvariant({ name, assertion, body, span }: Extract<Statement, { kind: "invariant" }>): Block {
  const framed = command("inhale", assertion, wording(undefined, "not.wellformed", `The invariant ${name} is not well defined`));
  return [
    { kind: "isolated", body: framed, span: assertion.span, origin: HIDDEN },
    ...command(
      "exhale",
      assertion,
      wording(`invariant ${name}`, "invariant.not.established", `The invariant ${name} is not established`),
    ),
    { kind: "block", body, span },
    ...command("inhale", at({ ...span, start: span.end - 1 }, assertion), { origin: encoding(`end of invariant ${name}`) }),
  ];
}

export function lowerAtomic(around: Surroundings, { invariants, body, span }: Extract<Statement, { kind: "atomic" }>): Block {
  const invariant = and(around.work.keyword(span), named(around, invariants));
  return [
    ...command("inhale", invariant, { origin: encoding("atomic") }),
    { kind: "block", body, span },
    ...command(
      "exhale",
      invariant,
      wording("end of atomic", "invariant.not.preserved", "The atomic block does not restore the invariant"),
    ),
  ];
}

/** What all threads hand in must cover what all take out, so a barrier only redistributes. */
export function lowerBarrier(around: Surroundings, { invariants, contract, shared, body, span: whole }: Barrier): Statement {
  const { work, team } = around;
  const span = work.keyword(whole);
  const one = (each: readonly Expr[]) => and(span, [...shared, ...each]);
  const all = (each: readonly Expr[]) => one([...overAll(work, team?.iterators ?? [], each), ...named(around, invariants)]);
  const proof = [
    ...command(
      "inhale",
      all(contract.requires),
      wording("all threads arrive", "not.wellformed", "The precondition of the barrier is not well defined"),
    ),
    ...body,
    ...command(
      "exhale",
      all(contract.ensures),
      wording("all threads leave", "barrier.failed", "The barrier gives out more than the threads hand in"),
    ),
  ];
  const arrive = wording("arrive at the barrier", "barrier.precondition", "The precondition of the barrier is not met");
  const leave = wording("leave the barrier", "not.wellformed", "The postcondition of the barrier is not well defined");
  const isBare = contract.requires.length + contract.ensures.length === 0;
  const statement: Statement = {
    kind: "block",
    span: whole,
    body: [
      {
        kind: "isolated",
        body: proof,
        span: whole,
        origin: encoding("all threads at the barrier"),
        ...(isBare && { lacksContract: "barrier" }),
      },
      ...command("exhale", one(contract.requires), arrive),
      ...command("inhale", one(contract.ensures), leave),
    ],
  };
  team?.barriers.set(statement, variablesIn(allStatements(proof).flatMap(ownExpressions)));
  return statement;
}
