// A failure is confirmed by a run. Without a run and without a proof, the result is inconclusive.

/*@ requires 0 < n; */
void one_too_far(int n, int a[n]) {
  for (int i = 0; i <= n; i++)
    //:: error(assignment.failed:index.out.of.bounds)
    a[i] = 0;
}

// No random input hits this, but the solver does.
/*@ requires 0 < n;
    //:: error(postcondition.violated:assertion.false)
    ensures \forall integer k; 0 <= k < n ==> b[k] == 0; */
void rare(int n, const int a[n], int b[restrict n]) {
  for (int i = 0; i < n; i++) b[i] = 3 * a[i] + a[0] == 12345;
}

/*@ requires 0 <= n;
    //:: error(inconclusive:no.invariant)
    ensures \result == n; */
long very_late(long n) {
  long count = 0;
  for (long i = 0; i < n; i++)
    if (i * i != 1000000000000) count++;
  return count;
}

/*@ requires 0 <= n; */
void false_invariant(int n) {
  //:: error(invariant.not.preserved:assertion.false)
  //@ loop invariant i < 2;
  for (int i = 0; i < n; i++) {
  }
}
