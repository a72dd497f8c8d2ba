// What one path knows of its values: which are equal, and which differ.

/** A symbol, a constant, or an operator applied to such. */
export type Value = string;

const isConstant = (value: Value): boolean => /^(null|true|false|\d+)$/.test(value);

export class Facts {
  constructor(
    private readonly leaders: ReadonlyMap<Value, Value> = new Map(),
    private readonly apart: readonly (readonly [Value, Value])[] = [],
  ) {}

  /** The one that stands for all that are equal to it: a constant, if there is one. */
  leader(value: Value): Value {
    return this.leaders.get(value) ?? value;
  }

  same(a: Value, b: Value): boolean {
    return this.leader(a) === this.leader(b);
  }

  allSame(a: readonly Value[], b: readonly Value[]): boolean {
    return a.every((each, index) => this.same(each, b[index]));
  }

  aliases(value: Value): Value[] {
    const leader = this.leader(value);
    return [leader, ...[...this.leaders].flatMap(([each, its]) => (its === leader ? [each] : []))];
  }

  /** Whether they are equal, if that is known. */
  decide(a: Value, b: Value): boolean | undefined {
    const [x, y] = [this.leader(a), this.leader(b)];
    if (x === y) return true;
    const differ = this.apart.some(([p, q]) => (p === x && q === y) || (p === y && q === x));
    return differ || (isConstant(x) && isConstant(y)) ? false : undefined;
  }

  /** Nothing if the opposite is known. */
  with(a: Value, b: Value, equal: boolean): Facts | undefined {
    const known = this.decide(a, b);
    if (known !== undefined) return known === equal ? this : undefined;
    const [x, y] = [this.leader(a), this.leader(b)];
    if (!equal) return new Facts(this.leaders, [...this.apart, [x, y]]);
    const [from, to] = isConstant(x) ? [y, x] : [x, y];
    const moved = (value: Value): Value => (value === from ? to : value);
    return new Facts(
      new Map([...this.leaders].map(([each, leader]) => [each, moved(leader)])).set(from, to),
      this.apart.map(([p, q]) => [moved(p), moved(q)]),
    );
  }
}
