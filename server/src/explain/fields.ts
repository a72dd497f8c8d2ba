// Where a picture of the heap puts a field, and what it calls it. The printer decides: it may spell a field as an element.
import type { Expr } from "../core/expressions";
import { REF } from "../core/types";
import { show } from "../concrete/values";
import { Ref } from "../logic/term";
import type { Term } from "../logic/term";
import type { Run } from "../engine/run";
import type { Model } from "./model";

const OWNER = "owner";

/** The arguments of the domain function that gives this receiver, such as an array and an index. */
export function coordinatesOf({ vocabulary }: Run, receiver: Term): readonly Term[] {
  return receiver.kind === "application" && vocabulary.domainFunctions.has(receiver.symbol) ? receiver.args : [];
}

/** `name` is that of a field, or a subscript with its brackets. */
export function slotOf(run: Run, model: Model, field: string, receiver: Term): { readonly owner: Term; readonly name: string } {
  const node = { type: REF, span: run.member.span };
  const variable = (name: string): Expr => ({ ...node, kind: "variable", name });
  const printed = (object: Expr): string => run.options.printer.expression({ ...node, kind: "field", receiver: object, field });
  const [first, ...others] = coordinatesOf(run, receiver);
  if (others.length > 0 && first.sort === Ref) {
    const whole = applicationOf(run, receiver, [OWNER, ...others.map((each) => show(model.value(each)))].map(variable));
    const text = whole && printed(whole);
    if (text?.startsWith(`${OWNER}[`)) return { owner: first, name: text.slice(OWNER.length) };
  }
  const text = printed(variable(OWNER));
  return { owner: receiver, name: text.startsWith(`${OWNER}.`) ? text.slice(OWNER.length + 1) : "element" };
}

/** The name of a receiver that is a constant of a domain. */
export function constantName(run: Run, receiver: Term): string | undefined {
  const constant = receiver.args.length === 0 ? applicationOf(run, receiver, []) : undefined;
  return constant && run.options.printer.expression(constant);
}

function applicationOf({ vocabulary, member }: Run, term: Term, args: readonly Expr[]): Expr | undefined {
  const applied = term.kind === "application" ? vocabulary.domainFunctions.get(term.symbol) : undefined;
  return applied && { ...applied, kind: "domainApplication", args, type: REF, span: member.span };
}
