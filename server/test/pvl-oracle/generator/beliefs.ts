// What the generator believes that the code at hand holds and knows. Places and values are PVL text.

export interface Belief {
  /** A `location` is a field or one element, and an `array` is all elements, as in `a[*]`. */
  readonly kind: "location" | "array" | "variable" | "predicate";
  /** A multiple of 1/64. */
  readonly amount: number;
  /** Over variables that never change. For an array, `#` stands for the index. */
  readonly value?: string;
}

export type Held = Belief & { readonly place: string };

export const amountText = (amount: number): string => (amount === 1 ? "write" : `${amount * 64}\\64`);
export const arrayOf = (place: string): string => place.replace("[*]", "");
export const atIndex = (value: string, index: string): string => value.replaceAll("#", index);
export const namesIn = (text: string): string[] => text.match(/[a-z]\w*/gi) ?? [];
export const replaceName = (text: string, name: string, by: string): string => text.replace(new RegExp(`\\b${name}\\b`, "g"), by);

export const isScalar = ({ kind }: Held): boolean => kind === "location" || kind === "variable";
export const isWritable = (held: Held): boolean => isScalar(held) && held.amount === 1;
export const isOwnedLocation = ({ kind, amount }: Held): boolean => kind === "location" && amount === 1;

function conjunctsOf({ place, kind, amount, value }: Held): string[] {
  if (kind === "predicate") return [`[${amountText(amount)}]${place}`];
  const permission = kind === "variable" ? [] : [`Perm(${place}, ${amountText(amount)})`];
  if (value === undefined) return permission;
  if (kind !== "array") return [...permission, `${place} == ${value}`];
  const array = arrayOf(place);
  return [...permission, `(\\forall int k = 0 .. ${array}.length; {: ${array}[k] :} == ${atIndex(value, "k")})`];
}

export class Beliefs {
  private readonly places = new Map<string, Held>();

  constructor(held: readonly Held[] = []) {
    for (const each of held) this.set(each);
  }

  get all(): Held[] {
    return [...this.places.values()];
  }

  get(place: string): Held | undefined {
    return this.places.get(place);
  }

  set(held: Held): void {
    this.places.set(held.place, held);
  }

  drop(place: string): void {
    this.places.delete(place);
  }

  gain(held: Held): void {
    const kept = this.get(held.place);
    this.set({ ...held, amount: held.amount + (kept?.amount ?? 0), value: held.value ?? kept?.value });
  }

  /** Returns the part that was taken. */
  lose(held: Held, amount = held.amount): Held {
    if (amount < held.amount) this.set({ ...held, amount: held.amount - amount });
    else this.drop(held.place);
    return { ...held, amount };
  }

  copy(): Beliefs {
    return new Beliefs(this.all);
  }

  toString(): string {
    return this.all.flatMap(conjunctsOf).join(" ** ") || "true";
  }
}
