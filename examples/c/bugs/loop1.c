// ../loop1.c with a bug: the entries are counted from one.

/*@ requires \valid(a + (0 .. n - 1));
    //:: error(postcondition.violated:assertion.false)
    ensures \forall integer k; 0 <= k < n ==> a[k] == k;
*/
void loop1(int a[], int n) {
  for (int i = 0; i < n; i++) {
    a[i] = i + 1;
  }
}
