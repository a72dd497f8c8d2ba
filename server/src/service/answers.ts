// Answers questions about members, inside a worker.
import { compareMembers } from "../search/compare";
import type { Program } from "../core/program";
import type { Inspection } from "../results/proof";
import type { EngineOptions } from "../engine";
import { failingRun } from "../search/failing-run";
import { contractNotes } from "../search/contracts/note";
import { overflowRepair, repairMember } from "../search/fix";
import { partialProof } from "../search/partial";
import { inspectWithLoops, loopInvariants } from "../search/numbers";
import { needlessGhosts, repairError, repairOrder } from "../search/ghosts";
import { decideMember } from "../search/verify";
import type { InspectedJob } from "./messages";
import type { Answers, Question, QuestionKind } from "./questions";
import { transcriptOf } from "./transcript";

/** Each holds all the states of its member. */
const MOST_INSPECTIONS = 4;

/** The member that a question is about. */
export interface Topic {
  readonly job: InspectedJob;
  readonly member: string;
  /** What the engine is shown of the program when it verifies the member. */
  readonly slice: Program;
  readonly options: EngineOptions;
}

/** Gives an inspection of the topic that knows these declarations too. */
type Inspect = (uses?: readonly string[]) => Inspection;

const ANSWERS: { readonly [Kind in QuestionKind]: (question: Question<Kind>, inspect: Inspect, topic: Topic) => Answers[Kind] } =
  {
    notes: ({ offset }, inspect, { job, member, options }) => {
      const contract = offset === undefined ? [] : contractNotes(job.program, member, options, offset);
      return contract.length > 0 ? contract : inspect().notes(offset);
    },
    balances: (_, inspect) => inspect().balances(),
    conditions: (_, inspect) => inspect().conditions(),
    queries: (_question, _inspect, { slice, member, options }) =>
      transcriptOf(options.solver, (solver) => decideMember(slice, member, { ...options, solver })),
    path: ({ through }, inspect) => inspect().path(through),
    state: ({ through, step }, inspect) => inspect().state(through, step),
    scope: ({ step }, inspect) => inspect().scope(step),
    attempt: ({ through, step, assertion, uses }, inspect) => inspect(uses).attempt(through, step, assertion),
    counterexample: ({ condition }, inspect) => inspect().counterexample(condition) ?? null,
    profile: ({ condition }, inspect) => inspect().profile(condition),
    repairMember: ({ contracts }, _, { job, member, options }) => repairMember(job.program, member, options, contracts) ?? null,
    failingRun: (_question, _inspect, { job, member }) => failingRun(job.program, member) ?? null,
    partialProof: ({ source }, _, { job, member, options }) => partialProof(job.program, member, options, source) ?? null,
    loopInvariants: ({ error }, _, { slice, member, options }) => loopInvariants(slice, member, options, error) ?? null,
    repairError: ({ error }, _, { job, member, options }) => {
      const prevented = /:(integer\.overflow|no\.invariant)$/.test(error.code)
        ? overflowRepair(job.program, member, options)
        : undefined;
      return prevented ? [prevented] : repairError(job.program, member, options, error);
    },
    compare: (request, _, { job, options }) => compareMembers(job.program, request, options),
    repairOrder: (_question, _inspect, { job }) => repairOrder(job.program),
    needlessGhosts: (_question, _inspect, { job, member, options }) => needlessGhosts(job.program, member, options),
  };

export class Answerer {
  /** The one used last comes last. */
  private readonly inspections = new Map<string, Inspection>();

  answer<Kind extends QuestionKind>(question: Question<Kind>, topic: Topic): Partial<Answers> {
    const kind: Kind = question.kind;
    const answers: Partial<Answers> = {};
    answers[kind] = ANSWERS[kind](question, (uses) => this.inspect(topic, uses), topic);
    return answers;
  }

  /** It sees the member's slice, so that its verdicts are those of the verification, unless that lacks something used. */
  private inspect({ job, member, slice, options }: Topic, uses: readonly string[] = []): Inspection {
    const { domains, fields, predicates, functions } = slice;
    const known = new Set([...domains, ...fields, ...predicates, ...functions].map(({ name }) => name));
    const sliced = uses.every((name) => known.has(name));
    const key = `${job.text.key} ${sliced} ${member}`;
    const inspection =
      this.inspections.get(key) ?? inspectWithLoops(sliced ? slice : job.program, member, { ...options, whole: job.program });
    this.inspections.delete(key);
    this.inspections.set(key, inspection);
    for (const old of [...this.inspections.keys()].slice(0, -MOST_INSPECTIONS)) this.inspections.delete(old);
    return inspection;
  }
}
