// assume no-overflow
int g, h;

// compare readG readH: different
// compare readG readBoth: proved bodies
int readG(void) { return g; }
int readH(void) { return h; }
int readBoth(void) { return h + readG() - h; }

// compare setG setH: different
// compare setG setAndKeep: proved bodies
void setG(int x) { g = x; }
void setH(int x) { h = x; }
void setAndKeep(int x) { h++; g = x; h--; }

// compare clearFirst clearSecond: different
void clearFirst(int a[2], int b[2]) { a[0] = 0; }
void clearSecond(int a[2], int b[2]) { b[0] = 0; }

// compare sum total: proved lockstep
// compare sum backwards: bounded
// compare sum skips: different
int sum(int n, int a[n]) {
  int s = 0;
  for (int i = 0; i < n; i++) s += a[i];
  return s;
}

int total(int n, int a[n]) {
  int s = 0, k = 0;
  while (k < n) s = a[k++] + s;
  return s;
}

int backwards(int n, int a[n]) {
  int s = 0;
  for (int i = n - 1; i >= 0; i--) s += a[i];
  return s;
}

int skips(int n, int a[n]) {
  int s = 0;
  for (int i = 0; i < n; i++) {
    if (a[i] == 4711) continue;
    s += a[i];
  }
  return s;
}

// compare counted doubled: proved invariants
// compare miscounted doubled: no invariants
int counted(int n) {
  int r = 0;
  for (int i = 0; i < n; i++) r += 2;
  return r;
}

int miscounted(int n) {
  int r = 0;
  for (int i = 0; i < n; i++) r += i == 50000 ? 1 : 2;
  return r;
}

int doubled(int n) { return n > 0 ? 2 * n : 0; }
