// Sorts the entries from k up to n, by moving the least of the rest to the front.

/*@ requires 0 <= k <= n && \valid(a + (0 .. n - 1));
    ensures \forall integer x, y; k <= x < y < n ==> a[x] <= a[y];
*/
void selection_sort(int a[], int k, int n) {
  int i = k;
  while (i < n) {
    int s = i;
    for (int j = i + 1; j < n; j++) {
      if (a[j] < a[s]) {
        s = j;
      }
    }
    int t = a[i];
    a[i] = a[s];
    a[s] = t;
    i++;
  }
}
