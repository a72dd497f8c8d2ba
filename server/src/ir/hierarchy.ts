// The classes of a program as a tree, and which of them its type tests can tell apart.
//
// The class of an object is a number. Classes are numbered in preorder, so that a class with its subclasses is an interval. An even
// number is a class of the program, and the odd one after an open class stands for all its subclasses that the program does not show.
//
//   Object 0..7      Shape 2..7      final Circle 4..4      Polygon 6..7
import { append } from "../core/maps";
import { positionless } from "../trees/moved";
import { allExpressions, mapRoutine } from "./traversal";
import type { Class, Program, Routine } from "./tree";
import { ancestorsOf, isRootClass, parentsOf, spell, type Type } from "./types";

/** Both ends are included. */
export type Interval = readonly [first: number, last: number];

/** The static types of the objects whose class the routine asks for. */
const testsIn = positionless((routine: Routine): readonly Type[] => {
  const types: Type[] = [];
  mapRoutine(routine, (root) => {
    for (const each of allExpressions([root]))
      if (each.kind === "builtin" && (each.operator === "instanceOf" || each.operator === "hasClass"))
        types.push(each.args[0].type);
    return root;
  });
  return types;
});

export class Hierarchy {
  private readonly classes: ReadonlyMap<string, Class>;
  private readonly intervals = new Map<string, Interval>();
  private readonly tested: ReadonlySet<string>;

  constructor({ classes, routines }: Program) {
    this.classes = new Map(classes.map((each) => [each.type.name, each]));
    const root = classes.find(({ type }) => isRootClass(type));
    const types = root ? routines.flatMap(testsIn) : [];
    this.tested = new Set(types.map(({ kind, name }) => (kind === "class" ? name : (root?.type.name ?? ""))));

    const subclasses = new Map<string | undefined, Class[]>();
    for (const each of classes) if (each.form !== "interface") append(subclasses, parentsOf(each.type).at(0)?.name, each);
    let next = 0;
    const number = ({ type, form }: Class): void => {
      const first = next;
      next += 2;
      for (const each of subclasses.get(type.name) ?? []) number(each);
      this.intervals.set(type.name, [first, form === "open" ? next - 1 : first]);
    };
    if (root) number(root);
  }

  outline(): unknown {
    const shape = ({ type, form, constants }: Class) => [parentsOf(type).map(spell), form, constants];
    return [[...this.classes.values()].map(shape), [...this.tested].sort()];
  }

  /** Whether an object of this type can reach a type test. If not, a proof need not know its class. */
  isTested(type: Type): boolean {
    return type.kind === "class" && ancestorsOf(type).some(({ name }) => this.tested.has(name));
  }

  constantsOf({ kind, name }: Type): readonly string[] | undefined {
    return kind === "class" ? this.classes.get(name)?.constants : undefined;
  }

  /** Undefined for an interface. */
  intervalOf({ name }: Type): Interval | undefined {
    return this.intervals.get(name);
  }

  /** The classes and interfaces of the program that are of this type. */
  subtypesOf({ name }: Type): Type[] {
    return [...this.classes.values()]
      .map(({ type }) => type)
      .filter((each) => ancestorsOf(each).some((one) => one.name === name));
  }
}
