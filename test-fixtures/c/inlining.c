// Functions with no contract are inlined, so what they share with their caller is exact.
extern void reach_error(void) __attribute__((__noreturn__));
void __VERIFIER_assert(int cond) { if (!cond) { ERROR: reach_error(); } }
void assume_abort_if_not(int cond) { if (!cond) abort(); }

int total, limit = 3, table[4], some[3] = {1};

void set(int a[], int b[]) {
  a[0] = 1;
  b[0] = 2;
}

void swap(int *x, int *y) {
  int t = *x;
  *x = *y;
  *y = t;
}

int sign(int x) {
  if (x < 0) return -1;
  x = x > 0;
  return x;
}

int ticket(void) {
  static int next = 10;
  total++;
  return next++;
}

int corner(int n, int m[][n]) { return m[1][n - 1]; }

void fill(int a[], int n) {
  /*@ loop invariant 0 <= i <= n && a[n] == \at(a[n], Pre);
      loop invariant \forall integer k; 0 <= k < i ==> a[k] == 9; */
  for (int i = 0; i < n; i++) a[i] = 9;
}

int main(void) {
  __VERIFIER_assert(total == 0 && limit == 3 && table[3] == 0 && some[0] == 1 && some[2] == 0);
  int a[2], i = 1, x = __VERIFIER_nondet_int(), m[2][2] = {{1, 2}, {3, 4}};
  set(a, a);
  a[1] = 0;
  swap(&i, &a[i]);
  __VERIFIER_assert(a[0] == 2 && a[1] == 1 && i == 0 && corner(2, m) == 4);
  assume_abort_if_not(x > 5);
  __VERIFIER_assert(sign(x) + sign(-x) == 0 && x > 5);
  ticket();
  __VERIFIER_assert(ticket() == 11 && total == 2);
  fill(table, limit);
  __VERIFIER_assert(table[2] == 9 && table[3] == 0);
  if (x == 6) exit(1);
  if (x == 6) reach_error();
  //:: error(assert.failed:assertion.false)
  if (x == 7) reach_error();
  return 0;
}

void nobody_calls_this(int a[]) {
  //:: error(assert.failed:assertion.false)
  __VERIFIER_assert(total == 0);
  //:: error(assignment.failed:index.out.of.bounds)
  total = a[0];
}

void other_rows(void) {
  int m[2][3];
  //:: error(assignment.failed:length.mismatch)
  corner(2, m);
}
