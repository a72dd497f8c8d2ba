// Strings in ACSL. A program may use these names with no #include, unless it defines them itself.
#pragma once

/*@ predicate valid_read_string{L}(char *s) = \exists integer n; 0 <= n && \valid_read(s + (0 .. n)) && s[n] == 0;

    predicate valid_string{L}(char *s) = \exists integer n; 0 <= n && \valid(s + (0 .. n)) && s[n] == 0;

    predicate valid_read_nstring{L}(char *s, integer n) = (0 <= n && s != \null && \valid_read(s + (0 .. n - 1))) || valid_read_string(s);

    predicate valid_arguments{L}(integer argc, char **argv) =
      0 <= argc && \valid(argv + (0 .. argc)) && argv[argc] == \null &&
      \forall integer i; 0 <= i < argc ==> valid_string(argv[i]);

    axiomatic StringLength {
      logic integer strlen{L}(char *s) reads s[0 ..];

      axiom strlen_is_first_zero{L}: \forall char *s; (\exists integer n; 0 <= n && s[n] == 0) ==>
        0 <= strlen(s) && s[strlen(s)] == 0 && \forall integer k; 0 <= k < strlen(s) ==> s[k] != 0;
    }
*/
