// Wraps an assertion in a routine of its own, so that it can be checked as if it stood at some step of a routine.
import { isHidden } from "../../core/origin";
import type { StepScope } from "../../results/proof";
import type { Probe } from "../../frontend/language";
import { atEntry, withoutOld } from "./encoding";

export const PROBE = "the_tried_assertion__";

export function qfisProbe(scope: StepScope): Probe {
  const names = scope.variables.map(({ name }) => name);
  const old = atEntry("");
  return {
    member: PROBE,
    before: `\nroutine ${PROBE} (${names.filter((name) => !name.startsWith(old)).join(", ")}) do assert `,
    after: "\nend\n",
    assertionIn({ methods }) {
      const written = methods.find(({ name }) => name === PROBE)?.body?.filter((each) => !isHidden(each)) ?? [];
      if (written.length !== 1 || written[0].kind !== "assert") return undefined;
      // A global that the routine at hand does not modify is its own old value.
      return withoutOld(written[0].assertion, names);
    },
  };
}
