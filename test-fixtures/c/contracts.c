// A function with a contract is verified once, and its callers know only the contract.
unsigned counter, other;

/*@ predicate zeroed(int *a, integer n) = \forall integer k; 0 <= k < n ==> a[k] == 0;
    logic integer twice(integer x) = 2 * x; */

/*@ requires n >= 0 && \valid(a + (0 .. n - 1));
    assigns a[0 .. n - 1];
    ensures zeroed(a, n); */
void clear(int *a, int n) {
  /*@ loop invariant 0 <= n <= \at(n, Pre);
      loop invariant \forall integer k; n <= k < \at(n, Pre) ==> a[k] == 0;
      loop assigns n, a[0 .. \at(n, Pre) - 1]; */
  while (n > 0) a[--n] = 0;
}

//@ requires 0 <= by < 100;
//@ assigns counter;
//@ ensures counter == (unsigned)(\old(counter) + by) && \result == twice(by);
int bump(int by) {
  counter += by;
  return by + by;
}

/*@ requires \valid(x) && \valid(y) && \separated(x, y);
    assigns *x, *y;
    ensures *x == \old(*y) && *y == \old(*x); */
void exchange(int *x, int *y);

void exchange(int *p, int *q) {
  int t = *p;
  *p = *q;
  *q = t;
}

/*@ assigns \nothing; ensures \result > x; */
extern int above(int x, int a[]);

//@ ensures \true;
extern void anything(int a[]);

void client(void) {
  int a[3] = {1, 2, 3}, x = 5;
  unsigned before = counter, kept = other;
  clear(a, 2);
  bump(2);
  exchange(&x, &a[0]);
  exchange(&a[1], &a[2]);
  x += above(0, a);
  //@ assert a[0] == 5 && a[1] == 3 && a[2] == 0 && x > 0 && counter == (unsigned)(before + 2) && other == kept;
  anything(a);
  //:: error(assert.failed:assertion.false)
  //@ assert a[0] == 5 || other == kept;
}

void too_short(void) {
  int a[3];
  //:: error(call.precondition:assertion.false)
  clear(a, 4);
}

void aliased(int i) {
  int a[3];
  //:: error(call.precondition:assertion.false)
  if (0 <= i && i < 3) exchange(&a[0], &a[i]);
}

/*@ requires \valid(to) && \valid_read(from);
    assigns *to;
    ensures *to == *from; */
void restricted(int *restrict to, const int *restrict from) {
  *to = 0;
  *to = *from;
}

void breaks_restrict(void) {
  int a[2] = {1, 2};
  restricted(a, a + 1);
  //:: error(call.precondition:arrays.not.separated)
  restricted(a, a);
}

//@ requires n > 0; ensures \result == a[n - 1];
int last(int n, const int a[n]) { return a[n - 1]; }

void declared_size(void) {
  int m[2][2] = {{1, 2}, {3, 4}};
  int x = last(2, m[1]);
  //@ assert x == 4;
  //:: error(call.precondition:assertion.false)
  last(3, m[0]);
}

//:: error(postcondition.violated:assigns.exceeded)
//@ assigns counter;
void writes_more(void) { bump(1), other++; }

//@ requires \valid(a + (0 .. 1));
//:: error(postcondition.violated:assigns.exceeded)
//@ assigns a[0];
void writes_another_cell(int a[]) { a[1] = 0; }

//:: error(postcondition.violated:assertion.false)
//@ ensures x == 0;
void parameter_means_the_argument(int x) { x = 0; }

//@ requires 0 <= n < 1000; ensures \result == 2 * n;
int doubled(int n) { return n == 0 ? 0 : doubled(n - 1) + 2; }

//@ ensures \result >= 0;
//:: error(assignment.failed:value.indeterminate)
int falls_off(int x) { if (x > 0) return x; }

/*@ requires n >= 0 && \valid_read(a + (0 .. n - 1));
    ensures \result == \sum(0, n - 1, \lambda integer k; a[k]); */
long sum(unsigned char a[], int n) {
  long s = 0;
  //@ loop invariant 0 <= i <= n && 0 <= s <= 255 * i && s == \sum(0, i - 1, \lambda integer k; a[k]);
  for (int i = 0; i < n; i++) s += a[i];
  return s;
}

//@ requires \valid(&a[0 .. 1]);
void logic_of_acsl(int a[], int x) {
  //@ assert (x > 0 <==> x >= 1) && (\false ==> x == 1 ==> \false) && \max(x, 0) >= \min(x, 0) && \abs(x) >= 0;
  //@ assert \let y = x + 1; x < y <= y == x + 1;
  //@ assert a[1] == 7 ==> \exists integer k; 0 <= k < 2 && a[k] == 7;
  //:: error(assert.failed:assertion.false)
  //@ assert \sum(0, 1, \lambda integer k; a[k]) == a[0];
  //:: error(assert.failed:assertion.false)
  //@ assert 3 < 2 < 1;
}
