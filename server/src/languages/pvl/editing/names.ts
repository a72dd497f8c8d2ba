// What each name of a scanned file means.
import { append, remember } from "../../../core/maps";
import { type Occurrence, touches } from "../../../frontend/editing";
import type { ScannedFile } from "./scan-declarations";
import type { Context, Declared, Mention, Operand, TypeShape } from "./scanner";

/** A constructor and `run` are written with no name of their own. */
const isNamed = ({ kind, signature }: Declared) => kind !== "constructor" && signature !== "run";

export class Names {
  private readonly byName = new Map<string, Declared[]>();
  private readonly meanings = new Map<Mention, Declared | undefined>();

  /** The file's own entities, and the members of the other files of its program. */
  readonly visible: readonly Declared[];

  constructor(
    private readonly scanned: ScannedFile,
    imported: readonly Declared[],
  ) {
    this.visible = [...scanned.entities, ...imported];
    for (const each of this.visible.filter(isNamed)) append(this.byName, each.name, each);
    // In the order of the text, so that a long chain of selections needs no deep recursion.
    for (const mention of scanned.mentions) this.meaning(mention);
  }

  occurrences(): Occurrence[] {
    const { entities, mentions } = this.scanned;
    const declared = entities.filter(isNamed).map((each) => ({ span: each.nameSpan, entities: [each], declares: true }));
    const used = mentions.flatMap((mention) => {
      const entity = this.meaning(mention);
      return entity ? { span: mention.span, entities: [entity], declares: false } : [];
    });
    return [...declared, ...used].sort((a, b) => a.span.start - b.span.start);
  }

  meaning(mention: Mention): Declared | undefined {
    return remember(this.meanings, mention, () => {
      const { name, role, span, context, receiver, argumentCount } = mention;
      const found = this.fitting(this.byName.get(name) ?? [], { role, context, receiver }, span.start);
      if (role === "type") return found.at(0);
      if (argumentCount === undefined) return found.find(({ parameters }) => !parameters) ?? found.at(0);
      const routines = found.filter(({ parameters }) => parameters);
      return routines.find(({ parameters }) => parameters?.length === argumentCount) ?? routines.at(0);
    });
  }

  /** What a call runs: for `new`, a constructor of the class. */
  callee(mention: Mention): Declared | undefined {
    const entity = this.meaning(mention);
    if (entity?.kind !== "type") return entity;
    const constructors = this.scanned.entities.filter(({ kind, container }) => kind === "constructor" && container === entity);
    return constructors.find(({ parameters }) => parameters?.length === mention.argumentCount) ?? constructors.at(0);
  }

  /** Those of the entities that a name in this role could mean, the nearest first. */
  fitting(entities: readonly Declared[], use: Pick<Mention, "role" | "context" | "receiver">, offset: number): Declared[] {
    const { role, context, receiver } = use;
    const members = entities.filter((each) => !each.scope && isNamed(each) && each.kind !== "axiom");
    const locals = entities.filter(({ scope }) => scope && touches(scope, offset)).reverse();
    const within = (container?: Declared) => members.filter((each) => each.container === container);
    switch (role) {
      case "label":
        return locals.filter(({ kind }) => kind === "label");
      case "type":
        return [...locals.filter(({ kind }) => kind === "typeParameter"), ...members.filter(({ kind }) => kind === "type")];
      case "ghost": {
        const source = receiver?.source;
        const callee = typeof source === "object" && "role" in source ? this.callee(source) : undefined;
        return entities.filter(
          ({ container, signature }) => callee && container === callee && /^(given|yields) /.test(signature),
        );
      }
      case "selection": {
        const shape = this.typeOf(receiver, context);
        const owner = this.byName.get(shape?.name ?? "")?.find(({ kind }) => kind === "type" || kind === "typeParameter");
        if (shape && owner?.kind !== "typeParameter") return owner ? within(owner) : [];
        return members.filter(({ container }) => container);
      }
      case "value":
        return [
          ...locals.filter(({ kind }) => kind === "variable" || kind === "parameter"),
          ...(context.type ? within(context.type) : []),
          ...within(undefined),
          // The functions of an ADT need no prefix.
          ...members.filter(({ container }) => container !== context.type && container?.signature.startsWith("adt ")),
        ];
    }
  }

  /** The name of a type counts as a value of it, so that static members are found alike. */
  typeOf(operand: Operand | undefined, context: Context): TypeShape | undefined {
    if (!operand) return undefined;
    const { source, subscripts } = operand;
    const entity = source === "result" ? context.member : "role" in source ? this.meaning(source) : undefined;
    const declared = entity?.kind === "type" ? { name: entity.name, args: [] } : entity?.type;
    let shape = source === "result" || "role" in source ? declared : source;
    for (let i = 0; i < subscripts; i++) shape = shape?.args.at(-1);
    return shape;
  }
}
