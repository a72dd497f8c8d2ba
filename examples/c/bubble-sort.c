// Sorts by carrying the greatest of the unsorted entries to their end.

/*@ requires \valid(a + (0 .. n - 1));
    ensures \forall integer x, y; 0 <= x < y < n ==> a[x] <= a[y];
*/
void bubble_sort(int a[], int n) {
  int i = n;
  while (i > 1) {
    for (int j = 1; j < i; j++) {
      if (a[j - 1] > a[j]) {
        int t = a[j - 1];
        a[j - 1] = a[j];
        a[j] = t;
      }
    }
    i--;
  }
}
