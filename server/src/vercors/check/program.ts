// Checks a program into the IR, member by member. The editor's index of names is the record of this same walk.
import type { Diagnostic } from "../../core/diagnostics";
import type { Span } from "../../core/span";
import type { MemberOutline } from "../../frontend/language";
import { Results } from "../../frontend/reuse";
import type { ScopeIndex } from "../../frontend/scope-index";
import { outlineOf } from "../../ir/lower";
import type { Adt, Class, Expr, Program, Routine } from "../../ir/tree";
import { BOOLEAN, spell } from "../../ir/types";
import { identityOf } from "../../trees/moved";
import { type Context, Work } from "./context";
import { allowOnly } from "./contracts";
import { checkAs } from "./expressions";
import { fieldKey, type Globals, type Home, outline, type Signature } from "./globals";
import { checkLockInvariant, checkRoutine, lockInvariantId } from "./routines";

export interface CheckedProgram {
  readonly program: Program;
  readonly diagnostics: readonly Diagnostic[];
  /** The members that the program lacks, for an error in them or in what they use. */
  readonly broken: readonly MemberOutline[];
}

interface Checked {
  readonly diagnostics: readonly Diagnostic[];
  readonly routine?: Routine;
  /** Absent if one has an error. */
  readonly axioms?: readonly Expr[];
}

/** Of the successive versions of one program. */
export class Checker {
  private readonly results = new Results<Checked>(({ diagnostics, routine, axioms }, shift) => ({
    diagnostics,
    routine: routine && shift.lazily(routine),
    axioms: shift.copy(axioms),
  }));
  /** One object for each member, as long as its full name, its file and its text stay the same. */
  private identities = new Map<string, object>();

  check(globals: Globals): CheckedProgram {
    // A program that cannot be read has no declarations. All is kept for when it can be again.
    if (globals.homes.size + globals.routines.size === 0)
      return {
        program: globals.completeProgram({ classes: [], adts: [], routines: [] }),
        diagnostics: globals.diagnostics,
        broken: [],
      };
    const [{ texts }, { index }] = [globals, globals.scope];
    const [routines, classes, adts] = [new Array<Routine>(), new Array<Class>(), new Array<Adt>()];
    const [diagnostics, broken] = [new Array<Diagnostic>(), new Array<MemberOutline>()];
    const [earlier, identities] = [this.identities, new Map<string, object>()];
    this.results.begin(() => [headingsOf(globals), globals.fingerprint()], index);

    const checked = (
      id: string,
      span: Span,
      check: (work: Work, index: ScopeIndex | undefined) => Omit<Checked, "diagnostics">,
    ): Checked => {
      if (index && !index.asksFor(span)) return { diagnostics: [] };
      const key = `${id}:${span.file}:${texts.get(span.file)?.slice(span.start, span.end) ?? ""}`;
      // A member that stands twice must not be taken for the first, moved.
      const identity = identities.has(key) ? {} : (earlier.get(key) ?? {});
      identities.set(key, identities.has(key) ? {} : identity);
      const result = this.results.of(
        identity,
        (own, expansion) => {
          const work = new Work(expansion);
          return { ...check(work, own), diagnostics: work.diagnostics };
        },
        span,
      );
      for (const each of result.diagnostics) diagnostics.push(each);
      return result;
    };

    const repeated = new Set([...globals.repeated].map((each) => globals.routines.get(each)?.signature.id));
    const damaged = new Set<Home | undefined>();
    for (const each of globals.routines.values()) {
      const { callable, id, kind, home, inline } = each.signature;
      const { routine } = checked(id, callable.span, (work, own) => ({ routine: checkRoutine(globals, work, own, each) }));
      if (routine && !repeated.has(id)) routines.push(routine);
      else if (home?.owner.kind === "adt") damaged.add(home);
      else if (!inline) broken.push(outlineOf({ kind, span: callable.span, nameSpan: callable.name.span }, id, false));
    }
    for (const home of globals.homes.values()) {
      const { owner, type, fields } = home;
      const { span } = owner;
      // An edit of a member leaves the lock invariant, which stands before the class, and so all that lock an object.
      const part = owner.kind === "adt" ? span : { ...span, end: owner.head.end };
      const { routine, axioms } = checked(type.name, part, (work, own) =>
        checkOwner({ globals, work, scope: home.members.enter(own, part), home }, home),
      );
      if (routine) routines.push(routine);
      if (owner.kind === "adt")
        adts.push({ kind: "adt", type, axioms: axioms ?? [], damaged: !axioms || damaged.has(home), span });
      if (owner.kind === "adt") continue;
      const constants =
        owner.kind === "enum" ? owner.fields.flatMap(({ name, ordinal }) => (ordinal === undefined ? [] : name.text)) : undefined;
      const run = [globals.runOf(home) ?? []].flat().map((each) => globals.routines.get(each)?.signature.id);
      const lockInvariant = owner.contract.clauses.length > 0 ? lockInvariantId(home) : undefined;
      classes.push({ kind: "class", type, fields, run: run.at(0), lockInvariant, constants, span });
    }
    if (!index?.caret) this.identities = identities;
    const program = globals.completeProgram({ classes, adts, routines });
    return { program, diagnostics: [...globals.diagnostics, ...diagnostics], broken };
  }
}

/** What a class or an ADT says outside its members. */
function checkOwner(context: Context, home: Home): Omit<Checked, "diagnostics"> {
  const { work } = context;
  const { contract, axioms: written, span } = home.owner;
  work.unit(span, () => allowOnly(context, contract, ["lock_invariant"], "a class"));
  const axioms = written.flatMap((each) => work.unit(each.span, () => checkAs(context, each, BOOLEAN)) ?? []);
  return { routine: checkLockInvariant(context, home), axioms: work.failures > 0 ? undefined : axioms };
}

/** All that the check of a member can learn of the rest of the program. */
function headingsOf({ homes, routines, isLibrary }: Globals): string {
  const owners = [...homes].map(([name, { owner }]) => [name, outline(owner), owner.fields.map(fieldKey)]);
  const headingOf = ({ id, callable, inline, parameters, given, yields, result }: Signature) => {
    const { kind, definition, span, contract } = identityOf(callable);
    const types = [parameters, given, yields, [result]].map((each) => each.map(spell));
    const ghosts = [...contract.given, ...contract.yields].map(({ name }) => name.text);
    return [id, kind, inline, definition !== undefined, isLibrary(span.file), types, ghosts];
  };
  return JSON.stringify([owners, [...routines.values()].map(({ signature }) => headingOf(signature))]);
}
