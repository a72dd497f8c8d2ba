// Structs are copied whole, globals start at their initial values, and pointers walk inside their arrays.
#include <assert.h>
#include <stddef.h>

struct point { int x, y; };
struct shape { struct point corners[2]; struct shape *next; };

static int table[1000] = {[3] = 4};
static const char *const names[] = {"zero", "one"};
int counter = 2;
int *alias = &counter;

/*@ ensures \result.x == p.y && \result.y == p.x; assigns \nothing; */
struct point flipped(struct point p) {
  int held = p.x;
  p.x = p.y;
  p.y = held;
  return p;
}

/*@ requires \valid(s) && \valid(s->next);
    ensures s->corners[1].y == \old(s->next->corners[1].y) && s->next == \old(s->next->next); */
void skip(struct shape *s) { *s = *s->next; }

/*@ requires 0 < n && 0 < m && \valid(grid[0 .. n - 1] + (0 .. m - 1));
    ensures grid[n - 1][m - 1] == 1; */
void corner(int n, int m, int grid[n][m]) { grid[n - 1][m - 1] = 1; }

void past_the_row(void) {
  int grid[2][2];
  //:: error(assignment.failed:index.out.of.bounds)
  grid[0][2] = 1;
}

void too_far(void) {
  int a[2];
  int *end = a + 2;
  //:: error(assignment.failed:index.out.of.bounds)
  end++;
}

int unrelated(void) {
  int a[2], b[2];
  //:: error(assignment.failed:pointers.unrelated)
  return a < b;
}

int main(void) {
  struct point p = {1, 2}, q = flipped(p);
  assert(p.x == 1 && q.x == 2);
  assert(table[3] == 4 && table[999] == 0);
  assert(names[1][2] == 'e');
  *alias = 3;
  assert(counter == 3);
  int grid[2][3], *cell = &grid[1][0], **handle = &cell;
  corner(2, 3, grid);
  ++*handle;
  assert(cell[1] == 1 && cell - grid[1] == 1);
  //:: error(assert.failed:assertion.false)
  assert(q.y == 2);
  return 0;
}

void narrow_initialiser(unsigned char c) {
  struct point p = {c, 1}, other = {0, 0};
  int a[2] = {c};
  int *cell = c ? &p.x : &other.x, *element = c ? a : &other.y;
  assert(*cell == c && *element == c);
  //:: error(assert.failed:assertion.false)
  assert(p.x == 0 || a[0] == 0);
}

void unused_pointer_in_a_failing_loop(int n) {
  for (int i = 0; i < 3; i++) {
    int *none = 0;
    if (none != 0) n = 0;
  }
  //:: error(assert.failed:assertion.false)
  assert(n != 1);
}
