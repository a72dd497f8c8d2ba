// Random expressions. gcc knows their types, so the generator need not: it avoids most undefined behaviour, and the runs tell the rest.
import { type Callee, type Indexer, type Place, placesOf, type Scope } from "./scope";
import { gcc, literal, opaque } from "./text";
import { declarator, LEVEL, type Pointer, sample, type Type } from "./types";

const EDGES = [
  ...["127", "128", "255", "256", "32767", "65535", "0x7fffffff", "0x80000000", "2147483648", "0xffffffff", "4294967295"],
  ...["1u", "0u", "1L", "1ul", "(-1L)", "017", "'a'", "'\\xff'", "'\\0'", "0x7fffffffffffffff", "0xffffffffffffffff", "1ll"],
  ...["INT_MAX", "INT_MIN", "UINT_MAX", "LONG_MIN", "CHAR_MIN", "USHRT_MAX", "SIZE_MAX", "UINT8_MAX", "sizeof(long)"],
];
const COMPARISONS = ["<", "<=", "==", "!=", ">", ">="];

export const operation = (left: string, operator: string, right: string): string =>
  opaque(`(${opaque(left)} ${operator} ${opaque(right)})`);

export class Expressions {
  readonly places: readonly Place[];
  private readonly dice;

  constructor(private readonly scope: Scope) {
    this.places = placesOf(scope);
    this.dice = scope.world.dice;
  }

  /** Later variables are preferred, since they lead to the earlier ones. */
  choose(wanted: (place: Place) => boolean): Place | undefined {
    const all = this.places.filter(wanted);
    return all.length > 0 ? all[Math.max(this.dice.below(all.length), this.dice.below(all.length))] : undefined;
  }

  /** For a place whose address is taken. The sanitizers would miss one that is too large. */
  readonly safeIndex: Indexer = (length) => {
    const { dice } = this;
    const counter = dice.pickIfAny(this.scope.variables.filter(({ below = Infinity }) => below <= length));
    if (length === 1) return "0";
    if (counter && !dice.oneIn(3)) return dice.oneIn(4) ? `(${length - 1} - ${counter.name})` : counter.name;
    if (dice.oneIn(6)) return `((unsigned)${this.scalar()} % ${length})`;
    return dice.oneIn(6) ? `(${this.scalar()} ? ${length - 1} : 0)` : `${dice.below(length)}`;
  };

