// Guesses measures and has the engine judge them. Tuples are built from the candidates that fail at different calls, much as in
// Bulwahn, Krauss and Nipkow, "Finding Lexicographic Orders for Termination Proofs in Isabelle/HOL" (TPHOLs 2007).
//
// In `ack(m, n)`, the candidate `m` fails only at the call `ack(m, n - 1)`, where `n` does not. So `(m, n)` is tried, and holds.
import { integer } from "../../trees/build";
import type { Diagnostic } from "../../core/diagnostics";
import type { Expr } from "../../core/expressions";
import type { Block, Decreases, Method, Program, While } from "../../core/program";
import type { Span } from "../../core/span";
import { type EngineOptions, verifyMember } from "../../engine";
import { withBlocks } from "../blocks";
import { type Candidate, Candidates } from "./candidates";
import { callsIn, type Routine } from "./routines";

/** Each costs a verification, and all are spent on a recursion that does not end. */
const MOST_CANDIDATES = 14;
const MOST_TUPLES = 12;
const LONGEST_TUPLE = 3;

export type Tuple = readonly Expr[];

/** One component of the measure: a value for each routine of the group, or the one for a loop. */
type Column = readonly Expr[];

/** The places at which a tuple may not go down, so none if it is a measure. Undefined if something else is wrong with it. */
type Judge = (tuple: readonly Column[]) => ReadonlySet<Span> | undefined;

/** What a search for measures to write down does otherwise. */
export interface Writing {
  /** Whether a clause can say this. */
  readonly admits: (value: Expr) => boolean;
  /** Whether the routine has this error with no measure too. */
  readonly tolerates: (error: Diagnostic) => boolean;
}

export class MeasureSearch {
  private readonly candidates: Candidates;

  constructor(
    private readonly program: Program,
    private readonly options: EngineOptions,
    private readonly writing?: Writing,
  ) {
    this.candidates = new Candidates(program, options.printer);
  }

  /** The program with the likeliest measure for a routine that calls itself. */
  firstGuess(routine: Routine): Program | undefined {
    const first = this.candidates.ofRoutine(routine, [routine.name]).at(0);
    return first && withRoutines(this.program, [{ ...routine, decreases: measure([first.value], routine.nameSpan) }]);
  }

  /** A measure for each routine. One that has a tuple in `fixed` keeps it. */
  ofRecursion(group: readonly Routine[], fixed: readonly (Tuple | undefined)[] = []): Tuple[] | undefined {
    const names = group.map(({ name }) => name);
    const rowOf = (tuple: readonly Column[], at: number) => fixed.at(at) ?? tuple.map((column) => column[at]);
    const measured = (tuple: readonly Column[]) =>
      this.failures(group.map((each, at) => ({ ...each, decreases: measure(rowOf(tuple, at), each.nameSpan) })));
    let last: Column[] = [];
    const judge: Judge = (tuple) => {
      const failures = measured(tuple);
      const stages = failures && failures.size > 0 && stagesOf(group, failures);
      last = stages && measured([...tuple, stages])?.size === 0 ? [stages] : [];
      return last.length > 0 ? new Set() : failures;
    };
    const lists = group.map((each) => this.candidates.ofRoutine(each, names));
    const found = this.search(lists, judge, true);
    return found && group.map((_, at) => rowOf([...found, ...last], at));
  }

  ofLoop(method: Method, loop: While): Tuple | undefined {
    const judge: Judge = (tuple) => {
      const change = (block: Block): Block =>
        block.map((each) =>
          each === loop ? { ...loop, decreases: measure(tuple.flat(), loop.span) } : withBlocks(each, change),
        );
      return this.failures([{ ...method, body: change(method.body ?? []) }]);
    };
    return this.search([this.candidates.ofLoop(loop)], judge, false)?.flat();
  }

  /** Whoever asks for a fix will wait for more candidates. */
  private search(lists: readonly Candidate[][], judge: Judge, placesTell: boolean): readonly Column[] | undefined {
    const { writing } = this;
    const columns = aligned(lists.map((list) => list.filter(({ value }) => writing?.admits(value) ?? true)));
    const patience = writing ? 2 : 1;
    return search(columns.slice(0, patience * MOST_CANDIDATES), judge, placesTell, patience * MOST_TUPLES);
  }

