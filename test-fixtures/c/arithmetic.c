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

void mathematical(int x) {
  wide y = (wide)x * 2;
  assert(x + 1 > x && y == x + x && abs(x) >= 0);
}

void conditions(int x, int y) {
  bool b = x;
  assert(b == (x != 0) && !!x == b && (x < y) + (x >= y) == 1);
  assert(((x > 0) & (y > 0)) == (x > 0 && y > 0) && ((x > 0) ^ (x > 0)) == 0);
  assert((3 < 2 < 1) == 1 && (x) - 1 == x - 1 && (x) * (y) == x * y);
  //:: error(assert.failed:assertion.false)
  assert(b == x);
}

void bits(int x) {
  assert(x << 2 == 4 * x && -5 >> 1 == -3 && ~x == -x - 1 && (6 | 1) == 7);
  assert((x & 1) == (x % 2 != 0));
  //:: error(assert.failed:assertion.false)
  assert(x >> 1 == x / 2);
}

void unsigned_values(unsigned u, size_t n, uint8_t byte) {
  assert(u >= 0 && byte <= 255);
  if (n > 0) n--;
  //:: error(conversion.failed:value.out.of.range)
  u = u - 1;
}

void negative_to_unsigned(int x) {
  //:: error(conversion.failed:value.out.of.range)
  unsigned u = x;
}

void mixed_comparison(int x, unsigned u) {
  if (x < sizeof(int)) assert(x >= 0);
  //:: error(assert.failed:assertion.false)
  if (x > 4u && x < 0) assert(0);
}

void compares_with_a_variable(int x, unsigned u) {
  //:: error(conversion.failed:value.out.of.range)
  if (x < u) return;
}

void narrow(unsigned char c, int x) {
  if (c < 255) c++;
  if (0 <= x && x < 100) c = (char)x;
  //:: error(conversion.failed:value.out.of.range)
  c++;
}

void choices(void) {
  unsigned u = __VERIFIER_nondet_uint();
  int c = __VERIFIER_nondet_char(), b = __VERIFIER_nondet_bool(), x;
  assert(u >= 0 && -128 <= c && c <= 127 && (b == 0 || b == 1));
  //:: error(assert.failed:assertion.false)
  assert(__VERIFIER_nondet_int() == __VERIFIER_nondet_int());
  //:: error(assert.failed:assertion.false)
  assert(x == 0);
}
