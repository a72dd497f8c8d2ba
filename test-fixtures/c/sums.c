// The laws of \sum: it unrolls at either end, and an update changes it only inside its range.

//@ requires n > 2;
void updates(int n, int a[n], int v) {
  int old = a[1];
  a[1] = v;
  //@ assert \sum(0, n - 1, \lambda integer k; a[k]) == \sum(0, n - 1, \lambda integer k; \at(a[k], Pre)) + v - old;
  //@ assert \sum(2, n - 1, \lambda integer k; a[k]) == \sum(2, n - 1, \lambda integer k; \at(a[k], Pre));
  //:: error(assert.failed:assertion.false)
  //@ assert \sum(1, n - 1, \lambda integer k; a[k]) == \sum(1, n - 1, \lambda integer k; \at(a[k], Pre));
}

//@ requires n > 2;
void updates_beyond(int n, int a[n], int v) {
  int old = a[n - 1];
  a[n - 1] = v;
  //:: error(assert.failed:assertion.false)
  //@ assert \sum(0, n - 2, \lambda integer k; a[k]) == \sum(0, n - 2, \lambda integer k; \at(a[k], Pre)) + v - old;
}

//@ requires 0 <= i < n;
void ends(int n, const int a[n], int i, int j) {
  //@ assert \sum(i, n - 1, \lambda integer k; a[k]) == a[i] + \sum(i + 1, n - 1, \lambda integer k; a[k]);
  //@ assert j < i ==> \sum(i, j, \lambda integer k; a[k]) == 0;
  //:: error(assert.failed:assertion.false)
  //@ assert \sum(i, j, \lambda integer k; a[k]) == a[i] + \sum(i + 1, j, \lambda integer k; a[k]);
}
