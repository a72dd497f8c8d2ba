// A generic declaration is proved once, so each call in it must mean the same overload in all its instances.
import { Expansion } from "../../../frontend/problems";
import type { Home } from "../check/globals";
import { BOOLEAN } from "../check/types";
import { attempt } from "../problems";
import type { Callable } from "../syntax/tree";
import { lowerAs } from "./expressions";
import { Library } from "./library";
import { lowerLockInvariant, lowerMember } from "./members";
import { emptyScope, Work, type World } from "./scope";

/**
 * Fills `world.overloads` by lowering each generic declaration as it is written, since an instance may be needed before the
 * declaration has its turn. All else that this makes is thrown away, and its errors are found again.
 */
export function settleOverloads(real: World): void {
  const { globals } = real;
  const owners = [...globals.owners.values()];
  const names = [...globals.callables, ...owners.flatMap(({ callables }) => callables)].map(({ kind, name }) =>
    kind === "constructor" ? kind : name.text,
  );
  if (new Set(names).size === names.length) return;

  const world: World = { ...real, library: new Library(real.library.span), instances: new Map() };
  const rehearse = (action: (work: Work) => unknown) => {
    const work = new Work(new Expansion(0));
    attempt(real.library.span, work.report, () => action(work));
  };
  const member = (callable: Callable, home?: Home) => {
    if (callable.typeParameters.length + (home?.types.size ?? 0) > 0)
      rehearse((work) => lowerMember(world, work, globals.instance(callable, home), true));
  };
  for (const callable of globals.callables) member(callable);
  for (const owner of owners) {
    const home = globals.home(owner);
    for (const callable of owner.callables) member(callable, home);
    if (home.types.size === 0) continue;
    for (const axiom of owner.axioms) rehearse((work) => lowerAs(emptyScope(world, work, home), axiom, BOOLEAN));
    if (owner.contract.clauses.length > 0) rehearse((work) => lowerLockInvariant(world, work, home));
  }
}
