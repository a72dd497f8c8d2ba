// Copies a to b if the operation and the state call for it.

#define SET_ACTIVE 1
#define IDLE 2

/*@ requires \valid(a + (0 .. n - 1)) && \valid(b + (0 .. n - 1));
    ensures op == SET_ACTIVE && s == IDLE ==> \forall integer k; 0 <= k < n ==> b[k] == a[k];
*/
void do_enoprof_op(int op, int s, const int a[], int b[], int n) {
  if (op == SET_ACTIVE && s == IDLE) {
    for (int i = 0; i < n; i++) {
      b[i] = a[i];
    }
  }
}
