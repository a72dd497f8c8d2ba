// Ghost code is never run, so the program must do the same without it: it changes only ghosts, jumps nowhere, and ends.
import { inconsistent } from "../../ir/problems";
import type { Expr } from "../../ir/tree";
import { keywordOf } from "../../ir/work";
import type { Statement } from "../syntax/tree";
import { type Code, type Context, textOf } from "./context";
import { hasIterationContract } from "./loops";

const ONLY_CODE = ["lock", "unlock", "wait", "notify", "fork", "join", "throw"];

/** For a statement in an annotation. */
export function checkGhostStatement(code: Code, node: Statement): void {
  const { globals } = code;
  const word = keywordOf(globals.texts, node.span);
  const inCode = globals.isCode(code.method.signature.callable.name.span);
  if (node.kind === "goto" || (node.kind === "return" && inCode) || (node.kind === "command" && ONLY_CODE.includes(node.keyword)))
    throw inconsistent(word, `An annotation is never run, so it cannot use \`${textOf(code, word)}\`.`);
  if (node.kind === "loop" && inCode && node.contract.decreases.length === 0 && !hasIterationContract(node))
    throw inconsistent(word, "A loop in an annotation is never run, so it must end. Give it a `decreases` clause.");
}

/** `effect` is a call, or the target of an assignment, that stands in an annotation. */
export function checkGhostEffect(context: Context, effect: Expr): void {
  const { globals } = context;
  const declared =
    effect.kind === "call"
      ? globals.signatures.get(effect.callee.routine)?.callable.name.span
      : effect.kind === "field"
        ? globals.homeOf(effect.owner)?.fields.find(({ name }) => name === effect.field)?.span
        : effect.kind === "variable"
          ? context.work.declared.get(effect.name)
          : undefined;
  if (declared && !globals.isCode(declared)) return;
  const deed = effect.kind === "call" ? "call only ghost methods and pure ones" : "assign only to ghost variables and fields";
  throw inconsistent(effect.span, `An annotation is never run, so it can ${deed}, and not ${textOf(context, effect.span)}.`);
}
