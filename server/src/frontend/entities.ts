// Turns the record of a checker into entities and their occurrences. Text that was checked several times, as a macro's body is,
// has declared each of its names several times: those are one entity.
import { remember } from "../core/maps";
import { outermost, type Span } from "../core/span";
import type { Entity, Occurrence } from "./editing";
import type { Call, Declaration, Description, ScopeIndex, Target } from "./scope-index";
import { firstIndex, prose, type Tokens } from "./tokens";

interface Described {
  readonly entity: Entity;
  readonly description: Description;
}

const placeOf = ({ name, span }: Target) => `${span.file}:${span.start}:${name}`;
const contains = (outer: Span, inner: Span) => outer.file === inner.file && outer.start <= inner.start && inner.end <= outer.end;

export class Entities {
  private readonly indices: readonly ScopeIndex[];
  private readonly byKey = new Map<string, Declaration>();
  private readonly byPlace = new Map<string, Declaration>();
  private readonly described = new Map<Declaration, Described>();
  private readonly entities = new Map<string, readonly Entity[]>();
  private readonly found = new Map<string, readonly Occurrence[]>();

  constructor(
    private readonly index: ScopeIndex,
    private readonly lexed: (file: string) => Tokens & { readonly text: string },
  ) {
    this.indices = index.withParts();
    for (const each of this.indices.flatMap(({ declarations }) => declarations)) {
      if (each.key !== undefined) remember(this.byKey, each.key, () => each);
      remember(this.byPlace, placeOf(each), () => each);
    }
  }

  get calls(): Call[] {
    return this.indices.flatMap(({ calls }) => calls);
  }

  /** Those that are written in the file, in its order. */
  of(file: string): readonly Entity[] {
    return remember(this.entities, file, () =>
      this.writtenIn(file)
        .map(({ entity }) => entity)
        .sort((a, b) => a.nameSpan.start - b.nameSpan.start),
    );
  }

  entityOf(target: Target): Entity | undefined {
    return this.find(target)?.entity;
  }

  occurrences(file: string): readonly Occurrence[] {
    return remember(this.found, file, () => {
      const found = new Map<number, Occurrence & { entities: Entity[] }>();
      for (const { entity, description } of this.writtenIn(file)) {
        const span = entity.nameSpan;
        if (!description.unnamed) found.set(span.start, { span, entities: [entity], declares: true });
      }
      for (const { span, target } of this.indices.flatMap(({ references }) => references)) {
        const meant = span.file === file && span.start < span.end ? this.find(target) : undefined;
        const base = meant?.description.derivedFrom;
        const entity = base ? this.entityOf(base) : meant?.entity;
        // A macro can put another name at the place of one of its own.
        if (!entity || meant?.description.unnamed || this.lexed(file).text.slice(span.start, span.end) !== target.name) continue;
        const prefix = base && target.name.slice(0, -base.name.length);
        const place = { file, start: span.start, end: span.end };
        const { entities } = remember(found, span.start, () => ({ span: place, entities: [], declares: false, prefix }));
        if (!entities.includes(entity)) entities.push(entity);
      }
      return [...found.values()].sort((a, b) => a.span.start - b.span.start);
    });
  }

  /** In the order of the files and of their text. */
  offers(files: readonly string[]): { readonly entities: Entity[]; readonly words: string[] } {
    const { caret } = this.index;
    const offered = this.indices.flatMap(({ offers }) => offers.flat()).flatMap((each) => this.find(each) ?? []);
    const isKnown = ({ entity: { scope, nameSpan }, description }: Described) =>
      !description.unnamed && !(scope && nameSpan.file === caret?.file && scope.start >= caret.offset);
    const entities = [...new Set(offered)].filter(isKnown).map(({ entity }) => entity);
    entities.sort(({ nameSpan: a }, { nameSpan: b }) => files.indexOf(a.file) - files.indexOf(b.file) || a.start - b.start);
    return { entities, words: this.indices.flatMap(({ words }) => words) };
  }

  private writtenIn(file: string): Described[] {
    const own = [...this.byPlace.values()].filter(({ span }) => span.file === file);
    return own.flatMap((each) => this.find(each) ?? []).filter(({ description }) => !description.derivedFrom);
  }

  private find(target: Target): Described | undefined {
    const current = target.key === undefined ? target : this.byKey.get(target.key);
    const declaration = current && this.byPlace.get(placeOf(current));
    return declaration && remember(this.described, declaration, () => this.describe(declaration));
  }

  private describe({ name, span: named, extent, container, describe }: Declaration): Described {
    const description = describe((span) => this.quote(span));
    const { kind, signature, parameters, contract, hoisted } = description;
    const nameSpan = { file: named.file, start: named.start, end: named.end };
    // A macro may declare a name that is written in its argument.
    const span = description.span && contains(description.span, named) ? description.span : nameSpan;
    const reach = extent && (contains(extent, named) ? extent : outermost(extent));
    const scope = reach && { start: hoisted ? reach.start : named.start, end: reach.end };
    const { tokens, text } = this.lexed(named.file);
    const above = tokens.at(firstIndex(tokens, ({ start }) => start >= span.start))?.above;
    const comment = above && prose(text.slice(above.start, above.end));
    const outer = container && placeOf(container) !== placeOf({ name, span: named }) ? this.entityOf(container) : undefined;
    return {
      description,
      entity: { name, kind, nameSpan, span, signature, parameters, contract, comment, container: outer, scope },
    };
  }

  private quote({ file, start, end }: Span): string {
    const { tokens } = this.lexed(file);
    const [from, to] = [start, end].map((offset) => firstIndex(tokens, (each) => each.start >= offset));
    const taken = tokens.slice(from, to);
    return taken.map((each, i) => (i > 0 && taken[i - 1].end < each.start ? ` ${each.text}` : each.text)).join("");
  }
}
