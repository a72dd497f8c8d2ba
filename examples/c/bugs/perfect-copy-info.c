// ../perfect-copy-info.c with a bug: the wrong array is copied.

#define MARKED 1

/*@ requires \valid(a + (0 .. n - 1)) && \valid(b + (0 .. n - 1)) && \valid(c + (0 .. n - 1));
    //:: error(postcondition.violated:assertion.false)
    ensures \forall integer k; 0 <= k < n && a[k] == MARKED ==> b[k] == c[k];
*/
void perfect_copy_info(const int a[], int b[], const int c[], int n) {
  for (int i = 0; i < n; i++) {
    if (a[i] == MARKED) {
      b[i] = a[i];
    }
  }
}
