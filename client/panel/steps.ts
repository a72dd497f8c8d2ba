// Finding one's way in the tree of a path's steps.
import type { PanelMove, Place, ProofPath, ProofStep } from "../../server/src/protocol";

/** A step, after the steps that it is a part of. Empty if the path has no such step. */
export type Trail = readonly ProofStep[];

export type StepMove = Exclude<PanelMove, "nextFailure" | "previousFailure">;

export function trailTo(steps: readonly ProofStep[], id: number | undefined): Trail {
  for (const step of steps) {
    const inner = step.id === id ? [] : trailTo(step.parts, id);
    if (step.id === id || inner.length > 0) return [step, ...inner];
  }
  return [];
}

export function allSteps(steps: readonly ProofStep[]): ProofStep[] {
  return steps.flatMap((step) => [step, ...allSteps(step.parts)]);
}

/** Where a move leads, if anywhere. Forward and back pass over parts, and leave a step at the end of its parts. */
export function destination({ steps, target }: ProofPath, from: number | undefined, move: StepMove): number | undefined {
  const trail = trailTo(steps, from);
  const sibling = (depth: number, offset: number): ProofStep | undefined => {
    const siblings = depth === 0 ? steps : trail[depth - 1].parts;
    return siblings[siblings.indexOf(trail[depth]) + offset];
  };
  switch (move) {
    case "forward":
      return trail.map((_, depth) => sibling(depth, 1)).findLast((step) => step)?.id;
    case "back":
      return trail.length === 0 ? undefined : (sibling(trail.length - 1, -1) ?? trail.at(-2))?.id;
    case "into":
      return trail.at(-1)?.parts.at(0)?.id;
    case "out":
      return trail.at(-2)?.id;
    case "first":
      return steps.at(0)?.id;
    case "target":
      return target ?? steps.at(-1)?.id;
  }
}

export function coversLine({ uri, range }: Place, file: string, line: number): boolean {
  return uri === file && range.start.line <= line && line <= range.end.line;
}

/** The outermost step that starts on the line; else the shortest that covers it. */
export function stepAtLine(steps: readonly ProofStep[], file: string, line: number): ProofStep | undefined {
  const height = ({ place: { range } }: ProofStep) => (range.start.line === line ? 0 : range.end.line - range.start.line);
  // A callee's contract or a predicate's body may lie on the line too, but is met only inside other steps.
  const covering = [...steps, ...allSteps(steps)].filter((step) => coversLine(step.place, file, line));
  return covering.sort((a, b) => height(a) - height(b)).at(0);
}
