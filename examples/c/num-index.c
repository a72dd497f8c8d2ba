// Sets each entry to a linear function of its index.

/*@ requires n <= 1000000 && \valid(a + (0 .. n - 1));
    ensures \forall integer k; 0 <= k < n ==> a[k] == 2 * k + 3;
*/
void num_index(int a[], int n) {
  for (int i = 0; i < n; i++) {
    a[i] = 2 * i + 3;
  }
}
