#include <stdlib.h>

// compare inOrder reversed: different
// compare inOrder overwritten: proved bodies
//@ requires \valid(p) && \valid(q);
void inOrder(int *p, int *q) { *p = 1; *q = 2; }
//@ requires \valid(p) && \valid(q);
void reversed(int *p, int *q) { *q = 2; *p = 1; }
//@ requires \valid(p) && \valid(q);
void overwritten(int *p, int *q) { *p = 0; *p = 1; *q = 2; }

struct node { int key; struct node *next; };

// compare key copied: proved bodies
// compare key nextKey: different
//@ requires \valid(p) && \valid(p->next);
int key(struct node *p) { return p->key; }
//@ requires \valid(p) && \valid(p->next);
int copied(struct node *p) { int kept = p->key; return kept; }
//@ requires \valid(p) && \valid(p->next);
int nextKey(struct node *p) { return p->next->key; }

// compare same roundabout: different
int same(int x) { return x; }
int roundabout(int x) { return x + 1 - 1; }

// compare doubled shifted: proved bodies
unsigned doubled(unsigned x) { return x * 2; }
unsigned shifted(unsigned x) { x = x << 1; return x; }

// The blocks are made in another order, which no run may take for a difference.
// compare early late: inconclusive
int *early(void) { int *p = malloc(sizeof(int)), *q = malloc(sizeof(int)); if (!p || !q || p == q) abort(); return p; }
int *late(void) { int *q = malloc(sizeof(int)), *p = malloc(sizeof(int)); if (!p || !q || p == q) abort(); return p; }
