// Sets each entry to its index.

/*@ requires \valid(a + (0 .. n - 1));
    ensures \forall integer k; 0 <= k < n ==> a[k] == k;
*/
void loop1(int a[], int n) {
  for (int i = 0; i < n; i++) {
    a[i] = i;
  }
}
