// From parsed C and ACSL to a program of the IR. All that is particular to the two languages ends here.
import { isDeepStrictEqual } from "node:util";
import type { Span } from "../../../core/span";
import { attempt } from "../../../frontend/problems";
import type { PointerProgram, Routine } from "../../../ir/tree";
import { recognise } from "../../../trees/moved";
import type { ParsedProgram } from "../syntax";
import { type CheckedProgram, ProgramCheck } from "./program";

export type { CheckedProgram } from "./program";

/**
 * Of the successive versions of one program. Each is checked whole, which takes little time. A part that comes out as it did
 * the last time is then the same object, so that the work on it after checking can be kept.
 */
export class Checker {
  private last: PointerProgram = { structs: [], globals: [], lemmas: [], routines: [] };

  check(parsed: ParsedProgram): CheckedProgram {
    const checked = new ProgramCheck(parsed).run();
    const [{ structs, globals, lemmas, routines }, { last }] = [checked.program, this];
    const program = {
      structs: reusing(last.structs, structs, ({ type, span }) => [type.name, span]),
      globals: reusing(last.globals, globals, ({ variable }) => [variable.name, variable.span]),
      lemmas: reusing(last.lemmas, lemmas, ({ name, span }) => [name, span]),
      routines: following(last.routines, routines),
    };
    if (routines.length > 0) this.last = program;
    return { ...checked, program };
  }
}

function reusing<Part>(
  earlier: readonly Part[],
  parts: readonly Part[],
  identify: (part: Part) => readonly [string, Span],
): Part[] {
  const known = new Map(earlier.map((each) => [identify(each)[0], each]));
  return parts.map((part) => {
    const [name, span] = identify(part);
    const old = known.get(name);
    return old && holds(span, () => isDeepStrictEqual(old, part)) ? old : part;
  });
}

/** The same for routines, which are recognised also where they have moved. */
function following(earlier: readonly Routine[], routines: readonly Routine[]): Routine[] {
  const known = new Map(earlier.map((each) => [each.id, each]));
  return routines.map((routine) => {
    const old = known.get(routine.id);
    return old && holds(routine.span, () => recognise(routine, old)) && old.span.start === routine.span.start ? old : routine;
  });
}

/** What is too deep to compare counts as changed. */
function holds(span: Span, comparison: () => boolean): boolean {
  return attempt(span, () => undefined, comparison) ?? false;
}
