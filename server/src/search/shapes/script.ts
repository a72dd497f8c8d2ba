// Turns the ghost steps that several paths take at one place into one list of statements. A step that only some take goes under
// a condition that tells those from the others.
import { access, all, eq, integer, not, NULL, or, use } from "../../trees/build";
import type { Expr, Variable } from "../../core/expressions";
import type { Statement } from "../../core/program";
import { shapeOf } from "../../trees/shapes";
import { allExpressions } from "../../core/traversal";
import { newSpan } from "../blocks";
import type { Evaluator } from "./evaluator";
import type { Value } from "./facts";
import { type Chunk, fieldAt, type GhostStep, type State, Stuck } from "./state";

interface Path {
  steps: readonly GhostStep[];
  readonly end: State;
  /** In a proof script: the heap around the package. */
  readonly outer?: readonly Chunk[];
}

export class ScriptWriter {
  constructor(
    private readonly evaluator: Evaluator,
    private readonly variables: readonly Variable[],
    /** Each that is named costs a line more. */
    private readonly ghosts: readonly Variable[],
  ) {}

  write(states: readonly State[]): Statement[] {
    return this.merge(states.map((end) => ({ steps: end.steps, end })));
  }

  private merge(paths: readonly Path[], isScript = false): Statement[] {
    const written: Statement[] = [];
    for (let group: Path[] = []; ;) {
      const waiting = paths.filter(({ steps }) => steps.length > 0);
      if (waiting.length === 0) return written;
      // A step waits for the paths that have it later, and paths that have set out together go on.
      const isLater = ({ steps: [step] }: Path): boolean =>
        waiting.some(
          ({ steps }) => steps.findIndex(({ key, operands }) => key === step.key && operands.join() === step.operands.join()) > 0,
        );
      const [first] = waiting.sort(
        (a, b) =>
          Number(isLater(a)) - Number(isLater(b)) ||
          Number(group.includes(b)) - Number(group.includes(a)) ||
          b.steps.length - a.steps.length,
      );
      const [step] = first.steps;
      let names = this.operandNames(first, isScript);
      if (names.some((each) => each.length === 0)) throw new Stuck();
      group = waiting.filter((path) => {
        if (path.steps[0].key !== step.key) return false;
        const shared = this.operandNames(path, isScript).map((own, index) =>
          names[index].filter((name) => own.some((each) => shapeOf(each) === shapeOf(name))),
        );
        if (shared.some((each) => each.length === 0)) return false;
        names = shared;
        return true;
      });
      const others = paths.filter((each) => !group.includes(each));
      const isForAll = others.length > 0 && group.every(({ steps }) => steps[0].isFree);
      const head = step.write(names.map(([best]) => (isForAll ? NULL : best)));
      const scripts = group.flatMap(({ steps: [{ script, before }], end: { facts } }) =>
        script ? [{ steps: script.steps, end: { ...script.end, facts }, outer: before.heap }] : [],
      );
      const statement = head.kind === "package" ? { ...head, script: this.merge(scripts, true) } : head;
      const condition = others.length > 0 && !isForAll ? this.separating(group.map(now), others.map(now)) : undefined;
      const last = written.at(-1);
      const own = [...this.drawn(first, isForAll ? [] : names.map(([best]) => best), written), statement];
      if (!condition) written.push(...own);
      else if (last?.kind === "if" && last.otherwise.length === 0 && shapeOf(last.condition) === shapeOf(condition))
        written[written.length - 1] = { ...last, then: [...last.then, ...own] };
      else if (last?.kind === "if" && shapeOf(not(last.condition)) === shapeOf(condition))
        written[written.length - 1] = { ...last, otherwise: [...last.otherwise, ...own] };
      else written.push({ kind: "if", span: newSpan(), condition, then: own, otherwise: [] });
      for (const path of group) path.steps = path.steps.slice(1);
    }
  }

  /** A proof script can read a field of the heap around it only once an assertion has drawn that into the wand. */
  private drawn(path: Path, operands: readonly Expr[], written: readonly Statement[]): Statement[] {
    const state = now(path);
    const earlier = written.flatMap((each) => (each.kind === "assert" ? shapeOf(each.assertion) : []));
    return allExpressions(operands)
      .filter((each) => each.kind === "field")
      .sort((a, b) => shapeOf(a).length - shapeOf(b).length)
      .flatMap((read): Statement[] => {
        const chunk = fieldAt(state, path.outer ?? [], this.evaluator.value(state, read.receiver, state.store), read.field);
        const assertion = access(read, chunk?.amount);
        if (!chunk || earlier.includes(shapeOf(assertion))) return [];
        earlier.push(shapeOf(assertion));
        return [{ kind: "assert", span: newSpan(), assertion }];
      });
  }

