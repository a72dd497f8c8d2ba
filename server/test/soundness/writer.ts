// Writes one block of a method, one statement a line, and keeps its beliefs up to date.
import type { Beliefs } from "./beliefs";
import type { Dice } from "./dice";
import { acc, accAll, amountText, bodyOf, fact, isField, isWand, LIST, LOCAL, scaled, SET, type Share } from "./vocabulary";

/** Writes a few statements, or nothing if it does not apply. */
export type Rule = (writer: Writer) => void;

/** What the blocks of one program share. */
export interface Draft {
  readonly dice: Dice;
  readonly rules: readonly Rule[];
  /** The places and predicates that this program works with. */
  readonly resources: readonly string[];
  readonly methods: string[];
  names: number;
}

export class Writer {
  readonly lines: string[] = [];
  readonly dice: Dice;

  constructor(
    readonly draft: Draft,
    public beliefs: Beliefs,
    /** The declarations at the top of the method. */
    readonly locals: string[],
    readonly depth: number,
  ) {
    this.dice = draft.dice;
  }

  emit(...lines: string[]): void {
    this.lines.push(...lines);
  }

  name(prefix: "v" | "l" | "i" | "n" | "m"): string {
    return `${prefix}${this.draft.names++}`;
  }

  local(prefix: "v" | "i" | "n", type: string): string {
    const name = this.name(prefix);
    this.locals.push(`var ${name}: ${type}`);
    return name;
  }

  inner(beliefs = this.beliefs.copy()): Writer {
    return new Writer(this.draft, beliefs, this.locals, this.depth + 1);
  }

  get indented(): string[] {
    return this.lines.map((line) => `  ${line}`);
  }

  /** Mostly stops after the mistake, which later statements could cover up. */
  steps(count: number): this {
    for (let done = 0, tries = 0; done < count && tries < 6 * count; tries++) {
      if (this.dice.slipped && !this.dice.oneIn(4)) break;
      const before = this.lines.length;
      this.dice.pick(this.draft.rules)(this);
      if (this.lines.length > before) done++;
    }
    return this;
  }

  /** One of the options whose needs are met, or by mistake one that falls short. */
  afford<Option>(operation: string, options: readonly Option[], needs: (option: Option) => readonly Share[]): Option | undefined {
    const met = options.filter((each) => this.beliefs.has(needs(each)));
    const unmet = options.filter((each) => !met.includes(each));
    const nearly = unmet.filter((each) => needs(each).every(([resource]) => this.beliefs.amount(resource) > 0));
    if (nearly.length > 0 && this.dice.slip(`${operation} with too little`)) return this.dice.pick(nearly);
    if (unmet.length > 0 && this.dice.slip("an operation with no permission")) return this.dice.pick(unmet);
    return this.dice.pickIfAny(met);
  }

  /** Every resource with every amount that programs move. */
  get shares(): Share[] {
    const wands = [...this.beliefs.wands.keys()].map((wand): Share => [wand, 1]);
    return [
      ...this.draft.resources.flatMap((resource) => [1 / 4, 1 / 2, 1, 1].map((amount): Share => [resource, amount])),
      ...wands,
    ];
  }

  /** A part of what is held. */
  someHeld(): Share[] {
    return [...this.beliefs.held]
      .filter(([, amount]) => amount >= 1 / 4 && !this.dice.oneIn(4))
      .map(([resource, amount]) => [resource, isWand(resource) ? 1 : Math.floor(amount * 4) / (this.dice.oneIn(3) ? 8 : 4)]);
  }

  spend(operation: string, shares: readonly Share[]): void {
    if (shares.length === 0 || !this.dice.slip(`${operation} keeps the permission`)) this.beliefs.remove(shares);
  }

  /** Gives the shares to someone who may change their values. */
  giveAway(operation: string, shares: readonly Share[]): void {
    this.spend(operation, shares);
    const exposed = this.beliefs.exposedBy(shares);
    if (exposed.length === 0 || !this.dice.slip(`${operation} keeps the value`)) this.beliefs.forget(exposed);
  }

  /** Whether the block has a statement that assigns to the place. */
  assigns(place: string): boolean {
    return this.lines.some((line) => line.includes(`${place === SET ? "e.f" : place} :=`));
  }

