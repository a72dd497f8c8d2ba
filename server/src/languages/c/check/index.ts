// From parsed C and ACSL to a program of the IR. All that is particular to the two languages ends here.
import { remember } from "../../../core/maps";
import { NOWHERE } from "../../../core/span";
import { attempt } from "../../../frontend/problems";
import type { PointerProgram } from "../../../ir/tree";
import { isMoved } from "../../../trees/moved";
import type { ParsedProgram } from "../syntax";
import { Declared } from "./declared";
import { type CheckedProgram, ProgramCheck } from "./program";

export type { CheckedProgram } from "./program";

/**
 * Of the successive versions of one program. After an edit of bodies and contracts only those are checked, and after any other
 * all is. A part, or a list of parts, that comes out as it did the last time is the same object, so the work on it can be kept.
 */
export class Checker {
  private declared?: Declared;
  private last: PointerProgram = { structs: [], globals: [], lemmas: [], routines: [] };
  /** For a part that has been compared, the object that stands for it. */
  private readonly equals = new WeakMap<object, object>();

  check(parsed: ParsedProgram): CheckedProgram {
    // While the text cannot be read, all is kept for when it can be again.
    if (parsed.diagnostics.length > 0) return new ProgramCheck(new Declared(parsed)).run();
    const checked = this.revised(parsed) ?? new ProgramCheck((this.declared = new Declared(parsed))).run();
    const [{ structs, globals, lemmas, routines }, { last }] = [checked.program, this];
    const program = {
      structs: this.reusing(last.structs, structs, ({ type }) => type.name),
      globals: this.reusing(last.globals, globals, ({ variable }) => variable.name),
      lemmas: this.reusing(last.lemmas, lemmas, ({ name }) => name),
      routines: this.reusing(last.routines, routines, ({ id }) => id),
    };
    if (routines.length > 0) this.last = program;
    return { ...checked, program };
  }

  private revised(parsed: ParsedProgram): CheckedProgram | undefined {
    const { declared } = this;
    this.declared = undefined;
    const checked = declared && holds(() => declared.revise(parsed)) && new ProgramCheck(declared).run();
    if (!checked || !declared.isOrderless) return undefined;
    this.declared = declared;
    return checked;
  }

  private reusing<Part extends object>(earlier: readonly Part[], parts: readonly Part[], nameOf: (part: Part) => string) {
    const known = new Map(earlier.map((each) => [nameOf(each), each]));
    const kept = parts.map((part) => {
      const old = known.get(nameOf(part));
      if (!old || old === part) return part;
      return remember(this.equals, part, () => (holds(() => isMoved(old, part, 0)) ? old : part)) === old ? old : part;
    });
    return kept.length === earlier.length && kept.every((each, i) => each === earlier[i]) ? earlier : kept;
  }
}

/** What is too deep to compare counts as changed. */
function holds(comparison: () => boolean): boolean {
  return attempt({ file: NOWHERE, start: 0, end: 0 }, () => undefined, comparison) ?? false;
}
