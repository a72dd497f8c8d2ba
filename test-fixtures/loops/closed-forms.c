// Loops whose invariants are equations.

/*@ requires 0 <= n;
    ensures \forall integer k; 0 <= k < n ==> a[k] == (n - k) * x; */
void stairs(int n, int a[n], int x) {
  for (int i = 0; i < n; i++) a[i] = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) a[j] += x;
}

/*@ requires 0 <= n;
    ensures 6 * \result == n * (n + 1) * (n + 2); */
int tetrahedron(int n) {
  int balls = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      for (int k = j; k >= 0; k--) balls++;
  return balls;
}

/*@ requires 0 < n;
    ensures \forall integer r, c; 0 <= r < n && 0 <= c < n ==> t[r][c] == m[c][r]; */
void transpose(int n, const int m[n][n], int t[restrict n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) t[j][i] = m[i][j];
}

/*@ requires 0 <= n;
    ensures \forall integer k; 0 <= k < n ==> a[k] == \old(a[n - 1 - k]); */
void reverse(int n, int a[n]) {
  for (int low = 0, high = n - 1; low < high; low++, high--) {
    int kept = a[low];
    a[low] = a[high];
    a[high] = kept;
  }
}

/*@ requires 0 <= n;
    ensures \result == n; */
int gain(int n, int a[n]) {
  int total = 0;
  for (int i = 0; i < n; i++) total -= a[i];
  for (int i = 0; i < n; i++) a[i]++;
  for (int i = 0; i < n; i++) total += a[i];
  return total;
}

/*@ ensures \result == 99999; */
int large(void) {
  int a[100000];
  for (int i = 0; i < 100000; i++) a[i] = i;
  return a[100000 - 1];
}
