// Puts heap functions into the wands. The rest of a loop is often the method itself on a smaller input (Tuerk, "Local Reasoning
// about While-Loops", VSTTE 2010), so a wand leads from the postcondition at the cursor to the postcondition:
//
//     ensures sum(head) == old(sum(head) + length(head))
//
//     invariant finalSum == sum(cur) + length(cur)
//     invariant list(cur) && sum(cur) == finalSum --* list(head) && sum(head) == old(sum(head) + length(head))
import { all, and, binary, collection, conditional, eq, ne, NULL, truth, use } from "../../trees/build";
import type { Application, Expr, Variable } from "../../core/expressions";
import type { FunctionDeclaration, While } from "../../core/program";
import { rewrite } from "../../core/rewriting";
import { freeNames, shapeOf } from "../../trees/shapes";
import { allExpressions, allStatements, conjuncts, subexpressions } from "../../core/traversal";
import { BOOL } from "../../core/types";
import { distinct } from "./cursors";
import { guardsOf, type Invariant, type Invariants, type Passed } from "./invariants";
import { instancesIn } from "./state";
import { currentApplications, empty, equated, type HeapTerms, likeTerms, old, product, sameType } from "./terms";
import { capitalised, type GhostVariables } from "./variables";

/** Each costs a run of Houdini. */
const MOST_VARIANTS = 4;

/** Adds one function to one wand. */
type Addition = (invariants: Invariants) => Invariants;

/** A promise that something of the final heap equals a fixed value, or has that as a bound. */
interface Goal {
  readonly subject: Expr;
  readonly value: Expr;
  readonly bound?: (subject: Expr, value: Expr) => Expr;
}

function goalOf(terms: HeapTerms, promise: Expr): Goal | undefined {
  if (promise.kind === "application") return { subject: promise, value: truth(true) };
  const isSubset = promise.kind === "collection" && promise.operator === "subset";
  if (!isSubset && (promise.kind !== "binary" || !["eq", "le", "ge"].includes(promise.operator))) return undefined;
  const [left, right] = subexpressions(promise);
  const isFirst = terms.isFixed(right);
  const [subject, value] = isFirst ? [left, right] : [right, left];
  if (!terms.isFixed(value) || currentApplications(subject).length === 0) return undefined;
  if (promise.kind === "binary" && promise.operator === "eq") return { subject, value };
  const relate = (a: Expr, b: Expr): Expr =>
    promise.kind === "binary" ? binary(promise.operator, a, b) : collection("subset", BOOL, a, b);
  return { subject, value, bound: isFirst ? relate : (a, b) => relate(b, a) };
}

export class WandPromises {
  /** Those that something will ask about once a wand has been applied. */
  private readonly relevant = new Set<FunctionDeclaration>();

  constructor(
    private readonly terms: HeapTerms,
    private readonly ghosts: GhostVariables,
    private readonly scopeOf: (loop: While) => readonly Variable[],
  ) {
    const { method, program } = terms;
    const note = (expr: Expr | undefined): void => {
      for (const declaration of (expr ? currentApplications(expr) : []).flatMap(({ name }) => terms.declaration(name) ?? [])) {
        if (this.relevant.has(declaration)) continue;
        this.relevant.add(declaration);
        note(declaration.body);
      }
    };
    const asserted = allStatements(method.body ?? []).flatMap((each) => (each.kind === "assert" ? [each.assertion] : []));
    const required = program.methods.flatMap((each) => (each.name === method.name ? [] : each.requires));
    [...method.ensures, ...asserted, ...required, ...program.predicates.map(({ body }) => body)].forEach(note);
  }

  /** The likeliest first. */
  variants(invariants: Invariants): Invariants[] {
    const options = [...invariants].flatMap(([loop, invariant]) =>
      invariant.passed.flatMap((_, index) =>
        [...this.relevant].map((declaration) => this.promises(loop, invariant, index, declaration)),
      ),
    );
    const choices = product(
      options.filter((each) => each.length > 0),
      MOST_VARIANTS,
    );
    const promising = choices
      .filter((each) => each.length > 0)
      .map((each) => each.reduce((changed, promise) => promise(changed), invariants));
    const hasOrder = [...this.relevant].some(({ type }) => type.kind === "bool");
    const ordered = hasOrder ? promising.slice(0, 1).map((each) => this.withDataKept(each)) : [];
    return [...promising.slice(0, 1), ...ordered, ...promising.slice(1), invariants];
  }

