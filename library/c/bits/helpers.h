// What the checker builds other things from.
#pragma once

#include <bits/size.h>

// No proof can show it and no run can refute it. It stands for a claim that Krait has failed to check in another way.
//@ predicate __krait_unknown(integer claim) reads \nothing;

// The copying that realloc does, into a new block.
/*@ terminates \true; exits \false;
    assigns to[0 ..];
    ensures \forall integer k; 0 <= k && \valid(to + k) && \valid_read(from + k) ==> \same(to[k], \old(from[\abs(k)]));
*/
void __krait_copy(void *to, const void *from);

// The writing that snprintf does.
/*@ requires \valid(s + (0 .. n - 1));
    terminates \true; exits \false;
    assigns s[0 .. n - 1];
    ensures n > 0 ==> strlen(s) < n && is_length(s, strlen(s));
*/
void __krait_format(char *s, size_t n);
