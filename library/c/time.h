// Clocks.
#pragma once

#include <bits/null.h>
#include <bits/time.h>

#define CLOCKS_PER_SEC ((clock_t)1000000)

/*@ assigns \nothing; */
clock_t clock(void);

/*@ requires now == \null || \valid(now);
    assigns *now;
*/
time_t time(time_t *now);
