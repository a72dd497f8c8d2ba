// Where a picture of the heap puts a field, and what it calls it. A language may show a field as an element of an array.
import { REF } from "../core/types";
import { show } from "../concrete/values";
import type { Term } from "../logic/term";
import type { FinishedRun } from "../engine";
import type { Model } from "./model";

/** The arguments of the domain function that gives this receiver, such as an array and an index. */
export function coordinatesOf(run: FinishedRun, receiver: Term): readonly Term[] {
  return domainFunctionOf(run, receiver) ? receiver.args : [];
}

interface ShownField {
  readonly owner: Term;
  /** That of a field, or a subscript with its brackets. */
  readonly name: string;
  /** What follows the owner's name. */
  readonly selector: string;
}

export function shownField(run: FinishedRun, model: Model, field: string, receiver: Term): ShownField {
  const { fields } = run.options.printer;
  const name = fields ? fields.name(field) : field;
  const applied = domainFunctionOf(run, receiver);
  if (name === undefined && applied && fields?.isSubscript(applied.name)) {
    const subscript = `[${show(model.value(receiver.args[1]))}]`;
    return { owner: receiver.args[0], name: subscript, selector: subscript };
  }
  return { owner: receiver, name: name ?? "element", selector: `.${name ?? "element"}` };
}

/** The name of a receiver that is a constant of a domain. */
export function constantName(run: FinishedRun, receiver: Term): string | undefined {
  const constant = receiver.args.length === 0 ? domainFunctionOf(run, receiver) : undefined;
  const { member, options } = run;
  return (
    constant && options.printer.expression({ ...constant, kind: "domainApplication", args: [], type: REF, span: member.span })
  );
}

function domainFunctionOf({ vocabulary }: FinishedRun, term: Term) {
  return term.kind === "application" ? vocabulary.domainFunctions.get(term.symbol) : undefined;
}
