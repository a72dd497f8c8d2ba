// Stops at the first zero, so no entry before the one that it returns is zero.

/*@ requires n >= 0 && \valid(a + (0 .. n - 1));
    ensures 0 <= \result <= n;
    ensures \forall integer k; 0 <= k < \result ==> a[k] != 0;
*/
int scan(const int a[], int n) {
  int i = 0;
  while (i < n && a[i] != 0) {
    i++;
  }
  return i;
}
