// Runs the loops of two bodies side by side, with an invariant that relates their variables and heaps.
import { all, assign, binary, declare, eq, not, size, sub, truth, UNPLACED, use } from "../../trees/build";
import type { Expr, Variable, VariableUse } from "../../core/expressions";
import type { Block, If, Statement, While } from "../../core/program";
import { allStatements, isPure, targetsOf } from "../../core/traversal";
import { sameType } from "../../core/types";
import { Inapplicable } from "../transform/rename";
import { assume, branch, STOP } from "../transform/statements";
import { agreement, at } from "./footprints";
import { both, claim, type Product, type Two } from "./product";

/** Where a side has come to: a loop, the end of its block, or a jump out of it. */
type Halt = { readonly kind: "loop"; readonly loop: While; readonly rest: Block } | { readonly kind: "end" | "jump" };
type Ending = (heaps: Two<string>, kind: "end" | "jump") => Block;

const OUT_OF_STEP = claim(truth(false), "One of the two might reach a loop, or leave one, without the other");

const changesCourse = (statement: Statement): boolean =>
  allStatements([statement]).some(({ kind }) => kind === "while" || kind === "goto");

/** A front end may also declare a variable again to forget its value. */
const declaredIn = ({ body }: While): Variable[] =>
  allStatements(body).flatMap((each) => (each.kind === "declare" ? [each.variable] : []));

/** The variables that the loop assigns and does not declare. */
function assignedIn(loop: While): VariableUse[] {
  const targets = allStatements(loop.body).flatMap(targetsOf);
  const local = new Set(declaredIn(loop).map(({ name }) => name));
  return [...new Map(targets.filter(({ name }) => !local.has(name)).map((each) => [each.name, each])).values()];
}

function jumpsOut({ body }: While): boolean {
  const statements = allStatements(body);
  return statements.some(
    (jump) => jump.kind === "goto" && !statements.some((each) => each.kind === "label" && each.name === jump.label),
  );
}

/** Such a jump finds no label in the rest of its own branch, and would be taken for one that leaves the loop. */
function jumpsAcross({ then, otherwise }: If): boolean {
  const labels = allStatements(otherwise).flatMap((each) => (each.kind === "label" ? [each.name] : []));
  return allStatements(then).some((each) => each.kind === "goto" && labels.includes(each.label));
}

/** The bodies have no backward jump. */
export class Lockstep {
  /** The relations that `build` has assumed and asserted, of which Houdini is to choose some. */
  readonly candidates: Expr[] = [];

  constructor(private readonly product: Product) {}

  build(bodies: Two<Block>): Block {
    const starts = both(this.product.sides, ({ start }) => start);
    return this.relate(bodies, starts, (heaps, kind) => (kind === "end" ? this.product.finish(heaps) : [OUT_OF_STEP]));
  }

  /** Takes each side to its next halt, where the other must be at one of the same kind. */
  private relate(blocks: Two<Block>, heaps: Two<string>, ending: Ending): Block {
    const { product } = this;
    const advance = (index: number, then: (halt: Halt, heap: string) => Block): Block => [
      ...product.rewind(heaps[index]),
      ...this.walk(blocks[index], (halt) => {
        const { name, statements } = product.mark();
        return [...statements, ...then(halt, name)];
      }),
    ];
    return advance(0, (first, a) =>
      advance(1, (second, b) => {
        if (first.kind === "loop" && second.kind === "loop")
          return this.loops([first.loop, second.loop], [first.rest, second.rest], [a, b], ending);
        return first.kind === second.kind && first.kind !== "loop" ? ending([a, b], first.kind) : [OUT_OF_STEP];
      }),
    );
  }

  /** The branches of an `if` with a loop or a jump in it do not join: each goes on with its own copy of the rest. */
  private walk(block: Block, then: (halt: Halt) => Block): Block {
    const plain: Statement[] = [];
    for (const [index, statement] of block.entries()) {
      this.product.supply.spend();
      if (statement === STOP) return [...plain, STOP];
      const rest = () => block.slice(index + 1);
      if (statement.kind === "while") return [...plain, ...then({ kind: "loop", loop: statement, rest: rest() })];
      if (statement.kind === "goto") return [...plain, ...this.jump(statement.label, rest(), then)];
      if (statement.kind === "block" && changesCourse(statement))
        return [...plain, ...this.walk([...statement.body, ...rest()], then)];
      if (statement.kind === "if" && changesCourse(statement)) {
        if (jumpsAcross(statement)) throw new Inapplicable("a jump leads into a block");
        const [yes, no] = [statement.then, statement.otherwise].map((each) => this.walk([...each, ...rest()], then));
        return [...plain, { ...statement, then: yes, otherwise: no }];
      }
      plain.push(statement);
    }
    return [...plain, ...then({ kind: "end" })];
  }

