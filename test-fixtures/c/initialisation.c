// A read of what has no value yet is undefined. A compiler need not even make two such reads agree.
#include <assert.h>
#include <stdlib.h>

void equals_itself(void) {
  int x;
  //:: error(assignment.failed:value.indeterminate)
  assert(x == x);
}

void starts_as_itself(void) {
  //:: error(assignment.failed:value.indeterminate)
  int x = x;
}

int on_one_path(int c) {
  int x;
  if (c) x = 1;
  //:: error(assignment.failed:value.indeterminate)
  return x;
}

int on_the_same_path(int c) {
  int x;
  if (c) x = 1;
  return c && x == 1;
}

int on_another_path(int c) {
  int x;
  if (c) x = 1;
  //:: error(assignment.failed:value.indeterminate)
  return !c && x == 1;
}

int or_it_exits(int c) {
  int x;
  if (c) x = 1;
  else abort();
  return x;
}

/*@ requires n > 0 && \valid_read(a + (0 .. n - 1)); ensures \result == a[n - 1]; */
int in_a_loop_that_runs(const int *a, int n) {
  int last;
  for (int i = 0; i < n; i++) last = a[i];
  return last;
}

/*@ requires n > 0 && \valid_read(a + (0 .. n - 1)); */
int in_an_annotated_loop(const int *a, int n) {
  int last;
  /*@ loop invariant 0 <= i <= n; loop assigns i, last; loop variant n - i; */
  for (int i = 0; i < n; i++) last = a[i];
  return last;
}

/*@ requires \valid_read(a + (0 .. n - 1)); */
int where_it_was_found(const int *a, int n) {
  int found = 0, place;
  for (int i = 0; i < n; i++)
    if (a[i] == 7) { found = 1; place = i; }
  return found ? place : -1;
}

int in_a_loop_that_may_not(int n) {
  int last;
  for (int i = 0; i < n; i++) last = i;
  //:: error(assignment.failed:value.indeterminate)
  return last;
}

void anew_in_each_iteration(void) {
  for (int i = 0; i < 2; i++) {
    int x;
    if (i == 0) x = 1;
    //:: error(assignment.failed:value.indeterminate)
    int y = x;
  }
}

int skipped(int c) {
  if (c) goto later;
  int x = 1;
later:
  //:: error(assignment.failed:value.indeterminate)
  return x;
}

struct pair { int first, second; };

int members(void) {
  struct pair p;
  p.first = 1;
  struct pair copy = p;
  int sum = p.first + copy.first;
  //:: error(assignment.failed:value.indeterminate)
  return p.second;
}

static void set(int *p) { *p = 1; }

int by_address(void) {
  int x, a[2];
  set(&x);
  set(a);
  return x + a[0];
}

int array_never_written(void) {
  int a[2];
  //:: error(assignment.failed:value.indeterminate)
  return a[0] == a[0];
}

int block_never_written(void) {
  int *p = malloc(sizeof(int));
  if (!p) return 0;
  //:: error(assignment.failed:value.indeterminate)
  return *p == *p;
}

int blocks_with_values(void) {
  int *p = malloc(sizeof(int)), *q = calloc(1, sizeof(int)), *r = malloc(sizeof(int)), *alias = r;
  if (!p || !q || !r) return 0;
  *p = 1;
  *alias = 1;
  return *p + *q + *r;
}

static int may_not_return(int c) { if (c) return 1; }

void ignores_the_result(void) { may_not_return(0); }

int uses_the_result(void) {
  //:: error(assignment.failed:value.indeterminate)
  return may_not_return(0);
}

/*@ ensures \true; */
int ends_with_no_result(int c) {
  if (c) return 1;
  //:: error(assignment.failed:value.indeterminate)
}

int any_value(void) {
  int x = __VERIFIER_nondet_int();
  if (x < 0) x = 0;
  return x;
}

static int never_returns_a_value(void) {}

int uses_no_result(void) {
  //:: error(assignment.failed:value.indeterminate)
  return never_returns_a_value();
}
