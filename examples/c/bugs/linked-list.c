// ../linked-list.c with a bug: a node is read after it has been freed.

#include <stdlib.h>

struct node {
  int value;
  struct node *next;
};

/*@ predicate is_list(struct node *p, integer n) = n <= 0 ? n == 0 && p == \null : \valid(p) && is_list(p->next, n - 1);

    logic integer occurrences(struct node *p, integer n, integer value) =
      n <= 0 ? 0 : (p->value == value ? 1 : 0) + occurrences(p->next, n - 1, value);
*/

/*@ requires is_list(list, n);
    assigns \nothing;
    ensures \result == occurrences(list, n, value);
*/
size_t count(struct node *list, size_t n, int value) {
  size_t found = 0, left = n;
  /*@ loop invariant is_list(p, left) && found + left <= n;
      loop invariant found + occurrences(p, left, value) == occurrences(list, n, value);
      loop variant left;
  */
  for (struct node *p = list; p != NULL; p = p->next) {
    if (p->value == value) found++;
    left--;
  }
  return found;
}

// Returns null if there is no memory.
struct node *push(struct node *list, int value) {
  struct node *node = malloc(sizeof *node);
  if (node == NULL) return NULL;
  node->value = value;
  node->next = list;
  return node;
}

struct node *pop(struct node *list) {
  free(list);
  //:: error(assignment.failed:index.out.of.bounds)
  struct node *rest = list->next;
  return rest;
}

int main(void) {
  struct node *one = push(NULL, 5);
  if (one == NULL) return 1;
  struct node *two = push(one, 7);
  if (two == NULL) return 1;
  //@ assert is_list(one->next, 0) && is_list(one, 1) && is_list(two, 2);
  size_t fives = count(two, 2, 5);
  //@ assert occurrences(one, 1, 5) == 1 && fives == 1;
  struct node *rest = pop(pop(two));
  //@ assert rest == \null;
  return 0;
}
