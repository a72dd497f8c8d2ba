// Checks the definitions of a program, and finds those that are unusable because of an error in something that they use.
import type { Diagnostic } from "../../core/diagnostics";
import type { Domain, Field, Member } from "../../core/program";
import type { Host } from "../../frontend/language";
import { isInLibrary } from "../../frontend/library";
import { placingOf } from "../../frontend/parsing/pieces";
import type { Expansion } from "../../frontend/problems";
import { checkRecursion } from "../../frontend/recursion";
import { Results } from "../../frontend/reuse";
import type { ScopeIndex } from "../../frontend/scope-index";
import { Context, duplicateName } from "./check/context";
import { type Checked, checkDefinition } from "./check/definitions";
import { Globals, type Owner } from "./check/globals";
import type { Declaration, Definition, Macro } from "./syntax/tree";

export type Core = Field | Member | Domain;

export interface CheckedProgram {
  readonly globals: Globals;
  readonly diagnostics: readonly Diagnostic[];
  /** In the order of the text. A method may have lost its body. */
  readonly usable: ReadonlyMap<Owner, Core>;
  /** Usable, and with nothing left out. */
  readonly whole: ReadonlySet<Owner>;
}

export class Checker {
  private readonly results = new Results<Checked>((each, shift) => ({ ...each, core: each.core && shift.lazily(each.core) }));

  constructor(private readonly host: Host) {}

  /** For the editor. Macros go first, so that a name in one is declared as it is written, and not as some use has made it. */
  resolve(declarations: readonly Declaration[], index: ScopeIndex): void {
    const globals = this.begin(declarations, index);
    const sound = declarations.filter((each) => each.kind !== "broken");
    const near = sound.filter(({ span }) => index.asksFor(span));
    // A name in a macro's body means what it does at each use.
    const asked = !index.caret?.isCompleting && near.some(({ kind }) => kind === "macro") ? sound : near;
    for (const each of asked) if (each.kind === "macro") this.checkOne(each, globals);
    for (const each of asked) if (each.kind !== "macro") this.checkOne(each, globals);
  }

  check(declared: readonly Declaration[]): CheckedProgram {
    const globals = this.begin(declared, undefined);
    const definitions = declared.filter((each) => each.kind !== "macro" && each.kind !== "broken");
    const checked = new Map(definitions.map((each) => [each, this.checkOne(each, globals)]));
    const results = [...checked.values()];
    const recursion = checkRecursion(results.flatMap(({ core }) => (core?.kind === "function" ? [core] : [])));
    const diagnostics = [
      ...globals.clashes.map(({ name, other }) => duplicateName(name, other)),
      ...results.flatMap((each) => each.diagnostics),
      ...[...recursion.values()].flat(),
    ];
    const clashing = new Set(globals.clashes.flatMap(({ name, owner }) => [owner, globals.get(name.text)?.meaning.owner]));
    const faulty = declared.filter((each) => {
      if (each.kind === "macro") return false;
      return each.kind === "broken" || clashing.has(each) || recursion.has(each.name.text) || !checked.get(each)?.core;
    });
    return { globals, diagnostics, ...survivors(checked, globals, new Set(faulty)) };
  }

  private begin(declarations: readonly Declaration[], index: ScopeIndex | undefined): Globals {
    const globals = new Globals(declarations, index);
    this.results.begin(() => [globals.fingerprint(), ...globals.macros], index);
    return globals;
  }

  private checkOne(definition: Definition | Macro, globals: Globals): Checked {
    const placing = placingOf(definition);
    const check = (index: ScopeIndex | undefined, expansion: Expansion) => {
      const { span } = definition;
      const scope = globals.scope.enter(index, span, definition.kind === "macro" ? undefined : globals.declarationOf(definition));
      const context = new Context(globals, scope, span, (file) => isInLibrary(file, this.host));
      return checkDefinition(context, definition, expansion);
    };
    return this.results.of(placing?.identity ?? definition, check, placing?.span);
  }
}

function survivors(checked: ReadonlyMap<Definition, Checked>, globals: Globals, unusable: Set<Declaration | undefined>) {
  const ownerOf = (name: string) => globals.get(name)?.meaning.owner;
  if (unusable.size > 0) {
    const users = new Map<Declaration | undefined, Definition[]>();
    for (const [definition, { uses }] of checked) {
      for (const owner of [...uses].map(ownerOf)) {
        if (!users.has(owner)) users.set(owner, []);
        users.get(owner)?.push(definition);
      }
    }
    for (const each of unusable) for (const user of users.get(each) ?? []) unusable.add(user);
  }

  const usable = new Map<Owner, Core>();
  const whole = new Set<Owner>();
  for (const [definition, { core, bodyUses }] of checked) {
    if (!core || unusable.has(definition)) continue;
    const isWhole = bodyUses !== undefined && ![...bodyUses].some((name) => unusable.has(ownerOf(name)));
    usable.set(definition, core.kind === "method" && !isWhole ? { ...core, body: undefined } : core);
    if (isWhole) whole.add(definition);
  }
  return { usable, whole };
}
