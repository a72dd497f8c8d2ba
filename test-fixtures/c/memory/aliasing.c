// Pointers may alias each other and globals, unless something parts them.
int total;
static int hidden;

/*@ requires \valid(p) && \valid(q);
    //:: error(postcondition.violated:assertion.false)
    ensures *p == 1; */
void overlapping(int *p, int *q) { *p = 1; *q = 2; }

/*@ requires \valid(p) && \valid(q) && \separated(p, q);
    ensures *p == 1; */
void parted(int *p, int *q) { *p = 1; *q = 2; }

/*@ requires \valid(p) && \valid(q);
    ensures *p == 1; */
void restricted(int *restrict p, int *restrict q) { *p = 1; *q = 2; }

/*@ requires \valid(p) && \valid(q);
    ensures *p == 1; */
void other_type(int *p, long *q) { *p = 1; *q = 2; }

/*@ requires \valid(p);
    //:: error(postcondition.violated:assertion.false)
    ensures *p == 1; */
void may_be_the_global(int *p) { *p = 1; total = 2; }

/*@ requires \valid(p);
    ensures *p == 1; */
void cannot_be_the_static(int *p) { *p = 1; hidden = 2; }

/*@ requires \valid(a + (0 .. 1)) && \valid_read(b + (0 .. 1)) && \separated(a + (0 .. 0), b + (0 .. 0));
    //:: error(postcondition.violated:assertion.false)
    ensures b[0] == \old(b[0]); */
void parted_in_part(int *a, const int *b) { a[1] = 0; }

void calls_with_one_cell(void) {
  int x = 0;
  //:: error(call.precondition:assertion.false)
  parted(&x, &x);
}

void calls_with_two_cells(void) {
  int a[2], x, y;
  parted(&a[0], &a[1]);
  parted(&x, &y);
  //@ assert a[0] == 1 && x == 1;
}

struct pair { int left[2]; int right[2]; };

/*@ requires \valid(p) && \valid(q);
    ensures p->left[0] == 1; */
void members_differ(struct pair *p, struct pair *q) { p->left[0] = 1; q->right[0] = 2; }

/*@ requires \valid(p) && \valid(q);
    //:: error(postcondition.violated:assertion.false)
    ensures p->left[0] == 1; */
void into_a_member(struct pair *p, int *q) { p->left[0] = 1; *q = 2; }

void one_base(void) {
  struct pair s;
  //@ assert \base_addr(&s.left[1]) == \base_addr(&s.right[0]);
}

void either(int which) {
  int x = 0, y = 0;
  int *p = which ? &x : &y;
  *p = 1;
  //@ assert x + y == 1;
  //:: error(assert.failed:assertion.false)
  //@ assert x == 1;
}
