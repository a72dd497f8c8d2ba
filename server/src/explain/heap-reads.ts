// Writes a value as a read of the heap, inside the `old` and the `unfolding`s that it takes to reach it.
import type { Expr, PredicateInstance } from "../core/expressions";
import { BOOL } from "../core/types";
import { isOperation, type Term } from "../logic/term";
import type { FinishedRun } from "../engine";
import type { AccessPath, History, Location, ProgramPoint } from "./history";

export class HeapReads {
  /** The instances that the expression being built stands inside an `unfolding` of. */
  private readonly opened = new Set<string>();

  constructor(
    private readonly run: FinishedRun,
    private readonly history: History,
    /** Reifies arguments: all of them, or none. */
    private readonly all: (terms: readonly Term[], at: ProgramPoint) => Expr[] | undefined,
  ) {}

  location({ family, args: terms }: Location, at: ProgramPoint): Expr | undefined {
    const args = terms.length === family.keys.length && family.kind !== "wand" ? this.all(terms, at) : undefined;
    if (!args) return undefined;
    const node = { type: this.run.vocabulary.types.get(family.value) ?? BOOL, span: this.run.member.nameSpan };
    return family.kind === "field"
      ? { ...node, kind: "field", receiver: args[0], field: family.name }
      : { ...node, kind: "predicate", predicate: family.name, args };
  }

  /** Builds an expression at the first point that has all the values: the given one, one where none is folded away, or any. */
  atSomePoint(
    values: readonly Term[],
    at: ProgramPoint,
    build: (paths: readonly AccessPath[], point: ProgramPoint) => Expr | undefined,
    skipGiven = false,
  ): Expr | undefined {
    const { points } = this.history;
    const others = [...new Set([points[0], ...points.toReversed()])].filter((each) => each !== at);
    const isOpen = (point: ProgramPoint): boolean =>
      values.every((each) => this.history.accessPath(each, point.state.heap)?.length === 1);
    const open = others.find(isOpen);
    for (const point of [at, ...(open ? [open] : []), ...others]) {
      const paths = values.map((each) => this.history.accessPath(each, point.state.heap));
      if (!paths.every((each) => each !== undefined) || (skipGiven && point === at && paths[0].length === 1)) continue;
      const key = ({ family, args }: Location): string =>
        `${points.indexOf(point)} ${family.name} ${args.map(({ id }) => id).join()}`;
      const closed = new Map(
        paths
          .flatMap((each) => each.slice(0, -1))
          .filter((each) => !this.opened.has(key(each)))
          .map((each) => [key(each), each]),
      );
      const instances = [...closed].map(([name, instance]) => {
        const location = this.location(instance, point);
        this.opened.add(name);
        return location;
      });
      const body = instances.reduceRight((inner, instance) => this.unfolding(instance, inner), build(paths, point));
      for (const name of closed.keys()) this.opened.delete(name);
      if (body)
        return point === at || values.length === 0
          ? body
          : { kind: "old", type: body.type, span: this.run.member.nameSpan, label: point.label, body };
    }
    return undefined;
  }

  private unfolding(instance: Expr | undefined, body: Expr | undefined): Expr | undefined {
    if (instance?.kind !== "predicate" || !body) return undefined;
    const location: PredicateInstance = instance;
    return {
      kind: "unfolding",
      type: body.type,
      span: this.run.member.nameSpan,
      access: { kind: "acc", type: BOOL, span: this.run.member.nameSpan, location },
      body,
    };
  }

  /** A read of the field that holds the value. With `skipGiven`, not the plain one at the given point. */
  read(term: Term, at: ProgramPoint, skipGiven = false): Expr | undefined {
    const build = ([path]: readonly AccessPath[], point: ProgramPoint): Expr | undefined => {
      const location = path[path.length - 1];
      return location.family.kind === "field" && location.family.value === term.sort ? this.location(location, point) : undefined;
    };
    return isOperation(term, "ite") ? undefined : this.atSomePoint([term], at, build, skipGiven);
  }
}
