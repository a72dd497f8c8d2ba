// The product: one method that runs both members from the same input, and asserts that they end alike.
import { all, assign, declare, truth, UNPLACED, use, variable } from "../../trees/build";
import type { Expr, Variable } from "../../core/expressions";
import { encoding, uniqueName } from "../../core/origin";
import type { Block, FunctionDeclaration, Method, Program, Statement } from "../../core/program";
import { allExpressions, bodyExpressions, isPure } from "../../core/traversal";
import { Inapplicable, NameSupply, rename, renameBlock, renameVariable, unchanged } from "../transform/rename";
import { assume, label } from "../transform/statements";
import { agreement, factsOf, loosened, sameResources } from "./footprints";
import { sameValue } from "./memories";

export type Subject = Method | FunctionDeclaration;
export type Two<Item> = readonly [Item, Item];

export interface Pair {
  /** The two members, and all that they reach. */
  readonly program: Program;
  readonly members: Two<Subject>;
}

export const PRODUCT = uniqueName("the comparison", 0);
/** The first half of the code of the product's own checks. */
export const MISMATCH = "comparison.failed";

export function both<From, To>([first, second]: Two<From>, change: (item: From, index: number) => To): Two<To> {
  return [change(first, 0), change(second, 1)];
}

export function applicationOf({ name, type, nameSpan }: FunctionDeclaration, args: readonly Expr[]): Expr {
  return { kind: "application", name, args, type, span: nameSpan };
}

/** A function counts as the method that returns its value and changes nothing. */
export function asMethod(member: Subject): Method {
  if (member.kind === "method") return member;
  const { name, nameSpan, span, parameters } = member;
  const result = variable(uniqueName("result", 0), member.type, encoding("result"));
  const body = [assign(result, applicationOf(member, parameters.map(use)))];
  return {
    kind: "method",
    name,
    nameSpan,
    span,
    parameters,
    results: [result],
    requires: member.requires.map(loosened),
    ensures: [],
    decreases: [],
    body,
  };
}

export function claim(assertion: Expr, lead: string): Statement {
  return { kind: "assert", assertion, span: UNPLACED, blame: { error: MISMATCH, lead } };
}

/** One member under the product's names. */
export interface Side {
  readonly method: Method;
  readonly results: readonly Variable[];
  readonly requires: readonly Expr[];
  readonly ensures: readonly Expr[];
  /** The label of the heap from which it starts. */
  readonly start: string;
  readonly body: () => Block;
  readonly call: Statement;
}

export class Product {
  readonly supply = new NameSupply();
  readonly sides: Two<Side>;
  readonly parameters: readonly Variable[];
  /** The label of the empty heap. */
  readonly empty = this.supply.name("empty");
  /** With no heap there is nothing to rewind, and the product is an ordinary method. */
  readonly heapless: boolean;
  /** Fails if no pair of runs gets to the end, where all that the product claims would hold for that reason alone. */
  readonly reached: Statement = { kind: "refute", assertion: truth(false), span: UNPLACED };

  constructor(readonly pair: Pair) {
    const { program, members } = pair;
    this.heapless = program.fields.length + program.predicates.length === 0;
    const renaming = { variable: this.supply.renamer(), label: unchanged };
    this.parameters = members[0].parameters.map((each) => renameVariable(each, renaming));
    this.sides = both(members, (member) => this.side(asMethod(member)));
  }

  /** Keeps the current heap under a new label. */
  mark(): { readonly name: string; readonly statements: Block } {
    const name = this.supply.name("heap");
    return { name, statements: this.heapless ? [] : [label(name)] };
  }

  rewind(name: string): Block {
    return this.heapless ? [] : [label(this.supply.name("heap"), name)];
  }

  /** Runs each block from its own heap, and keeps the two that they leave. */
  runEach(heaps: Two<string>, blocks: Two<Block>): { readonly heaps: Two<string>; readonly statements: Block } {
    const ends = both(heaps, () => this.mark());
    const statements = ends.flatMap((end, index) => [...this.rewind(heaps[index]), ...blocks[index], ...end.statements]);
    return { heaps: both(ends, ({ name }) => name), statements };
  }

