// Which blocks some statements can write to, as far as their text shows. It stands in for an `assigns` that is not written, and the
// claim that is made of it is checked, so it must be one that follows from those of the loops and calls inside.
//
//   while (n--) { *p++ = 0; q->count++; node->mark = 1; node = node->next; }      the block that p started in, q->count, and any mark
import { append } from "../../core/maps";
import { binary, old, unchecked, use } from "../build";
import { allExpressions, allStatements, boundBy, declaredBy, ownExpressions, targetsOf } from "../traversal";
import type { Block, Expr, Statement, Variable, VariableUse } from "../tree";
import { INT } from "../types";
import type { Conduct } from "./context";
import { blockOf, every, operandsOf, operation, outermostBlock, rootOf, some } from "./terms";

/** The blocks that meet all that is given. */
export interface Part {
  readonly block?: Expr;
  /** They have the root of this one. */
  readonly inside?: Expr;
  readonly tag?: Expr;
}

export function isInParts(parts: readonly Part[], candidate: Expr): Expr {
  const tests = ({ block, inside, tag }: Part) => [
    ...(block ? [binary("eq", candidate, block)] : []),
    ...(inside ? [binary("eq", rootOf(candidate), rootOf(inside))] : []),
    ...(tag ? [binary("eq", operation("tag", INT, candidate), tag)] : []),
  ];
  return some(
    candidate.span,
    parts.map((each) => every(candidate.span, tests(each))),
  );
}

const joined = (lists: readonly (readonly Part[] | undefined)[]): Part[] | undefined =>
  lists.includes(undefined) ? undefined : lists.flatMap((each) => each ?? []);

export class Footprint {
  /** The variables from outside that the statements assign. */
  readonly changed: readonly VariableUse[];
  readonly conduct: Pick<Conduct, "allocates" | "frees">;
  private readonly declared: ReadonlySet<string>;
  private readonly writers = new Map<string, Statement[]>();
  /** The innermost loop among the statements. */
  private readonly loops = new Map<Statement, Statement>();

  constructor(
    /** With all those inside them. */
    statements: Block,
    /** The moment before them. */
    readonly label: string,
    private readonly conducts: ReadonlyMap<Statement, Partial<Conduct>>,
    private readonly jumpsBack: boolean,
  ) {
    const bound = allExpressions(statements.flatMap(ownExpressions)).flatMap(boundBy);
    this.declared = new Set([...statements.flatMap(declaredBy), ...bound].map(({ name }) => name));
    const targets = statements.flatMap(targetsOf).filter(({ name }) => !this.declared.has(name));
    this.changed = [...new Map(targets.map((each) => [each.name, each])).values()];
    for (const each of statements) {
      for (const { name } of [...declaredBy(each), ...targetsOf(each)]) append(this.writers, name, each);
      for (const inner of each.kind === "loop" ? allStatements(each.body) : []) this.loops.set(inner, each);
    }
    const does = (what: keyof Conduct) => statements.some((each) => conducts.get(each)?.[what]);
    this.conduct = { allocates: does("allocates"), frees: does("frees") };
  }

  /** Undefined if it could be any block. Those that the statements allocate are left out. */
  of(memory: Variable): Part[] | undefined {
    const writers = (this.writers.get(memory.name) ?? []).filter(({ kind }) => kind !== "declare");
    const parts = writers.flatMap((each) => {
      if (each.kind === "invoke" && this.conducts.get(each)?.strays) return [undefined];
      if (each.kind === "invoke")
        return each.args.filter(({ type }) => type.kind === "pointer").map((pointer) => this.around(blockOf(unchecked(pointer))));
      const changes = allExpressions(ownExpressions(each))
        .filter((expr) => expr.kind === "memory")
        .filter(({ type }) => type.kind === "memory");
      return changes.map(({ operation: name, args }) => (name === "store" ? this.resolve(args[1]) : this.around(args[1])));
    });
    return joined(parts);
  }

  /** Whether a pointer from outside is only ever moved within its block. */
  staysInBlock({ name }: Variable): boolean {
    return (this.writers.get(name) ?? []).every((each) => this.keepsBlock(each, name));
  }

  private keepsBlock(writer: Statement, name: string): boolean {
    const pointer = writer.kind === "assign" ? operandsOf(blockOf(unchecked(writer.value)), "block")?.[0] : undefined;
    return pointer?.kind === "variable" && pointer.name === name;
  }

  private isSteady(term: Expr): boolean {
    return allExpressions([term]).every((each) => {
      if (each.kind === "variable") return !this.writers.has(each.name) && !this.declared.has(each.name);
      return (
        ["memory", "integer", "boolean"].includes(each.kind) ||
        (each.kind === "binary" && !each.type.bounds && ["add", "sub"].includes(each.operator))
      );
    });
  }

  private around(block: Expr, seen?: readonly string[]): Part[] | undefined {
    const parts = this.resolve(outermostBlock(block), seen)?.map((each) => ({ inside: each.block ?? each.inside }));
    return parts?.every(({ inside }) => inside) ? parts : undefined;
  }

  private resolve(block: Expr, seen: readonly string[] = []): Part[] | undefined {
    if (operandsOf(block, "nowhere")) return [];
    if (this.isSteady(block)) return [{ block }];
    const tag = operandsOf(block, "member")?.[2];
    if (tag) return this.around(block, seen)?.map((each) => ({ ...each, tag })) ?? [{ tag }];
    if (block.kind === "variable") return this.isAllocatedHere(block.name) ? [] : undefined;
    const pointer = operandsOf(block, "block")?.[0];
    if (pointer?.kind !== "variable" || seen.includes(pointer.name)) return undefined;
    if (!this.declared.has(pointer.name))
      return this.staysInBlock(pointer) ? [{ block: blockOf(old(use(pointer), this.label)) }] : undefined;
    const writers = this.writers.get(pointer.name) ?? [];
    const home = writers.find(({ kind }) => kind === "declare");
    const sources = writers
      .filter((each) => !this.keepsBlock(each, pointer.name))
      .map((each) => {
        const isCarried = each !== home && (this.jumpsBack || !home || this.loops.get(each) !== this.loops.get(home));
        if (isCarried || (each.kind !== "assign" && each.kind !== "declare")) return undefined;
        return each.value ? this.resolve(blockOf(unchecked(each.value)), [...seen, pointer.name]) : [];
      });
    return home && joined(sources);
  }

  private isAllocatedHere(name: string): boolean {
    const values = (this.writers.get(name) ?? []).flatMap((each) => (each.kind === "assign" ? each.value : []));
    return (
      values.length > 0 &&
      values.every((each) => operandsOf(each, "nowhere") ?? operandsOf(operandsOf(each, "object")?.[0] ?? each, "fresh"))
    );
  }
}