  /** The errors of a routine, with it in the place of the one of its name. */
  errorsOf(routine: Routine, program = withRoutines(this.program, [routine])): Diagnostic[] {
    const options = { ...this.options, impatient: true, onDiagnostic: undefined };
    return verifyMember(program, routine.name, options).diagnostics.filter(({ severity }) => severity === "error");
  }

  /** As a `Judge` gives them. */
  failures(routines: readonly Routine[]): ReadonlySet<Span> | undefined {
    const program = withRoutines(this.program, routines);
    const errors = routines.flatMap((each) => this.errorsOf(each, program)).filter((each) => !this.writing?.tolerates(each));
    return errors.every(({ code }) => code === "termination.failed:tuple.false")
      ? new Set(errors.map(({ span }) => span))
      : undefined;
  }
}

export function measure(values: readonly Expr[], span: Span): Decreases[] {
  return [{ kind: "measure", measure: values, span, inferred: true }];
}

export function withRoutines(program: Program, routines: readonly Routine[]): Program {
  const others = <Each extends Routine>(all: readonly Each[]) =>
    all.filter((each) => !routines.some(({ name }) => name === each.name));
  return {
    ...program,
    functions: [...others(program.functions), ...routines.filter((each) => each.kind === "function")],
    methods: [...others(program.methods), ...routines.filter((each) => each.kind === "method")],
  };
}

/** `placesTell` is false for a loop, all of whose paths fail at one place. */
function search(
  columns: readonly Column[],
  judge: Judge,
  placesTell: boolean,
  mostTuples: number,
): readonly Column[] | undefined {
  const singles: { readonly tuple: readonly Column[]; readonly failures: readonly Span[] }[] = [];
  for (const column of columns) {
    const failures = judge([column]);
    if (failures?.size === 0) return [column];
    if (failures) singles.push({ tuple: [column], failures: [...failures] });
  }
  let [prefixes, left] = [singles, mostTuples];
  for (let length = 2; length <= LONGEST_TUPLE; length++) {
    prefixes = prefixes.flatMap((prefix) =>
      singles.flatMap(({ tuple: [column], failures }) => {
        const common = placesTell ? prefix.failures.filter((each) => failures.includes(each)) : [];
        const helps = !prefix.tuple.includes(column) && common.length < prefix.failures.length;
        return helps ? [{ tuple: [...prefix.tuple, column], failures: common }] : [];
      }),
    );
    // With no places to go by, tuples of the likeliest candidates come first.
    const rank = (tuple: readonly Column[]) => Math.max(...tuple.map((each) => columns.indexOf(each)));
    if (!placesTell) prefixes.sort((a, b) => rank(a.tuple) - rank(b.tuple));
    for (const { tuple, failures } of prefixes) if (failures.length === 0 && left-- > 0 && judge(tuple)?.size === 0) return tuple;
  }
  return undefined;
}

/** For each candidate of any routine, the most similar one of each other routine. */
function aligned(lists: readonly (readonly Candidate[])[]): Column[] {
  const columns = new Map<string, Column>();
  for (let rank = 0; lists.some((list) => rank < list.length); rank++) {
    for (const { text, kind } of lists.flatMap((list) => list.slice(rank, rank + 1))) {
      const chosen = lists.map(
        (list) => list.find((each) => each.text === text) ?? list.find((each) => each.kind === kind) ?? list.at(0),
      );
      columns.set(
        JSON.stringify(chosen.map((each) => each?.text)),
        chosen.map((each) => each?.value ?? integer(0)),
      );
    }
  }
  // A constant serves where no recursive call can be reached.
  return columns.size > 0 ? [...columns.values()] : [lists.map(() => integer(0))];
}

/** A number for each routine that goes down at the calls in these places. There is none if those calls make a cycle. */
function stagesOf(group: readonly Routine[], places: ReadonlySet<Span>): Column | undefined {
  const callees = group.map((each) => callsIn(each).flatMap(({ callee, span }) => (places.has(span) ? [callee] : [])));
  const done: string[] = [];
  while (done.length < group.length) {
    const next = group.find(({ name }, at) => !done.includes(name) && callees[at].every((each) => done.includes(each)));
    if (!next) return undefined;
    done.push(next.name);
  }
  return group.map(({ name }) => integer(done.indexOf(name)));
}
