// Who holds how much of what. Only an allocation makes permission to a location: from then on it is moved, or lost.
import type { Span } from "../../../src/core/span";
import { Fault } from "./faults";
import { Fraction } from "./fraction";

/** A location, an instance of a predicate, or a token. It is known by its identity. */
export interface Resource {
  readonly name: string;
}

export interface Claim {
  readonly resource: Resource;
  readonly amount: Fraction | "read";
  readonly span: Span;
}

/** `read` takes this part of what is held, which is too little to stand in the way of a later claim. */
const SLIVER = new Fraction(1n, 1n << 20n);

export class Holdings {
  private readonly amounts = new Map<Resource, Fraction>();

  /** If it is not `counted`, nothing is ever lacking. */
  constructor(private readonly counted: boolean) {}

  of(resource: Resource): Fraction {
    return this.amounts.get(resource) ?? Fraction.NONE;
  }

  add(resource: Resource, amount = Fraction.WRITE): void {
    this.amounts.set(resource, this.of(resource).plus(amount));
  }

  require({ resource, amount, span }: Claim): void {
    const held = this.of(resource);
    if (this.counted && (amount === "read" ? !held.isPositive : held.isBelow(amount)))
      throw new Fault("permission", span, `this needs ${amount.toString()} of ${resource.name}, and ${held.toString()} is held`);
  }

  /** With no receiver, what is claimed is lost. */
  give(claims: readonly Claim[], receiver?: Holdings): void {
    for (const claim of this.counted ? claims : []) {
      this.require(claim);
      const held = this.of(claim.resource);
      const amount = claim.amount === "read" ? held.times(SLIVER) : claim.amount;
      this.amounts.set(claim.resource, held.minus(amount));
      receiver?.add(claim.resource, amount);
    }
  }

  giveAll(receiver: Holdings): void {
    for (const [resource, amount] of this.amounts) receiver.add(resource, amount);
    this.amounts.clear();
  }

  copy(): Holdings {
    const copy = new Holdings(this.counted);
    for (const [resource, amount] of this.amounts) copy.add(resource, amount);
    return copy;
  }
}
