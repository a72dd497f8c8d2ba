// A frame is verified against its contract as if it were a method. The contract then stands for it, with the variables that it
// assigns forgotten.
import { encoding, isWritten, spelled } from "../../core/origin";
import type { Span } from "../../core/span";
import { and, assign, command, declare, use, wording } from "../build";
import { assignedIn, rebuildBody, usedIn } from "../traversal";
import type { Block, Expr, Frame, Routine, Variable } from "../tree";
import type { Work } from "../work";

/** Inhale the precondition, run the body, exhale the postcondition. */
export function proofOf(span: Span, role: string, requires: readonly Expr[], body: Block, ensures: readonly Expr[]): Block {
  const entering = wording(
    `precondition of the ${role}`,
    "not.wellformed",
    `The precondition of the ${role} is not well defined`,
  );
  const leaving = wording(
    `postcondition of the ${role}`,
    "postcondition.violated",
    `The postcondition of the ${role} is not met`,
  );
  return [
    ...requires.flatMap((clause) => command("inhale", clause, entering)),
    ...body,
    ...command("exhale", and(span, ensures), leaving),
  ];
}

export function lowerFrames(routine: Routine, work: Work): Routine {
  return rebuildBody(routine, (each) => (each.kind === "frame" ? lowerFrame(work, each) : each));
}

function lowerFrame(work: Work, frame: Frame): Block {
  const { requires, ensures } = frame.contract;
  const span = work.keyword(frame.span);
  const proof = proofOf(span, "frame", requires, frame.body, ensures);
  const forgetting = (variables: readonly Variable[]) =>
    variables.flatMap(({ name, type, origin }) => {
      const variable = { name, type, origin, span };
      const any = work.names.temporary(spelled(variable), type, span);
      return [declare(any), assign(variable, use(any))];
    });
  const isInput = (each: Expr) => isWritten(each) && !work.isSelf(each);
  const inputs = frame.extracted ? usedIn(proof).filter(isInput) : [];
  const entering = wording("enter the frame", "frame.precondition", "The precondition of the frame is not met");
  const leaving = wording("leave the frame", "not.wellformed", "The postcondition of the frame is not well defined");
  return [
    { kind: "isolated", body: [...forgetting(inputs), ...proof], span: frame.span, origin: encoding("frame") },
    ...command("exhale", and(span, requires), entering),
    ...forgetting(assignedIn(frame.body)),
    ...command("inhale", and(span, ensures), leaving),
  ];
}