  private operandNames(path: Path, isScript: boolean): Expr[][] {
    const [{ operands, hints, isOfWand }] = path.steps;
    const state = now(path);
    // A proof script draws into its wand what it reads, so it reads only where the predicate does.
    const mayRead = !isOfWand && (!isScript || hints.some(({ kind }) => kind === "field"));
    const names = this.names(state).filter(({ name }) => mayRead || name.kind !== "field");
    return operands.map((operand, index) => {
      const hint = hints.at(index);
      const rank = ({ name, value }: (typeof names)[number]): number => {
        if (hint && shapeOf(hint) === shapeOf(name)) return 0;
        return value === operand && (operand !== "null" || name === NULL) ? 1 : 2;
      };
      const literals = /^\d+$/.test(operand) ? [integer(BigInt(operand))] : [];
      const equal = names.filter(({ value }) => state.facts.same(value, operand));
      const isCostly = ({ name }: (typeof names)[number]): number =>
        Number(this.isGhostly(name) && !(hint && shapeOf(hint) === shapeOf(name)));
      return [...literals, ...equal.sort((a, b) => isCostly(a) - isCostly(b) || rank(a) - rank(b)).map(({ name }) => name)];
    });
  }

  private isGhostly(expr: Expr): boolean {
    return allExpressions([expr]).some((each) => each.kind === "variable" && this.ghosts.some(({ name }) => name === each.name));
  }

  /** All that can be written here, the shortest first. */
  private names(state: State): { readonly name: Expr; readonly value: Value }[] {
    const fieldsOf = (owners: readonly { readonly name: Expr; readonly value: Value }[]) =>
      owners.flatMap(({ name: receiver, value: owner }) =>
        this.evaluator.program.fields.flatMap(({ name: field, type }) => {
          const chunk = fieldAt(state, [...state.heap, ...state.taken], owner, field);
          const name: Expr = { kind: "field", type, span: newSpan(), receiver, field };
          return chunk ? [{ name, value: chunk.value }] : [];
        }),
      );
    const [own, ghosts] = [this.variables, this.ghosts].map((variables) => {
      const named = variables.flatMap((each) => {
        const value = state.store.get(each.name);
        return value === undefined ? [] : [{ name: use(each), value }];
      });
      return [...named, ...fieldsOf(named), ...fieldsOf(fieldsOf(named))];
    });
    return [...own, { name: NULL, value: "null" }, ...ghosts];
  }

  /** A condition that holds in the first states and in none of the others. */
  private separating(inside: readonly State[], outside: readonly State[]): Expr {
    const states = [...inside, ...outside];
    const readable = states.map((state) => new Set(this.names(state).map(({ name }) => shapeOf(name))));
    const flags = this.ghosts.filter(({ type }) => type.kind === "bool").map(use);
    const names = this.names(inside[0]).flatMap(({ name }) =>
      name !== NULL && readable.every((each) => each.has(shapeOf(name))) ? [name] : [],
    );
    const references = names.filter((each) => each.type.kind === "ref" && !this.isGhostly(each));
    const atoms = [
      ...names.filter((each) => each.type.kind === "bool" && !this.isGhostly(each)),
      ...references.map((each) => eq(each, NULL)),
      ...references.flatMap((a, index) => references.slice(0, index).map((b) => eq(a, b))),
      ...flags,
      ...names.filter((each) => each.type.kind === "ref" && this.isGhostly(each)).map((each) => eq(each, NULL)),
    ];
    const literals = atoms.flatMap((atom) => {
      const truths = new Map(states.map((state) => [state, this.evaluator.decide(state, atom, state.store)]));
      return [true, false].map((sign) => ({
        expr: sign ? atom : not(atom),
        holds: (state: State) => truths.get(state) === sign,
        fails: (state: State) => truths.get(state) === !sign,
      }));
    });
    const cases: Expr[] = [];
    for (let uncovered = inside; uncovered.length > 0;) {
      const chosen: typeof literals = [];
      let [covered, admitted] = [uncovered, outside];
      while (admitted.length > 0) {
        const worth = ({ holds, fails }: (typeof literals)[number]): number =>
          holds(covered[0]) ? admitted.filter(fails).length * covered.filter(holds).length : 0;
        const best = literals.reduce<(typeof literals)[number] | undefined>(
          (a, b) => (worth(b) > (a ? worth(a) : 0) ? b : a),
          undefined,
        );
        if (!best) throw new Stuck();
        chosen.push(best);
        [covered, admitted] = [covered.filter(best.holds), admitted.filter((each) => !best.fails(each))];
      }
      cases.push(all(chosen.map(({ expr }) => expr)));
      uncovered = uncovered.filter((each) => !covered.includes(each));
    }
    return cases.reduce(or);
  }
}

/** The state before the path's next step, with all that the path comes to know. */
function now({ steps, end }: Path): State {
  return { ...(steps.at(0)?.before ?? end), facts: end.facts };
}