  /** Whether what has been passed is sorted depends on the first number of the rest, so the wands ask that this stays. */
  private withDataKept(invariants: Invariants): Invariants {
    const kept = (loop: While, invariant: Invariant): Invariant => {
      const carried = [...invariant.carried];
      const passed = invariant.passed.map((each, index) => {
        const node = ne(use(each.cursor.variable), NULL);
        const equations = this.terms.dataAt(each.cursor).map((value, number) => {
          const target = this.ghosts.at(
            loop,
            `${this.ghosts.hintOf(each.cursor.variable)}Value`,
            value.type,
            `${index} ${number}`,
          );
          carried.push({ target, value });
          return eq(value, use(target));
        });
        return equations.length > 0 ? { ...each, wand: { ...each.wand, left: all([each.wand.left, node, ...equations]) } } : each;
      });
      return { ...invariant, passed, carried };
    };
    return new Map([...invariants].map(([loop, invariant]) => [loop, kept(loop, invariant)]));
  }

  private promises(loop: While, invariant: Invariant, index: number, declaration: FunctionDeclaration): Addition[] {
    const { terms, ghosts } = this;
    const passed = invariant.passed[index];
    const { parameters, body } = terms.method;
    const isPromised = ({ name }: Variable): number =>
      Number(terms.promises.flatMap(currentApplications).some((each) => freeNames(each).has(name)));
    const fixed = this.scopeOf(loop)
      .filter((each) => parameters.includes(each))
      .sort((a, b) => isPromised(b) - isPromised(a));
    const [atCursor, atStart] = [passed.wand.left, passed.wand.right].map((side) => terms.at(declaration, side, fixed).at(0));
    if (!atCursor || !atStart) return [];

    // A bound counts only for a function of which no equation is promised.
    const stated = terms.promises
      .flatMap((each) => goalOf(terms, each) ?? [])
      .filter(({ subject }) => sameType(subject, declaration));
    const equations = stated.filter(({ bound }) => !bound);
    const estimate =
      equations.length === 0
        ? stated.find(({ subject }) => currentApplications(subject).some(({ name }) => name === declaration.name))
        : undefined;
    const isOnlyAboutStart = (value: Expr): boolean =>
      allExpressions([value]).some((each) => shapeOf(each) === shapeOf(atStart)) &&
      allExpressions([value]).every(
        (each) => each.kind !== "variable" || each.type.kind !== "ref" || freeNames(atStart).has(each.name),
      );
    const isOfResult = (subject: Expr): boolean => terms.method.results.some(({ name }) => freeNames(subject).has(name));
    const goals = estimate ? [estimate] : equations;
    const own =
      goals.find(({ subject }) => shapeOf(subject) === shapeOf(atStart)) ??
      goals.find(({ subject, value }) => isOfResult(subject) && isOnlyAboutStart(value));
    const others = terms.of(invariant, fixed);
    const finalOf = (value: Expr): Expr[] => {
      if (value.kind === "boolean") return [value];
      const rests = terms.lifted(value, (each) => likeTerms(each, others));
      const now = (each: Application): Expr[] => this.now(terms.declaration(each.name), passed, invariant, fixed);
      const isOfCursor = (each: Application): boolean => now(each).length > 0;
      const finals = terms.lifted(value, (each) =>
        isOfCursor(each) ? now(each) : sameType(each, declaration) ? this.now(declaration, passed, invariant, fixed) : [],
      );
      // What holds of the whole whatever it was, such as a sum of zero, may hold of the rest too.
      if (finals.length === 0 && !passed.cursor.fields) return freeNames(value).size === 0 ? [value] : terms.shifted(value, loop);
      const plain =
        finals.length > 0
          ? this.exact(finals, value, passed)
          : this.now(declaration, passed, invariant, fixed, rests.length > 0 ? rests : [value]);
      return [...plain.flatMap((each) => terms.shifted(each, loop)), ...(freeNames(value).size === 0 ? [value] : [])];
    };
    const isReadOnly = allStatements(body ?? []).every(({ kind }) => kind !== "write" && kind !== "call");
    const unchanged = this.now(
      declaration,
      passed,
      invariant,
      fixed,
      others.filter((each) => sameType(each, declaration)),
    );
    const finals = isReadOnly
      ? unchanged
      : distinct([...(own ? [own] : equations).flatMap(({ value }) => finalOf(value)), ...(own ? [] : unchanged)]);

    const hint = capitalised(declaration.name.replace(/\(.*/, "").replace(/.*\W/, ""));
    const [target, whole] = ["final", "whole"].map((prefix) => ghosts.at(loop, prefix + hint, declaration.type, String(index)));
    const promised = isReadOnly ? old(atStart) : own?.value;
    const isVisible = (name: string): boolean => fixed.some((each) => each.name === name);
    const known = promised && [...freeNames(promised)].every(isVisible) ? promised : undefined;
    const bound = isReadOnly ? undefined : estimate?.bound;
    const related = bound ?? equated;
    return finals.map((value) => (invariants) => {
      const before = invariants.get(loop) ?? invariant;
      const { wand, ...rest } = before.passed[index];
      const isConstant = freeNames(value).size === 0;
      const left = and(wand.left, related(atCursor, isConstant ? value : use(target)));
      const right = and(wand.right, related(atStart, isConstant ? value : (known ?? use(whole))));
      return new Map(invariants).set(loop, {
        ...before,
        passed: before.passed.with(index, { ...rest, wand: { ...wand, left, right } }),
        carried: isConstant ? before.carried : [...before.carried, { target, value, claim: bound?.(value, use(target)) }],
        starts: isConstant || known ? before.starts : [...before.starts, { target: whole, value: use(target) }],
      });
    });
  }

  /** Those that keep what is said of other structures, and move to the cursor all that is said of its own. */
  private exact(finals: readonly Expr[], value: Expr, { wand }: Passed): Expr[] {
    const [start] = instancesIn(conjuncts(wand.right));
    const isOfStart = ({ args }: Application): boolean =>
      args.some((arg) => start.args.some((each) => shapeOf(each) === shapeOf(arg)));
    const kept = (expr: Expr): Application[] =>
      allExpressions([expr]).flatMap((each) => (each.kind === "old" ? currentApplications(each.body) : []));
    if (!kept(value).some(isOfStart)) return [...finals];
    const others = kept(value).filter((each) => !isOfStart(each)).length;
    const isExact = (each: Expr): boolean => kept(each).length === others && !kept(each).some(isOfStart);
    return finals.filter(isExact);
  }

  /** The function at the cursor as things stand. Below an open node that leads nowhere yet, there will be one of `rests`. */
  private now(
    declaration: FunctionDeclaration | undefined,
    { cursor, wand }: Passed,
    invariant: Invariant,
    fixed: readonly Variable[],
    rests: readonly Expr[] = [],
  ): Expr[] {
    const { terms } = this;
    const folded = declaration && terms.at(declaration, wand.left, fixed).at(0);
    if (!folded || !cursor.fields) return folded ? [folded] : [];
    const body = folded.kind === "application" ? terms.unfolded(folded) : undefined;
    if (!body) return [];
    const guarded = (value: Expr): Expr =>
      cursor.isGuarded ? conditional(eq(use(cursor.variable), NULL), empty(value.type), value) : value;
    const isGuard = (condition: Expr): boolean => guardsOf(cursor).some((each) => shapeOf(each) === shapeOf(condition));
    const known = invariant.facts.map((each) =>
      each.kind === "binary" && each.operator === "implies" && isGuard(each.left) ? each.right : each,
    );
    const linked = known.reduce(
      (expr, fact) =>
        fact.kind === "binary" && fact.operator === "eq" && fact.left.kind === "field" && fact.right.kind === "variable"
          ? rewrite(expr, (each) => (shapeOf(each) === shapeOf(fact.left) ? fact.right : undefined))
          : expr,
      body,
    );
    const held = instancesIn(invariant.children).flatMap(({ args }) => args.map(shapeOf));
    const dangles = (each: Expr): boolean =>
      each.kind === "application" &&
      each.args.some((arg) => arg.kind === "field" && arg.type.kind === "ref" && !held.includes(shapeOf(arg)));
    if (!currentApplications(linked).some(dangles)) return [guarded(linked)];
    return rests.map((rest) => guarded(rewrite(linked, (each) => (dangles(each) && sameType(each, rest) ? rest : undefined))));
  }
}
