// The standard library: blocks of any type, strings, characters and formats.
#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct entry { int key; char name[2]; int *value; };

void blocks(void) {
  int a[4], b[4] = {1, 2, 3, 4};
  memcpy(&a, b, sizeof a);
  memmove(a + 1, a, 2 * sizeof(int));
  memset(b, -1, sizeof(int));
  assert(a[2] == 2 && a[3] == 4 && b[0] == -1 && b[1] == 2 && memcmp(a + 3, b + 3, sizeof(int)) == 0);
  //:: error(assert.failed:assertion.false)
  assert(a[1] == 2);
}

void of_structs(void) {
  struct entry e, f;
  memset(&e, 0, sizeof e);
  memcpy(&f, &e, sizeof f);
  assert(f.key == 0 && f.name[1] == 0 && !f.value);
}

//:: error(call.precondition:assertion.false)
void overlaps(void) { int a[4]; memcpy(a + 1, a, 8); }
//:: error(call.precondition:assertion.false)
void overruns(void) { int a[4]; memset(a, 0, 20); }
//:: error(call.precondition:assertion.false)
void splits_an_element(void) { int a[4]; memset(a, 0, 6); }

void strings(void) {
  char text[8];
  strcpy(text, "ab");
  strcat(text, "c");
  assert(strlen(text) == 3 && text[2] == 'c');
}

void zero_filled(void) {
  char text[4];
  memset(text, 0, sizeof text);
  strncpy(text, "abcdef", sizeof text - 1);
  puts(text);
}

void searches(void) {
  char text[] = "abc";
  assert(strchr(text, 'b') == text + 1 && strcmp(text, "abd") < 0);
}

//@ requires valid_read_string(s);
void duplicates(const char *s) {
  char *copy = strdup(s);
  if (copy) puts(copy);
  free(copy);
}

//:: error(call.precondition:assertion.false)
void no_room_for_the_zero(void) { char text[3]; strcpy(text, "abc"); }

void formats(long n) {
  char text[3] = "abc";
  printf("%5ld%% %c %s %.3s\n", n, 'x', "literal", text);
  //:: error(call.precondition:string.invalid)
  fprintf(stderr, "%s", text);
}

void prints_into(int n) {
  char text[8];
  snprintf(text, sizeof text, "%d", n);
  puts(text);
  //:: error(call.precondition:arrays.not.separated)
  snprintf(text, sizeof text, "%s!", text);
}

//:: error(call.precondition:assertion.false)
void prints_too_far(int n) { char text[8]; snprintf(text, 9, "%d", n); }

void grows(void) {
  int *a = realloc(NULL, sizeof(int));
  if (!a) return;
  a[0] = 7;
  int *b = realloc(a, 2 * sizeof(int));
  if (b) b[1] = 8;
  assert((b ? b : a)[0] == 7);
  //:: error(assignment.failed:index.out.of.bounds)
  a[0] = 0;
}

void shrinks_to_nothing(void) {
  int *a = malloc(sizeof(int));
  //:: error(pointer.invalid:block.not.allocated)
  if (!(int *)realloc(a, 0)) free(a);
}

void characters(int c) {
  assert(toupper('a') == 'A' && !isspace('_') && rand() >= 0);
  if (0 <= c && c < 256 && isdigit(c)) assert(c - '0' < 10);
  //:: error(call.precondition:assertion.false)
  isalpha(c);
}

int main(int argc, char **argv) {
  char line[4];
  if (fgets(line, sizeof line, stdin)) puts(line);
  if (argc > 1) puts(argv[1]);
  //:: error(call.precondition:string.invalid)
  puts(argv[0]);
}
