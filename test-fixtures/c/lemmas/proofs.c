// A lemma is proved: from the definitions, by induction, or from the lemmas before it.
#include "_tally.h"

/*@ lemma step: \forall int *a, x, integer n; 0 <= n && a[n] == x ==> tally(a, 0, n + 1, x) == tally(a, 0, n, x) + 1;
    lemma moved{A, B}: \forall int *a, integer k, n; same{A, B}(a + k, 0, n) ==> same{A, B}(a, k, k + n);

    lemma bounds: \forall int *a, x, integer lo, hi; lo <= hi ==> 0 <= tally(a, lo, hi, x) <= hi - lo;
    lemma split: \forall int *a, x, integer lo, mid, hi;
      lo <= mid <= hi ==> tally(a, lo, hi, x) == tally(a, lo, mid, x) + tally(a, mid, hi, x);
    lemma kept{A, B}: \forall int *a, x, integer lo, hi;
      same{A, B}(a, lo, hi) ==> tally{A}(a, lo, hi, x) == tally{B}(a, lo, hi, x);

    logic integer triangle(integer n) = n <= 0 ? 0 : triangle(n - 1) + n;
    lemma gauss: \forall integer n; 0 <= n ==> 2 * triangle(n) == n * (n + 1);

    // No recursion suggests this induction.
    predicate rising(int *a, integer n) = \forall integer i; 0 < i < n ==> a[i - 1] <= a[i];
    lemma sorted: \forall int *a, integer i, j, n; rising(a, n) && 0 <= i <= j < n ==> a[i] <= a[j]; */

/*@ requires 0 <= n && \valid(a + (0 .. n));
    assigns a[n];
    ensures tally(a, 0, n + 1, 7) == \old(tally(a, 0, n, 7)) + 1; */
void append(int *a, int n) {
  a[n] = 7;
  //@ assert same{Pre, Here}(a, 0, n);
}

/*@ requires 0 <= n && \valid(a + (0 .. n));
    assigns a[0]; */
void overwrite(int *a, int n) {
  a[0] = 7;
  //:: error(assert.failed:assertion.false)
  //@ assert tally(a, 0, n, 7) == \at(tally(a, 0, n, 7), Pre);
}

/*@ requires 0 < n && \valid_read(a + (0 .. n - 1)) && rising(a, n);
    ensures \forall integer i; 0 <= i < n ==> a[i] <= \result; */
int largest(int *a, int n) { return a[n - 1]; }
