// The symbols of a function. It takes the slots of its precondition's snapshot, and then its parameters.
import { remember } from "../../core/maps";
import type { FunctionDeclaration } from "../../core/program";
import { Bool, type Sym } from "../../logic/term";
import { type Layout, layoutOf } from "../assertions/leaves";
import type { Run } from "../run";
import { addFunctionAxioms } from "./axioms";

export interface FunctionSymbols {
  readonly layout: Layout;
  /** An application of this unrolls the definition once. */
  readonly full: Sym;
  /** Equal to `full`, but does not unroll. It is `full` itself if the function is not recursive. */
  readonly limited: Sym;
  /** Only a trigger: it unrolls a recursive application once more on a second try. */
  readonly fuel: Sym;
  /** Holds where the precondition was checked, like Dafny's `canCall`. A function with no contract needs none. */
  readonly canCall?: Sym;
  /** Holds where the body of an opaque function is revealed. */
  readonly revealed?: Sym;
}

export function functionSymbols(run: Run, declaration: FunctionDeclaration): FunctionSymbols {
  return remember(run.vocabulary.functions, declaration.name, () => {
    const { t, vocabulary } = run;
    const { name, requires, ensures } = declaration;
    const layout = layoutOf(run, requires);
    const sorts = [...layout.slots.map((each) => each.sort), ...vocabulary.sorts(declaration.parameters)];
    const sort = vocabulary.sort(declaration.type);
    let stated = false;
    const onUse = (): void => {
      if (stated) return;
      stated = true;
      vocabulary.domains.noteFunction(name, []);
      run.axioms.unlessRemote(() => addFunctionAxioms(run, declaration, symbols));
    };
    const recursive = run.declarations.recursive(name, name);
    const limited = t.symbol(recursive ? `${name}.limited` : name, sorts, sort, { onUse });
    const full = recursive ? t.symbol(name, sorts, sort, { onUse, inTrigger: limited }) : limited;
    // A token also releases the axioms, since the value of a lemma may never reach the solver.
    const token = (role: string): Sym => t.symbol(`${name}.${role}`, sorts, Bool, { token: true, inTrigger: limited, onUse });
    const canCall = requires.length + ensures.length > 0 ? token("canCall") : undefined;
    const symbols: FunctionSymbols = {
      layout,
      full,
      limited,
      fuel: token("fuel"),
      canCall,
      revealed: declaration.opaque ? token("revealed") : undefined,
    };
    run.theories.extensional(limited);
    return symbols;
  });
}
