// Strings and blocks of bytes. Where a contract has a `void *`, it holds for each type of element in the place of `void`.
// A copy is stated twice: with `\abs(k)` it says the same, and is triggered by the cell that is copied to.
// Krait refuses a call of a function that has no contract here.
#pragma once

#include <bits/null.h>

/*@ requires whole_elements: n % sizeof *to == 0;
    requires to != \null && \valid(to + (0 .. n / sizeof *to - 1));
    requires from != \null && \valid_read(from + (0 .. n / sizeof *from - 1));
    requires \separated(to + (0 .. n / sizeof *to - 1), from + (0 .. n / sizeof *from - 1));
    terminates \true; exits \false;
    assigns to[0 .. n / sizeof *to - 1];
    ensures \forall integer k; 0 <= k < n / sizeof *to ==> \same(to[k], \old(from[k]));
    ensures \forall integer k; 0 <= k < n / sizeof *to ==> \same(to[k], \old(from[\abs(k)]));
    ensures \result == to;
*/
void *memcpy(void *restrict to, const void *restrict from, size_t n);

/*@ requires whole_elements: n % sizeof *to == 0;
    requires to != \null && \valid(to + (0 .. n / sizeof *to - 1));
    requires from != \null && \valid_read(from + (0 .. n / sizeof *from - 1));
    terminates \true; exits \false;
    assigns to[0 .. n / sizeof *to - 1];
    ensures \forall integer k; 0 <= k < n / sizeof *to ==> \same(to[k], \old(from[k]));
    ensures \forall integer k; 0 <= k < n / sizeof *to ==> \same(to[k], \old(from[\abs(k)]));
    ensures \result == to;
*/
void *memmove(void *to, const void *from, size_t n);

/*@ requires whole_elements: n % sizeof *to == 0;
    requires to != \null && \valid(to + (0 .. n / sizeof *to - 1));
    terminates \true; exits \false;
    assigns to[0 .. n / sizeof *to - 1];
    ensures \forall integer k; 0 <= k < n / sizeof *to ==> \filled(to[k], c);
    ensures \result == to;
*/
void *memset(void *to, int c, size_t n);

/*@ requires whole_elements: n % sizeof *a == 0;
    requires a != \null && \valid_read(a + (0 .. n / sizeof *a - 1));
    requires b != \null && \valid_read(b + (0 .. n / sizeof *b - 1));
    terminates \true; exits \false;
    assigns \nothing;
    ensures \result == 0 <==> \forall integer k; 0 <= k < n / sizeof *a ==> a[k] == b[k];
    ensures sizeof *a == 1 && \result != 0 ==> \exists integer d; 0 <= d < n && a[d] != b[d] &&
      (\forall integer k; 0 <= k < d ==> a[k] == b[k]) && (\result < 0 <==> (unsigned char)a[d] < (unsigned char)b[d]);
*/
int memcmp(const void *a, const void *b, size_t n);

/*@ requires s != \null && \valid_read(s + (0 .. n - 1));
    terminates \true; exits \false;
    assigns \nothing;
    ensures \result == \null ==> \forall integer k; 0 <= k < n ==> (unsigned char)s[k] != (unsigned char)c;
    ensures \result != \null ==> \exists integer d; 0 <= d < n && \result == s + d && (unsigned char)s[d] == (unsigned char)c &&
      \forall integer k; 0 <= k < d ==> (unsigned char)s[k] != (unsigned char)c;
*/
void *memchr(const void *s, int c, size_t n);

/*@ requires is_string(s);
    terminates \true; exits \false;
    assigns \nothing;
    ensures \result == strlen(s) && is_length(s, \result) && \valid_read(s + (0 .. \result));
*/
size_t strlen(const char *s);

/*@ requires valid_read_nstring(s, n);
    terminates \true; exits \false;
    assigns \nothing;
    ensures \result <= n && (\result < n ==> s[\result] == 0) && \valid_read(s + (0 .. \result - 1));
    ensures \forall integer k; 0 <= k < \result ==> s[k] != 0;
*/
size_t strnlen(const char *s, size_t n);

/*@ requires is_string(from);
    requires \valid(to + (0 .. strlen(from)));
    requires \separated(to + (0 .. strlen(from)), from + (0 .. strlen(from)));
    terminates \true; exits \false;
    assigns to[0 .. strlen(from)];
    ensures \forall integer k; 0 <= k <= \old(strlen(from)) ==> to[k] == \old(from[k]);
    ensures \forall integer k; 0 <= k <= \old(strlen(from)) ==> to[k] == \old(from[\abs(k)]);
    ensures is_length(to, \old(strlen(from))) && strlen(to) == \old(strlen(from));
    ensures \result == to;
*/
char *strcpy(char *restrict to, const char *restrict from);