  /** The first block, then the second, then the comparison. */
  inTurn(blocks: Two<Block>): Block {
    const { heaps, statements } = this.runEach(
      both(this.sides, ({ start }) => start),
      blocks,
    );
    return [...statements, ...this.finish(heaps)];
  }

  /** The results agree, and so do the locations that either precondition or postcondition names. */
  finish(heaps: Two<string>): Block {
    const [first, second] = this.sides;
    const results = first.results.map((each, index) =>
      claim(sameValue(this.pair.program, each, second.results[index]), "The results might differ"),
    );
    // With no resource in a postcondition, nothing accounts for a location that has been folded away or given up.
    const kept = this.sides.every(({ ensures }) => ensures.every(isPure)) ? "required" : "alike";
    const locations = this.sides.flatMap(({ requires, ensures, start }, index) => [
      ...ensures.filter((each) => !isPure(each)).map((each) => agreement(each, heaps[index], heaps, "required")),
      ...requires.filter((each) => !isPure(each)).map((each) => agreement(each, start, heaps, kept)),
    ]);
    const writes = this.pair.members.some(({ kind }) => kind === "method");
    if (writes && allExpressions(this.pair.program.predicates.flatMap(bodyExpressions)).some(({ kind }) => kind === "wand"))
      throw new Inapplicable("a predicate holds a magic wand, and wands cannot be compared");
    return [this.reached, ...results, ...(writes ? locations.map((each) => claim(each, "The final heaps might differ")) : [])];
  }

  /** The program with the product in it. */
  program(rest: Block, base = this.pair.program, infersInvariants?: true): Program {
    return { ...base, methods: [...base.methods, { ...this.method(rest), infersInvariants }] };
  }

  /** `rest` goes on from where both preconditions hold. */
  method(rest: Block): Method {
    const { parameters, sides } = this;
    const body = [...this.begin(), ...sides.flatMap(({ results }) => results.map((each) => declare(each))), ...rest];
    const { sequencesAreArrays } = sides[0].method;
    const contract = { requires: [], ensures: [], decreases: [] };
    return {
      kind: "method",
      name: PRODUCT,
      span: UNPLACED,
      nameSpan: UNPLACED,
      parameters,
      results: [],
      ...contract,
      body,
      sequencesAreArrays,
    };
  }

  /** Each side holds what its own precondition names, and what both hold has one value. */
  private begin(): Block {
    const inhale = ({ requires, start }: Side): Block => [
      ...requires.map((assertion): Statement => ({ kind: "inhale", assertion, span: assertion.span })),
      ...(this.heapless ? [] : [label(start)]),
    ];
    if (this.heapless) return this.sides.flatMap(inhale);
    const names = this.parameters.map(({ name }) => name);
    const [first, second] = this.sides;
    for (const [owner, guest, member] of [
      [first, second, this.pair.members[1]],
      [second, first, this.pair.members[0]],
    ] as const) {
      // A function reads the same from any positive amount.
      if (sameResources(member.kind === "function" ? owner.requires.map(loosened) : owner.requires, guest.requires, names))
        return [label(this.empty), ...inhale(owner), ...guest.requires.map((each) => assume(factsOf(each))), label(guest.start)];
    }
    const shared = agreement(all(first.requires), first.start, [first.start, second.start], "shared");
    return [label(this.empty), ...inhale(first), ...this.rewind(this.empty), ...inhale(second), assume(shared)];
  }

  private side(method: Method): Side {
    const start = this.supply.name("start");
    const shared = method.parameters.map(({ name }, index) => [name, this.parameters[index].name] as const);
    const renaming = {
      variable: this.supply.renamer(shared),
      label: this.supply.renamer(),
      start: this.heapless ? undefined : start,
    };
    const results = method.results.map((each) => renameVariable(each, renaming));
    const [requires, ensures] = [method.requires, method.ensures].map((clauses) => clauses.map((each) => rename(each, renaming)));
    const call: Statement = {
      kind: "call",
      method: method.name,
      args: this.parameters.map(use),
      targets: results.map(use),
      span: method.nameSpan,
    };
    return {
      method,
      results,
      requires,
      ensures,
      start,
      call,
      body: () => (method.body ? renameBlock(method.body, renaming) : [call]),
    };
  }
}
