// The state of a scan: a reading of a file that accepts any tokens, and notes the names among them and what may stand where.
import type { Span } from "../../../core/span";
import type { Entity, Extent, SymbolKind } from "../../../frontend/editing";
import { TokenCursor } from "../../../frontend/token-cursor";
import { prose, type Token } from "../../../frontend/tokens";

/** The name of an array's type is `[]`. */
export interface TypeShape {
  readonly name: string;
  readonly args: readonly TypeShape[];
}

/** An entity, whose parts are filled in as the scan reaches them. */
export interface Declared extends Entity {
  span: Span;
  signature: string;
  parameters?: string[];
  contract?: string[];
  scope?: Extent;
  container?: Declared;
  /** Of its value, or of its result. */
  type?: TypeShape;
}

/** Enough of an expression to find its type: that of a name, or a known one, under some subscripts. */
export interface Operand {
  readonly source: Mention | TypeShape | "result";
  readonly subscripts: number;
}

/** A member of a class or of the file, which gets its entity only after its contract has been read. */
export interface Context {
  readonly type?: Declared;
  member?: Declared;
}

/** The use of a name. A `selection` follows a dot, and a `ghost` is a ghost parameter of the callee that is its receiver. */
export interface Mention {
  readonly name: string;
  readonly span: Span;
  readonly role: "value" | "type" | "label" | "selection" | "ghost";
  readonly context: Context;
  readonly receiver?: Operand;
  /** Set if it is called. */
  argumentCount?: number;
}

export interface OpenCall {
  readonly callee: Mention;
  readonly argument: number;
}

/** What may be written before a token. */
export interface Place {
  readonly kind: Mention["role"] | "declaration" | "statement" | "operator" | "newName";
  readonly context: Context;
  readonly receiver?: Operand;
  readonly call?: OpenCall;
}

export class Scanner extends TokenCursor {
  readonly entities: Declared[] = [];
  readonly mentions: Mention[] = [];
  readonly imports: { readonly path: string; readonly span: Span }[] = [];
  /** By the position of the token. */
  readonly places = new Map<number, Place>();
  context: Context = {};
  call?: OpenCall;

  /** Notes what may come next. The first note counts, since a later one assumes that something was left out. */
  expect(kind: Place["kind"], receiver?: Operand): void {
    if (!this.places.has(this.position))
      this.places.set(this.position, { kind, receiver, context: this.context, call: this.call });
  }

  takeName(kind: Place["kind"], receiver?: Operand): Token | undefined {
    this.expect(kind, receiver);
    return this.peek()?.kind === "name" ? this.tokens[this.position++] : undefined;
  }

  takeMention(role: Mention["role"], receiver?: Operand): Mention | undefined {
    const name = this.takeName(role, receiver);
    return name && this.mention(name, role, receiver);
  }

  mention({ text, start, end }: Token, role: Mention["role"], receiver?: Operand): Mention {
    const mention = { name: text, span: { file: this.file, start, end }, role, context: this.context, receiver };
    this.mentions.push(mention);
    return mention;
  }

  /** `first` is the first token of the declaration. */
  declare(name: Token, kind: SymbolKind, signature: string, first = name): Declared {
    const entity: Declared = {
      name: name.text,
      kind,
      nameSpan: { file: this.file, start: name.start, end: name.end },
      span: this.spanFrom(first.start),
      signature,
      comment: first.above && prose(this.source.slice(first.above.start, first.above.end)),
      container: this.context.member ?? this.context.type,
    };
    this.entities.push(entity);
    return entity;
  }

  /** Whether the token so far ahead is on the line of the one before it. */
  continuesLine(ahead = 0): boolean {
    return !/[\r\n]/.test(this.source.slice(this.peek(ahead - 1)?.end, this.peek(ahead)?.start));
  }

  /** What `read` declares, and gives no narrower scope, can be named up to the next token: from `start`, or from its name on. */
  scoped(read: () => void, start?: number): void {
    const known = this.entities.length;
    read();
    for (const each of this.entities.slice(known)) {
      if (each.kind !== "label") each.scope ??= { start: start ?? each.nameSpan.start, end: this.offset };
    }
  }

  /** Reads parts up to the closing brace, and passes over what starts none. */
  parts(read: () => void, endsEarly: () => boolean = () => false): void {
    for (;;) {
      const { position } = this;
      if (!endsEarly()) read();
      if (this.position > position) continue;
      if (this.done || this.next === "}" || endsEarly()) return;
      this.skip();
    }
  }
}
