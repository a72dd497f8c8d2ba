// A function is not lowered again while all that its lowering looked at stays the same. The reader gives the same object for a
// declaration as long as its tokens after preprocessing, their places and the names of types stay the same.
import { remember } from "../../../core/maps";
import type { Method } from "../../../core/program";
import type { FunctionDeclaration } from "../syntax/tree";
import { lowerFunction } from "./functions";
import type { Effects, File } from "./unit";

interface Lowering {
  readonly method: Method;
  /** For each function that it asked about, what was known before. */
  readonly asked: ReadonlyMap<string, readonly unknown[]>;
  readonly effects: Effects;
  readonly work: number;
}

const isSame = (a: readonly unknown[], b: readonly unknown[]) => a.length === b.length && a.every((each, i) => each === b[i]);

function knowledgeOf({ functions, contracts, effectsOf }: File, name: string): unknown[] {
  const { globals, written } = effectsOf(name);
  return [functions.get(name), contracts.get(name), globals.size, ...globals, ...written];
}

export class Lowerings {
  /** One for each round in which the effects were settled. */
  private current = new Map<FunctionDeclaration, Lowering[]>();
  private earlier = this.current;
  private context: readonly unknown[] = [];

  /** Starts an analysis. Any function may depend on any global or definition. */
  begin({ globals, definitions }: File): void {
    const context = [...globals.values(), ...definitions.values()];
    this.earlier = isSame(context, this.context) ? this.current : new Map<FunctionDeclaration, Lowering[]>();
    this.current = new Map();
    this.context = context;
  }

  /** Adds to the function's effects, as lowering it does. */
  lower(file: File, root: FunctionDeclaration, isEntry: boolean): Method {
    const isValid = ({ asked }: Lowering) => [...asked].every(([name, known]) => isSame(known, knowledgeOf(file, name)));
    const kept = remember(this.current, root, (): Lowering[] => []);
    const known = kept.find(isValid) ?? this.earlier.get(root)?.find(isValid);
    const lowering = known ?? watch(file, root, isEntry);
    if (!kept.includes(lowering)) kept.push(lowering);
    if (known) file.budget.spend(root.nameSpan, known.work);
    const { globals, written } = file.effectsOf(root.name);
    for (const each of lowering.effects.globals) globals.add(each);
    for (const each of lowering.effects.written) written.add(each);
    return lowering.method;
  }
}

function watch(file: File, root: FunctionDeclaration, isEntry: boolean): Lowering {
  const asked = new Map<string, readonly unknown[]>();
  const asking =
    <Answer>(ask: (name: string) => Answer) =>
    (name: string) => {
      remember(asked, name, () => knowledgeOf(file, name));
      return ask(name);
    };
  const watched = (table: File["functions"]) => ({
    get: asking((name) => table.get(name)),
    has: asking((name) => table.has(name)),
  });
  const { functions, contracts, effectsOf, budget } = file;
  const before = budget.spent;
  const view = { ...file, functions: watched(functions), contracts: watched(contracts), effectsOf: asking(effectsOf) };
  const method = lowerFunction(view, root, isEntry);
  const { globals, written } = effectsOf(root.name);
  return { method, asked, effects: { globals: new Set(globals), written: new Set(written) }, work: budget.spent - before };
}
