// Finds places in a method's body, and changes the body there.
import type { Variable } from "../core/expressions";
import type { Block, Member, Method, Statement } from "../core/program";
import type { BlockPart } from "../results/repair";
import { NOWHERE, outermost, type Span } from "../core/span";

/** Between two statements of a block. With no owner, the block is the method's body. */
export interface BlockPosition {
  readonly owner?: Statement;
  readonly part: BlockPart;
  readonly index: number;
}

export function newSpan(): Span {
  return { file: NOWHERE, start: 0, end: 0 };
}

export function isNew({ span }: { readonly span: Span }): boolean {
  return span.file === NOWHERE;
}

export function blocksOf(statement: Statement): (readonly [BlockPart, Block])[] {
  if (statement.kind === "if")
    return [
      ["then", statement.then],
      ["otherwise", statement.otherwise],
    ];
  if (statement.kind === "package") return [["script", statement.script]];
  return statement.kind === "while" || statement.kind === "block" || statement.kind === "isolated" || statement.kind === "cut"
    ? [["body", statement.body]]
    : [];
}

/** Puts other statements, or none, for those that hold no block. */
export function replaceLeaves(block: Block, replacement: (statement: Statement) => Block): Block {
  return block.flatMap((each) =>
    blocksOf(each).length > 0 ? [withBlocks(each, (inner) => replaceLeaves(inner, replacement))] : replacement(each),
  );
}

/** Rebuilds the body from the inside out. `change` is given each block with its owner as it was. */
function mapBlocks(
  member: Member,
  change: (block: Block, owner: Statement | undefined, part: BlockPart, former: Block) => Block,
): Member {
  const visit = (block: Block, owner: Statement | undefined, part: BlockPart): Block =>
    change(
      block.map((statement) =>
        blocksOf(statement).reduce(
          (rebuilt, [name, inner]) => ({ ...rebuilt, [name]: visit(inner, statement, name) }),
          statement,
        ),
      ),
      owner,
      part,
      block,
    );
  return member.kind === "method" && member.body ? { ...member, body: visit(member.body, undefined, "body") } : member;
}

export function insertAt(member: Member, position: BlockPosition, statement: Statement): Member {
  return mapBlocks(member, (block, owner, part) =>
    owner === position.owner && part === position.part ? block.toSpliced(position.index, 0, statement) : block,
  );
}

/** Puts other statements, or none, for some. The replacement is given the statement with its blocks already rebuilt. */
export function replaceStatements(
  member: Member,
  replacement: (original: Statement, rebuilt: Statement) => Block | undefined,
): Member {
  return mapBlocks(member, (block, _owner, _part, former) =>
    block.flatMap((each, index) => replacement(former[index], each) ?? [each]),
  );
}

export class BlockIndex {
  private readonly positions = new Map<Statement, BlockPosition>();

  constructor(private readonly method: Method) {
    const visit = (block: Block, owner: Statement | undefined, part: BlockPart): void => {
      for (const [index, statement] of block.entries()) {
        this.positions.set(statement, { owner, part, index });
        for (const [name, inner] of blocksOf(statement)) visit(inner, statement, name);
      }
    };
    visit(method.body ?? [], undefined, "body");
  }

  block({ owner, part }: Pick<BlockPosition, "owner" | "part">): Block {
    return (owner ? blocksOf(owner).find(([name]) => name === part)?.[1] : this.method.body) ?? [];
  }

  /** Where it stands, whether or not text can be put there. */
  of(statement: Statement): BlockPosition | undefined {
    return this.positions.get(statement);
  }

  before(statement: Statement): BlockPosition | undefined {
    return this.writable(this.positions.get(statement), -1);
  }

  after(statement: Statement): BlockPosition | undefined {
    const position = this.positions.get(statement);
    return this.writable(position && { ...position, index: position.index + 1 }, 1);
  }

  start(owner: Statement | undefined, part: BlockPart): BlockPosition | undefined {
    return this.writable({ owner, part, index: 0 }, -1);
  }

  end(owner: Statement | undefined, part: BlockPart): BlockPosition | undefined {
    return this.writable({ owner, part, index: this.block({ owner, part }).length }, 1);
  }

  /** The variables that may be named at a position. */
  scope(position: BlockPosition): Variable[] {
    const above = position.owner && this.positions.get(position.owner);
    const own = this.block(position)
      .slice(0, position.index)
      .flatMap((each) => (each.kind === "declare" && !each.span.use ? [each.variable] : []));
    return [...(above ? this.scope(above) : [...this.method.parameters, ...this.method.results]), ...own];
  }

  /** The nearest position at which text can be put: not inside a macro's expansion, nor between statements that are written as one. */
  private writable(position: BlockPosition | undefined, direction: -1 | 1): BlockPosition | undefined {
    if (!position) return undefined;
    const { owner } = position;
    const block = this.block(position);
    // An `else` that holds only an `if` may be written with no braces.
    const bare = position.part === "otherwise" && block.length === 1 && block[0].kind === "if" && !isNew(block[0]);
    // The steps of a cut have no braces around them either.
    // Nor has the block that holds a `for` loop together with its start.
    const isLoop = owner?.kind === "block" && block.some(({ kind, span }) => kind === "while" && span.start === owner.span.start);
    if (owner && (owner.span.use !== undefined || bare || isLoop || owner.kind === "cut"))
      return direction < 0 ? this.before(owner) : this.after(owner);
    const joined = (index: number): boolean => {
      const [a, b] = [block[index - 1], block[index]].map(({ span }) => outermost(span));
      return a.file !== NOWHERE && a.file === b.file && b.start < a.end && a.start < b.end;
    };
    let { index } = position;
    while (index > 0 && index < block.length && joined(index)) index += direction;
    return { ...position, index };
  }
}

/** Puts what `change` gives in the place of each block that is directly inside the statement. */
export function withBlocks(statement: Statement, change: (block: Block) => Block): Statement {
  switch (statement.kind) {
    case "block":
    case "isolated":
    case "cut":
    case "while":
      return { ...statement, body: change(statement.body) };
    case "if":
      return { ...statement, then: change(statement.then), otherwise: change(statement.otherwise) };
    case "package":
      return { ...statement, script: change(statement.script) };
    default:
      return statement;
  }
}
