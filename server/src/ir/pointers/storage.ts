// The variables of core that stand for the regions and cursors of one routine, and for the state of the whole program.
import { remember } from "../../core/maps";
import { STORAGE } from "../../core/memory";
import { encoding, type Origin, spelled, written } from "../../core/origin";
import type { Span } from "../../core/span";
import { integer, old, truth, use } from "../build";
import { unsupported } from "../problems";
import type { Expr, Variable } from "../tree";
import { INT, same, type Type, vectorOf } from "../types";
import type { Context, State } from "./context";
import { erased, indicesIn, type Leaf, membersIn, typeOfLeaf } from "./layout";
import { STATE, type Storage } from "./paths";
import { type Region, regionKey, type Regions, type Target } from "./regions";
import { OUTERMOST } from "./scopes";
import { shapeFacts } from "./shapes";
import { allocations, BLOCK, memoryOf, operation } from "./terms";
import type { Views } from "./views";

/** The variables of a cursor that needs no memory. It lacks those that would never change. */
export interface CursorParts {
  readonly target: Target;
  readonly state?: Variable;
  readonly indices: readonly (Variable | undefined)[];
}

const flagType = (most: bigint): Type => ({ ...INT, name: "flag", bounds: { least: 0n, most } });

/** Only a variable changes with time. */
export function atMoment(value: Expr, moment: string | undefined): Expr {
  return moment !== undefined && value.kind === "variable" ? old(value, moment) : value;
}

const flagOf = (pointer: Variable, tells: "set" | "freeable"): Origin => ({
  ...encoding(),
  flag: { pointer: spelled(pointer), tells },
});
const aroundOf = (variable: Variable): string[] => [spelled(variable), ...(variable.type.kind === "vector" ? [""] : [])];

function originOf(variable: Pick<Variable, "name" | "origin">, leaf: Leaf): Origin | undefined {
  const { steps } = leaf;
  if (membersIn(steps).length === 0 || (variable.origin && !variable.origin.spelling)) return variable.origin;
  const { origin } = variable;
  if (origin?.earlier) {
    const own = originOf(origin.earlier, leaf);
    const name = [origin.earlier.name, ...membersIn(steps)].join(".");
    return {
      ...origin,
      spelling: [origin.spelling, ...membersIn(steps)].join("."),
      earlier: { ...origin.earlier, name, spelling: own?.spelling, origin: own },
    };
  }
  const around = [spelled(variable)];
  for (const step of steps) around.push(...(step.kind === "index" ? [""] : [`${around.pop() ?? ""}.${step.name}`]));
  return { kind: "written", spelling: around.join("[]").replace(/(\[\])+$/, ""), around };
}

export class Variables {
  /** All that has been asked for, by name. */
  readonly state = new Map<string, State>();
  /** Of each variable of core that holds a leaf. */
  readonly leaves = new Map<string, { readonly leaf: Leaf; readonly region: Region; readonly variable: Variable }>();
  readonly allocated = new Map<string, Storage>();
  private readonly lengths = new Map<string, readonly (Expr | undefined)[]>();
  private readonly storages = new Map<string, Storage>();
  private readonly blocks = new Map<string, Variable>();

  constructor(
    private readonly context: Context,
    private readonly regions: Regions,
    /** The leaves of a constant's value. */
    private readonly constant: (value: Expr) => readonly Expr[],
    private readonly views?: Views,
  ) {}

  shared(state: State, span: Span, moment?: string): Expr {
    const { variable, global } = state;
    const whole = global === undefined ? undefined : this.context.global(global);
    if (whole) this.leavesOf({ kind: "variable", variable: whole.variable });
    // The variable may be a callee's, and a caller holds no span of that.
    this.state.set(variable.name, { variable: whole ? variable : { ...variable, span }, global });
    return atMoment(use(state.variable, span), moment);
  }

  memory(cell: Type, span: Span, moment?: string): Expr {
    return this.shared({ variable: memoryOf(cell, span) }, span, moment);
  }

  hasMemory(cell: Type): boolean {
    return [...this.state.values()].some(({ variable: { type } }) => type.kind === "memory" && same(type.args[0], erased(cell)));
  }

  allocations(span: Span, moment?: string): Expr {
    return this.shared({ variable: allocations(span) }, span, moment);
  }

  storage(region: Region): Storage {
    const storage = this.leavesOf(region);
    const { name } = region.variable;
    if (region.kind === "variable" && this.context.global(name))
      for (const { value } of storage.leaves)
        if (value.kind === "variable")
          this.state.set(value.name, { variable: this.leaves.get(value.name)?.variable ?? value, global: name });
    return storage;
  }

  private leavesOf(region: Region): Storage {
    return remember(this.storages, regionKey(region), () => ({
      ...this.make(region),
      isConfined: this.regions.outside.confined.has(regionKey(region)),
    }));
  }

  /** One for each of its outer dimensions. It is needed only where the type has none. */
  setLengths(region: Region, lengths: readonly (Expr | undefined)[]): void {
    this.lengths.set(regionKey(region), lengths);
  }

