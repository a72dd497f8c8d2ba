// Warns of a proof that is empty, because something that it assumes is false.
import type { Diagnostic } from "../core/diagnostics";
import type { Block } from "../core/program";
import type { Span } from "../core/span";
import { allStatements, substatements } from "../core/traversal";
import type { Path } from "../logic/path";
import type { Run } from "./run";
import type { Step } from "./trace";

const BUDGET = 20_000;
/** Each question costs about as much as a failing check. */
const MOST_ASSUMPTIONS = 4;

export function findVacuity(run: Run): Diagnostic[] {
  const { member, session, t, trace, knowledge } = run;
  const impossible = (path: Path): boolean => path.dead || session.prove(path, t.false, BUDGET) === "proved";
  const warning = (code: string, { span }: Pick<Step, "span">, message: string): Diagnostic[] => [
    { severity: "warning", code, span, message },
  ];
  const start = trace.steps.find(({ action }) => action.kind === "precondition");
  if (!start || !member.body) return [];
  if ((start.after !== start.before || run.vocabulary.domains.inUse) && impossible(start.after)) {
    if (!impossible(knowledge.root))
      return warning(
        "vacuous.precondition",
        start,
        `No state meets the precondition of ${member.name}, so its proof says nothing.`,
      );
    return warning(
      "vacuous.axioms",
      { span: member.nameSpan },
      `The axioms that ${member.name} uses contradict each other, so its proof says nothing.`,
    );
  }
  const cutOff = member.kind === "method" ? deliberateEnds(member.body) : new Set<Span>();
  const assumptions = trace.steps.filter(
    ({ action, span, before, after }) =>
      action.kind === "statement" &&
      ["assume", "inhale"].includes(action.statement.kind) &&
      after !== before &&
      !cutOff.has(span),
  );
  const latest = assumptions.filter((step, index) => !assumptions.at(index + 1)?.after.extends(step.after));
  for (const last of latest.slice(0, MOST_ASSUMPTIONS)) {
    if (!impossible(last.after)) continue;
    const earlier = assumptions.filter((step) => last.after.extends(step.after));
    let [low, high] = [0, earlier.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (impossible(earlier[middle].after)) high = middle;
      else low = middle + 1;
    }
    if (impossible(earlier[low].before)) continue;
    return warning("vacuous.unreachable", earlier[low], "This assumption cannot hold here, so what follows it is never checked.");
  }
  return [];
}

/** `assume false` as the last statement of a block hides no code: it is the usual way to say that a path ends. */
function deliberateEnds(body: Block): Set<Span> {
  const blocks = allStatements(body).flatMap((each) =>
    each.kind === "if" ? [each.then, each.otherwise] : [substatements(each)],
  );
  const lasts = [body, ...blocks].flatMap((block) => block.slice(-1));
  return new Set(
    lasts
      .filter((each) => (each.kind === "assume" || each.kind === "inhale") && each.assertion.kind === "boolean")
      .map(({ span }) => span),
  );
}
