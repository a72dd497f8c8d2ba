// ../num-index.c with a bug: the factor is wrong.

/*@ requires n <= 1000000 && \valid(a + (0 .. n - 1));
    //:: error(postcondition.violated:assertion.false)
    ensures \forall integer k; 0 <= k < n ==> a[k] == 2 * k + 3;
*/
void num_index(int a[], int n) {
  for (int i = 0; i < n; i++) {
    a[i] = 3 * i + 3;
  }
}
