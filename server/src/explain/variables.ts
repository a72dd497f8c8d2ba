// Which of the user's variables names a value, and what bound variables are called.
import { arbitraryIn } from "../core/cuts";
import type { Expr, Variable as Declared } from "../core/expressions";
import { isState } from "../core/memory";
import { isHidden, isNameable, isWritten, spelled } from "../core/origin";
import type { Block, Method, Statement } from "../core/program";
import type { Span } from "../core/span";
import { allStatements, substatements } from "../core/traversal";
import { REF, type Type } from "../core/types";
import type { Term, Variable } from "../logic/term";
import type { StepScope } from "../results/proof";
import type { FinishedRun, Snapshot } from "../engine";
import type { History } from "./history";

/** The member's variables in the order of their declarations. */
export function variablesOf({ member }: Pick<FinishedRun, "member">): Declared[] {
  if (member.kind !== "method") return [...member.parameters];
  const locals = allStatements(member.body ?? []).flatMap((each) =>
    each.kind === "declare" ? [each.variable] : each.kind === "cut" ? arbitraryIn(each.assertion) : [],
  );
  return [...new Map([...member.parameters, ...member.results, ...locals].map((each) => [each.name, each])).values()];
}

/** The user's variables that have another name in core, and are declared in a block around the place. From the outside in. */
function renamedAround({ member }: FinishedRun, place: Span): Declared[] {
  const within = (block: Block): Declared[] => [
    ...block.flatMap((each) => (each.kind === "declare" && each.variable.origin?.kind === "written" ? each.variable : [])),
    ...block.filter(({ span }) => span.start <= place.start && place.start < span.end).flatMap((each) => within(branchAt(each))),
  ];
  const branchAt = (statement: Statement): Block => {
    if (statement.kind !== "if") return substatements(statement);
    return statement.otherwise.some(({ span }) => statement.span.start < span.start && span.start <= place.start)
      ? statement.otherwise
      : statement.then;
  };
  return member.kind === "method" ? within(member.body ?? []) : [];
}

/** With the state that a specification reads. The text of an inlined function is not inside that of its block. */
function inBlocksAround({ parameters, results, body = [] }: Method, place: Span): Declared[] {
  const isAround = ({ span }: { readonly span: Span }) =>
    span.file === place.file && span.start <= place.start && place.start < span.end;
  const holds = (block: Block) =>
    allStatements(block).some((each) => isAround(each) || ("invariants" in each && each.invariants.some(isAround)));
  const within = (block: Block): Declared[] => [
    ...block.flatMap((each) => (each.kind === "declare" ? each.variable : [])),
    ...block
      .flatMap((each) => (each.kind === "if" ? [each.then, each.otherwise] : [substatements(each)]))
      .filter(holds)
      .flatMap(within),
  ];
  const all = [...parameters, ...results, ...within(body)].filter(
    (each) => isWritten(each) || isState(each) || !!(each.origin?.earlier ?? each.origin?.around),
  );
  return [...all.filter(({ origin }) => !origin?.earlier), ...all.filter(({ origin }) => origin?.earlier)];
}

/** At the start, the parameter that keeps a variable's first value is that variable. */
export function spelledAtStart({ name, origin }: Pick<Declared, "name" | "origin">): string {
  return spelled(origin?.earlier ?? { name, origin });
}

export function scopeAt(run: FinishedRun, { store, labels }: Snapshot, place: Span): StepScope {
  const { member } = run;
  const named =
    member.kind === "method" && member.infersInvariants
      ? inBlocksAround(member, place)
      : [...variablesOf(run).filter(isNameable), ...renamedAround(run, place)];
  const written = allStatements(member.kind === "method" ? (member.body ?? []) : []).filter((each) => each.kind === "label");
  return {
    member: member.name,
    place,
    variables: named.filter((each) => store.get(each.name)),
    labels: written.filter((each) => !each.origin && labels.has(each.name)).map(({ name }) => name),
  };
}

/** The variables that their spelling means. */
export function visibleIn({ variables }: StepScope): Declared[] {
  return [...new Map(variables.filter((each) => !isHidden(each) || isState(each)).map((each) => [spelled(each), each])).values()];
}

/** The parameters that the body assigns to. Each has a copy that is declared at the same place, and is itself written in `old`. */
export function copiedIn(scope: StepScope): { readonly parameter: Declared; readonly copy: Declared }[] {
  return visibleIn(scope).flatMap((copy) => {
    const parameter = scope.variables.find((each) => spelled(each) === spelled(copy) && each.span.start === copy.span.start);
    return parameter && parameter !== copy && isNameable(parameter) ? [{ parameter, copy }] : [];
  });
}

export function typeOf({ vocabulary }: FinishedRun, { sort }: Term): Type {
  return vocabulary.types.get(sort) ?? REF;
}

export class VariableNames {
  private readonly byValue = new Map<Term, Declared>();
  private readonly bound = new Map<Term, Declared>();

  constructor(
    private readonly run: FinishedRun,
    history: History,
    /** Of two with one value, the first names it. */
    private readonly declared: readonly Declared[],
    /** Those of them that are written in `old`. */
    private readonly former: readonly Declared[],
  ) {
    for (const variable of declared.toReversed()) {
      const value = history.now.state.store.get(variable.name);
      if (value) this.byValue.set(value, variable).set(history.resolve(value), variable);
    }
  }

  variable(term: Term): Expr | undefined {
    const variable = this.bound.get(term) ?? this.byValue.get(term);
    if (!variable) return undefined;
    const node = { type: typeOf(this.run, term), span: this.run.member.nameSpan };
    const body: Expr = { ...variable, ...node, kind: "variable" };
    return this.former.includes(variable) ? { ...node, kind: "old", body } : body;
  }

  isBound(term: Term): boolean {
    return this.bound.has(term);
  }

  /** Gives bound variables names that are free, for as long as the work takes. */
  binding<Result>(variables: readonly Variable[], work: (declared: Declared[]) => Result): Result {
    const declared = variables.map((each) => {
      const type = typeOf(this.run, each);
      const taken = [...[...this.declared, ...variablesOf(this.run)].map(spelled), ...[...this.bound.values()].map(spelled)];
      const letters = type.kind === "int" ? ["i", "j", "k", "m", "n"] : ["x", "y", "r", "u", "v"];
      const name =
        letters.find((letter) => !taken.includes(letter) && !this.run.declarations.has(letter)) ?? `${letters[0]}${taken.length}`;
      const variable = { name, type, span: this.run.member.nameSpan };
      this.bound.set(each, variable);
      return variable;
    });
    try {
      return work(declared);
    } finally {
      for (const each of variables) this.bound.delete(each);
    }
  }
}
