// A piece of new text, and the order of those that meet at one offset.

export const Rank = { closing: 0, block: 1, statement: 2, opening: 3 } as const;

export interface Addition {
  readonly at: number;
  readonly text: string;
  readonly rank: (typeof Rank)[keyof typeof Rank];
}
