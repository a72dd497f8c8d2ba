// ../selection-sort.c with a bug: each entry is compared with the first of the rest, not with the least so far.

/*@ requires 0 <= k <= n && \valid(a + (0 .. n - 1));
    //:: error(postcondition.violated:assertion.false)
    ensures \forall integer x, y; k <= x < y < n ==> a[x] <= a[y];
*/
void selection_sort(int a[], int k, int n) {
  int i = k;
  while (i < n) {
    int s = i;
    for (int j = i + 1; j < n; j++) {
      if (a[j] < a[i]) {
        s = j;
      }
    }
    int t = a[i];
    a[i] = a[s];
    a[s] = t;
    i++;
  }
}
