// What Krait has no meaning for is an error in the function that uses it. A declaration that nothing uses does no harm.
#include <assert.h>
#include <stdlib.h>

struct sample { int count; double mean; void (*done)(void); };
typedef int tiny __attribute__((mode(QI)));
float ratio = 0.5;
int g;
static int sets(void) { return g = 1; }

//:: error(unsupported)
void uses_the_float(struct sample *s) { s->count = s->mean; }
//:: error(unsupported)
int uses_the_global(void) { return ratio; }
//:: error(unsupported)
void unions(void) { union { int i; char c; } u; }
//:: error(unsupported)
void function_pointer(int (*f)(int)) {}
//:: error(unsupported)
void reinterprets(void) { int a[2]; char *c = (char *)a; }
//:: error(unsupported)
void type_with_an_attribute(void) { tiny x; }
//:: error(unsupported)
void unsequenced(int i) { i = i++ + i; }
//:: error(unsupported)
void assigned_twice(int i) { i = i++; }
//:: error(unsupported)
void index_and_value(int a[], int i) { a[i] = i++; }
//:: error(unsupported)
void order_of_calls(void) { int x = g + sets(); }
//:: error(unsupported)
static void counts(int m, int a[m++]) { assert(m == 1); }
//:: error(unsupported)
void twice_through_a_pointer(void) { int x = 0; int *p = &x; x = (*p)++; assert(x == 0); }
//:: error(unsupported)
void sizes_in_any_order(void) { g = 2; int a[g][sets()]; assert(sizeof(a) == 20); }
//:: error(unsupported)
void size_of_a_row(int m) { int i = 0; int a[m][m]; long s = sizeof(a[i++]); assert(i == 0); }

//@ ensures \result == 1;
//:: error(unsupported)
int keeps_its_contract(void) { return 1.5; }
void relies_on_it(void) { assert(keeps_its_contract() == 1); }

//:: error(typechecker.error)
void undeclared(void) { y = 1; }

//:: error(parser.error)
void misplaced(int x) { x = /*@ assert x > 0; */ 1; }
//:: error(parser.error)
void no_loop(int x) { /*@ loop invariant x > 0; */ x = 1; }
//:: error(parser.error)
void bad_chain(int x) { /*@ assert 0 < x > 1; */ }
//:: error(parser.error)
void unfinished(int x) { /*@ assert x > 0 */ }
//:: error(parser.error)
void no_semicolon(int x) { x = 1 }