  inhale(shares: readonly Share[]): void {
    this.emit(`inhale ${accAll(shares)}`);
    this.beliefs.add(shares);
  }

  fold(predicate: string, amount: number): void {
    this.emit(`fold ${acc(predicate, amount)}`);
    this.spend("fold", scaled(bodyOf(predicate) ?? [], amount));
    this.beliefs.add([[predicate, amount]]);
  }

  unfold(predicate: string, amount: number): void {
    this.emit(`unfold ${acc(predicate, amount)}`);
    this.spend("unfold", [[predicate, amount]]);
    this.beliefs.add(scaled(bodyOf(predicate) ?? [], amount < 1 && this.dice.slip("unfold ignores the amount") ? 1 : amount));
  }

  /** Gets the shares by unfolding and folding, and inhales what is still missing. */
  obtain(shares: readonly Share[]): void {
    const { beliefs } = this;
    for (const [resource, amount] of shares) {
      const missing = () => Math.ceil((amount - beliefs.amount(resource)) * 256) / 256;
      for (const holder of ["Box", "Half", "Pair"].flatMap((name) => [`${name}(x)`, `${name}(y)`])) {
        const holds = (outer: string): boolean => bodyOf(outer)?.some(([part]) => part === resource || holds(part)) ?? false;
        const available = Math.floor(beliefs.amount(holder) * 8) / 8;
        if (missing() > 0 && available > 0 && holds(holder)) this.unfold(holder, available);
      }
      const [body, lack] = [bodyOf(resource), missing()];
      if (lack > 0 && body) {
        const present = beliefs.amount(resource);
        beliefs.remove([[resource, present]]);
        this.obtain(scaled(body, lack));
        beliefs.add([[resource, present]]);
        this.fold(resource, lack);
      } else if (lack > 0) this.inhale([[resource, lack]]);
      beliefs.remove([[resource, amount]]);
    }
    beliefs.add(shares);
  }

  /** An expression for the place's value, if what is held allows one. */
  reading(place: string): string | undefined {
    const { beliefs } = this;
    if (place === LOCAL) return place;
    const ways: string[] = [];
    if (beliefs.amount(place) > 0) {
      ways.push(place === SET ? "r.f" : place === LIST ? "len(z)" : place);
      if (isField(place) && place.endsWith("f")) ways.push(place, `get(${place[0]})`);
    }
    for (const [holder, amount] of beliefs.held) {
      if (!bodyOf(holder)?.some(([part]) => part === place)) continue;
      ways.push(`(unfolding acc(${holder}, ${amountText(amount)}) in ${place})`);
      if (holder.startsWith("Pair") && place.endsWith("f")) ways.push(`first(${place[0]})`);
    }
    return this.dice.pickIfAny(ways);
  }

  /** An integer expression, and its value in terms that never change. */
  integer(): { text: string; value: string } {
    const known = [...this.beliefs.values].filter(([place]) => place !== SET);
    const source = this.dice.oneIn(2) ? this.dice.pickIfAny(known) : undefined;
    const reading = source && this.reading(source[0]);
    if (source && reading) {
      const tail = this.dice.pick([" + 1", " - a", " * 2", ""]);
      return { text: `${reading}${tail}`, value: `(${source[1]}${tail})` };
    }
    const text = this.dice.pick(["a", "b", "0", "1", "2", "7"]);
    return { text, value: text };
  }

  /** All that is believed of the values that can be read. */
  facts(): { place: string; value: string; text: string }[] {
    return [...this.beliefs.values].flatMap(([place, value]) => {
      const reading = this.reading(place);
      return reading ? [{ place, value, text: fact(place, reading, value) }] : [];
    });
  }

  /** Claims all that is believed, so that a mistaken belief makes the program wrong. */
  claim(): void {
    const permissions = [
      accAll([...this.beliefs.held]),
      ...this.beliefs.guarded.map(({ condition, share }) => `(${condition} ==> ${acc(...share)})`),
    ];
    this.emit(...this.facts().map(({ text }) => `assert ${text}`), `assert ${permissions.join(" && ")}`);
  }
}