/*@ requires valid_read_nstring(from, n);
    requires to != \null && \valid(to + (0 .. n - 1));
    requires \separated(to + (0 .. n - 1), from + (0 .. \min(strnlen(from, n), n - 1)));
    terminates \true; exits \false;
    assigns to[0 .. n - 1];
    ensures \forall integer k; 0 <= k < n ==> to[k] == (k < \old(strnlen(from, n)) ? \old(from[k]) : 0);
    ensures \forall integer k; 0 <= k < n ==> to[k] == (k < \old(strnlen(from, n)) ? \old(from[\abs(k)]) : 0);
    ensures \result == to;
*/
char *strncpy(char *restrict to, const char *restrict from, size_t n);

/*@ requires is_string(to);
    requires is_string(from);
    requires \valid(to + (0 .. strlen(to) + strlen(from)));
    requires \separated(to + (0 .. strlen(to) + strlen(from)), from + (0 .. strlen(from)));
    terminates \true; exits \false;
    assigns to[strlen(to) .. strlen(to) + strlen(from)];
    ensures \forall integer k; \old(strlen(to)) <= k <= \old(strlen(to) + strlen(from)) ==> to[k] == \old(from[k - strlen(to)]);
    ensures is_length(to, \old(strlen(to) + strlen(from))) && strlen(to) == \old(strlen(to) + strlen(from));
    ensures \result == to;
*/
char *strcat(char *restrict to, const char *restrict from);

/*@ requires is_string(to);
    requires valid_read_nstring(from, n);
    requires \valid(to + (0 .. strlen(to) + strnlen(from, n)));
    requires \separated(to + (0 .. strlen(to) + strnlen(from, n)), from + (0 .. \min(strnlen(from, n), n - 1)));
    terminates \true; exits \false;
    assigns to[strlen(to) .. strlen(to) + strnlen(from, n)];
    ensures \forall integer k; \old(strlen(to)) <= k < \old(strlen(to) + strnlen(from, n)) ==> to[k] == \old(from[k - strlen(to)]);
    ensures is_length(to, \old(strlen(to) + strnlen(from, n))) && strlen(to) == \old(strlen(to) + strnlen(from, n));
    ensures \result == to;
*/
char *strncat(char *restrict to, const char *restrict from, size_t n);

/*@ requires is_string(a);
    requires is_string(b);
    terminates \true; exits \false;
    assigns \nothing;
    ensures \exists integer d; agree_before(a, b, d) && compares(a[d], b[d], \result);
*/
int strcmp(const char *a, const char *b);

/*@ requires valid_read_nstring(a, n);
    requires valid_read_nstring(b, n);
    terminates \true; exits \false;
    assigns \nothing;
    ensures \exists integer d; d <= n && agree_before(a, b, d) && (d == n ? \result == 0 : compares(a[d], b[d], \result));
*/
int strncmp(const char *a, const char *b, size_t n);

/*@ requires is_string(s);
    terminates \true; exits \false;
    assigns \nothing;
    ensures \result == \null ==> \forall integer k; 0 <= k <= strlen(s) ==> s[k] != (char)c;
    ensures \result != \null ==> \exists integer d; 0 <= d <= strlen(s) && \result == s + d && s[d] == (char)c &&
      \forall integer k; 0 <= k < d ==> s[k] != (char)c;
*/
char *strchr(const char *s, int c);

/*@ requires is_string(s);
    terminates \true; exits \false;
    assigns \nothing;
    ensures \result == \null ==> \forall integer k; 0 <= k <= strlen(s) ==> s[k] != (char)c;
    ensures \result != \null ==> \exists integer d; 0 <= d <= strlen(s) && \result == s + d && s[d] == (char)c &&
      \forall integer k; d < k <= strlen(s) ==> s[k] != (char)c;
*/
char *strrchr(const char *s, int c);

/*@ requires is_string(s);
    requires is_string(part);
    terminates \true; exits \false;
    assigns \nothing;
    ensures \result != \null ==> \exists integer d; 0 <= d <= strlen(s) - strlen(part) && \result == s + d &&
      \forall integer k; 0 <= k < strlen(part) ==> s[d + k] == part[k];
*/
char *strstr(const char *s, const char *part);

/*@ requires is_string(s);
    requires is_string(accepted);
    terminates \true; exits \false;
    assigns \nothing;
    ensures \result <= strlen(s);
*/
size_t strspn(const char *s, const char *accepted);

/*@ requires is_string(s);
    requires is_string(rejected);
    terminates \true; exits \false;
    assigns \nothing;
    ensures \result <= strlen(s);
*/
size_t strcspn(const char *s, const char *rejected);

char *strdup(const char *s) {
  void *malloc(size_t size);
  char *copy = malloc(strlen(s) + 1);
  return copy ? strcpy(copy, s) : copy;
}
