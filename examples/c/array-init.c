// Gives every entry the same value.

/*@ requires \valid(a + (0 .. n - 1));
    ensures \forall integer k; 0 <= k < n ==> a[k] == value;
*/
void array_init(int a[], int n, int value) {
  for (int i = 0; i < n; i++) {
    a[i] = value;
  }
}
