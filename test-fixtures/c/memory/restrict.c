// A `restrict` parameter is the only way to its cells, so neither a global's name nor another pointer may lead there.
#include <stdlib.h>
#include <string.h>

int level, levels[4];

static void bump(void) { level = 2; }

/*@ requires \valid(p); ensures *p == 1; */
void by_contract(int *restrict p) { *p = 1; bump(); }

static int inlined(int *restrict p) { *p = 1; return levels[0]; }
static int only_reads(const int *restrict p) { return *p == level; }

void apart(void) {
  int x;
  by_contract(&x);
  inlined(&x);
  only_reads(&level);
}

void gives_the_global(void) {
  //:: error(call.precondition:arrays.not.separated)
  by_contract(&level);
}

void gives_the_array(void) {
  //:: error(call.precondition:arrays.not.separated)
  inlined(levels);
}

void resizes_a_local(void) {
  int x;
  //:: error(call.failed:block.not.allocated)
  int *p = realloc(&x, (size_t)-1);
}

struct holder { int *cell; int own[2]; };
int *shared;

/*@ requires \valid(p) && \valid_read(h) && \valid(h->cell); */
void through_a_member(int *restrict p, struct holder *h) {
  *p = 1;
  //:: error(assignment.failed:arrays.not.separated)
  *h->cell = 2;
}

/*@ requires \valid(p) && \valid_read(h) && \valid(h->cell) && \separated(p, h->cell); ensures *p == 1; */
void apart_from_a_member(int *restrict p, struct holder *h) { *p = 1; *h->cell = 2; }

/*@ requires \valid(p) && \valid(shared); */
int through_a_global(int *restrict p) {
  int *copy = shared;
  *p = 1;
  //:: error(assignment.failed:arrays.not.separated)
  return *copy;
}

/*@ requires \valid_read(p) && \valid_read(shared); */
int both_only_read(const int *restrict p) { return *p == *shared; }

static void set_shared(void) {
  //:: error(assignment.failed:arrays.not.separated)
  *shared = 2;
}
static void twice(int *restrict p) { *p = 1; set_shared(); }
void inlined_and_apart(void) { int x, y; shared = &y; twice(&x); }
void inlined_and_aliased(void) { int x; shared = &x; twice(&x); }

/*@ requires \valid(shared); assigns *shared; */
void clear_shared(void) { *shared = 0; }
/*@ requires \valid(p) && \valid(shared); */
void in_a_callee(int *restrict p) {
  *p = 1;
  //:: error(unsupported)
  clear_shared();
}

/*@ requires \valid(q); assigns *q; */
void clear(int *q) { *q = 0; }
/*@ requires \valid(p) && \valid(shared); */
void as_an_argument(int *restrict p) {
  *p = 1;
  //:: error(call.failed:arrays.not.separated)
  clear(shared);
}

static void by_address(int *restrict p) { int *q = &level; *p = 1; *q = 2; }
void gives_what_is_pointed_to(void) {
  //:: error(call.precondition:arrays.not.separated)
  by_address(&level);
}

// The ranges are apart, and p leaves its own for that of q.
/*@ requires \valid(p) && \valid(q) && q == p + 1; */
void beyond_its_range(int *restrict p, int *restrict q) {
  *q = 1;
  //:: error(assignment.failed:index.out.of.bounds)
  p[1] = 2;
}

static int drops_const(const int *restrict p, const int *q) {
  //:: error(assignment.failed:arrays.not.separated)
  *(int *)q = 1;
  return *p;
}
void writes_what_is_read(void) { int x = 0; drops_const(&x, &x); }

/*@ requires \valid(to + (0 .. n - 1)) && \valid_read(from + (0 .. n - 1));
    ensures \forall integer k; 0 <= k < n ==> to[k] == from[k]; */
void copy(int *restrict to, const int *restrict from, int n) {
  for (int i = 0; i < n; i++) to[i] = from[i];
}

/*@ requires 0 < n <= 100 && \valid(to + (0 .. n - 1)) && \valid_read(from + (0 .. n - 1)); */
void passes_them_on(int *restrict to, const int *restrict from, int n) {
  copy(to, from, n);
  memcpy(to, from, n * sizeof(int));
}

/*@ requires \valid(a) && \valid(b); */
void members(struct holder *restrict a, struct holder *restrict b) { int *own = a->own; own[1] = b->own[0]; a->cell = b->cell; }

void halves(void) { int a[4] = {1, 2}; passes_them_on(a + 2, a, 2); }
