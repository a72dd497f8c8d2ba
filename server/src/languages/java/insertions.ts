// Writes a repair into a Java file. All that it adds stands in annotations, but for braces, so the file compiles to the same program.
import type { Expr } from "../../core/expressions";
import type { Block, Statement } from "../../core/program";
import type { Span } from "../../core/span";
import type { Draft, Entity, Extent, Writing } from "../../frontend/editing";
import { Page } from "../../frontend/insertions/page";
import {
  type Addition,
  addition,
  type Clause,
  measureSite,
  Rank,
  type Site,
  unfoldings,
  writeRepair,
} from "../../frontend/insertions/writer";
import { type Concrete, pathTo } from "../../frontend/parsing/concrete";
import type { Insertion, Repair } from "../../results/repair";
import { EARLIER } from "../../vercors/insertions";
import { CommentWriter } from "../../vercors/insertions/comments";
import { PvlWording } from "../../vercors/insertions/wording";
import { javaPrinter } from "../../vercors/printer";
import { field, type JavaNode } from "./syntax/parse";
import { type Grammars, readUnit, ROUTINES } from "./syntax/read-declarations";
import { LOOPS } from "./syntax/read-statements";

const BLOCKS = ["block", "constructor_body", "then"];
const holds = (outer: Extent, offset: number): boolean => outer.start <= offset && offset < outer.end;
const descendants = (node: JavaNode): JavaNode[] => [node, ...node.children.flatMap(descendants)];

/** Where statements go: before the code at an offset, or at the end of a block. A statement with no braces gets some. */
type Place = { readonly kind: "before" | "end" | "beforeBare" | "afterBare" | "else" | "then"; readonly node: Extent };

export function writeJava(grammars: Grammars, { file, text }: Draft, repair: Repair): Writing | undefined {
  const { trees, annotations } = readUnit(grammars, file, text);
  if (!trees || repair.insertions.some((each) => (each.kind === "unfolding" ? each.around : each.owner).file !== file))
    return undefined;
  const writer = new JavaWriter(new Page(text), file, trees.code, trees.annotations, annotations);
  return writeRepair(repair, {
    statements: (insertion) => writer.statementSites(insertion),
    clause: (clause) => writer.clauseSites(clause),
    measure(measure) {
      const [at, wording] = [writer.endOfContract(measure.owner), writer.wording(measure.owner)];
      const tuple = measure.measure.map((each) => wording.expression(each)).join(", ");
      return at === undefined ? [] : [measureSite(measure, tuple, (clause) => [writer.before(at, [`${clause};`])])];
    },
    unfolding: ({ around }) => [
      {
        key: `${around.start} ${around.end}`,
        order: text.length - around.end + 1,
        write: (all) => writer.unfolding(around, all),
      },
    ],
  });
}

class JavaWriter extends CommentWriter {
  private readonly nodes: readonly JavaNode[];
  private readonly braced = new Set<Extent>();

  constructor(
    page: Page,
    private readonly file: string,
    root: JavaNode,
    /** The contracts, statements and declarations in the annotations. */
    private readonly ghosts: readonly Concrete[],
    comments: readonly Extent[],
  ) {
    super(page, comments);
    this.nodes = descendants(root);
  }

  wording(place: Extent): PvlWording {
    const routine = this.nodes.findLast((each) => ROUTINES.includes(each.type) && holds(each, place.end - 1));
    const locals = (routine ? descendants(routine) : []).flatMap((each): Entity[] => {
      const name = each.type === "formal_parameter" || each.type === "variable_declarator" ? field(each, "name") : undefined;
      const [text, span] = [this.page.text.slice(name?.start, name?.end), { file: this.file, start: each.start, end: each.end }];
      return name ? [{ name: text, kind: "variable", nameSpan: span, span, signature: text, scope: routine }] : [];
    });
    return new PvlWording(this.page.text, locals, place, javaPrinter);
  }

  unfolding(around: Extent, accesses: readonly Expr[]) {
    const wording = this.wording(around);
    const heads = accesses.map((access) => `\\Unfolding ${wording.expression(access)}`);
    if (this.commentAround(around.start)) return unfoldings(around, heads, "\\in", true);
    return {
      additions: [addition(around.start, `/*@ ${heads.map((head) => `${head} \\in`).join(" ")} @*/ `, Rank.opening)],
      phrases: heads,
    };
  }

