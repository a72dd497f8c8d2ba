// The declarations of a program by their names, and the names that they have in core.
import { Hierarchy } from "./hierarchy";
import type { Adt, Class, Program, Routine } from "./tree";
import { spell, spellArguments, type Type } from "./types";

/** Core has these already: for the order of termination measures, and for the tokens of locks and threads. */
export const TAKEN_NAMES: readonly string[] = ["WellFoundedOrder", "decreasing", "bounded", "held", "idle", "running"];

/** How the parameter is shown that holds what a method has borrowed. */
export const LOAN = "the borrowed amount";

type Heading = Pick<Routine, "kind" | "name" | "owner" | "overload" | "hasReceiver">;

/** Each instance of a generic routine is a member of its own: `f<int>`, `new Box<int>`, `Box<int>.get` or `static Box<int>.of`. */
export function instanceName({ kind, name, owner, overload, hasReceiver }: Heading, typeArgs: readonly Type[]): string {
  const outer = owner?.args.length ?? 0;
  const rest = spellArguments(typeArgs.slice(outer)) + overload;
  if (!owner) return name + rest;
  const home = spell({ ...owner, args: typeArgs.slice(0, outer) });
  return kind === "constructor" ? `new ${home}${rest}` : `${hasReceiver ? "" : "static "}${home}.${name}${rest}`;
}

export class Declarations {
  readonly routines: ReadonlyMap<string, Routine>;
  readonly classes: ReadonlyMap<string, Class>;
  readonly adts: ReadonlyMap<string, Adt>;
  /** Those that run the static initialisers of a class. */
  readonly initialisers: readonly Routine[];
  /** How many fields, and routines outside classes, have each name. */
  private readonly uses = new Map<string, number>();

  readonly hierarchy: Hierarchy;
  readonly isManaged: boolean;

  constructor(program: Program) {
    const { routines, classes, adts } = program;
    this.hierarchy = new Hierarchy(program);
    this.isManaged = program.isManaged ?? false;
    this.routines = new Map(routines.map((each) => [each.id, each]));
    this.initialisers = routines.filter(({ initialisesClass }) => initialisesClass);
    this.classes = new Map(classes.map((each) => [each.type.name, each]));
    this.adts = new Map(adts.map((each) => [each.type.name, each]));
    for (const { name } of [...routines.filter(({ owner }) => !owner), ...classes.flatMap(({ fields }) => fields)])
      this.uses.set(name, (this.uses.get(name) ?? 0) + 1);
  }

  /** All that lowering can learn of the program without looking at a routine. */
  outline(): string {
    const fieldsOf = ({ type, fields }: Class) =>
      fields.map((each) => [this.fieldName(type, each.name), spell(each.type), each.isStatic, each.isFinal]);
    const classes = [...this.classes.values()].map((each) => [spell(each.type), each.run, each.lockInvariant, fieldsOf(each)]);
    return JSON.stringify([classes, this.hierarchy.outline(), this.initialisers.map(({ id }) => id)]);
  }

  /** A field goes by its own name where nothing else has that. */
  fieldName(owner: Type, name: string): string {
    const isPlain = owner.args.length === 0 && this.uses.get(name) === 1 && !TAKEN_NAMES.includes(name);
    return isPlain ? name : `${spell(owner)}.${name}`;
  }
}
