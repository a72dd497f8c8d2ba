// Fills a table with four values in turn.

/*@ requires \valid(a + (0 .. n - 1));
    ensures \forall integer k; 0 <= k < n && k % 4 == 0 ==> a[k] == v0;
    ensures \forall integer k; 0 <= k < n && k % 4 == 1 ==> a[k] == v1;
    ensures \forall integer k; 0 <= k < n && k % 4 == 2 ==> a[k] == v2;
    ensures \forall integer k; 0 <= k < n && k % 4 == 3 ==> a[k] == v3;
*/
void cyber_init(int a[], int n, int v0, int v1, int v2, int v3) {
  for (int i = 0; i < n; i++) {
    if (i % 4 == 0) a[i] = v0;
    else if (i % 4 == 1) a[i] = v1;
    else if (i % 4 == 2) a[i] = v2;
    else a[i] = v3;
  }
}