  readonly index: Indexer = (length, past) => {
    const { dice } = this;
    if (!past || !dice.slip(`an index that the ${past} may catch`)) return this.safeIndex(length);
    const index = past === "check" && dice.oneIn(3) ? `((int)${this.safeIndex(length)} - 1)` : `(${this.safeIndex(length)} + 1)`;
    return past === "check" ? `${gcc("within(")}${index}${gcc(`, ${length})`)}` : opaque(index);
  };

  private scalar(): string {
    return this.dice.pickIfAny(this.scope.variables.filter(({ type }) => type.kind === "integer"))?.name ?? "1";
  }

  constant(): string {
    const { dice } = this;
    if (dice.oneIn(5)) return dice.pick(EDGES);
    return (dice.oneIn(4) ? dice.pickIfAny(this.scope.world.constants) : undefined) ?? literal(BigInt(dice.below(12) - 3));
  }

  read(): string {
    const place = this.choose(({ type }) => type.kind === "integer");
    return place ? opaque(place.text(this.index)) : this.constant();
  }

  target(): string | undefined {
    return this.choose(({ type, isWritable }) => type.kind === "integer" && isWritable)?.text(this.index);
  }

  number(depth = 2): string {
    const { dice, scope } = this;
    const { world } = scope;
    if (depth === 0 || dice.oneIn(4)) return dice.oneIn(4) ? this.constant() : this.read();
    const operand = () => this.number(depth - 1);
    const forms: Record<string, () => string | undefined> = {
      sum: () => operation(operand(), dice.pick(["+", "-"]), operand()),
      product: () => operation(operand(), "*", dice.oneIn(6) ? this.read() : this.constant()),
      division: () => operation(operand(), dice.pick(["/", "%"]), this.divisor()),
      shift: () => {
        const left = dice.oneIn(3) ? operand() : `(${dice.pick(["unsigned", "unsigned char", "unsigned long"])})${operand()}`;
        return dice.oneIn(2) ? operation(left, "<<", this.count()) : operation(operand(), ">>", this.count());
      },
      bits: () => operation(operand(), dice.pick(["&", "|", "^"]), dice.oneIn(4) ? this.read() : this.constant()),
      unary: () => opaque(`(${dice.pick(["-", "-", "~", "!", "+"])}${opaque(operand())})`),
      cast: () => `((${dice.pick(world.integers).name})${operand()})`,
      condition: () => this.condition(depth),
      conditional: () => `(${this.condition(depth - 1)} ? ${operand()} : ${operand()})`,
      macro: () => (world.macros.length > 0 ? `${dice.pick(world.macros)}(${operand()}, ${operand()})` : undefined),
      sizeof: () => (dice.oneIn(3) ? this.size() : undefined),
      effect: () => (dice.oneIn(2) ? this.effect() : undefined),
      "call as an operand": () => {
        const callee = dice.pickIfAny(world.callees.filter(({ result }) => result?.kind === "integer"));
        return callee && this.call(callee);
      },
    };
    const name = dice.pick([...Object.keys(forms), "sum", "sum", "cast"]);
    const made = forms[name]();
    if (made) world.features.add(name);
    return made ?? operand();
  }

  private size(): string | undefined {
    const place = this.choose(() => true)?.text(() => "0");
    return place && `sizeof(${place})`;
  }

  divisor(): string {
    const { dice } = this;
    if (dice.slip("a divisor that may be zero")) return this.read();
    return dice.oneIn(5) ? `(${this.scalar()} ? 3 : -2)` : dice.pick(["2", "3", "7", "(-1)", "(-3)", "4u", "10L", "256"]);
  }

  count(): string {
    const { dice } = this;
    if (dice.slip("any count of a shift")) return dice.oneIn(2) ? this.read() : dice.pick(["32", "(-1)", "64", "32L"]);
    return dice.oneIn(4) ? this.safeIndex(8) : dice.pick(["0", "1", "2", "4", "7", "8", "24", "31", "3L"]);
  }

  /** Krait has to refuse it where the order matters. */
  effect(): string | undefined {
    const { dice } = this;
    const target = this.target() ?? "";
    const step = dice.pick(["++", "--"]);
    const forms = [`(${target}${step})`, `(${step}${target})`, `(${target} = ${this.number(0)})`];
    return target === "" ? undefined : opaque(dice.oneIn(4) ? `(${dice.pick(forms)}, ${this.read()})` : dice.pick(forms));
  }

  condition(depth = 1): string {
    const { dice } = this;
    const operand = () => this.number(Math.max(0, depth - 1));
    if (depth > 0 && dice.oneIn(4)) return `(${this.condition(depth - 1)} ${dice.pick(["&&", "||"])} ${this.number(1)})`;
    const place = dice.oneIn(3) ? this.choose(({ type }) => type.kind === "pointer") : undefined;
    const other = place?.type.kind === "pointer" && this.pointer({ ...place.type, reach: 1, level: Infinity, isWhole: false }, 0);
    if (!place || !other) return operation(dice.oneIn(2) ? this.scalar() : operand(), dice.pick(COMPARISONS), operand());
    this.scope.world.features.add("equality of pointers");
    return operation(place.text(this.index), dice.pick(["==", "!="]), other);
  }

  /** The ways to write a pointer that keeps the type's promises, each with the variable that it starts from. */
  sources(wanted: Pointer): { readonly place: Place; readonly text: () => string }[] {
    const { dice, safeIndex } = this;
    const moved = (text: string, length: number): string => {
      const offset = safeIndex(length - wanted.reach + 1);
      return offset === "0" ? text : dice.pick([`(${text} + ${offset})`, `(&${text}[${offset}])`, `(${offset} + ${text})`]);
    };
    const fits = (level: number, isWhole = false, isWritable = true) =>
      level <= wanted.level && (isWhole || !wanted.isWhole) && (isWritable || !!wanted.isConst);
    return this.places.flatMap((place) => {
      const { type, text } = place;
      const isObject = place.isAddressable && fits(place.level, place.isWhole, place.isWritable);
      if (type === wanted.target) return isObject && wanted.reach === 1 ? { place, text: () => `(&${text(safeIndex)})` } : [];
      if (type.kind === "array" && type.element === wanted.target && type.length >= wanted.reach && isObject)
        return { place, text: () => moved(text(safeIndex), type.length) };
      if (type.kind !== "pointer" || type.target !== wanted.target || type.reach < wanted.reach) return [];
      if (!fits(type.level, type.isWhole, !type.isConst) || (type.mayBeNull && !wanted.mayBeNull)) return [];
      return { place, text: () => moved(text(safeIndex), type.mayBeNull ? wanted.reach : type.reach) };
    });
  }

  pointer(wanted: Pointer, depth = 1): string | undefined {
    const { dice } = this;
    if (wanted.mayBeNull && dice.oneIn(3)) return dice.pick(["NULL", "0"]);
    const source = dice.pickIfAny(this.sources(wanted))?.text();
    if (!source || depth === 0) return source;
    if (dice.oneIn(5)) return `(${this.condition(0)} ? ${source} : ${this.pointer(wanted, 0) ?? source})`;
    const gives = ({ result }: Callee) => result?.kind === "pointer" && result.target === wanted.target;
    const callee = wanted.reach === 1 && !wanted.isWhole ? dice.pickIfAny(this.scope.world.callees.filter(gives)) : undefined;
    return (callee && this.call(callee, wanted.level)) ?? source;
  }

  /** What may be assigned to a place of the type. */
  value(type: Type): string | undefined {
    if (type.kind === "integer") return this.number();
    if (type.kind === "pointer") return this.pointer(type);
    const callee = this.dice.pickIfAny(this.scope.world.callees.filter(({ result }) => result === type));
    if (callee && this.dice.oneIn(2)) return this.call(callee);
    return type.kind === "struct" ? this.choose((each) => each.type === type)?.text(this.index) : undefined;
  }

  /** With `isStatic` it is a constant, and the scope must have only globals. */
  initialiser(type: Type, isStatic = false): string | undefined {
    const { dice } = this;
    if (type.kind === "integer")
      return dice.oneIn(3) && !isStatic ? this.read() : dice.oneIn(8) ? literal(sample(dice, type)) : this.constant();
    if (type.kind === "pointer") return isStatic ? this.address(type) : this.pointer(type, 0);
    const parts =
      type.kind === "struct"
        ? type.members.map((each) => ({ label: `.${each.name}`, type: each.type }))
        : Array.from({ length: type.length }, (_, i) => ({ label: `[${i}]`, type: type.element }));
    const isDesignated = dice.oneIn(4);
    const given = parts.filter((each, i) => i === 0 || each.type.kind !== "integer" || !isDesignated || dice.oneIn(2));
    if (given.length > 1 && given.at(-1)?.type.kind === "integer" && dice.oneIn(4)) given.pop();
    const values = given.map((each) => this.initialiser(each.type, isStatic));
    if (values.includes(undefined)) return undefined;
    const written = values.map((value, i) => (isDesignated ? `${given[i].label} = ${value ?? ""}` : value));
    return `{${(isDesignated && dice.oneIn(2) ? written.reverse() : written).join(", ")}}`;
  }

  private address({ target }: Pointer): string | undefined {
    const isPlain = ({ root }: Place) => !declarator(root.type, "").includes("*") && root.type.kind !== "struct";
    const place = this.choose((each) => each.type === target && each.isWritable && isPlain(each));
    return place && `&${place.text((length) => `${this.dice.below(length)}`)}`;
  }

  /** A pointer that it returns leads to no object above `level`. */
  call({ name, parameters, hasContract }: Callee, level = Infinity): string | undefined {
    const { dice } = this;
    const used = new Set<Place["root"]>();
    const args = parameters.map(({ type, below }) => {
      if (below) return dice.slip("a count that is too large") ? `${below}` : this.safeIndex(below);
      if (type.kind === "integer") return hasContract ? this.safeIndex(9) : this.number(0);
      if (type.kind !== "pointer") return this.choose((each) => each.type === type)?.text(this.index);
      const isShort = hasContract && type.reach > 1 && dice.slip("an argument that is too short");
      const wanted = { ...type, ...(type.level === LEVEL.argument && { level }), ...(isShort && { reach: 1, isWhole: true }) };
      const all = this.sources(wanted);
      const apart = all.filter(({ place }) => !used.has(place.root));
      const source = dice.pickIfAny(hasContract && apart.length > 0 && !dice.slip("arguments that overlap") ? apart : all);
      if (source) used.add(source.place.root);
      return source?.text();
    });
    if (args.includes(undefined)) return undefined;
    this.scope.world.features.add(hasContract ? "call by contract" : "inlined call");
    return `${name}(${args.join(", ")})`;
  }
}
