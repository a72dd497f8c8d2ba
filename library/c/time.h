// Clocks.
#pragma once

#include <bits/null.h>
#include <bits/time.h>

#define CLOCKS_PER_SEC ((clock_t)1000000)

/*@ terminates \true; exits \false;
    assigns \nothing;
*/
clock_t clock(void);

/*@ requires now == \null || \valid(now);
    terminates \true; exits \false;
    assigns *now;
*/
time_t time(time_t *now);
