// What time.h and sys/types.h share.
#pragma once

typedef long time_t;
typedef long clock_t;
