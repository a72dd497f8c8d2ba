// Branches, loops and jumps.
#include <assert.h>

void switches(int x) {
  int y = 0;
  switch (x) {
    case 0:
    case 1: y = 1; break;
    default: y = 9; break;
    case 2: y = 2;
  }
  assert(y == (x == 0 || x == 1 ? 1 : x == 2 ? 2 : 9));
  switch (y) {
    case 1: y += 10;
    case 2: y += 100; break;
    case 3: y = 0;
  }
  assert(y == 111 || y == 102 || y == 9);
  //:: error(assert.failed:assertion.false)
  assert(y != 111);
}

void breaks(int n) {
  int i, skipped = 0;
  /*@ loop invariant 0 <= i <= 5;
      loop invariant skipped == (i > 2); */
  for (i = 0;; i++) {
    if (i == 5) break;
    if (i != 2) continue;
    skipped++;
  }
  assert(i == 5 && skipped == 1);
  //:: error(assert.failed:assertion.false)
  assert(i == 6);
}

void tests_last(void) {
  int i = 7;
  //@ loop invariant i == 7;
  do i++;
  while (i < 3);
  do {
    if (i == 8) break;
    i = 0;
  } while (0);
  assert(i == 8);
  //:: error(assert.failed:assertion.false)
  assert(i == 7);
}

void effect_in_condition(void) {
  int i = 0;
  //@ loop invariant i <= 3;
  while (i++ < 3) {}
  assert(i == 4);
  //:: error(assert.failed:assertion.false)
  assert(i == 3);
}

void wrong_invariants(int n) {
  //:: error(invariant.not.preserved:assertion.false)
  //@ loop invariant i == 0;
  for (int i = 0; i < n; i++) {}
}

void jumps(int x) {
  int a[2], i = 0;
again:
  a[0] = i;
  if (i < x) { i++; goto again; }
  a[1] = 1;
  if (x) goto done;
  a[1] = 2;
done:
  //:: error(assert.failed:assertion.false)
  assert(a[1] == 2);
}

void shadows(int x) {
  {
    int x = 1;
    for (int x = 5; 0;) {}
    assert(x == 1);
  }
  //:: error(assert.failed:assertion.false)
  assert(x == 1);
}

//@ requires n >= 0;
void variants(int n) {
  //@ loop variant n - i;
  for (int i = 0; i < n; i++) {}
  //:: error(termination.failed:tuple.decrease.false)
  //@ loop variant n;
  for (int i = 0; i < n; i++) {}
}

void unbounded_variant(int n) {
  //:: error(termination.failed:tuple.bounded.false)
  //@ loop variant n;
  while (n > -5) n--;
}

void loop_frames(int n) {
  int a[4] = {1, 2, 3, 4}, i = 0, k = 0;
  /*@ loop assigns i, a[0 .. 1];
      loop invariant i >= 0; */
  for (; i < 2; i++) a[i] = 0;
  assert(a[3] == 4);
  /*@ loop invariant k >= \at(k, LoopEntry);
      //:: error(invariant.not.preserved:assigns.exceeded)
      loop assigns i;
  */
  for (i = 0; i < n; i++) k = 1;
}

void counts_down_unsigned(unsigned n) {
  //@ loop variant i;
  for (unsigned i = n; i > 0; i--) {}
  //:: error(termination.failed:tuple.decrease.false)
  //@ loop variant i;
  for (unsigned i = n; i >= 0; i--) {}
}

void nested_cases(int x) {
  int y = 0;
  switch (x & 3) {
    case 0:
      if (y) {
        case 1: y += 10;
      }
      y++;
      break;
    case 2: { int z = 5; y = z; }
  }
  assert(y == ((x & 3) == 0 ? 1 : (x & 3) == 1 ? 11 : (x & 3) == 2 ? 5 : 0));
  switch ((unsigned)x) {
    case -1:
      //:: error(assert.failed:assertion.false)
      assert(x != -1);
  }
}

void continues_in_a_switch(void) {
  int seen = 0, i = 0;
  //@ loop invariant 0 <= i < 3 && seen == (i > 1);
  do {
    switch (i) {
      case 1: break;
      default: continue;
    }
    seen++;
  } while (++i < 3);
  assert(seen == 1);
  //:: error(assert.failed:assertion.false)
  assert(i == 2);
}

_Noreturn void stops(void);
//:: error(assert.failed:assertion.false)
_Noreturn void comes_back(int x) { if (x) stops(); }
