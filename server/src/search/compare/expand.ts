// Puts callees' bodies in the place of calls, and with a bound also copies of a loop's body in the place of the loop.
import type { Block, Call, Statement, While } from "../../core/program";
import { hasLoopOfJumps, statementExpressions } from "../../core/traversal";
import type { Expr } from "../../core/expressions";
import type { Declarations } from "../../engine";
import { withBlocks } from "../blocks";
import { inline, unroll } from "../transform/expand";
import { Inapplicable } from "../transform/rename";
import { branch } from "../transform/statements";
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

  private unroll(loop: While, active: readonly string[], limit: Limit): Block {
    if (this.leaksMatter) throw new Inapplicable("a permission is inhaled, and may be one that a loop has leaked");
    return unroll(loop, this.product.supply, { ...limit, expand: (copy) => this.block(copy, active) });
  }

  private call(call: Call, active: readonly string[]): Statement {
    const callee = this.declarations.method(call.method);
    if (!callee.body || this.leaksMatter || hasLoopOfJumps(callee.body)) return call;
    if (!this.limit && this.declarations.recursive(callee.name, callee.name)) return call;
    if (this.limit && active.filter((each) => each === callee.name).length > this.limit.bound) return this.limit.beyond;
    const { supply, heapless } = this.product;
    const entry = this.product.mark();
    const inlined = inline(call, callee, supply, heapless ? undefined : entry.name);
    // The caller has bounded the arguments already, so only the body is expanded.
    const expanded = inlined.map((each) => withBlocks(each, (body) => this.block(body, [...active, callee.name])));
    return { kind: "block", body: [...entry.statements, ...expanded], span: call.span };
  }
}
