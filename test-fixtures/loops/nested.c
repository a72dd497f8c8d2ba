// Nested loops that branch or divide.

/*@ requires 0 <= n;
    ensures \forall integer k; 0 <= k < n ==> n - k <= a[k] <= 2 * (n - k); */
void more_or_less(int n, int a[n]) {
  for (int i = 0; i < n; i++) a[i] = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) a[j] += i % 2 == 0 ? 1 : 2;
}

/*@ requires 0 <= n;
    ensures \forall integer k; 0 <= k < n ==> a[k] == 2 * n - 1; */
void diagonal(int n, int a[n]) {
  for (int i = 0; i < n; i++) a[i] = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (i == j) a[j] += n;
      else a[j]++;
}

/*@ requires 0 < n;
    ensures \forall integer k; 0 <= k < n ==> a[k] == 0; */
void divisible(int n, int a[n]) {
  int square = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) square++;
  for (int i = 0; i < n; i++) a[i] = square % n;
}

// The quotient that the sketches suggest is not taken on trust.
/*@ requires 0 < n;
    //:: error(inconclusive:no.invariant)
    ensures \forall integer k; 0 <= k < n ==> a[k] == n; */
void nearly_divisible(int n, int a[n]) {
  for (int i = 0; i < n; i++) a[i] = (n * n + n / 5000 * n) / n;
}