  clauseSites({ keyword, before, owner }: Clause): Site<Clause>[] {
    const clauses = this.clausesOf(owner);
    const named = before && clauses.find((each) => holds(each, before.start));
    const next =
      named ?? clauses.at(clauses.findLastIndex(({ word }) => (before ? ["given"] : EARLIER[keyword]).includes(word)) + 1);
    const [at, wording] = [next?.start ?? this.endOfContract(owner), this.wording(owner)];
    const write = (added: readonly Clause[]) => {
      const phrases = added.map(
        ({ assertion }) => `${keyword === "invariant" ? "loop_invariant" : keyword} ${wording.expression(assertion)}`,
      );
      return {
        additions: [
          this.before(
            at ?? 0,
            phrases.map((phrase) => `${phrase};`),
          ),
        ],
        phrases,
      };
    };
    return at === undefined ? [] : [{ key: `${at} ${keyword}`, order: keyword === "requires" ? 0 : 1, write }];
  }

  /** Where a clause goes that is to be the last of a loop or a routine. Undefined for one that is not in the text. */
  endOfContract(owner: Span): number | undefined {
    const [ghost, node] = [this.ghostOwner(owner), this.owner(owner, [...LOOPS, ...ROUTINES])];
    if (ghost) return ghost.children.find(({ type }) => type === "contract")?.end ?? ghost.start;
    const [last, body] = [this.clausesOf(owner).at(-1), field(node, "body")];
    if (!node || !last || last.start < node.start) return node && this.withLabels(node).start;
    return body?.start ?? node.end - 1;
  }

  statementSites(insertion: Extract<Insertion, { kind: "statements" }>): Site<Statement>[] {
    const wording = this.wording(insertion.owner);
    return this.placesOf(insertion).map((place) => ({
      key: `${place.kind} ${place.node.start} ${place.node.end}`,
      write: (block) => ({
        additions: block.length > 0 ? this.write(place, block, wording) : [],
        phrases: wording.phrases(block),
      }),
    }));
  }

  /** A member's span starts at its contract. */
  private owner({ start, end }: Extent, types: readonly string[]): JavaNode | undefined {
    return this.nodes.find((each) => types.includes(each.type) && each.end === end && each.start >= start);
  }

  private ghostOwner(owner: Extent): Concrete | undefined {
    const tree = this.commentAround(owner.end - 1) && this.ghosts.find((each) => holds(each, owner.end - 1));
    return (
      tree && pathTo(tree, owner).findLast(({ type }) => ["method", "while", "for", "if", "package", ...BLOCKS].includes(type))
    );
  }

  private withLabels(node: JavaNode): JavaNode {
    const outer = this.nodes.find((each) => each.type === "labeled_statement" && each.children.includes(node));
    return outer ? this.withLabels(outer) : node;
  }

  /** Those above it, and those between its head and its body. */
  private clausesOf(owner: Span): readonly Concrete[] {
    const [ghost, node] = [this.ghostOwner(owner), this.owner(owner, [...LOOPS, ...ROUTINES])];
    if (ghost ?? !node) return ghost?.children.find(({ type }) => type === "contract")?.children ?? [];
    const [{ start }, end] = [this.withLabels(node), field(node, "body")?.start ?? node.end];
    const contracts = this.ghosts.filter(
      (each) => each.type === "contract" && each.end <= end && (each.end > start || this.page.nextCode(each.start) >= start),
    );
    return contracts.sort((a, b) => a.start - b.start).flatMap(({ children }) => children);
  }

  private placesOf({ owner, part, before, after, statements }: Extract<Insertion, { kind: "statements" }>): Place[] {
    const ghost = this.ghostOwner(owner);
    if (ghost) {
      const bodies = BLOCKS.includes(ghost.type)
        ? [ghost]
        : ghost.children.flatMap((each) => (each.type === "branch" ? each.children : each.type === "block" ? each : []));
      const body = bodies.at(part === "otherwise" ? 1 : 0);
      const next = before && body?.children.find((each) => holds(each, before.start));
      return !body
        ? part === "otherwise"
          ? [{ kind: "else", node: ghost }]
          : []
        : BLOCKS.includes(body.type)
          ? [next ? { kind: "before", node: next } : { kind: "end", node: body }]
          : [];
    }
    const exitAt = (node: JavaNode) => this.atReturn(node, statements);
    const exit = after && this.nodes.find((each) => each.type === "return_statement" && holds(each, after.start));
    if (exit) return [exitAt(exit)];
    const types =
      part === "body"
        ? [...ROUTINES, ...LOOPS, "block", "synchronized_statement", "try_statement", "switch_expression"]
        : ["if_statement"];
    const node = this.owner(owner, types);
    const body =
      node?.type === "block" ? node : field(node, part === "body" ? "body" : part === "then" ? "consequence" : "alternative");
    if (!node || !body) return node && part === "otherwise" ? [{ kind: "else", node }] : [];
    const inner = before && before.start !== body.end - 1 ? this.placeBefore(node, before.start) : undefined;
    if (inner) return [inner];
    const isLeft = ROUTINES.includes(node.type) || node.type === "synchronized_statement";
    const returns = isLeft ? descendants(body).filter(({ type }) => type === "return_statement") : [];
    const falls = !["return_statement", "throw_statement"].includes(body.children.at(-1)?.type ?? "") || !isLeft;
    return [
      ...returns.map(exitAt),
      ...(falls ? [{ kind: BLOCKS.includes(body.type) ? "end" : "afterBare", node: body } as const] : []),
    ];
  }

