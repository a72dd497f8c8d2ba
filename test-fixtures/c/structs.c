// Structs as values: their layout, initialisers, copies and equality.
#include <assert.h>

typedef struct { int x, y; } Point;
struct shape { char tag; Point corners[2]; struct { short width; }; struct shape *next; };

static const Point ORIGIN, UNIT = {.y = 1, .x = 1};
static const char *const NAMES[] = {"north", "south"};

void layout(void) {
  struct local { char c; long l; char d; };
  assert(sizeof(Point) == 8 && sizeof(struct shape) == 32 && sizeof(struct local) == 24 && _Alignof(struct shape) == 8);
  //:: error(assert.failed:assertion.false)
  assert(sizeof(struct local) == 10);
}

struct sample { int count; double mean; void (*done)(void); };

void beside_a_float(void) {
  struct sample s = {0}, t;
  s.count = 2;
  t = s;
  assert(t.count == 2 && sizeof t == 24);
  //:: error(assert.failed:assertion.false)
  assert(t.count == 0);
}

void initialisers(void) {
  struct shape flat = {'a', 1, 2, 3}, named = {.corners[1].y = 4, 5, .tag = 'b'}, whole = {0, {UNIT, ORIGIN}, .width = 2};
  assert(flat.corners[1].x == 3 && flat.corners[1].y == 0 && !flat.next);
  assert(named.corners[1].y == 4 && named.width == 5 && named.tag == 'b');
  assert(whole.corners[0].x == 1 && whole.corners[1].y == 0 && whole.width == 2 && NAMES[1][0] == 's');
  //:: error(assert.failed:assertion.false)
  assert(named.corners[0].y == 4);
}

//@ assigns \nothing; ensures \result.x == p.y && \result.y == p.x;
Point mirrored(Point p) {
  int x = p.x;
  p.x = p.y;
  return (Point){p.x, x};
}

void copies(Point p, int first) {
  Point q = mirrored(p), r = first ? p : q;
  assert(q.x == p.y && mirrored(q).x == p.x);
  //@ assert first ==> r == p;
  //:: error(assert.failed:assertion.false)
  //@ assert r == p;
}

/*@ requires \valid(s);
    assigns s->corners[0].x;
    ensures s->corners[1] == \old(s->corners[1]) && s->corners[0].y == \old(*s).corners[0].y;
    //:: error(postcondition.violated:assertion.false)
    ensures *s == \old(*s); */
void moves(struct shape *s) { s->corners[0].x = 0; }
