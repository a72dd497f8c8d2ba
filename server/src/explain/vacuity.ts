// Warns of a proof that is empty, because something that it assumes is false.
import type { Diagnostic } from "../core/diagnostics";
import { isWritten } from "../core/origin";
import type { Block, Statement } from "../core/program";
import type { Span } from "../core/span";
import { allStatements, isPure, substatements } from "../core/traversal";
import type { FinishedRun, RunFacts, Step } from "../engine";
import type { Path } from "../logic/path";

const BUDGET = 20_000;
/** Each question costs about as much as a failing check. */
const MOST_PATHS = 4;

export function findVacuity(run: FinishedRun): Diagnostic[] {
  const { member, session, t, trace, knowledge } = run;
  const impossible = (path: Path): boolean => path.dead || session.prove(path, t.false, BUDGET) === "proved";
  const warning = (code: string, span: Span, message: string): Diagnostic[] => [{ severity: "warning", code, span, message }];
  const start = trace.steps.find(({ action }) => action.kind === "precondition");
  if (!start || !member.body) return [];

  const meant = member.kind === "method" ? deliberateEnds(member.body) : new Set<Statement>();
  const suspects = trace.steps.flatMap((step) => {
    const { action, before, after } = step;
    const cause =
      action.kind === "statement" && after !== before && !meant.has(action.statement) && causeOf(run, action.statement);
    return cause ? [{ ...step, cause }] : [];
  });
  const latest = suspects.filter((step, index) => !suspects.at(index + 1)?.after.extends(step.after));
  // A path that is plainly dead costs no question.
  const asked = latest.filter((step, index) => step.after.dead || index < MOST_PATHS - 1 || index === latest.length - 1);
  const dead = asked.filter(({ after }) => impossible(after));
  for (const last of dead) {
    const first = firstOf(
      suspects.filter((step) => last.after.extends(step.after)),
      ({ after }) => impossible(after),
    );
    if (!impossible(first.before))
      return warning("vacuous.unreachable", first.span, `${first.cause}, so what follows it is never checked.`);
  }

  const isSatisfiable = dead.length < asked.length || (start.after === start.before && !run.vocabulary.domains.inUse);
  if (isSatisfiable || !impossible(start.after)) return [];
  const { name, nameSpan } = member;
  return impossible(knowledge.root)
    ? warning("vacuous.axioms", nameSpan, `The axioms that ${name} uses contradict each other, so its proof says nothing.`)
    : warning("vacuous.precondition", start.span, `No state meets the precondition of ${name}, so its proof says nothing.`);
}

/** Why a path would die of this statement. A call that ends only ever shows that the path was dead before. */
function causeOf({ declarations }: RunFacts, statement: Statement): string | undefined {
  // Of what a front end adds, only the resources that it gives can be the user's mistake.
  if (
    !isWritten(statement) &&
    (statement.kind === "inhale" ? isPure(statement.assertion) && !statement.synchronises : statement.kind !== "new")
  )
    return undefined;
  switch (statement.kind) {
    case "assume":
    case "inhale":
      return isWritten(statement)
        ? "This assumption cannot hold here"
        : "What this statement gives contradicts what is held here";
    case "new":
      return "A new object contradicts what is held here";
    case "call": {
      const { decreases } = declarations.method(statement.method);
      const ends = decreases.some(({ kind }) => kind === "measure");
      return ends ? undefined : "By its postcondition this call can never return here";
    }
    default:
      return undefined;
  }
}

/** By bisection. The test holds of the last step, and of all after one of which it holds. */
function firstOf<Each extends Step>(steps: readonly Each[], test: (step: Each) => boolean): Each {
  let [low, high] = [0, steps.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(steps[middle])) high = middle;
    else low = middle + 1;
  }
  return steps[low];
}

/** These hide no code: `assume false` at the end of a block, and a call that ends a branch, as in a proof by contradiction. */
function deliberateEnds(body: Block): Set<Statement> {
  const isFalse = (each: Statement) => "assertion" in each && each.assertion.kind === "boolean";
  const inner = allStatements(body).flatMap((each) => (each.kind === "if" ? [each.then, each.otherwise] : [substatements(each)]));
  const branches = allStatements(body).flatMap((each) => (each.kind === "if" ? [each.then, each.otherwise] : []));
  return new Set([
    ...[body, ...inner].flatMap((block) => block.slice(-1).filter(isFalse)),
    ...branches.flatMap((block) =>
      allStatements(block)
        .filter((each) => !isFalse(each))
        .slice(-1)
        .filter(({ kind }) => kind === "call"),
    ),
  ]);
}
