// A quantifier over memory needs no trigger, whatever its indices are.
/*@ requires 0 < n && \valid(a + (0 .. n - 1)) && \valid(b + (0 .. n - 1)) && 0 < k < n;
    requires \forall integer i; 0 < i < n ==> a[i] <= a[(i - 1) / 2];
    assigns b[0]; */
void heap(int *a, int *b, int n, int k) {
  //@ assert 2 * k + 2 < n ==> a[2 * k + 2] <= a[(k - 1) / 2];
  b[0] = 0;
  //:: error(assert.failed:assertion.false)
  //@ assert a[k] <= a[(k - 1) / 2];
}
