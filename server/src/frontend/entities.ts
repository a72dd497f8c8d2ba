// Turns the record of a checker into entities and their occurrences. Text that was checked several times, as a macro's body is,
// has declared each of its names several times: those are one entity.
import { remember } from "../core/maps";
import { outermost, type Span } from "../core/span";
import { type Entity, type Occurrence, touches } from "./editing";
import type { Lexed } from "./lexed";
import type { Call, Declaration, Description, ScopeIndex, Target } from "./scope-index";
import { prose } from "./tokens";

interface Described {
  readonly entity: Entity;
  readonly description: Description;
}

const contains = (outer: Span, inner: Span) => outer.file === inner.file && outer.start <= inner.start && inner.end <= outer.end;

export class Entities {
  private readonly indices: readonly ScopeIndex[];
  private readonly byKey = new Map<string, Declaration>();
  /** By file and offset, the first that was declared there. */
  private readonly byPlace = new Map<string, Map<number, Declaration>>();
  private readonly described = new Map<Declaration, Described>();
  private readonly entities = new Map<string, readonly Entity[]>();
  private readonly found = new Map<string, readonly Occurrence[]>();

  constructor(
    private readonly index: ScopeIndex,
    private readonly lexed: (file: string) => Lexed,
  ) {
    this.indices = index.withParts();
    for (const each of this.indices.flatMap(({ declarations }) => declarations)) {
      if (each.key !== undefined) remember(this.byKey, each.key, () => each);
      const places = this.placesIn(each.span.file);
      if (!places.has(each.span.start)) places.set(each.span.start, each);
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
    return remember(this.found, file, () => this.gather(file, () => true));
  }

  private gather(file: string, isWanted: (span: Span) => boolean): Occurrence[] {
    const { text } = this.lexed(file);
    const found = new Map<number, Occurrence & { entities: Entity[] }>();
    for (const { entity, description } of this.writtenIn(file, isWanted)) {
      const span = entity.nameSpan;
      if (!description.unnamed) found.set(span.start, { span, entities: [entity], declares: true });
    }
    for (const { references } of this.indices) {
      for (const { span, target } of references) {
        // A macro can put another name at the place of one of its own.
        const isWritten =
          span.file === file &&
          isWanted(span) &&
          span.end - span.start === target.name.length &&
          text.startsWith(target.name, span.start);
        const meant = isWritten ? this.find(target) : undefined;
        const base = meant?.description.derivedFrom;
        const entity = base ? this.entityOf(base) : meant?.entity;
        if (!entity || meant?.description.unnamed) continue;
        const known = found.get(span.start);
        const prefix = base && target.name.slice(0, -base.name.length);
        if (!known)
          found.set(span.start, {
            span: { file, start: span.start, end: span.end },
            entities: [entity],
            declares: false,
            prefix,
          });
        else if (!known.entities.includes(entity)) known.entities.push(entity);
      }
    }
    return [...found.values()].sort((a, b) => a.span.start - b.span.start);
  }

  /** The first of `occurrences` that touches the offset, without describing the others. */
  occurrenceAt(file: string, offset: number): Occurrence | undefined {
    return this.gather(file, (span) => touches(span, offset)).at(0);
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

  private placesIn(file: string): Map<number, Declaration> {
    return remember(this.byPlace, file, () => new Map<number, Declaration>());
  }

  private writtenIn(file: string, isWanted: (span: Span) => boolean = () => true): Described[] {
    return [...this.placesIn(file).values()].filter(({ span }) => isWanted(span)).flatMap((each) => this.find(each) ?? []);
  }

  private find(target: Target): Described | undefined {
    const keyed = target.key === undefined ? undefined : this.byKey.get(target.key);
    const { file, start } = (keyed ?? target).span;
    const first = this.placesIn(file).get(start);
    // A derived name shares the place of the one that it is made of.
    const declaration = first?.name === target.name ? first : keyed;
    return declaration && remember(this.described, declaration, () => this.describe(declaration));
  }

  private describe({ name, span: named, extent, container, describe }: Declaration): Described {
    const description = describe((span) => this.lexed(span.file).quote(span));
    const { kind, signature, parameters, contract, hoisted } = description;
    const nameSpan = { file: named.file, start: named.start, end: named.end };
    // A macro may declare a name that is written in its argument.
    const span = description.span && contains(description.span, named) ? description.span : nameSpan;
    const reach = extent && (contains(extent, named) ? extent : outermost(extent));
    const scope = reach && { start: hoisted ? reach.start : named.start, end: reach.end };
    const above = this.lexed(named.file).commentAbove(span.start);
    const comment = above && prose(above);
    const outer = container && this.entityOf(container);
    return {
      description,
      entity: { name, kind, nameSpan, span, signature, parameters, contract, comment, container: outer, scope },
    };
  }
}
