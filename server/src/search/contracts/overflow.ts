// The preconditions that prevent a method's overflows: for its messages, and as a fix. `ranges.ts` guesses them.
import { placed, truth } from "../../trees/build";
import type { Diagnostic, MemberResult } from "../../core/diagnostics";
import type { Expr } from "../../core/expressions";
import type { Method, Program } from "../../core/program";
import { shapeOf } from "../../trees/shapes";
import type { Span } from "../../core/span";
import { allStatements } from "../../core/traversal";
import { type EngineOptions, verifyMember } from "../../engine";
import { newSpan } from "../blocks";
import { withMethod } from "../draft";
import { Prover } from "../numbers/prove";
import { type RangeGuess, rangeGuesses } from "./ranges";

/** Each round may search for invariants anew. */
const MOST_ROUNDS = { withLoops: 3, without: 12 };

export interface Prevention {
  /** With the new clauses. */
  readonly method: Method;
  readonly guesses: readonly RangeGuess[];
}

const isOverflow = ({ code }: Pick<Diagnostic, "code">): boolean => code.endsWith(":integer.overflow");
const isAt = ({ span, focus }: Diagnostic, place: Span): boolean =>
  [span, focus?.span].some((each) => each?.file === place.file && each.start === place.start && each.end === place.end);
const errorsOf = ({ diagnostics }: MemberResult): Diagnostic[] => diagnostics.filter(({ severity }) => severity === "error");

/** Adds the guess for each overflow that is reported, until none is. A method with a loop must then verify. */
export function preventOverflows(
  program: Program,
  original: Method,
  given: EngineOptions,
  first?: MemberResult,
): Prevention | undefined {
  const options = { ...given, onDiagnostic: undefined };
  const { printer } = options;
  const all = rangeGuesses(original).filter(({ clause }) => printer.precondition?.(clause) !== undefined);
  if (all.length === 0) return undefined;
  const hasLoop = allStatements(original.body ?? []).some(({ kind }) => kind === "while");
  const decided = (method: Method): MemberResult => {
    const prover = new Prover(withMethod(program, method), method, options);
    return (prover.quickly() ?? prover.undecided()).result;
  };
  const chosen = new Set<RangeGuess>();
  let [method, result] = [original, first ?? decided(original)];
  for (let round = 0; round < MOST_ROUNDS[hasLoop ? "withLoops" : "without"]; round++) {
    const wanted = all.filter((guess) => !chosen.has(guess) && errorsOf(result).some((each) => isAt(each, guess.span)));
    if (wanted.length === 0) break;
    for (const each of wanted) chosen.add(each);
    const clauses = new Map([...chosen].map(({ clause }) => [shapeOf(clause), placed(clause, newSpan())]));
    method = { ...original, requires: [...original.requires, ...clauses.values()] };
    result = decided(method);
  }
  const guesses = [...chosen];
  const isLater = (error: Diagnostic) =>
    !isOverflow(error) && (error.code.startsWith("postcondition") || guesses.every(({ span }) => span.end <= error.span.start));
  const isDone = result.verdict === "verified" || (!hasLoop && result.verdict === "failed" && errorsOf(result).every(isLater));
  if (guesses.length === 0 || !isDone) return undefined;
  const cases = new Map(guesses.map(({ reached }) => [shapeOf(reached), reached]));
  return [...cases.values()].every((each) => allows(program, method, each, options)) ? { method, guesses } : undefined;
}

/** Whether the solver finds no contradiction between the precondition and the case. */
function allows(program: Program, method: Method, condition: Expr, options: EngineOptions): boolean {
  const span = method.nameSpan;
  const trial: Method = {
    ...method,
    requires: [...method.requires, condition],
    ensures: [],
    decreases: [],
    body: [{ kind: "assert", assertion: truth(false), span }],
  };
  return verifyMember(withMethod(program, trial), method.name, { ...options, impatient: true }).verdict !== "verified";
}

/** Names the precondition in the message of each overflow that one prevents. */
export function withOverflowAdvice(program: Program, name: string, options: EngineOptions, result: MemberResult): MemberResult {
  const isOpen = ({ code }: Diagnostic) => code === "inconclusive:no.invariant" && !options.assume?.includes("no-overflow");
  const method = result.diagnostics.some((each) => isOverflow(each) || isOpen(each))
    ? program.methods.find((each) => each.name === name)
    : undefined;
  const guesses = (method && preventOverflows(program, method, options, result)?.guesses) ?? [];
  const advised = (error: Diagnostic): Diagnostic => {
    const clauses = new Set(
      guesses
        .filter(({ span }) => isAt(error, span))
        .map(({ clause }) => `\`requires ${options.printer.precondition?.(clause) ?? ""}\``),
    );
    if (clauses.size === 0 || !(isOverflow(error) || isOpen(error))) return error;
    const lead = isOpen(error) && error.focus ? `Undecided: ${error.focus.message}` : error.message;
    return { ...error, message: `${lead} A precondition prevents it: ${[...clauses].join(" and ")}.`, isPreventable: true };
  };
  return guesses.length > 0 ? { ...result, diagnostics: result.diagnostics.map(advised) } : result;
}
