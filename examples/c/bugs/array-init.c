// ../array-init.c with a bug: the loop stops one entry early.

/*@ requires \valid(a + (0 .. n - 1));
    //:: error(postcondition.violated:assertion.false)
    ensures \forall integer k; 0 <= k < n ==> a[k] == value;
*/
void array_init(int a[], int n, int value) {
  for (int i = 0; i < n - 1; i++) {
    a[i] = value;
  }
}
