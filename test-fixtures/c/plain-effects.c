// The harmless neighbours of what hidden-effects.c has.
#include <assert.h>
#include <stdlib.h>

#define SUM(a, b)\
  ((a) +\
   (b))

void chains(void) {
  int a[3], x = 0;
  a[0] = a[1] = a[2] = 7;
  a[0] = x++;
  assert(SUM(a[0], a[1]) == 7);
}

void jumps_within_a_scope(int x) {
  int *p = &x;
  if (x > 0) goto set;
  { int *q = p; *q = 2; }
set:
  *p = 1;
  assert(x == 1);
}

void forgets_sizeof(int n) {
  int *a = malloc(n);
  if (!a || n <= 0) return;
  //:: error(assignment.failed:index.out.of.bounds)
  a[0] = 1;
}

//@ ensures \false;
int never_returns(void);

int divides_first(int z) {
  //:: error(assignment.failed:division.by.zero)
  return never_returns() + 1 / z;
}
