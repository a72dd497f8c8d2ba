// Loops whose invariants are bounds, or hold under a condition.

/*@ requires 0 <= n;
    ensures 0 <= \result <= 3 * n; */
int score(int n, const int a[n]) {
  int points = 0;
  for (int i = 0; i < n; i++)
    if (a[i] > 0) points += 2;
  for (int i = 0; i < n; i++)
    if (a[i] % 2 == 0) points++;
  return points;
}

/*@ requires 0 <= n;
    ensures 0 <= \result <= n;
    ensures \forall integer k; 0 <= k < \result ==> b[k] > 0; */
int positives(int n, const int a[n], int b[n]) {
  int count = 0;
  for (int i = 0; i < n; i++)
    if (a[i] > 0) b[count++] = a[i];
  return count;
}

/*@ requires 0 <= n;
    ensures \forall integer x, y; 0 <= x < y < n ==> a[x] <= a[y]; */
void until_calm(int n, int a[n]) {
  int swapped = 1;
  while (swapped) {
    swapped = 0;
    for (int i = 1; i < n; i++)
      if (a[i - 1] > a[i]) {
        int t = a[i];
        a[i] = a[i - 1];
        a[i - 1] = t;
        swapped = 1;
      }
  }
}

// What the user writes is checked, and Krait adds what it lacks.
/*@ requires 0 <= n;
    ensures \result == 2 * n; */
int half_written(int n) {
  int total = 0;
  //@ loop invariant total == 2 * i;
  for (int i = 0; i < n; i++) total += 2;
  return total;
}
