// Looks for a bug by random testing, before any search for a proof. The interpreter does without ghost code and invariants, so a
// run that goes wrong shows that no proof can be found.
//
//     requires list(x)  { x.next.val := 0 }        goes wrong on the list of one node, however it is folded
import { randomChoices } from "../concrete/choices";
import { allFields, showCell } from "../concrete/heap";
import type { Reason, WentWrong } from "../concrete/outcome";
import { runMethod, type Snapshot } from "../concrete/run";
import { show } from "../concrete/values";
import { CallGraph } from "../core/call-graph";
import type { Diagnostic } from "../core/diagnostics";
import { spelled } from "../core/origin";
import type { Method, Program, Statement } from "../core/program";
import { allExpressions, allStatements, bodyExpressions, contractExpressions } from "../core/traversal";

const RUNS = 150;
const FUEL = 8000;
/** After so many runs that say nothing, the others will hardly do better. */
const MOST_UNDECIDED = 25;
const MOST_SHOWN = 10;

const CAUSES: Readonly<Record<Reason, string>> = {
  "assertion.false": "it is false",
  "insufficient.permission": "a permission is missing",
  "negative.permission": "an amount is negative",
  "permission.not.positive": "an amount is not positive",
  "division.by.zero": "it divides by zero",
  "integer.overflow": "it overflows",
  "seq.index.negative": "an index is negative",
  "seq.index.length": "an index is past the end",
  "map.key.contains": "a key is not in the map",
  "qp.not.injective": "a location is named twice",
  "wand.not.found": "a wand is missing",
};

const ERRORS: Partial<Record<Statement["kind"], string>> = {
  assign: "assignment.failed",
  write: "assignment.failed",
  if: "if.failed",
  while: "while.failed",
  call: "call.precondition",
  assert: "assert.failed",
  exhale: "exhale.failed",
  inhale: "inhale.failed",
};

/** The failure on the smallest input that was found. */
export function failingRun(program: Program, name: string): Diagnostic | undefined {
  const method = program.methods.find((each) => each.name === name && each.body && !each.infersInvariants);
  if (!method || needsGhostState(program, name)) return undefined;
  let best: { readonly outcome: WentWrong; readonly input: readonly string[] } | undefined;
  for (let [seed, undecided] = [1, 0]; seed <= RUNS && undecided < MOST_UNDECIDED; seed++) {
    const { outcome, start } = runMethod(program, name, { choices: randomChoices(seed), fuel: FUEL, ghostless: true });
    if (outcome.kind === "undecided") undecided++;
    if (outcome.kind !== "wrong" || outcome.member !== name || !start) continue;
    const input = inputOf(program, method, start);
    if (!best || input.join().length < best.input.join().length) best = { outcome, input };
  }
  const blame = best && blameOf(method, best.outcome);
  if (!best || !blame) return undefined;
  const { reason, span, focus } = best.outcome;
  const shown = [...best.input.slice(0, MOST_SHOWN), ...(best.input.length > MOST_SHOWN ? ["…"] : [])].join(", ");
  return {
    severity: "error",
    code: `${blame.error}:${reason}`,
    message: `${blame.lead}: ${CAUSES[reason]} in a run${shown && ` that starts with ${shown}`}. No ghost code or invariant can mend that.`,
    span,
    focus: { span: focus, message: "The run goes wrong here." },
    confirmed: true,
  };
}

/** What these mean depends on how the heap is folded, or on threads that the interpreter does not run. */
function needsGhostState(program: Program, name: string): boolean {
  const called = new Set([name, ...new CallGraph(program.methods).reach(name)]);
  const methods = program.methods.filter((each) => called.has(each.name));
  const expressions = [...program.predicates, ...program.functions, ...methods].flatMap((each) => [
    ...contractExpressions(each),
    ...bodyExpressions(each),
  ]);
  const statements = methods.flatMap(({ body = [] }) => allStatements(body));
  return (
    allExpressions(expressions).some(({ kind }) => ["wand", "applying", "perm", "forperm"].includes(kind)) ||
    statements.some(({ kind }) => ["isolated", "havoc", "package", "apply"].includes(kind))
  );
}

function blameOf({ ensures, body = [] }: Method, { span }: WentWrong): Statement["blame"] {
  if (ensures.some((each) => each.span === span))
    return { error: "postcondition.violated", lead: "The postcondition is not met" };
  const statement = allStatements(body).findLast(
    (each) => each.kind in ERRORS && (each.span === span || (each.kind === "while" && each.condition.span === span)),
  );
  const error = statement && ERRORS[statement.kind];
  return statement?.blame ?? (error === undefined ? undefined : { error, lead: "This goes wrong" });
}

/** The arguments and the locations that the run has read. */
function inputOf({ fields }: Program, { parameters }: Method, { store, heap }: Snapshot): string[] {
  const names = new Map(fields.map((each) => [each.name, spelled(each)]));
  const args = parameters.flatMap((each) => {
    const value = store.get(each.name)?.value;
    return value ? [`${spelled(each)} = ${show(value)}`] : [];
  });
  const cells = allFields(heap)
    .filter(({ cell }) => cell.value)
    .map(({ args: [receiver], name, cell }) => `${show(receiver)}.${names.get(name) ?? name} = ${showCell(cell)}`);
  return [...args, ...new Set(cells.sort())];
}
