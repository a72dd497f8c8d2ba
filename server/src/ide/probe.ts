// Parses and type-checks an assertion in the scope of a step, with no edit to the file.
import { Dependencies } from "../trees/dependencies";
import type { Expr } from "../core/expressions";
import { outermost } from "../core/span";
import type { Analysis, Probe } from "../frontend/language";

/** `uses` names the declarations that the assertion depends on. */
export type Probed = { readonly assertion: Expr; readonly uses: readonly string[] } | { readonly errors: readonly string[] };

/** `analyze` is given the text of the file with the probe and the assertion in it. That is the main one, unless the probe names another. */
export function probeAssertion(
  source: { readonly file: string; readonly text: string },
  probe: Probe,
  written: string,
  analyze: (text: string) => Analysis,
): Probed {
  const { offset = source.text.length } = probe.site ?? {};
  const added = probe.before + written + probe.after;
  const { diagnostics, program } = analyze(source.text.slice(0, offset) + added + source.text.slice(offset));
  const errors = diagnostics.filter(({ severity, span }) => {
    const { file, start, end } = outermost(span);
    const isAdded = offset <= start && (!probe.site || start < offset + added.length);
    // The empty span at the start is that of an error about the file as a whole.
    return severity === "error" && file === source.file && (isAdded || end === 0);
  });
  if (errors.length > 0) return { errors: [...new Set(errors.map(({ message }) => message))] };
  const dependencies = new Dependencies(program);
  const [member, assertion] = [dependencies.declaration(probe.member), probe.assertionIn(program)];
  if (!member || !assertion) return { errors: ["Write one assertion, which uses nothing that has a syntax or type error."] };
  const uses = dependencies.of(member).flatMap(({ declaration }) => (declaration === member ? [] : declaration.name));
  return { assertion, uses };
}
