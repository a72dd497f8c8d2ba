// Resolves, for the editor alone, the text of macros that no use may bring to the checker.
import type { Expander } from "../macros";
import type { Macro } from "../syntax/tree";
import type { Context } from "./context";
import { skip } from "./expressions";
import { methodBody } from "./statements";

/** A name that the macro does not declare may mean more at each use. */
export function resolveMacro(context: Context, macros: Expander, macro: Macro): void {
  const work = () => {
    for (const name of macro.parameters)
      context.scope.declare(name, { kind: "macroParameter" }, () => ({ kind: "parameter", signature: name.text }));
    const body = macros.alone(macro);
    if (body.kind === "block") methodBody(context, body.body, macro.span);
    else skip(context, [body]);
  };
  context.aside(() => context.scoped(macro.span, work, { name: macro.name.text, span: macro.name.span }));
}

/** Those that the macro ignores, and those of a use that has an error. */
export function resolveUnusedArguments(context: Context, macros: Expander): void {
  context.aside(() => {
    for (const argument of macros.unusedArguments()) context.backAt(argument.span, () => skip(context, [argument]));
  });
}
