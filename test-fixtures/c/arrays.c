// Arrays, their sizes and initialisers, and allocated blocks.
#include <assert.h>
#include <stdlib.h>

#define LENGTH(a) (sizeof(a) / sizeof((a)[0]))

const int PRIMES[] = {2, 3, 5};
const int WIDTH = 2;

void initialisers(void) {
  int a[] = {4, 5, 6}, b[5] = {1, 2}, m[2][3] = {{1}, {4, 5}}, flat[][2] = {1, 2, 3}, c[2];
  char s[] = "a\n";
  assert(LENGTH(a) == 3 && a[2] == 6 && b[1] == 2 && b[4] == 0 && *a == 4 && PRIMES[WIDTH] == 5);
  assert(m[0][0] == 1 && m[0][2] == 0 && m[1][1] == 5 && LENGTH(flat) == 2 && flat[1][0] == 3 && flat[1][1] == 0);
  assert(sizeof s == 3 && s[1] == '\n' && s[2] == 0);
  c[1] = 0;
  //:: error(assert.failed:assertion.false)
  assert(c[0] == 0);
}

void designators(void) {
  int a[] = {[2] = 7, 8, [0] = 1}, m[2][2] = {[1] = {3}, [0][1] = 2, 4};
  char exact[2] = "ab", words[][3] = {"a", {"bc"}};
  assert(LENGTH(a) == 4 && a[0] == 1 && a[1] == 0 && a[3] == 8 && m[0][1] == 2 && m[1][0] == 4);
  assert(exact[1] == 'b' && words[0][2] == 0 && words[1][1] == 'c' && "xy"[1] == 'y' && 1[a] == 0);
  //:: error(assert.failed:assertion.false)
  assert(m[1][0] == 3);
}

void may_not_be_positive(int n) {
  //:: error(declaration.failed:size.not.positive)
  int a[n];
}

//@ requires n > 0;
void variable_length(int n) {
  int a[n];
  assert(n > 0 && LENGTH(a) == n);
  int last = n - 1;
  n = 0;
  //@ loop invariant 0 <= i;
  for (int i = 0; i < last; i++) a[i] = i;
  a[last] = 0;
  //:: error(assignment.failed:index.out.of.bounds)
  a[last + 1] = 0;
}

void negative_index(int i) {
  int a[3] = {0};
  //:: error(if.failed:index.out.of.bounds)
  if (i < 3 && a[i]) return;
}

//@ requires n > 0 && m > 0;
void two_dimensions(int n, int m) {
  int a[n][m];
  /*@ loop invariant 0 <= i <= n;
      loop invariant \forall integer r; 0 <= r < i ==> a[r][0] == r; */
  for (int i = 0; i < n; i++) a[i][0] = i;
  assert(a[n - 1][0] == n - 1);
  //:: error(assignment.failed:index.out.of.bounds)
  a[0][m] = 0;
}

//@ requires n > 0;
void allocates(int n) {
  int *a = malloc(sizeof(int) * n), *b;
  long *zeros = (long *)calloc(n, sizeof *zeros);
  b = malloc(4L * n);
  if (!a || b == NULL || !zeros) return;
  //@ loop invariant 0 <= i;
  for (int i = 0; i < n; i++) a[i] = b[i] = 1;
  assert(zeros[n - 1] == 0);
}

void uses_after_free(void) {
  int *a = malloc(sizeof(int));
  if (!a) return;
  free(a);
  //:: error(assignment.failed:index.out.of.bounds)
  a[0] = 1;
}

void may_be_empty(int n) {
  int *a = malloc(n * sizeof(int));
  if (!a) return;
  //:: error(assignment.failed:index.out.of.bounds)
  a[0] = 1;
}

//@ requires n > 0;
void too_few_bytes(unsigned n) {
  long *a = malloc(n * sizeof(int));
  if (!a) return;
  //:: error(assignment.failed:index.out.of.bounds)
  a[n - 1] = 0;
}

//@ requires n > 0;
void calloc_checks_its_size(size_t n) {
  int *checked = calloc(n, sizeof(int));
  if (!checked) return;
  checked[n - 1] = 0;
}

//@ requires n > 0;
void size_wraps_to_nothing(size_t n) {
  int *a = malloc(n * sizeof(int));
  if (!a) return;
  //:: error(assignment.failed:index.out.of.bounds)
  a[n - 1] = 0;
}

void frees_twice(void) {
  int *a = malloc(sizeof(int));
  free(a);
  //:: error(pointer.invalid:block.not.allocated)
  free(a);
}

void points_nowhere(void) {
  int *a = NULL;
  //:: error(assignment.failed:index.out.of.bounds)
  *a = 1;
}

void rows(void) {
  int **m = malloc(2 * sizeof(int *));
  if (!m || !(m[0] = malloc(2 * sizeof(int)))) return;
  int *row = m[0];
  row[1] = 3;
  assert(m[0][1] == 3);
  //:: error(assignment.failed:index.out.of.bounds)
  row[2] = 3;
}

//@ requires \length(a) >= n > 0 && \length(b) == 2;
void lengths(int *a, int *b, int n) {
  int c[3];
  a[n - 1] = b[1];
  //@ assert \length(c) == 3;
  //:: error(assignment.failed:index.out.of.bounds)
  b[2] = 0;
}

static int *filled(int n, int value) {
  int *a = malloc(n * sizeof(int));
  if (!a) abort();
  a[0] = value;
  return a;
}

void receives_a_block(void) {
  int *a = filled(2, 7);
  assert(a[0] == 7);
  //:: error(assert.failed:assertion.false)
  assert(a[1] == 7);
}

/*@ ensures \result > 0; */
int row_length(int n, int m, int a[n][m]) { return m; }

void has_rows(void) { int a[2][3]; row_length(2, 3, a); }

void has_empty_rows(void) {
  //:: error(call.precondition:size.not.positive)
  row_length(0, 0, 0);
}

static void ignores_rows(int m, int (*a)[m]) {}

void has_negative_rows(void) {
  //:: error(call.precondition:size.not.positive)
  ignores_rows(-1, 0);
}
