// The state of a scan: a reading of one declaration that accepts any tokens, and notes the names among them.
//
// The parser gives up on a declaration that has an error, and the one being typed nearly always has. The scan builds no tree. It
// needs only to tell where each expression and block ends, and it takes what is missing as left out.
import type { Span } from "../../../core/span";
import type { Entity, Extent, SymbolKind } from "../../../frontend/editing";
import { TokenCursor } from "../../../frontend/token-cursor";
import { prose, type Token } from "../../../frontend/tokens";

export interface TypeShape {
  readonly name: string;
  readonly args: readonly TypeShape[];
}

/** An entity, whose parts are filled in as the scan reaches them. */
export interface Draft extends Entity {
  span: Span;
  signature: string;
  parameters?: string[];
  contract?: string[];
  scope?: Extent;
  readonly container?: Draft;
  /** Of its value, or of its result. */
  type?: TypeShape;
  /** It is the variable of a quantifier or `let`. */
  isBound?: boolean;
  /** What a `let` gives it. */
  value?: Operand;
  /** For a macro, whether its body is a block. */
  isStatement?: boolean;
  /** A macro's parameters. */
  formals?: Draft[];
  /** For such a parameter, what the macro declares with the name that is passed for it. */
  binds?: SymbolKind;
}

/** Enough of an expression to find its type: that of a name, under some subscripts. */
export interface Operand {
  readonly source: Mention | Draft;
  readonly subscripts: number;
}

/** The use of a name. A `member` follows a dot, or is listed by `new` or `without`. */
export interface Mention {
  readonly name: string;
  readonly span: Span;
  readonly role: "value" | "type" | "label" | "member";
  /** The innermost declaration that it is written in. */
  readonly owner?: Draft;
  readonly receiver?: Operand;
  /** Set if the name is a whole argument. */
  argumentOf?: OpenCall;
  /** If it is called, where the arguments end. */
  callEnd?: number;
}

export interface OpenCall {
  readonly callee: Mention;
  readonly argument: number;
}

/** These may be left out, so what follows them may come as well. */
const OPTIONAL = ["operator", "returns", "contract", "loopClause", "else", "derives"] as const;

export type Expectation =
  | (typeof OPTIONAL)[number]
  | "declaration"
  | "domainMember"
  | "statement"
  | "expression"
  | "predicate"
  | "member"
  | "field"
  | "type"
  | "label"
  | "newName"
  | "brace";

/** What the scan was in the middle of when the tokens ran out. */
export interface Ending {
  readonly expected: Expectation[];
  owner?: Draft;
  receiver?: Operand;
  call?: OpenCall;
}

export class Scanner extends TokenCursor {
  readonly entities: Draft[] = [];
  readonly mentions: Mention[] = [];
  readonly ending: Ending = { expected: [] };
  owner?: Draft;
  private settled = false;

  takeName(expectation: Expectation): Token | undefined {
    this.expect(expectation);
    return this.peek()?.kind === "name" ? this.tokens[this.position++] : undefined;
  }

  /** Notes what could come next, if nothing does. */
  expect(expectation: Expectation, receiver?: Operand): void {
    if (!this.done || this.settled) return;
    this.ending.expected.push(expectation);
    this.ending.owner ??= this.owner;
    this.ending.receiver = receiver;
    this.settled = !OPTIONAL.some((each) => each === expectation);
  }

  /** `first` is the first token of the declaration. */
  declare(name: Token, kind: SymbolKind, signature: string, first = name): Draft {
    const { file, owner } = this;
    const entity: Draft = {
      name: name.text,
      kind,
      nameSpan: { file, start: name.start, end: name.end },
      span: this.spanFrom(first.start),
      signature,
      comment: first.above && prose(this.source.slice(first.above.start, first.above.end)),
      container: owner,
    };
    // A macro that declares one of its parameters declares the name that is passed for it.
    const formal = owner?.formals?.find((each) => each.name === name.text);
    if (formal) {
      formal.binds = kind;
      this.mention(name, "value");
    } else this.entities.push(entity);
    return entity;
  }

  mention({ text, start, end }: Token, role: Mention["role"], receiver?: Operand): Mention {
    const mention = { name: text, span: { file: this.file, start, end }, role, owner: this.owner, receiver };
    this.mentions.push(mention);
    return mention;
  }

  takeMention(role: Mention["role"], expectation: Expectation): void {
    const name = this.takeName(expectation);
    if (name) this.mention(name, role);
  }

  /** The rest of the entity's declaration. */
  inside(entity: Draft | undefined, read: () => void): void {
    const outer = this.owner;
    this.owner = entity ?? outer;
    read();
    this.owner = outer;
    if (!entity) return;
    entity.span = this.spanFrom(entity.span.start);
    this.regions.push({ kind: "code", ...entity.span });
  }

  /** The scope of each of the variables ends before the next token. */
  closeScopes(variables: readonly Draft[]): void {
    for (const each of variables) each.scope = { start: each.nameSpan.start, end: this.offset };
  }
}
