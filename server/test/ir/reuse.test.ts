// After an edit, a member is checked and lowered again exactly if something that it depends on has changed.
import assert from "node:assert/strict";
import type { Analysis } from "../../src/frontend/language";
import { openPvl } from "./support";

/** What the edits change comes last, so that nothing above it moves. */
const PROGRAM = `void alone() { assert 1 < 2; }
void inlines() { assert limit() == 1; }
requires committed(c); void locks(Cell c) { lock c; unlock c; }
requires idle(c); void forks(Cell c) { fork c; }
void makes() { Cell c = new Cell(); }
requires Perm(c.value, 1); void lends(Cell c) { borrows(c); }
void picks() { assert kind(1) == 1; }
pure int kind<T>(T x) = 2;
inline pure int limit() = 1;
requires true; void borrows(Cell c) { }
lock_invariant true;
class Cell {
  int value;
  requires true; run { }
  void last() { assert 3 < 4; }
}
`;

const EDITS: readonly (readonly [what: string, from: string, to: string])[] = [
  ["an inline definition", "limit() = 1", "limit() = 2"],
  ["a lock invariant", "lock_invariant true", "lock_invariant Perm(value, 1)"],
  ["the contract of run", "requires true; run", "requires false; run"],
  ["the fields of a class", "int value;", "int value; int other;"],
  ["a callee that comes to borrow", "requires true; void borrows", "requires AutoValue(c.value); void borrows"],
  ["a better overload", "inline pure", "pure int kind(int x) = 1; inline pure"],
  ["a function with the name of a field", "inline pure", "pure int value() = 1; inline pure"],
  ["an error in an inline definition", "limit() = 1", "limit() = x"],
  ["a syntax error", "assert 3 < 4", "assert 3 <"],
];

async function analyses(...texts: string[]): Promise<Analysis[]> {
  const document = await openPvl();
  const results = texts.map((each) => document.analyze(each));
  document.dispose();
  return results;
}

describe("the reuse of PVL's members", () => {
  it("keeps each member that an edit did not touch or move", async () => {
    const [before, after] = await analyses(PROGRAM, PROGRAM.replace("3 < 4", "3 < 5"));
    const renewed = after.program.methods.filter((each) => !before.program.methods.includes(each));
    assert.deepEqual(renewed.map(({ name }) => name).sort(), ["Cell.last"]);
  });

  it("outlasts a text that cannot be read", async () => {
    const [before, unreadable, after] = await analyses(PROGRAM, PROGRAM.replace("3 < 4;", "3 < 4; {"), PROGRAM);
    assert.deepEqual(unreadable.members, []);
    assert.ok(after.program.methods.length > 0 && after.program.methods.every((each) => before.program.methods.includes(each)));
  });

  it("tells a member from one of another class that had its text and its place", async () => {
    const [first, second] = [1, 2].map((n, i) => `class C${i} { void m() { assert n() == 1; } pure int n() = ${n}; }`);
    const texts = [`${" ".repeat(first.length)}${first}${second}`, `${first}${second}`];
    const [, moved] = await analyses(...texts);
    assert.deepEqual([moved], await analyses(texts[1]));
  });

  for (const [what, from, to] of EDITS) {
    it(`gives what a fresh analysis gives, after a change of ${what} and back`, async () => {
      const edited = PROGRAM.replace(from, to);
      const [first, second, third] = await analyses(PROGRAM, edited, PROGRAM);
      assert.deepEqual(first.diagnostics, []);
      assert.notDeepEqual(second.program, first.program);
      assert.deepEqual([second], await analyses(edited));
      assert.deepEqual(third, first);
    });
  }
});
