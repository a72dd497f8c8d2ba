// What the generator believes to be held and known at a point of the program.
import { bodyOf, isWand, LOCAL, scaled, type Share, type Wand } from "./vocabulary";

const LONGEST_VALUE = 150;

export class Beliefs {
  held = new Map<string, number>();
  /** Expressions over things that never change. */
  values = new Map<string, string>();
  /** Held only on some paths. */
  guarded: { readonly condition: string; readonly share: Share }[] = [];
  /** Perhaps owned but out of reach. Inhaling it again could make the path infeasible. */
  elsewhere: Share[] = [];

  /** `wands` describes every wand of the program, by its text. */
  constructor(readonly wands: Map<string, Wand>) {}

  copy(): Beliefs {
    const { held, values, guarded, elsewhere } = this;
    return Object.assign(new Beliefs(this.wands), {
      held: new Map(held),
      values: new Map(values),
      guarded: [...guarded],
      elsewhere: [...elsewhere],
    });
  }

  amount(resource: string): number {
    return this.held.get(resource) ?? 0;
  }

  has(shares: readonly Share[]): boolean {
    return shares.every(([resource]) => this.amount(resource) >= sum(shares, resource));
  }

  add(shares: readonly Share[]): void {
    for (const [resource, amount] of shares) {
      const total = this.amount(resource) + amount;
      if (total > 0) this.held.set(resource, total);
      else this.held.delete(resource);
    }
  }

  remove(shares: readonly Share[]): void {
    this.add(scaled(shares, -1));
  }

  /** The places that the shares are made of. */
  places(shares: readonly Share[]): Share[] {
    return shares.flatMap(([resource, amount]): Share[] => {
      const parts = isWand(resource) ? this.wands.get(resource)?.footprint : bodyOf(resource);
      return parts ? this.places(scaled(parts, amount)) : [[resource, amount]];
    });
  }

  /** The places with known values that the shares, which have just been given away, leave unprotected. */
  exposedBy(shares: readonly Share[]): string[] {
    return this.places(shares.filter(([resource]) => this.amount(resource) === 0))
      .map(([place]) => place)
      .filter((place) => this.values.has(place));
  }

  everything(): Share[] {
    return [...this.held, ...this.guarded.map(({ share }) => share), ...this.elsewhere];
  }

  hasRoomFor(shares: readonly Share[]): boolean {
    return this.fitTogether([...this.everything(), ...shares]);
  }

  fitTogether(shares: readonly Share[]): boolean {
    const places = this.places(shares);
    return places.every(([place]) => sum(places, place) <= 1);
  }

  know(place: string, value: string | undefined): void {
    if (value === undefined || value.length > LONGEST_VALUE) this.values.delete(place);
    else this.values.set(place, value);
  }

  forget(places: readonly string[]): void {
    for (const place of places) this.values.delete(place);
  }

  /** Records a write that happens only if the condition holds. */
  knowIf(condition: string, place: string, value: string): void {
    const before = this.values.get(place);
    this.know(place, before && `(${condition} ? ${value} : ${before})`);
  }

  static join(condition: string, yes: Beliefs, no: Beliefs): Beliefs {
    const joined = new Beliefs(yes.wands);
    for (const [resource, amount] of yes.held) joined.add([[resource, Math.min(amount, no.amount(resource))]]);
    for (const [branch, guard] of [
      [yes, condition],
      [no, `!(${condition})`],
    ] as const) {
      for (const [resource, amount] of branch.held) {
        const extra = amount - joined.amount(resource);
        if (extra > 0) joined.guarded.push({ condition: guard, share: [resource, extra] });
      }
    }
    joined.guarded.push(...yes.guarded.filter((each) => no.guarded.includes(each)));
    const dropped = [...yes.guarded, ...no.guarded].filter((each) => !joined.guarded.includes(each));
    joined.elsewhere = [...new Set([...yes.elsewhere, ...no.elsewhere, ...dropped.map(({ share }) => share)])];
    for (const place of [LOCAL, ...joined.places([...joined.held]).map(([each]) => each)]) {
      const [a, b] = [yes.values.get(place), no.values.get(place)];
      joined.know(place, a === b ? a : a && b && `(${condition} ? ${a} : ${b})`);
    }
    return joined;
  }
}

export function sum(shares: readonly Share[], resource: string): number {
  return shares.reduce((total, [each, amount]) => total + (each === resource ? amount : 0), 0);
}
