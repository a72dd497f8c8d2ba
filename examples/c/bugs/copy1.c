// ../copy1.c with a bug: every entry is copied from the first.

/*@ requires \valid_read(a + (0 .. n - 1)) && \valid(b + (0 .. n - 1));
    requires \separated(a + (0 .. n - 1), b + (0 .. n - 1));
    //:: error(postcondition.violated:assertion.false)
    ensures \forall integer k; 0 <= k < n ==> b[k] == a[k];
*/
void copy1(const int a[], int b[], int n) {
  for (int i = 0; i < n; i++) {
    b[i] = a[0];
  }
}
