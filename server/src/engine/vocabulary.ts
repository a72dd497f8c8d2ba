// The sorts and symbols that stand for a program's types, domain functions and resources.
import type { DomainApplication, Resource } from "../core/expressions";
import { remember } from "../core/maps";
import type { Span } from "../core/span";
import { BOOL, INT, PERM, REF, substituteType, type Type, type TypeArguments, typeKey } from "../core/types";
import { Marks } from "../logic/path";
import { Bool, Int, Real, Ref, Snap, type Sort, type Sym, type Term } from "../logic/term";
import { Stores } from "../logic/theories/stores";
import { Unsupported } from "./blame";
import { DomainAxioms } from "./domains";
import type { FunctionSymbols } from "./functions/symbols";
import { Groups } from "./heap/groups";
import type { Chunk, Family, Heap, Range, Share } from "./heap/table";
import type { PredicateSymbols } from "./predicates/symbols";
import type { Run } from "./run";
import { wandShape } from "./wands/shapes";

/** A name, or a name with indices or arguments such as `(_ BitVec 32)`. Nothing else may reach the solver as it stands. */
const SMT_NAME = /^(?:#?[\w.+\-*/<>=]+|\((?:[\w.+\-*/<>=]+ +)+[\w.+-]+ *\))(?: +\w+)?$/;

export class Vocabulary {
  readonly functions = new Map<string, FunctionSymbols>();
  readonly predicates = new Map<string, PredicateSymbols>();
  readonly domains: DomainAxioms;
  /** The type that each sort stands for, and the domain function that each symbol does. */
  readonly types = new Map<Sort, Type>([
    [Int, INT],
    [Bool, BOOL],
    [Real, PERM],
    [Ref, REF],
  ]);
  readonly domainFunctions = new Map<Sym, Pick<DomainApplication, "domain" | "name" | "typeArgs" | "summand" | "memory">>();
  private readonly symbols = new Map<string, Sym>();
  private readonly families = new Map<string, Family>();
  private readonly tokens = new Map<object, Term>();
  /** The values that the solver has been shown, and the values and chunks that are older than some allocation. */
  readonly mentioned: Marks<Term>;
  readonly dated: Marks<Term | Chunk>;
  readonly groups: Groups;
  /** The number of objects allocated so far. */
  allocations = 0;
  /** Whether the member measures termination by predicate instances. */
  ranksMatter = false;

  constructor(private readonly run: Run) {
    this.domains = new DomainAxioms(run);
    this.mentioned = new Marks(run);
    this.dated = new Marks(run);
    this.groups = new Groups(run);
  }

  sort(type: Type): Sort {
    const sort = this.translate(type);
    if (type.kind !== "instance" && !this.types.has(sort)) this.types.set(sort, type);
    return sort;
  }

  private translate(type: Type): Sort {
    const { theories, declarations } = this.run;
    switch (type.kind) {
      case "int":
      case "instance":
        return Int;
      case "bool":
        return Bool;
      case "perm":
        return Real;
      case "ref":
        return Ref;
      case "seq":
        return theories.sequences(this.sort(type.element)).sort;
      case "set":
        return theories.sets(this.sort(type.element)).sort;
      case "multiset":
        return theories.multisets(this.sort(type.element)).sort;
      case "map":
        return theories.maps(this.sort(type.key), this.sort(type.value)).sort;
      case "parameter":
        return theories.sort(typeKey(type));
      case "domain": {
        const { interpretation, nameSpan } = declarations.domain(type.name);
        if (interpretation !== undefined) return smtName(interpretation, nameSpan);
        this.domains.noteType(type.name, type.args);
        return theories.sort(typeKey(type));
      }
    }
  }

  sorts(typed: readonly { readonly type: Type }[], types?: TypeArguments): Sort[] {
    return typed.map(({ type }) => this.sort(types ? substituteType(type, types) : type));
  }

  /** What a snapshot holds for a location to which there is no permission. */
  filler(sort: Sort): Term {
    const { t, names } = this.run;
    return sort === Bool ? t.false : t.apply(names.shared(`filler<${sort}>`, [], sort));
  }

  /** A constant that is the same for the same object, and of which nothing else is known. */
  token(object: object): Term {
    const { t } = this.run;
    return remember(this.tokens, object, () => t.apply(t.symbol("state", [], Snap)));
  }

  domainFunction(
    domainName: string,
    name: string,
    typeArgs: readonly Type[],
    { summand, memory }: Pick<DomainApplication, "summand" | "memory"> = {},
  ): Sym {
    const key = typeArgs.length === 0 ? name : `${name}<${typeArgs.map(typeKey).join(",")}>`;
    return remember(this.symbols, key, () => {
      const { t, declarations, theories } = this.run;
      const { parameters, type, interpretation, unique, nameSpan } = declarations.domainFunction(name);
      const types = new Map(declarations.domain(domainName).typeParameters.map((each, index) => [each, typeArgs[index]]));
      const [sort, ...sorts] = [type, ...parameters].map((each) => this.sort(substituteType(each, types)));
      const onUse = (): void => {
        this.domains.noteFunction(name, typeArgs);
        if (unique && sorts.length === 0) this.distinguish(symbol);
      };
      const interpreted = interpretation !== undefined;
      const symbol: Sym = t.symbol(interpreted ? smtName(interpretation, nameSpan) : key, sorts, sort, { interpreted, onUse });
      this.domainFunctions.set(symbol, { domain: domainName, name, typeArgs, summand, memory });
      if (!interpreted) theories.extensional(symbol);
      return symbol;
    });
  }

  family(resource: Resource): Family {
    if (resource.kind === "field") return this.field(resource.field);
    if (resource.kind === "predicate") {
      const { parameters } = this.run.declarations.predicate(resource.predicate);
      return this.familyFor("predicate", resource.predicate, () => [Snap, ...this.sorts(parameters)]);
    }
    const { key, holes } = wandShape(this.run.declarations, resource);
    return this.familyFor("wand", key, () => [
      Snap,
      ...holes.map((each) => (each.kind === "value" ? this.sort(each.expr.type) : Snap)),
    ]);
  }

  field(name: string): Family {
    return this.familyFor("field", name, () => [this.sort(this.run.declarations.field(name).type), Ref]);
  }

  /** The term by which a predicate instance or a wand serves as a trigger. */
  touched(family: Family, args: readonly Term[]): Term {
    return this.run.t.apply(this.run.names.shared(`touched<${family.name}>`, family.keys, Bool), ...args);
  }

  /** Lets triggers match a location that an assertion names. */
  touch({ family, args, range }: Pick<Share, "family" | "args" | "range">, heap?: Heap): void {
    const table = heap?.get(family);
    const store = table?.kind === "total" ? table.store : undefined;
    if (family.kind === "field" && !store) return;
    if (!this.run.declarations.isTrigger(family.kind === "wand" ? family.kind : family.name)) return;
    const term = family.kind === "field" && store ? family.stores.get(store, args) : this.touched(family, args);
    if (range) this.hint(range, term);
    else this.run.assume(this.run.names.mention(term));
  }

  /** On a second try, lets the solver see a term for every location of a range that it comes across. */
  private hint({ variables, triggers }: Range, term: Term): void {
    const { t, axioms, names } = this.run;
    const formula = t.forall(variables, triggers, names.mention(term));
    if (term.kind === "application" && triggers.length > 0 && formula.free.length === 0)
      axioms.addToReserve(term.symbol, () => formula);
  }

  private familyFor(kind: Family["kind"], name: string, signature: () => Sort[]): Family {
    return remember(this.families, `${kind} ${name}`, () => {
      const [value, ...keys] = signature();
      const { theories } = this.run;
      const id = kind === "wand" ? `wand${this.families.size}` : name;
      return { kind, name: id, keys, value, stores: new Stores(theories, theories.sort(`Store<${kind} ${id}>`), keys, value) };
    });
  }

  /** Unique constants get different numbers, which takes one fact each rather than one for each pair. */
  private distinguish(symbol: Sym): void {
    const { t, names, axioms } = this.run;
    const number = names.shared(`unique<${symbol.sort}>`, [symbol.sort], Int);
    axioms.addAfter(symbol, t.eq(t.apply(number, t.apply(symbol)), t.int(t.apply(symbol).id)));
  }
}

function smtName(text: string, span: Span): string {
  if (!SMT_NAME.test(text.trim())) throw new Unsupported(`"${text}" is not the name of an SMT-LIB sort or operator.`, span);
  return text.trim();
}
