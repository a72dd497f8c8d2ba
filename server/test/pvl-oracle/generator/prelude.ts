// The declarations that all programs share.

export const PRELUDE = String.raw`class Box { int f; int g; }

class Cell<T> {
  T item;

  ensures Perm(item, write) ** item == first;
  constructor(T first) { item = first; }

  given frac p;
  context Perm(item, p);
  ensures \result == item ** item == \old(item);
  T get() { return item; }

  context Perm(item, write);
  ensures item == next;
  void set(T next) { item = next; }
}

lock_invariant Perm(count, write) ** count >= 0;
class Counter { int count; }

class Adder {
  final Box box;

  ensures idle(this) ** box == b;
  constructor(Box b) { box = b; }

  context Perm(box.f, write);
  ensures box.f == \old(box.f) + 1;
  run { box.f = box.f + 1; }
}

resource holds(Box b, int v) = Perm(b.f, write) ** b.f == v;

requires Perm(b.f, read);
pure int doubled(Box b) = 2 * b.f;

ensures \result == value;
T same<T>(T value) { return value; }

ensures \result == p - q;
int minus(int p, int q) { return p - q; }

context Perm(b.f, write);
ensures b.f == \old(b.f) + 1 ** \result == b.f;
int bump(Box b) { b.f++; return b.f; }

given frac p;
yields int seen;
context Perm(b.f, p);
ensures seen == b.f ** b.f == \old(b.f) ** \result == 0;
int peek(Box b) { seen = b.f; return 0; }

`;
