// The generator's randomness, and its one deliberate mistake.

export interface SlipPlan {
  readonly kind: string;
  /** Which of the chances to make this kind of mistake is taken, from 0. */
  readonly occurrence: number;
}

export class Dice {
  /** How often each kind of mistake could have been made so far. */
  readonly chances = new Map<string, number>();
  slipped = false;
  private position = 0;

  constructor(
    private readonly numbers: readonly number[],
    private readonly plan?: SlipPlan,
  ) {}

  below(bound: number): number {
    return this.numbers[this.position++ % this.numbers.length] % bound;
  }

  oneIn(odds: number): boolean {
    return this.below(odds) === 0;
  }

  /** The list must not be empty. */
  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  pickIfAny<Item>(items: readonly Item[]): Item | undefined {
    return items.length > 0 ? this.pick(items) : undefined;
  }

  /** Whether to make the mistake here. */
  slip(kind: string): boolean {
    const occurrence = this.chances.get(kind) ?? 0;
    this.chances.set(kind, occurrence + 1);
    const now = this.plan?.kind === kind && this.plan.occurrence === occurrence;
    this.slipped ||= now;
    return now;
  }
}
