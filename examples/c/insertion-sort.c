// Sorts by inserting each entry into the sorted part before it.

/*@ requires \valid(a + (0 .. n - 1));
    ensures \forall integer x, y; 0 <= x < y < n ==> a[x] <= a[y];
*/
void insertion_sort(int a[], int n) {
  int i = 1;
  while (i < n) {
    int index = a[i];
    int j = i;
    while (j > 0 && a[j - 1] > index) {
      a[j] = a[j - 1];
      j--;
    }
    a[j] = index;
    i++;
  }
}
