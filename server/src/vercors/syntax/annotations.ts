// Specifications in a program's comments. Those between two pieces of code are read as one text, by PVL's grammar. A few words of PVL around
// that text make it a whole file, and stand in for the method or the loop that a contract at its end belongs to.
import type { Diagnostic } from "../../core/diagnostics";
import type { Extent } from "../../frontend/editing";
import { type Concrete, treeCopier } from "../../frontend/parsing/concrete";
import type { Grammar } from "../../frontend/parsing/grammar";
import { Abandoned, staticError } from "../../frontend/problems";
import { firstIndex } from "../../frontend/tokens";
import { describe } from "./errors";
import { readDeclaration } from "./read-declarations";
import { all, ExpressionReader, one } from "./read-expressions";
import { readAll, readBlock, readContract } from "./read-statements";
import { LEAVES } from "./tokens";
import type { Arguments, Contract, Declaration, Expression, Statement, TypeSyntax } from "./tree";
import { INT, type Type } from "../../ir/types";
import { JAVA_SPECIFICATION } from "../../protocol";

/** `//@Override` is code that was commented out, and `//@formatter:off` is for another tool. With a space before the `@`, a keyword must follow. */
export function isAnnotation(comment: string): boolean {
  return /^\/[/*]@(?![A-Z]|formatter:)/.test(comment) || comment.search(JAVA_SPECIFICATION) === 0;
}

export const NO_CLAUSES: Contract = { spans: [], clauses: [], given: [], yields: [], decreases: [] };

export function joined(a: Contract, b: Contract): Contract {
  const both = <Key extends keyof Contract>(key: Key) => [a, b].flatMap((each): Contract[Key][number][] => [...each[key]]);
  return {
    spans: both("spans"),
    clauses: both("clauses"),
    given: both("given"),
    yields: both("yields"),
    decreases: both("decreases"),
  };
}

const blank = (text: string): string => text.replace(/[^\r\n]/g, " ");

/** The text of a comment with spaces in place of its marks, and with PVL's spelling of `x->p()`. */
export function unmarked(comment: string): string {
  const inner = comment.startsWith("//") ? comment : comment.replace(/@*\*\/$/, (end) => `${blank(end.slice(1))}\n`);
  return inner
    .replace(/^\/[/*]\s*@+|(?<=[\r\n][ \t]*)@+|\bghost(?=\s+(?:requires|ensures|context\w*|given|yields|decreases)\b)/g, blank)
    .replace(/"(?:[^"\\\r\n]|\\.)*"|(?<=\S)->(?=`?\w+`?\s*\()/g, (found) => (found === "->" ? "?." : found));
}

/** In an annotation an integer is mathematical, unless it is an element of an array or the type of a cast. */
class AnnotationReader extends ExpressionReader {
  constructor(
    private readonly integers: ReadonlyMap<string, Type>,
    ...place: ConstructorParameters<typeof ExpressionReader>
  ) {
    super(...place);
  }

  override type(node: Concrete, isStored = false): TypeSyntax {
    const type = super.type(node, isStored);
    const machine = this.integers.get(type.name);
    return machine ? { ...type, meant: isStored ? machine : INT } : type;
  }
}

export class Annotations {
  readonly diagnostics: Diagnostic[] = [];
  /** The contracts and statements that have been read, with offsets in the file. A repair is placed among them. */
  readonly trees: Concrete[] = [];
  private readonly unread: Set<Extent>;

  constructor(
    private readonly grammar: Grammar,
    private readonly file: string,
    private readonly text: string,
    /** In the order of the text. */
    private readonly comments: readonly Extent[],
    /** The program's types of integers, by their names. */
    private readonly integers: ReadonlyMap<string, Type>,
  ) {
    this.unread = new Set(comments);
  }

  /** Ghost declarations, and then the contract and the modifiers of the declaration that follows. */
  declarations(gap: Extent): { ghosts: Declaration[]; contract: Contract; modifiers: string[] } {
    const found = this.parse(this.take(gap), "", "void m();");
    if (!found) return { ghosts: [], contract: NO_CLAUSES, modifiers: [] };
    const { read, root } = found;
    const [others, last] = [root.children.slice(0, -1), root.children[root.children.length - 1]];
    const ghosts = others.flatMap((each) => readDeclaration(read, each));
    const heading = { contract: readContract(read, last), modifiers: all(last, "modifier").map(({ word }) => word) };
    found.finish([...others, ...all(last, "contract")]);
    return { ghosts, ...heading };
  }

  /** Ghost statements, and then the contract of the loop that follows. */
  statements(gap: Extent): { ghosts: Statement[]; contract: Contract } {
    const found = this.parse(this.take(gap), "void m(){", "while(true);}");
    const block = one(found?.root.children[0], "block");
    if (!found || !block) return { ghosts: [], contract: NO_CLAUSES };
    const [others, last] = [block.children.slice(0, -1), block.children[block.children.length - 1]];
    if (last.type !== "while" || found.read.span(last.children[last.children.length - 2]).start < found.extent.end)
      throw this.problem(found.extent, "This annotation ends in the middle of a statement.");
    const result = { ghosts: readAll(found.read, { ...block, children: others }), contract: readContract(found.read, last) };
    found.finish([...others, ...all(last, "contract")]);
    return result;
  }

  /** The `given` and `yields` after a call that ends here. */
  ghostArguments(end: number): Omit<Arguments, "args"> {
    const found = this.parse(this.next(end, /^\s*(given|yields|with)\s*\{/), "int m()=f()", ";");
    const call = found && this.sole(found, "call");
    return found && call ? found.read.arguments(call) : { given: [], yields: [] };
  }

  /** The `then` block after the value of a `return`. */
  then(end: number): Statement | undefined {
    const found = this.parse(this.next(end, /^\s*then\s*\{/), "void m(){return 0 ", ";}");
    const statements = one(found?.root.children[0], "block")?.children ?? [];
    const block = one(statements.at(0), "block");
    if (!found || !block) return undefined;
    if (statements.length > 1) throw this.problem(found.extent, "Only one block can follow `then`.");
    const body = readBlock(found.read, block);
    found.finish([{ ...block, type: "then" }]);
    return body;
  }

  /** An expression that starts here, with the `\unfolding p() \in` before it, if it has one. */
  unfolded(start: number, read: () => Expression): Expression {
    const comment = this.comments.at(firstIndex(this.comments, ({ end }) => end > start) - 1);
    const isNear =
      comment && comment.end <= start && this.unread.has(comment) && this.text.slice(comment.end, start).trim() === "";
    const found = this.parse(isNear ? this.next(comment.start, /^\s*\\[uU]nfolding\b/, 1) : [], "int m()=", "0;");
    if (!found) return read();
    const body = read();
    const around = (outer: Expression): Expression => {
      if (outer.kind === "unfolding") return { ...outer, body: around(outer.body), span: { ...outer.span, end: body.span.end } };
      if (outer.kind !== "integer") throw this.problem(found.extent, "This annotation must end with `\\in`.");
      return body;
    };
    return around(found.read.expression(this.sole(found, "unfolding")));
  }

  /** Throws for the first annotation in the stretch that nothing has read. */
  expectNone(stretch: Extent): void {
    const stray = this.take(stretch).at(0);
    if (stray) throw this.problem(stray, "An annotation cannot stand here.");
  }

  /** Those in the stretch that are still to be read. */
  take({ start, end }: Extent): Extent[] {
    const [from, to] = [start, end].map((offset) => firstIndex(this.comments, (each) => each.start >= offset));
    return this.comments.slice(from, to).filter((each) => this.unread.delete(each));
  }

  problem({ start, end }: Extent, message: string): Abandoned {
    return new Abandoned(staticError("parser.error", { file: this.file, start, end }, message));
  }

  /** The annotations that follow the offset directly, as long as they start in this way. */
  private next(offset: number, start: RegExp, most = Infinity): Extent[] {
    const found: Extent[] = [];
    for (
      let i = firstIndex(this.comments, (each) => each.start >= offset);
      i < this.comments.length && found.length < most;
      i++
    ) {
      const comment = this.comments[i];
      const isNext = this.text.slice(found.at(-1)?.end ?? offset, comment.start).trim() === "";
      if (!isNext || !start.test(unmarked(this.text.slice(comment.start, comment.end))) || !this.unread.delete(comment)) break;
      found.push(comment);
    }
    return found;
  }

  /** The expression that defines the one function of the text. */
  private sole({ root, extent }: { root: Concrete; extent: Extent }, type: string): Concrete {
    const node = one(one(root.children[0], "definition"), type);
    if (!node) throw this.problem(extent, "This annotation has more in it than can stand here.");
    return node;
  }

  private parse(comments: readonly Extent[], before: string, after: string) {
    if (comments.length === 0) return undefined;
    const extent = { start: comments[0].start, end: comments[comments.length - 1].end };
    const parts = comments.map(
      ({ start, end }, i) => blank(this.text.slice(comments[i - 1]?.end ?? start, start)) + unmarked(this.text.slice(start, end)),
    );
    const [source, base] = [`${before}${parts.join("")}\n${after}`, extent.start - before.length];
    const parsed = this.grammar.parse(source);
    try {
      if (parsed.tree.rootNode.hasError) {
        const { start, end, message } = describe(this.grammar, parsed);
        if (base + start < extent.end) throw this.problem({ start: base + start, end: base + end }, message);
        throw this.problem(
          { start: extent.end - 1, end: extent.end },
          message.replace(/but .*/, "but the annotation ends here."),
        );
      }
      const read = new AnnotationReader(this.integers, this.file, source, base);
      const moved = (node: Concrete): Concrete => ({
        ...node,
        start: base + node.start,
        end: base + node.end,
        children: node.children.map(moved),
      });
      const finish = (nodes: readonly Concrete[]) => {
        this.trees.push(...nodes.map(moved));
        this.diagnostics.push(...read.diagnostics.values());
      };
      const root = treeCopier(this.grammar.language, LEAVES)(parsed.tree);
      if (before !== "" && root.children.length > 1) throw this.problem(extent, "This annotation closes more than it opens.");
      return { root, read, extent, finish };
    } finally {
      parsed.tree.delete();
    }
  }
}