  /** Before the innermost statement at the offset. Undefined if that is in the head of the owner, as the step of a `for` is. */
  private placeBefore(owner: JavaNode, offset: number): Place | undefined {
    const ghost = this.ghosts.find((each) => holds(each, offset));
    const path = pathTo(owner, { start: offset, end: offset + 1 });
    for (let i = path.length - 1; i > 0 && (!ghost || ghost.type === "contract"); i--) {
      const [parent, node] = [path[i - 1], path[i]];
      const isBranch = this.nodes.some(
        (each) => each === node && ["body", "consequence", "alternative"].includes(each.field ?? ""),
      );
      if (BLOCKS.includes(parent.type) || parent.type === "switch_block_statement_group")
        return { kind: "before", node: this.withContract(node) };
      if (isBranch && node.type.endsWith("statement")) return { kind: "beforeBare", node };
    }
    return ghost && ghost.type !== "contract" ? { kind: "before", node: ghost } : undefined;
  }

  private withContract(node: Extent): Extent {
    const contract = this.ghosts.find(
      (each) => each.type === "contract" && each.end <= node.start && this.page.nextCode(each.start) === node.start,
    );
    return { start: contract?.start ?? node.start, end: node.end };
  }

  /** Before it if its value is plain, and else between the value and the return. */
  private atReturn(node: JavaNode, statements: Block): Place {
    const value = node.children.at(0);
    const then = this.ghosts.find((each) => each.type === "then" && holds(node, each.start));
    if (then) return { kind: "end", node: then };
    const { page } = this;
    const name = page.text.slice(value?.start, value?.end);
    const isField = this.nodes.some(
      (each) =>
        each.type === "field_declaration" &&
        new RegExp(String.raw`\b${name.replace(/\W/g, "")}\b`).test(page.code.slice(each.start, each.end)),
    );
    const isPlain =
      !value ||
      (value.children.length === 0 &&
        !(value.type === "identifier" && isField) &&
        !this.wording(node).oneLine(statements).includes("\\result"));
    const parent = this.nodes.find((each) => each.children.includes(node));
    if (value && !isPlain) return { kind: "then", node };
    return {
      kind: parent && (BLOCKS.includes(parent.type) || parent.type === "switch_block_statement_group") ? "before" : "beforeBare",
      node,
    };
  }

  private write({ kind, node }: Place, block: Block, wording: PvlWording): Addition[] {
    const { page } = this;
    const [lines, inline] = [wording.lines(block, page.step, true), wording.oneLine(block)];
    switch (kind) {
      case "before":
        return [this.before(node.start, lines)];
      case "end": {
        const brace = node.end - 1;
        if (page.text.slice(page.lineStart(brace), brace).trim() !== "") return [this.before(brace, lines)];
        const own = this.commentAround(brace) ? lines : lines.map((line) => `//@ ${line}`);
        return [addition(page.lineStart(brace), page.above(brace, page.margin(brace) + page.step, own))];
      }
      case "then":
        return [addition(node.end - 1, ` ${this.marked(`then { ${inline} }`, node.end - 1)}`, Rank.block)];
      case "else":
        return [addition(node.end, ` else { ${this.marked(inline, node.end - 1)} }`, Rank.block)];
      case "beforeBare":
        return [addition(node.start, `${this.marked(inline, node.start)} `), ...this.braces(node)];
      case "afterBare":
        return [addition(node.end, ` ${this.marked(inline, node.end - 1)}`, Rank.closing), ...this.braces(node)];
    }
  }

  /** One pair, though the statement may gain others at both sides. */
  private braces(node: Extent): Addition[] {
    if (this.braced.has(node)) return [];
    this.braced.add(node);
    return [addition(node.start, "{ ", Rank.block), addition(node.end, " }", Rank.brace)];
  }
}
