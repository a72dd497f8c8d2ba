// Side effects inside expressions.
#include <assert.h>

int calls;
static int next(void) { return ++calls; }

//@ requires -100 < i < 100;
void increments(int i) {
  int start = i, a = i++, b = ++i, c = -i--;
  assert(a == start && b == start + 2 && c == -start - 2 && i == start + 1);
  //:: error(assert.failed:assertion.false)
  assert(i++ == start + 2);
}

//@ requires -100 < x < 100;
void compound(int x) {
  int y, z;
  y = z = x;
  y += 3, y *= 2, y -= 6, y /= 2;
  assert(y == z && (y = 1, y + 1) == 2);
  z %= 2;
  //:: error(assert.failed:assertion.false)
  assert(z >= 0);
}

void cells(void) {
  int a[3] = {0}, i = 0;
  a[i++] = 5;
  a[i++]++;
  a[i] = a[0] = 7;
  assert(i == 2 && a[0] == 7 && a[1] == 1 && a[2] == 7);
  //:: error(assignment.failed:index.out.of.bounds)
  a[++i] = 0;
}

void short_circuit(int x) {
  calls = 0;
  int y = x > 0 && next();
  assert(calls == (x > 0) && y == calls);
  x > 0 || next();
  assert(calls == 1);
  y = x ? next() : 0;
  //:: error(assert.failed:assertion.false)
  assert(calls == 2);
}

void unused_value(int i) {
  int a[2] = {0};
  //:: error(assignment.failed:index.out.of.bounds)
  (void)a[i];
}

static int stop(void) { abort(); }

void failure_beside_an_exit(int i) {
  int a[2] = {0};
  //:: error(assignment.failed:index.out.of.bounds)
  i = stop() + a[i];
}

void counts_calls(void) {
  static int count;
  //:: error(assert.failed:assertion.false)
  assert(count == 0);
}

static int frees(int *p) { free(p); return 0; }
static int is_before(int *p, int *q) { return p < q; }

int compares_beside_a_free(void) {
  int *p = malloc(2 * sizeof *p);
  if (!p) return 0;
  int *q = p + 1;
  //:: error(unsupported)
  return is_before(p, q) + frees(p);
}

static int clears(int *p) { *p = 0; return 0; }

int compares_beside_a_write(void) {
  int a[2];
  return is_before(a, a + 1) + clears(a);
}