  /** That the sequence of a leaf, or a `copy` of it, has the lengths of its array. */
  shapeOf({ name }: Variable, span: Span, copy?: Variable): Expr[] {
    const known = this.leaves.get(name);
    if (!known) return [];
    const varying = this.lengths.get(regionKey(known.region)) ?? [];
    const lengths = indicesIn(known.leaf.steps).map(({ length }, depth) => length ?? varying.at(depth));
    const end = lengths.indexOf(undefined);
    const given = lengths.slice(0, end < 0 ? undefined : end).flatMap((each) => each ?? []);
    return shapeFacts(this.context.work.names, copy ?? known.variable, given, span);
  }

  private make(region: Region): Storage {
    const { kind, variable: whole } = region;
    const global = kind === "variable" ? this.context.global(whole.name) : undefined;
    const own = global?.variable ?? whole;
    const leaves = this.context.layout.leaves(kind === "variable" ? own.type : vectorOf(own.type.args[0]), own.span);
    if (global?.value && own.isConstant) {
      const values = this.constant(global.value);
      return { kind: "storage", leaves: leaves.map((leaf, i) => ({ ...leaf, value: values[i] })) };
    }
    // It is the pointer that is an earlier value, and not the cells.
    const first = kind === "view" ? own.origin?.earlier : undefined;
    const view = kind === "view" &&
      this.views && { isReadOnly: !this.views.isWritable(own.name), isSingle: this.views.isSingle(own.name), hasMoved: !!first };
    const named = leaves.map((leaf) => {
      const name = [own.name, ...membersIn(leaf.steps)].join(".");
      const origin = originOf(first ? { ...own, origin: written(spelled(first)) } : own, leaf);
      const variable = {
        name,
        type: typeOfLeaf(leaf),
        span: own.span,
        origin: view ? { ...(origin ?? written(name)), view } : origin,
      };
      this.leaves.set(name, { leaf, region, variable });
      return { ...leaf, value: use(variable) };
    });
    if (kind !== "allocated")
      return { kind: "storage", leaves: named, isGuarded: kind === "view" && this.views?.isGuarded(own.name) };
    const isLive = { name: `${own.name}.$live`, type: flagType(1n), span: own.span, origin: flagOf(own, "freeable") };
    const lengths: Variable[] = [];
    for (let type = vectorOf(own.type.args[0]); type.kind === "vector"; type = type.args[0])
      lengths.push({ name: `${own.name}.$length${lengths.length}`, type: INT, span: own.span, origin: encoding() });
    this.setLengths(
      region,
      lengths.map((each) => use(each)),
    );
    const storage: Storage = {
      kind: "storage",
      leaves: named,
      isLive,
      lengths,
      mayBeFreed: this.regions.mayBeUsedOnceFreed(region),
    };
    this.allocated.set(own.name, storage);
    return storage;
  }

  cursor(variable: Variable): CursorParts | undefined {
    const { name, span } = variable;
    const cursor = this.regions.cursors.get(name);
    const target = cursor && this.regions.plainTarget(use(variable));
    if (!target) return undefined;
    const part = (suffix: string, type: Type, origin: Origin): Variable => {
      const made = { name: `${name}.$${suffix}`, type, span, origin };
      this.leaves.set(made.name, { leaf: { steps: [], type }, region: { kind: "variable", variable }, variable: made });
      return made;
    };
    const { region, steps } = target;
    const [own, start] = [spelled(variable), spelled(region.variable)];
    const first = region.variable.origin?.earlier;
    const distance = first ? ([own, spelled(first), first.label] as const) : ([own, start] as const);
    const offset = steps.length === 1 && own !== start ? { ...written(`(${own} - ${start})`), distance } : encoding();
    const indices = indicesIn(steps).map((step, depth) =>
      step === steps.at(-1) && depth === indicesIn(steps).length - 1 && !cursor.moves
        ? undefined
        : part(`index${depth}`, INT, offset),
    );
    return {
      target,
      indices,
      state: cursor.mayBeUnset ? part("state", flagType(STATE.unknown), flagOf(variable, "set")) : undefined,
    };
  }

  /** The variable that has the block of a local in memory. */
  blockVariable(variable: Variable): Variable {
    const { name, span } = variable;
    return remember(this.blocks, name, () => ({
      name: `&${name}`,
      type: BLOCK,
      span,
      origin: { ...encoding(`&${spelled(variable)}`), around: aroundOf(variable) },
    }));
  }

  declaredBlocks(): Variable[] {
    return [...this.blocks.values()];
  }

  /** Of a variable in memory. */
  block(variable: Variable, span: Span): Expr {
    const global = this.context.global(variable.name)?.variable;
    if (!global && this.regions.positions.declaration(variable.name) === OUTERMOST)
      throw unsupported(span, `In a specification, this use of the address of ${spelled(variable)}`);
    if (!global) return use(this.blockVariable(variable), span);
    const place = this.context.numberOf(global.name);
    const number = { ...integer(place, span), origin: { ...written(spelled(global)), around: aroundOf(global) } };
    const size = integer(global.type.kind === "vector" ? (global.type.length ?? 0n) : 1n, span);
    return operation("object", BLOCK, number, size, integer(STORAGE.static, span), truth(!!global.isConstant, span));
  }
}
