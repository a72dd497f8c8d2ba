// The grammar lets any modifier and any contract stand before any declaration. This refuses those that would mean nothing there.
import type { Concrete } from "../../frontend/parsing/concrete";
import { illTyped, inconsistent, unsupported } from "../../ir/problems";
import { all, type ExpressionReader, one } from "./read-expressions";
import type { Callable } from "./tree";

type Declared = Callable["kind"] | "class" | "field";

/** These have no bearing on a proof: Krait has no access control, and ghost code is verified like any other. */
const ANYWHERE = ["public", "private", "ghost"];

/** PVL has no inheritance, so all classes and callables are `final`. The body of a method or a predicate is `opaque` anyway. */
const MODIFIERS: Readonly<Record<Declared, readonly string[]>> = {
  class: ["final"],
  field: ["static", "final"],
  method: ["static", "final", "inline", "opaque"],
  function: ["static", "final", "inline", "opaque", "pure"],
  predicate: ["static", "final", "inline", "opaque", "pure"],
  constructor: [],
  run: [],
};

export function checkHeading(read: ExpressionReader, node: Concrete, declared: Declared): void {
  const modifiers = all(node, "modifier");
  const place = declared === "run" ? "`run`" : `a ${declared}`;
  for (const modifier of modifiers) {
    const [{ word }, span] = [modifier, read.span(modifier)];
    if (word === "thread_local" || word === "bip_annotation") read.refuse(unsupported(span, `\`${word}\``));
    else if (!ANYWHERE.includes(word) && !MODIFIERS[declared].includes(word))
      read.refuse(inconsistent(span, `\`${word}\` cannot stand before ${place}.`));
    else if (word === "opaque" && modifiers.some((each) => each.word === "inline"))
      read.refuse(inconsistent(span, "`opaque` hides the body that `inline` puts in the place of each call. Keep one of them."));
  }

  const clause = declared === "field" ? one(node, "contract")?.children[0] : undefined;
  const advice = "Put it before a method, or state it as a `lock_invariant` before the class.";
  if (clause) read.refuse(inconsistent(read.span(clause), `This clause stands before a field, which has no contract. ${advice}`));

  const typeParameters = all(one(node, "type_parameters"), "identifier").map((each) => read.name(each));
  const twice = typeParameters.find(({ text }, i) => typeParameters.findIndex((each) => each.text === text) < i);
  if (twice) read.refuse(illTyped(twice.span, `The type parameter ${twice.text} is declared twice.`));
}
