// Strings in ACSL. A program may use these names with no #include, unless it defines them itself.
#pragma once

/*@ predicate valid_read_string{L}(char *s) = \exists integer n; 0 <= n && \valid_read(s + (0 .. n)) && s[n] == 0;

    predicate valid_string{L}(char *s) = \exists integer n; 0 <= n && \valid(s + (0 .. n)) && s[n] == 0;

    // It says no more than valid_read_string, but offers the solver the last cell of the array as the zero.
    predicate is_string{L}(const char *s) = valid_read_string(s) || (\valid_read(s) && s[\length(s) - 1] == 0);

    predicate valid_read_nstring{L}(char *s, integer n) = (0 <= n && s != \null && \valid_read(s + (0 .. n - 1))) || valid_read_string(s);

    predicate valid_arguments{L}(integer argc, char **argv) =
      0 <= argc && \valid(argv + (0 .. argc)) && argv[argc] == \null &&
      \forall integer i; 0 <= i < argc ==> valid_string(argv[i]);

    predicate is_length{L}(char *s, integer n) = 0 <= n && s[n] == 0 && \forall integer k; 0 <= k < n ==> s[k] != 0;

    predicate agree_before{L}(char *a, char *b, integer n) = 0 <= n && \forall integer k; 0 <= k < n ==> a[k] == b[k] && a[k] != 0;

    // What strcmp gives if it stops at these two characters.
    predicate compares(char a, char b, integer result) =
      a == b ? a == 0 && result == 0 : (unsigned char)a < (unsigned char)b ? result < 0 : result > 0;

    axiomatic StringLength {
      logic integer strlen{L}(char *s) reads s[0 ..];

      axiom strlen_is_first_zero{L}: \forall char *s; (\exists integer n; 0 <= n && s[n] == 0) ==> is_length(s, strlen(s));
    }

    logic integer strnlen{L}(char *s, integer n) = (\exists integer k; 0 <= k < n && s[k] == 0) ? strlen(s) : n;
*/
