// ../strings.c with a bug: a copy that is cut short leaves no room for its zero.

#include <stddef.h>

/*@ requires size > 0 && \valid_read(s + (0 .. size - 1)) && s[size - 1] == 0;
    assigns \nothing;
    ensures \result < size && is_length(s, \result);
*/
size_t length(const char *s, size_t size) {
  size_t n = 0;
  while (s[n] != 0) n++;
  return n;
}

/*@ requires \valid_read(s + (0 .. n)) && is_length(s, n);
    assigns \nothing;
    ensures \result <= n && (\result < n ==> s[\result] == c);
    ensures \forall integer k; 0 <= k < \result ==> s[k] != c;
*/
size_t find(const char *s, size_t n, char c) {
  const char *p = s;
  while (*p != 0 && *p != c) p++;
  return p - s;
}

/*@ requires \valid(s + (0 .. n - 1));
    ensures \forall integer k; 0 <= k < n ==> s[k] < 'a' || s[k] > 'z';
*/
void to_upper(char *s, size_t n) {
  for (size_t i = 0; i < n; i++) {
    if (s[i] >= 'a' && s[i] <= 'z') s[i] -= 'a' - 'A';
  }
}

// Copies as much as fits, and always ends the copy with a zero.
/*@ requires size > 0 && \valid(to + (0 .. size - 1));
    requires \valid_read(from + (0 .. n)) && from[n] == 0;
    requires \separated(to + (0 .. size - 1), from + (0 .. n));
    ensures \result < size && \result <= n && to[\result] == 0;
    ensures \forall integer k; 0 <= k < \result ==> to[k] == from[k];
*/
size_t copy(char *to, size_t size, const char *from, size_t n) {
  size_t i = 0;
  while (i < size && from[i] != 0) {
    to[i] = from[i];
    i++;
  }
  //:: error(assignment.failed:index.out.of.bounds)
  to[i] = 0;
  return i;
}
