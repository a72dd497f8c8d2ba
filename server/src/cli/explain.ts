// `--explain`: asks a worker how each failure comes about.
import type { Condition } from "../results/proof";
import { outermost, type Span } from "../core/span";
import { type Finding, findingsOf } from "../ide/findings";
import { counterexampleView, stateView } from "../ide/proof-views";
import { type Inspector, Unanswered } from "../service/inspector";
import type { InspectedJob } from "../service/messages";
import type { Answers, Question, QuestionKind } from "../service/questions";
import { isError, type MemberReport } from "../service/results";
import type { ProofCounterexample, ProofState } from "../protocol";
import type { FileReport } from "./verify-file";

/** As much as could be found out. If something is missing for want of an answer, `problem` says why. */
export interface Explanation {
  condition?: Condition;
  path?: Answers["path"];
  state?: ProofState;
  counterexample?: ProofCounterexample;
  profile?: Answers["profile"];
  problem?: string;
}

export interface ExplainOptions {
  readonly inspector: Inspector;
  readonly job: InspectedJob;
  /** How long the next question may take. */
  readonly limitMs: () => number;
  /** For a confirmation, only the counterexample is needed. */
  readonly extent: "whole" | "confirmation";
}

type Ask = <Kind extends QuestionKind>(question: Question & { readonly kind: Kind }) => Promise<Answers[Kind]>;

/** The codes of a member that was cut short from outside. To run it again would only end in the same way. */
const CUT_SHORT = /^inconclusive:(timeout|cancelled|memory|stack|solver|crash)$|^internal\.error$/;

export function isCutShort({ diagnostics }: MemberReport): boolean {
  return diagnostics.some(({ code }) => CUT_SHORT.test(code));
}

export function askerFor(member: string, { inspector, job, limitMs }: Omit<ExplainOptions, "extent">): Ask {
  return (question) => {
    const left = limitMs();
    if (left <= 0) return Promise.reject(new Unanswered({ why: "timeout" }));
    return inspector.ask(job, member, question, { limitMs: left });
  };
}

export async function explain(
  { members, findings, lines, path }: FileReport,
  options: ExplainOptions,
): Promise<Map<Finding, Explanation>> {
  const explanations = new Map<Finding, Explanation>();
  const errors = findings.filter((each) => isError(each) && !CUT_SHORT.test(each.code));
  for (const member of members) {
    const ask = askerFor(member.outline.name, options);
    let conditions: Promise<readonly Condition[]> | undefined;
    const own = new Set(findingsOf(member.diagnostics, lines, path).map(keyOf));
    for (const finding of errors.filter((each) => own.has(keyOf(each)) && !explanations.has(each))) {
      const explanation: Explanation = {};
      explanations.set(finding, explanation);
      if (isCutShort(member)) {
        explanation.problem = `${member.outline.name} was not run to its end.`;
        continue;
      }
      try {
        explanation.condition = conditionOf(finding, await (conditions ??= ask({ kind: "conditions" })));
        await complete(explanation, ask, options.extent === "whole");
      } catch (error) {
        if (!(error instanceof Unanswered)) throw error;
        explanation.problem = error.message;
      }
    }
  }
  return explanations;
}

function keyOf({ code, message, span }: Finding): string {
  return JSON.stringify([code, message, span.file, span.start, span.end]);
}

function conditionOf({ code, message, span }: Finding, conditions: readonly Condition[]): Condition | undefined {
  const isThere = (other: Span) => {
    const { file, start, end } = outermost(other);
    return file === span.file && start === span.start && end === span.end;
  };
  const undecided = code.startsWith("inconclusive:");
  const open = conditions.filter((each) =>
    undecided ? each.outcome === "inconclusive" : each.outcome === "failed" && each.code === code,
  );
  const there = open.filter((each) => isThere(each.span) || isThere(each.focus));
  return there.find((each) => each.message === message) ?? there.at(0) ?? (undecided ? open.at(0) : undefined);
}

async function complete(explanation: Explanation, ask: Ask, whole: boolean): Promise<void> {
  if (!explanation.condition) return;
  const { id: condition, outcome } = explanation.condition;
  if (whole) {
    const through = { condition };
    const { target } = (explanation.path = await ask({ kind: "path", through }));
    if (target !== undefined) explanation.state = stateView(await ask({ kind: "state", through, step: target }));
    if (outcome === "inconclusive") explanation.profile = await ask({ kind: "profile", condition });
  }
  const found = outcome === "failed" ? await ask({ kind: "counterexample", condition }) : null;
  if (found) explanation.counterexample = counterexampleView(found);
}
