// The declarations that all generated programs share, and how their resources are written.
//
// A resource is named by a string. A place is a resource with a value: a field such as `x.f`, the field of all members of
// a set (`s.f`, whose value is an expression in `r`), or a list (`List(z)`, whose value is its length).

export const PRELUDE = `field f: Int
field g: Int
field next: Ref
field item: Int
predicate Pair(o: Ref) { acc(o.f) && acc(o.g) }
predicate Half(o: Ref) { acc(o.f, 1/2) }
predicate Box(o: Ref) { Half(o) && acc(o.g, 1/2) }
predicate Positive(o: Ref) { acc(o.g) && o.g > 0 }
predicate When(o: Ref, on: Bool) { on ==> acc(o.f) }
predicate List(o: Ref) { acc(o.item) && acc(o.next) && (o.next != null ==> List(o.next)) }
function get(o: Ref): Int requires acc(o.f) { o.f }
function first(o: Ref): Int requires Pair(o) { unfolding Pair(o) in get(o) }
function either(o: Ref, t: Ref, on: Bool): Int requires acc(o.f) && acc(t.f) { on ? o.f : t.f }
function at(all: Set[Ref], o: Ref): Int requires (forall r: Ref :: r in all ==> acc(r.f)) && o in all { o.f }
function len(o: Ref): Int requires List(o) ensures result > 0 { unfolding List(o) in (o.next == null ? 1 : 1 + len(o.next)) }
`;

export const PARAMETERS = "x: Ref, y: Ref, z: Ref, e: Ref, s: Set[Ref], a: Int, b: Int, c: Bool, p: Perm";
export const ARGUMENTS = "x, y, z, e, s, a, b, c, p";

export const SET = "s.f";
export const LIST = "List(z)";
/** A local variable. It has a value as a place does, but needs no permission. */
export const LOCAL = "k";

/** A positive amount of unknown size. Amounts are sums of powers of two, so arithmetic on them is exact. */
export const SOME = 2 ** -20;

export type Share = readonly [resource: string, amount: number];

export interface Wand {
  readonly left: readonly Share[];
  readonly right: readonly Share[];
  readonly footprint: readonly Share[];
  /** The values that the right side promises. `undefined` stands for the value on the left side. */
  readonly promises: readonly (readonly [place: string, value: string | undefined])[];
  /** The right side gives all of the footprint back in one case only. */
  readonly conditional?: boolean;
}

export const isField = (resource: string) => /^[xy]\.[fg]$/.test(resource);
export const isWand = (resource: string) => resource.includes("--*");

export const predicatesOf = (object: string) => ["Pair", "Half", "Box"].map((name) => `${name}(${object})`);

export function bodyOf(resource: string): Share[] | undefined {
  const [, name, object] = /^(Pair|Half|Box)\((\w)\)$/.exec(resource) ?? [];
  if (name === "Pair")
    return [
      [`${object}.f`, 1],
      [`${object}.g`, 1],
    ];
  if (name === "Box")
    return [
      [`Half(${object})`, 1],
      [`${object}.g`, 1 / 2],
    ];
  return name === "Half" ? [[`${object}.f`, 1 / 2]] : undefined;
}

export const scaled = (shares: readonly Share[], factor: number): Share[] =>
  shares.map(([resource, amount]) => [resource, amount * factor]);

export function amountText(amount: number): string {
  let [numerator, denominator] = [Math.floor(amount * 256), 256];
  if (numerator === 0) return "wildcard";
  while (numerator % 2 === 0 && denominator > 1) [numerator, denominator] = [numerator / 2, denominator / 2];
  return numerator === denominator ? "write" : `${numerator}/${denominator}`;
}

export function acc(resource: string, amount: number | string): string {
  if (isWand(resource)) return Array.from({ length: Number(amount) }, () => `(${resource})`).join(" && ");
  const text = typeof amount === "string" ? amount : amountText(amount);
  if (resource === SET) return `(forall r: Ref :: r in s ==> acc(r.f, ${text}))`;
  return text === "write" ? `acc(${resource})` : `acc(${resource}, ${text})`;
}

export const accAll = (shares: readonly Share[]) => shares.map((share) => acc(...share)).join(" && ") || "true";

/** `reading` is an expression for the place's current value. */
export function fact(place: string, reading: string, value: string): string {
  return place === SET ? `(forall r: Ref :: r in s ==> ${reading} == ${value})` : `${reading} == ${value}`;
}

/** Whether the text means the same in every method. */
export const isPortable = (text: string) => !/\b[vlin]\d|\bold\b/.test(text);
