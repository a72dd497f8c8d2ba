// Finds what each name of a scanned program means.
import { append, remember } from "../../../core/maps";
import { type Entity, type Occurrence, touches } from "../../../frontend/editing";
import type { ScannedFile, ScannedPiece } from "./scan-declarations";
import type { Draft, Mention, Operand, TypeShape } from "./scanner";

/** The test for an ADT's constructor is its name after this. */
export const DISCRIMINATOR = "is";
/** How many steps of `a.b.c` or of `let` a type is followed through. */
const MAX_TYPE_STEPS = 64;

type Index<T> = ReadonlyMap<string, readonly T[]>;

function byName<T extends { readonly name: string }>(items: readonly T[]): Index<T> {
  const index = new Map<string, T[]>();
  for (const item of items) append(index, item.name, item);
  return index;
}

export const isDestructor = ({ kind, container }: Entity) => kind === "field" && container !== undefined;

export class Names {
  /** Destructors among them. */
  readonly globals: Index<Draft>;
  private readonly locals = new Map<ScannedPiece, Index<Draft>>();
  private readonly meanings = new Map<Mention, readonly Draft[]>();
  private readonly freeNames = new Map<string, Draft[]>();
  private mentions?: Index<Mention>;
  /** The variables and labels that macros declare. */
  private lent?: Index<Draft>;

  constructor(private readonly files: ReadonlyMap<string, ScannedFile>) {
    this.globals = byName([...files.values()].flatMap(({ entities }) => entities.filter(({ scope }) => !scope)));
  }

  occurrences(file: string): Occurrence[] {
    const found = (this.files.get(file)?.pieces ?? []).flatMap((piece) => [
      ...piece.entities.map((entity) => ({ span: entity.nameSpan, entities: [entity], declares: true })),
      ...piece.mentions.flatMap((mention) => {
        const { span, name } = mention;
        const entities = this.meaning(mention);
        if (entities.length === 0) return [];
        const prefix = entities[0].name === name ? undefined : DISCRIMINATOR;
        return { span, entities, declares: entities[0].nameSpan === span, prefix };
      }),
    ]);
    return found.sort((a, b) => a.span.start - b.span.start);
  }

  /** The local names of the declaration around the offset. */
  localsAround(file: string, offset: number): Draft[] {
    const piece = this.pieceAt(file, offset);
    return piece ? [...this.localsOf(piece).values()].flat() : [];
  }

  /** The places where a macro is used. */
  usesOf(macro: Draft): Mention[] {
    this.mentions ??= byName([...this.files.values()].flatMap(({ pieces }) => pieces.flatMap(({ mentions }) => mentions)));
    const { scope, nameSpan } = macro;
    return (this.mentions.get(macro.name) ?? []).filter(
      ({ span, role }) => role === "value" && (!scope || (span.file === nameSpan.file && touches(scope, span.start))),
    );
  }

  meaning(mention: Mention, steps = 0): readonly Draft[] {
    return remember(this.meanings, mention, () =>
      mention.role === "member" ? this.member(mention, steps) : this.plain(mention),
    );
  }

  /** The fields, destructors and constructors whose test may follow a dot after the operand. */
  membersOf(receiver: Operand | undefined, candidates: readonly Draft[], steps = 0): Draft[] {
    const type = this.typeOf(receiver, steps)?.name;
    const holder = (each: Draft) => (isDestructor(each) ? each.container?.container : each.container)?.name ?? "Ref";
    const members = candidates.filter(({ kind }) => kind === "field" || kind === "constructor");
    const fitting = members.filter((each) => holder(each) === type);
    return fitting.length > 0 ? fitting : members;
  }

  private typeOf(operand: Operand | undefined, steps: number): TypeShape | undefined {
    if (!operand || steps > MAX_TYPE_STEPS) return undefined;
    const entities = "role" in operand.source ? this.meaning(operand.source, steps + 1) : [operand.source];
    let type = entities.length === 1 ? (entities[0].type ?? this.typeOf(entities[0].value, steps + 1)) : undefined;
    for (let i = 0; i < operand.subscripts; i++) type = type?.args.at(-1);
    return type;
  }

  private member(mention: Mention, steps: number): readonly Draft[] {
    const { name, owner, receiver } = mention;
    const named = (text: string, kind: Draft["kind"]) => this.globals.get(text)?.filter((each) => each.kind === kind) ?? [];
    const tested = name.startsWith(DISCRIMINATOR) ? named(name.slice(DISCRIMINATOR.length), "constructor") : [];
    const members = [...named(name, "field"), ...tested];
    // A parameter or macro after a dot counts only if it stands for a field, or if there is no field of its name.
    const formal = owner?.formals?.find((each) => each.name === name);
    if (owner && formal && (members.length === 0 || this.isGivenField(owner, formal))) return [formal];
    if (members.length === 0) return this.plain(mention).filter(({ kind }) => kind === "macro");
    if (members.length === 1) return members;
    // After `without`, the destructors of the ADT itself are meant.
    const own = receiver ? [] : members.filter(({ container }) => owner && container?.container === owner);
    return own.length > 0 ? own : this.membersOf(receiver, members, steps);
  }

