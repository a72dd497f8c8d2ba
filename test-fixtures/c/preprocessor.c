// Macros and conditional compilation.
#ifndef _GUARD_H
#define _GUARD_H
#include <assert.h>
#include <stdio.h>

#define N 4
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define BARE(x) x * 2
#define GLUE(a, b) a##b
#define EACH(i, n) for (int i = 0; i < (n); i++)
#define SWAP(a, b) \
  do {             \
    int t = a;     \
    a = b;         \
    b = t;         \
  } while (0)
#define LOG(...) printf(__VA_ARGS__)
#define x x

#if N > 3 && !defined(SMALL)
#define SIZE (N * 2)
#elif 1 / 0
#error not reached
#else
it's not even C
#endif

main() {
  extern int printf(const char *, ...);
  int x = 1, y2 = 2;
  SWAP(x, GLUE(y, 2));
  LOG("%d\n", x);
  assert(MAX(MAX(x, y2), 0) == 2 && BARE(1 + 1) == 3 && SIZE == 8);
  //@ loop invariant i <= N;
  EACH(i, N) {}
  // A comment goes on after a backslash: \
  x = 0;
#undef N
#define N 5
  //@ assert SIZE == 10 && x == 2;
  //:: error(assert.failed:assertion.false)
  assert(MAX(x++, 0) == 2);
}
#endif
