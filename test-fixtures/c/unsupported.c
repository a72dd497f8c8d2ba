// What Krait has no meaning for is an error at its place. A declaration that nothing uses does no harm.
struct point { int x, y; };
extern double sqrt(double);
extern int unknown(int);
typedef int tiny __attribute__((mode(QI)));
int g;

//:: error(unsupported)
float ratio;
static int sets(void) { return g = 1; }

//:: error(unsupported)
void arithmetic(int *p) { p++; }
//:: error(unsupported)
void offset(int *p) { *(p + 1) = 0; }
//:: error(unsupported)
void repoints(int *p, int *q) { p = q; }
//:: error(unsupported)
void compares(int *p, int *q) { if (p == q) return; }
//:: error(unsupported)
void floats(void) { int x = 1.5; }
//:: error(unsupported)
void structs(void) { struct point p; }
//:: error(unsupported)
void unions(void) { union { int i; char c; } u; }
//:: error(unsupported)
void undefined(void) { unknown(1); }
//:: error(unsupported)
void function_pointer(int (*f)(int)) {}
//:: error(unsupported)
void reinterprets(void) { int a[2]; char *c = a; }
//:: error(unsupported)
void changing(void) { volatile int x = 0; }
//:: error(unsupported)
void bits(int x, int y) { x = x | y; }
//:: error(unsupported)
void wraps(void) { unsigned u = -1; }
//:: error(unsupported)
void unsequenced(int i) { i = i++ + i; }
//:: error(unsupported)
void assigned_twice(int i) { i = i++; }
//:: error(unsupported)
void twice_through_a_pointer(int i) { int *p = &i; i = (*p)++; }
//:: error(unsupported)
int *dangling(void) { int *p = alloca(4); return p; }
//:: error(unsupported)
void index_and_value(int a[], int i) { a[i] = i++; }
//:: error(unsupported)
void order_of_calls(void) { int x = g + sets(); }
//:: error(unsupported)
int recursive(int n) { return recursive(n - 1); }
//:: error(unsupported)
void attribute(void) { int x __attribute__((cleanup(unknown))); }
//:: error(unsupported)
void type_with_an_attribute(void) { tiny x; }
//:: error(unsupported)
void assembly(void) { __asm__("nop"); }
//:: error(unsupported)
void designated(void) { int a[2] = {[1] = 1}; }
//:: error(unsupported)
void frees_the_callers(int *p) { free(p); }
//:: error(unsupported)
void under_another_name(void) { int *p = malloc(4); int *q = p; p = malloc(8); }
//:: error(unsupported)
void ghost(void) { /*@ ghost int x = 0; */ }
//:: error(unsupported)
void old_array(int a[]) { /*@ assert \old(a)[0] == 0; */ }

//:: error(typechecker.error)
void undeclared(void) { y = 1; }
//:: error(typechecker.error)
void constant(const int a[]) { a[0] = 1; }
//:: error(typechecker.error)
void not_an_array(int x) { x[0] = 1; }
//:: error(typechecker.error)
void arguments(void) { sets(1); }
//:: error(typechecker.error)
void no_label(void) { goto nowhere; }
//:: error(typechecker.error)
void stray_break(void) { break; }
//:: error(typechecker.error)
void twice(void) { int x; int x; }
//:: error(typechecker.error)
void too_many(void) { int a[1] = {1, 2}; }
//:: error(typechecker.error)
void no_result(void) { /*@ assert \result == 0; */ }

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
