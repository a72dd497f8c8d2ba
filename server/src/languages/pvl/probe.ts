// Wraps an assertion in a method of its own, so that it can be checked as if it stood at some step of a member.
import { at, use } from "../../core/build";
import type { Expr } from "../../core/expressions";
import { spelled } from "../../core/origin";
import { rewrite } from "../../core/rewriting";
import type { Program } from "../../core/program";
import type { StepScope } from "../../results/proof";
import type { Probe } from "../../frontend/language";
import { soleAssertion } from "../../frontend/probed";
import { pvlPrinter } from "./printer";

const MEMBER = "the tried assertion";

export function pvlProbe(scope: StepScope, assertion: string): Probe {
  const words = new Set(["this", ...(assertion.match(/\w+/g) ?? [])]);
  const variables = new Map(scope.variables.map((each) => [spelled(each), each] as const).filter(([name]) => words.has(name)));
  const parameters = [...variables].map(([name, { type }]) => `${pvlPrinter.type(type)} \`${name}\``);
  const generics = new Set(/<(.*)>/.exec(parameters.find((each) => each.endsWith("`this`")) ?? "")?.[1].split(", "));
  const labels = scope.labels.filter((label) => words.has(label) && label !== "old" && label !== "lhs");
  const heading = `void \`${MEMBER}\`${generics.size > 0 ? `<${[...generics].join(", ")}>` : ""}(${parameters.join(", ")})`;
  // A parameter that the body assigns to has a copy, declared at the same place, and `\old` means the parameter itself.
  const atEntry = (expr: Expr): Expr | undefined => {
    const meant = expr.kind === "variable" ? variables.get(spelled(expr)) : undefined;
    const entry = meant && scope.variables.find(({ span }) => span.start === meant.span.start && span.file === meant.span.file);
    return entry && at(expr.span, use(entry));
  };
  return {
    member: generics.size > 0 ? `${MEMBER}<${[...generics].join(", ")}>` : MEMBER,
    before: `\n${heading} {\n${labels.map((label) => `label ${label};\n`).join("")}assert `,
    after: "\n;}\n",
    assertionIn({ methods }: Program): Expr | undefined {
      const statements = methods.find(({ name }) => name.startsWith(MEMBER))?.body?.slice(labels.length) ?? [];
      const assertion = soleAssertion(statements, variables);
      return (
        assertion &&
        rewrite(assertion, (each) => (each.kind === "old" && each.label === undefined ? rewrite(each, atEntry) : undefined))
      );
    },
  };
}
