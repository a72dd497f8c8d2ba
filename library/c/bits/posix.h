// The types that POSIX adds to several headers.
#pragma once

typedef long ssize_t;
typedef long off_t;