  private jump(name: string, rest: Block, then: (halt: Halt) => Block): Block {
    const isTarget = (each: Statement) => each.kind === "label" && each.name === name;
    const index = rest.findIndex(isTarget);
    if (index >= 0)
      return this.walk([...rest.slice(0, index).filter(({ kind }) => kind === "declare"), ...rest.slice(index)], then);
    if (allStatements(rest).some(isTarget)) throw new Inapplicable("a jump leads into a block");
    return then({ kind: "jump" });
  }

  /**
   * The usual rule for a loop, on two heaps at once. Each side keeps its own invariants and its own frame. The relation holds on
   * entry; from any two related states the conditions agree, and an iteration of each leads to related states or out of both loops.
   */
  private loops(loops: Two<While>, rests: Two<Block>, heaps: Two<string>, ending: Ending): Block {
    const { product } = this;
    const assigned = both(loops, assignedIn);
    const { saved, guesses } = this.guess(assigned);
    const invariants = (kind: "inhale" | "exhale") =>
      both(loops, (loop): Block => [{ kind, assertion: all(loop.invariants), span: loop.condition.span, blame: INVARIANT }]);
    const sameHeaps = (now: Two<string>) =>
      loops.flatMap((loop, index) =>
        loop.invariants.filter((each) => !isPure(each)).map((each) => agreement(each, now[index], now, "required")),
      );
    const give = (now: Two<string>) => {
      const left = product.runEach(now, invariants("exhale"));
      return {
        ...left,
        statements: [...left.statements, ...sameHeaps(now).map((each) => claim(each, "The heaps in the two loops might differ"))],
      };
    };
    const take = (frames: Two<string>) => {
      const held = product.runEach(frames, invariants("inhale"));
      return {
        ...held,
        statements: [...held.statements, ...[...sameHeaps(held.heaps), ...guesses].map(assume)],
      };
    };
    const tests = (now: Two<string>) =>
      both(loops, ({ condition }, index) => (product.heapless ? condition : at(now[index], condition)));

    const frames = give(heaps);
    const inside = take([product.empty, product.empty]);
    const preserve: Ending = (now, kind) =>
      kind === "jump" ? [] : [...guesses.map((each) => claim(each, "The loops might drift apart")), ...give(now).statements];
    const iteration: Block = [
      ...inside.statements,
      claim(eq(...tests(inside.heaps)), "One loop might end before the other"),
      assume(tests(inside.heaps)[0]),
      ...this.relate(
        both(loops, ({ body }) => body),
        inside.heaps,
        preserve,
      ),
    ];
    const after = take(frames.heaps);
    // An iteration that jumps out is run once more, now with the frame. One that does not has been dealt with above.
    const last = both(loops, (loop, index) => [
      jumpsOut(loop) ? branch(loop.condition, [...loop.body, STOP]) : assume(not(loop.condition)),
      ...rests[index],
    ]);
    return [
      ...saved,
      ...frames.statements,
      ...[...assigned.flat(), ...loops.flatMap(declaredIn)].map((each) => declare(each)),
      { kind: "isolated", body: iteration, span: UNPLACED },
      ...after.statements,
      assume(eq(...tests(after.heaps))),
      ...this.relate(last, after.heaps, ending),
    ];
  }

  /** Each guess holds on entry by its form: it says how variables stand to their values there, which `saved` keeps. */
  private guess(assigned: Two<readonly VariableUse[]>) {
    const entry = new Map<VariableUse, Variable>(
      assigned.flat().map((each) => [each, { ...each, name: this.product.supply.name(each.name) }]),
    );
    const before = (now: VariableUse): Expr => use(entry.get(now) ?? now);
    const related = assigned[0].flatMap((a) =>
      assigned[1]
        .filter((b) => sameType(a.type, b.type))
        .map((b) =>
          a.type.kind === "int"
            ? eq(sub(a, b), sub(before(a), before(b)))
            : binary("implies", eq(before(a), before(b)), eq(a, b)),
        ),
    );
    // These often show that indices stay in range.
    const single = assigned.flat().flatMap((each) => {
      if (each.type.kind === "seq") return [eq(size(each), size(before(each)))];
      return each.type.kind === "int" ? [binary("ge", each, before(each)), binary("le", each, before(each))] : [];
    });
    const guesses = [...related, ...single];
    this.candidates.push(...guesses);
    return {
      saved: [...entry].flatMap(([now, copy]) => [declare(copy), assign(copy, now)]),
      guesses,
    };
  }
}

const INVARIANT = { error: "invariant.failed", lead: "The invariant does not hold, or is not well defined" };
