// Wraps an assertion in a method of its own, so that it can be checked as if it stood at some step of a member.
import type { Expr } from "../../core/expressions";
import { spelled } from "../../core/origin";
import type { Program } from "../../core/program";
import type { StepScope } from "../../results/proof";
import type { Probe } from "../../frontend/language";
import { soleAssertion } from "../../frontend/probed";
import { viperPrinter } from "./printer";

const MEMBER = "$tried'assertion";

export function viperProbe(scope: StepScope, assertion: string): Probe {
  const words = new Set(assertion.match(/[\w$']+/g));
  const variables = new Map(scope.variables.filter((each) => words.has(spelled(each))).map((each) => [spelled(each), each]));
  const parameters = [...variables].map(([name, { type }]) => `${name}: ${viperPrinter.type(type)}`);
  const labels = scope.labels.filter((label) => words.has(label) && label !== "lhs");
  return {
    member: MEMBER,
    before: `\nmethod ${MEMBER}(${parameters.join(", ")}) {\n${labels.map((label) => `label ${label}\n`).join("")}assert `,
    after: "\n}\n",
    assertionIn({ methods }: Program): Expr | undefined {
      const statements = methods.find(({ name }) => name === MEMBER)?.body?.slice(labels.length) ?? [];
      return soleAssertion(statements, variables);
    },
  };
}
