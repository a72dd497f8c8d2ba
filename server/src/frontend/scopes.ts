// How every checker declares and resolves names. What the editor knows of names is the record of these calls (scope-index.ts).
//
//   const globals = Scope.program<Meaning>(index);
//   const cell = globals.declare(name, meaning, () => ({ kind: "type", span, signature: "class Cell" }));
//   const members = globals.membersOf(cell);                 // fields and methods are declared here
//   const body = members.enter(ownIndex, method.span, put);  // one method, with an index of its own
//   const block = body.nested(statement.span);
//   block.resolve(name, isVariable);                         // `x`
//   block.select(members, name, isField);                    // `c.x`
//
// For overloads, take `candidates`, choose one, and `refer` to it. Nothing here reports an error or forbids a second declaration
// of a name: such rules are the language's. For the editor, a checker must go on after an error and resolve every name that it
// can. Half-typed text reaches it as a sound tree in which each missing name has the empty text.
import { append } from "../core/maps";
import type { Span } from "../core/span";
import type { Declaration, Describe, ScopeIndex, Target } from "./scope-index";

export interface Name {
  readonly text: string;
  readonly span: Span;
  /** How it is written, if a macro has renamed it. */
  readonly spelling?: string;
}

/** `Meaning` is what the checker wants to know of a name. */
export interface Declared<Meaning> extends Declaration {
  readonly meaning: Meaning;
}

/** Which declarations a name can mean at its place. The others are passed over, and are not offered there. */
export type Wanted<Meaning> = (meaning: Meaning) => boolean;

const anything = () => true;
const NONE = [] as const;

export class Scope<Meaning> {
  /** Many scopes stay empty. */
  private names?: Map<string, Declared<Meaning>[]>;

  private constructor(
    /** Absent when the program is only being verified. */
    readonly index: ScopeIndex | undefined,
    private readonly parent?: Scope<Meaning>,
    /** Absent if its names are known beyond one declaration. */
    private readonly extent?: Span,
    private readonly container?: Target,
  ) {}

  static program<Meaning>(index: ScopeIndex | undefined): Scope<Meaning> {
    return new Scope(index);
  }

  /** For the members of a type. From inside it, the names of this scope are visible too. */
  membersOf(type: Declaration): Scope<Meaning> {
    return new Scope(this.index, this, undefined, type);
  }

  /** For the local names of one declaration. All that is declared or resolved through it is recorded in the given index. */
  enter(index: ScopeIndex | undefined, extent: Span, container?: Target): Scope<Meaning> {
    return new Scope(index, this, extent, container);
  }

  nested(extent: Span, container = this.container): Scope<Meaning> {
    return new Scope(this.index, this, extent, container);
  }

  /** `describe` is called only by the editor. */
  declare(
    { text, span, spelling = text }: Name,
    meaning: Meaning,
    describe: Describe,
    container = this.container,
  ): Declared<Meaning> {
    const { extent } = this;
    const key = extent ? undefined : `${this.container?.key ?? ""}/${text}/${this.own(text).length}`;
    const declared = { name: spelling, span, key, extent, container, describe, meaning };
    if (text === "") return declared;
    append((this.names ??= new Map<string, Declared<Meaning>[]>()), text, declared);
    this.index?.declarations.push(declared);
    return declared;
  }

  /** Of this very scope, in the order in which they were made. */
  own(text: string): readonly Declared<Meaning>[] {
    return this.names?.get(text) ?? NONE;
  }

  /** Of this very scope. */
  declarations(): Declared<Meaning>[] {
    return [...(this.names?.values() ?? [])].flat();
  }

  /** This scope and those around it, from the inside out. */
  chain(): Scope<Meaning>[] {
    const scopes: Scope<Meaning>[] = [this];
    for (let outer = this.parent; outer; outer = outer.parent) scopes.push(outer);
    return scopes;
  }

  /** The wanted declarations of the innermost scope that has any. It records nothing. */
  lookup(text: string, wanted: Wanted<Meaning> = anything): readonly Declared<Meaning>[] {
    let found = this.fitting(text, wanted);
    for (let outer = this.parent; outer && found.length === 0; outer = outer.parent) found = outer.fitting(text, wanted);
    return found;
  }

  /** What a written name may mean: here, or with `members` only among those. */
  candidates({ text, span }: Name, wanted: Wanted<Meaning>, members?: Scope<Meaning>): readonly Declared<Meaning>[] {
    this.offer(span, wanted, members);
    return members ? members.fitting(text, wanted) : this.lookup(text, wanted);
  }

  /** The first candidate, which the name then refers to. */
  resolve(name: Name, wanted: Wanted<Meaning>): Declared<Meaning> | undefined {
    return this.refer(name.span, this.candidates(name, wanted).at(0));
  }

  /** The same for a name after a dot. */
  select(members: Scope<Meaning>, name: Name, wanted: Wanted<Meaning>): Declared<Meaning> | undefined {
    return this.refer(name.span, this.candidates(name, wanted, members).at(0));
  }

  /** The name at the span means this. Text that is checked more than once may mean several things. */
  refer<Meant extends Target | undefined>(span: Span, target: Meant): Meant {
    if (target) this.index?.references.push({ span, target });
    return target;
  }

  /** `span` runs from the callee's name to the closing parenthesis. The callee may be a guess, if no overload fits yet. */
  call(callee: Target | undefined, span: Span, args: readonly { readonly span: Span }[]): void {
    if (callee) this.index?.calls.push({ callee, span, args: args.map((each) => each.span) });
  }

  /** If the name at the span is being completed, adds these to what is offered. */
  offer(span: Span, wanted: Wanted<Meaning>, members?: Scope<Meaning>): void {
    if (!this.index?.isCompleting(span)) return;
    const visible = (members ? [members] : this.chain()).map((scope) => scope.declarations());
    this.index.offers.push(...visible.map((each) => each.filter(({ meaning }) => wanted(meaning))));
  }

  /** Likewise for words that no declaration gives, such as the `length` of an array. */
  offerWords(span: Span, words: readonly string[]): void {
    if (this.index?.isCompleting(span)) this.index.words.push(...words);
  }

  private fitting(text: string, wanted: Wanted<Meaning>): readonly Declared<Meaning>[] {
    return this.names?.get(text)?.filter(({ meaning }) => wanted(meaning)) ?? NONE;
  }
}
