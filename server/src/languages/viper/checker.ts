// Checks the definitions of a program, and finds those that are unusable because of an error in something that they use.
import type { Diagnostic } from "../../core/diagnostics";
import type { Domain, Field, Member } from "../../core/program";
import { duplicateName } from "./check/context";
import { type Checked, checkDefinition } from "./check/definitions";
import { Globals, type Owner } from "./check/globals";
import { Expansion, MAX_TOTAL_EXPANSION } from "../../frontend/problems";
import { checkRecursion } from "../../frontend/recursion";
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
  /** The parser gives the same object for a definition as long as its text and position stay the same. */
  private results = new WeakMap<Definition, Checked & { readonly nodes: number }>();
  private fingerprint = "";
  private macros: readonly Macro[] = [];

  check(declarations: readonly Declaration[], isLibrary: (file: string) => boolean): CheckedProgram {
    const declared = declarations.filter((each) => each.kind !== "import");
    const globals = new Globals(declared);
    this.forgetIfChanged(globals);

    const checked = new Map<Definition, Checked>();
    let expanded = 0;
    for (const each of declared) {
      if (each.kind === "macro" || each.kind === "broken") continue;
      const [known, expansion] = [this.results.get(each), new Expansion(expanded)];
      const result =
        known && expanded + known.nodes <= MAX_TOTAL_EXPANSION
          ? known
          : { ...checkDefinition(each, globals, isLibrary, expansion), nodes: expansion.nodes };
      expanded += result.nodes;
      // An error may point into other definitions, which can move.
      if (result.diagnostics.length === 0) this.results.set(each, result);
      checked.set(each, result);
    }

    const results = [...checked.values()];
    const recursion = checkRecursion(results.flatMap(({ core }) => (core?.kind === "function" ? [core] : [])));
    const diagnostics = [
      ...globals.clashes.map(({ name, other }) => duplicateName(name, other)),
      ...results.flatMap((each) => each.diagnostics),
      ...[...recursion.values()].flat(),
    ];
    const clashing = new Set(globals.clashes.flatMap(({ name, owner }) => [owner, globals.get(name.text)?.owner]));
    const faulty = declared.filter((each) => {
      if (each.kind === "macro") return false;
      return each.kind === "broken" || clashing.has(each) || recursion.has(each.name.text) || !checked.get(each)?.core;
    });
    return { globals, diagnostics, ...survivors(checked, globals, new Set(faulty)) };
  }

  private forgetIfChanged(globals: Globals): void {
    const fingerprint = globals.fingerprint();
    const macros = [...globals.macros.values()];
    const same =
      fingerprint === this.fingerprint &&
      macros.length === this.macros.length &&
      macros.every((each, i) => each === this.macros[i]);
    if (!same) this.results = new WeakMap();
    this.fingerprint = fingerprint;
    this.macros = macros;
  }
}

function survivors(checked: ReadonlyMap<Definition, Checked>, globals: Globals, unusable: Set<Declaration | undefined>) {
  const ownerOf = (name: string) => globals.get(name)?.owner;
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
