// Integer operators, constants and conversions.
#include <assert.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

typedef long long wide;
enum colour { RED, GREEN = 5, BLUE };

void truncates(int a, int b) {
  assert(7 / 2 == 3 && -7 / 2 == -3 && 7 / -2 == -3 && -7 / -2 == 3);
  assert(7 % 2 == 1 && -7 % 2 == -1 && 7 % -2 == 1 && -7 % -2 == -1);
  if (a < 0) assert(a % 3 <= 0 && a / 3 * 3 + a % 3 == a);
  //:: error(assert.failed:assertion.false)
  assert(a % 2 == 0 || a % 2 == 1);
}

//@ requires a >= 0;
int divides(int a, int b) {
  int safe = b != 0 && a / b > 1;
  //:: error(assignment.failed:division.by.zero)
  return a % b;
}

void constants(void) {
  assert(010 == 8 && 0x1F == 31 && 0b11 == 3 && 10UL == 10 && 'a' == 97 && '\n' == 10 && '\0' == 0);
  assert(RED == 0 && BLUE == 6 && true == 1 && INT_MAX == 2147483647);
  assert(sizeof(char) == 1 && sizeof(int) * 2 == sizeof(wide) && sizeof(int *) == 8 && sizeof(int[3][2]) == 24);
  //:: error(assert.failed:assertion.false)
  assert(sizeof(short) == 4);
}

void widens(int x) {
  wide y = (wide)x * 2;
  assert(y == x + 0L + x && labs(x) >= 0);
  //:: error(assignment.failed:integer.overflow)
  y = x * 2;
}

int magnitude(int x) {
  //:: error(assignment.failed:integer.overflow)
  return abs(x);
}

void conditions(int x, int y) {
  bool b = x;
  assert(b == (x != 0) && !!x == b && (x < y) + (x >= y) == 1);
  assert(((x > 0) & (y > 0)) == (x > 0 && y > 0) && ((x > 0) ^ (x > 0)) == 0);
  assert((3 < 2 < 1) == 1 && (b) - 1 == b - 1 && (b) * (y) == b * y);
  //:: error(assert.failed:assertion.false)
  assert(b == x);
}

void bits(int x) {
  assert(-5 >> 1 == -3 && ~x == -1 - x && ~0u == UINT_MAX && (6 | 1) == 7);
  if (0 <= x && x < 1000) assert(x << 2 == 4 * x);
  assert((x & 1) == (x % 2 != 0));
  //:: error(assert.failed:assertion.false)
  assert(x >> 1 == x / 2);
}

void wraps(unsigned u, int x, unsigned char c) {
  unsigned below = u - 1, same = x;
  assert(u > 0 ? below < u : below == UINT_MAX);
  assert(x >= 0 ? same == x : same > INT_MAX);
  assert((char)200 == -56 && (uint8_t)-1 == 255 && 4294967295u + 1u == 0 && -1u == UINT_MAX);
  unsigned char before = c++;
  //:: error(assert.failed:assertion.false)
  assert(c > before);
}

void usual_conversions(unsigned char c) {
  assert(!(-1 < 0u) && -1L < 0u && !(-1L < 0UL) && !(-1LL < 0UL) && c - 256 < 0 && (1 ? -1 : 0u) > 0);
  assert(sizeof(c + c) == 4 && sizeof(c << 1L) == 4 && sizeof(1L + 1u) == 8 && sizeof 'a' == 4);
  //:: error(assert.failed:assertion.false)
  assert(-1 < sizeof(int));
}

void promoted_to_int(unsigned short a, unsigned short b) {
  //:: error(assignment.failed:integer.overflow)
  unsigned product = a * b;
}

void literals(void) {
  assert(sizeof 2147483647 == 4 && sizeof 2147483648 == 8 && sizeof 0x80000000 == 4 && -2147483648 < 0 && '\xff' == -1);
  //:: error(assert.failed:assertion.false)
  assert(-0x80000000 < 0);
}

enum sign { MINUS = -1, PLUS = 1 };
enum flags { TOP = 1 << 31 };
enum large { HUGE = 0x100000000 };

void enums(void) {
  enum colour c = -1;
  enum sign s = -1;
  assert(c > 0 && s < 0 && RED - 1 < 0 && TOP < 0 && sizeof(enum large) == 8);
  //:: error(assert.failed:assertion.false)
  assert(c == RED || c == GREEN || c == BLUE);
}

void constant_overflow(void) {
  //:: error(assignment.failed:integer.overflow)
  int x = INT_MAX + 1;
}

void choices(void) {
  unsigned u = __VERIFIER_nondet_uint();
  int c = __VERIFIER_nondet_char(), b = __VERIFIER_nondet_bool(), x;
  assert(u >= 0 && -128 <= c && c <= 127 && (b == 0 || b == 1));
  //:: error(assert.failed:assertion.false)
  assert(__VERIFIER_nondet_int() == __VERIFIER_nondet_int());
  //:: error(assignment.failed:value.indeterminate)
  assert(x == 0);
}

void remainder_by_zero_is_any_number(unsigned char c, unsigned char d) {
  //:: error(assert.failed:assertion.false)
  //@ assert (unsigned char)(c % d) == c % d;
}
