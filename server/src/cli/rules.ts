// What each code of a diagnostic means, for tools that list findings by their rule.

export interface Rule {
  readonly summary: string;
  readonly help: string;
}

/** By the half of a code before its colon. */
const WHOLE: Readonly<Partial<Record<string, readonly [summary: string, help: string]>>> = {
  "parser.error": [
    "The file cannot be read or parsed",
    "Correct the text at this place. Nothing in the file is verified until then.",
  ],
  "typechecker.error": [
    "A name or a type is wrong",
    "Correct the text at this place. Nothing in the file is verified until then.",
  ],
  "typechecker.warning": [
    "Code names something that its compiler would not find",
    "Make it accessible, or use it only in annotations.",
  ],
  "project.error": ["The project's krait.json is wrong", "Correct it at this place. Nothing in the file is verified until then."],
  "consistency.error": ["A construct stands where it may not", "Move or rewrite it as the message says."],
  unsupported: [
    "Krait does not support this construct",
    "Write it in another way. Krait proves nothing of code that it cannot translate.",
  ],
  "internal.error": [
    "Krait failed, which is a bug in Krait",
    "The member is undecided. Set KRAIT_DEBUG to get a stack trace for a report.",
  ],
  inconclusive: ["A member is neither proved nor refuted", "The message says what ended the attempt, and what may help."],
  "vacuous.precondition": [
    "No state meets a precondition",
    "The proof says nothing. Look for clauses that contradict each other.",
  ],
  "vacuous.axioms": ["The axioms contradict each other", "The proof says nothing. Look for the axiom that is false."],
  "vacuous.unreachable": [
    "A path ends at something that cannot hold",
    "The code after it is never checked. Make sure that this is meant.",
  ],
};

const CHECKS: Readonly<Partial<Record<string, string>>> = {
  "assert.failed": "An assertion might fail",
  "assignment.failed": "An assignment might fail",
  "call.precondition": "A call might not meet the callee's precondition",
  "application.precondition": "An application might not meet the function's precondition",
  "postcondition.violated": "A postcondition might not hold",
  "invariant.not.established": "A loop's invariant might not hold before the loop",
  "invariant.not.preserved": "A loop's body might not preserve its invariant",
  "termination.failed": "A loop or a recursion might not end",
  "not.wellformed": "A clause might not be well defined",
  "function.not.wellformed": "A function's body might not be well defined",
  "predicate.not.wellformed": "A predicate's body might not be well defined",
};

/** By the half after the colon. */
const REASONS: Readonly<Partial<Record<string, string>>> = {
  "assertion.false": "A fact was not proved. It is false, or its proof needs a stronger precondition, an invariant or a lemma.",
  "insufficient.permission":
    "A permission might not be held. Require it, keep it in the loop's invariant, or unfold the predicate that has it.",
  "wand.not.found": "The wand might not be held. Package it first, or require it.",
  "division.by.zero": "A divisor might be zero. Test it first, or rule that out in the contract.",
  "tuple.false": "The measure of a `decreases` clause must get smaller at each step, and be bounded from below.",
};

export function ruleOf(code: string): Rule {
  const [check, reason = ""] = code.split(":");
  const whole = WHOLE[check];
  if (whole) return { summary: whole[0], help: whole[1] };
  const advice = REASONS[reason] ?? "The message says what might not hold.";
  return {
    summary: CHECKS[check] ?? `The check ${check} was not proved`,
    help: `${advice} \`krait verify --explain\` prints the path to the failure and a counterexample, and \`krait fix\` looks for a missing proof.`,
  };
}