  private isGivenField(macro: Draft, formal: Draft): boolean {
    const argument = macro.formals?.indexOf(formal);
    const callees = new Set(this.usesOf(macro));
    const fields = [...this.globals].filter(([, entities]) => entities.some(({ kind }) => kind === "field"));
    return fields.some(([name]) =>
      this.mentions?.get(name)?.some(({ argumentOf: call }) => call && callees.has(call.callee) && call.argument === argument),
    );
  }

  private plain(mention: Mention): readonly Draft[] {
    const { name, owner } = mention;
    const near = this.local(mention, mention);
    const inMacro = owner?.kind === "macro";
    if (near && (!inMacro || near.container?.nameSpan.start === owner.nameSpan.start)) return [near];
    const globals = this.globals.get(name) ?? [];
    const global = globals.find((each) => !isDestructor(each));
    if (global) return [global];
    const atUses = inMacro ? this.free(mention, owner) : [];
    if (atUses.length > 0) return atUses;
    // A destructor stands alone as the argument of a macro.
    return near ? [near] : (this.declaredByMacro(mention) ?? (mention.argumentOf ? globals : []));
  }

  /** What the name would mean among the local names at that place. */
  private local({ name, role }: Mention, { span }: Mention): Draft | undefined {
    const piece = this.pieceAt(span.file, span.start);
    const visible = (piece && this.localsOf(piece).get(name))?.filter(
      ({ scope, kind, container }) =>
        scope &&
        scope.start <= span.start &&
        span.start < scope.end &&
        (role === "type" ? kind === "typeParameter" || container?.kind === "macro" : kind !== "typeParameter"),
    );
    return visible?.findLast(({ kind }) => role !== "label" || kind === "label") ?? visible?.at(-1);
  }

  private free(mention: Mention, macro: Draft): Draft[] {
    const key = `${macro.nameSpan.file}:${macro.nameSpan.start} ${mention.role} ${mention.name}`;
    return remember(this.freeNames, key, () => this.atUses(mention, macro));
  }

  /** A name that a macro does not declare means what it means where the macro is used, which may be in another macro. */
  private atUses(mention: Mention, macro: Draft): Draft[] {
    const found = new Set<Draft>();
    const macros = new Set([macro]);
    for (const each of macros) {
      for (const use of this.usesOf(each)) {
        const local = this.local(mention, use);
        if (local && !local.container?.formals?.includes(local)) found.add(local);
        else if (use.owner?.kind === "macro") macros.add(use.owner);
      }
    }
    return [...found];
  }

  /** A name that a macro declares is also known in the declaration that uses the macro, where nothing else has that name. */
  private declaredByMacro({ name, span }: Mention): Draft[] | undefined {
    const piece = this.pieceAt(span.file, span.start);
    const isUsedHere = (macro: Draft) => this.usesOf(macro).some(({ span }) => this.pieceAt(span.file, span.start) === piece);
    this.lent ??= byName([...this.files.values()].flatMap(({ entities }) => entities.filter(isLent)));
    const found = this.lent.get(name)?.filter(({ container }) => container && isUsedHere(container));
    return found?.length ? found : undefined;
  }

  private localsOf(piece: ScannedPiece): Index<Draft> {
    return remember(this.locals, piece, () => {
      const own = piece.entities.filter(({ scope }) => scope);
      const macros = byName(own.filter(({ kind }) => kind === "macro"));
      const all = [...own, ...piece.mentions.flatMap((each) => this.declaredByArgument(each, piece, macros))];
      return byName(all.sort((a, b) => (a.scope?.start ?? 0) - (b.scope?.start ?? 0)));
    });
  }

  /** After `define all(i, body) forall i: Int :: body`, the first `k` of `all(k, k > 0)` is a declaration. */
  private declaredByArgument({ name, span, argumentOf, owner }: Mention, piece: ScannedPiece, macros: Index<Draft>): Draft[] {
    if (!argumentOf || owner?.formals?.some((each) => each.name === name)) return [];
    const { callee, argument } = argumentOf;
    const macro = (macros.get(callee.name) ?? this.globals.get(callee.name))?.[0];
    const kind = macro?.formals?.at(argument)?.binds;
    if (!kind) return [];
    const scope = {
      start: kind === "label" ? piece.start : callee.span.start,
      end: (macro.isStatement ? undefined : callee.callEnd) ?? piece.end,
    };
    return [{ name, kind, nameSpan: span, span, signature: name, container: owner, scope }];
  }

  pieceAt(file: string, offset: number): ScannedPiece | undefined {
    const pieces = this.files.get(file)?.pieces ?? [];
    let [low, high] = [0, pieces.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (pieces[middle].end > offset) high = middle;
      else low = middle + 1;
    }
    return pieces.at(low);
  }
}

function isLent({ container, kind }: Draft): boolean {
  return container?.kind === "macro" && kind !== "parameter";
}
