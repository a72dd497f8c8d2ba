// ../scan.c with a bug: the first entry is skipped.

/*@ requires n >= 0 && \valid(a + (0 .. n - 1));
    ensures 0 <= \result <= n;
    //:: error(postcondition.violated:assertion.false)
    ensures \forall integer k; 0 <= k < \result ==> a[k] != 0;
*/
int scan(const int a[], int n) {
  int i = n > 0 ? 1 : 0;
  while (i < n && a[i] != 0) {
    i++;
  }
  return i;
}
