// What a user can ask Krait to take on trust, by name.

export const ASSUMPTIONS = {
  termination: "Recursive functions are well defined; what a measured loop or a proof script runs ends",
  "no-overflow": "Runs in which signed arithmetic overflows are left out. Unsigned arithmetic still wraps",
  allocation:
    "Runs in which malloc fails, or the size of an array is not positive, are left out. What is not initialised holds any value",
} as const;

export type Assumption = keyof typeof ASSUMPTIONS;

export const isAssumption = (name: unknown): name is Assumption => typeof name === "string" && Object.hasOwn(ASSUMPTIONS, name);
