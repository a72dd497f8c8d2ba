// Puts callees' bodies in the place of calls, and with a bound also copies of a loop's body in the place of the loop.
import type { Block, Call, Method, Statement, While } from "../../core/program";
import { allStatements, statementExpressions, withBlocks, hasLoopOfJumps } from "../../core/traversal";
import { use } from "../../core/build";
import type { Expr } from "../../core/expressions";
import type { Declarations } from "../../engine";
import { assign, branch, declare, Inapplicable, rename, renameBlock, renameVariable, unchanged } from "../transform/rename";
import { acquires } from "./effects";
import type { Product } from "./product";

export interface Limit {
  readonly bound: number;
  /** Stands where a run would go past the bound. */
  readonly beyond: Statement;
  /** That the functions in the expression stay within the bound. Nothing if none of them recurses. */
  readonly within: (expr: Expr) => Expr | undefined;
}

export class Expansion {
  /** Inlined and unrolled code keeps the permissions that a call or a loop would leak. */
  private readonly leaksMatter: boolean;

  /** Without a limit, loops stay, and so do the calls of recursive methods. */
  constructor(
    private readonly product: Product,
    private readonly declarations: Declarations,
    private readonly limit?: Limit,
  ) {
    this.leaksMatter = acquires(product.pair.program);
  }

  /** `active` names the methods that are being executed. */
  expand(block: Block, active: readonly string[]): Block {
    if (this.limit && hasLoopOfJumps(block)) throw new Inapplicable("a loop is made of jumps");
    return this.block(block, active);
  }

  private block(block: Block, active: readonly string[]): Block {
    return block.flatMap((statement): Block => {
      this.product.supply.spend();
      switch (statement.kind) {
        case "call":
          return [...this.guards(statement), this.call(statement, active)];
        case "while":
          return this.limit
            ? this.unroll(statement, active, this.limit)
            : [withBlocks(statement, (body) => this.block(body, active))];
        case "if":
        case "block":
          return [...this.guards(statement), withBlocks(statement, (body) => this.block(body, active))];
        case "assign":
        case "write":
          return [...this.guards(statement), statement];
        default:
          return [statement];
      }
    });
  }

  private guards(statement: Statement): Block {
    const { limit } = this;
    if (!limit) return [];
    return statementExpressions(statement).flatMap((expr) => {
      const within = limit.within(expr);
      return within ? [branch(within, [], [limit.beyond])] : [];
    });
  }

  /** while (c) B is if (c) { B; if (c) { B; ... } }. Its invariants play no part. */
  private unroll(loop: While, active: readonly string[], { bound, beyond }: Limit): Block {
    if (this.leaksMatter) throw new Inapplicable("a permission is inhaled, and may be one that a loop has leaked");
    const own = new Set(allStatements(loop.body).flatMap((each) => (each.kind === "label" ? [each.name] : [])));
    let rest: Block = [...this.guards(branch(loop.condition, [])), branch(loop.condition, [beyond])];
    for (let copies = 0; copies < bound; copies++) {
      const fresh = this.product.supply.renamer();
      const copy = renameBlock(loop.body, { variable: unchanged, label: (name) => (own.has(name) ? fresh(name) : name) });
      const body: Statement = { kind: "block", body: this.block(copy, active), span: loop.span };
      rest = [...this.guards(branch(loop.condition, [])), branch(loop.condition, [body, ...rest])];
    }
    return rest;
  }

  private call(call: Call, active: readonly string[]): Statement {
    const callee = this.declarations.method(call.method);
    if (!callee.body || this.leaksMatter || hasLoopOfJumps(callee.body)) return call;
    if (!this.limit && this.declarations.recursive(callee.name, callee.name)) return call;
    if (this.limit && active.filter((each) => each === callee.name).length > this.limit.bound) return this.limit.beyond;
    return { kind: "block", body: this.inline(call, callee, callee.body, [...active, callee.name]), span: call.span };
  }

  private inline({ args, targets, span }: Call, callee: Method, body: Block, active: readonly string[]): Block {
    const { supply, heapless } = this.product;
    const entry = this.product.mark();
    const renaming = { variable: supply.renamer(), label: supply.renamer(), start: heapless ? undefined : entry.name };
    const [parameters, results] = [callee.parameters, callee.results].map((list) =>
      list.map((each) => renameVariable(each, renaming)),
    );
    const blame = { error: "call.precondition", lead: `The precondition of ${callee.name} is not met` };
    return [
      ...[...parameters, ...results].map(declare),
      ...parameters.map((each, index) => assign(each, args[index])),
      ...callee.requires.map((each): Statement => ({ kind: "assert", assertion: rename(each, renaming), span, blame })),
      ...entry.statements,
      { kind: "block", body: this.block(renameBlock(body, renaming), active), span },
      ...targets.map((each, index) => assign(each, use(results[index]))),
    ];
  }
}
