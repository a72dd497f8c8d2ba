// Loops and recursions with no invariants and no contracts.
#include <assert.h>
#include <stdlib.h>

void closed(void) {
  unsigned hash = 7;
  for (int i = 0; i < 100000; i++) hash = hash % 1000 * 31 + i % 7;
  assert(hash < 31000);
}

void deep_bug(void) {
  int odd = 0;
  for (int i = 0; i < 2000000; i++) {
    odd += i % 2;
    //:: error(assert.failed:assertion.false)
    assert(odd < 999999);
  }
}

//@ requires 0 <= n <= 12;
int factorial(int n) {
  int product = 1;
  for (int i = 2; i <= n; i++) product *= i;
  return product;
}

//@ requires 0 <= n <= 13;
int factorial_too_far(int n) {
  int product = 1;
  //:: error(assignment.failed:integer.overflow)
  for (int i = 2; i <= n; i++) product *= i;
  return product;
}

//@ requires \valid_read(a + (0 .. n - 1));
long long total(const int *a, int n) {
  long long sum = 0;
  for (int i = 0; i < n; i++) sum += a[i];
  return sum;
}

//@ ensures \result <= 10;
int digits(unsigned n) {
  int count = 0;
  for (; n > 0; n /= 10) count++;
  return count;
}

//@ requires n >= 0; ensures \result == n;
int by_jumps(int n) {
  int i = 0;
again:
  if (i < n) {
    i++;
    goto again;
  }
  return i;
}

int ninety_one(int x) { return x > 100 ? x - 10 : ninety_one(ninety_one(x + 11)); }

//@ requires x <= 100; ensures \result == 91;
int calls_it(int x) { return ninety_one(x); }

//@ terminates \true; decreases n;
void never_ends(unsigned n) {
  //:: error(termination.failed:tuple.false)
  if (n > 0) never_ends(n);
}

// No run can hold an array that is long enough.
//@ requires n >= 0 && \valid_read(a + (0 .. n - 1));
int first_above(const int *a, int n, int limit) {
  int low = 0, high = n;
  while (low < high) {
    //:: error(assignment.failed:integer.overflow)
    int middle = (low + high) / 2;
    if (a[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

//@ requires n > 0;
void writes_after_free(int n) {
  int *a = malloc(sizeof(int) * n);
  if (!a) return;
  for (int i = 0; i < n; i++) a[i] = i;
  free(a);
  //:: error(assignment.failed:index.out.of.bounds)
  a[0] = 1;
}
