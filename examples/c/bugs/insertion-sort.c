// ../insertion-sort.c with a bug: no entry is ever moved to the very front.

/*@ requires \valid(a + (0 .. n - 1));
    //:: error(postcondition.violated:assertion.false)
    ensures \forall integer x, y; 0 <= x < y < n ==> a[x] <= a[y];
*/
void insertion_sort(int a[], int n) {
  int i = 1;
  while (i < n) {
    int index = a[i];
    int j = i;
    while (j > 1 && a[j - 1] > index) {
      a[j] = a[j - 1];
      j--;
    }
    a[j] = index;
    i++;
  }
}
