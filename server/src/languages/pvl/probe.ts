// Wraps an assertion in a method of its own, so that it can be checked as if it stood at some step of a member.
import { displayName, type Expr } from "../../core/expressions";
import type { Program } from "../../core/program";
import type { StepScope } from "../../results/proof";
import type { Probe } from "../../frontend/language";
import { soleAssertion } from "../../frontend/probed";
import { pvlPrinter } from "./printer";

const MEMBER = "the tried assertion";

export function pvlProbe(scope: StepScope, assertion: string): Probe {
  const words = new Set(["this", ...(assertion.match(/\w+/g) ?? [])]);
  // Of two variables with one spelling, the one that was declared later has the greater number.
  const number = (name: string) => Number(/#(\d+)$/.exec(name)?.[1] ?? 0);
  const inOrder = scope.variables.toSorted((a, b) => number(a.name) - number(b.name));
  const variables = new Map(inOrder.map((each) => [displayName(each.name), each] as const).filter(([name]) => words.has(name)));
  const parameters = [...variables].map(([name, { type }]) => `${pvlPrinter.type(type)} \`${name}\``);
  const generics = new Set(/<(.*)>/.exec(parameters.find((each) => each.endsWith("`this`")) ?? "")?.[1].split(", "));
  const labels = scope.labels.filter((label) => words.has(label) && label !== "old" && label !== "lhs");
  const heading = `void \`${MEMBER}\`${generics.size > 0 ? `<${[...generics].join(", ")}>` : ""}(${parameters.join(", ")})`;
  return {
    member: generics.size > 0 ? `${MEMBER}<${[...generics].join(", ")}>` : MEMBER,
    before: `\n${heading} {\n${labels.map((label) => `label ${label};\n`).join("")}assert `,
    after: "\n;}\n",
    assertionIn({ methods }: Program): Expr | undefined {
      const statements = methods.find(({ name }) => name.startsWith(MEMBER))?.body?.slice(labels.length) ?? [];
      return soleAssertion(statements, variables);
    },
  };
}
