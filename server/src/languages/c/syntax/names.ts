// What the parser must know of names: `a * b;` is a declaration only if `a` names a type.
import type { Token } from "./tokens";

export type Meaning = "type" | "value";

/** What a program may use without including its header, unless it declares the name itself. */
export interface ImplicitNames {
  readonly types: ReadonlySet<string>;
  /** The expansions of macros. */
  readonly constants: ReadonlyMap<string, readonly Token[]>;
}

/** What reading one top-level declaration has asked of the file's scope, and has added to it. */
export interface Footprint {
  readonly asked: Map<string, Meaning | undefined>;
  readonly added: Map<string, Meaning>;
}

export class Names {
  readonly global = new Map<string, Meaning>();
  footprint: Footprint = { asked: new Map(), added: new Map() };
  /** The function whose body is being read, for `__func__`. */
  currentFunction = "";
  private readonly locals: Map<string, Meaning>[] = [];

  constructor(readonly implicit: ImplicitNames = { types: new Set(), constants: new Map() }) {}

  meaning(name: string): Meaning | undefined {
    for (let at = this.locals.length - 1; at >= 0; at--) {
      const found = this.locals[at].get(name);
      if (found) return found;
    }
    const found = this.global.get(name);
    if (!this.footprint.added.has(name)) this.footprint.asked.set(name, found);
    return found;
  }

  isType(name: string): boolean {
    const meaning = this.meaning(name);
    return meaning ? meaning === "type" : this.implicit.types.has(name);
  }

  declare(name: string, meaning: Meaning): void {
    if (this.locals.length === 0) this.footprint.added.set(name, meaning);
    (this.locals.at(-1) ?? this.global).set(name, meaning);
  }

  scoped<T>(read: () => T, values: readonly { readonly name: string }[] = []): T {
    this.locals.push(new Map(values.map(({ name }) => [name, "value"])));
    try {
      return read();
    } finally {
      this.locals.pop();
    }
  }

  /** Has the effect of reading the declaration again, if the names that it asked for mean what they did. */
  replay({ asked, added }: Footprint): boolean {
    for (const [name, meaning] of asked) if (this.global.get(name) !== meaning) return false;
    for (const [name, meaning] of added) this.global.set(name, meaning);
    return true;
  }
}
