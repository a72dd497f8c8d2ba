// What a search has tried, so that no later draft is run whose failure can be foreseen.
import type { Member, Statement } from "../../core/program";
import type { Span } from "../../core/span";
import { allStatements } from "../../core/traversal";
import type { Action, FinishedRun } from "../../engine";
import { type Draft, insertionsOf, withMember } from "../draft";
import { isNew, replaceStatements } from "../blocks";
import type { Failure } from "../trial";

interface FailedDraft {
  readonly signature: string;
  readonly additions: number;
  /** The outermost step that failed. */
  readonly kind: Action["kind"];
  readonly span: Span;
}

export class TriedDrafts {
  private readonly tried = new Set<string>();
  private readonly failures: FailedDraft[] = [];

  constructor(private readonly name: string) {}

  /** Whether the draft is tried for the first time. */
  admit(draft: Draft): boolean {
    const key = signature(draft);
    return !this.tried.has(key) && this.tried.add(key).has(key);
  }

  noteFailure(draft: Draft, { steps }: Failure): void {
    const { action, span } = steps[steps.length - 1];
    this.failures.push({
      signature: signature(draft),
      additions: additionsTo(draft.get(this.name)).length,
      kind: action.kind,
      span,
    });
  }

  /** Tells the variants of a good draft that were tried in vain, or differ from one that was only after the step that failed. */
  hopelessBeside(good: Draft, { trace: { steps } }: FinishedRun): (variant: Draft) => boolean {
    const begun = new Map(
      steps.toReversed().flatMap(({ action, first }) => ("statement" in action ? [[action.statement.span, first]] : [])),
    );
    const ends = this.failures.map(
      ({ kind, span }) => steps.findLast((step) => step.span === span && step.action.kind === kind)?.id,
    );
    return (variant) => {
      const [key, member] = [signature(variant), variant.get(this.name)];
      if (this.tried.has(key)) return key !== signature(good);
      const additions = additionsTo(member);
      return this.failures.some((failed, index) => {
        const later = new Set(additions.filter(({ span }) => (begun.get(span) ?? -1) > (ends[index] ?? Infinity)));
        if (!member || additions.length - later.size !== failed.additions) return false;
        return (
          signature(
            withMember(
              variant,
              replaceStatements(member, (each) => (later.has(each) ? [] : undefined)),
            ),
          ) === failed.signature
        );
      });
    };
  }
}

function additionsTo(member: Member | undefined): Statement[] {
  return member?.kind === "method" ? allStatements(member.body ?? []).filter(isNew) : [];
}

/** The same for drafts that would be the same text. */
function signature(draft: Draft): string {
  return JSON.stringify([...draft.values()].flatMap(insertionsOf), (key, value: unknown) => {
    if (key === "type" || key === "span") return undefined;
    return typeof value === "bigint" ? value.toString() : value;
  });
}
